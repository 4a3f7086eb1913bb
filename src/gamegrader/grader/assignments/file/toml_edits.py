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
    """The last line needs its end, in case its question is moved up."""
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
    """My text, with each change that they made to the base. Where we both changed a value, mine stays."""
    if parse(mine).as_string() == parse(base).as_string():
        return theirs
    document = parse(mine)
    _merge_table(parse(base).unwrap(), document, parse(theirs))
    return document.as_string()


def _merge_table(base: Mapping[str, Any], mine: Any, theirs: Any) -> None:
    for name in dict.fromkeys([*theirs, *base]):
        old, own, new = base.get(name), mine.get(name), theirs.get(name)
        if plain(new) == old:
            continue
        if isinstance(own, dict) and isinstance(new, dict):
            _merge_table(old if isinstance(old, dict) else {}, own, new)
        elif all(map(_holds_tables, (old, own, new))):
            _merge_tables(old or [], own, new)
        elif plain(own) == old:
            update(mine, {name: new})


def _merge_tables(base: list[Any], mine: Any, theirs: Any) -> None:
    old, own, new = map(_by_id, (base, mine, theirs))
    for name in own.keys() & new.keys():
        _merge_table(old.get(name, {}), own[name], new[name])
    # A table that they removed goes, unless I have changed it.
    kept = {name: table for name, table in own.items() if name in new or plain(table) != old.get(name)}
    kept |= {name: table for name, table in new.items() if name not in old and name not in own}
    have_i_moved_any = [name for name in own if name in old] != [name for name in old if name in own]
    order = [name for name in dict.fromkeys([*(own if have_i_moved_any else new), *kept]) if name in kept]
    if order != list(own):
        while mine:
            mine.pop()
        for table in (kept[name] for name in order):
            if not isinstance(mine, AoT):
                mine.append(item(table))
            else:
                mine.append(table.unwrap() if isinstance(table, InlineTable) else table)


def _holds_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(one, dict) for one in value)


def _by_id(tables: Any) -> dict[object, Any]:
    """Questions and rubric items are known by their ids, and any other table by its place."""
    return {plain(table.get("id", place)): table for place, table in enumerate(tables)}
