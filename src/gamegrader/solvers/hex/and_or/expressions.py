"""AND/OR expressions over cells. A cell is true once the player has it, and false once the opponent has."""

from collections.abc import Iterable
from typing import NamedTuple

from gamegrader.solvers.bitboards import Cell, Cells, each, union


class Gate(NamedTuple):
    is_and: bool
    terms: frozenset["Gate | Cell"]
    cells: Cells
    written: int


Expression = Gate | Cell

TRUE, FALSE = Gate(True, frozenset(), 0, 0), Gate(False, frozenset(), 0, 0)


def cells_of(expression: Expression) -> Cells:
    return expression.cells if isinstance(expression, Gate) else expression


def written(expression: Expression) -> int:
    """How many cells it takes to write, repeats included."""
    return expression.written if isinstance(expression, Gate) else 1


def gate(is_and: bool, terms: Iterable[Expression]) -> Expression:
    """The AND or the OR of the terms. No gate holds a constant, a gate of its own kind or just one term."""
    kept: set[Expression] = set()
    for term in terms:
        if isinstance(term, Gate) and term.is_and == is_and:
            kept |= term.terms
        elif cells_of(term):
            kept.add(term)
        else:
            return term
    if len(kept) == 1:
        return kept.pop()
    return Gate(is_and, frozenset(kept), union(map(cells_of, kept)), sum(map(written, kept)))


def all_of(terms: Iterable[Expression]) -> Expression:
    return gate(True, terms)


def any_of(terms: Iterable[Expression]) -> Expression:
    return gate(False, terms)


def assign(expression: Expression, taken: Cells = 0, lost: Cells = 0) -> Expression:
    """What is left to do once the player has `taken` some cells and `lost` others."""
    if not cells_of(expression) & (taken | lost):
        return expression
    if isinstance(expression, Gate):
        return gate(expression.is_and, [assign(term, taken, lost) for term in expression.terms])
    return TRUE if expression & taken else FALSE


def after(expression: Expression, move: Cell, is_players: bool) -> Expression:
    """What is left after one move, which is the player's or else the opponent's."""
    return assign(expression, taken=move) if is_players else assign(expression, lost=move)


def minimal_cell_set(expression: Expression, within: Cells) -> Cells:
    """A minimal cell set, out of cells that make the expression true."""
    for cell in each(within):
        if assign(expression, within & ~cell) == TRUE:
            within &= ~cell
    return within


def independent_parts(whole: Gate) -> list[Expression]:
    """Its terms, gathered into as many parts as can be that share no cell."""
    groups: dict[Cells, list[Expression]] = {}
    seen = 0
    for term in whole.terms:
        cells, terms = cells_of(term), [term]
        for other in [other for other in groups if other & cells] if cells & seen else ():
            cells |= other
            terms += groups.pop(other)
        groups[cells] = terms
        seen |= cells
    return [whole] if len(groups) == 1 else [gate(whole.is_and, groups[cells]) for cells in sorted(groups)]
