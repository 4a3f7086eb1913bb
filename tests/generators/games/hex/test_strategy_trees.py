"""`hex.proof-tree` with the tree written as an AND/OR strategy."""

from functools import cache

import pytest
from pydantic import ValidationError

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.hex.proof_tree import HexProofTree
from gamegrader.generators.marking import model_answer
from gamegrader.generators.notation import cell_sets
from tests.generators.judging import assert_sound, drawn, judge

CORNER = {"size": 3, "black": ["a1"], "to_move": "white", "written_as": "and-or"}
BRIDGES = "b2 & (a2 | a3) & (c1 | c2)"
SMALL = HexProofTree(**CORNER)
GIVEN = HexProofTree(**CORNER, first_move="b2", max_cells=5)
THREE_LINKS = HexProofTree(size=4, black=["a1", "d1", "d4"], white=["c1", "a2", "d2"], written_as="and-or")


def slow_size(problem, text):
    """By the statement's definition, on names of cells and with every reply played."""
    sets = cell_sets(problem.ask("tree").notation.read(text))
    named = frozenset().union(*sets)

    def joins(mine):
        return problem.board.joins(problem.side, problem.stones | problem.cells(mine))

    @cache
    def holds(mine, empty):
        """Whether the strategy can be forced with the opponent to move."""
        if any(cells <= mine for cells in sets) or not empty:
            return any(cells <= mine for cells in sets)
        return all(any(holds(mine | {m}, empty - {r, m}) for m in empty - {r}) for r in empty)

    @cache
    def nodes(mine, empty):
        if any(joins(mine | {move}) for move in empty & named):
            return 2
        return min(
            2 + sum(nodes(mine | {move}, empty - {move, reply}) for reply in empty - {move})
            for move in empty & named
            if holds(mine | {move}, empty & named - {move})
        )

    return nodes(frozenset(), problem.name_set(problem.empty))


def test_drawn_strategies_expand_as_the_definition_says():
    for problem in drawn(HexProofTree, 4, written_as="and-or"):
        size = int(model_answer(problem, "size"))
        assert (
            size == slow_size(problem, model_answer(problem, "tree")) >= int(model_answer(problem, "nodes"))
        )
        assert f"= {size:,} nodes" in to_text(problem.solution())
        assert problem.max_cells == 12 and not problem._strategies.start.fits_every_path(12)
        assert_sound(problem)


def test_size_is_that_of_the_students_own_strategy():
    long, short = "c2 & (a4 | b4) & (b3 | c3) & (c4 | d3)", "c2 & (b3 & (a4 | b4) | c3 & (b4 | c4 | d3))"
    assert (slow_size(THREE_LINKS, long), slow_size(THREE_LINKS, short)) == (176, 146)
    for text, size, other in (long, "176", "146"), (short, "146", "176"):
        assert judge(THREE_LINKS, "tree", text).score == 1
        assert [judge(THREE_LINKS, "size", count, tree=text).score for count in (size, other)] == [1, 0]
    assert judge(THREE_LINKS, "nodes", "176", tree=long).code == "not-smallest"
    assert judge(THREE_LINKS, "nodes", "146", tree=long).score == 1


@pytest.mark.parametrize(
    ("strategy", "size", "code"),
    [
        (BRIDGES, 2 + 7 * (2 + 5 * 2), "right"),
        (BRIDGES, 85, "root-left-out"),
        (BRIDGES, 2 + 4 * (2 + 2 * 2), "outside-replies-left-out"),
        (BRIDGES, 100, "wrong-count"),
        ("b2 & (a2 | a3)", 2 + 7 * 2, "follow-through"),
        ("b2 & a2 & c2", 16, "wrong-count"),
        ("b2", 2, "wrong-count"),
        ("a1", 2, "wrong-count"),
        ("impossible", 0, "wrong-count"),
        ("", 16, "wrong-count"),
    ],
)
def test_counts(strategy, size, code):
    assert judge(SMALL, "size", str(size), tree=strategy).code == code


@pytest.mark.parametrize(
    ("problem", "strategy", "code"),
    [
        (SMALL, BRIDGES, "right"),
        (SMALL, "b2 & (a2 | a3) & (c1 | c3)", "does-not-join"),
        (SMALL, "impossible", "missed-win"),
        (GIVEN, BRIDGES, "right"),
        (GIVEN, "(a2 | a3) & (c1 | c2)", "right"),
        (GIVEN, f"{BRIDGES} & b2", "too-many-cells"),
        (HexProofTree(**CORNER, first_move="a3"), BRIDGES, "other-first-move"),
    ],
)
def test_strategies(problem, strategy, code):
    assert judge(problem, "tree", strategy).code == code


def test_a_given_first_move_binds_the_key_and_the_count():
    assert judge(GIVEN, "size", "86", tree="(a2 | a3) & (c1 | c2)").code == "right"
    [problem] = drawn(HexProofTree, 1, written_as="and-or", give_first_move=True)
    assert model_answer(problem, "tree").startswith(problem.first_move)
    lost = HexProofTree(**CORNER, first_move="c3")
    assert [model_answer(lost, name) for name in lost.weights] == ["impossible", "0", "0"]
    for each in problem, lost:
        assert_sound(each)


def test_the_default_question_is_unchanged():
    plain = HexProofTree.sharing({"size": 3, "black": ["a1"], "to_move": "white", "max_cells": 24})
    assert plain.part_weights() == SMALL.part_weights() == {"tree": 4, "size": 1, "nodes": 2}
    assert "AND/OR" not in to_text(plain.statement()) and plain.canonical() == SMALL.canonical()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"size": 8, "written_as": "and-or"}, "at most 7×7"), ({"size": 3, "max_cells": 5}, "and-or")],
)
def test_refusals(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        HexProofTree(**fields)
