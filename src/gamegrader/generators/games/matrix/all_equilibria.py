"""The problem type `matrix.all-equilibria`."""

from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, model_validator
from sympy import Rational

from gamegrader.generators import RIGHT, NamedMistake, Part, Verdict, by_key, part
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.matrix.explanations.nash import game_table, indifference
from gamegrader.generators.games.matrix.marking.nash import is_self_indifferent, reason_to_switch
from gamegrader.generators.games.matrix.notation import Mixes, Profile, Profiles, is_distribution
from gamegrader.generators.games.matrix.position import (
    BAD_MIX,
    BimatrixPosition,
    check_typeable,
    random_game,
)
from gamegrader.generators.notation import Count, bounds
from gamegrader.solvers import FaultyInstance
from gamegrader.solvers.matrix import Strategy, support

LARGEST = 4


class Mistake(NamedMistake):
    ONLY_PURE = "Found only the pure equilibria.", "Look for equilibria in which the players mix."
    WRONG_COUNT = "Any other count."
    NOT_A_DISTRIBUTION = BAD_MIX
    SELF_INDIFFERENT = "Levelled each player's own payoffs with their mix, and not the opponent's."
    NOT_AN_EQUILIBRIUM = "Listed some other pair of strategies that is no equilibrium."


class AllEquilibria(BimatrixPosition):
    """Find every Nash equilibrium of a small game.

    Each is typed as in `matrix.nash`, on a line of its own. The list earns the share of the equilibria that
    it has, where a mixed one counts three times and a wrong entry counts as one more to find. The game is up
    to 4×4, and one with infinitely many equilibria is refused.
    """

    name = "matrix.all-equilibria"
    title = "All Nash equilibria"
    mistakes = Mistake.meanings()

    class Options(BimatrixPosition.Options):
        rows: int = Field(2, ge=2, le=LARGEST, description="How many rows.")
        cols: int = Field(3, ge=2, le=LARGEST, description="How many columns.")
        largest: int = Field(9, ge=5, le=100, description="Payoffs run from 0 to largest.")

    @model_validator(mode="after")
    def check_size(self) -> Self:
        if max(self.shape) > LARGEST:
            raise ValueError(f"the game may have {LARGEST} rows and {LARGEST} columns at most")
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        problem = cls(**random_game(rng, options))
        if any(rows[1:] or columns[1:] for rows, columns in problem.game.families):
            return None
        corners = [corner for (row,), (column,) in problem.game.families for corner in (row, column)]
        is_degenerate = any(len(corner.played) != len(corner.replies) for corner in corners)
        mixed = [mixes for mixes in problem._equilibria if _is_mixed(mixes)]
        shows_mistake = not any(is_self_indifferent(problem.game, mixes) for mixes in mixed)
        return problem if mixed and shows_mistake and not is_degenerate else None

    @part("count", title="How many")
    def ask_count(self) -> Part[Rational]:
        mark = by_key(
            Mistake.WRONG_COUNT("There are not {given}."),
            mistaken=lambda key: {Mistake.ONLY_PURE: key - sum(map(_is_mixed, self._equilibria))},
            working=self._listed,
        )
        prompt = "How many Nash equilibria are there, pure and mixed?"
        return Part(prompt, Count(), lambda: Rational(len(self._equilibria)), mark, one_attempt=True)

    @part("equilibria", weight=5)
    def ask_equilibria(self) -> Part[tuple[Mixes, ...]]:
        def mark(given: tuple[Mixes, ...], key: tuple[Mixes, ...]) -> Verdict:
            matches = list(map(self._rounding_to, given))
            found = {mixes for each in matches for mixes in each}
            wrong = [mixes for mixes, each in zip(given, matches, strict=True) if not each]
            if len(found) == len(key) and not wrong:
                return RIGHT
            score = Fraction(sum(map(_weight, found)), sum(map(_weight, self._equilibria)) + len(wrong))
            if not wrong:
                return Verdict(score, "incomplete", ["That is not the right list."]).explained(
                    *self._listed()
                )
            if not all(map(is_distribution, wrong[0])):
                return Mistake.NOT_A_DISTRIBUTION(score=score).explained(*self._listed())
            is_own = is_self_indifferent(self.game, wrong[0])
            mistake = Mistake.SELF_INDIFFERENT if is_own else Mistake.NOT_AN_EQUILIBRIUM
            hint = f"`{self._profile.write(wrong[0])}` is not one. {reason_to_switch(self.game, wrong[0])}"
            return mistake(hint, score=score).explained(*self._listed())

        prompt = "Give them all: for each, the probability of each row, then of each column."
        return Part(prompt, Profiles(self._profile), lambda: self._equilibria, mark)

    def solution(self) -> Document:
        steps: list[Block] = [
            "Star the row player's best payoff in each column, and the column player's best in each row. A "
            "cell with two stars is a pure equilibrium.",
            game_table(self.game, self.names, starred=True),
            "For mixed ones, try each set of rows with each set of as many columns. Each mix must level the "
            "**other** player's payoffs on their set, and leave nothing outside it that pays more.",
        ]
        if any(len(support(row)) != len(support(column)) for row, column in self._equilibria):
            steps += ["Payoffs tie in this game, so sets of different sizes must be tried too."]
        for row, column in filter(_is_mixed, self._equilibria):
            steps += [f"One pair that passes is {_played('row', row)}, with {_played('column', column)}."]
            steps += [
                *indifference(self.game, "row", "p", row),
                *indifference(self.game, "column", "q", column),
            ]
        return [*steps, *self._listed()]

    def difficulty(self) -> int:
        """The probabilities to find."""
        return sum(len(support(mix)) for mixes in self._equilibria for mix in mixes)

    @property
    def _profile(self) -> Profile:
        return Profile.of(*self.shape, self.names)

    @cached_property
    def _equilibria(self) -> tuple[tuple[Strategy, Strategy], ...]:
        if any(rows[1:] or columns[1:] for rows, columns in self.game.families):
            raise FaultyInstance("the game has infinitely many equilibria; change a payoff that ties")
        found = [(row.mix, column.mix) for (row,), (column,) in self.game.families]
        check_typeable(*(p for mixes in found for mix in mixes for p in mix))
        return tuple(sorted(found, key=_is_mixed))

    def _rounding_to(self, given: Mixes) -> list[Mixes]:
        """The equilibrium that it stands for, if any."""
        ranges = [[bounds(p) for mix in mixes for p in mix] for mixes in self._profile.variants(given)]
        return [
            (row, column)
            for row, column in self._equilibria
            if any(
                all(low <= p <= high for p, (low, high) in zip(row + column, r, strict=True)) for r in ranges
            )
        ][:1]

    def _listed(self) -> Document:
        lines = (f"- {self._profile.write(mixes)}" for mixes in self._equilibria)
        return [f"These are all the equilibria ({len(self._equilibria)}):", "\n".join(lines)]


def _is_mixed(mixes: Mixes) -> bool:
    return any(len(support(mix)) > 1 for mix in mixes)


def _played(side: str, mix: Strategy) -> str:
    places = [str(at + 1) for at in support(mix)]
    return f"{side}{'s' * (len(places) > 1)} {' and '.join(places)}"


def _weight(mixes: Mixes) -> int:
    return 3 if _is_mixed(mixes) else 1
