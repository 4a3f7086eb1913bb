from fractions import Fraction

import pytest

from gamegrader.generators.games.mdp.value_iteration import ValueIteration
from tests.generators.judging import assert_sound, drawn, judge

ROWS = [["A", "go", "T", 1, 4], ["A", "wait", "A", 1, 3], ["B", "go", "A", 1, 1]]
PROCESS = ValueIteration(transitions=ROWS, discount="1/2", steps=2)
TIED = ValueIteration(transitions=[["A", "go", "T", 1, 4], ["A", "wait", "A", 1, 2]], discount="1/2")


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        *((PROCESS, "values", text, "right") for text in ("A=5, B=3", "V(B)=3, V(A)=5", "V_2(A)=5; V2(B)=3")),
        *((PROCESS, "values", text, "right") for text in ("V(A)=5, V(B)=3, V(T)=0", "T=0, V_A=5, V_B=3")),
        *((PROCESS, "values", text, "unreadable") for text in ("A=5, B=3, T=1", "A=5, B=3, T=0.5", "T=0")),
        (PROCESS, "values", "A=5, B=7/2", "updated-in-place"),
        (PROCESS, "values", "A=4, B=1", "wrong-sweeps"),
        (PROCESS, "values", "A=7, B=5", "no-discount"),
        (PROCESS, "optimal", "V*(A)=6, V*(B)=4", "right"),
        (PROCESS, "optimal", "A=5, B=3", "not-converged"),
        (PROCESS, "policy", "π(A)=wait, π(B)=go", "right"),
        (PROCESS, "policy", "A=go, B=go", "short-sighted"),
        (PROCESS, "policy", "A=wait, B=wait", "no-such-action"),
        (TIED, "policy", "A=go", "right"),
        (TIED, "policy", "A=wait", "right"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_each_state_earns_its_share():
    assert judge(PROCESS, "optimal", "A=6, B=0").score == Fraction(1, 2)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"discount": 1}, "below 1"),
        ({"transitions": [["A", "go", "T", "1/2", 4]]}, "“go” in A must sum to 1"),
    ],
)
def test_a_faulty_process_is_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        ValueIteration(**{"transitions": ROWS, "discount": "1/2"} | fields)


def test_other_options_can_be_drawn():
    assert_sound(*drawn(ValueIteration, 1, states=2, actions=3, steps=3))
