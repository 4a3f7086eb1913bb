"""Games played from a book: drawing one worth asking about, and cutting a long book down to it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cell, Cells, Player, Position, each
from gamegrader.solvers.hex.book_writing import write_book
from gamegrader.solvers.hex.books import Book, BookFault, BookPlayer, Game, Step
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import Search

# What a person can follow by hand, and a draw need not wait for.
_SEARCH_BUDGET = 5_000
_MOST_BRANCHES = 14
_CARRIER_SIZES = range(12, 21)
_MOST_PLACES_KEPT = 5_000


def own_book(position: Position) -> Book | None:
    """A short book that wins for Black moving second, if there is one with more to it than pairs."""
    board, _, black, _ = position
    search = Search(board, _SEARCH_BUDGET)
    with suppress(OverBudget):
        proof = search.prove(position)
        if proof.mover_wins or proof.carrier.bit_count() not in _CARRIER_SIZES:
            return None
        planner = Planner(search, Player.BLACK)
        plan = planner.moving_second(black, position.empty)
        if plan and plan.cells.bit_count() in _CARRIER_SIZES and not all(k.is_pair for k in plan.links):
            book = write_book(planner, plan, position.empty, _MOST_BRANCHES)
            book_player = BookPlayer(board, book)
            book_player.verify(book_player.start(black, position.empty, 0))
            return book
    return None


def random_moves(rng: Random, book_player: BookPlayer, black: Cells, empty: Cells, count: int) -> list[Cell]:
    """Mostly inside the patterns, where something happens. There are fewer if Black wins first."""
    moves = [rng.choice(list(each(empty)))]
    game = book_player.answer(book_player.start(black, empty, moves[0]), moves[0]).after
    while len(moves) < count and not book_player.is_won(game):
        inside = [c for p in game.active for b in book_player.branches(p) for c in b.white if c & game.empty]
        moves.append(rng.choice(inside if inside and rng.randrange(6) else list(each(game.empty))))
        game = book_player.answer(game, moves[-1]).after
    return moves


def played(book_player: BookPlayer, game: Game, moves: Iterable[Cell]) -> Iterator[Step]:
    """It stops at a move that cannot be made: on a stone, or after Black has won."""
    for move in moves:
        if not move & game.empty or book_player.is_won(game):
            return
        yield (step := book_player.answer(game, move))
        game = step.after


def needed(book_player: BookPlayer, steps: Sequence[Step]) -> Book:
    """The patterns that the game has met, or still can."""
    numbers = {1, *(pattern.number for step in steps for pattern in step.after.active)}
    try:
        later = list(islice(book_player.reachable(steps[-1].after.active), _MOST_PLACES_KEPT))
    except BookFault:
        return book_player.book
    if len(later) == _MOST_PLACES_KEPT:
        return book_player.book
    return {n: book_player.book[n] for n in numbers.union(pattern.number for pattern in later)}
