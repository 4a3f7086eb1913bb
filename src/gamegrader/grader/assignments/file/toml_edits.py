"""Editing an assignment's TOML, with its comments and layout kept."""

import json
import re
from collections.abc import Mapping, MutableMapping
from datetime import datetime
from typing import Any

import tomlkit
from tomlkit import TOMLDocument
from tomlkit.items import AoT, InlineTable

_NEEDS_ESCAPES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]|'''|'\Z")


def parse(source: str) -> TOMLDocument:
    """Parse for editing. The last line is given its end, in case its question is moved up."""
    return tomlkit.parse(source.replace("\r\n", "\n").removesuffix("\n") + "\n")


def plain(value: Any) -> Any:
    return value.unwrap() if hasattr(value, "unwrap") else value


def spell(value: Any) -> str:
    """A value as TOML. Text with a backslash or a line break goes in single quotes, to keep it as it is."""
    match value:
        case str() if re.search(r"[\\\n\t]", value) and not _NEEDS_ESCAPES.search(value):
            if "\n" in value:
                return f"'''\n{value}'''"
            return f"'''{value}'''" if "'" in value else f"'{value}'"
        case str():
            return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
        case datetime():
            return value.isoformat()
        case dict():
            pairs = (f"{tomlkit.key(k).as_string()} = {spell(v)}" for k, v in value.items() if v is not None)
            return f"{{ {', '.join(pairs)} }}"
        case list():
            return f"[{', '.join(map(spell, value))}]"
    return json.dumps(value, default=str)


def item(value: Any) -> Any:
    return tomlkit.value(spell(plain(value)))


def update(table: MutableMapping[str, Any], changes: Mapping[str, object]) -> None:
    """Sets each key of a table. None removes it."""
    for name, value in changes.items():
        if value is None:
            table.pop(name, None)
        else:
            table[name] = item(value)


def merge(base: str, mine: str, theirs: str) -> str:
    """A three-way merge of two edits of `base`. Where both changed a value, mine stays."""
    if parse(mine).as_string() == parse(base).as_string():
        return theirs
    document = parse(mine)
    _merge_table(parse(base).unwrap(), document, parse(theirs))
    return document.as_string()


def _merge_table(base: Mapping[str, Any], mine: Any, theirs: Any) -> None:
    for name in dict.fromkeys([*theirs, *base]):
        base_value, my_value, their_value = base.get(name), mine.get(name), theirs.get(name)
        if plain(their_value) == base_value:
            continue
        if isinstance(my_value, dict) and isinstance(their_value, dict):
            _merge_table(base_value if isinstance(base_value, dict) else {}, my_value, their_value)
        elif all(map(_holds_tables, (base_value, my_value, their_value))):
            _merge_tables(base_value or [], my_value, their_value)
        elif plain(my_value) == base_value:
            update(mine, {name: their_value})


def _merge_tables(base_list: list[Any], my_list: Any, their_list: Any) -> None:
    base, mine, theirs = map(_by_id, (base_list, my_list, their_list))
    for name in mine.keys() & theirs.keys():
        _merge_table(base.get(name, {}), mine[name], theirs[name])
    # A table that they removed goes, unless I have changed it.
    kept = {name: table for name, table in mine.items() if name in theirs or plain(table) != base.get(name)}
    kept |= {name: table for name, table in theirs.items() if name not in base and name not in mine}
    is_reordered = [name for name in mine if name in base] != [name for name in base if name in mine]
    order = [name for name in dict.fromkeys([*(mine if is_reordered else theirs), *kept]) if name in kept]
    if order != list(mine):
        while my_list:
            my_list.pop()
        for table in (kept[name] for name in order):
            if not isinstance(my_list, AoT):
                my_list.append(item(table))
            else:
                my_list.append(table.unwrap() if isinstance(table, InlineTable) else table)


def _holds_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(inner, dict) for inner in value)


def _by_id(tables: Any) -> dict[object, Any]:
    """Tables by their `id`, as questions and rubric items have, and otherwise by their place."""
    return {plain(table.get("id", place)): table for place, table in enumerate(tables)}
