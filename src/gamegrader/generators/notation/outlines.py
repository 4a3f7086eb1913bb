"""An indented outline, in which each line belongs to the nearest line above that is indented less."""

from typing import NamedTuple

from gamegrader.generators.notation.combinators import longest, refuse
from gamegrader.generators.notation.reader import BRACKETS, MAX_NESTING, Match, Reader, Rule, Unreadable

_TWIGS = ("│", "├", "└", "─")
_BULLETS = ("-", "*", "•", "+")


class MoveLine(NamedTuple):
    """Moves as they were typed: each step has one or more, and the branches follow the last."""

    steps: tuple[tuple[str, ...], ...]
    branches: tuple["MoveLine", ...] = ()


def _indentation(reader: Reader, at: int) -> tuple[int, int]:
    """Of the line that starts here, and where its text starts. The twigs of a drawn tree count as space."""
    width = len(reader.tokens[at].space.expandtabs(4))
    while reader.tokens[at].text in _TWIGS:
        at += 1
        width += 1 + len(reader.tokens[at].space)
    return width, at


def is_level(reader: Reader, at: int) -> list[Match]:
    """Inside brackets, a line must not look like a child of the line above."""
    tokens = reader.tokens
    if tokens[at - 1].text == "\n" and tokens[at - 2].kind != "symbol":
        above = tokens[reader.lines[reader.lines.index(at) - 1] : at]
        if len(tokens[at].space) > len(above[0].space) and not any(token.text in BRACKETS for token in above):
            return refuse("Inside brackets, show a reply by brackets, not by indenting.")(reader, at)
    return [Match(at)]


def _has_star_bullets(reader: Reader, start: int) -> bool:
    """A star that starts a line is a bullet only if every line has one, the same for lines that are level."""
    tokens = reader.tokens
    lines = [_indentation(reader, at) for at in (start, *(at for at in reader.lines if at > start))]
    bullets = [
        (width, tokens[at].text)
        for width, at in lines
        if tokens[at].text in _BULLETS and tokens[at + 1].space
    ]
    is_bulleted = len(bullets) == len(lines) > 1 and len(set(bullets)) == len(dict(bullets))
    if is_bulleted and {mark for _, mark in bullets} == {"*"} and bullets == sorted(set(bullets)):
        raise Unreadable("Is * a bullet here, or every other reply? Use - for a bullet.")
    return is_bulleted


def outline(line: Rule) -> Rule:
    """A `line` of the text gives a tuple of `MoveLine`s. Those indented under it are branches of its last."""

    def match(reader: Reader, at: int) -> list[Match]:
        tokens, bullets = reader.tokens, _BULLETS if _has_star_bullets(reader, at) else ("-", "•", "+")
        levels: list[tuple[int, tuple[MoveLine, ...]]] = []
        done = Match(at)

        def close(deeper_than: int) -> None:
            while levels[1:] and levels[-1][0] > deeper_than:
                (_, below), (width, (*others, last)) = levels.pop(), levels.pop()
                levels.append((width, (*others, MoveLine(last.steps, last.branches + below))))

        while not levels or tokens[done.end].text == "\n":
            width, start = _indentation(reader, done.end + bool(levels))
            start += tokens[start].text in bullets and bool(tokens[start + 1].space)
            if not (lines := longest(line)(reader, start)):
                break
            if not levels or width > levels[-1][0]:
                levels.append((width, ()))
            close(width)
            if width != levels[-1][0] or len(levels) > MAX_NESTING:
                return refuse("This line is not level with any line above it.")(reader, start)
            levels[-1] = width, levels[-1][1] + lines[0].values[0]
            done = done.then(lines[0].giving())
        close(-1)
        return [done.giving(levels[0][1])] if levels else []

    return match
