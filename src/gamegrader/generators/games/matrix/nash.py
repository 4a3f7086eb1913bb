from fractions import Fraction
from functools import cached_property
from math import lcm
from random import Random
from typing import ClassVar, Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.matrix.general_sum import Game, is_honest
from gamegrader.generators.games.matrix.notation import (
    OTHER,
    Mixes,
    Pair,
    PayoffPair,
    Profile,
    is_distribution,
)
from gamegrader.generators.games.matrix.payoffs import (
    NOT_A_DISTRIBUTION,
    Payoffs,
    each_gives,
    exact,
    payoff_table,
    vector,
    weighted_sum,
)
from gamegrader.generators.notation import face_value
from gamegrader.solvers import bimatrix
from gamegrader.solvers import matrix as games

LARGEST_GAME = 6

_EXPLAINED = {
    "players-swapped": "You have each player's strategy in the other's place.",
    "self-indifferent": "Each of your mixes levels its own player's payoffs. It must level the opponent's.",
    "as-zero-sum": "That would be right if the column player wanted the row player's payoff low.",
    "probabilities-reversed": "Each of your lists is in reverse order.",
}


class NashEquilibrium(Problem):
    """Find a Nash equilibrium of a two-player game that need not be zero-sum, and its payoffs.

    Any `equilibrium` is right, in degenerate games too, and rounded strategies are right if one exact
    equilibrium rounds to both. The `payoffs` of any equilibrium are right, and one of the two earns half.
    Payoffs that follow from the student's own wrong strategies earn full marks, if both strategies mix and
    they are not both even. The game is up to 6×6. By default, a generated one has no pure equilibrium.
    """

    name = "matrix.nash"
    mistakes: ClassVar = {
        "not-a-distribution": "Gave probabilities that are negative or do not sum to 1.",
        "players-swapped": "Gave each player the other's strategy, or the other's payoff.",
        "self-indifferent": "Levelled each player's own payoffs with their mix, and not the opponent's.",
        "as-zero-sum": "Treated the row player's payoffs as a zero-sum game.",
        "probabilities-reversed": "Gave p for 1 - p, and q for 1 - q.",
        "unstable-cell": "Gave a row and a column from which a player would switch.",
        "one-strategy-wrong": "Gave an equilibrium strategy for only one of the players.",
        "not-an-equilibrium": "Gave some other pair of strategies.",
        "one-payoff-wrong": "Gave one payoff that is right and one that is not.",
        "wrong-payoffs": "Gave two wrong payoffs.",
    }

    row_payoffs: Payoffs = Field(
        description="The row player's payoffs, row by row.", examples=[[[3, 0], [1, 2]]]
    )
    column_payoffs: Payoffs = Field(
        description="The column player's payoffs, in the same rows and columns.", examples=[[[0, 2], [4, 1]]]
    )

    class Options(Problem.Options):
        rows: int = Field(2, ge=2, le=5, description="The row player's choices.")
        cols: int = Field(2, ge=2, le=5, description="The column player's choices.")
        largest: int = Field(9, ge=3, le=100, description="Payoffs run from 0 to largest.")
        pure: bool = Field(False, description="Allow games that have a pure equilibrium.")

    @field_validator("row_payoffs", "column_payoffs")
    @classmethod
    def check_shape(cls, payoffs: Payoffs, info: ValidationInfo) -> Payoffs:
        shape, other = (len(payoffs), len(payoffs[0])), info.data.get("row_payoffs", payoffs)
        if max(shape) > LARGEST_GAME:
            raise ValueError(f"the game may have {LARGEST_GAME} rows and {LARGEST_GAME} columns at most")
        if shape != (len(other), len(other[0])):
            raise ValueError(f"it must be {len(other)}×{len(other[0])}, as “row_payoffs” is")
        return payoffs

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        entries = range(options.largest + 1)
        first, second = (
            tuple(tuple(rng.choices(entries, k=options.cols)) for _ in range(options.rows)) for _ in OTHER
        )
        has_pure = bimatrix.has_pure_equilibrium(first, second)
        if has_pure and not options.pure:
            return None
        problem = cls(row_payoffs=first, column_payoffs=second)
        return problem if has_pure or problem._game.shows_mistakes() else None

    def statement(self) -> Document:
        return [
            "Two players choose at the same time, one a row and the other a column. Each cell gives the row "
            "player's payoff, then the column player's. Each wants their own payoff high, and may mix.",
            self._table(),
        ]

    @part("equilibrium", weight=2)
    def ask_equilibrium(self) -> Part[Mixes]:
        def mark(given: Mixes, _: Mixes) -> Verdict:
            if self._game.is_equilibrium(given):
                return RIGHT
            if not all(map(is_distribution, given)):
                return NOT_A_DISTRIBUTION
            code, hint = self._game.mistake(given), self._game.deviation(given)
            cause = [_EXPLAINED[code]] if code in _EXPLAINED else []
            # The cause would turn this answer into the key.
            return wrong(code, hint, feedback=[hint, *cause, self._answer()])

        shape = len(self.row_payoffs), len(self.row_payoffs[0])
        prompt = "Give a Nash equilibrium: the probability of each row, then of each column."
        if 2 in shape:
            prompt += " With two choices, the probability of the first will do: p for row 1, q for column 1."
        return Part(prompt, Profile.of(*shape), lambda: self._game.equilibrium, mark)

    @part("payoffs")
    def ask_payoffs(self) -> Part[Pair]:
        def mark(given: Pair, _: Pair, own: Mixes | None) -> Verdict:
            game = self._game
            matches = game.matches(given)
            if any(map(all, matches)):
                return RIGHT
            if own and (is_honest(own) or game.is_equilibrium(own)):
                matches.insert(0, game.follows(given, own))
                if all(matches[0]):
                    return FOLLOW_THROUGH
            best = max(matches, key=sum)
            hint = f"The {'column' if best[0] else 'row'} player's payoff is not right."
            code = "one-payoff-wrong" if any(best) else "wrong-payoffs"
            if any(map(all, game.matches((given[1], given[0])))):
                code = "players-swapped"
            elif any(best) and face_value(given[0]) == -face_value(given[1]):
                code = "as-zero-sum"
            return Verdict(Fraction(sum(best), 2), code, [hint], [hint, self._answer()])

        def solve() -> Pair:
            return self._game.payoffs(*self._game.equilibrium)

        prompt = (
            "What are the expected payoffs in an equilibrium: the row player's, then the column player's?"
        )
        return Part(prompt, PayoffPair.of_numbers(), solve, mark, follows=("equilibrium",))

    def solution(self) -> Document:
        mixes = dict(zip(OTHER, self._game.equilibrium, strict=True))
        played = {side: games.support(mix) for side, mix in mixes.items()}
        steps: list[Block] = [
            "Star the row player's best payoff in each column, and the column player's best in each row.",
            self._table(starred=True),
        ]
        if all(len(choices) == 1 for choices in played.values()):
            return [*steps, "In a cell with two stars, neither player gains by switching.", self._answer()]
        plan = "No cell has two stars, so there is no pure equilibrium."
        if max(map(len, mixes.values())) > 2:
            rows, columns = (", ".join(str(i + 1) for i in choices) for choices in played.values())
            plan += (
                " Try sets of rows and columns, leaving out dominated ones, until the checks below hold: "
                f"rows {rows} and columns {columns} do."
            )
        steps.append(
            f"{plan} A player mixes only choices that pay the same, so each mix must level the **other** "
            "player's payoffs."
        )
        for side in OTHER:
            steps += self._indifference(side, mixes[side])
        return [*steps, self._answer()]

    def difficulty(self) -> int:
        """The unknowns to solve for, and the size in bits of the fractions that come out."""
        played = [p for mix in self._game.equilibrium for p in mix if p]
        return 4 * len(played) + lcm(*(p.denominator for p in played)).bit_length()

    @cached_property
    def _game(self) -> Game:
        return Game(exact(self.row_payoffs), exact(self.column_payoffs))

    def _table(self, starred: bool = False) -> Table:
        def cell(i: int, j: int) -> str:
            row, column = self._game.row, self._game.column
            best = (row[i][j], max(line[j] for line in row)), (column[i][j], max(column[i]))
            return ", ".join(f"{payoff}{'*' if starred and payoff == most else ''}" for payoff, most in best)

        return payoff_table(
            [[cell(i, j) for j in range(len(line))] for i, line in enumerate(self.row_payoffs)]
        )

    def _indifference(self, side: str, mix: games.Strategy) -> Document:
        other, letter, played = OTHER[side], "p" if side == "row" else "q", games.support(mix)
        lines = self._game.lines(other)
        names = [letter, f"1 - {letter}"] if len(played) == 2 else [f"{letter}{i + 1}" for i in played]
        unknowns = [names[played.index(i)] if p else 0 for i, p in enumerate(mix)]
        equal = " = ".join(weighted_sum(unknowns, lines[i]) for i in games.best_rows(lines, mix))
        found = f"{vector(unknowns)}. In the **{other}** player's payoffs, {equal} gives {vector(mix)}"
        return [
            f"Let the {side} player play {found if len(played) > 1 else vector(mix)}. Against that, the "
            f"{other} player's choices pay:",
            each_gives(other, lines, mix),
        ]

    def _answer(self) -> str:
        row, column = self._game.equilibrium
        first, second = self._game.payoffs(row, column)
        is_unique = sum(len(family.rows) * len(family.columns) for family in self._game.families) == 1
        return (
            f"In {'the only' if is_unique else 'one'} equilibrium, the row player plays {vector(row)} and "
            f"expects {first}, and the column player plays {vector(column)} and expects {second}."
        )
