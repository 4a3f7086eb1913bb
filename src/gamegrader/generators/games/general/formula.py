import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Any, Self

from pydantic import model_validator
from sympy import Expr, S

from gamegrader.generators import RIGHT, Part, Verdict, part, wrong
from gamegrader.generators.algebra import (
    USUAL_STEPS,
    Calculator,
    Difference,
    Undefined,
    Values,
    build,
    difference,
    evaluate,
    shown,
    spell,
)
from gamegrader.generators.documents import Document
from gamegrader.generators.games.general import formula_templates as templates
from gamegrader.generators.games.general.formula_fields import FormulaFields
from gamegrader.generators.games.general.formula_variables import (
    Variable,
    assign,
    domains_of,
    expression,
    substituted,
    variables,
)
from gamegrader.generators.notation import Constant, Expression, Formula, Notation, RealNumber, Unreadable
from gamegrader.solvers import OverBudget

# A question that gives a few draws in the usual steps all but surely gives each student one in many more.
TRIAL_DRAWS = 3
STEPS_FOR_A_STUDENT = 20 * USUAL_STEPS
# A draw is rejected if its key has no value at any of this many points, or too large a value at one.
TRIAL_POINTS = 40

_SLIPS = {"sign-swapped": ("-", S.Zero), "complement": ("-", S.One), "reciprocal": ("/", S.One)}
_ROUNDED_KEY = re.compile(r" *-?\d*\.\d{3,} *")


class FormulaQuestion(FormulaFields):
    """Work out a number or a formula from values that are drawn for each student.

    Any exact form of the answer is right, and so is a decimal that it rounds to.
    [Formula questions](formula-questions.md) has the syntax and the limits.
    """

    name = "general.formula"
    version = 2
    key_fields = ("answer", "wrong_answers", "explanation")
    word_fields = ("text", "explanation")
    mistakes = {
        "sign-swapped": "The answer with the other sign.",
        "complement": "One minus the answer.",
        "reciprocal": "One over the answer.",
        "undefined": "A formula that has no value where the answer has one.",
        "wrong-value": "Any other, unless `wrong_answers` names it.",
    }
    examples = (
        {
            "text": "A move has won {{w}} of its {{n}} playouts, and its parent has had {{N}}. "
            r"What is its UCB1 score, $w/n + \sqrt{2 \ln N / n}$?",
            "variables": {"n": "4..30", "w": "1..n-1", "N": "2*n..200"},
            "constraints": ["2*w != n"],
            "answer": "w/n + sqrt(2*ln(N)/n)",
            "wrong_answers": [
                {"answer": "w/n + sqrt(2*log(N, 10)/n)", "code": "base-ten", "hint": "ln is not to base 10."}
            ],
        },
        {
            "text": "Each node of a tree has {{b}} children. How many nodes are there down to depth $d$?",
            "variables": {"b": "3..40"},
            "symbols": {"d": "0..12"},
            "answer": "(b^(d+1) - 1) / (b - 1)",
            "explanation": r"Sum the geometric series $1 + {{b}} + {{b^2}} + \dots$.",
        },
    )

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
        names = self._draw(rng, Calculator(STEPS_FOR_A_STUDENT))
        return self.model_validate(self.model_dump() | {"values": {n: str(names[n]) for n in self._drawn}})

    def statement(self) -> Document:
        return self._fill(self.text)

    @part("answer")
    def ask_answer(self) -> Part[Any]:
        is_rounded = not self.symbols and _ROUNDED_KEY.fullmatch(self.answer)
        accepted = [self.answer] if is_rounded else []
        return Part("Your answer:", self._notation, self._solve, self._mark, accepted=accepted)

    def solution(self) -> Document:
        key = self._key()
        exact = f"`{spell(key)}`"
        if not (self.symbols or key.is_Rational):
            exact += f", {shown(evaluate(key))}"
        if self._names:
            exact = f"`{spell(self._term(self.answer))}`. With `{_listed(self._names)}`, that is {exact}"
        return [f"The answer is {exact}.", *self._fill(self.explanation)]

    def difficulty(self) -> int:
        """The digits to handle, in the values and in the answer."""
        return sum(map(str.isdigit, "".join([*self.values.values(), spell(self._key())])))

    def _solve(self) -> Constant:
        return self._as_typed(self._key())

    def _key(self) -> Expr:
        """No draw has tried this key if the values were given, or if staff have corrected it."""
        try:
            return self._worked_out(self.answer, self._names, Calculator())
        except Undefined as error:
            raise OverBudget(f"the key has no value for this student's numbers: {error}") from None

    def _mark(self, given: Constant, key: Constant) -> Verdict:
        if not (found := self._difference(given, key)):
            return RIGHT
        point, value = found
        result = "has no value" if value is None else f"gives {shown(value)}, which is not right"
        refuted = [f"For `{_listed(point)}` your formula {result}." if point else "That is not right."]
        code, hint = next(self._recognised(given), ("undefined" if value is None else "wrong-value", []))
        return wrong(code, *(hint or refuted), feedback=[*(hint or refuted), *self.solution()])

    def _difference(self, given: Constant, key: Constant) -> Difference | None:
        if not (self.symbols and isinstance(given, Expression) and isinstance(key, Expression)):
            return None if RealNumber().same(given, key) else Difference({}, S.Zero)
        return difference(given.tree, key.tree, domains_of(self._symbols, key.tree, self._names))

    def _recognised(self, given: Constant) -> Iterator[tuple[str, Document]]:
        """Our own codes come with no hint of their own, which would all but give the key."""
        for mistake in self.wrong_answers:
            with suppress(Undefined, OverBudget):
                if self._gives(given, self._worked_out(mistake.answer, self._names, Calculator())):
                    yield mistake.code, self._fill(mistake.hint)
        for code, (operation, number) in _SLIPS.items():
            with suppress(Undefined, OverBudget):
                if self._gives(given, build(operation, number, self._key())):
                    yield code, []

    def _gives(self, given: Constant, term: Expr) -> bool:
        is_fraction = not self.symbols and evaluate(term).is_Rational
        return not self._difference(
            given, evaluate(term) if is_fraction else Expression("", spell(term), term)
        )

    def _draw(self, rng: Random, calculator: Calculator) -> Values:
        """Values that meet the constraints, and with which the question can be shown and answered."""
        causes = Counter[str]()
        while calculator.steps > 0 and (self._drawn or not causes):
            try:
                calculator.spend(10)
                names = assign(self._variables, {}, rng, calculator)
                if all(calculator.holds(self._term(condition), names) for condition in self.constraints):
                    self._try_out(names, calculator)
                    return names
                causes["the constraints are not met"] += 1
            except (Undefined, OverBudget, ValueError) as error:
                causes[str(error)] += 1
        cause = causes.most_common(1)[0][0]
        raise OverBudget(f"too few draws make a question: {cause}" if self._drawn else cause)

    def _try_out(self, names: Values, calculator: Calculator) -> None:
        for text in (self.text, self.explanation, *(mistake.hint for mistake in self.wrong_answers)):
            templates.fill(text, names, calculator)
        key = self._worked_out(self.answer, names, calculator)
        self._check_has_values(key, names, calculator)
        calculator.spend(len(spell(key)) * 10)
        self._as_typed(key)

    def _check_has_values(self, key: Expr, names: Values, calculator: Calculator) -> None:
        rng, has_values = Random(0), False
        for _ in range(TRIAL_POINTS if self.symbols else 1):
            point = assign(self._symbols, names, rng, calculator)
            with suppress(Undefined):
                calculator.value(key, point)
                has_values = True
        if not has_values:
            raise Undefined("the answer has no value anywhere in the ranges of its symbols")

    def _as_typed(self, key: Expr) -> Constant:
        try:
            return self._notation.read(typed := spell(key))
        except Unreadable as fault:
            raise OverBudget(f"a student could not type the answer, {typed[:60]}: {fault.reason}") from None

    def _worked_out(self, text: str, names: Values, calculator: Calculator) -> Expr:
        definitions = {name: one.terms[0] for name, one in self._variables.items() if name not in self._drawn}
        return substituted(self._term(text), names, definitions, calculator)

    @property
    def _notation(self) -> Notation[Any]:
        return Formula(", ".join(sorted(self.symbols))) if self.symbols else RealNumber()

    def _term(self, text: str) -> Expr:
        return expression(text, [*self.variables, *self.symbols])

    def _fill(self, text: str) -> Document:
        return templates.fill(text, self._names, Calculator())

    @cached_property
    def _names(self) -> Values:
        """Until it is issued, a question stands for a sample of itself."""
        if not self.values:
            return self._draw(Random(0), Calculator())
        calculator = Calculator()
        drawn = {n: calculator.value(expression(v, ()), {}) for n, v in self.values.items()}
        return assign(self._variables, drawn, None, calculator)

    @cached_property
    def _variables(self) -> dict[str, Variable]:
        return variables(self.variables)

    @cached_property
    def _symbols(self) -> dict[str, Variable]:
        return variables(self.symbols, self.variables)

    @cached_property
    def _drawn(self) -> list[str]:
        return [name for name, variable in self._variables.items() if variable.kind != "definition"]


def _listed(names: Values) -> str:
    return ", ".join(f"{name} = {shown(names[name])}" for name in sorted(names))
