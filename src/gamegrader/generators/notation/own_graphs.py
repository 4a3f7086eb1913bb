"""A graph that a student makes up, with their own names for its nodes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, product, zip_longest
from random import Random
from string import ascii_uppercase

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.normalise import Keep
from gamegrader.generators.notation.typed import Typed

Edges = tuple[tuple[str, str], ...]

MOST_EDGES = 1_000

_NAME = r"\w{1,20}'{0,3}"
_ARROW = r"-{1,3}>|=>|[>:=]|-{1,2}|\bto\b"
_TITLE = (
    r"^(?i:(?:(?:my|the) )?(?:edges|edge list|graph|tree|dag|answer|counterexample)(?: ?[:=]| is| are))\s*"
)
_PAIR = rf"[(\[{{] ?({_NAME}) ?, ?({_NAME}) ?[)\]}}]"
_TOO_MANY = f"A graph may have {MOST_EDGES:,} edges at most."
_TWO_WAYS = "This can be read in two ways: put a semicolon after each node's children."


def letters() -> Iterator[str]:
    return ("".join(name) for length in count(1) for name in product(ascii_uppercase, repeat=length))


def roots(edges: Edges) -> list[str]:
    heads = {head for _, head in edges}
    return list(dict.fromkeys(tail for tail, _ in edges if tail not in heads))


@dataclass(frozen=True)
class OwnGraph(Notation[Edges]):
    """Edges, lists of children, or nested brackets. Whether it is a tree, or acyclic, is for the checker."""

    tree: bool = False
    """Whether a tree is asked for. Brackets then need no names, and a name used twice is two nodes."""

    keep = Keep.NAME | Keep.CASE
    multiline = True

    @property
    def form(self) -> str:
        brackets = "[[x, x], x]" if self.tree else "A(B(D), C)"
        return (
            f"edges, as in A->B, A->C; or each node's children, as in A: B C; B: D; or brackets, {brackets}"
        )

    def parse(self, typed: Typed) -> Edges:
        typed = typed.replace(rf"([\"'])({_NAME}?)\1", lambda quoted: quoted[2]).replace("\t", " ")
        typed = typed.replace(_TITLE, "").replace(r"^\w{1,20} ?= ?(?=[(\[{](?:[^=]|=>)*\Z)", "")
        typed = typed.replace(r"(?m)^ *(?:[-*•]|\d{1,3}[.)]) +", "").replace(r"\band\b", ",")
        typed.check_brackets()
        has_arrows = re.search(_ARROW, typed.text)
        edges = tuple(dict.fromkeys(_arrows(typed) if has_arrows else self._brackets(typed)))
        if not edges:
            raise typed.unreadable("There is no edge here.")
        if len(edges) > MOST_EDGES:
            raise typed.unreadable(_TOO_MANY)
        # `a` and `A` are two nodes, unless the graph only holds together when they are one.
        folded = tuple(dict.fromkeys((tail.upper(), head.upper()) for tail, head in edges))
        return folded if len(roots(edges)) > 1 and len(roots(folded)) == 1 else edges

    def write(self, value: Edges) -> str:
        return ", ".join(map("->".join, value))

    def identity(self, value: Edges) -> str:
        return self.write(tuple(sorted(value)))

    def guess(self, rng: Random) -> Edges:
        names = ascii_uppercase[: rng.randint(3, 12)]
        return tuple((rng.choice(names[:place]), names[place]) for place in range(1, len(names)))

    def _brackets(self, typed: Typed) -> Edges:
        pairs = tuple(re.findall(_PAIR, typed.text))
        if pairs and re.fullmatch(r"[(\[{]?[\s,;]*[)\]}]?", re.sub(_PAIR, "", typed.text)):
            is_one_tree = len(roots(pairs)) == 1 and len({head for _, head in pairs}) == len(pairs)
            if is_one_tree or not self.tree:
                return pairs
        return self._nested(typed)

    def _nested(self, typed: Typed) -> Edges:
        """`A(B, C)` names every node, and `[x, [x, x]]` no inner one."""
        names, above, open_nodes = list[str](), list[int](), [-1]
        is_named, first_names = list[bool](), list[str]()
        for token in re.finditer(
            rf"({_NAME}|[*.?•])?(?: ?([(\[{{]))|({_NAME}(?!\w)|[*.?•])|[^\s,;]", typed.text
        ):
            if token[0] in ")]}":
                open_nodes.pop()
                continue
            if not (token[2] or token[3]) or (names and len(open_nodes) == 1):
                raise typed.unexpected(token.start())
            if token[3] and above and open_nodes[-1] == len(names) - 1:
                first_names.append(token[3])
            names.append(token[1] or token[3] or "")
            above.append(open_nodes[-1])
            if token[2]:
                is_named.append(bool(token[1]))
                open_nodes.append(len(names) - 1)
        is_lisp = not any(is_named) and len(set(first_names)) == len(is_named) > 1
        if is_lisp or (not all(is_named) and (any(is_named) or not self.tree)):
            raise typed.unreadable(
                "Put each inner node's name just before the bracket that holds its children."
            )
        are_usable = all(re.fullmatch(_NAME, name) for name in names)
        if self.tree and not (are_usable and len(set(names)) == len(names)):
            names = [letter for letter, _ in zip(letters(), names, strict=False)]
        elif not are_usable:
            raise typed.unreadable("Give every node a name.")
        return tuple((names[parent], name) for parent, name in zip(above[1:], names[1:], strict=True))


def _arrows(typed: Typed) -> Edges:
    if note := re.search(
        r"(?i)\b(?:leaves|leaf|nodes|vertices) ?[:=]|[:=] ?leaf(?= ?(?:[\n;,]|\Z))", typed.text
    ):
        raise typed.unreadable("Give only the edges: a leaf needs no entry of its own.", note.start())
    # `root: A` may only say which node the root is.
    if note := re.search(r"(?i)\broot ?[:=] ?\w+(?:[\n;]|\Z)", typed.text):
        raise typed.unreadable("Leave this out or, if it is an edge, write it with an arrow.", note.start())
    typed = typed.replace(r"(?m)(?<=:) ?-(?= ?(?:;|$))|\.$", "").replace(r"\. ", "; ")
    typed = typed.unwrapped().replace(
        rf"[(\[] ?({_NAME} ?(?:{_ARROW}) ?{_NAME}) ?[)\]]", lambda edge: f"{edge[1]};"
    )
    edges: list[tuple[str, str]] = []
    unsure: dict[str, Typed] = {}
    for line in re.finditer(r"[^;\n]*[^;\s,][^;\n]*", typed.text):
        text = typed[slice(*line.span())]
        arrows = list(re.finditer(_ARROW, text.text))
        if not arrows:
            raise text.unreadable("This is not an edge.")
        tails = _names(text[: arrows[0].start()], spaced=False)
        for arrow, following in zip_longest(arrows, arrows[1:]):
            piece = text[arrow.end() : following and following.start()].strip()
            # The last name before the next arrow starts a new list, unless it is the only one: A->B->C.
            last = re.search(rf"(?:,|(?<=[\w')\]}}]) )\s*({_NAME})\Z", piece.text) if following else None
            heads = _names(piece[: last.start()] if last else piece, spaced=True)
            if not tails or (following and not last and not (heads and arrow[0] not in ":=")):
                raise text.unexpected(arrow.start())
            if last and len(heads) > 1 and piece.text[last.start() - 1] not in ")]}":
                # In A->B, C, D->E, an earlier node C might be a second parent of E.
                is_earlier = any(heads[-1] in edge for edge in edges)
                if is_earlier and arrow[0] not in ":=":
                    raise piece.unreadable(_TWO_WAYS, last.start())
            if last and last[0] == f",{last[1]}":
                unsure[last[1]] = piece
            if len(edges) + len(tails) * len(heads) > MOST_EDGES:
                raise text.unreadable(_TOO_MANY)
            edges += product(tails, heads)
            tails = [last[1]] if last else heads
    # A->B,C->D is two separate edges, or a diamond.
    if len(tops := roots(tuple(edges))) > 1 and (loose := [top for top in tops if top in unsure]):
        raise unsure[loose[0]].unreadable(_TWO_WAYS)
    # `A: BC; B: D; C: D` has its children run together.
    if len(tops) > 1 and any(top in head and head.isalpha() for _, head in edges for top in tops[1:]):
        raise typed.unreadable("Put a space or a comma between the names of two nodes.")
    return tuple(edges)


def _names(typed: Typed, spaced: bool) -> list[str]:
    """A list of nodes. Spaces alone part only short names, so that a sentence is not read as a graph."""
    typed = typed.strip(" ,").unwrapped()
    if re.fullmatch(r"(?i)none|nothing|∅", typed.text):
        return []
    names = list(re.finditer(r"[^ ,]+", typed.text))
    for before, name in zip([None, *names], names, strict=False):
        is_spaced = before and "," not in typed.text[before.end() : name.start()]
        is_prose = is_spaced and (not spaced or re.fullmatch("[a-z]{2,}", name[0]))
        if is_prose or not re.fullmatch(_NAME, name[0]):
            raise typed.unexpected(name.start())
    if len({name[0] for name in names}) < len(names):
        raise typed.unreadable("Give each of these nodes a name of its own.")
    return [name[0] for name in names]
