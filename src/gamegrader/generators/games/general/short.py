"""The problem type `general.short`."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator
from sympy import Rational

from gamegrader.generators import ExactNumber, Part, Problem, Verdict, by_key, mark_set, part, wrong
from gamegrader.generators import notation as notations
from gamegrader.generators.documents import Document, Markdown, parse_markdown
from gamegrader.generators.games.general.estimate_notation import Estimate, meanings
from gamegrader.generators.games.general.helpers.formula_variables import fixed_range
from gamegrader.generators.notation import (
    Labelled,
    ListOf,
    Notation,
    Phrases,
    PhraseSet,
    Precision,
    SetOf,
    Unreadable,
    face_value,
)
from gamegrader.solvers import OverBudget

NotationName = Literal[
    "words", "number", "count", "formula", "yes-no", "outcome", "cell", "heap-move", "edge", "and-or", "tree"
]


def _texts(answer: object) -> object:
    return list(map(str, answer)) if isinstance(answer, list | tuple) else [str(answer)]


def _written(number: Rational) -> str:
    """Exactly: as a decimal if a short one will do, and otherwise as a fraction."""
    whole, millionths = divmod(number * 10**6, 10**6)
    if not millionths.is_Integer:
        return str(number)
    return f"{int(whole):,}.{int(millionths):06}".rstrip("0").rstrip(".")


class Short(Problem):
    """Type a word, a number or a list, which is compared with the accepted answers.

    Equivalent AND/OR expressions are equal, and so are formulas that agree on the whole of `range`.
    A set earns partial credit, which falls to nothing once it has as many wrong elements as the key has
    elements.

    With a `factor`, one number is an estimate: it is right from the answer divided by the factor to the
    answer times it, both ends included. It may also be typed as `200k` or `about 1.5 million`.
    """

    name = "general.short"
    title = "Short answer"
    version = 2
    key_fields = ("answer", "explanation")
    word_fields = ("text", "explanation")
    mistakes = {
        "not-accepted": "None of the accepted answers.",
        "too-small": "An estimate that is too small by more than the factor.",
        "too-large": "An estimate that is too large by more than the factor.",
    }
    examples = (
        {"text": "Whose theorem solves Nim?", "answer": ["Bouton", "Charles Bouton"]},
        {"text": "How likely are two heads in two tosses?", "notation": "number", "answer": "1/4"},
        {"text": "Which piles up to 9 lose?", "notation": "count", "shape": "set", "answer": "0, 4, 8"},
    )

    text: Markdown = Field(description="The question.")
    answer: Annotated[
        tuple[str, ...], Field(min_length=1), BeforeValidator(_texts, json_schema_input_type=Any)
    ] = Field(description="Each accepted answer, as a student would type it.")
    notation: NotationName = Field("words", description="How one value is typed.")
    shape: Literal["one", "list", "set", "labelled"] = Field("one", description="How many values there are.")
    factor: ExactNumber | None = Field(
        None,
        description="For “roughly how many”: a number is right within this factor, which students are told.",
        examples=[10],
    )
    length: int | None = Field(
        None, ge=1, le=1000, description="A list's length, if the question states it.", examples=[3]
    )
    labels: tuple[str, ...] = Field((), description="The labels of the values, or the nodes for `edge`.")
    size: int = Field(19, ge=1, le=26, description="The size of the board that cells are on.")
    variable: str = Field("n", pattern="^[a-z]+$", description="The variable in a formula.")
    range: str = Field("2..1000000", description="The values of that variable, as for `general.formula`.")
    explanation: Markdown = Field("", description="Shown with the answer, once that may be seen.")

    @field_validator("factor")
    @classmethod
    def check_factor(cls, factor: Rational | None, info: ValidationInfo) -> Rational | None:
        if factor is None:
            return None
        if factor <= 1:
            raise ValueError("a factor is more than 1")
        if info.data.get("notation") not in ("number", "count") or info.data.get("shape") != "one":
            raise ValueError("a factor needs the notation “number” or “count”, and the shape “one”")
        return factor

    @model_validator(mode="after")
    def check_answers(self) -> Self:
        if (self.shape == "labelled" or self.notation == "edge") and not self.labels:
            raise ValueError("this notation needs “labels”")
        if self.shape != "one" and self.notation in ("formula", "and-or", "tree"):
            raise ValueError(f"a {self.notation} answer has the shape “one”")
        for text in self.answer:
            try:
                key = self._read(text)
            except Unreadable as fault:
                form = self._notation.form
                raise ValueError(f"the answer “{text[:80]}” is not {form}: {fault.reason}") from None
            except OverBudget as error:
                raise ValueError(f"in the answer “{text[:80]}”, {error}") from None
            if self.factor and len(meanings(key)) > 1:
                raise ValueError(
                    f"the comma in the answer “{text[:80]}” could be a decimal mark: leave it out"
                )
            if self.factor and not (face_value(key).is_Rational and face_value(key) > 0):
                raise ValueError(
                    f"with a factor, an answer is finite and more than 0, and “{text[:80]}” is not"
                )
        return self

    def statement(self) -> Document:
        return parse_markdown(self.text)

    @part("answer")
    def ask_answer(self) -> Part[Any]:
        notation, prompt, hint = self._notation, "Your answer:", "That is not right."
        if self.factor:
            within = f"within a factor of {_written(self.factor)} of the true value"
            prompt, hint = f"Your estimate, {within}, above or below:", f"That is not {within}."

        def refute(given: Any, key: Any) -> Verdict:
            verdict = wrong("not-accepted")
            if isinstance(notation, SetOf):
                # The candidates are unknown, so as many wrong elements as right ones earn nothing.
                verdict = mark_set(notation, given, key, lambda _: wrong("not-accepted"), 2 * len(key))
            elif self.factor:
                verdict = wrong("too-small" if max(meanings(given)) < face_value(key) else "too-large")
            return replace(verdict, hint=[hint], feedback=self.solution())

        mark = by_key(refute, is_right=notation.same)
        return Part(prompt, notation, lambda: self._read(self.answer[0]), mark, accepted=self.answer)

    def solution(self) -> Document:
        accepted = " or ".join(f"`{text}`" for text in self.answer)
        ranges = []
        if isinstance(notation := self._notation, Estimate):
            ranges = [" to ".join(map(_written, notation.accepted(self._read(text)))) for text in self.answer]
        estimates = f" Any estimate from {' or from '.join(ranges)} is right." if ranges else ""
        return [f"The answer is {accepted}.{estimates}", *parse_markdown(self.explanation)]

    def _read(self, text: str) -> Any:
        return self._notation.with_precision(Precision(exact=True)).read(text)

    @property
    def _notation(self) -> Notation[Any]:
        cell = notations.Cell(self.size, self.size, may_pass=True)
        items: dict[str, Notation[Any]] = {
            "words": notations.Phrase(),
            "number": notations.Number(infinite=True),
            "count": notations.Count(),
            "formula": notations.Formula(self.variable, {self.variable: fixed_range(self.range)}),
            "yes-no": notations.YES_NO,
            "outcome": notations.OUTCOME,
            "cell": cell,
            "heap-move": notations.Take(()),
            "edge": notations.Edge(self.labels),
            "and-or": notations.AndOr(cell),
            "tree": notations.MoveTree(cell),
        }
        item = items[self.notation]
        if self.factor:
            return Estimate(item, self.factor)
        shapes: dict[str, Notation[Any]] = {
            "list": (Phrases if self.notation == "words" else ListOf)(item, self.length),
            "set": (PhraseSet if self.notation == "words" else SetOf)(item),
            "labelled": Labelled(item, self.labels),
        }
        return shapes.get(self.shape, item)
