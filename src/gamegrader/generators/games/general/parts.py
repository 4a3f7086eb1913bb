"""The problem type `general.parts`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from random import Random
from string import ascii_uppercase
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator

from gamegrader.generators import Part, Problem, StoredField
from gamegrader.generators.algebra import Undefined
from gamegrader.generators.documents import Document
from gamegrader.generators.games.general.choice import Choice
from gamegrader.generators.games.general.formula import FormulaQuestion
from gamegrader.generators.games.general.helpers.examples import NIM_IN_STEPS
from gamegrader.generators.games.general.helpers.formula_fields import Domains, Expression, Text
from gamegrader.generators.games.general.helpers.formula_parser import check_placeholders, is_name
from gamegrader.generators.games.general.helpers.written_part import (
    KEY_FIELDS,
    WORD_FIELDS,
    WrittenPart,
    as_expression,
)
from gamegrader.generators.games.general.short import Short
from gamegrader.generators.notation import Constant
from gamegrader.solvers import OverBudget

# If one of a few draws suits every part, each student all but surely finds one among many more.
TRIAL_DRAWS, DRAWS_FOR_A_STUDENT = 10, 400


class Parts(Problem):
    """Answer several parts about one set of numbers, which are drawn for each student.

    Each part is a number, a formula, a short answer, a choice or an essay, and is marked as that type is.
    A part that is right for the student's own earlier numbers earns full marks.
    [Formula questions](formula-questions.md#questions-in-several-parts) has the syntax.
    """

    name = "general.parts"
    title = "Question in several parts"
    key_fields = ("parts",)
    word_fields = ("text", "parts")
    drawn_fields = ("values",)
    mistakes = {**FormulaQuestion.mistakes, **Short.mistakes, **Choice.mistakes}
    examples = (NIM_IN_STEPS,)

    variables: Domains = Field({}, description="Each name with a list, a range `2..9` or an expression.")
    constraints: tuple[str, ...] = Field((), max_length=30, description="Conditions that every draw meets.")
    text: Text = Field(description="What all the parts are about. `{{a}}` shows a value.")
    parts: tuple[WrittenPart, ...] = Field(min_length=1, max_length=12, description="In the order asked.")
    values: dict[str, Expression] = Field({}, description="This student's values, filled in on publishing.")
    orders: dict[str, str] = Field(
        {}, description="This student's order of choices, filled in on publishing."
    )

    @model_validator(mode="after")
    def check_parts(self) -> Self:
        names = [name.lower() for name in self._stem.variables]
        for index, part in enumerate(self.parts):
            with _blaming("parts", index):
                if part.id in names:
                    raise ValueError(f"“{part.id}” is already the name of a variable or a part")
                if part.kind == "essay" and "essay" in (other.kind for other in self.parts[:index]):
                    raise ValueError("only one part can be an essay; the question's “explain” adds another")
                # These are seen while attempts remain, so they must not show an earlier key.
                for text in (part.text, *part.choices, *(mistake.hint for mistake in part.wrong_answers)):
                    check_placeholders(text, self.variables)
            names.append(part.id)
        self.statement()
        return self

    def personalised(self, rng: Random) -> Self:
        stem = self._suitable_stem(rng, DRAWS_FOR_A_STUDENT)
        shuffled = {p.id: ascii_uppercase[: len(p.choices)] for p in self.parts if p.choices and p.shuffle}
        orders = {name: "".join(rng.sample(letters, len(letters))) for name, letters in shuffled.items()}
        return self.model_validate(self.model_dump() | {"values": stem.values, "orders": orders})

    def canonical(self) -> object:
        return self.model_dump(mode="json", exclude={"orders"})

    @classmethod
    def stored_fields(cls, data: Mapping[str, Any]) -> dict[str, StoredField]:
        fields = super().stored_fields(data)
        for number, part in enumerate(fields.pop("parts").value, 1):
            for name, value in part.items():
                fields[f"parts[{number}].{name}"] = StoredField(
                    value, name in KEY_FIELDS, name in WORD_FIELDS
                )
        return fields

    def own_mistakes(self) -> dict[str, str]:
        return {mistake.code: mistake.hint for part in self.parts for mistake in part.wrong_answers}

    def part_weights(self) -> dict[str, int]:
        return {part.id: part.weight for part in self.parts}

    def parts_by_hand(self) -> frozenset[str]:
        return frozenset(part.id for part in self.parts if part.kind == "essay")

    def statement(self) -> Document:
        return self._drawn.statement()

    def ask(self, name: str) -> Part[Any]:
        if not (part := next((each for each in self.parts if each.id == name), None)):
            return super().ask(name)
        follows = tuple(other for other in self._earlier(part) if other in part.names_used())
        asked = replace(
            _only_part(self._questions[name]),
            prompt=part.prompt(self._drawn.numbers, self.orders.get(name, "")),
        )
        if not follows:
            return asked
        return replace(asked, follows=follows, follow_through=partial(self._follows_on, part, follows))

    def spelled_out(self, part: str, value: Any) -> Document:
        return self._questions[part].spelled_out(part, value)

    def solution(self) -> Document:
        titled = ((name.replace("_", " ").capitalize(), each) for name, each in self._questions.items())
        return [block for title, question in titled for block in (f"**{title}**", *question.solution())]

    def difficulty(self) -> int:
        """The digits to handle, in the values and in the answers."""
        return sum(question.difficulty() for question in self._questions.values())

    def _follows_on(self, part: WrittenPart, names: tuple[str, ...], given: Any, *earlier: Constant) -> bool:
        """Whether the answer is right for the student's own earlier numbers, and not simply right."""
        theirs = dict(zip(names, map(as_expression, earlier), strict=True))
        try:
            asked = _only_part(self._question(self._drawn, part, theirs))
            keys = _keys(asked)
        except (ValueError, Undefined, OverBudget):
            return False
        own = _only_part(self._questions[part.id])
        return _is_right(asked, given, keys) and not _is_right(own, given, _keys(own))

    def _earlier(self, part: WrittenPart) -> dict[str, str]:
        """The key of each number before it. One with a function's name, such as `sum`, cannot be used."""
        return {
            each.id: each.answer
            for each in self.parts[: self.parts.index(part)]
            if each.kind == "number" and is_name(each.id)
        }

    def _question(self, stem: FormulaQuestion, part: WrittenPart, theirs: Mapping[str, str]) -> Problem:
        return part.question(stem, {**self._earlier(part), **theirs}, self.orders.get(part.id, ""))

    @cached_property
    def _stem(self) -> FormulaQuestion:
        return FormulaQuestion(
            **self.model_dump(include={"variables", "constraints", "text", "values"}), answer="0"
        )

    @cached_property
    def _drawn(self) -> FormulaQuestion:
        """The stem with this student's values, or with a sample until the question is published."""
        return self._stem if self.values else self._suitable_stem(Random(0), TRIAL_DRAWS)

    @cached_property
    def _questions(self) -> dict[str, Problem]:
        return dict(self._each_question(self._drawn))

    def _suitable_stem(self, rng: Random, draws: int) -> FormulaQuestion:
        """With values for which every part can be shown and answered."""

        def tried() -> FormulaQuestion:
            for index, (_, question) in enumerate(self._each_question(stem := self._stem.personalised(rng))):
                with _blaming("parts", index):
                    _only_part(question).solve(), question.solution()
            return stem

        for _ in range(draws - 1):
            with suppress(ValidationError):
                return tried()
        return tried()

    def _each_question(self, stem: FormulaQuestion) -> Iterator[tuple[str, Problem]]:
        for index, part in enumerate(self.parts):
            with _blaming("parts", index):
                question = self._question(stem, part, {})
            yield part.id, question


def _only_part(question: Problem) -> Part[Any]:
    return question.ask(next(iter(question.weights)))


def _keys(asked: Part[Any]) -> list[Any]:
    return [*map(asked.notation.read, asked.accepted)] or [asked.solve()]


def _is_right(asked: Part[Any], given: Any, keys: list[Any]) -> bool:
    return any(asked.verdict(asked.notation.snapped(given, key), key, ()).score == 1 for key in keys)


@contextmanager
def _blaming(*place: str | int) -> Iterator[None]:
    """Reports a fault at that place in the instance, and at the field within it if that is known."""
    try:
        yield
    except (ValueError, Undefined, OverBudget) as error:
        first = error.errors()[0] if isinstance(error, ValidationError) else None
        cause = ValueError(first["msg"].removeprefix("Value error, ") if first else error)
        field = [step for step in first["loc"][:1] if step in WrittenPart.model_fields] if first else []
        fault: Any = {"type": "value_error", "loc": (*place, *field), "input": None, "ctx": {"error": cause}}
        raise ValidationError.from_exception_data("general.parts", [fault]) from None
