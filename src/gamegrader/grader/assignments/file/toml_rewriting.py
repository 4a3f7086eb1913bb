"""Giving an assignment file new values. Its comments, and the text of what is unchanged, stay as they are."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from gamegrader.generators.toml import read_toml
from gamegrader.grader.assignments.file.toml_edits import item, parse, spell

Values = dict[str, Any]

LONGEST_LINE = 80

# The comments straight above a question go where it goes.
_QUESTION = re.compile(r"(?m)^(?:[ \t]*#.*\n){0,100}[ \t]*\[\[[ \t]*question[ \t]*\]\]")


def values_of(source: str) -> Values:
    """A file's values, with exact numbers."""
    return read_toml(source, parse_float=Decimal)


def rewrite(source: str, wanted: Values) -> str:
    source = source.replace("\r\n", "\n")
    (head, settings), *blocks = _split(source)
    if "question" in settings or any(len(values) > 1 for _, values in blocks):
        return _edited(source, wanted)
    texts = {values["question"][0]["id"]: text for text, values in blocks}
    tables = [values["question"][0] for _, values in blocks]
    pieces = [_edited(head, {name: value for name, value in wanted.items() if name != "question"})]
    for question in wanted.get("question", ()):
        gone = (old for old in tables if all(old["id"] != new["id"] for new in wanted["question"]))
        renamed = (texts[old["id"]] for old in gone if old | {"id": question["id"]} == question)
        pieces.append(_edited(texts.get(question["id"]) or next(renamed, ""), {"question": [question]}))
    if "".join(pieces) == source:
        return source
    return "\n".join(piece.rstrip("\n") + "\n" for piece in pieces if piece.strip())


def _split(source: str) -> list[tuple[str, Values]]:
    """The text and the values of the settings, and then of each question."""
    pieces, start = [], 0
    for end in (*(found.start() for found in _QUESTION.finditer(source)), len(source)):
        # A piece does not parse if the heading that ends it is inside a string.
        with suppress(ValueError):
            pieces.append((source[start:end], values_of(source[start:end])))
            start = end
    return pieces


def _edited(text: str, wanted: Values) -> str:
    """tomlkit can garble an unusual layout. The values matter more, so such a piece is written afresh."""
    if (old := values_of(text)) == wanted:
        return text
    with suppress(TOMLKitError, ValueError, KeyError):
        _edit_table(document := parse(text) if text else tomlkit.document(), old, wanted)
        if values_of(edited := document.as_string()) == wanted:
            return edited
    _edit_table(document := tomlkit.document(), {}, wanted)
    return document.as_string()


def _edit_table(table: Any, old: Values, new: Values) -> None:
    for name in old.keys() - new.keys():
        del table[name]
    for name, value in new.items():
        if name not in old or not _edit_in_place(table[name], old[name], value):
            table[name] = (
                _written(name, value) if isinstance(table, Table | tomlkit.TOMLDocument) else item(value)
            )


def _edit_in_place(written: Any, old: Any, new: Any) -> bool:
    """Returns False if the value must be replaced instead."""
    if old == new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        _edit_table(written, old, new)
    elif isinstance(old, list) and isinstance(new, list) and old and new:
        _edit_list(written, old, new)
    else:
        return False
    return True


def _edit_list(written: Any, old: list[Any], new: list[Any]) -> None:
    make = _table if isinstance(written, AoT) else item
    first = next(
        (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )
    old = list(old)
    while len(old) > len(new):
        del written[first], old[first]
    for place in range(first, first + len(new) - len(old)):
        written.insert(place, make(new[place]))
        old.insert(place, new[place])
    for place, value in enumerate(new):
        if not _edit_in_place(written[place], old[place], value):
            written[place] = make(value)


def _written(name: str, value: Any) -> Any:
    """A value of a table that has a heading, laid out as a person would."""
    holds_tables = isinstance(value, list) and value and all(isinstance(inner, dict) for inner in value)
    if holds_tables and name in ("question", "versions"):
        return AoT(list(map(_table, value)))
    if isinstance(value, dict) and name in ("instance", "explain"):
        return _table(value)
    if isinstance(value, list) and len(spell(value)) > LONGEST_LINE:
        return tomlkit.value("[\n{}]".format("".join(f"  {spell(inner)},\n" for inner in value)))
    return item(value)


def _table(values: Values) -> Table:
    _edit_table(table := tomlkit.table(is_super_table=False), {}, values)
    return table
