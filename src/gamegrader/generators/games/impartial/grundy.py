"""The problem type `impartial.grundy`."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import Any, Self

from pydantic import Field, ValidationError
from sympy import Rational

from gamegrader.generators import NamedMistake, Part, Verdict, by_entry, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.impartial import working
from gamegrader.generators.games.impartial.methods import WrongMethod
from gamegrader.generators.games.impartial.notation import BySize, Nimber
from gamegrader.generators.games.impartial.pins_figure import Pins
from gamegrader.generators.games.impartial.rules import LARGEST_HEAP, HeapGame, RuleOptions
from gamegrader.generators.notation import is_natural
from gamegrader.solvers.impartial import Heaps, grundy_values, moves, next_value, value_of

Values = tuple[Rational, ...]

_UPTO = 12
_LARGEST_EXAMPLE = 12
_SPLIT_MISTAKES = WrongMethod.SPLIT_NOT_XORED, WrongMethod.ADDED_FOR_XOR, WrongMethod.SPLITS_FORGOTTEN


class Mistake(NamedMistake):
    NOT_A_VALUE = "Gives an entry that is negative or not whole."
    OPTION_MISSED = "Gives a heap the value of one of its options."
    NOT_LEAST = "Gives a heap a value above the least that its options lack."


class Grundy(HeapGame):
    """Work out the Grundy values of a heap game.

    Values are typed as a list from size 0, as `g(0)=0, g(1)=1`, or as a row under a row of sizes; `*2` is 2.
    An entry is right if it is the true value or follows from the student's own earlier entries, so one slip
    costs one entry. Past a sixth of the entries, slips cost more, and a third of them earn nothing.

    By default each student has their own octal rule, on which the common mistakes give different tables.
    Naming `rules` gives one instance a rule. It can share the rule of an `impartial.winning-move` that does
    not show the values, and then runs to 12 or the largest heap, whichever is more.

    With `pins`, a heap is a group in a row of pins, and the statement shows one move. Kayles is the rule
    `0.77` with `pins`, and `0.777` knocks down up to three.
    """

    name = "impartial.grundy"
    title = "Grundy values"
    mistakes = WrongMethod.meanings() | Mistake.meanings()

    upto: int = Field(_UPTO, ge=1, le=LARGEST_HEAP, strict=True, description="The largest heap.")

    class Options(RuleOptions):
        upto: int = Field(_UPTO, ge=8, le=40, description="The largest heap.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        problem = cls(rule=options.draw_rule(rng), upto=options.upto, pins=options.pins)
        if options.named:
            return problem
        values, options_by_size = problem._values(), problem._options()
        methods = [WrongMethod.MAX_FOR_MEX, *(_SPLIT_MISTAKES if options.splits else ())]
        # Rules with no small move all have much the same table.
        is_rich = any(values[:3]) and max(values) >= 3 and 2 * values.count(0) <= len(values)
        tables = {values, *(method.table(options_by_size) for method in methods)}
        return problem if is_rich and len(tables) > len(methods) else None

    @classmethod
    def sharing(cls, source: Mapping[str, Any]) -> Self:
        if source.get("show_values"):
            cause = {"error": ValueError("“show_values” there would print the answer to this question")}
            raise ValidationError.from_exception_data(
                cls.name, [{"type": "value_error", "input": source, "ctx": cause}]
            )
        return super().sharing({"upto": max([_UPTO, *source.get("heaps", ())]), **source})

    def statement(self) -> Document:
        definition = "Let $g(n)$ be the Grundy value (nim-value) of one heap of $n$ stones."
        return self.worded([*self.rules(), *(self._example() if self.pins else ()), definition])

    @part("values")
    def ask_values(self) -> Part[Values]:
        return Part(
            f"Give $g(n)$ for each $n$ from 0 to {self.upto}, in order.",
            BySize(Nimber(), self.upto + 1),
            lambda: tuple(map(Rational, self._values())),
            by_entry(self._refute_table, slips=self._slips, guessed=Fraction(1, 3)),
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
            terms = working.xor_sum(values[heap] for heap in left)
            method += (
                " An option of several heaps is worth the XOR of their values: "
                f"{working.plus(left)} is worth {terms} = {value_of(left, values)}."
            )
        table = working.worked_values(self.game, self.upto)
        return self.worded([method, table, *working.size_tables({"g(n)": values})])

    def difficulty(self) -> int:
        """The options to evaluate."""
        return sum(map(len, self._options()))

    def canonical(self) -> object:
        return {"rule": self.code, "upto": self.upto}

    def _example(self) -> Document:
        """One move on a row of pins, which leaves a gap in it if the rule allows that."""
        allowed = moves(self.game, range(1, min(self.upto, _LARGEST_EXAMPLE) + 1))
        if not allowed:
            return []
        move = max(allowed, key=lambda move: (len(move.left), move.heap, -sum(move.left), move.left[1:]))
        left = " and ".join(map(str, move.left)) or "nothing"
        return [
            f"For example, this move in a group of {move.heap} leaves {left}:",
            Pins.of([move.heap], move),
        ]

    def _values(self) -> tuple[int, ...]:
        return grundy_values(self.game, self.upto)

    def _options(self) -> list[list[Heaps]]:
        return list(map(self.game.options, range(self.upto + 1)))

    def _usable(self, given: Values) -> list[int]:
        """The student's table, with the true value in place of any entry that cannot be a value."""
        return [int(entry) if is_natural(entry) else self._values()[n] for n, entry in enumerate(given)]

    def _slips(self, given: Values, key: Values) -> list[int]:
        options, table = self._options(), self._usable(given)
        return [n for n, entry in enumerate(given) if entry not in (key[n], next_value(options[n], table))]

    def _refute_table(self, given: Values, key: Values, slips: list[int]) -> Verdict:
        options, table = self._options(), self._usable(given)
        verdict = self._refute_entry(slips[0], given[slips[0]], table)
        method = min(WrongMethod, key=lambda method: method.misses(options, table))
        if 2 * method.misses(options, table) < len(slips) and all(map(is_natural, given)):
            verdict = method(method.hint, *verdict.hint)
        return verdict.explained(*working.slip_tables(given, key, slips))

    def _refute_entry(self, heap: int, entry: Rational, table: list[int]) -> Verdict:
        if not is_natural(entry):
            return Mistake.NOT_A_VALUE(f"$g({heap})$ must be a whole number, 0 or more.")
        if not (options := self.game.options(heap)):
            return Mistake.NOT_LEAST(f"A heap of {heap} has no move, so look at $g({heap})$ again.")
        lead = f"$g({heap})$ is not {entry}"
        for left in options:
            if value_of(left, table) == entry:
                return Mistake.OPTION_MISSED(
                    f"{lead}: the move `{heap}->{working.plus(left)}` reaches that value."
                )
        return Mistake.NOT_LEAST(f"{lead}: there is a smaller value that no move reaches.")
