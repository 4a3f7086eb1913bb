from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from pydantic import model_validator

from gamegrader.generators import RIGHT, Part, Verdict, part, wrong
from gamegrader.generators.algebra import comparing, templates
from gamegrader.generators.algebra.comparing import Sample
from gamegrader.generators.algebra.notation import Algebra
from gamegrader.generators.algebra.reals import Real
from gamegrader.generators.algebra.terms import USUAL_STEPS, Calculator, Names, Term, spell
from gamegrader.generators.algebra.variables import Variable, assign, expression, variables
from gamegrader.generators.documents import Document
from gamegrader.generators.notation import Rounded, Unreadable
from gamegrader.generators.notation.arithmetic import Undefined
from gamegrader.generators.problems.general.formula_fields import FormulaFields
from gamegrader.solvers import OverBudget

# A question that gives a few draws in the usual steps all but surely gives each student one in many more.
TRIAL_DRAWS = 3
STEPS_FOR_A_STUDENT = 20 * USUAL_STEPS

_SLIPS = {"sign-swapped": ("subtract", 0), "complement": ("subtract", 1), "reciprocal": ("divide", 1)}


class FormulaQuestion(FormulaFields):
    """Work out a number or a formula from values that are drawn for each student.

    Any exact form of the answer is right, and so is a decimal that it rounds to.
    [Formula questions](formula-questions.md) has the syntax and the limits.
    """

    name = "general.formula"
    key_fields = ("answer", "wrong_answers", "explanation")
    mistakes = {
        "sign-swapped": "The answer with the other sign.",
        "complement": "One minus the answer.",
        "reciprocal": "One over the answer.",
        "too-few-places": "The answer rounded to one or two places.",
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
    def ask_answer(self) -> Part[Term | Rounded]:
        return Part("Your answer:", Algebra(sorted(self.symbols)), self._solve, self._mark)

    def solution(self) -> Document:
        key = self._solve()
        exact = f"`{spell(key)}`"
        if not (self.symbols or isinstance(key, Fraction)):
            exact += f", {templates.shown(Calculator().value(key, {}))}"
        if self._names:
            exact = f"`{spell(self._term(self.answer))}`. With `{_listed(self._names)}`, that is {exact}"
        return [f"The answer is {exact}.", *self._fill(self.explanation)]

    def difficulty(self) -> int:
        """The digits to handle, in the values and in the answer."""
        return sum(map(str.isdigit, "".join([*self.values.values(), spell(self._solve())])))

    def _solve(self) -> Term:
        """No draw has tried this key if the values were given, or if staff have corrected it."""
        try:
            key = self._worked_out(self.answer, self._names, Calculator())
        except Undefined as error:
            raise OverBudget(f"the key has no value for this student's numbers: {error}") from None
        self._check_typable(spell(key))
        return key

    def _mark(self, given: Term | Rounded, _: object) -> Verdict:
        key = comparing.samples(self._solve(), self._symbols, self._names, Calculator())
        if not (difference := comparing.disagreement(given, key)):
            return RIGHT
        point, value = difference
        result = "has no value" if value is None else f"gives {templates.shown(value)}, which is not right"
        refuted = [f"For `{_listed(point)}` your formula {result}." if point else "That is not right."]
        code, hint = next(self._recognised(given, key), ("undefined" if value is None else "wrong-value", []))
        return wrong(code, *(hint or refuted), feedback=[*(hint or refuted), *self.solution()])

    def _recognised(self, given: Term | Rounded, key: list[Sample]) -> Iterator[tuple[str, Document]]:
        """Our own codes come with no hint of their own, which would all but give the key."""
        for mistake in self.wrong_answers:
            with suppress(Undefined, OverBudget):
                term = self._worked_out(mistake.answer, self._names, calculator := Calculator())
                if comparing.agrees(given, comparing.samples(term, self._symbols, self._names, calculator)):
                    yield mistake.code, self._fill(mistake.hint)
        if not self.symbols and given in [Fraction(templates.decimal(key[0].value, n)) for n in (1, 2)]:
            yield "too-few-places", []
        yield from (
            (c, []) for c, slip in _SLIPS.items() if comparing.agrees(given, comparing.changed(key, *slip))
        )

    def _draw(self, rng: Random, calculator: Calculator) -> Names:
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

    def _try_out(self, names: Names, calculator: Calculator) -> None:
        for text in (self.text, self.explanation, *(mistake.hint for mistake in self.wrong_answers)):
            templates.fill(text, names, calculator)
        key = self._worked_out(self.answer, names, calculator)
        comparing.samples(key, self._symbols, names, calculator)
        calculator.spend(len(typed := spell(key)) * 10)
        self._check_typable(typed)

    def _check_typable(self, typed: str) -> None:
        try:
            self.ask_answer().notation.read(typed)
        except Unreadable as fault:
            raise OverBudget(f"a student could not type the answer, {typed[:60]}: {fault.reason}") from None

    def _worked_out(self, text: str, names: Names, calculator: Calculator) -> Term:
        definitions = {name: one.terms[0] for name, one in self._variables.items() if name not in self._drawn}
        return calculator.simplified(self._term(text), names, definitions)

    def _term(self, text: str) -> Term:
        return expression(text, [*self.variables, *self.symbols])

    def _fill(self, text: str) -> Document:
        return templates.fill(text, self._names, Calculator())

    @cached_property
    def _names(self) -> Names:
        """Until it is issued, a question stands for a sample of itself."""
        if not self.values:
            return self._draw(Random(0), Calculator())
        calculator = Calculator()
        drawn: dict[str, Real] = {n: calculator.value(expression(v, ()), {}) for n, v in self.values.items()}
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


def _listed(names: Names) -> str:
    return ", ".join(f"{name} = {templates.shown(names[name])}" for name in sorted(names))
