"""A short cut past the grammar, for text in the plain form that `write` and the widgets give.

Every stored key and most answers are in that form, and the grammar takes twenty times as long to find that
they have no other meaning. The short cut never refuses a text or leaves anything out: it hands over instead.
"""

import re
from functools import cache

from gamegrader.generators.notation.reader import Unreadable

NATURAL = "(?:0|[1-9][0-9]{0,8})"
LONGEST_PLAIN = 2000
"""No text this short reaches a limit on entries."""

# Between digits, a comma with no space after it may be a decimal mark. One in brackets is inside an entry.
_COMMA = re.compile(r"(?:, |,(?=[A-Za-z]))(?![^(){}]{0,200}+[)}])")
_compiled = cache(re.compile)


class NotPlain(Unreadable):
    """The text is for the grammar to read."""

    def __init__(self) -> None:
        super().__init__("This is not in the plain form.")


def plain_match(pattern: str, text: str) -> re.Match[str]:
    """The pattern's match with the whole text. Raises `NotPlain` if there is none."""
    if match := _compiled(pattern).fullmatch(text):
        return match
    raise NotPlain


def plain_natural(text: str) -> int:
    return int(plain_match(NATURAL, text)[0])


def plain_list(text: str, brackets: str = "()") -> list[str]:
    """The entries between the commas, in a text that may have these brackets round it."""
    is_bracketed = bool(text) and text[0] + text[-1] == brackets
    first, *others = entries = _COMMA.split(text[1:-1] if is_bracketed else text)
    # Alone, a word may be a way to say “none”, and a number in brackets may be arithmetic.
    if not others and ((first[1:] and first.isalpha()) or (is_bracketed and not first[:1].isalpha())):
        raise NotPlain
    return entries
