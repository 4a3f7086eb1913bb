"""The names that an instructor may give to rows and columns."""

import re
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from gamegrader.generators.notation import Count, ListOf
from gamegrader.solvers.matrix import OTHER

LONGEST = 20
SIDE_WORDS = {
    "row": ["row", "rows", "top", "up", "upper", "bottom", "down", "lower"],
    "column": ["column", "col", "left", "right"],
}


class Names(NamedTuple):
    """Either may be empty."""

    row: tuple[str, ...] = ()
    column: tuple[str, ...] = ()

    def of(self, side: str) -> tuple[str, ...]:
        return self.row if side == "row" else self.column

    def places(self, side: str) -> dict[str, int]:
        """Counted from 1, by the name as an answer is matched with it."""
        return {_plain(name): place for place, name in enumerate(self.of(side), 1)}

    def words(self, side: str, count: int) -> dict[str, int]:
        """What an answer may call them. Words such as `top` serve where there are no names."""
        foreign = {*SIDE_WORDS[OTHER[side]], *self.places(OTHER[side])}
        ends = ListOf(Count(), count).ends
        return self.places(side) or {word: place for word, place in ends.items() if word not in foreign}

    def check_counts(self, rows: int, columns: int) -> None:
        for side, count in ("row", rows), ("column", columns):
            if len(self.of(side)) not in (0, count):
                raise ValueError(f"{side}_names: give {count}, one for each {side}, or leave them out")


UNNAMED = Names()


def _plain(name: str) -> str:
    return " ".join(name.lower().replace("-", " ").split())


def _checked(names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        # One that began with a digit could be taken for a probability.
        if not re.fullmatch(r"[^\W\d_][^\W_]*([ '-][^\W_]+)*", name) or len(name) > LONGEST:
            raise ValueError(
                f"“{name}” must be up to {LONGEST} letters, digits and spaces, with a letter first"
            )
        if _plain(name) == "none":
            raise ValueError("“none” is an answer, so it cannot be a name")
        if sum(_plain(other) == _plain(name) for other in names) > 1:
            raise ValueError(f"“{name}” is given twice")
    return names


_NameList = Annotated[tuple[str, ...], AfterValidator(_checked)]
RowNames = Annotated[_NameList, Field(description="A name for each row, which answers may use.")]
ColumnNames = Annotated[_NameList, Field(description="A name for each column.")]
