"""An AND/OR strategy on a position: whether it wins, and the play that beats it if not."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.and_or_terms import names_in
from gamegrader.generators.games.hex.sided import SidedProblem
from gamegrader.generators.notation import AndOr, Cell, Junction
from gamegrader.solvers.hex.board import Cells, each
from gamegrader.solvers.hex.expressions import FALSE, Expression, Gate, cells_of, gate, settle, written
from gamegrader.solvers.hex.forcing import Referee

Written = Junction | str


def notation_for(size: int) -> AndOr:
    return AndOr(Cell(size, size))


def definition(problem: SidedProblem) -> str:
    owner, rival = problem.owner, problem.rival
    return (
        f"An AND/OR strategy for **{owner}** is an expression over cells, where & is “and”, | is “or”, and & "
        f"binds tighter. A cell is true once {owner} has a stone on it. "
        "Its **cell sets** are the terms of its expansion: "
        "those of *p* & (*q* | *r*) are {*p*, *q*} and {*p*, *r*}. "
        f"It **wins** if every cell set, with {owner}'s stones, joins {owner}'s borders, and {owner} can "
        f"force it: make it true whatever {rival} does, with {problem.mover} moving first. "
        "The branches of an OR may share cells."
    )


def as_written(expression: Expression, problem: SidedProblem) -> Written:
    """With short terms first, so that a move comes before what follows it."""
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
    problem: SidedProblem
    text: Written
    referee: Referee = field(default_factory=Referee)

    @cached_property
    def expression(self) -> Expression:
        return _expression(self.text, lambda name: self.problem.cells([name]))

    @cached_property
    def goal(self) -> Expression:
        """What is left of it, given the stones on the board."""
        return settle(self.expression, self.problem.stones, self.problem.rival_stones)

    @cached_property
    def unjoined(self) -> Cells | None:
        problem = self.problem
        return self.referee.unjoined(self.expression, problem.board, problem.side, problem.stones)

    @property
    def is_forceable(self) -> bool:
        return self.referee.can_force(self.goal, self.problem.moves_first)

    @property
    def wins(self) -> bool:
        return self.unjoined is None and self.is_forceable

    @property
    def shares_a_cell(self) -> bool:
        """Whether it could be forced if no two of the cells written were the same."""
        fresh = (1 << place for place in count())
        return self.referee.can_force(_expression(self.text, lambda _: next(fresh)), self.problem.moves_first)

    @property
    def cells_written(self) -> int:
        return len(names_in(self.text))

    def account(self) -> Document:
        """Why it wins, or why not."""
        if not self.wins:
            return ["The strategy does not win.", *self.refutation()]
        problem, goal = self.problem, self.goal
        told = f"The strategy wins: every cell set joins, and {problem.owner} can force it"
        if problem.moves_first:
            first = self.referee.line(goal, True)[0]
            told, goal = f"{told}, starting with {problem.name_of(first)}", settle(goal, first)
        replies = [
            [problem.name_of(cell), problem.name_of(self.referee.line(settle(goal, lost=cell), True)[0])]
            for cell in each(cells_of(goal))
        ]
        header = [f"If {problem.rival} takes", f"{problem.owner} replies"]
        return [f"{told}.", *([Table(header=header, rows=replies)] if replies else [])]

    def refutation(self) -> Document:
        """Of a strategy that does not win."""
        problem = self.problem
        owner, rival = problem.owner, problem.rival
        if self.unjoined is not None:
            race = problem.race(self.unjoined)
            return [
                f"The cell set {{{problem.listed(self.unjoined)}}} does not join {owner}'s borders. "
                f"While {owner} takes its empty cells, {rival} can cross"
                f"{' by the marked cells' if race.marked else ''}:",
                race,
            ]
        if self.goal == FALSE:
            lost = cells_of(self.expression) & problem.rival_stones
            told = f"Every cell set needs a cell that {rival} already has: {problem.listed(lost)}."
            return [told, problem.figure(marked=lost)]
        line = self.referee.line(self.goal, problem.moves_first)
        return [
            f"{owner} cannot force it: {rival} has an answer to every try. For example, after "
            f"{problem.names(line)}, starting with {problem.mover}, every cell set has a stone of {rival}'s:",
            problem.figure(line),
        ]
