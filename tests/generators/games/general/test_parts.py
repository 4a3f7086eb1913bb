"""Written questions in several parts."""

from random import Random

import pytest
from pydantic import ValidationError

from gamegrader.generators import registry
from gamegrader.generators.marking import mark, model_answer
from gamegrader.grader.support.validation import explain, spell

Parts = registry.problem_type("general.parts")
STEM = {
    "text": "A tree has depth {{d}}, and each node has {{b}} children.",
    "variables": {"b": "2..9", "d": "2..5"},
}
PARTS = [
    {"id": "leaves", "text": "How many leaves?", "answer": "b^d"},
    {"id": "root", "text": "Its square root?", "answer": "sqrt(leaves)"},
    {"id": "share", "text": "One leaf's share?", "answer": "1 / leaves", "weight": 2},
    {"id": "copies", "kind": "formula", "text": "In k?", "symbols": {"k": "1..20"}, "answer": "k * leaves"},
    {
        "id": "ends",
        "kind": "short",
        "text": "Both?",
        "notation": "count",
        "shape": "set",
        "answer": "{{b}}, {{leaves}}",
    },
    {
        "id": "size",
        "kind": "choice",
        "text": "Under 30?",
        "choices": ["Yes", "No, {{b}}"],
        "answer": "A if leaves < 30 else B",
    },
    {"id": "why", "kind": "essay", "text": "Why {{b}}?", "answer": "There are {{leaves}}."},
]
PROBLEM = Parts.model_validate(STEM | {"parts": PARTS, "values": {"b": 3, "d": 3}, "orders": {"size": "BA"}})


def codes(**answers):
    return {name: mark(PROBLEM, name, answers).code for name in answers}


def test_each_kind_has_its_key_on_the_shared_numbers():
    keys = {name: model_answer(PROBLEM, name) for name in PROBLEM.part_weights()}
    assert (keys["leaves"], keys["share"], keys["size"], keys["why"]) == ("27", "1/27", "B", "There are 27.")
    typed = {"leaves": "27", "root": "5.196", "share": "1/27", "copies": "27k", "ends": "27, 3", "size": "b"}
    assert set(codes(**typed).values()) == {"right"} and codes(why="So.") == {"why": "for-staff"}
    assert PROBLEM.ask("size").prompt == "Under 30?\n\n**A.**\nNo, 3\n\n**B.**\nYes"


def test_a_slip_that_is_carried_on_rightly_costs_once():
    carried = codes(leaves="32", root="4*sqrt(2)", share="0.03125", copies="32*k", ends="3, 32", size="A")
    assert carried.pop("leaves") == "wrong-value" and set(carried.values()) == {"follow-through"}
    assert codes(leaves="32", share="1/27", copies="33k") == {
        "leaves": "wrong-value",
        "share": "right",
        "copies": "wrong-value",
    }


@pytest.mark.parametrize(
    ("second", "typed"),
    [
        ({"kind": "short", "answer": "{{leaves}} leaves", "also": ["{{leaves}} ends"]}, "{leaves} ends"),
        ({"kind": "short", "notation": "number", "answer": "{{sqrt(leaves):3}}"}, "{root}"),
    ],
)
def test_a_form_that_is_right_for_the_key_is_right_for_the_students_own_numbers(second, typed):
    parts = [PARTS[0], {"id": "x", "text": "?"} | second]
    problem = Parts.model_validate(STEM | {"parts": parts, "values": {"b": 3, "d": 3}})
    answers = ({"leaves": str(n), "x": typed.format(leaves=n, root=f"{n**0.5:.4f}")} for n in (27, 32))
    assert [mark(problem, "x", each).code for each in answers] == ["right", "follow-through"]


@pytest.mark.parametrize("earlier", ["", "what?", "0", "-4", "9^9^9"])
def test_an_earlier_answer_that_leads_nowhere_earns_nothing(earlier):
    outcomes = [mark(PROBLEM, name, {"leaves": earlier, name: "2"}).status for name in ("root", "share")]
    assert outcomes == ["wrong", "wrong"]


def test_a_variable_with_the_name_of_a_choice_is_refused():
    stem = STEM | {"variables": STEM["variables"] | {"A": "b^d"}}
    with pytest.raises(ValidationError, match="“A” is both a variable and the letter of a choice"):
        Parts.model_validate(stem | {"parts": [PARTS[0] | {"answer": "A"}, PARTS[5]]})


def test_numbers_are_drawn_again_until_every_part_has_an_answer():
    written = Parts.model_validate(STEM | {"parts": [{"id": "x", "text": "?", "answer": "1 / (b - d)"}]})
    drawn = [written.personalised(Random(seed)).values for seed in range(60)]
    assert all(values["b"] != values["d"] for values in drawn) and len(set(map(str, drawn))) > 15


@pytest.mark.parametrize(
    ("second", "fault"),
    [
        ({"answer": "later + 1"}, "parts[2].answer: in “later + 1”, at character 1: “later” has no meaning"),
        ({"answer": "1 / 0"}, "parts[2]: "),
        ({"text": "It was {{leaves}}."}, "parts[2]: in “leaves”"),
        ({"id": "b"}, "parts[2]: “b” is already the name"),
        ({"id": "leaves"}, "parts[2]: “leaves” is already the name"),
        ({"id": "explain"}, "parts[2].id: “explain” is the name"),
        ({"choices": ["a", "b"]}, "parts[2]: a part of the kind “number” has no “choices”"),
        ({"kind": "formula"}, "parts[2]: a formula needs “symbols”"),
        (
            {"kind": "choice", "choices": ["a", "b"], "answer": "C"},
            "the answer is given by letter, from A to B",
        ),
        ({"kind": "choice", "answer": "A"}, "parts[2].choices: "),
        ({"kind": "short", "notation": "count", "answer": "many"}, "parts[2]: the answer “many” is not"),
    ],
)
def test_a_fault_is_reported_at_its_part(second, fault):
    with pytest.raises(ValidationError) as refusal:
        Parts.model_validate(STEM | {"parts": [PARTS[0], {"id": "x", "text": "?", "answer": "1"} | second]})
    assert fault in "; ".join(f"{spell(path)}: {cause}" for path, cause in explain(Parts, refusal.value))
