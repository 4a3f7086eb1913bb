"""Editing an assignment's TOML, with its comments and layout kept."""

import json
import re
from collections.abc import Mapping, MutableMapping
from datetime import datetime
from decimal import Decimal
from typing import Any

import tomlkit
from tomlkit import TOMLDocument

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
            # A short escape before a letter, as in `\ne`, would be taken for LaTeX that lost its backslash.
            escaped = re.sub(r'["\\]', r"\\\g<0>", value)
            return '"{}"'.format(re.sub(r"[\x00-\x1f\x7f]", lambda found: rf"\u{ord(found[0]):04x}", escaped))
        case Decimal() if value.is_finite():
            return str(value)
        case None:
            # TOML has no null. In a list, the types that store one take this for it.
            return '"?"'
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
