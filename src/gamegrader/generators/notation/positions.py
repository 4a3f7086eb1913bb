"""Nim positions up to order, and graphs of them: `(2,1)->(1,1)`, `21: 11, 2, 1` or `2 1 0 -> 1 1 0`.

A comma can part piles or positions, so the way in which the whole answer is written decides which it does.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.lists import SetOf
from gamegrader.generators.notation.typed import Typed
from gamegrader.solvers.nim_graph import Position, children, position

Step = tuple[Position, Position]

_BRACKETS = "Put brackets round each position, as in (2,1)."
_TITLE = r"^(?:the )?(?:(?:losing|p)(?:[- ](?:positions?|nodes?|states?))?|edges)(?: are:?| is|:)\s*"
_BULLET = r"(?m)^ *(?:\d{1,3}[.)]|[-*•]) +"
_UNIFORM = "|".join(rf"(?:{gap}\d+)+" for gap in (" ?, ?", " ?; ?", " ?[-+|/] ?", " "))
_TUPLE = rf"[(\[{{<⟨] ?\d+(?:{_UNIFORM}),? ?[)\]}}>⟩]"
_JOINED = r"\d+(?:(?: ?\+ ?|[-|/.])\d+)+"
_EMPTY = r"[(\[{<⟨] ?[)\]}>⟩]|[∅ø]|empty\b|end\b"
_SIGNS = {
    ">": r"-+>|=>|[>:]|(?:goes |leads |moves )?to\b",
    "(": r"[(\[{]",
    ")": r"[)\]}]",
    ",": r",\s*|;|and\b|or\b|none\b|nothing\b",
    "\n": r"\n",
    " ": r"[ \t\"']",
}


class _Sign(NamedTuple):
    kind: str
    """`P` for a position, or a key of `_SIGNS`."""
    at: int
    node: Position = ()


@dataclass(frozen=True)
class NimPosition(Notation[Position]):
    piles: Sequence[int]

    form = "a position: its pile sizes in brackets"
    plural_form = "positions (each as its pile sizes in brackets)"

    def parse(self, typed: Typed) -> Position:
        node, *others = self.parse_many(typed, None)
        if others:
            raise typed.unreadable("Give just one position here.")
        return node

    def parse_many(self, typed: Typed, length: int | None) -> list[Position]:
        typed = typed.replace(_TITLE, "").replace(_BULLET, "")
        signs = list(self.scan(typed))
        if arrow := next((sign for sign in signs if sign.kind == ">"), None):
            raise typed.unexpected(arrow.at)
        if not (nodes := [sign.node for sign in signs if sign.kind == "P"]):
            raise typed.unexpected(0)
        return nodes

    def write(self, value: Position) -> str:
        return f"({','.join(map(str, value)) or 0})"

    def guess(self, rng: Random) -> Position:
        return position(rng.randint(0, pile) for pile in self.piles)

    def scan(self, typed: Typed) -> Iterator[_Sign]:
        typed.check_brackets()
        if long := re.search(r"\d{27}", typed.text):
            raise typed.unexpected(long.start())
        bare = self._bare(typed)
        spelling = "|".join(
            [*self._grouped(typed), *filter(None, [bare]), r"[(\[<⟨]\d+,?[)\]>⟩]|\d+", _EMPTY]
        )
        kinds = {"P": spelling, **_SIGNS}
        pattern, at = re.compile("|".join(f"({source})" for source in kinds.values())), 0
        while at < len(typed.text):
            if not (match := pattern.match(typed.text, at)):
                raise typed.unexpected(at)
            kind = list(kinds)[(match.lastindex or 0) - 1]
            if kind == "P":
                # Without brackets, `2,1->2,2->1` could be two edges or a path.
                is_link = re.search(r"> ?\Z", typed.text[max(at - 2, 0) : at]) and re.match(
                    r" ?-+>", typed.text[match.end() : match.end() + 4]
                )
                piles = self._piles(typed[at : match.end()])
                if bare and len(piles) > 1 and (is_link or len(piles) > len(self.piles)):
                    raise typed.unreadable(_BRACKETS, at)
                # Nobody lists a position twice running, so `(0), 2,2` is short of a pair of brackets.
                if (
                    len(self.piles) > 1
                    and re.match(r"([1-9]),\1\b", typed.text[at : at + 4])
                    and len(piles) == 1
                ):
                    raise typed.unreadable(_BRACKETS, at)
                yield _Sign(kind, at, position(piles))
            elif kind != " ":
                yield _Sign(kind, at)
            at = match.end()

    def _has_runs(self, text: str) -> bool:
        """Whether a digit stands for a pile, as in `21`."""
        return max(self.piles) < 10 and bool(re.search(r"\d\d", text))

    def _grouped(self, typed: Typed) -> list[str]:
        """The patterns of a position with several piles. The brackets that they leave only make lists."""
        tuples = list(re.finditer(_TUPLE, typed.text))
        if self._has_runs(typed.text):
            lists = {group[0][0] for group in tuples if self._has_runs(group[0])}
            if unclear := [group for group in tuples if group[0][0] not in lists]:
                raise typed.unreadable("Write every position in the same way.", unclear[0].start())
            return []
        outer = set(re.findall(r"([(\[{])(?=[^()\[\]{}]*[(\[{])", typed.text))
        lists = outer - {group[0][0] for group in tuples[:1]}
        return [f"(?![{re.escape(''.join(sorted(lists)))}]){_TUPLE}" if lists else _TUPLE, _JOINED]

    def _bare(self, typed: Typed) -> str | None:
        """The pattern of a position, if nothing but commas or spaces holds its piles together."""
        text = typed.text
        if len(self.piles) == 1 or self._has_runs(text) or re.search(rf"{_TUPLE}|{_JOINED}|\(\d+\)", text):
            return None
        gaps = [gap for gap in (",", " ") if re.search(rf"\d{gap}\d", text)]
        if len(gaps) > 1:
            raise typed.unreadable(_BRACKETS)
        pattern = rf"\d+(?:{gaps[0] if gaps else ', '}\d+)+"
        # Where some positions have no empty piles written, `2 -> 1,0` may be two edges.
        is_padded = any(re.search(r"\b0\b", piles) for piles in re.findall(pattern, text))
        if is_padded and re.search("[1-9]", re.sub(pattern, "", text)):
            raise typed.unreadable(_BRACKETS)
        return pattern

    def _piles(self, typed: Typed) -> list[int]:
        if self._has_runs(typed.text):
            return list(map(int, re.findall(r"\d", typed.text)))
        if typed.text.isdigit() and len(typed.text) > 1 and int(typed.text) > max(self.piles):
            raise typed.unreadable(_BRACKETS)
        return list(map(int, re.findall(r"\d+", typed.text)))


@dataclass(frozen=True)
class NimEdge(Notation[Step]):
    node: NimPosition

    form = "an edge: a position in brackets, ->, then another"

    def parse(self, typed: Typed) -> Step:
        edge, *others = self.parse_many(typed, None)
        if others:
            raise typed.unreadable("Give just one edge here.")
        return edge

    def parse_many(self, typed: Typed, length: int | None) -> list[Step]:
        typed = typed.replace(_TITLE, "").replace(_BULLET, "")
        signs = list(self.node.scan(typed))
        if re.fullmatch(r"\(?(\(PP\))+\)?", "".join(sign.kind for sign in signs if sign.kind not in ",\n")):
            nodes = [sign.node for sign in signs if sign.kind == "P"]
            return list(zip(nodes[::2], nodes[1::2], strict=True))
        # `0 -> {}` says that the end has no children.
        edges = [edge for edge in _arrows([s for s in signs if s.kind not in "()"], typed) if any(edge)]
        if not edges:
            raise typed.unreadable("There is no edge here.")
        return edges

    def write(self, value: Step) -> str:
        return "->".join(map(self.node.write, value))

    def guess(self, rng: Random) -> Step:
        tail = self.node.guess(rng) or position(self.node.piles)
        return tail, rng.choice(children(tail))


def _arrows(signs: list[_Sign], typed: Typed) -> Iterator[Step]:
    """A position before an arrow is a tail, and the others are heads of the last tail."""
    kinds = "".join(sign.kind for sign in signs)
    tail, is_path, is_inline = None, False, False
    for index, sign in enumerate(signs):
        before, after = kinds[index - 1 : index], kinds[index + 1 : index + 2]
        if sign.kind == ">" and before != "P":
            raise typed.unexpected(sign.at)
        if sign.kind != "P":
            continue
        if tail is not None and before == ">":
            yield tail, sign.node
            is_inline = True
        elif after == ">":
            is_path = is_inline = False
        elif before == "\n" and is_inline and not sign.node:
            continue  # The end, listed on a line of its own.
        elif tail is None or is_path or (before == "\n" and is_inline):
            raise typed.unreadable("Which position leads to this one? Put it and an arrow in front.", sign.at)
        else:
            yield tail, sign.node
        if after == ">":
            tail, is_path = sign.node, before == ">"


@dataclass(frozen=True)
class NimEdges(SetOf[Step]):
    form = "a line for each position: the position in brackets, ->, then those that it leads to"
    multiline = True


def position_set(piles: Sequence[int]) -> SetOf[Position]:
    return _Positions(NimPosition(piles))


@dataclass(frozen=True)
class _Positions(SetOf[Position]):
    def parse(self, typed: Typed) -> frozenset[Position]:
        """`()` and `empty` are the empty position here, not the empty set."""
        return frozenset([()]) if re.fullmatch(r"\( ?\)|empty", typed.text) else super().parse(typed)
