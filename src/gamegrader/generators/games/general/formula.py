"""The problem type `general.formula`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from sympy import Expr, S

from gamegrader.generators import RIGHT, Part, Verdict, algebra, part, wrong
from gamegrader.generators.algebra import Calculator, Difference, Undefined, Values, evaluate, shown, spell
from gamegrader.generators.documents import Document
from gamegrader.generators.games.general.helpers.examples import TREE_NODES, TWO_PILES, UCB1
from gamegrader.generators.games.general.helpers.formula_drawing import DrawnFormula
from gamegrader.generators.games.general.helpers.formula_parser import fill_placeholders
from gamegrader.generators.games.general.helpers.formula_variables import domains_of
from gamegrader.generators.notation import Constant, Expression, RealNumber
from gamegrader.solvers import OverBudget

_SLIPS = {"sign-swapped": ("-", S.Zero), "complement": ("-", S.One), "reciprocal": ("/", S.One)}
_ROUNDED_KEY = re.compile(r" *-?\d*\.\d{3,} *")


class FormulaQuestion(DrawnFormula):
    """Work out a number or a formula from values that are drawn for each student.

    Any exact form of the answer is right, and so is a decimal that it rounds to.
    [Formula questions](formula-questions.md) has the syntax and the limits.
    """

    name = "general.formula"
    title = "Calculation"
    version = 2
    key_fields = ("answer", "wrong_answers", "explanation")
    word_fields = ("text", "explanation")
    drawn_fields = ("values",)
    mistakes = {
        "sign-swapped": "The answer with the other sign.",
        "complement": "One minus the answer.",
        "reciprocal": "One over the answer.",
        "undefined": "A formula that has no value where the answer has one.",
        "wrong-value": "A wrong value that the question does not name.",
    }
    examples = (UCB1, TREE_NODES, TWO_PILES)

    def statement(self) -> Document:
        return self._fill(self.text)

    @part("answer")
    def ask_answer(self) -> Part[Any]:
        def solve() -> Constant:
            return self.as_typed(self._key)

        is_rounded = not self.symbols and _ROUNDED_KEY.fullmatch(self.answer)
        accepted = [self.answer] if is_rounded else []
        return Part("Your answer:", self.notation, solve, self._mark, accepted=accepted)

    def solution(self) -> Document:
        key = self._key
        exact = f"`{spell(key)}`"
        if not (self.symbols or key.is_Rational):
            exact += f", {shown(evaluate(key))}"
        if self.numbers:
            exact = f"`{spell(self.parse(self.answer))}`. With `{_listed(self.numbers)}`, that is {exact}"
        return [f"The answer is {exact}.", *self._fill(self.explanation)]

    def own_mistakes(self) -> dict[str, str]:
        return {mistake.code: mistake.hint for mistake in self.wrong_answers}

    def difficulty(self) -> int:
        """The digits to handle, in the values and in the answer."""
        return sum(map(str.isdigit, "".join([*self.values.values(), spell(self._key)])))

    @cached_property
    def _key(self) -> Expr:
        """The answer for this student. It can fail if the values were given, or staff have corrected it."""
        try:
            return self.work_out(self.answer, self.numbers, Calculator())
        except Undefined as error:
            raise OverBudget(f"the key has no value for this student's numbers: {error}") from None

    def _mark(self, given: Constant, key: Constant) -> Verdict:
        if not (difference := self._difference(given, key)):
            return RIGHT
        point, value = difference
        result = "has no value" if value is None else f"gives {shown(value)}, which is not right"
        refuted = [f"For `{_listed(point)}` your formula {result}." if point else "That is not right."]
        code, hint = next(self._recognised(given), ("undefined" if value is None else "wrong-value", []))
        return wrong(code, *(hint or refuted)).explained(*self.solution())

    def _difference(self, given: Constant, key: Constant) -> Difference | None:
        if not (self.symbols and isinstance(given, Expression) and isinstance(key, Expression)):
            return None if RealNumber().same(given, key) else Difference({}, S.Zero)
        domains = domains_of(self.symbol_ranges, key.tree, self.numbers)
        return algebra.difference(given.tree, key.tree, domains)

    def _recognised(self, given: Constant) -> Iterator[tuple[str, Document]]:
        """The code and hint of each mistake that fits. A hint on a built-in one would give the key."""
        for mistake in self.wrong_answers:
            with suppress(Undefined, OverBudget):
                if self._gives(given, self.work_out(mistake.answer, self.numbers, Calculator())):
                    yield mistake.code, self._fill(mistake.hint)
        for code, (operation, number) in _SLIPS.items():
            with suppress(Undefined, OverBudget):
                if self._gives(given, algebra.build(operation, number, self._key)):
                    yield code, []

    def _gives(self, given: Constant, term: Expr) -> bool:
        is_fraction = not self.symbols and evaluate(term).is_Rational
        value = evaluate(term) if is_fraction else Expression("", spell(term), term)
        return not self._difference(given, value)

    def _fill(self, text: str) -> Document:
        return fill_placeholders(text, self.numbers, Calculator())


def _listed(values: Values) -> str:
    return ", ".join(f"{name} = {shown(values[name])}" for name in sorted(values))
