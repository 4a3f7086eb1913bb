"""One part of `general.parts`: what an instructor writes, and the question that it is for one student."""

import re
from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from gamegrader.generators import Problem, notation
from gamegrader.generators.algebra import Calculator, Values, spell
from gamegrader.generators.games.general.choice import Choice
from gamegrader.generators.games.general.essay import Essay
from gamegrader.generators.games.general.formula import FormulaQuestion
from gamegrader.generators.games.general.helpers.formula_fields import Domains, Expression, Text, WrongAnswer
from gamegrader.generators.games.general.helpers.formula_parser import check_placeholders, filled
from gamegrader.generators.games.general.short import NotationName, Short
from gamegrader.generators.notation import Constant, face_value

KEY_FIELDS = "answer", "also", "wrong_answers", "explanation"
WORD_FIELDS = "text", "explanation"

_ONLY_FOR = {
    "number": {"wrong_answers", "explanation"},
    "formula": {"wrong_answers", "explanation", "symbols"},
    "short": {"also", "notation", "shape", "explanation"},
    "choice": {"choices", "multiple", "shuffle", "explanation"},
    "essay": set(),
}
_LETTERS = re.compile(r" *([A-Za-z]([ ,]+[A-Za-z])*)? *")


class WrittenPart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(
        pattern="^[a-z][a-z0-9_]{0,19}$",
        description="Its title, and its name in later answers.",
        examples=["total"],
    )
    kind: Literal["number", "formula", "short", "choice", "essay"] = Field(
        "number", description="What it asks for."
    )
    text: Text = Field(min_length=1, description="What it asks.", examples=["How many are there?"])
    weight: int = Field(1, ge=1, le=100, description="Its share of the question's points.")
    choices: tuple[Text, ...] = Field((), max_length=26, description="For a choice, the options.")
    multiple: bool = Field(False, description="Ask for all the choices that apply.")
    shuffle: bool = Field(True, description="Give each student the choices in an order of their own.")
    symbols: Domains = Field({}, description="For a formula, its unknowns and their ranges.")
    notation: NotationName = Field("words", description="For a short answer, how one value is typed.")
    shape: Literal["one", "list", "set"] = Field(
        "one", description="For a short answer, how many values it has."
    )
    answer: Expression = Field("", description="It may use the variables, and earlier numbers by their ids.")
    also: tuple[Expression, ...] = Field((), max_length=30, description="Other short answers that are right.")
    wrong_answers: tuple[WrongAnswer, ...] = Field((), max_length=10, description="Mistakes to recognise.")
    explanation: Text = Field("", description="Shown with the answer, once that may be seen.")

    @field_validator("id")
    @classmethod
    def check_id(cls, name: str) -> str:
        if name == "explain":
            raise ValueError("“explain” is the name of the box for reasoning")
        return name

    @model_validator(mode="after")
    def check_suits_its_kind(self) -> Self:
        for name in sorted(set().union(*_ONLY_FOR.values()) - _ONLY_FOR[self.kind]):
            if getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(f"a part of the kind “{self.kind}” has no “{name}”")
        if self.kind == "formula" and not self.symbols:
            raise ValueError("a formula needs “symbols”")
        return self

    def question(self, stem: FormulaQuestion, earlier: Mapping[str, str], order: str) -> Problem:
        """`earlier` has an expression for the answer to each earlier part that is a number."""

        def calculation(more: Mapping[str, str], **fields: Any) -> FormulaQuestion:
            variables = {**stem.variables, **earlier, **more}
            return FormulaQuestion(variables=variables, values=stem.values, text=self.text, **fields)

        if self.kind in ("number", "formula"):
            return calculation({}, **self.model_dump(include={"answer", *_ONLY_FOR[self.kind]}))
        numbers = calculation({}, answer="0").numbers

        def fill(text: str) -> str:
            check_placeholders(text, numbers)
            return filled(text, numbers, Calculator())

        if self.kind == "essay":
            return Essay(text=fill(self.text), answer=fill(self.answer))
        words = {"text": fill(self.text), "explanation": fill(self.explanation)}
        if self.kind == "short":
            accepted = list(map(fill, (self.answer, *self.also)))
            return Short.model_validate(
                words | {"answer": accepted, "notation": self.notation, "shape": self.shape}
            )
        right = self.answer
        if not _LETTERS.fullmatch(right):
            places = {letter: str(n) for n, letter in enumerate(ascii_uppercase[: len(self.choices)])}
            if both := sorted(places.keys() & stem.variables):
                raise ValueError(f"“{both[0]}” is both a variable and the letter of a choice; rename it")
            by_number = calculation(places, answer=right)
            chosen = str(by_number.work_out(right, by_number.numbers, Calculator()))
            right = next((letter for letter, place in places.items() if place == chosen), "?")
        given = {"answer": right, "choices": list(map(fill, self.choices)), "order": order}
        return Choice.model_validate(words | given | self.model_dump(include={"multiple", "shuffle"}))

    def prompt(self, numbers: Values, order: str) -> str:
        """Its text, and any choices as this student has them lettered."""
        listed = [self.choices[ascii_uppercase.index(letter)] for letter in order] or self.choices
        choices = (f"**{letter}.**\n{text}" for letter, text in zip(ascii_uppercase, listed, strict=False))
        how = ["Choose all that apply."] if self.multiple else []
        return "\n\n".join(filled(text, numbers, Calculator()) for text in (self.text, *how, *choices))

    def names_used(self) -> set[str]:
        """Every word of its answer that could be a name."""
        if self.kind == "essay" or (self.kind == "choice" and _LETTERS.fullmatch(self.answer)):
            return set()
        inside = re.findall(r"\{\{(.*?)\}\}", " ".join((self.answer, *self.also)))
        return set(re.findall(r"[A-Za-z]\w*", " ".join(inside) if self.kind == "short" else self.answer))


def as_expression(number: Constant) -> str:
    """A student's number as an instructor would write it. A decimal is taken at its face value."""
    return spell(number.tree if isinstance(number, notation.Expression) else face_value(number))
