"""Several sets of cells."""

import re
from dataclasses import dataclass
from itertools import pairwise

from gamegrader.generators.notation.lists import SetOf
from gamegrader.generators.notation.typed import Typed

_NUMBERING = r"(?m)^ *(?:[-*•]|\d{1,3}[.):]) +"
_CELL = r"[a-z]\d+"
_BRACKETED = r"[(\[{][^()\[\]{}]*[)\]}]"
# What can stand between two cells, from what binds them most tightly to what must part them.
_GAPS = (r"| ?(?:&&?|[-*^]|/\\) ?", r"[ \t]+", " and ", r"[ \t]*,[ \t]*(?:and )?", r"(?:[\s,;|+]|or|and)+")
_JOINED, _SPACE, _AND, _COMMA, _BREAK = range(len(_GAPS))
_USE_BRACES = "Put each cell set in braces of its own."


class CellSet(SetOf[str]):
    def write(self, value: frozenset[str]) -> str:
        return f"{{{super().write(value)}}}"


@dataclass(frozen=True)
class CellSets(SetOf[frozenset[str]]):
    """`{a1, b2}, {c1}`, in any brackets; or with none, `a1 b2, c1` or `a1 & b2 | c1` or a set to a line."""

    form = "sets of cells, each in braces, as in {…, …}, {…}"
    multiline = True

    def parse(self, typed: Typed) -> frozenset[frozenset[str]]:
        typed = typed.replace(_NUMBERING, "").replace("[<⟨]", "{").replace("[>⟩]", "}")
        typed = typed.replace(rf"""['"]({_CELL})['"]""", lambda quoted: quoted[1])
        typed.check_brackets()
        if not re.search(_CELL, typed.text):
            return super().parse(typed)
        inner = typed
        while (unwrapped := inner.unwrapped()) is not inner:
            inner = unwrapped
        if re.search(_BRACKETED, inner.text):
            return frozenset(self._bracketed(inner))
        return frozenset(self._bare(inner, is_wrapped=inner is not typed))

    def _bracketed(self, typed: Typed) -> list[frozenset[str]]:
        """A cell outside the brackets is a set of one. An unexpanded expression is no answer."""
        groups, gaps = _pieces(typed, f"{_BRACKETED}|{_CELL}")
        for (before, after), gap in zip(pairwise(groups), gaps, strict=True):
            is_bare = before[0][0].isalpha() or after[0][0].isalpha()
            if (gap == _JOINED and before.end() < after.start()) or (is_bare and gap < _COMMA):
                raise typed.unreadable(_USE_BRACES, before.end())
        return [self._one(typed[group.start() : group.end()]) for group in groups]

    def _bare(self, typed: Typed, is_wrapped: bool) -> list[frozenset[str]]:
        """The tightest kind of gap joins cells, and the others part sets."""
        cells, gaps = _pieces(typed, _CELL)
        kinds = set(gaps)
        if is_wrapped and set(gaps[:-1]) <= {_COMMA} and kinds <= {_AND, _COMMA}:
            return [self._one(typed)]
        # An "and" may end a list, unless it comes too early for that.
        is_and_clear = kinds == {_AND, _COMMA} and _AND in gaps[:-1]
        if kinds == {_COMMA} or ({_AND, _COMMA} <= kinds and not is_and_clear) or {_JOINED, _SPACE} < kinds:
            raise typed.unreadable(f"This can be read in two ways. {_USE_BRACES}")
        joining = min(kinds - {_BREAK}, default=None)
        ends = [at + 1 for at, gap in enumerate(gaps) if gap != joining]
        runs = [cells[start:stop] for start, stop in pairwise([0, *ends, len(cells)])]
        return [self._one(typed[run[0].start() : run[-1].end()]) for run in runs]

    def _one(self, typed: Typed) -> frozenset[str]:
        if choice := re.search(r"[|+]|\bor\b", typed.text):
            raise typed.unreadable("A cell set has no “or” in it.", choice.start())
        return self.item.parse(typed.replace(r"[-^]|/\\", " "))


def _pieces(typed: Typed, pattern: str) -> tuple[list[re.Match[str]], list[int]]:
    """The matches, and the kind of each gap between them."""
    pieces = list(re.finditer(pattern, typed.text))
    if pieces[0].start():
        raise typed.unexpected(0)
    if tail := typed.text[pieces[-1].end() :].lstrip(" \t\n,;"):
        raise typed.unexpected(len(typed.text) - len(tail))
    gaps = []
    for before, after in pairwise(pieces):
        gap = typed.text[before.end() : after.start()]
        if not (kinds := [kind for kind, form in enumerate(_GAPS) if re.fullmatch(form, gap)]):
            raise typed.unreadable(_USE_BRACES, before.end())
        gaps.append(kinds[0])
    return pieces, gaps
