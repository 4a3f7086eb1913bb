"""The problem type `general.choice`."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from random import Random
from string import ascii_uppercase
from typing import Self

from pydantic import Field, model_validator

from gamegrader.generators import Part, Problem, Verdict, by_key, mark_set, part, wrong
from gamegrader.generators.documents import Document, Markdown, parse_markdown
from gamegrader.generators.games.general.helpers.letters import ORDER, Letters, check_order, lettered
from gamegrader.generators.notation import SetOf, Widget, Word

_WRONG_CHOICE = wrong("wrong-choice", "That is not the right choice.")


@dataclass(frozen=True)
class Letter(Word):
    """A choice, typed as the letter that this student sees and compared by its letter in the file."""

    in_file: str = ""

    def identity(self, value: str) -> str:
        return self.in_file[ascii_uppercase.index(value)]

    def widget(self, statement: Document) -> Widget | None:
        return {"kind": "choices", "letters": self.choices}


class SomeLetters(SetOf[str]):
    def widget(self, statement: Document) -> Widget | None:
        return {"kind": "choices", "letters": self.item.choices, "none": "none"}


class Choice(Problem):
    """Choose one option, or all that apply.

    There is one attempt. With `multiple`, a partly right answer earns partial credit.
    """

    name = "general.choice"
    title = "Multiple choice"
    key_fields = ("answer", "explanation")
    word_fields = ("text", "explanation")
    mistakes = {_WRONG_CHOICE.code: "A choice that is not right."}
    examples = (
        {"text": "Who wins Hex on an empty board?", "choices": ["First", "Second", "Nobody"], "answer": "A"},
        {
            "text": "Which are impartial?",
            "choices": ["Nim", "Go", "Kayles"],
            "answer": "A C",
            "multiple": True,
        },
    )

    text: Markdown = Field(description="The question.")
    choices: tuple[Markdown, ...] = Field(min_length=2, max_length=26, description="The options.")
    answer: Letters = Field(
        description="The right choices, lettered from A as listed. Without `multiple`, any one will do."
    )
    multiple: bool = Field(False, description="Ask for all that apply, with partial credit.")
    shuffle: bool = Field(True, description="Give each student the choices in an order of their own.")
    explanation: Markdown = Field("", description="Shown with the answer, once that may be seen.")
    order: str = Field("", description=ORDER)

    @model_validator(mode="after")
    def check_letters(self) -> Self:
        if not set(self.answer) <= set(self._letters) or not (self.answer or self.multiple):
            raise ValueError(f"the answer is given by letter, from A to {self._letters[-1]}")
        check_order(self.order, len(self.choices))
        return self

    def personalised(self, rng: Random) -> Self:
        order = "".join(rng.sample(self._order, len(self.choices)))
        return self.model_copy(update={"order": order}) if self.shuffle else self

    def canonical(self) -> object:
        return self.model_dump(mode="json", exclude={"order"})

    def statement(self) -> Document:
        return [*parse_markdown(self.text), *self.spelled_out("answer", self._letters)]

    def spelled_out(self, part: str, value: Collection[str]) -> Document:
        choices = [self.choices[ascii_uppercase.index(letter)] for letter in self._order]
        return lettered(pair for pair in zip(self._letters, choices, strict=True) if pair[0] in value)

    @part("answer")
    def ask_answer(self) -> Part[str] | Part[frozenset[str]]:
        letter = Letter(dict.fromkeys(self._letters, ()), self._order)

        def refute_many(given: frozenset[str], key: frozenset[str]) -> Verdict:
            verdict = mark_set(SetOf(letter), given, key, lambda _: _WRONG_CHOICE, len(self.choices))
            # With so few choices, refuting any one of them would lead to the key.
            return replace(verdict, hint=_WRONG_CHOICE.hint, feedback=self.solution())

        if self.multiple:
            key, mark = frozenset(self._right), by_key(refute_many)
            return Part("Choose all that apply.", SomeLetters(letter), lambda: key, mark, one_attempt=True)
        mark = by_key(_WRONG_CHOICE, feedback=self.solution, is_right=lambda given, _: given in self._right)
        return Part("Choose one.", letter, lambda: self._right[0], mark)

    def solution(self) -> Document:
        right = (", " if self.multiple else " or ").join(self._right) or "none of them"
        return [f"The answer is {right}.", *parse_markdown(self.explanation)]

    @property
    def _letters(self) -> str:
        return ascii_uppercase[: len(self.choices)]

    @property
    def _order(self) -> str:
        return self.order or self._letters

    @property
    def _right(self) -> list[str]:
        """The right choices, as this student sees them lettered."""
        return [
            seen for seen, listed in zip(self._letters, self._order, strict=True) if listed in self.answer
        ]
