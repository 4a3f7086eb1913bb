"""Books that a person can follow by hand, and games against a book that are worth asking about."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import TypeVar

from gamegrader.generators.games.hex.books.file_format import book_text
from gamegrader.generators.games.hex.books.problem import BookProblem
from gamegrader.generators.games.hex.position import HexPosition
from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.book_writing import write_book
from gamegrader.solvers.hex.books import Book, BookFault, BookPlayer, Step
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import Search

# What a person can follow by hand, and a draw need not wait for.
_SEARCH_BUDGET, _LONGEST_GAME_BUDGET = 5_000, 1_500
_MOST_BRANCHES = 14
_CARRIER_SIZES = range(12, 21)
_GAMES_TRIED = 30
_MOST_PATTERNS_KEPT = 5_000

Kind = TypeVar("Kind", bound=BookProblem)


def short_book(start: HexPosition) -> Book | None:
    """A short book that wins for Black moving second, if there is one with more to it than pairs."""
    search, black = Search(start.board, _SEARCH_BUDGET), start.cells(start.black)
    proof = search.prove(start.position)
    if proof.mover_wins or proof.carrier.bit_count() not in _CARRIER_SIZES:
        return None
    planner = Planner(search, Player.BLACK)
    plan = planner.moving_second(black, start.empty)
    if not plan or plan.cells.bit_count() not in _CARRIER_SIZES or all(link.is_pair for link in plan.links):
        return None
    player = BookPlayer(start.board, write_book(planner, plan, start.empty, _MOST_BRANCHES))
    player.verify(player.start(black, start.empty, 0))
    return player.book


def draw_game(
    kind: type[Kind], rng: Random, start: HexPosition, book: Book, count: int, abridge: bool = False
) -> Kind | None:
    """An instance with `count` moves of White's. With `abridge`, it keeps only the patterns that it needs."""
    player, black = BookPlayer(start.board, book), start.cells(start.black)
    for _ in range(_GAMES_TRIED):
        with suppress(BookFault, OverBudget):
            moves, steps = _random_game(rng, player, black, start.empty, count)
            # With only pairs left, every game by the book is a longest one.
            if player.is_won(end := steps[-1].after) or all(len(p.cells) <= 2 for p in end.active):
                continue
            player.longest(end, _LONGEST_GAME_BUDGET)
            text = book_text(start.size, _abridged(player, steps) if abridge else book)
            problem = kind(**start.model_dump(), book=text, moves=start.names(moves))
            if 2 < len(problem.quickest_finish) < len(problem.longest_finish) and problem.table.is_enough:
                return problem
    return None


def _random_game(
    rng: Random, player: BookPlayer, black: Cells, empty: Cells, count: int
) -> tuple[list[Cell], list[Step]]:
    """Moves of White's, mostly inside the patterns, and the book's answers. It stops if Black wins."""
    moves = [rng.choice(list(each(empty)))]
    steps = [player.answer(player.start(black, empty, moves[0]), moves[0])]
    while len(moves) < count and not player.is_won(game := steps[-1].after):
        inside = [c for p in game.active for b in player.branches(p) for c in b.white if c & game.empty]
        moves.append(rng.choice(inside if inside and rng.randrange(6) else list(each(game.empty))))
        steps.append(player.answer(game, moves[-1]))
    return moves, steps


def _abridged(player: BookPlayer, steps: Sequence[Step]) -> Book:
    """The patterns that the game has met, or still can; or the whole book, if those cannot be listed."""
    met = {1, *(pattern.number for step in steps for pattern in step.after.active)}
    with suppress(BookFault):
        later = list(islice(player.reachable(steps[-1].after.active), _MOST_PATTERNS_KEPT))
        if len(later) < _MOST_PATTERNS_KEPT:
            return {number: player.book[number] for number in met.union(p.number for p in later)}
    return player.book
