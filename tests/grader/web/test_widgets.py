"""Every widget is given its part's model answer by pointing alone, and must earn the marks."""

import json
import re
from itertools import product

import pytest
import tomlkit
from playwright.sync_api import expect

from gamegrader.generators import marking, registry
from gamegrader.generators.conformance.samples import Sampler
from gamegrader.generators.notation import Cell, MoveTree
from gamegrader.grader.web import widgets
from tests.grader.harness.browsing import audit, enter, hosted, watch
from tests.grader.harness.doors import ZOE, rows, run

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)
FAMILIES = ("nim impartial coins matrix", "hex", "go y", "tree pns mcts tictactoe tiles general")
QUESTIONS = "/courses/games/assignments/quiz/questions"


class Part:
    """One part of the question on a page, with the board that it shares."""

    def __init__(self, page, name):
        self.page, self.box = page, page.locator(f"[name='answer.{name}']")
        self.own = page.locator(".part").filter(has=self.box)
        self.scope = self.own.or_(page.locator(".scene"))
        expect(self.own.locator(".tools")).to_be_attached()
        self.about = json.loads(self.own.locator(".widget").get_attribute("data-widget"))
        self.own.locator(".prompt").click()

    def press(self, *names):
        for name in names:
            label = re.compile(rf"^{re.escape(name)}(,|$| [a-z ]+$)")
            self.scope.get_by_role("button", name=label).first.click()

    def field(self, label):
        return self.scope.get_by_label(label, exact=True)

    def type(self, text):
        if not self.box.is_visible():
            self.own.get_by_text("Type it instead").click()
        self.box.fill(text)

    def point(self, key):
        if key == self.about.get("none"):
            self.press(f"Answer “{key}”")
        else:
            POINTERS[self.about["kind"]](self, key)


def names(key):
    return re.findall(r"[a-z]\d+|pass|\d+|[A-Z]", key)


def pick(part, key):
    part.press(*names(key)[: 1 if part.about.get("mode") == "one" else None])


def labels(part, key):
    for name, value in re.findall(r"(#?\w+)=\(?((?<=\()[^)]*|[^,]*)", key):
        field = part.field(f"Label of {name}")
        field.get_by_text(value).click() if "choices" in part.about else field.fill(value)


def values_in(part, key):
    return re.fullmatch("(.+?)".join(map(re.escape, part.about["around"])), key).groups()


def fields(part, key):
    entries, values = part.own.locator(".entry"), values_in(part, key)
    if part.about["choices"] == ["N", "P"]:
        entries.first.locator("button").focus()
        part.page.keyboard.type("".join(values).lower())
        return
    for entry, value in zip(entries.all(), values, strict=True):
        entry.get_by_text(value).click() if part.about["choices"] else entry.locator("input").fill(value)


def matrix(part, key):
    lines = re.compile(f"Probability of ({'|'.join(part.about['sides'])})")
    for field, value in zip(part.scope.get_by_label(lines).all(), values_in(part, key), strict=True):
        field.fill(value)


def expression(part, key):
    part.press(*re.findall(r"\w+|[&|()]", key))


def sets(part, key):
    for cells in re.findall(r"\{(.*?)\}", key):
        part.press(*names(cells), "Next set")


def moves(part, key):
    def play(forest):
        for move, replies in forest:
            part.press("Every other reply" if move == "*" else move)
            play(replies)
            part.press("Back")

    play(MoveTree(Cell(9, 9, may_pass=True)).read(key))


def colours(part, key):
    for row, cells in enumerate(key.split(" / "), 1):
        for letter, colour in zip("abcdefghi", cells, strict=False):
            part.press(*[f"{letter}{row}"] * ".bw".index(colour))


def piles(part, key):
    sizes = part.about["sizes"]
    for size, heaps in re.findall(r"(\d+)->([\d+]+)", key):
        if (left := sum(map(int, heaps.split("+")))) < int(size):
            part.scope.locator("circle").nth(sum(sizes[: sizes.index(int(size))]) + left).click()
        if "+" in heaps:
            part.field(f"Split of the pile of {size}").select_option(heaps)


def tiles(part, key):
    part.press(*(f"Tile {tile}" for tile in names(key)))


def order(part, key):
    first, second, *rest = names(key)
    part.press(*(f"Use {letter}" for letter in (second, first, *rest)), f"Move {first} up")


def graph(part, key):
    edges = re.findall(r"(\([\d,]+\)|\w+)->(\([\d,]+\)|\w+)", key)
    for node in {node for edge in edges for node in edge} - {part.about["root"]}:
        if part.about.get("named"):
            part.field("Pile sizes").fill(node)
        part.press("Add a node")
    part.press(*(node for edge in edges for node in edge))


def nim_positions(part, key):
    part.press(*(f"Position {position}" for position in key.split(", ")))


def choices(part, key):
    for letter in names(key):
        part.own.get_by_role("checkbox", name=f"{letter}.").check()


def blanks(part, key):
    for number, fill in enumerate(re.split(r"(?:^|; |\n)\d: ", key)[1:], 1):
        part.field(f"Blank {number}").fill(fill.replace("\n   ", "\n"))


ON_FIGURES = pick, labels, matrix, expression, sets, moves, colours, piles, tiles
POINTERS = {
    pointer.__name__.replace("_", "-"): pointer
    for pointer in (*ON_FIGURES, fields, order, graph, nim_positions, choices, blanks)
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
