"""Verdicts on games played against a book. A hint names no reply, since those are asked too."""

from fractions import Fraction

from gamegrader.generators import RIGHT, NamedMistake, Verdict
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.books.problem import BookProblem, interleaved
from gamegrader.solvers.bitboards import Cell
from gamegrader.solvers.hex.distance import quickest_game

Names = tuple[str, ...]


class Mistake(NamedMistake):
    WRONG_BRANCH = "A reply from another branch of the right pattern."
    OUTSIDE_MOVE = "A wrong reply to a move outside every pattern."
    OFF_BOOK = "Any other move of Black's that is not the book's."
    WRONG_COUNT = "More or fewer replies than White has moves."
    OCCUPIED_CELL = "A move on a cell that has a stone.", "Those moves are not a legal finish of this game."
    UNFINISHED = "A line after which nobody has won."
    PLAYED_ON = "A line that goes on after the game is won."
    OVERLOOKED_WINNER = "A quickest finish for one side, where the other's is quicker."
    NOT_QUICKEST = "A finished game that is longer than it need be."
    NOT_LONGEST = "A game by the book that White could make longer."


def mark_replies(problem: BookProblem, given: Names, key: Names) -> Verdict:
    replies, book = _replies_in(problem, given), problem.replies
    if replies == book:
        return RIGHT
    if (turn := _first_difference(replies, book)) is None:
        score = Fraction(*sorted([len(replies), len(book)]))
        return Mistake.WRONG_COUNT(f"White has {len(book)} moves, and each gets one reply.", score=score)
    (pattern, branch, _), move = problem.steps[turn], problem.moves[turn]
    name = problem.table.name(pattern)
    if problem.cell(move) not in branch.white:
        mistake, why = Mistake.OUTSIDE_MOVE, f"in no pattern on the list, so the last one, {name}, answers"
    else:
        is_near = any(other.reply == replies[turn] for other in problem.book_player.branches(pattern))
        mistake, why = Mistake.WRONG_BRANCH if is_near else Mistake.OFF_BOOK, f"in {name}, which answers"
    hint = f"{problem.name_of(replies[turn])} is not the book's reply to {move}."
    figure = problem.figure(problem.history(book[: turn + 1]))
    feedback: Document = [f"{move} is {why} {problem.name_of(branch.reply)}.", figure]
    return mistake(hint, feedback=feedback, score=Fraction(turn, len(book)))


def mark_quickest(problem: BookProblem, given: Names, key: Names) -> Verdict:
    line, best = _finish_in(problem, given), problem.quickest_finish
    if fault := _not_a_finish(problem, line):
        return fault
    if len(line) == len(best):
        return RIGHT
    mistake = Mistake.OVERLOOKED_WINNER if (len(line) - len(best)) % 2 else Mistake.NOT_QUICKEST
    figure = problem.figure(problem.history(problem.replies) + best)
    feedback: Document = [f"That takes {len(line)} moves, and this {len(best)}:", figure]
    return mistake("That ends the game, but it can end sooner.", feedback=feedback)


def is_quickest_after(problem: BookProblem, given: Names, replies: Names) -> bool:
    """Whether `given` is a quickest finish after the student's own replies."""
    black, line = _replies_in(problem, replies), _finish_in(problem, given)
    position, played = problem.position.play_out(problem.history(black))
    if not len(played) == 2 * len(black) == 2 * len(problem.moves) or position.is_over:
        return False
    end, played = position.play_out(line)
    return played == line and end.is_over and len(line) == len(quickest_game(position))


def mark_longest(problem: BookProblem, given: Names, key: Names) -> Verdict:
    """The answer is read as both sides' moves or, if that earns more, as White's alone."""
    line = _finish_in(problem, given)
    filled = interleaved(line, problem.replies_to(line))
    readings = [line, filled] if filled[::2] == line else [line]
    return max((_by_the_book(problem, reading, len(key)) for reading in readings), key=lambda v: v.score)


def _by_the_book(problem: BookProblem, line: list[Cell], most: int) -> Verdict:
    before, book = problem.history(problem.replies), problem.replies_to(line[::2])
    if (turn := _first_difference(line[1::2], book)) is not None:
        move, given, reply = problem.names([line[2 * turn], line[2 * turn + 1], book[turn]])
        figure = problem.figure([*before, *line[: 2 * turn + 1], book[turn]])
        feedback: Document = [f"The book answers {move} with {reply}.", figure]
        return Mistake.OFF_BOOK(f"{given} is not the book's reply to {move}.", feedback=feedback)
    if fault := _not_a_finish(problem, line):
        return fault
    if len(line) == most:
        return RIGHT
    hint = "That follows the book, but White can last longer."
    feedback = [f"That takes {len(line)} moves, and White can make it {most}.", problem.figure(before + line)]
    return Mistake.NOT_LONGEST(hint, feedback=feedback, score=Fraction(1, 2))


def _not_a_finish(problem: BookProblem, line: list[Cell]) -> Verdict | None:
    """Why `line` does not finish the game after the book's replies; None if it does."""
    end, played = problem.position_reached.play_out(line)
    if played == line and end.is_over:
        return None
    if played == line:
        mistake, reason = Mistake.UNFINISHED, "After those moves nobody has won."
    elif end.is_over:
        mistake, reason = Mistake.PLAYED_ON, f"The game is over after {len(played)} of those moves."
    else:
        mistake, reason = Mistake.OCCUPIED_CELL, f"{problem.name_of(line[len(played)])} already has a stone."
    figure = problem.figure(problem.history(problem.replies) + played)
    return mistake(mistake.hint or reason, feedback=[reason, figure])


def _first_difference(given: list[Cell], key: list[Cell]) -> int | None:
    return next((turn for turn, (a, b) in enumerate(zip(given, key, strict=False)) if a != b), None)


def _replies_in(problem: BookProblem, given: Names) -> list[Cell]:
    """The replies in an answer that may also list Black's opening stone, or White's moves."""
    given = given[1:] if given[:1] == problem.black and len(given) > len(problem.moves) else given
    return problem.line(given[1::2] if given[::2] == problem.moves and given[1:] else given)


def _finish_in(problem: BookProblem, given: Names) -> list[Cell]:
    """The further moves in an answer that may list the game from its start."""
    given = given[1:] if given[:2] == (*problem.black, problem.moves[0]) else given
    so_far = 2 * len(problem.moves)
    return problem.line(given[so_far:] if given[:so_far:2] == problem.moves else given)
