"""How a list of slides is marked, and the mistakes in it or in an estimate of the search."""

from fractions import Fraction

from gamegrader.generators import RIGHT, NamedMistake, Verdict
from gamegrader.generators.games.tiles.board import TilesProblem
from gamegrader.solvers.tiles import BLANK, Board, Slides

LONGER_SHARE = Fraction(3, 4)


class Mistake(NamedMistake):
    REVERSED = "The slides lead from the goal to the start."
    DIAGONAL_SLIDE = "A tile is slid diagonally."
    WRAPPED_SLIDE = "A tile is slid from the end of one row to the start of the next, or back."
    ILLEGAL_SLIDE = "A tile that is not beside the blank is slid."
    BLANK_MISPLACED = "The tiles end in the goal's order, but the blank is elsewhere."
    STOPPED_SHORT = "The last slide is left out."
    NOT_SOLVED = "The slides are legal, but do not end at the goal."
    REPEATED_POSITION = "The slides solve it, but pass through one position twice."
    NOT_SHORTEST = "The slides solve it, but fewer would."
    GAVE_UP = "A puzzle that can be solved is called impossible."
    COUNTED_PATH = "The estimate is the length of the solution, not the positions searched."
    COUNTED_ALL = "The estimate is the number of all positions, as if the search never stopped."
    COUNTED_REPEATS = "The estimate is that of a search that does not skip positions already met."
    TOO_FEW = "The estimate is too small."
    TOO_MANY = "The estimate is too large."


def mark_slides(problem: TilesProblem, given: Slides | None, key: Slides | None) -> Verdict:
    answer = problem.why_impossible() if key is None else f"One shortest solution: {_written(key)}."
    if given is None:
        return RIGHT if key is None else Mistake.GAVE_UP("This puzzle can be solved.").explained(answer)
    boards = problem.puzzle.follow(problem.start, given)
    if key is None or not _solves(problem, given):
        verdict = _refute(problem, given, boards[-1], len(boards) - 1)
        if _solves(problem, given[::-1]):
            verdict = Mistake.REVERSED(*verdict.hint).explained(Mistake.REVERSED.meaning)
        return verdict.explained(answer)
    if len(given) == len(key):
        return RIGHT
    mistake = Mistake.REPEATED_POSITION if len(set(boards)) < len(boards) else Mistake.NOT_SHORTEST
    hint = f"That solves it in {len(given)} slides, but there is a shorter way."
    return mistake(hint, score=LONGER_SHARE * Fraction(len(key), len(given))).explained(answer)


def estimate_mistake(problem: TilesProblem, given: int) -> Mistake:
    depth, nearest = problem.depth, problem.magnitude.nearest
    if given < nearest(*problem.positions_met)[0]:
        return Mistake.COUNTED_PATH if depth and given in nearest(depth) else Mistake.TOO_FEW
    if given in nearest(problem.puzzle.reachable):
        return Mistake.COUNTED_ALL
    is_tree = depth and given in nearest(problem.puzzle.walks(problem.start, depth))
    return Mistake.COUNTED_REPEATS if is_tree else Mistake.TOO_MANY


def _written(slides: Slides) -> str:
    return f"{', '.join(map(str, slides))} ({len(slides)} slides)" if slides else "slide nothing"


def _solves(problem: TilesProblem, slides: Slides) -> bool:
    boards = problem.puzzle.follow(problem.start, slides)
    return len(boards) > len(slides) and boards[-1] == problem.puzzle.goal


def _refute(problem: TilesProblem, given: Slides, last: Board, made: int) -> Verdict:
    """Refute slides that do not solve the puzzle. The first `made` are legal, and lead to `last`."""
    puzzle = problem.puzzle
    if made < len(given):
        cell, blank = last.index(given[made]), last.index(BLANK)
        mistake = Mistake.WRAPPED_SLIDE if abs(cell - blank) == 1 else Mistake.ILLEGAL_SLIDE
        if puzzle.offset(cell, blank) == (1, 1):
            mistake = Mistake.DIAGONAL_SLIDE
        hint = f"Slide {made + 1} cannot be made: tile {given[made]} shares no side with the blank."
        return mistake(hint, problem.figure((f"Before slide {made + 1}", last, given[made])))
    is_in_order = last.replace(bytes([BLANK]), b"") == puzzle.goal.replace(bytes([BLANK]), b"")
    mistake = Mistake.BLANK_MISPLACED if is_in_order else Mistake.NOT_SOLVED
    if len(given) + 1 == problem.depth and sum(puzzle.distances(last)) == 1:
        mistake = Mistake.STOPPED_SHORT
    figure = problem.figure(("Yours", last, 0), ("Goal", puzzle.goal, 0))
    return mistake("Those slides do not end at the goal.", figure)
