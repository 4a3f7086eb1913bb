from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamegrader.generators.documents import parse_markdown
from gamegrader.generators.games.y.reduce import YReduce
from gamegrader.solvers.y import winner
from tests.generators.judging import assert_sound, drawn, judge

GAPPY = YReduce(rows=["b", "bw", "w.b", "ww.b"])
FULL = YReduce(rows=["w", "bb", "bwb", "wbbw", "wwwbb"])


def has_chain(rows, colour):
    stones = {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == colour}
    while stones:
        chain = [stones.pop()]
        for r, c in chain:
            near = stones & {(r, c - 1), (r, c + 1), (r - 1, c - 1), (r - 1, c), (r + 1, c), (r + 1, c + 1)}
            chain += near
            stones -= near
        sides = [(c == 0, c == r, r == len(rows) - 1) for r, c in chain]
        if all(map(any, zip(*sides, strict=True))):
            return True
    return False


def boards(size):
    cell = st.sampled_from("bwbwbw.")
    return st.tuples(*(st.lists(cell, min_size=n, max_size=n).map("".join) for n in range(1, size + 1)))


@given(st.integers(1, 7).flatmap(boards))
def test_reduction_finds_the_chain_that_touches_three_sides(rows):
    assert winner(rows) == ("".join(colour for colour in "bw" if has_chain(rows, colour)) or ".")


@pytest.mark.parametrize(
    "text",
    [
        *("b / .. / w.b", "B/../W.B.", "b .. w.b", "b,..,w.b", "b..w.b", "reduced = b | -- | w-b"),
        *("  b\n . .\nw . b\n", '["b", "..", "w.b"]', "[[b], [., .], [w, ., b]]", "b; _,_; w,_,b"),
        *(
            "Row 1: b, row 2: .., row 3: w.b",
            "1. b\n2. ..\n3. w.b",
            "black / empty empty / white empty black",
        ),
        *("●/../○.●", "b, . ., w . b", "The board is b/../w.b"),
    ],
)
def test_spellings_of_a_board(text):
    assert judge(GAPPY, "reduced", text).code == "right"


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        *(
            (GAPPY, "reduced", text, "unreadable")
            for text in ("b/..", "w.b/../b", "x/../o.x", "b/bw/w.b/ww.b")
        ),
        (GAPPY, "reduced", "b/bw/w.b", "corner-copied"),
        (GAPPY, "reduced", "w/../b.w", "colours-swapped"),
        (GAPPY, "reduced", "b/b./w.b", "no-majority"),
        (GAPPY, "reduced", "b/../w..", "wrong-cell"),
        (GAPPY, "winner", "nobody", "right"),
        (GAPPY, "winner", "Neither player", "right"),
        (GAPPY, "reduced", "`b / .. / w.b`", "right"),
        (GAPPY, "winner", "b", "wrong-winner"),
        (FULL, "winner", "Black wins.", "right"),
        (FULL, "winner", "not white", "unreadable"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_a_slip_costs_one_cell():
    assert judge(FULL, "reduced", "w / bb / bbb / wwbb").score == Fraction(9, 10)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(["b", "b"], "row 2 needs 2 cells, not 1"), (["x", "bb"], "row 1 may hold"), (["b"], "at least 2")],
)
def test_an_illegal_board_is_refused(rows, cause):
    with pytest.raises(ValueError, match=cause):
        YReduce(rows=rows)


def test_other_boards_are_sound():
    for problem in (
        YReduce(rows=[".", ".."]),
        *drawn(YReduce, 4, size=4, empty=3),
        *drawn(YReduce, 1, size=13),
    ):
        assert_sound(problem)


def test_an_instructor_can_draw_a_board():
    (figure,) = parse_markdown('```y\nrows = ["b", "w."]\nmarked = ["b2"]\n```')
    assert figure.sketch().split() == ["1", "B", "2", "W", ".*"]
    with pytest.raises(ValueError, match="b1 is not a cell"):
        parse_markdown('```y\nrows = ["b"]\nmarked = ["b1"]\n```')
