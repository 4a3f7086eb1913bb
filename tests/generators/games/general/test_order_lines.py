import re
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest
from pydantic import ValidationError

from gamegrader.generators.documents import to_html, to_text
from gamegrader.generators.games.general.order_lines import OrderLines
from gamegrader.generators.marking import model_answer, read
from tests.generators.judging import assert_sound, judge


def ordering(lines="one two three four five six", **fields):
    return OrderLines(text="Order them.", lines=lines.split() if isinstance(lines, str) else lines, **fields)


def right_orders(problem, length):
    orders = map("".join, permutations("ABCDEF"[: len(problem.lines)], length))
    return [order for order in orders if judge(problem, "order", order).status == "correct"]


CHAIN = ordering()
PROOF = OrderLines.model_validate(OrderLines.examples[0])


def test_just_the_orders_that_respect_the_dependencies_are_right():
    diamond = ordering("one two three four", needs={"b": "a", "C": ["A"], "D": "B, C"})
    assert right_orders(diamond, 4) == ["ABCD", "ACBD"]
    assert right_orders(ordering("one two three four", distractors="B"), 3) == ["ACD"]
    assert len(right_orders(ordering("one two three", needs={}), 3)) == 6


def test_lines_that_read_the_same_are_interchangeable():
    problem = ordering("open end again end")
    assert right_orders(problem, 4) == ["ABCD", "ADCB"]
    assert read(problem, "order", "ABCD").identity == read(problem, "order", "ADCB").identity
    assert right_orders(ordering("open end end", distractors="C"), 2) == ["AB", "AC"]


@pytest.mark.parametrize(
    "text",
    ["B, A, C, D, E", "bacde", "B A C D E.", "B->A->C->D->E", "B → A → C → D → E", "B-A-C-D-E", "(b,a,c,d,e)",
     "1. B\n2. A\n3. C\n4. D\n5. E", "- B\n- A\n- C\n- D\n- E", "line B, then A, C, D and E",
     "B < A < C < D < E", "The order is B A C D E", "order = BACDE", "B. A. C. D. E."],
)  # fmt: skip
def test_an_order_is_read_however_it_is_typed(text):
    assert judge(PROOF, "order", text).status == "correct"


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (PROOF, "A-E"),
        (PROOF, "ABCDD"),
        (PROOF, "ABCDG"),
        (PROOF, "1 2 3"),
        (PROOF, "E <- D"),
        (CHAIN, "ABCDE"),
    ],
)
def test_an_unclear_order_is_unreadable(problem, text):
    assert judge(problem, "order", text).status == "unreadable"


@pytest.mark.parametrize(
    ("problem", "text", "code", "score", "letters_hinted"),
    [
        (CHAIN, "ABDCEF", "broken-dependency", Fraction(14, 15), "DC"),
        (CHAIN, "BADCFE", "broken-dependency", Fraction(2, 3), "BA"),
        (CHAIN, "FEDCBA", "reversed", 0, "FE"),
        (PROOF, "ABCDEF", "used-distractor", Fraction(4, 5), "F"),
        (PROOF, "ACDE", "incomplete", Fraction(4, 5), ""),
        (PROOF, "AC", "incomplete", 0, ""),
    ],
)
def test_a_mistake_is_named_and_the_hint_refutes_one_thing(problem, text, code, score, letters_hinted):
    outcome = judge(problem, "order", text)
    assert (outcome.code, outcome.score) == (code, score)
    assert "".join(re.findall(r"\b[A-F]\b", to_text(outcome.hint))) == letters_hinted
    assert model_answer(problem, "order") in to_text(outcome.feedback)


def test_a_random_order_rarely_earns_anything():
    scores = [judge(ordering("a b c d e"), "order", "".join(order)).score for order in permutations("ABCDE")]
    assert sum(scores) / len(scores) < Fraction(1, 8)


@pytest.mark.parametrize("problem", [CHAIN, PROOF, ordering("one two"), ordering(needs={"B": "A"})])
def test_each_student_has_a_shuffle_that_earns_nothing_as_it_stands(problem):
    copies = [problem.personalised(Random(seed)) for seed in range(10)]
    for copy in copies:
        assert_sound(copy)
        belonging = [
            shown for shown, own in zip("ABCDEF", copy.order, strict=False) if own not in copy.distractors
        ]
        assert judge(copy, "order", "".join(belonging)).score == 0
    assert len({read(copy, "order", model_answer(copy, "order")).identity for copy in copies}) == 1
    assert len({copy.order for copy in copies}) > 5 or len(problem.lines) == 2


def test_a_shuffle_is_found_even_if_every_order_is_right():
    assert_sound(ordering("one two three", needs={}).personalised(Random(0)))


def test_correcting_the_key_changes_nothing_that_was_shown():
    issued = PROOF.personalised(Random(1))
    corrected = OrderLines.model_validate(issued.model_dump() | {"needs": {"A": "B"}, "distractors": ""})
    assert corrected.statement() == issued.statement()
    assert corrected.ask("order").prompt == issued.ask("order").prompt
    assert judge(corrected, "order", model_answer(issued, "order")).status != "correct"


def test_code_keeps_its_indentation_and_is_not_markdown():
    problem = OrderLines(text="?", code=True, lines="if a < b:\n\n\tx = a*b*c\n    ```hex")
    assert "A | if a < b:\nB |     x = a*b*c\nC |     ```hex" in to_text(problem.statement())
    assert "A | if a &lt; b:\nB |     x = a*b*c" in to_html(problem.statement())


def test_a_few_lines_have_one_attempt():
    assert ordering("one two three").ask("order").one_attempt and not CHAIN.ask("order").one_attempt


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"needs": {"A": "C", "B": "A", "C": "B"}}, "needs", "A needs C needs B needs A"),
        ({"needs": {"A": "A"}}, "needs", "A needs A"),
        ({"needs": {"G": "A"}}, "needs", "no line “G”"),
        ({"needs": {"C": "AB"}}, "needs", "no line “AB”"),
        ({"needs": {"C": [1]}}, "needs", "no line “1”"),
        ({"needs": {"C": "A", "c": "B"}}, "needs", "twice"),
        ({"needs": {"C": "F"}, "distractors": "F"}, "needs", "F is a distractor"),
        ({"distractors": "Z"}, "distractors", "no line “Z”"),
        ({"distractors": "A B C D E"}, "distractors", "at least two"),
        ({"distractors": "A", "use_all": True}, "distractors", "every line"),
        ({"lines": "one"}, "lines", "at least 2"),
        ({"lines": ["one", " "]}, "lines", "line B is empty"),
        ({"lines": ["one", "```hex\nsize = 0\n```"]}, "lines", "figure"),
        ({"lines": ["end"] * 7}, "lines", "read the same"),
        ({"order": "AABCDE"}, "order", "once"),
    ],
)
def test_a_faulty_question_is_refused_with_its_cause(fields, field, cause):
    with pytest.raises(ValidationError) as error:
        ordering(**fields)
    first = error.value.errors()[0]
    assert first["loc"] == (field,) and cause in first["msg"]
