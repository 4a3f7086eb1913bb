"""Drawing each student's values for `general.formula`, so that the question can be shown and answered."""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Any, Self

from pydantic import model_validator
from sympy import Expr

from gamegrader.generators.algebra import USUAL_STEPS, Calculator, Undefined, Values, spell
from gamegrader.generators.games.general.helpers.formula_fields import FormulaFields
from gamegrader.generators.games.general.helpers.formula_parser import fill_placeholders, parse_expression
from gamegrader.generators.games.general.helpers.formula_variables import (
    Variable,
    assign,
    parse_variables,
    substituted,
)
from gamegrader.generators.notation import Constant, Formula, Notation, RealNumber, Unreadable
from gamegrader.solvers import OverBudget

# A question that gives a few draws in the usual steps all but surely gives each student one in many more.
TRIAL_DRAWS = 3
STEPS_FOR_A_STUDENT = 20 * USUAL_STEPS
# A draw is rejected if its key has no value at any of this many points, or too large a value at one.
TRIAL_POINTS = 40


class DrawnFormula(FormulaFields):
    """A formula question with a value for each of its variables."""

    @model_validator(mode="after")
    def check_draws(self) -> Self:
        if self.values and sorted(self.values) != sorted(self._drawn):
            raise ValueError(f"“values” has one for each of: {', '.join(self._drawn)}")
        try:
            for seed in () if self.values else range(TRIAL_DRAWS):
                self._draw(Random(seed), Calculator())
            self.statement()
        except (OverBudget, Undefined) as error:
            raise ValueError(str(error)) from None
        return self

    def personalised(self, rng: Random) -> Self:
        if self.values or not self._drawn:
            return self
        values = self._draw(rng, Calculator(STEPS_FOR_A_STUDENT))
        return self.model_validate(self.model_dump() | {"values": {n: str(values[n]) for n in self._drawn}})

    @cached_property
    def numbers(self) -> Values:
        """The value of every variable: this student's, or a sample until the question is published."""
        if not self.values:
            return self._draw(Random(0), Calculator())
        calculator = Calculator()
        drawn = {name: calculator.value(parse_expression(text, ()), {}) for name, text in self.values.items()}
        return assign(self._variables, drawn, None, calculator)

    @cached_property
    def symbol_ranges(self) -> dict[str, Variable]:
        return parse_variables(self.symbols, self.variables)

    @property
    def notation(self) -> Notation[Any]:
        return Formula(", ".join(sorted(self.symbols))) if self.symbols else RealNumber()

    def parse(self, text: str) -> Expr:
        return parse_expression(text, [*self.variables, *self.symbols])

    def work_out(self, text: str, values: Values, calculator: Calculator) -> Expr:
        """An expression with the values put in, so that it names only symbols."""
        definitions = {n: self._variables[n].terms[0] for n in self._variables if n not in self._drawn}
        return substituted(self.parse(text), values, definitions, calculator)

    def as_typed(self, key: Expr) -> Constant:
        try:
            return self.notation.read(typed := spell(key))
        except Unreadable as fault:
            raise OverBudget(f"a student could not type the answer, {typed[:60]}: {fault.reason}") from None

    def _draw(self, rng: Random, calculator: Calculator) -> Values:
        """Values that meet the constraints, and with which the question can be shown and answered."""
        causes = Counter[str]()
        while calculator.steps > 0 and (self._drawn or not causes):
            try:
                calculator.spend(10)
                values = assign(self._variables, {}, rng, calculator)
                if all(calculator.holds(self.parse(condition), values) for condition in self.constraints):
                    self._try_out(values, calculator)
                    return values
                causes["the constraints are not met"] += 1
            except (Undefined, OverBudget, ValueError) as error:
                causes[str(error)] += 1
        cause = causes.most_common(1)[0][0]
        raise OverBudget(f"too few draws make a question: {cause}" if self._drawn else cause)

    def _try_out(self, values: Values, calculator: Calculator) -> None:
        for text in (self.text, self.explanation, *(mistake.hint for mistake in self.wrong_answers)):
            fill_placeholders(text, values, calculator)
        key, rng, has_value = self.work_out(self.answer, values, calculator), Random(0), False
        for _ in range(TRIAL_POINTS if self.symbols else 1):
            point = assign(self.symbol_ranges, values, rng, calculator)
            with suppress(Undefined):
                calculator.value(key, point)
                has_value = True
        if not has_value:
            raise Undefined("the answer has no value anywhere in the ranges of its symbols")
        calculator.spend(len(spell(key)) * 10)
        self.as_typed(key)

    @cached_property
    def _variables(self) -> dict[str, Variable]:
        return parse_variables(self.variables)

    @cached_property
    def _drawn(self) -> list[str]:
        return [name for name, variable in self._variables.items() if variable.kind != "definition"]
