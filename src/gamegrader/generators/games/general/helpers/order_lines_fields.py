"""What an instructor writes for `general.order-lines`: the lines, and which must come before which."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from graphlib import CycleError
from itertools import pairwise
from math import factorial, prod
from string import ascii_uppercase
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import Markdown, parse_markdown
from gamegrader.generators.games.general.helpers.letters import ORDER, Letters, check_order
from gamegrader.generators.games.general.order_notation import LineOrder
from gamegrader.solvers import dependencies

MOST_READINGS = 720
"""Lines that read the same are tried in every arrangement, so their number is limited."""


def _split_lines(given: object) -> object:
    return [line for line in given.splitlines() if line.strip()] if isinstance(given, str) else given


Lines = Annotated[
    tuple[Annotated[str, Field(max_length=2000)], ...],
    Field(min_length=2, max_length=26),
    BeforeValidator(_split_lines, json_schema_input_type=str | list[str]),
]


def _places(letters: Sequence[str], lines: Sequence[str]) -> list[int]:
    known = list(ascii_uppercase[: len(lines)])
    for letter in letters:
        if letter not in known:
            raise ValueError(f"there is no line “{letter[:20]}”: they are lettered from A to {known[-1]}")
    return [known.index(letter) for letter in letters]


def _graph(
    lines: Sequence[str], distractors: Letters, needs: Mapping[str, Letters] | None
) -> dependencies.Needs:
    kept = [line for line in range(len(lines)) if ascii_uppercase[line] not in distractors]
    if needs is None:
        return {kept[0]: [], **{line: [before] for before, line in pairwise(kept)}}
    return {line: _places(needs.get(ascii_uppercase[line], ()), lines) for line in kept}


class OrderLinesFields(Problem):
    text: Markdown = Field(description="The question.", examples=["Put the proof in order."])
    code: bool = Field(False, description="Show the lines as code, with their indentation, not as Markdown.")
    lines: Lines = Field(
        description="All the lines, distractors too: a list, or one text that is split at its line breaks.",
        examples=[["Select a leaf.", "Expand it.", "Play a game out.", "Back up the result."]],
    )
    use_all: bool = Field(
        True,
        description="Tell students that every line is used. By default, true unless there are distractors.",
    )
    distractors: Letters = Field((), description="The lines that do not belong, by letter.", examples=["E F"])
    needs: dict[str, Letters] | None = Field(
        None,
        description="For a line, those that must come before it. If this is given, nothing else constrains "
        "the order; if not, each line needs the one before, distractors aside.",
        examples=[{"C": "A B", "D": "C"}],
    )
    explanation: Markdown = Field("", description="Shown with the answer, once that may be seen.")
    order: str = Field("", description=ORDER)

    @model_validator(mode="before")
    @classmethod
    def settle_use_all(cls, data: Any) -> Any:
        """Store the default, so that correcting the distractors does not change what students were told."""
        return {"use_all": not data.get("distractors"), **data} if isinstance(data, dict) else data

    @field_validator("lines")
    @classmethod
    def check_lines(cls, lines: Lines, info: ValidationInfo) -> Lines:
        is_code = info.data.get("code")
        lines = tuple(line.rstrip().lstrip("\r\n" if is_code else None) for line in lines)
        for letter, line in zip(ascii_uppercase, lines, strict=False):
            if not (line if is_code else parse_markdown(line)):
                raise ValueError(f"line {letter} is empty")
        if prod(factorial(lines.count(line)) for line in set(lines)) > MOST_READINGS:
            raise ValueError("too many lines read the same: join some of them to their neighbours")
        return lines

    @field_validator("distractors")
    @classmethod
    def check_distractors(cls, distractors: Letters, info: ValidationInfo) -> Letters:
        if (lines := info.data.get("lines")) and len(lines) - len(_places(distractors, lines)) < 2:
            raise ValueError("at least two lines must belong")
        if distractors and info.data.get("use_all"):
            raise ValueError("with “use_all”, students are told that every line belongs")
        return distractors

    @field_validator("needs")
    @classmethod
    def check_needs(cls, given: dict[str, Letters] | None, info: ValidationInfo) -> dict[str, Letters] | None:
        if given is None or not {"lines", "distractors"} <= info.data.keys():
            return given
        lines, distractors = info.data["lines"], info.data["distractors"]
        needs = {letter.upper(): needed for letter, needed in given.items()}
        if len(needs) < len(given):
            raise ValueError("a line is listed twice")
        named = [letter for line, needed in needs.items() for letter in (line, *needed)]
        _places(named, lines)
        if stray := [letter for letter in named if letter in distractors]:
            raise ValueError(f"line {stray[0]} is a distractor, so it has no place in the order")
        try:
            dependencies.closure(_graph(lines, distractors, needs))
        except CycleError as error:
            circle = " needs ".join(ascii_uppercase[line] for line in reversed(error.args[1]))
            raise ValueError(f"no order is possible, since {circle}") from None
        return needs

    @field_validator("order")
    @classmethod
    def check_shuffle(cls, order: str, info: ValidationInfo) -> str:
        return check_order(order, len(info.data.get("lines", ())))

    @cached_property
    def graph(self) -> dependencies.Needs:
        return _graph(self.lines, self.distractors, self.needs)

    @cached_property
    def before(self) -> dict[int, frozenset[int]]:
        """For each line that belongs, all that must come before it."""
        return dependencies.closure(self.graph)

    @property
    def copies(self) -> list[list[int]]:
        """The groups of lines that read the same."""
        repeated = dict.fromkeys(text for text in self.lines if self.lines.count(text) > 1)
        return [[line for line, text in enumerate(self.lines) if text == copy] for copy in repeated]

    @property
    def notation(self) -> LineOrder:
        shown = _places(self.order, self.lines) or range(len(self.lines))
        return LineOrder(tuple(shown), tuple(map(self.lines.index, self.lines)), self.use_all)
