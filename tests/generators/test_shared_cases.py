import json
import re
from fractions import Fraction

import pytest

from gamegrader.generators import Part, part
from gamegrader.generators.conformance.checks import sample
from gamegrader.generators.documents import to_text
from gamegrader.generators.games.hex.winning_moves import HexWinningMoves as Hex
from gamegrader.generators.games.matrix.solve import SolveMatrix
from gamegrader.generators.games.nim.pile_targets import PileTargets
from gamegrader.generators.games.nim.win_probability import WinProbability
from gamegrader.generators.games.nim.winning_moves import NimWinningMoves as Nim
from gamegrader.generators.marking import mark, model_answer
from gamegrader.generators.notation import Count
from gamegrader.generators.registry import generate, problem_type
from gamegrader.solvers import OverBudget, nim
from gamegrader.solvers.bitboards import each
from tests.paths import DATA

STATUSES = {"correct": {"correct"}, "unreadable": {"unreadable"}, "incorrect": {"wrong", "partial"}}
STATUSES |= {"not-right": {"wrong", "partial", "unreadable"}, "not-wrong": {"correct", "unreadable"}}

NIM, MISERE = Nim(piles=(45, 43, 7)), Nim(piles=(1, 1, 5), misere=True)
TARGETS = PileTargets(piles=(113, 73, 76, 99))
ODDS = WinProbability(piles=4, bits=5)
GAME = SolveMatrix(matrix=[[2, -1], [1, 3]])
MANY_OPTIMA = SolveMatrix(matrix=[[1, 0], [0, 1], [1, 0]])
EMPTY = Hex(size=3)


def cases(name):
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").split("\n") if line]


CASE_FILES = "core", "typed", "verdicts", "search", "course", "boards", "families", "hex-6x6", "hex-7x7"


@pytest.mark.parametrize("case", [case for name in CASE_FILES for case in cases(f"{name}.jsonl")])
def test_cases_from_independent_solvers(case):
    problem = problem_type(case["problem"]).model_validate(case["instance"])
    for name, expected in case["expect"].items():
        assert mark(problem, name, case["answers"]).status in STATUSES[expected]


@pytest.mark.parametrize("case", cases("fresh-answers.jsonl"), ids=lambda case: case["problem"])
def test_careless_wordy_and_foreign_answers_get_no_wrong_verdict(case):
    problem = problem_type(case["problem"]).model_validate(case["instance"])
    for name, by_verdict in case["parts"].items():
        key = model_answer(problem, name)
        for expected, texts in by_verdict.items():
            found = {text: mark(problem, name, {name: text}, key=key).status for text in texts}
            assert {text: status for text, status in found.items() if status not in STATUSES[expected]} == {}


@pytest.mark.parametrize("case", cases("hex-benchmark.jsonl"))
def test_hex_positions_from_an_independent_solver(case):
    problem = Hex(**{field: case[field] for field in Hex.model_fields})
    assert model_answer(problem, "moves") == (", ".join(sorted(case["winning_moves"])) or "none")


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (Nim(piles=(5, 3)), "nimsum", "110", "right"),
        (NIM, "nimsum", "95", "added-piles"),
        (NIM, "nimsum", "47", "or-for-xor"),
        (NIM, "nimsum", "1/2", "not-a-size"),
        (NIM, "moves", "45->44", "incomplete"),
        (NIM, "moves", "45->46", "illegal-move"),
        (NIM, "moves", "take 8 from 7", "illegal-move"),
        (NIM, "moves", "45->40+4", "illegal-move"),
        (NIM, "moves", "44->43", "illegal-move"),
        (Nim(piles=(3, 3, 1)), "moves", "3->2, 1->0", "right"),
        (Nim(piles=(3, 3)), "moves", "none", "right"),
        (MISERE, "moves", "5->1", "right"),
        (MISERE, "moves", "5->0", "normal-rule-in-misere"),
        (Nim(piles=(4,), misere=True), "moves", "4->0", "normal-rule-in-misere"),
        (Nim(piles=(1, 1, 1), misere=True), "outcome", "P", "right"),
        (TARGETS, "targets", "1100110 1011110 1011011 1110100", "right"),
        (TARGETS, "targets", "11, -21, -15, -17", "stones-taken"),
        (TARGETS, "legal", "A, B", "not-a-move"),
        (ODDS, "probability", "31/32", "top-bit-random"),
        (ODDS, "probability", "1/16", "losing-probability"),
        (ODDS, "probability", "93.75", "not-a-probability"),
        (ODDS, "formula", "(2^(k-1) - 1)/2^(k-1)", "right"),
        (ODDS, "formula", "1 - 2*0.5^k", "right"),
        (ODDS, "formula", "1 - 4^((1-k)/2)", "right"),
        (ODDS, "formula", "(2^(4k-4) - 2^(3k-3)) / (2^(k-1))^4", "right"),
        (ODDS, "formula", "15/16", "miscounted"),
        (ODDS, "formula", "1 - 2^-k", "top-bit-random"),
        (ODDS, "formula", "1/(k-k)", "undefined"),
        (WinProbability(piles=3, bits=4), "formula", "k/k", "right"),
        (GAME, "value", "-7/5", "sign-swapped"),
        (GAME, "value", "1", "pure-value"),
        (GAME, "row", "2, 3", "not-a-distribution"),
        (GAME, "row", "3/2, -1/2", "not-a-distribution"),
        (GAME, "row", "4/5, 1/5", "players-swapped"),
        (GAME, "row", "0.401, 0.599", "exploitable"),
        (MANY_OPTIMA, "row", "1/6, 1/2, 1/3", "right"),
        (MANY_OPTIMA, "row", "0.167, 0.500, 0.333", "right"),
        (MANY_OPTIMA, "row", "0.167, 0.499, 0.334", "right"),
        (MANY_OPTIMA, "row", "0.168, 0.498, 0.334", "exploitable"),
        (SolveMatrix(matrix=[[1, 0, 0], [0, 1, 0], [0, 0, 1]]), "column", "0.333 0.333 0.333", "right"),
        (SolveMatrix(matrix=[[0.1, "1/3"]]), "value", "1/10", "right"),
        (Hex(size=3, black=["a1"], to_move="white"), "moves", "a1", "occupied-cell"),
        (EMPTY, "moves", "a1", "ignored-threat"),
        (Hex(size=4, black=["c2"], white=["b3"]), "moves", "a1", "losing-move"),
        (EMPTY, "moves", "b1 c1 b2 a3 b3", "wrong-player"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    outcome = mark(problem, name, {name: text})
    assert outcome.code == code
    assert (outcome.status == "correct") == (code == "right")
    assert bool(to_text(outcome.hint)) == (code != "right")


def test_a_formula_for_very_many_piles_is_never_marked_wrong_for_its_size():
    typed = {"formula": "1 - (2^(k-1))^99 / (2^(k-1))^100"}
    assert mark(WinProbability(piles=100, bits=3), "formula", typed).status in ("correct", "review")


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("a2 a3 b2 c1", Fraction(4, 5)),
        ("a2 a3 b2 c1 c2 a1", Fraction(5, 8)),
        ("a1 a2 a3 b1 b2 b3 c1 c2 c3", 0),
        ("none", 0),
    ],
)
def test_partial_credit_for_a_set(text, score):
    assert mark(EMPTY, "moves", {"moves": text}).score == score


def test_an_endgame_has_more_than_one_answer():
    problems = [generate(Nim, Nim.Options(misere=True, endgame=True), str(seed)) for seed in range(10)]
    assert {model_answer(problem, "moves")[-1] for problem in problems} == {"0", "1"}


def test_binary_is_read_before_hints_and_follow_through():
    assert "32s column" in to_text(mark(Nim(piles=(3, 5, 7, 11)), "nimsum", {"nimsum": "101010"}).hint)
    typed = {"targets": "0010011 0111110 0010111 0011100", "legal": "A B C D"}
    assert mark(PileTargets(piles=(117, 88, 49, 122)), "legal", typed).score == 1


def test_a_slip_in_the_targets_costs_once():
    slipped = {"targets": "102, 70, 91, 116", "legal": "A, B"}
    assert mark(TARGETS, "targets", slipped).score == Fraction(3, 4)
    assert mark(TARGETS, "legal", slipped).score == 1
    assert mark(TARGETS, "legal", slipped | {"legal": "A"}).score == 1


@pytest.mark.parametrize(("targets", "legal"), [("0 0 0 0", "A B C D"), ("113 73 76 99", "none")])
def test_made_up_targets_earn_no_follow_through(targets, legal):
    assert mark(TARGETS, "legal", {"targets": targets, "legal": legal}).score == 0


def test_a_hex_hint_never_names_a_winning_move_and_its_reply_wins():
    for problem in (generate(Hex, Hex.Options(size=4), str(seed)) for seed in range(8)):
        key = set(model_answer(problem, "moves").split(", "))
        for name in set(map(problem.name_of, each(problem.position.empty))) - key:
            text, *figures = mark(problem, "moves", {"moves": name}).hint
            assert not key & {*re.findall(r"[a-e]\d", text), *(cell for f in figures for cell in f.play)}
            for figure in figures:
                stones = {"black": problem.black, "white": problem.white}
                stones[problem.to_move] += (name,)
                after = Hex(size=4, **stones, to_move=problem.opponent.lower())
                assert figure.play[1] in model_answer(after, "moves")


def test_a_nim_hint_never_shows_the_size_to_leave():
    for problem in sample(Nim, 10):
        for pile, target in nim.winning_moves(problem.piles):
            for left in set(range(pile)) - {target} - set(problem.piles):
                hint = to_text(mark(problem, "moves", {"moves": f"{pile}->{left}"}).hint)
                assert f"{left}->{target}" not in hint


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (Nim, {"misere": True, "endgame": True}),
        (Nim, {"losing": True, "piles": 2, "bits": 2}),
        (Nim, {"piles": 12, "bits": 2}),
        (PileTargets, {"piles": 12, "bits": 16}),
        (WinProbability, {"odd": True, "max_bits": 64}),
        (SolveMatrix, {"rows": 8, "cols": 5, "largest": 100}),
        (Hex, {"size": 3}),
        (Hex, {"size": 4, "stones": 2, "max_winning": 9}),
    ],
)
def test_other_options_give_instances_with_right_keys_and_solutions(kind, options):
    for problem in (generate(kind, kind.Options(**options), str(seed)) for seed in range(8)):
        keys = {name: model_answer(problem, name) for name in kind.weights}
        assert {mark(problem, name, keys, key=key).status for name, key in keys.items()} == {"correct"}
        assert to_text(problem.solution())


@pytest.mark.parametrize(
    ("kind", "instance", "cause"),
    [
        (Hex, {"size": 3, "black": ["d1"]}, "off the 3×3 board"),
        (Hex, {"size": 3, "black": ["a1"], "white": ["A1"]}, "two stones"),
        (Hex, {"size": 2, "black": ["a1", "a2"]}, "already over"),
        (SolveMatrix, {"matrix": [[1, 2], [3]]}, "one length"),
        (SolveMatrix, {"matrix": [["x"]]}, "a payoff is a number"),
        (Nim, {"piles": [-1]}, "greater than or equal to 0"),
    ],
)
def test_an_illegal_instance_is_refused(kind, instance, cause):
    with pytest.raises(ValueError, match=cause):
        kind.model_validate(instance)


@pytest.mark.parametrize(
    ("error", "code"), [(OverBudget("too long"), "over-budget"), (KeyError(), "checker-failed")]
)
def test_a_check_that_fails_goes_to_staff_and_reading_needs_no_key(error, code):
    def fail():
        raise error

    class Broken(Nim):
        @part("extra")
        def ask_extra(self):
            return Part("", Count(), fail, fail)

    outcome = mark(Broken(piles=(1,)), "extra", {"extra": "1"})
    assert (outcome.status, outcome.code) == ("review", code)
    assert mark(Broken(piles=(1,)), "extra", {"extra": "?"}).status == "unreadable"
