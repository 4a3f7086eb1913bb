"""Finding the formulas in a text, and leaving prices, code and addresses alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gamegrader.generators.documents.maths.grids import ENVIRONMENTS


class Formula(NamedTuple):
    latex: str
    is_display: bool
    typed: str
    """With its delimiters."""


# No body can hold its own opening delimiter, or else it is short, so a text is scanned in linear time.
# Groups are atomic, since Python before 3.11.5 matches a possessive group wrongly.
_IN_PARAGRAPH = r"(?!\n[ \t\r]*\n)"
_TEXT = r"\\(?:text[a-z]{0,6}|mbox)\{[^{}]*+\}"
_FOUND = re.compile(
    rf"""
      \$\$ (?P<dollars> (?>(?:\\.|\$(?!\$)|[^\\$])+) ) \$\$
    | \\\[ (?P<brackets> (?>(?:\\[^][]|[^\\])+) ) \\\]
    | \\\( (?P<parentheses> (?>(?:{_IN_PARAGRAPH}(?:\\[^()]|[^\\]))+) ) \\\)
    | (?<!\d) \$ (?P<dollar> (?>(?:{_IN_PARAGRAPH}(?:{_TEXT}|\\.|[^\\$])){{1,1000}}) ) \$ (?!\d)
    | \\begin\{{ (?P<name> (?:{"|".join(ENVIRONMENTS)})\*? ) \}}
      (?>(?: (?!\\(?:begin|end)\{{(?P=name)\}}) . )*) \\end\{{(?P=name)\}}
    | (?P<other>
          \\. | https?://[^\s<>|]++
        | ^[ \t>]*+ (?P<fence>`{{3,}}+(?![^\n`]*`)|~{{3,}}+) .*? (?: ^[ \t>]*+(?P=fence)[`~]* | \Z )
        | (?P<ticks>`{{1,3}}+(?!`)) (?>(?:{_IN_PARAGRAPH}(?:[^`]|(?!(?P=ticks)(?!`))`++))*) (?P=ticks)
        | `++
      )
    """,
    re.S | re.M | re.X,
)
_SIGN_OF_MATHS = re.compile(r"\\[a-zA-Z]|[\^_=<>+]")


def split(text: str) -> Iterator[str | Formula]:
    """All of the text, in order."""
    done = at = 0
    while found := _FOUND.search(text, at):
        at = found.end()
        if found["other"]:
            continue
        if not (formula := _formula(found)):
            at = found.start() + (2 if found["dollars"] else 1)
            continue
        yield from filter(None, [text[done : found.start()]])
        yield formula
        done = at
    yield from filter(None, [text[done:]])


def _formula(found: re.Match[str]) -> Formula | None:
    if found["dollar"] and not _is_maths(found["dollar"], found.string[found.end() : found.end() + 1]):
        return None
    # Only a display that starts a line may have a blank line in it.
    starts_a_line = found.string[max(found.start() - 8, 0) : found.start()].rstrip(" \t")[-1:] in ("", "\n")
    if not starts_a_line and not found["name"] and re.search(r"\n[ \t\r]*\n", found[0]):
        return None
    inline, display = found["dollar"] or found["parentheses"], found["dollars"] or found["brackets"]
    latex = inline or display or found[0]
    return Formula(latex, not inline, found[0]) if latex.strip() else None


def _is_maths(between: str, following: str) -> bool:
    """Whether what stands between two dollar signs is a formula, and not what lies between two prices."""
    has_sign = bool(_SIGN_OF_MATHS.search(between))
    if between != between.strip():
        is_price = between[0].isdigit() and not re.search(r"\\[a-zA-Z]", between)
        return (
            (has_sign or len(between.strip()) == 1)
            and not is_price
            and not following.isalpha()
            and following != "\\"
        )
    is_sentence = re.search(r" [A-Za-z]{2,} |\($", between)
    return has_sign or not (between[0].isdigit() and is_sentence)
