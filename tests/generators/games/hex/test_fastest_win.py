from itertools import permutations

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gamegrader.generators.games.hex.fastest_win import HexFastestWin
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.marking import model_answer
from gamegrader.solvers.bitboards import each
from tests.generators.judging import assert_sound, drawn, judge

# Black needs three: the gap at c2, and a cell on each border.
GAP = {"size": 4, "black": ["c3"], "white": ["a2", "b2", "d2"]}
FIRST, SECOND = HexFastestWin(**GAP), HexFastestWin(**GAP, to_move="white")
WINDING = HexFastestWin(size=5, black=["a1", "a2", "a4", "a5"], white=["a3", "b3", "c3"])
SLANT = HexFastestWin(size=3, black=["a1", "b2", "c3"])


@pytest.mark.parametrize(
    "text",
    [
        "c1 a1 c2 b1 c4",
        "(B4, A1, D1, A3, C2)",
        "1.Black[c1] 2.White[a1] 3.Black[c2] 4.White[b1] 5.Black[c4]",
        "B[c1];W[a1];B[c2];W[b1];B[c4]",
        "B: c1, W: a1, B: c2, W: b1, B: c4",
        "Bc1 Wa1 Bc2 Wb1 Bc4",
        "Black plays c1, White plays a1, then Black c2, White b1 and Black c4.",
        "1. c1 a1\n2. c2 b1\n3. c4",
        "c1 → a1 → c2 → b1 → c4",
        "c1-a1-c2-b1-c4",
        "c1a1c2b1c4",
    ],
)
def test_quickest_games(text):
    assert judge(FIRST, "line", text).status == "correct"


@pytest.mark.parametrize(
    "text", ["Black c1 c2 c4, White a1 b1", "B: c1 c2 c4 W: a1 b1", "W[c1] B[a1]", "c1 pass c2 pass c4", "e1"]
)
def test_unreadable_games(text):
    assert judge(FIRST, "line", text).status == "unreadable"


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (FIRST, "stones", "3 more stones", "right"),
        (FIRST, "stones", "5", "counted-both"),
        (SECOND, "stones", "6", "counted-both"),
        (FIRST, "stones", "1", "wrong-player"),
        (WINDING, "stones", "1", "through-opponent"),
        (SLANT, "stones", "0", "wrong-diagonal"),
        (FIRST, "stones", "2", "too-few"),
        (FIRST, "stones", "9", "too-many"),
        (SECOND, "line", "a1 c1 b1 c2 a3 c4", "right"),
        (FIRST, "line", "c1 c1", "occupied-cell"),
        (FIRST, "line", "c1 a1 c2 b1 c4 a3", "played-on"),
        (FIRST, "line", "c1 c2 c4", "wrong-player"),
        (FIRST, "line", "c2 c1 c4", "one-side-only"),
        (HexFastestWin(size=2), "line", "a1 a2 b1", "wrong-borders"),
        (FIRST, "line", "c2 a1 b1 a3 d4", "wrong-diagonal"),
        (FIRST, "line", "none", "not-joined"),
        (FIRST, "line", "c1 a1 c2 b1 d4 a3 c4", "not-quickest"),
    ],
)
def test_outcomes(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_a_failed_game_is_drawn():
    [board] = [block for block in judge(FIRST, "line", "c1 a1 c2").hint if isinstance(block, HexBoard)]
    assert list(board.play) == ["c1", "a1", "c2"]


def games_won(problem, length):
    for line in permutations(each(problem.position.empty), length):
        position, played = problem.position, 0
        while played < length and not position.is_over:
            position, played = position.play(line[played]), played + 1
        if played == length and position.is_over and position.to_move.name.lower() != problem.player:
            yield " ".join(map(problem.name_of, line))


@settings(max_examples=40)
@given(st.randoms(use_true_random=True), st.integers(4, 8), st.sampled_from(["black", "white"]))
def test_exactly_the_quickest_games_are_right(rng, stones, player):
    assume(problem := HexFastestWin.scattered(rng, 3, stones, player=player))
    names = list(map(problem.name_of, each(problem.position.empty)))
    quickest = next(filter(None, (set(games_won(problem, n)) for n in range(1, len(names) + 1))), {"none"})
    others = [" ".join(rng.sample(names, rng.randint(1, len(names)))) for _ in range(8)]
    for text in ("none", *sorted(quickest)[:4], *others):
        assert (judge(problem, "line", text).status == "correct") == (text in quickest)


def test_generated_and_written_instances_are_sound():
    crowded = HexFastestWin(size=1, to_move="white")
    assert model_answer(crowded, "line") == "none"
    for problem in (
        *drawn(HexFastestWin, 3),
        *drawn(HexFastestWin, 2, size=5),
        crowded,
        HexFastestWin(size=11),
    ):
        assert_sound(problem)
