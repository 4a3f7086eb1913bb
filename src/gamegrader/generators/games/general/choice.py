from dataclasses import dataclass, replace
from random import Random
from string import ascii_uppercase
from typing import Self

from pydantic import Field, model_validator

from gamegrader.generators import RIGHT, Part, Problem, Verdict, mark_set, part, wrong
from gamegrader.generators.documents import Document, Markdown, parse_markdown
from gamegrader.generators.games.general.letters import Letters
from gamegrader.generators.notation import SetOf, Word


@dataclass(frozen=True)
class Letter(Word):
    """An option, typed as the letter that this student sees and known by the one that it has in the file."""

    in_file: str = ""

    def identity(self, value: str) -> str:
        return self.in_file[ascii_uppercase.index(value)]


class Choice(Problem):
    """Choose one option, or all that apply.

    There is one attempt. With `multiple`, the answer earns partial credit as a set.
    """

    name = "general.choice"
    key_fields = ("answer", "explanation")
    word_fields = ("text", "explanation")
    mistakes = {
        "wrong-choice": "A choice that is not right.",
    }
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
    choices: tuple[Markdown, ...] = Field(
        min_length=2, max_length=26, description="What there is to choose from."
    )
    answer: Letters = Field(
        description="The right choices, lettered from A as listed. Without `multiple`, any one will do."
    )
    multiple: bool = Field(False, description="Ask for all that apply, with partial credit.")
    shuffle: bool = Field(True, description="Give each student the choices in an order of their own.")
    explanation: Markdown = Field("", description="Shown with the answer, once that may be seen.")
    order: str = Field("", description="Set when it is issued: the file's letters in this student's order.")

    @model_validator(mode="after")
    def check_letters(self) -> Self:
        letters = ascii_uppercase[: len(self.choices)]
        if not set(self.answer) <= set(letters) or not (self.answer or self.multiple):
            raise ValueError(f"the answer is given by letter, from A to {letters[-1]}")
        if self.order and sorted(self.order) != list(letters):
            raise ValueError(f"the order has each letter from A to {letters[-1]} once")
        return self

    def personalised(self, rng: Random) -> Self:
        order = "".join(rng.sample(self._order, len(self.choices)))
        return self.model_copy(update={"order": order}) if self.shuffle else self

    def canonical(self) -> object:
        return self.model_dump(mode="json", exclude={"order"})

    def statement(self) -> Document:
        choices = [self.choices[ascii_uppercase.index(letter)] for letter in self._order]
        lettered = [
            parse_markdown(f"**{letter}.**\n{text}")
            for letter, text in zip(self._shown, choices, strict=True)
        ]
        return [*parse_markdown(self.text), *(block for blocks in lettered for block in blocks)]

    @part("answer")
    def ask_answer(self) -> Part[str] | Part[frozenset[str]]:
        letter, refuted = Letter(dict.fromkeys(self._shown, ()), self._order), "That is not the right choice."

        def mark_one(given: str, _: str) -> Verdict:
            return RIGHT if given in self._right else wrong("wrong-choice", refuted, feedback=self.solution())

        def mark_many(given: frozenset[str], key: frozenset[str]) -> Verdict:
            verdict = mark_set(SetOf(letter), given, key, lambda _: wrong("wrong-choice"), len(self.choices))
            # With so few choices, refuting any one of them would lead to the key.
            return verdict if given == key else replace(verdict, hint=[refuted], feedback=self.solution())

        if self.multiple:
            key = frozenset(self._right)
            return Part("Choose all that apply.", SetOf(letter), lambda: key, mark_many, one_attempt=True)
        return Part("Choose one.", letter, lambda: self._right[0], mark_one)

    def solution(self) -> Document:
        right = (", " if self.multiple else " or ").join(self._right) or "none of them"
        return [f"The answer is {right}.", *parse_markdown(self.explanation)]

    @property
    def _shown(self) -> str:
        return ascii_uppercase[: len(self.choices)]

    @property
    def _order(self) -> str:
        return self.order or self._shown

    @property
    def _right(self) -> list[str]:
        return [shown for shown, own in zip(self._shown, self._order, strict=True) if own in self.answer]
