"""`general.short` with a factor, and `general.declaration` with a least length."""

import pytest
from pydantic import ValidationError
from sympy import Rational

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.general.declaration import MOST_WORDS_REQUIRED, Declaration
from gamegrader.generators.games.general.short import Short
from gamegrader.generators.marking import mark, model_answer
from gamegrader.generators.notation import Precision
from tests.generators.judging import assert_sound, judge


def estimate(answer="181440", factor=10, notation="number", **more):
    return Short(text="Roughly how many?", answer=answer, factor=factor, notation=notation, **more)


@pytest.mark.parametrize("notation", ["number", "count"])
def test_an_estimate_is_right_up_to_the_factor_and_no_further(notation):
    expected = {
        "right": "18144; 1814400; 10^5; 2e5; 200k; about 1.5 million positions; a million; 200,000; "
        "two hundred thousand; 9!/2; ~50 000; roughly 100 thousand",
        "too-small": "18143; 18143.9999; 0; -181440; 10k; 200",
        "too-large": "1814401; 2 million; 1e9; a billion",
        "unreadable": "lots; 100 or 100000; not 100000; 2 dozen",
    }
    problem = estimate(notation=notation)
    for code, texts in expected.items():
        assert {text: judge(problem, "answer", text).code for text in texts.split("; ")} == dict.fromkeys(
            texts.split("; "), code
        )


def test_the_ends_are_exact():
    problem = estimate("0.3", 3)
    assert [judge(problem, "answer", t).score for t in ("0.1", "0.9", "0.0999", "0.9001", "inf")] == [
        1,
        1,
        0,
        0,
        0,
    ]
    assert "from 0.1 to 0.9 " in to_text(problem.solution())
    assert "from 200/3 to 150 " in to_text(estimate("100", 1.5).solution())


def test_students_are_told_the_factor_but_no_hint_says_which_way():
    problem = estimate(factor="5/2")
    assert "within a factor of 2.5 " in problem.ask("answer").prompt
    low, high = (judge(problem, "answer", text) for text in ("1", "1e9"))
    assert low.hint == high.hint and "72,576 to 453,600" in to_text(low.feedback)
    assert_sound(Short.model_validate_json(problem.model_dump_json()))


def test_each_accepted_answer_has_its_range_and_a_tolerance_still_holds():
    problem = estimate(["10", "1 million"], 2)
    assert [judge(problem, "answer", text).score for text in ("20", "21", "500k")] == [1, 0, 1]
    assert mark(problem, "answer", {"answer": "4"}, Precision(tolerance=Rational(6))).score == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"factor": 1}, "more than 1"),
        ({"notation": "words"}, "needs the notation"),
        ({"shape": "list"}, "needs the notation"),
        ({"answer": "0"}, "more than 0"),
        ({"answer": "inf"}, "finite"),
        ({"answer": "181,440"}, "could be a decimal mark"),
    ],
)
def test_estimates_that_are_refused(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        estimate(**fields)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("ok", "too-short"),
        ("I work - 1 2 3 - all alone", "too-short"),
        ("1 2 3 4 5", "no-words"),
        ("I'll write\nmy own answers.", "right"),
        ("我自己写答案", "right"),
        ("好的", "too-short"),
    ],
)
def test_own_words_has_a_least_length(text, code):
    assert judge(Declaration(text="Work alone.", least_words=5), "own_words", text).code == code


def test_the_length_is_stated_and_binds_only_own_words():
    problem = Declaration(
        text="Alone.", least_words=MOST_WORDS_REQUIRED, prompts={"own_words": "Restate it."}
    )
    assert problem.ask("own_words").prompt == "Restate it. Write at least 50 words."
    assert judge(problem, "own_words", model_answer(problem, "own_words")).score == 1
    assert judge(problem, "sources", "none").score == judge(problem, "method", "alone").score == 1
    assert judge(Declaration(text="Alone."), "own_words", "ok").score == 1
