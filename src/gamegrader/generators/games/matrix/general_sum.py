"""A game in which each player has their own payoffs, and what can be said of a student's answers about it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from sympy import Rational

from gamegrader.generators.games.matrix.notation import OTHER, Mixes, Pair, is_distribution
from gamegrader.generators.games.matrix.payoffs import check_typeable, gives
from gamegrader.generators.notation import Rounded, bounds, face_value
from gamegrader.solvers import bimatrix
from gamegrader.solvers import matrix as games

_NEARLY_PURE = Rational(19, 20)
_SIMPLE_DENOMINATOR = 100


@dataclass(frozen=True)
class Game:
    row: games.Matrix
    column: games.Matrix

    @cached_property
    def families(self) -> list[bimatrix.Family]:
        return bimatrix.equilibria(self.row, self.column)

    @cached_property
    def equilibrium(self) -> tuple[games.Strategy, games.Strategy]:
        row, column = bimatrix.simplest(self.families)
        check_typeable(*row, *column, *self.payoffs(row, column))
        return row, column

    def lines(self, side: str) -> games.Matrix:
        """The side's own payoffs, for each of its choices."""
        return self.row if side == "row" else games.transposed(self.column)

    def payoffs(self, row: games.Strategy, column: games.Strategy) -> tuple[Rational, Rational]:
        return games.payoff(self.row, row, column), games.payoff(self.column, row, column)

    def is_equilibrium(self, given: Mixes) -> bool:
        """Whether one exact equilibrium rounds to both strategies."""
        row, column = (list(map(bounds, mix)) for mix in given)
        return any(family.has_strategies_within(row, column) for family in self.families)

    def matches(self, given: Pair) -> list[list[bool]]:
        """For each family of equilibria, which of the two payoffs it can give."""
        return [list(map(_is_within, given, family.payoffs())) for family in self.families]

    def follows(self, given: Pair, own: Mixes) -> list[bool]:
        """Which payoffs follow from the student's strategies, as typed or as the fractions that they round.

        The payoff of any one choice that is played counts too: in an equilibrium that is the quick way.
        """
        found: list[list[Rational]] = [[], []]
        for number in (face_value, _simple_fraction):
            mixes = [tuple(map(number, mix)) for mix in own]
            for payoffs, side, mix, other in zip(found, OTHER, mixes, mixes[::-1], strict=True):
                earned = [games.average(other, line) for line in self.lines(side)]
                payoffs += [games.average(mix, earned), *(earned[i] for i in games.support(mix))]
        return [
            any(typed == payoff for payoff in payoffs) for typed, payoffs in zip(given, found, strict=True)
        ]

    def deviation(self, given: Mixes) -> str:
        """The most telling reason for a player to switch."""
        mixes = [tuple(map(face_value, mix)) for mix in given]
        reasons = []
        for side, mix, other in zip(OTHER, mixes, mixes[::-1], strict=True):
            lines = self.lines(side)
            earned = [games.average(other, line) for line in lines]
            best, poor = earned.index(max(earned)), min(games.support(mix), key=earned.__getitem__, default=0)
            reason = (
                f"Against your {OTHER[side]} strategy, the {side} player would drop {side} {poor + 1}. "
                f"{gives(side, poor, lines, other)}. {gives(side, best, lines, other)}."
            )
            reasons.append(((earned[best] - earned[poor]) * mix[poor], reason))
        gain, reason = max(reasons)
        return reason if gain > 0 else "No equilibrium rounds to those numbers."

    def mistake(self, given: Mixes) -> str:
        """The code of the mistaken method that leads to a pair that is no equilibrium."""
        row, column = given
        if len(row) == len(column) and self.is_equilibrium((column, row)):
            return "players-swapped"
        if self._levels_own_payoffs(given):
            return "self-indifferent"
        optimal = games.has_optimal_strategy_within
        row_bounds, column_bounds = (list(map(bounds, mix)) for mix in given)
        if optimal(self.row, row_bounds) and optimal(games.swap_players(self.row), column_bounds):
            return "as-zero-sum"
        if self.is_equilibrium((row[::-1], column[::-1])) and len(row) == len(column) == 2:
            return "probabilities-reversed"
        if all(max(map(face_value, mix)) == 1 for mix in given):
            return "unstable-cell"
        is_half_right = any(
            games.has_mix_within([corner.mix for corner in corners], box)
            for family in self.families
            for corners, box in zip(family, (row_bounds, column_bounds), strict=True)
        )
        return "one-strategy-wrong" if is_half_right else "not-an-equilibrium"

    def shows_mistakes(self) -> bool:
        """Whether guesses and the classic mistakes all miss the model answer."""
        row, column = self.equilibrium
        if row == column or any(len(set(filter(None, mix))) == 1 for mix in (row, column)):
            return False
        first, second = self.payoffs(row, column)
        _, zero_sum_row, _ = games.solve(self.row)
        return first != second and row != zero_sum_row and not self._levels_own_payoffs((row, column))

    def _levels_own_payoffs(self, given: Mixes) -> bool:
        """Whether each mix makes its own player's payoff the same against all that the other plays."""
        rows, columns = (games.support(tuple(map(face_value, mix))) for mix in given)
        return len(rows) == len(columns) > 1 and given == (
            bimatrix.levelling_mix(self.row, rows, columns),
            bimatrix.levelling_mix(self.lines("column"), columns, rows),
        )


def is_honest(own: Mixes) -> bool:
    """Whether wrong strategies earn follow-through. Pure or even ones could be made up to save the work."""
    mixes = [list(map(face_value, mix)) for mix in own]
    both_mix = all(map(is_distribution, own)) and all(max(mix) <= _NEARLY_PURE for mix in mixes)
    return both_mix and any(len(set(filter(None, mix))) > 1 for mix in mixes)


def _is_within(number: Rational | Rounded, span: games.Interval) -> bool:
    (low, high), (least, greatest) = bounds(number), span
    grouped = number.or_exactly if isinstance(number, Rounded) else None
    return bool((low <= greatest and least <= high) or (grouped and least <= grouped <= greatest))


def _simple_fraction(number: Rational | Rounded) -> Rational:
    value = face_value(number)
    simple = Rational(Fraction(value.numerator, value.denominator).limit_denominator(_SIMPLE_DENOMINATOR))
    return simple if number == simple else value
