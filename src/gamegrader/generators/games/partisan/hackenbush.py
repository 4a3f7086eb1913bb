"""The problem type `partisan.hackenbush`."""

from random import Random
from typing import Annotated, Self

from pydantic import AfterValidator, Field
from sympy import Rational

from gamegrader.generators import NamedMistake, Part, Problem, by_key, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.partisan.figures import Stalks
from gamegrader.generators.games.partisan.notation import WHO_WINS, WINNER
from gamegrader.generators.notation import Number, Rounded, face_value
from gamegrader.solvers.partisan import edge_values, hackenbush_value, outcome

LONGEST = 12


def _check_stalk(stalk: str) -> str:
    if not 1 <= len(stalk := stalk.strip().upper()) <= LONGEST or set(stalk) - set("BR"):
        raise ValueError(f"a stalk is 1 to {LONGEST} letters, each B or R")
    return stalk


class Mistake(NamedMistake):
    SIGN_SWAPPED = "Gave the value from Right's side.", "Values are positive when they favour Left."
    EDGES_COUNTED = (
        "Counted every edge as a whole move.",
        "An edge that the opponent can bring down is worth less.",
    )
    FROM_THE_TOP = "Read the stalks from the top down.", "Start at the ground."
    HALVED_TOO_SOON = "Halved from the second edge.", "Look again at where the halving starts."
    WRONG_VALUE = "Any other value."
    WRONG_OUTCOME = "A winner that does not go with the value."


class Hackenbush(Problem):
    """Find the value of some red-blue Hackenbush stalks, and who wins.

    The `outcome` follows through from the student's own value, unless that is a whole number.
    """

    name = "partisan.hackenbush"
    title = "Hackenbush"
    mistakes = Mistake.meanings()

    stalks: tuple[Annotated[str, AfterValidator(_check_stalk)], ...] = Field(
        min_length=1,
        max_length=8,
        description="Each from the ground up, with B for Left's edges and R for Right's.",
        examples=[["BRRB", "RRB"]],
    )

    class Options(Problem.Options):
        stalks: int = Field(3, ge=1, le=8, description="How many stalks.")
        longest: int = Field(6, ge=4, le=LONGEST, description="The most edges in a stalk.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        stalks = [
            "".join(rng.choices("BR", k=rng.randint(3, options.longest))) for _ in range(options.stalks)
        ]
        problem, value = cls(stalks=stalks), hackenbush_value(stalks)
        is_mixed = all(len(set(stalk)) == 2 for stalk in stalks) and len(set(stalks)) == len(stalks)
        return problem if is_mixed and value not in problem._mistaken(value).values() else None

    def statement(self) -> Document:
        return [
            "In Hackenbush, Left cuts a blue edge (B) and Right a red one (R), in turn. All that is above "
            "a cut falls away. A player who cannot move loses. One blue edge on the ground has the value 1.",
            Stalks(stalks=self.stalks),
        ]

    @part("value", weight=5)
    def ask_value(self) -> Part[Rational | Rounded]:
        mark = by_key(
            Mistake.WRONG_VALUE("The value is not {given}."), mistaken=self._mistaken, working=self.solution
        )
        return Part(
            "What is the value of this position?", Number(), lambda: hackenbush_value(self.stalks), mark
        )

    @part("outcome", title="Winner")
    def ask_outcome(self) -> Part[str]:
        return Part(
            WHO_WINS,
            WINNER,
            lambda: _winner(hackenbush_value(self.stalks)),
            by_key(Mistake.WRONG_OUTCOME("The sign of the value says who wins."), working=self.solution),
            follows=("value",),
            follow_through=lambda given, value: face_value(value) % 1 and given == _winner(face_value(value)),
        )

    def solution(self) -> Document:
        value = hackenbush_value(self.stalks)
        rows = [[stalk, _added(edge_values(stalk)), str(hackenbush_value([stalk]))] for stalk in self.stalks]
        endings = {
            "left": "It is positive, so Left wins whoever starts.",
            "right": "It is negative, so Right wins whoever starts.",
            "second": "So whoever moves second wins.",
        }
        return [
            "Go up each stalk, with + for blue and − for red. An edge counts 1 until the colour first "
            "changes. From there on, each counts half as much as the one below it.",
            Table(header=["Stalk", "Edges", "Value"], rows=rows),
            f"The values add up to **{value}**. {endings[_winner(value)]}",
        ]

    def difficulty(self) -> int:
        """The edges that are worth a fraction."""
        return sum(not value.is_Integer for stalk in self.stalks for value in edge_values(stalk))

    def canonical(self) -> object:
        return sorted(self.stalks)

    def _mistaken(self, key: Rational) -> dict[Mistake, Rational]:
        signs = [[1 if edge == "B" else -1 for edge in stalk] for stalk in self.stalks]
        return {
            Mistake.SIGN_SWAPPED: -key,
            Mistake.EDGES_COUNTED: sum(map(sum, signs)),
            Mistake.FROM_THE_TOP: hackenbush_value(stalk[::-1] for stalk in self.stalks),
            Mistake.HALVED_TOO_SOON: sum(Rational(s, 2**at) for stalk in signs for at, s in enumerate(stalk)),
        }


def _winner(value: Rational) -> str:
    return outcome(bool(value > 0), bool(value < 0))


def _added(values: list[Rational]) -> str:
    return " + ".join(map(str, values)).replace("+ -", "− ").replace("-", "−")
