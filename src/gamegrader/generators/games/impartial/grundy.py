from collections.abc import Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Any, Self

from pydantic import Field, ValidationError
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, table_score
from gamegrader.generators.documents import Document
from gamegrader.generators.games.impartial.methods import MISTAKEN, misses, table_by
from gamegrader.generators.games.impartial.rules import LARGEST_HEAP, Rule, RuleOptions, game_of, in_words
from gamegrader.generators.games.impartial.working import (
    plus,
    size_tables,
    slip_tables,
    worked_values,
    xor_sum,
)
from gamegrader.generators.games.nim.binary import is_size
from gamegrader.generators.notation.sizes import BySize, Nimber
from gamegrader.solvers.impartial import Heaps, grundy_values, next_value, value_of

Values = tuple[Rational, ...]

_UPTO = 12
_SHOWN_UP = ("split-not-xored", "added-for-xor", "splits-forgotten", "max-for-mex")


class Grundy(Problem):
    """Work out the Grundy values of a heap game.

    Values are typed as a list from size 0, as `g(0)=0, g(1)=1`, or as a row under a row of sizes; `*2` is 2.
    An entry is right if it is the true value or follows from the student's own earlier entries, so one slip
    costs one entry. Past a sixth of the entries, slips cost more, and a third of them earn nothing.

    By default each student has their own octal rule, on which the common mistakes give different tables.
    Naming `rules` gives one instance a rule. It can share the rule of an `impartial.winning-move` that does
    not show the values, and then runs to 12 or the largest heap, whichever is more.
    """

    name = "impartial.grundy"
    position_kind = "impartial"
    mistakes = {code: method.meaning for code, method in MISTAKEN.items()} | {
        "not-a-value": "Gives an entry that is negative or not whole.",
        "option-missed": "Gives a heap the value of one of its options.",
        "not-least": "Gives a heap a value above the least that its options lack.",
    }

    rule: Rule
    upto: int = Field(_UPTO, ge=1, le=LARGEST_HEAP, strict=True, description="The largest heap.")

    class Options(RuleOptions):
        upto: int = Field(_UPTO, ge=8, le=40, description="The largest heap.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        problem = cls(rule=options.draw_rule(rng), upto=options.upto)
        if options.rules:
            return problem
        values, choices = problem._values(), problem._options()
        telling = _SHOWN_UP if options.splits else ("max-for-mex",)
        # Rules with no small move all have much the same table.
        is_rich = any(values[:3]) and max(values) >= 3 and 2 * values.count(0) <= len(values)
        tables = {values, *(table_by(MISTAKEN[code], choices) for code in telling)}
        return problem if is_rich and len(tables) > len(telling) else None

    @classmethod
    def sharing(cls, source: Mapping[str, Any]) -> Self:
        if source.get("show_values"):
            cause = {"error": ValueError("“show_values” there would print the answer to this question")}
            raise ValidationError.from_exception_data(
                cls.name, [{"type": "value_error", "input": source, "ctx": cause}]
            )
        return super().sharing({"upto": max([_UPTO, *source.get("heaps", ())]), **source})

    def statement(self) -> Document:
        return [*in_words(self.rule), "Let $g(n)$ be the Grundy value (nim-value) of one heap of $n$ stones."]

    @part("values")
    def ask_values(self) -> Part[Values]:
        return Part(
            f"Give $g(n)$ for each $n$ from 0 to {self.upto}, in order.",
            BySize(Nimber(), self.upto + 1),
            lambda: tuple(map(Rational, self._values())),
            self._mark,
        )

    def solution(self) -> Document:
        method = (
            "Work upwards from 0. A heap's value is the mex of its options' values: the least of 0, 1, 2, … "
            "that none of them has."
        )
        values = self._values()
        splits = [left for options in self._options() for left in options if len(left) > 1]
        if splits:
            # The best example is one on which adding would give another value.
            left = max(splits, key=lambda left: sum(values[heap] for heap in left) != value_of(left, values))
            method += (
                f" An option of several heaps is worth the XOR of their values: {plus(left)} is worth "
                f"{xor_sum(values[heap] for heap in left)} = {value_of(left, values)}."
            )
        return [method, worked_values(game_of(self.rule), self.upto), *size_tables({"g(n)": values})]

    def difficulty(self) -> int:
        """The options to evaluate."""
        return sum(map(len, self._options()))

    def _values(self) -> tuple[int, ...]:
        return grundy_values(game_of(self.rule), self.upto)

    def _options(self) -> list[list[Heaps]]:
        return list(map(game_of(self.rule).options, range(self.upto + 1)))

    def _mark(self, given: Values, key: Values) -> Verdict:
        if given == key:
            return RIGHT
        options = self._options()
        own = [int(entry if is_size(entry) else true) for entry, true in zip(given, key, strict=True)]
        slips = [n for n, entry in enumerate(given) if entry not in (key[n], next_value(options[n], own))]
        code, hint = self._refute(slips[0], given[slips[0]], options[slips[0]], own)
        hints = [hint]
        unexplained = {name: misses(method, options, own) for name, method in MISTAKEN.items()}
        likeliest = min(unexplained, key=unexplained.__getitem__)
        if 2 * unexplained[likeliest] < len(slips) and all(map(is_size, given)):
            code, hints = likeliest, [MISTAKEN[likeliest].advice, hint]
        return Verdict(
            table_score(len(slips), len(key), Fraction(1, 3)),
            code,
            hints,
            [*hints, *slip_tables(given, key, slips)],
        )

    def _refute(
        self, heap: int, entry: Rational, options: list[Heaps], own: Sequence[int]
    ) -> tuple[str, str]:
        if not is_size(entry):
            return "not-a-value", f"$g({heap})$ must be a whole number, 0 or more."
        if not options:
            return "not-least", f"A heap of {heap} has no move, so look at $g({heap})$ again."
        for left in options:
            if value_of(left, own) == entry:
                move = f"`{heap}->{plus(left)}`"
                return "option-missed", f"$g({heap})$ is not {entry}: the move {move} reaches that value."
        return "not-least", f"$g({heap})$ is not {entry}: there is a smaller value that no move reaches."
