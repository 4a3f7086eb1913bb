"""Every widget is given its part's model answer by pointing alone, and must earn the marks."""

import json
import re
from contextlib import contextmanager
from datetime import datetime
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
FAMILIES = (
    "nim impartial coins matrix",
    "hex graph",
    "go y mdp partisan",
    "tree pns mcts tictactoe tiles general",
)
# Between them they have every sort of control.
AUDITED = """
    nim.state-graph impartial.winning-move matrix.check-saddle hex.proof-tree go.legal-moves mcts.step
    tiles.solve general.code-blanks general.order-lines matrix.all-equilibria
"""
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
    picked = key.split(", ") if set(key.split(", ")) <= set(part.about.get("words", ())) else names(key)
    part.press(*picked[: 1 if part.about.get("mode") == "one" else None])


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


def equilibria(part, key):
    for number, line in enumerate(key.split("\n"), 1):
        part.press(*["Another equilibrium"] * (number > 1))
        own = part.own.get_by_label(f"Equilibrium {number},").all()
        for field, value in zip(own, values_in(part, line), strict=True):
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
    for pointer in (*ON_FIGURES, fields, equilibria, order, graph, nim_positions, choices, blanks)
}


def assignment(problems, **settings):
    questions = [
        {
            "id": f"q{number}",
            "problem": p.name,
            "points": 1,
            "instance": json.loads(p.model_dump_json(exclude_none=True).replace("null", '"?"')),
        }
        for number, p in enumerate(problems)
    ]
    return tomlkit.dumps({"slug": "quiz", "title": "A quiz", **settings, "question": questions})


def written(name, **given):
    return registry.problem_type(name)(**given)


@contextmanager
def answering(games, page, *problems, **settings):
    """Gives a function that opens the page of a problem, by its place."""
    run("roster", "import", "games", "-", input=f"student_id\n{ZOE}")
    assert games.publish(assignment(problems, **settings))["status"] == "done"
    errors = watch(page)
    with hosted(games) as url:
        enter(page, url, ZOE)
        yield lambda number: page.goto(f"{url}{QUESTIONS}/q{number}")
    assert errors == []


def submit(page):
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#receipt")).to_contain_text("Receipt")


def one_for_each_notation(families):
    """Problems, each with those of its parts that have a widget which no earlier part has."""
    seen = set()
    for kind in registry.built_in():
        if kind.name.partition(".")[0] in families.split():
            problem, new = Sampler(kind).draw(0), []
            for name, widget in widgets.of(problem, problem.weights).items():
                notation = problem.ask(name).notation
                if widget and not notation.choices and (key := (type(notation), *widget)) not in seen:
                    seen.add(key)
                    new.append(name)
            if new:
                yield problem, new


@pytest.mark.parametrize("families", FAMILIES, ids=lambda names: names.split()[0])
def test_each_notation_is_answered_by_pointing(empty, page, families):
    chosen = dict(enumerate(one_for_each_notation(families)))
    with answering(empty, page, *(problem for problem, _ in chosen.values())) as open_question:
        (key,) = rows(run("assignment", "key", "games", "quiz").stdout)
        for number, (problem, parts) in chosen.items():
            open_question(number)
            for name in parts:
                Part(page, name).point(key[f"q{number}.{name}"])
            submit(page)
            if problem.name in AUDITED.split():
                audit(page, problem.name)
        expect(page.get_by_text("Marking…")).to_have_count(0)
    seen = empty.get("ta", f"/api/v1/courses/games/assignments/quiz?student={ZOE}")["questions"]
    verdicts = [{p["name"]: p["answer"]["status"] for p in q["parts"] if p["answer"]} for q in seen]
    assert verdicts == [dict.fromkeys(parts, "correct") for _, parts in chosen.values()]


def test_odd_instances_and_typing_between_clicks(empty, page):
    problems = (
        written("impartial.winning-move", rule="equal-split", heaps=[12, 5]),
        written("go.proof-tree", rows=2, cols=2, moves=["a1", "b1"]),
        written("hex.andor-build", size=3, player="black"),
        written("pns.numbers", tree=[[None, None], [None]]),
        written("hex.proof-tree", size=3),
        written("nim.winning-moves", piles=[3, 5, 7]),
        written("matrix.solve", matrix=[[2, -1], [1, 3]]),
    )
    with answering(empty, page, *problems) as open_question:
        open_question(0)
        (part := Part(page, "move")).point("12->4+4+4")
        expect(part.box).to_have_value("12->4+4+4")

        # White takes two stones, and Black plays where one stood. A second click on a stone is no move.
        open_question(1)
        (part := Part(page, "lower")).press("a2", "a2", "b2", "a1")
        expect(part.box).to_have_value("a2 b2 a1")
        shown = page.locator(".spot").evaluate_all("all => all.map(spot => spot.ariaLabel)")
        assert shown == ["a1, black, move 3", "b1, white", "a2", "b2, white, move 2"]

        open_question(2)
        (part := Part(page, "strategy")).type("b2 and (a3 or")
        part.press("b3")
        expect(part.box).to_have_value("b2 & (a3 | b3")
        part.box.press_sequentially("x")
        part.box.press("Backspace")
        part.press(")")
        expect(part.box).to_have_value("b2 & (a3 | b3)")

        open_question(3)
        (part := Part(page, "after_win")).type("leaf 3: C=(2,1)")
        part.point("A=(1,2)")
        expect(part.box).to_have_value("leaf 3: A=(1,2), C=(2,1)")

        # Spellings that only the server reads: one that was submitted, and two that are being typed.
        open_question(4)
        Part(page, "tree").type("b2\n  a3 b3\n  b3 a3")
        submit(page)
        page.reload()
        (part := Part(page, "tree")).press("b2", "c1", "Answer “none”", "Clear", "Undo", "Undo")
        expect(part.box).to_have_value("b2 (a3 b3, b3 a3, c1)")

        open_question(5)
        (part := Part(page, "moves")).type("take 1 from 3")
        expect(part.field("Left of the pile of 3")).to_have_value("2")
        part.point("5->4")
        expect(part.box).to_have_value("3->2, 5->4")

        open_question(6)
        (part := Part(page, "row")).type("row 2: 1/3, row 1: 2/3")
        expect(part.field("Probability of row 1")).to_have_value("2/3")

        # What a widget cannot show, it does not write over.
        part.type("2/3 or so of the top")
        part.field("Probability of row 2").fill("1")
        expect(part.own.get_by_role("alert")).to_contain_text("would lose")
        expect(part.box).to_have_value("2/3 or so of the top")
        part.press("Clear")
        part.field("Probability of row 2").fill("1")
        expect(part.box).to_have_value("(_, 1)")
        expect(part.own).to_contain_text("1 still to fill in")


def test_one_board_serves_each_part_and_plays_the_refutation(empty, page, clock):
    book = Sampler(registry.problem_type("hex.follow-strategy")).draw(0)
    position = written("hex.winning-moves", size=3)
    with answering(
        empty, page, book, position, attempts=1, due=datetime.fromisoformat("2030-01-01T01:00")
    ) as open_question:
        open_question(0)
        replies = Part(page, "replies")
        first, second, *_ = book.moves
        free = [name for name in book.figure().spots() if name not in book.moves]
        replies.press(free[0])
        expect(page.get_by_role("button", name=f"{second}, move 3")).to_be_visible()
        # A finish starts from the student's own reply, and its clicks leave the replies alone.
        (finish := Part(page, "quickest")).press(free[0], first, free[1])
        expect(page.get_by_role("button", name=f"{free[0]}, black")).to_be_visible()
        assert (replies.box.input_value(), finish.box.input_value()) == (free[0], free[1])
        expect(page.locator(".has-board > h2")).to_have_text("Quickest ending")
        expect(page.locator("svg[data-kind]")).to_have_count(1)

        page.set_viewport_size({"width": 360, "height": 700})
        page.get_by_role("button", name="Submit").scroll_into_view_if_needed()
        expect(page.locator(".scene")).to_be_in_viewport(ratio=1)

        open_question(1)
        part = Part(page, "moves")
        page.get_by_role("button", name="a1").focus()
        for key in ("ArrowRight", "ArrowDown", "ArrowUp", "ArrowLeft", "Space"):
            page.keyboard.press(key)
        submit(page)
        expect(page.locator(".stage")).to_contain_text("Move 2 of 2")
        expect(page.locator("svg[data-kind]")).to_have_count(1)
        audit(page, "refutation")
        page.locator(".scene svg").click()
        part.press("b2")
        expect(part.box).to_have_value("a1, b2")

        # Once it is closed, the board shows what was submitted and takes no clicks.
        clock("2030-01-01 02:00")
        page.reload()
        expect(page.get_by_role("button", name="a1, picked")).to_be_disabled()
        expect(page.locator(".question")).not_to_contain_text(re.compile("Type |Click |Clear"))
        page.get_by_role("button", name="Play it on the board").first.click()
        expect(page.locator(".stage")).to_contain_text("Move 1 of 2: a1")
        audit(page, "closed")


def test_choices_and_lines_keep_their_mathematics_and_are_shown_once(empty, page):
    texts = ["Let $x^2$ be *even*.", "So:\n\n$$x = 2k$$\n\nand we are done.", "<b>Bold</b> is text."]
    question = {"text": "**A.** is not a line.", "choices": texts, "shuffle": False}
    problems = (
        written("general.order-lines", text=question["text"], lines=texts),
        written("general.choice", **question, answer="B"),
        written("general.choice", **question, answer="A C", multiple=True),
        written("general.order-lines", text="Order.", lines=["if x:", "    y = 2*a*b"], code=True),
        written("general.choice", text="?", choices=["One", "Two\n\n**B.** too"], answer="B", shuffle=False),
        written("general.essay", text="Why?"),
    )
    with answering(empty, page, *problems) as open_question:
        for number in range(3):
            open_question(number)
            items = page.locator(".part .words")
            expect(items.filter(has_text="Let").locator("math, em")).to_have_count(2)
            expect(items.filter(has_text="So:")).to_contain_text("and we are done.")
            expect(items.filter(has_text="<b>Bold</b> is text.")).to_have_count(1)
            expect(page.locator(".statement")).to_have_text("A. is not a line.")
        Part(page, "answer").point("A, C")
        submit(page)
        expect(page.locator(".verdict")).to_contain_text("Correct")
        audit(page, "choices")

        open_question(1)
        page.get_by_text("and we are done.").click()
        submit(page)
        expect(page.locator(".verdict")).to_contain_text("Correct")

        open_question(3)
        expect(page.locator(".ordered").first).to_contain_text("y = 2*a*b")
        expect(page.locator(".statement")).to_have_text("Order.")

        # Where the choices cannot be told apart, they stay as they were written.
        open_question(4)
        expect(page.locator(".statement")).to_contain_text("One")

        open_question(5)
        page.get_by_role("textbox").fill("Since $2^n$ grows.")
        expect(page.locator(".preview msup")).to_be_visible()


def test_what_a_widget_is_told_of_odd_instances(mode):
    def told(name, part, **given):
        return widgets.of(written(name, **given), [part])[part]

    assert told("nim.winning-moves", "moves", piles=[2**60 + 1, 3]) is None
    assert told("tiles.solve", "moves", board=[[1, 2], [3, 0]])["also"] == "already solved"
    assert told("hex.fastest-win", "line", size=3, player="black")["none"] == "none"
    assert told("general.short", "answer", text="?", answer="a, b", shape="list", length=2) is None
    given = {"text": "Order them.", "lines": ["if x:\n  a", "if x:\n  b"], "code": True}
    assert [text[-1] for text in told("general.order-lines", "order", **given)["code"].values()] == ["a", "b"]


def test_every_kind_of_widget_is_used_and_an_empty_field_is_never_read(mode):
    kinds = set()
    for problem in (Sampler(kind).draw(0) for kind in registry.built_in()):
        for name, widget in widgets.of(problem, problem.weights).items():
            kinds.add(widget and widget["kind"])
            if not widget or widget["kind"] not in ("fields", "matrix"):
                continue
            # A field that holds two entries must not make up for an empty one.
            opening, *after = widget["around"]
            value = (widget.get("choices") or ["1"])[0]
            for first, blank in product((value, f"{value},{value}"), (1, len(after) - 1)):
                values = [first, *("_" if at == blank else value for at in range(1, len(after)))]
                text = opening + "".join(map(str.__add__, values, after))
                assert marking.read(problem, name, text).status == "unreadable", text
    assert kinds == {*POINTERS, None}
