"""Answers about Hex: sets of cells, kinds of connection, games by a book, and a proof tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.notation import (
    OTHERS,
    Branch,
    Forest,
    GameLine,
    ListOf,
    MoveLine,
    MoveTree,
    SetOf,
    Unreadable,
    Widget,
    Word,
    between_commas,
    board_widget,
    fields_widget,
    plain_list,
    plain_match,
)


class CellSet(SetOf[str]):
    def write(self, value: frozenset[str]) -> str:
        return f"{{{super().write(value)}}}"


class CellSets(SetOf[frozenset[str]]):
    """`{a1, b2}, {c1}`, in any brackets; or with none, `a1 b2, c1` or `a1 & b2 | c1` or a set to a line."""

    form = "sets of cells, each in braces, as in {…, …}, {…}"
    multiline = True
    syntax = r"""
        value: none -> frozenset / wrapped(braced) / wrapped(bare)
        # A cell outside the brackets is a set of one. An unexpanded expression is no answer.
        braced: &(start (cell (comma | break) start)* in_braces)
            sets(in_braces in_braces* | cells(never), comma | break | behind(")|]|}|>") "and" &in_braces)
        in_braces: "(|[|{|<" (cells(join | spaced | "and") | cells(join | comma "\n"? | "and|;")) ")|]|}|>"
        # The tightest kind of gap joins cells, and the others part sets. Commas alone could do either.
        bare: sets(cells(comma), break) | sets(cells(never), comma)
            | rare(sets(cells(join), comma | break) | sets(cells(spaced), comma | break))
            | rare(rare(sets(cells(join), spaced | comma | break)))
            | rare(sets(cells("and"), "," !(cell "and" cell at_end) | break))
        sets(x, between): some(start x, between) -> frozenset
        cells(between): some(cell, between) -> frozenset
        cell: quote? another quote?
        start: (bullet | drop(numbering | line_start integer ":"))?
        join: "&|*|·|^|-" | tight
        comma: "," "and"?
        break: ",|;"? (";|\n|or|v|+" | bar bar?) "\n"?
        guarded: item.guarded
        another: item.another
    """

    def read_plain(self, text: str) -> frozenset[frozenset[str]]:
        return frozenset(self.item.read_plain(plain_match(r"\{.*\}", cells)[0]) for cells in plain_list(text))

    def widget(self, statement: Document) -> Widget | None:
        return board_widget("sets", first_figure(statement))


_CONNECTED = "", "connected", " connected", "-connected", "connection", " connection", "-connection"

KIND = Word(
    {
        "full": ("f", "vc", "fc", *(word + end for word in ("full", "fully") for end in _CONNECTED)),
        "semi": ("s", "sc", *(f"semi{end}" for end in _CONNECTED)),
        "none": ("n", "no", "nc", "neither", "no connection", "not connected", "unconnected", "disconnected"),
    }
)


@dataclass(frozen=True)
class PairKinds(ListOf[str]):
    """In order, `full, none`; or each after its pair's number or cells, `b2-c3: none, 1: full`."""

    pairs: Sequence[tuple[str, str]] = ()

    syntax = r"""
        entry: labelled(label, beside | ".", item)
        label: rank("pair"? (wrapped(cells) | integer | agreed(integer ".|:|)"? wrapped(cells))))
        cells: letter digits "-|,|/|&|->|<->|and|to"? letter digits -> _place
        guarded: item | letter digits
    """
    read_plain = ListOf.read_plain

    def _place(self, *parts: str) -> int:
        for place, pair in enumerate(self.pairs, 1):
            if {"".join(parts[:2]), "".join(parts[2:])} == set(pair):
                return place
        raise Unreadable("This is not one of the pairs.")

    def write(self, value: Sequence[str]) -> str:
        return ", ".join(value)

    def widget(self, statement: Document) -> Widget | None:
        names = [" and ".join(pair) for pair in self.pairs]
        fields = fields_widget(names, between_commas(len(names)), self.item.choices)
        if not isinstance(board := first_figure(statement), HexBoard):
            return fields
        # A cell of a pair may have a stone on it.
        settings = {"script": "pairs", "pairs": self.pairs, "spots": HexBoard(size=board.size).spots()}
        return (board_widget("fields", board) or {}) | fields | settings


@dataclass(frozen=True)
class Replies(ListOf[str]):
    """Black's reply to each of White's `moves`, which the widget plays in between."""

    moves: Sequence[str] = ()

    def widget(self, statement: Document) -> Widget | None:
        return board_widget("pick", first_figure(statement), script="book-game", moves=self.moves)


@dataclass(frozen=True)
class Finish(GameLine):
    """The rest of that game. The widget starts from the student's own replies, never from the book's."""

    moves: Sequence[str] = ()

    def widget(self, statement: Document) -> Widget | None:
        settings = {"script": "book-game", "moves": self.moves, "replies": "replies"}
        return board_widget("pick", first_figure(statement), **settings)


class ProofTree(MoveTree):
    """One tree, or none. Several moves at the winner's turn are unreadable: that is a slip in typing."""

    syntax = "value: none -> collected / tree"
    read_plain = MoveTree.read_plain

    def forest(self, lines: tuple[MoveLine, ...]) -> Forest:
        forest = super().forest(lines)
        # A bare line of play, with no bracket or star, has only one meaning.
        is_bare = all(not line.branches and (OTHERS,) not in line.steps for line in lines)
        _check_shape(forest, (), set() if is_bare else set(_runs(lines)))
        return forest

    def write(self, value: Forest) -> str:
        return MoveTree(self.cell).write(value) or "none"


def _runs(lines: tuple[MoveLine, ...]) -> Iterator[tuple[str, str]]:
    """Each two moves that are typed in a row, with a third after them."""
    for steps, branches in lines:
        yield from ((first[-1], second[0]) for first, second in pairwise(steps[:-1]))
        yield from _runs(branches)


def _check_shape(own_moves: Forest, line: tuple[str, ...], runs: set[tuple[str, str]]) -> None:
    place = f"after {' '.join(line)}" if line else "at the start"
    if len(own_moves) != 1:
        listed = " and ".join(branch.move for branch in own_moves[:2]) or "none"
        raise Unreadable(f"The winner needs exactly one move {place}, and the tree has {listed}.")
    move, replies = own_moves[0]
    if move == OTHERS:
        raise Unreadable(f"It is the winner's turn {place}, and {OTHERS} is only for replies.")
    if len(replies) == 1 and _lacks_a_comma(replies[0], runs):
        raise Unreadable(f"Put commas between the replies to {move}, and brackets round them.")
    for reply in replies:
        # In `a2, c2 a3` the answer may be meant for both, so only the last reply can plainly have none.
        if reply.replies or reply is not replies[-1]:
            _check_shape(reply.replies, (*line, move, reply.move), runs)


def _lacks_a_comma(reply: Branch, runs: set[tuple[str, str]]) -> bool:
    """In `b2 (a3 b3 * a3)`, what follows b3 is likelier to be another reply to b2 than a reply to b3."""
    answers = reply.replies if reply.move != OTHERS else ()
    return any(answer.replies and (reply.move, answer.move) in runs for answer in answers)
