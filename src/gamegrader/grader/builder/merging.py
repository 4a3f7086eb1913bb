"""The three-way merge of two edits of an assignment's values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gamegrader.grader.support.validation import Path


class Clash(NamedTuple):
    """Both sides changed one value. A table with an `id` is named by it in the path. None is no value."""

    path: Path
    mine: Any
    theirs: Any


@dataclass
class Merge:
    keeps_mine: bool = True
    """Which side wins a clash."""
    clashes: list[Clash] = field(default_factory=list)

    def of(self, base: Any, mine: Any, theirs: Any, path: Path = ()) -> Any:
        if mine in (base, theirs):
            return theirs
        if theirs == base:
            return mine
        if isinstance(mine, dict) and isinstance(theirs, dict) and not _moves_letters(base, mine, theirs):
            return self._tables(base if isinstance(base, dict) else {}, mine, theirs, path)
        sides = base or [], mine, theirs
        if all(map(_has_ids, sides)):
            old, my_tables, their_tables = ({table["id"]: table for table in side} for side in sides)
            return self._lists_by_id(old, my_tables, their_tables, path)
        if all(map(_holds_tables, sides)) and len(set(map(len, sides))) == 1:
            return [self.of(*three, path=(*path, n)) for n, three in enumerate(zip(*sides, strict=True))]
        self.clashes.append(Clash(path, mine, theirs))
        return mine if self.keeps_mine else theirs

    def _tables(self, base: Any, mine: Any, theirs: Any, path: Path) -> dict[str, Any]:
        names = theirs | mine
        merged = {
            name: self.of(base.get(name), mine.get(name), theirs.get(name), (*path, name)) for name in names
        }
        return {name: value for name, value in merged.items() if value is not None}

    def _lists_by_id(self, base: Any, mine: Any, theirs: Any, path: Path) -> list[Any]:
        kept = self._tables(base, mine, theirs, path)
        is_reordered = [name for name in mine if name in base] != [name for name in base if name in mine]
        order = _interleaved(*map(list, (mine, theirs) if is_reordered else (theirs, mine)))
        return [kept[name] for name in order if name in kept]


def _interleaved(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """The first order, with each name that only the second has after the one that it follows there."""
    order = list(first)
    for place, name in enumerate(second):
        if name not in order:
            order.insert(order.index(second[place - 1]) + 1 if place else 0, name)
    return order


def _moves_letters(base: Any, *edits: dict[str, Any]) -> bool:
    """A key names choices and lines by their places, so an edit that moves one is joined to no other."""
    for name in ("choices", "lines") if isinstance(base, dict) else ():
        for new in (edit.get(name) for edit in edits):
            if isinstance(old := base.get(name), list) and isinstance(new, list):
                places = zip(old, new, strict=False)
                if len(new) < len(old) or any(
                    was != now and (now in old or was in new) for was, now in places
                ):
                    return True
    return False


def _holds_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(inner, dict) for inner in value)


def _has_ids(value: Any) -> bool:
    """As questions and rubric items have, unless one is being renamed."""
    ids = [table.get("id") for table in value] if _holds_tables(value) else [None]
    return all(isinstance(name, str) for name in ids) and len(set(ids)) == len(ids)
