"""An expression as a tree: its value under a budget of steps, and its spelling."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from gamegrader.generators.algebra import reals
from gamegrader.generators.algebra.functions import LOOPS, OPERATIONS, ZERO, whole
from gamegrader.generators.algebra.reals import Bounds, Real
from gamegrader.solvers import OverBudget

USUAL_STEPS = 100_000
_STEPS_FOR_BOUNDS = 50
_BITS_A_STEP = 500


class Call(NamedTuple):
    """Besides `OPERATIONS`: `if` takes a condition and two values, and a loop its term, name and ends."""

    name: str
    arguments: tuple["Term", ...] = ()


Term = Fraction | str | Call
Names = Mapping[str, Real]


@dataclass
class Calculator:
    """Its methods raise `Undefined`, or `OverBudget` for a value too large or once the steps are spent."""

    steps: int = USUAL_STEPS

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OverBudget("this takes too many steps to work out")

    def value(self, term: Term, names: Names) -> Real:
        value = self._value(term, names)
        if isinstance(value, Bounds):
            self.spend(_STEPS_FOR_BOUNDS)
        else:
            self.spend(1 + (value.numerator.bit_length() + value.denominator.bit_length()) // _BITS_A_STEP)
        return value

    def holds(self, term: Term, names: Names) -> bool:
        return bool(reals.compare(self.value(term, names), ZERO))

    def simplified(self, term: Term, names: Names, definitions: Mapping[str, Term]) -> Term:
        """With a fraction in place of each piece that has one as its value, and other names spelt out."""
        if self._is_known(term, names) and isinstance(value := self.value(term, names), Fraction):
            return value
        match term:
            case str() if term in definitions:
                return self.simplified(definitions[term], names, definitions)
            case Call("if", (condition, then, otherwise)) if self._is_known(condition, names):
                return self.simplified(
                    then if self.holds(condition, names) else otherwise, names, definitions
                )
            case Call(name, arguments) if name not in LOOPS:
                return _without_units(
                    Call(name, tuple(self.simplified(a, names, definitions) for a in arguments))
                )
        return term

    def _is_known(self, term: Term, names: Names) -> bool:
        self.spend(len(needed := list(free_names(term))))
        return all(name in names for name in needed)

    def _value(self, term: Term, names: Names) -> Real:
        match term:
            case Fraction():
                return term
            case str():
                return names[term]
            case Call("if", (condition, then, otherwise)):
                return self.value(then if self.holds(condition, names) else otherwise, names)
            case Call(loop, (body, str(name), first, last)) if loop in LOOPS:
                numbers = range(whole(self.value(first, names)), whole(self.value(last, names)) + 1)
                return self._loop(loop, (self.value(body, {**names, name: Fraction(n)}) for n in numbers))
        function = OPERATIONS[term.name]
        self.spend(function.steps)
        return function.call(*[self.value(argument, names) for argument in term.arguments])

    def _loop(self, loop: str, values: Iterator[Real]) -> Real:
        operator, start = LOOPS[loop]
        total: Real = start
        for value in values:
            total = self.value(Call(operator, ("total", "next")), {"total": total, "next": value})
        return total


def free_names(term: Term) -> Iterator[str]:
    if isinstance(term, str):
        yield term
    elif isinstance(term, Call) and term.name in LOOPS:
        body, bound, *ends = term.arguments
        yield from (name for name in free_names(body) if name != bound)
        yield from (name for end in ends for name in free_names(end))
    elif isinstance(term, Call):
        yield from (name for argument in term.arguments for name in free_names(argument))


def calls(term: Term) -> Iterator[str]:
    if isinstance(term, Call):
        yield term.name
        yield from (name for argument in term.arguments for name in calls(argument))


def _without_units(call: Call) -> Term:
    match call:
        case Call("*", (1, rest)) | Call("*" | "/" | "^", (rest, 1)) | Call("+", (0, rest)):
            return rest
        case Call("+" | "-", (rest, 0)):
            return rest
    return call


_BINDING = {"+": 2, "-": 2, "*": 3, "/": 3, "//": 3, "%": 3, "^": 5}


def spell(term: Term, binding: int = 0) -> str:
    """With brackets wherever they show how it was grouped."""
    match term:
        case str():
            return term
        case Fraction():
            text, strength = str(term), 2 if term < 0 else 3 if term.denominator > 1 else 6
        case Call("negate", (inner,)):
            text, strength = f"-{spell(inner, 4)}", 2
        case Call("if", (condition, then, otherwise)):
            text, strength = f"{spell(then, 1)} if {spell(condition, 1)} else {spell(otherwise)}", 0
        case Call(symbol, (left, right)) if not symbol.isalpha():
            strength, gap = _BINDING.get(symbol, 1), "" if symbol == "^" else " "
            groups_leftwards = strength in (2, 3)
            text = gap.join(
                [spell(left, strength + (not groups_leftwards)), symbol, spell(right, strength + 1)]
            )
        case Call(name, arguments):
            return f"{name}({', '.join(map(spell, arguments))})" if arguments else name
    return f"({text})" if strength < binding else text
