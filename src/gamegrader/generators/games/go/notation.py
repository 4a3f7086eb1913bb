"""Answers about Go: a score, what a move does, where a stone goes, and a proof tree."""

import re
from dataclasses import dataclass
from random import Random

from sympy import Rational

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.games.go.figure import GoBoard
from gamegrader.generators.notation import (
    Cell,
    Count,
    Forest,
    Labelled,
    MoveTree,
    NotPlain,
    Number,
    Rounded,
    Widget,
    Word,
    board_widget,
    face_value,
)
from gamegrader.solvers.go.rules import Value

_SCORE_WORDS = r"""
        difference: "black|b|black's" "area|score"? "-|minus" "white|w|white's" "area|score"? less_komi?
        less_komi: ","? "-|minus" "the"? "komi"
        margin: colour leads? "+|by" amount unit?
            | "+"? amount unit? wrapped(","? (reason | "for|to|in favour of|in favor of")? colour leads?)
            | "-" amount unit? wrapped(","? reason? "white" leads) (=> -1) | "draw|tie|jigo" => 0
        leads: "wins|won|leads|is ahead|ahead|is winning|is up"
        colour: "black|b" => 1 | "white|w" => -1
        # `White: 3` may be White's lead, or Black's area minus White's.
        qualifiers: scale | "white|w|white's"
"""


def written(score: Value | Rational) -> str:
    """As players write it: `-3.5`. A number that is no short decimal stays a fraction."""
    if score.denominator == 1 or 100 % score.denominator:
        return str(score)
    whole, hundredths = divmod(abs(score.numerator) * 100 // score.denominator, 100)
    return f"{'-' if score < 0 else ''}{whole}.{hundredths:02}".rstrip("0")


@dataclass(frozen=True)
class Score(Count):
    """Black's area minus White's: `-3`, or as players write it, `W+3`."""

    area: int = 0

    form = "a whole number, negative if White is ahead"
    syntax = rf"""
        answer: (wrapped(difference) "=|:|is")?
            once(value | (margin -> times | integer "-" integer -> _minus) -> Rational) round(difference)?
        amount: whole
        {_SCORE_WORDS}
    """
    read_plain_entry = Count.read_plain_entry

    def _minus(self, black: int, white: int) -> int:
        return black - white

    def guess(self, rng: Random) -> Rational:
        return Rational(rng.randint(-self.area, self.area))


@dataclass(frozen=True)
class FractionalScore(Number):
    """A score under a komi that is not whole: `-3.5`, `W+3.5` or `White wins by 3½`."""

    area: int = 0
    komi: Value = 0

    form = "a number, negative if White is ahead"
    syntax = rf"""
        answer: (wrapped(difference) "=|:|is")? once(value | margin -> times -> Rational) round(difference)?
        amount: !"-|+|minus|negative" number -> _face_value
        {_SCORE_WORDS}
    """
    read_plain_entry = Number.read_plain_entry

    def _face_value(self, number: Rational | Rounded) -> Rational:
        return face_value(number)

    def write(self, value: Rational | Rounded) -> str:
        return super().write(value) if isinstance(value, Rounded) else written(value)

    def guess(self, rng: Random) -> Rational:
        return Rational(rng.randint(-self.area, self.area) - self.komi)


def score_notation(area: int, komi: Value) -> Score | FractionalScore:
    return Score(area=area) if komi.denominator == 1 else FractionalScore(area=area, komi=komi)


EFFECT = Word(
    {
        "capture": ("captures", "capturing", "captured"),
        "suicide": ("suicidal", "self-capture", "selfcapture"),
        "superko": ("ko", "super-ko", "positional superko", "psk", "repeat", "repeats", "repetition"),
        "ordinary": ("normal", "plain", "quiet", "nothing", "nothing happens", "none", "no capture"),
    }
)


class Effects(Labelled[str]):
    """A word for each point, which need not be parted from it by a sign: `a1 capture, b2 illegal (ko)`."""

    syntax = r"""
        entry: labelled(label, beside, "a|an"? (item | "legal" why (item if _is_legal)")"?
            | "illegal" why !(item if _is_legal) item ")"?))
        label: named(labels) ("=|,|&|and" named(labels)){8}
        why: ",|-|:|(|by|due to|because of"?
    """
    read_plain = Labelled.read_plain

    def _is_legal(self, effect: str) -> bool:
        return effect in ("capture", "ordinary")

    def widget(self, statement: Document) -> Widget | None:
        choices = list(self.item.choices)
        return board_widget("labels", first_figure(statement), only=list(self.labels), choices=choices)


class ExtraStone(Cell):
    """A point, perhaps in a sentence: `an extra stone on b2`."""

    syntax = 'value: ("extra"? "black|white"? "stone" "on|at"? "the"?)? "point"? cell'
    read_plain_entry = Cell.read_plain_entry


class GoTree(MoveTree):
    """A tree of moves in which a pass may be followed by the score. That is a note, and is not checked."""

    form = (
        "a tree of moves, as in d4 (c4 pass pass, pass pass), or an indented outline; spaces part the moves "
        "of a line, commas part the branches, and * is every other reply"
    )
    syntax = r"""
        move: barring(in_a_list, 'A comma starts another branch. Do these two passes follow one another?')
            longest(cell | passing skip(":|="? score | bracketed(score)) | any_other => OTHERS)
        passing: &("black|white|b|w"? "["? "pass|passes") cell
        score: "score"? ":|="? (signed_whole | sign (like('\d+\.\d+') | mixed | over)) !"."
        # As branches, these would leave a line unfinished, so they are likelier to be the moves of one line.
        in_a_list: !behind("pass|]") passing "," passing (at_end | ",|;|)|\n")
    """

    def read_plain(self, text: str) -> Forest:
        if re.search("(?<!pass )pass, pass(?! )", text):
            raise NotPlain
        return super().read_plain(text)

    def widget(self, statement: Document) -> Widget | None:
        if not isinstance(board := first_figure(statement), GoBoard):
            return None
        # A line can capture any stone, so the script draws them all.
        stones = dict.fromkeys(board.black, "black") | dict.fromkeys(board.white, "white")
        widget = super().widget([board.model_copy(update={"black": (), "white": ()})])
        return widget and widget | {"stones": stones, "script": "go-moves", "replaces": True}
