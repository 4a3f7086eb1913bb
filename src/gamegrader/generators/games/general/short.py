"""The problem type `general.short`."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from gamegrader.generators import Part, Problem, Verdict, by_key, mark_set, part, wrong
from gamegrader.generators import notation as notations
from gamegrader.generators.documents import Document, Markdown, parse_markdown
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
)
from gamegrader.solvers import OverBudget

NotationName = Literal[
    "words", "number", "count", "formula", "yes-no", "outcome", "cell", "heap-move", "edge", "and-or", "tree"
]


def _texts(answer: object) -> object:
    return list(map(str, answer)) if isinstance(answer, list | tuple) else [str(answer)]


class Short(Problem):
    """Type a word, a number or a list, which is compared with the accepted answers.

    Equivalent AND/OR expressions are equal, and so are formulas that agree on the whole of `range`.
    A set earns partial credit, which falls to nothing once it has as many wrong elements as the key has
    elements.
    """

    name = "general.short"
    title = "Short answer"
    version = 2
    key_fields = ("answer", "explanation")
    word_fields = ("text", "explanation")
    mistakes = {"not-accepted": "None of the accepted answers."}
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
    length: int | None = Field(
        None, ge=1, le=1000, description="A list's length, if the question states it.", examples=[3]
    )
    labels: tuple[str, ...] = Field((), description="The labels of the values, or the nodes for `edge`.")
    size: int = Field(19, ge=1, le=26, description="The size of the board that cells are on.")
    variable: str = Field("n", pattern="^[a-z]+$", description="The variable in a formula.")
    range: str = Field("2..1000000", description="The values of that variable, as for `general.formula`.")
    explanation: Markdown = Field("", description="Shown with the answer, once that may be seen.")

    @model_validator(mode="after")
    def check_answers(self) -> Self:
        if (self.shape == "labelled" or self.notation == "edge") and not self.labels:
            raise ValueError("this notation needs “labels”")
        if self.shape != "one" and self.notation in ("formula", "and-or", "tree"):
            raise ValueError(f"a {self.notation} answer has the shape “one”")
        for text in self.answer:
            try:
                self._read(text)
            except Unreadable as fault:
                form = self._notation.form
                raise ValueError(f"the answer “{text[:80]}” is not {form}: {fault.reason}") from None
            except OverBudget as error:
                raise ValueError(f"in the answer “{text[:80]}”, {error}") from None
        return self

    def statement(self) -> Document:
        return parse_markdown(self.text)

    @part("answer")
    def ask_answer(self) -> Part[Any]:
        notation = self._notation

        def refute(given: Any, key: Any) -> Verdict:
            verdict = wrong("not-accepted")
            if isinstance(notation, SetOf):
                # The candidates are unknown, so as many wrong elements as right ones earn nothing.
                verdict = mark_set(notation, given, key, lambda _: wrong("not-accepted"), 2 * len(key))
            return replace(verdict, hint=["That is not right."], feedback=self.solution())

        mark = by_key(refute, is_right=notation.same)
        return Part("Your answer:", notation, lambda: self._read(self.answer[0]), mark, accepted=self.answer)

    def solution(self) -> Document:
        accepted = " or ".join(f"`{text}`" for text in self.answer)
        return [f"The answer is {accepted}.", *parse_markdown(self.explanation)]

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
        shapes: dict[str, Notation[Any]] = {
            "list": (Phrases if self.notation == "words" else ListOf)(item, self.length),
            "set": (PhraseSet if self.notation == "words" else SetOf)(item),
            "labelled": Labelled(item, self.labels),
        }
        return shapes.get(self.shape, item)
