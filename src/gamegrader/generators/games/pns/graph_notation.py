"""A graph that a student makes up, as an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise, product
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from gamegrader.generators.documents import Document
from gamegrader.generators.notation import Notation, Token, Unreadable, Widget, before_token, plain_match

Edges = tuple[tuple[str, str], ...]

MOST_EDGES = 1_000

_TOO_MANY = f"A graph may have {MOST_EDGES:,} edges at most."
_TWO_WAYS = "This can be read in two ways: put a semicolon after each node's children."

_prose = before_token(lambda token: token.kind == "word" and token.cased.islower() and len(token.text) > 1)


class _Chain(NamedTuple):
    """`A -> B, C`: each group of nodes leads to all of the next."""

    groups: tuple[tuple[str, ...], ...]
    tokens: list[Token]


class _Node(NamedTuple):
    """Of a tree in brackets. A leaf has None for children."""

    name: str
    children: tuple["_Node", ...] | None = None


def _name(tokens: list[Token]) -> str:
    return "".join(token.cased for token in tokens)


def _unnamed(tokens: list[Token]) -> list[_Node]:
    return [_Node("")] * len(tokens[0].cased)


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

    multiline = True
    syntax = r"""
        value: (title "\n"? | !title)
            (pairs if _are_edges / &(name? "(|[|{") node -> _nested / lines -> _linked) -> _graph
        title: "my|the"? "edges|edge list|graph|tree|dag|answer|counterexample" ":|=|is|are"
        pairs: wrapped(some(bracketed(name "," name) -> collected, ",|;|\n"*))
        node: (name !"(|[|{" | (name | => '') bracketed(",|;|\n"* (child ",|;|\n"*)* -> collected)) -> _Node
        child: node | with_tokens(drop(like('[*.?•^]+'))) -> _unnamed
        lines: wrapped(some(line, ","? ";|.|\n" ";|.|\n"*))
        # Nodes may share their children only at the start of a line, where they are no one's children.
        line: (bullet | line_start drop(numbering) spaced)? !("root" ":|=" name (";|\n" | at_end))
            chain(some(name, comma) | group) ((comma | spaced | "\t") chain(one))* -> collected
        chain(tails): wrapped(with_tokens(tails children -> collected) -> _Chain)
        children: (arrow (one | group) &arrow)* arrow heads
            | (":" | "=" !integer) (heads | "-|none|nothing|∅"? &(",|;|.|\n|}" | at_end) -> collected)
        heads: some(name !(arrow | ":|="), and) | group
        group: bracketed(some(name, and) | -> collected)
        one: name -> collected
        arrow: "->|>|-|--|to"
        comma: ",|and|, and"
        # Spaces alone part only short names, so that a sentence is not read as a graph.
        and: comma | (spaced | "\t") !_prose
        name: (with_tokens(plain (tight "'")*) | quote with_tokens(plain) quote) -> _name
        plain: !"and|to|none|nothing|leaf|leaves|nodes|vertices" drop(some(like('\w{1,20}'), tight))
        guarded: like('\w\w?') (arrow | ":" name !(arrow | ":|=") | "(")
        another: name (arrow | ":|=")
        qualifiers: "leaf|leaves|root|nodes|vertices"
    """

    @property
    def form(self) -> str:
        brackets = "[[x, x], x]" if self.tree else "A(B(D), C)"
        return (
            f"edges, as in A->B, A->C; or each node's children, as in A: B C; B: D; or brackets, {brackets}"
        )

    def read_plain(self, text: str) -> Edges:
        plain_match("[A-Z]->[A-Z](, [A-Z]->[A-Z])*", text)
        return _graph(tuple((edge[0], edge[-1]) for edge in text.split(", ")))

    def _are_edges(self, pairs: Edges) -> bool:
        return not self.tree or (len(roots(pairs)) == 1 and len({head for _, head in pairs}) == len(pairs))

    def write(self, value: Edges) -> str:
        return ", ".join(map("->".join, value))

    def identity(self, value: Edges) -> str:
        return self.write(tuple(sorted(value)))

    def guess(self, rng: Random) -> Edges:
        names = ascii_uppercase[: rng.randint(3, 12)]
        return tuple((rng.choice(names[:place]), names[place]) for place in range(1, len(names)))

    def _nested(self, root: _Node) -> Edges:
        """`A(B, C)` names every node, and `[x, [x, x]]` no inner one."""
        nodes = list(_preorder(root))
        names, inner = [node.name for node in nodes], [node for node in nodes if node.children is not None]
        firsts = {
            node.children[0].name for node in inner if node.children and node.children[0].children is None
        }
        is_named = [bool(node.name) for node in inner]
        is_lisp = not any(is_named) and len(firsts) == len(inner) > 1
        if is_lisp or (not all(is_named) and (any(is_named) or not self.tree)):
            raise Unreadable("Put each inner node's name just before the bracket that holds its children.")
        if self.tree and not (all(names) and len(set(names)) == len(names)):
            names = [letter for letter, _ in zip(letters(), names, strict=False)]
        elif not all(names):
            raise Unreadable("Give every node a name.")
        return tuple(_edges_below(root, iter(names), None))

    def _linked(self, lines: Sequence[Sequence[_Chain]]) -> Edges:
        edges: list[tuple[str, str]] = []
        unsure = []
        for line in lines:
            for before, (groups, tokens) in zip([None, *line], line, strict=False):
                heads = before.groups[-1] if before and before.tokens[-1].kind != "symbol" else ()
                # In A->B, C, D->E, an earlier node C might be a second parent of E.
                if (
                    before
                    and heads[1:]
                    and before.tokens[1].text == "->"
                    and sum(heads[-1] in edge for edge in edges) > 1
                ):
                    raise Unreadable(_TWO_WAYS, tokens[0].start)
                if heads and not tokens[0].space:
                    unsure.append(groups[0][0])
                if self.tree and any(len(set(group)) < len(group) for group in groups):
                    raise Unreadable("Give each of these nodes a name of its own.", tokens[0].start)
                if len(edges) + sum(len(a) * len(b) for a, b in pairwise(groups)) > MOST_EDGES:
                    raise Unreadable(_TOO_MANY, tokens[0].start)
                edges += (edge for tails, heads in pairwise(groups) for edge in product(tails, heads))
        tops = roots(tuple(edges))
        # A->B,C->D is two separate edges, or a diamond.
        if tops[1:] and set(tops) & set(unsure):
            raise Unreadable(_TWO_WAYS)
        # `A: BC; B: D; C: D` has its children run together.
        if any(top in head and head.isalpha() for _, head in edges for top in tops[1:]):
            raise Unreadable("Put a space or a comma between the names of two nodes.")
        return tuple(edges)

    def widget(self, statement: Document) -> Widget | None:
        return {"kind": "graph", "root": "A"}


def _preorder(node: _Node) -> Iterator[_Node]:
    yield node
    for child in node.children or ():
        yield from _preorder(child)


def _edges_below(node: _Node, names: Iterator[str], parent: str | None) -> Iterator[tuple[str, str]]:
    name = next(names)
    if parent:
        yield parent, name
    for child in node.children or ():
        yield from _edges_below(child, names, name)


def _graph(listed: Edges) -> Edges:
    if not 0 < len(edges := tuple(dict.fromkeys(listed))) <= MOST_EDGES:
        raise Unreadable(_TOO_MANY if edges else "There is no edge here.")
    # `a` and `A` are two nodes, unless the graph only holds together when they are one.
    folded = tuple(dict.fromkeys((tail.upper(), head.upper()) for tail, head in edges))
    return folded if len(roots(edges)) > 1 and len(roots(folded)) == 1 else edges
