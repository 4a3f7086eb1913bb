"""Verdicts on the move that boolean negamax finds, and on counts of its calls."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from sympy import Rational

from gamegrader.generators import NamedMistake, Verdict, diagnose, within_budget
from gamegrader.generators.games.hex.explanations.negamax import outline_calls, tabulate_calls
from gamegrader.generators.games.hex.position import HexPosition
from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Cell
from gamegrader.solvers.hex.negamax import CountedSearch

Table = dict[str, Rational]

# Naming a mistake is not worth a long search.
MISTAKE_BUDGET = 5_000


class Mistake(NamedMistake):
    OCCUPIED_CELL = "A cell that already has a stone."
    LOSING_MOVE = "A move that does not win."
    LATER_WINNER = "A move that wins, but is not the first in the order to do so."
    MISSED_WIN = "A winning move is overlooked."
    ROOT_LEFT_OUT = "The first call is not counted."
    ROOT_ADDED = "The call before the move is counted with those after it."
    CALLED_AFTER_JOIN = "A call is counted after each stone that joins the borders."
    LOOKED_AHEAD = "A stone that joins the borders is tried out of turn."
    NO_CUT_OFF = "The search goes on trying cells after one has won."
    REMEMBERED = "A position met twice is counted once."
    ROW_ORDER = "The cells are tried row by row, not in the order given."
    MISCOUNTED = "Any other wrong count."


def refute_move(start: HexPosition, search: CountedSearch, given: str | None, key: str | None) -> Verdict:
    mistake = (_why_losing(start, search, given) or Mistake.LATER_WINNER) if given else Mistake.MISSED_WIN
    feedback = [mistake.meaning, *outline_calls(start, search)]
    return mistake("That is not what the search finds.", feedback=feedback)


def refute_calls(start: HexPosition, search: CountedSearch, given: Rational, key: Rational) -> Verdict:
    mistake = diagnose(given, _miscounts(start, search, key), Mistake.MISCOUNTED)
    return mistake("That is not the number of calls.", feedback=outline_calls(start, search))


def refute_table(start: HexPosition, search: CountedSearch, given: Table, key: Table) -> Verdict:
    """The first wrong entry names the mistake. With none, a winning move is missing."""
    name = next((name for name, count in given.items() if count != key.get(name)), "")
    if name in key:
        miscounts = _miscounts(start, search, key[name], start.cell(name))
        mistake = diagnose(given[name], miscounts, Mistake.MISCOUNTED)
    else:
        mistake = (_why_losing(start, search, name) if name else None) or Mistake.MISSED_WIN
    score = Fraction(len(given.items() & key.items()), len(given | key))
    hint = "A move or a count is wrong, or a move is missing."
    return mistake(hint, feedback=tabulate_calls(start, search), score=score)


def _why_losing(start: HexPosition, search: CountedSearch, name: str) -> Mistake | None:
    if not (cell := start.cell(name)) & start.empty:
        return Mistake.OCCUPIED_CELL
    wins = within_budget(lambda: not search.after(start.position, cell).move, False)
    return None if wins else Mistake.LOSING_MOVE


def _miscounts(
    start: HexPosition, search: CountedSearch, key: Rational, move: Cell = 0
) -> Iterator[tuple[Mistake, Rational]]:
    """The count that each mistake leads to: of the whole search, or of the calls after `move`."""
    yield Mistake.ROOT_LEFT_OUT, key - 1
    if move:
        yield Mistake.ROOT_ADDED, key + 1
    order, budget = search.order, MISTAKE_BUDGET
    for mistake, variant in {
        Mistake.CALLED_AFTER_JOIN: CountedSearch(order, budget, joining_calls=1),
        Mistake.LOOKED_AHEAD: CountedSearch(order, budget, joins_first=True),
        Mistake.ROW_ORDER: CountedSearch(sorted(order), budget),
        Mistake.REMEMBERED: CountedSearch(order, budget),
        Mistake.NO_CUT_OFF: CountedSearch(order, budget, stops_at_win=False),
    }.items():
        with suppress(OverBudget):
            _, calls = variant.after(start.position, move) if move else variant.run(start.position)
            yield mistake, variant.positions if mistake is Mistake.REMEMBERED else calls
