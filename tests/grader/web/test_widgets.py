"""Every widget is given its part's model answer by pointing alone, and must earn the marks."""

import json
import re

import pytest
import tomlkit
from playwright.sync_api import expect

from gamegrader.generators import registry
from gamegrader.generators.conformance.samples import Sampler
from gamegrader.generators.notation import Cell, MoveTree
from gamegrader.grader.web import widgets
from tests.grader.harness.browsing import audit, enter, hosted, watch
from tests.grader.harness.doors import ZOE, rows, run

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)
FAMILIES = ("nim impartial coins matrix", "hex", "go y", "tree pns mcts tictactoe tiles general")


def press(widget, name):
    widget.get_by_role("button", name=re.compile(rf"^{re.escape(name)}(,|$| [a-z ]+$)")).first.click()


def names(key):
    return re.findall(r"[a-z]\d+|pass|\d+|[A-Z]", key)


def pick(widget, about, key):
    for name in names(key)[: 1 if about["mode"] == "one" else None]:
        press(widget, name)


def labels(widget, about, key):
    for name, value in re.findall(r"(\w+)=\(?((?<=\()[^)]*|[^,]*)", key):
        press(widget, name)
        box = widget.get_by_label(f"Label of {name}")
        box.select_option(value) if "choices" in about else box.fill(value)


def expression(widget, about, key):
    for token in re.findall(r"\w+|[&|()]", key):
        press(widget, token)


def sets(widget, about, key):
    for cells in re.findall(r"\{(.*?)\}", key):
        for name in (*names(cells), "Next set"):
            press(widget, name)


def moves(widget, about, key):
    def play(forest):
        for move, replies in forest:
            press(widget, "Every other reply" if move == "*" else move)
            play(replies)
            press(widget, "Back")

    play(MoveTree(Cell(9, 9, may_pass=True)).read(key))


def colours(widget, about, key):
    for row, cells in enumerate(key.split(" / "), 1):
        for letter, colour in zip("abcdefghi", cells, strict=False):
            for _ in range(".bw".index(colour)):
                press(widget, f"{letter}{row}")


def piles(widget, about, key):
    for size, heaps in re.findall(r"(\d+)->([\d+]+)", key):
        pile, left = widget.locator(".pile").nth(about["sizes"].index(int(size))), heaps.split("+")
        if sum(map(int, left)) < int(size):
            pile.locator(".stones span").nth(sum(map(int, left))).click()
        for _ in range(int(size)):
            if pile.locator("span").first.inner_text() == f"{size}->{heaps}":
                break
            pile.get_by_label("Split of").press("ArrowRight")


def tiles(widget, about, key):
    for tile in names(key):
        press(widget, f"Tile {tile}")


def order(widget, about, key):
    first, second, *rest = names(key)
    for label in (*(f"Use {letter}" for letter in (second, first, *rest)), f"Move {first} up"):
        press(widget, label)


def graph(widget, about, key):
    edges = re.findall(r"(\([\d,]+\)|\w+)->(\([\d,]+\)|\w+)", key)
    for node in {node for edge in edges for node in edge} - {about["root"]}:
        if about.get("named"):
            widget.get_by_label("Pile sizes").fill(node)
        press(widget, "Add a node")
    for node in (node for edge in edges for node in edge):
        press(widget, node)


POINTERS = {
    f.__name__: f for f in (pick, labels, expression, sets, moves, colours, piles, tiles, order, graph)
}


def assignment(problems):
    questions = [
        {
            "id": p.name.replace(".", "-"),
            "problem": p.name,
            "points": 1,
            "instance": json.loads(p.model_dump_json(exclude_none=True).replace("null", '"?"')),
        }
        for p in problems
    ]
    return tomlkit.dumps({"slug": "quiz", "title": "A quiz", "question": questions})


@pytest.mark.parametrize("families", FAMILIES, ids=lambda names: names.split()[0])
def test_each_type_is_answered_by_pointing(empty, page, families):
    run("roster", "import", "games", "-", input=f"student_id\n{ZOE}")
    kinds = [kind for kind in registry.built_in() if kind.name.partition(".")[0] in families.split()]
    assert empty.publish(assignment(Sampler(kind).draw(0) for kind in kinds))["status"] == "done"
    (key,), errors, pointed = rows(run("assignment", "key", "games", "quiz").stdout), watch(page), []
    with hosted(empty) as url:
        enter(page, url, ZOE)
        page.goto(f"{url}/courses/games/assignments/quiz")
        for widget in page.locator(".widget").all():
            about, name = (
                json.loads(widget.get_attribute("data-widget")),
                widget.get_attribute("data-for")[7:],
            )
            answer = key[name.replace("--", ".")]
            if answer == about.get("none"):
                press(widget, f"Answer “{answer}”")
            else:
                POINTERS[about["kind"]](widget, about, answer)
            expect(page.locator(f"#reading-{name}")).to_contain_text("Read as")
            pointed.append(name)
        for question in dict.fromkeys(name.partition("--")[0] for name in pointed):
            page.locator(f"#q-{question}").get_by_role("button", name="Submit").click()
            expect(page.locator(f"#receipt-{question}")).to_contain_text("Receipt")
        expect(page.get_by_text("Marking…")).to_have_count(0)
        audit(page, f"types-{families.split()[0]}")
    seen = empty.get("ta", f"/api/v1/courses/games/assignments/quiz?student={ZOE}")["questions"]
    verdicts = {
        f"{q['id']}--{part['name']}": part["answer"]["status"]
        for q in seen
        for part in q["parts"]
        if part["answer"]
    }
    assert verdicts == dict.fromkeys(pointed, "correct") and errors == []


def test_odd_instances_and_typing_between_clicks(empty, browser):
    run("roster", "import", "games", "-", input=f"student_id\n{ZOE}")
    instances = {
        "impartial.winning-move": {"rule": "equal-split", "heaps": [12, 5]},
        "go.proof-tree": {"rows": 2, "cols": 2, "moves": ["a1", "b1"]},
        "hex.proof-tree": {"size": 3},
        "hex.andor-build": {"size": 3, "player": "black"},
        "nim.winning-moves": {"piles": [3, 5, 7]},
        "pns.numbers": {"tree": [[None, None], [None]]},
    }
    empty.publish(assignment(registry.problem_type(name)(**given) for name, given in instances.items()))
    context = browser.new_context()
    errors = watch(page := context.new_page())

    def part(name):
        return page.locator(f".widget[data-for='answer-{name}']"), page.locator(f"#answer-{name}")

    with hosted(empty) as url:
        enter(page, url, ZOE)
        page.goto(address := f"{url}/courses/games/assignments/quiz")
        (other := context.new_page()).goto(address)
        page.bring_to_front()
        widget, box = part("impartial-winning-move--move")
        piles(widget, {"sizes": [12, 5]}, "12->4+4+4")
        expect(box).to_have_value("12->4+4+4")

        # White takes two stones, and Black plays where one stood. A second click on a stone is no move.
        widget, box = part("go-proof-tree--lower")
        for name in ("a2", "a2", "b2", "a1"):
            press(widget, name)
        expect(box).to_have_value("a2 b2 a1")
        shown = widget.locator(".spot").evaluate_all("all => all.map(spot => spot.ariaLabel)")
        assert shown == ["a1, black, move 3", "b1, white", "a2", "b2, white, move 2"]

        widget, box = part("hex-andor-build--strategy")
        box.fill("b2 and (a3 or")
        press(widget, "b3")
        expect(box).to_have_value("b2 & (a3 | b3")
        box.press_sequentially("x")
        box.press("Backspace")
        press(widget, ")")
        expect(box).to_have_value("b2 & (a3 | b3)")

        widget, box = part("pns-numbers--after_win")
        box.fill("leaf 3: C=(2,1)")
        labels(widget, {}, "A=(1,2)")
        expect(box).to_have_value("leaf 3: C=(2,1), A=(1,2)")

        # Spellings that only the server reads: one submitted, and one a draft that another tab must leave.
        part("hex-proof-tree--tree")[1].fill("b2\n  a3 b3\n  b3 a3")
        page.locator("#q-hex-proof-tree").get_by_role("button", name="Submit").click()
        expect(page.locator("#receipt-hex-proof-tree")).to_contain_text("Receipt")
        part("nim-winning-moves--moves")[1].fill("take 1 from 3")
        other.locator("#answer-nim-winning-moves--nimsum").fill("1")
        page.reload()
        widget, box = part("hex-proof-tree--tree")
        for name in ("b2", "c1", "Answer “none”", "Clear", "Bring it back"):
            press(widget, name)
        expect(box).to_have_value("b2 (a3 b3, b3 a3, c1)")
        widget, box = part("nim-winning-moves--moves")
        expect(widget).to_contain_text("3->2")
        piles(widget, {"sizes": [3, 5, 7]}, "5->4")
        expect(box).to_have_value("3->2, 5->4")
        expect(part("nim-winning-moves--nimsum")[1]).to_have_value("1")
    assert errors == []


def test_lines_to_order_keep_their_mathematics_and_paragraphs(empty, page):
    run("roster", "import", "games", "-", input=f"student_id\n{ZOE}")
    kind = registry.problem_type("general.order-lines")
    lines = ["Let $x^2$ be *even*.", "So:\n\n$$x = 2k$$\n\nand we are done.", "<b>Bold</b> is text."]
    given = {"text": "**A.** is not a line.", "lines": lines}
    code = kind(**given | {"lines": ["if x:", "    y = 2*a*b"], "code": True})
    questions = tomlkit.loads(assignment([kind(**given), code]))
    questions["question"][1]["id"] = "code"
    assert empty.publish(tomlkit.dumps(questions))["status"] == "done"
    with hosted(empty) as url:
        enter(page, url, ZOE)
        page.goto(f"{url}/courses/games/assignments/quiz")
        items = page.locator("#q-general-order-lines .ordered > li")
        expect(items.filter(has_text="Let").locator("math, em")).to_have_count(2)
        expect(items.filter(has_text="So:")).to_contain_text("and we are done.")
        expect(items.filter(has_text="<b>Bold</b> is text.")).to_have_count(1)
        expect(items.filter(has_text=re.compile(r"\$|not a line"))).to_have_count(0)
        expect(page.locator("#q-code .ordered")).to_contain_text("y = 2*a*b")
        audit(page, "lines-to-order")


def test_what_a_widget_is_told_of_odd_instances(mode):
    def told(name, part, **given):
        return widgets.of(registry.problem_type(name)(**given), [part])[part]

    assert told("nim.winning-moves", "moves", piles=[2**60 + 1, 3]) is None
    assert told("tiles.solve", "moves", board=[[1, 2], [3, 0]])["also"] == "already solved"
    assert told("hex.fastest-win", "line", size=3, player="black")["none"] == "none"
    given = {"text": "Order them.", "lines": ["if x:\n  a", "if x:\n  b"], "code": True}
    assert [text[-1] for text in told("general.order-lines", "order", **given)["code"].values()] == ["a", "b"]


def test_every_kind_of_widget_is_used_by_some_type(mode):
    problems = (Sampler(kind).draw(0) for kind in registry.built_in())
    described = [widget for problem in problems for widget in widgets.of(problem, problem.weights).values()]
    assert {widget["kind"] for widget in described if widget} == set(POINTERS)
