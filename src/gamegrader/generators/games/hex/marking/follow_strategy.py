"""Verdicts on games played against a book. A hint names no reply, since those are asked too."""

from fractions import Fraction

from gamegrader.generators import RIGHT, Verdict, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.books.problem import BookProblem, interleaved
from gamegrader.generators.games.hex.generation.follow_strategy import played
from gamegrader.solvers.hex.board import Cell, Position
from gamegrader.solvers.hex.distance import quickest_game

MISTAKES = {
    "wrong-branch": "A reply from another branch of the right pattern.",
    "outside-move": "A wrong reply to a move outside every pattern.",
    "off-book": "Any other move of Black's that is not the book's.",
    "wrong-count": "More or fewer replies than White has moves.",
    "occupied-cell": "A move on a cell that has a stone.",
    "unfinished": "A line after which nobody has won.",
    "played-on": "A line that goes on after the game is won.",
    "overlooked-winner": "A quickest finish for one side, where the other's is quicker.",
    "not-quickest": "A finished game that is longer than it need be.",
    "not-longest": "A game by the book that White could make longer.",
}


def replies_in(problem: BookProblem, given: tuple[str, ...]) -> list[Cell]:
    """Black's opening stone, or White's moves, may be listed too."""
    given = given[1:] if given[:1] == problem.black and len(given) > len(problem.moves) else given
    return problem.in_order(given[1::2] if given[::2] == problem.moves and given[1:] else given)


def rest_in(problem: BookProblem, given: tuple[str, ...]) -> list[Cell]:
    """The game may be listed from its start."""
    given = given[1:] if given[:2] == (*problem.black, problem.moves[0]) else given
    so_far = 2 * len(problem.moves)
    return problem.in_order(given[so_far:] if given[:so_far:2] == problem.moves else given)


def replies(problem: BookProblem, given: list[Cell]) -> Verdict:
    key = problem.replies
    if given == key:
        return RIGHT
    right = next((n for n, pair in enumerate(zip(given, key, strict=False)) if pair[0] != pair[1]), None)
    if right is None:
        counted = [f"White has {len(key)} moves, and each gets one reply."]
        return Verdict(Fraction(min(len(given), len(key)), max(len(given), len(key))), "wrong-count", counted)
    (pattern, branch, _), move = problem.steps[right], problem.moves[right]
    name, reply = problem.pages.name(pattern), problem.name_of(branch.reply)
    if problem.cells([move]) not in branch.white:
        code, why = "outside-move", f"{move} is in no pattern on the list, so the last one, {name}, answers"
    else:
        is_near = any(other.reply == given[right] for other in problem.book_player.branches(pattern))
        code, why = "wrong-branch" if is_near else "off-book", f"{move} is in {name}, which answers"
    line = interleaved(problem.in_order(problem.moves), key[: right + 1])
    hint = f"{problem.name_of(given[right])} is not the book's reply to {move}."
    return Verdict(Fraction(right, len(key)), code, [hint], [f"{why} {reply}.", problem.figure(line)])


def is_playable(problem: BookProblem, replies: list[Cell]) -> bool:
    """Whether a student's own replies leave a game that can go on."""
    line = interleaved(problem.in_order(problem.moves), replies)
    end, made = problem.position.play_out(line)
    return len(replies) == len(problem.moves) and made == line and not end.is_over


def quickest(problem: BookProblem, replies: list[Cell], line: list[Cell]) -> Verdict:
    position, before = problem.after(replies), interleaved(problem.in_order(problem.moves), replies)
    if fault := _fault(problem, position, before, line):
        return fault
    if len(line) == len(best := quickest_game(position)):
        return RIGHT
    code = "overlooked-winner" if (len(line) - len(best)) % 2 else "not-quickest"
    shorter: Document = [
        f"That takes {len(line)} moves, and this {len(best)}:",
        problem.figure(before + best),
    ]
    return wrong(code, "That ends the game, but it can end sooner.", feedback=shorter)


def longest(problem: BookProblem, line: list[Cell], most: int) -> Verdict:
    """`line` is both sides' moves or, if that earns more, White's alone."""
    filled = interleaved(
        line, [step.branch.reply for step in played(problem.book_player, problem.game, line)]
    )
    readings = [line, filled] if filled[::2] == line else [line]
    return max((_by_the_book(problem, reading, most) for reading in readings), key=lambda v: v.score)


def _by_the_book(problem: BookProblem, line: list[Cell], most: int) -> Verdict:
    before = interleaved(problem.in_order(problem.moves), problem.replies)
    book = [step.branch.reply for step in played(problem.book_player, problem.game, line[::2])]
    for turn, (given, reply) in enumerate(zip(line[1::2], book, strict=False)):
        if given != reply:
            move, shown = problem.name_of(line[2 * turn]), [*before, *line[: 2 * turn + 1], reply]
            return wrong(
                "off-book",
                f"{problem.name_of(given)} is not the book's reply to {move}.",
                feedback=[f"The book answers {move} with {problem.name_of(reply)}.", problem.figure(shown)],
            )
    if fault := _fault(problem, problem.after(problem.replies), before, line):
        return fault
    if len(line) == most:
        return RIGHT
    hint = "That follows the book, but White can last longer."
    lengths = f"That takes {len(line)} moves, and White can make it {most}."
    return Verdict(Fraction(1, 2), "not-longest", [hint], [lengths, problem.figure(before + line)])


def _fault(problem: BookProblem, position: Position, before: list[Cell], line: list[Cell]) -> Verdict | None:
    """Why `line` is not a whole game from `position`, which `before` led to."""
    end, made = position.play_out(line)
    if made == line and end.is_over:
        return None
    if made == line:
        code, reason = "unfinished", "After those moves nobody has won."
    elif end.is_over:
        code, reason = "played-on", f"The game is over after {len(made)} of those moves."
    else:
        code, reason = "occupied-cell", f"{problem.name_of(line[len(made)])} already has a stone."
    hint = "Those moves are not a legal finish of this game." if code == "occupied-cell" else reason
    return wrong(code, hint, feedback=[reason, problem.figure(before + made)])
