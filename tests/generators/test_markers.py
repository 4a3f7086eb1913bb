from fractions import Fraction
from random import Random

import pytest

from gamegrader.generators import (
    FOLLOW_THROUGH,
    RIGHT,
    NamedMistake,
    Part,
    Problem,
    by_element,
    by_entry,
    by_key,
    diagnose,
    until_over_budget,
    within_budget,
    wrong_entries,
)
from gamegrader.generators.notation import Count, SetOf
from gamegrader.generators.registry import generate
from gamegrader.solvers import OverBudget


class Mistake(NamedMistake):
    OFF_BY_ONE = "One too many.", "Count again."
    OTHER = "Anything else."


def give_up():
    raise OverBudget("too long")


def cut_short(*items):
    yield from items
    give_up()


def test_a_mistake_has_its_code_meaning_and_hint():
    assert Mistake.meanings() == {"off-by-one": "One too many.", "other": "Anything else."}
    assert (Mistake.OFF_BY_ONE().hint, Mistake.OFF_BY_ONE("No.").hint) == (("Count again.",), ("No.",))


def test_the_first_matching_mistake_within_the_budget_is_named():
    assert diagnose(1, {"first": 1, "second": 1}, "other") == "first"
    assert [diagnose(given, cut_short(("first", 1)), "other") for given in (1, 2)] == ["first", "other"]


@pytest.mark.parametrize(
    ("given", "code", "hint"), [(4, "off-by-one", "Count again."), (9, "other", "It is not 9.")]
)
def test_an_answer_is_compared_with_its_key(given, code, hint):
    otherwise, mistaken = Mistake.OTHER("It is not {given}."), lambda key: {Mistake.OFF_BY_ONE: key + 1}
    mark = by_key(otherwise, mistaken=mistaken, working=lambda: cut_short("So far."))
    verdict = mark(given, 3)
    assert (verdict.code, verdict.hint, verdict.feedback) == (code, [hint], [hint, "So far."])
    assert mark(3, 3) == RIGHT
    assert by_key(otherwise, feedback=lambda: ["It is 3."])(given, 3).feedback == ["It is 3."]


def test_a_recognised_set_keeps_its_partial_credit():
    mark = by_element(
        SetOf(Count()), lambda _: Mistake.OTHER(), 9, mistaken=lambda _: {Mistake.OFF_BY_ONE: {1}}
    )
    verdict = mark(frozenset([1]), frozenset([1, 2]))
    assert (verdict.code, verdict.score) == ("off-by-one", Fraction(1, 2))


@pytest.mark.parametrize(("guessed", "score"), [(None, Fraction(1, 2)), (Fraction(1, 2), 0)])
def test_a_table_loses_marks_by_the_entry(guessed, score):
    mark = by_entry(lambda given, key, slips: Mistake.OTHER(str(slips)), guessed=guessed)
    verdict = mark("abxx", "abcd")
    assert (verdict.score, verdict.hint) == (score, ("[2, 3]",))
    assert mark("abcd", "abcd") == RIGHT
    assert wrong_entries({"A": 1, "C": 3}, {"A": 1, "B": 2}) == ["B", "C"]


def test_only_a_wrong_answer_follows_through_and_only_from_a_readable_one():
    mark = by_key(Mistake.OTHER())
    asked = Part("", Count(), int, mark, ("first",), follow_through=lambda given, first: given == 2 * first)
    assert (asked.verdict(6, 6, [3]), asked.verdict(8, 6, [4])) == (RIGHT, FOLLOW_THROUGH)
    assert asked.verdict(8, 6, [None]).code == asked.verdict(9, 6, [4]).code == "other"


def test_running_out_of_budget_keeps_what_was_done():
    assert until_over_budget("Too long.")(cut_short)("One.") == ["One.", "Too long."]
    assert (within_budget(give_up, 0), within_budget(lambda: 1, 0)) == (0, 1)


def test_a_draw_that_runs_out_of_budget_is_tried_again():
    class RarelyDrawn(Problem):
        def statement(self): ...

        def solution(self): ...

        @classmethod
        def draw(cls, rng, options):
            return cls() if rng.random() < 1 / 100 else give_up()

    with pytest.raises(OverBudget):
        RarelyDrawn.draw(Random("seed"), None)
    assert generate(RarelyDrawn, RarelyDrawn.Options(), "seed") == RarelyDrawn()
