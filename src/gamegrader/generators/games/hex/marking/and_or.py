"""An AND/OR strategy on a position: whether it wins, and the play that beats it if not."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, zip_longest

from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.and_or_terms import names_in
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.games.hex.position import PlayerProblem
from gamegrader.generators.notation import Junction
from gamegrader.solvers.bitboards import Cell, Cells, each
from gamegrader.solvers.hex.and_or.checker import StrategyChecker
from gamegrader.solvers.hex.and_or.expressions import FALSE, Expression, Gate, assign, cells_of, gate, written

Written = Junction | str


def definition(problem: PlayerProblem) -> str:
    player, opponent = problem.player_name, problem.opponent
    return (
        f"An AND/OR strategy for **{player}** is an expression over cells, where & is “and”, | is “or”, and "
        f"& binds tighter. A cell is true once {player} has a stone on it. Its **cell sets** are the terms "
        "of its expansion: those of *p* & (*q* | *r*) are {*p*, *q*} and {*p*, *r*}. "
        f"It **wins** if every cell set, with {player}'s stones, joins {player}'s borders, and {player} can "
        f"force it: make it true whatever {opponent} does, with {problem.mover} moving first. "
        "The branches of an OR may share cells."
    )


def as_written(expression: Expression, problem: PlayerProblem) -> Written:
    """The expression as it is typed. Short terms go first, so that a move comes before what follows it."""
    if not isinstance(expression, Gate):
        return problem.name_of(expression)
    terms = sorted(expression.terms, key=lambda term: (written(term), problem.listed(cells_of(term))))
    return Junction("&" if expression.is_and else "|", tuple([as_written(term, problem) for term in terms]))


def _expression(text: Written, cell_of: Callable[[str], Cells]) -> Expression:
    if isinstance(text, str):
        return cell_of(text)
    return gate(text.kind == "&", [_expression(term, cell_of) for term in text.terms])


@dataclass
class Strategy:
    """An expression as it was typed, checked on a position within one budget."""

    problem: PlayerProblem
    text: Written
    checker: StrategyChecker = field(default_factory=StrategyChecker)

    @cached_property
    def expression(self) -> Expression:
        return _expression(self.text, self.problem.cell)

    @cached_property
    def goal(self) -> Expression:
        """What is left of it, given the stones on the board."""
        return assign(self.expression, self.problem.stones, self.problem.opponent_stones)

    @cached_property
    def unjoined(self) -> Cells | None:
        """A cell set that does not join the borders, if there is one."""
        problem = self.problem
        return self.checker.unjoined(self.expression, problem.board, problem.side, problem.stones)

    @property
    def wins(self) -> bool:
        return self.unjoined is None and self.checker.can_force(self.goal, self.problem.moves_first)

    @property
    def cells_written(self) -> int:
        return len(names_in(self.text))

    def fits(self, cap: int | None) -> bool:
        return cap is None or self.cells_written <= cap

    def with_distinct_cells(self) -> Expression:
        """The expression as it would be if no two of the cells written were the same."""
        fresh = (1 << place for place in count())
        return _expression(self.text, lambda _: next(fresh))

    def explanation(self) -> Document:
        """Why it wins, or why not."""
        if not self.wins:
            return ["The strategy does not win.", *self.refutation()]
        problem, goal = self.problem, self.goal
        text = f"The strategy wins: every cell set joins, and {problem.player_name} can force it"
        if problem.moves_first:
            first = self.checker.line(goal, True)[0]
            text, goal = f"{text}, starting with {problem.name_of(first)}", assign(goal, first)
        replies = [
            [problem.name_of(cell), problem.name_of(self.checker.line(assign(goal, lost=cell), True)[0])]
            for cell in each(cells_of(goal))
        ]
        header = [f"If {problem.opponent} takes", f"{problem.player_name} replies"]
        return [f"{text}.", *([Table(header=header, rows=replies)] if replies else [])]

    def refutation(self) -> Document:
        """Why the strategy does not win."""
        problem = self.problem
        player, opponent = problem.player_name, problem.opponent
        if self.unjoined is not None:
            race = _race(problem, self.unjoined)
            return [
                f"The cell set {{{problem.listed(self.unjoined)}}} does not join {player}'s borders. "
                f"While {player} takes its empty cells, {opponent} can cross"
                f"{' by the marked cells' if race.marked else ''}:",
                race,
            ]
        if self.goal == FALSE:
            lost = cells_of(self.expression) & problem.opponent_stones
            text = f"Every cell set needs a cell that {opponent} already has: {problem.listed(lost)}."
            return [text, problem.figure(marked=lost)]
        line = self.checker.line(self.goal, problem.moves_first)
        return [
            f"{player} cannot force it: {opponent} has an answer to every try. For example, after "
            f"{problem.in_order(line)}, starting with {problem.mover}, every cell set has a stone of "
            f"{opponent}'s:",
            problem.figure(line),
        ]


def _race(problem: PlayerProblem, taken: Cells) -> HexBoard:
    """The player takes these cells while the opponent crosses. The rest of the opponent's route is marked."""
    route = problem.opponent_route(taken)
    ours, theirs = each(taken & problem.empty), each(route)
    turns = zip_longest(ours, theirs) if problem.moves_first else zip_longest(theirs, ours)
    line: list[Cell] = []
    for move in chain.from_iterable(turns):
        if not (move and route):
            break
        line.append(move)
        route &= ~move
    return problem.figure(line, marked=route)
