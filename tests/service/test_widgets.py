"""Every widget is given its part's model answer by pointing alone, and must earn the marks."""

import json
import re

import pytest
import tomlkit
from playwright.sync_api import expect

from gamegrader.generators import registry
from gamegrader.generators.notation import Cell, MoveTree
from gamegrader.generators.trial import Trial
from gamegrader.grader.web import widgets

from .browsing import audit, enter, hosted, watch
from .doors import ZOE, rows, run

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
    for size, left, apart in re.findall(r"(\d+)->(\d+)(?:\+(\d+))?", key):
        pile = widget.locator(".pile").nth(about["sizes"].index(int(size)))
        pile.locator(".stones span").nth(int(left) + int(apart or 0)).click()
        for _ in range(int(apart or 0)):
            pile.get_by_label("split off").press("ArrowRight")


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
    assert empty.publish(assignment(Trial(kind).draw(0) for kind in kinds))["status"] == "done"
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


def test_every_kind_of_widget_is_used_by_some_type(mode):
    problems = (Trial(kind).draw(0) for kind in registry.built_in())
    described = [widget for problem in problems for widget in widgets.of(problem, problem.weights).values()]
    assert {widget["kind"] for widget in described if widget} == set(POINTERS)
