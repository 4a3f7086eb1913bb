"""Undoing what a word processor, a phone, a chat or a spreadsheet does to code. Strings are left alone."""

import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

from gamegrader.generators.code.syntax import STRING
from gamegrader.generators.notation import Unreadable

Value = TypeVar("Value")

_SIGNS = {"−": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "∞": "inf", "ˆ": "^"}
_CURLY_STRING = r"['‘’][^'‘’\n]*['‘’]|[\"“”„][^\"“”\n]*[\"“”]"
_DROPPED = r"#[^\r\n]*|```(?:python3?|py)\b|`"
_DAMAGE = re.compile(
    rf"(?P<string>{STRING})|(?P<curly>{_CURLY_STRING})|{_DROPPED}|(?P<newline>\r\n?|[\u2028\u2029\x85])"
    r"|(?P<sign>[^\0-~])"
)


def repaired(raw: str) -> str:
    """The text with curly quotes, look-alike signs and line ends made plain, and comments dropped."""
    return _DAMAGE.sub(_repair, raw)


def read_repaired(raw: str, read: Callable[[str], Value]) -> Value:
    """What `read` makes of the repaired text. A fault points into `raw`."""
    faults = []
    # A first quote may be the one with which a spreadsheet marks text.
    for start in (0, 1) if raw.startswith("'") else (0,):
        try:
            return read(repaired(raw[start:]))
        except Unreadable as fault:
            faults.append(Unreadable(fault.reason, start + _place_before_repair(raw[start:], fault.at)))
    raise max(faults, key=lambda fault: fault.at)


def same_place(text: str, at: int, other: str) -> int:
    """The index in `other` that matches `at` in `text`, where the two differ only in white space."""
    visible = [index for index, character in enumerate(other) if not character.isspace()]
    count = len("".join(text[:at].split()))
    if text[at : at + 1].strip() and count < len(visible):
        return visible[count]
    return visible[min(count, len(visible)) - 1] + 1 if count and visible else 0


def _repair(match: re.Match[str]) -> str:
    if match["string"]:
        return match[0].replace("\r\n", "\n").replace("\r", "\n")
    if match["curly"]:
        quote = "'" if match[0][0] in "'‘’" else '"'
        return quote + match[0][1:-1] + quote
    return "\n" if match["newline"] else _plain(match[0]) if match["sign"] else ""


def _plain(character: str) -> str:
    if unicodedata.decomposition(character).startswith("<wide>"):
        return unicodedata.normalize("NFKC", character)
    by_category = {"Cf": "", "Zs": " ", "Pd": "-"}.get(unicodedata.category(character), character)
    return _SIGNS.get(character, by_category)


def _place_before_repair(raw: str, at: int) -> int:
    for match in _DAMAGE.finditer(raw):
        if at < match.start() + (length := len(_repair(match))):
            return min(at, match.end() - 1)
        at += len(match[0]) - length
    return at
