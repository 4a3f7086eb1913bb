"""Answers about a matrix game: one player's strategy, and a strategy or a payoff for each player."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from random import Random
from typing import Self

from sympy import Rational

from gamegrader.generators.documents import Document
from gamegrader.generators.games.matrix.names import SIDE_WORDS, UNNAMED, Names
from gamegrader.generators.notation import (
    Entry,
    ListOf,
    Notation,
    NotPlain,
    Number,
    Rounded,
    Rule,
    Token,
    Unreadable,
    Value,
    Widget,
    as_probabilities,
    between_commas,
    bounds,
    by_label,
    face_value,
    fields_widget,
    plain_match,
    sequence,
)
from gamegrader.solvers.matrix import OTHER, has_strategy_within, pure

Mix = tuple[Rational | Rounded, ...]


def is_distribution(mix: Mix) -> bool:
    return has_strategy_within(list(map(bounds, mix)))


@dataclass(frozen=True)
class MixedStrategy(Notation[Mix]):
    side: str
    length: int
    may_tie: bool = False
    """Whether a list of choices is an even mix of them, which is a best response just when each is."""
    in_profile: bool = False
    """If so, one number is the probability of the first of two choices."""
    number: Number = field(default_factory=Number)
    names: Names = UNNAMED

    syntax = r"""
        value: by_name / with_tokens(_list) if _is_own -> first_of
        by_name: (chosen -> collected | when(may_tie) listed(chosen, "or")) if _are_different -> _even
            / &((!word like('.+|\n'))* word) listed("play"? entry, "+") -> weighted
        # No list of probabilities has two whole numbers above 0, so `1, 3` names choices that tie.
        chosen: always? (choice | "#"? integer -> _place) always?
        always: "play|plays"? "always|only|pure|purely|pure strategy|just" "play|plays"?
        entry: labelled(choice, with, weight) | here (weight of choice -> swapped) -> as_entries
        with: is | spaced !"0" "with|wp|w.p.|w/|at"? "probability|prob|prob.|a probability of"? | &"("
        weight: (number | round(number)) "of the time"?
        of: "*|·|on|for|of"?
        choice: (place | "p|pr|prob" bracketed(place)) -> _place
        place: "the"? (ordinal | longest(meanings(_named))) !"player" (noun | "one")?
            | mine("p|x", "q|y") tight index
            | (noun | "strategy") "number"? (index | spelt | roman) !(tight "/|%")
            | when(_has_two) (mine("p", "q") "*"? => 1 | "1 -" mine("p", "q") => 2) &"=|≈"
        noun: mine("row|rows|r", "column|columns|col|cols|c")
        guarded: choice
        qualifiers: _list.qualifiers
        # In a profile, a list with no brackets stops at its length, and the other player's may follow.
        half: &"(|[|{|<" value / by_name / when(_has_two) share -> with_the_rest
            | in_a_row(share, drop(!";" separator(never))) -> collected
        share: number if _is_probability
        own: &(always? "("? (weight of)? (ordinal noun | !ordinal !meanings(_theirs) choice)) by_name
    """

    @property
    def form(self) -> str:
        named = f"“{self.side}” and its number, or a list of {self.length} probabilities, in order"
        return named if self.may_tie else self._list.form

    @property
    def _list(self) -> ListOf[Rational | Rounded]:
        return ListOf(self.number, self.length)

    @property
    def _named(self) -> dict[str, int]:
        return self.names.words(self.side, self.length)

    @property
    def _theirs(self) -> dict[str, int]:
        return self.names.places(OTHER[self.side])

    @property
    def _has_two(self) -> bool:
        return self.in_profile and self.length == 2

    def read_plain(self, text: str) -> Mix:
        # Whole numbers above 0 may name choices.
        if not re.search(r"[./]|\b0", text):
            raise NotPlain
        return self._list.read_plain(text)

    def mine(self, row: Value, column: Value) -> Value:
        return row if self.side == "row" else column

    def in_a_row(self, entry: Rule, between: Rule) -> Rule:
        return sequence(entry, *[between, entry] * (self.length - 1))

    def _is_own(self, _: Mix, tokens: list[Token]) -> bool:
        foreign = {*SIDE_WORDS[OTHER[self.side]], *self._theirs} - self._named.keys()
        return not any(token.text in foreign for token in tokens)

    def _place(self, place: int) -> int:
        if not 1 <= place <= self.length:
            raise Unreadable(f"The {self.side}s run from 1 to {self.length}.")
        return place

    def _even(self, places: Sequence[int]) -> Mix:
        return tuple(Rational(int(place + 1 in places), len(places)) for place in range(self.length))

    def weighted(self, entries: Sequence[Entry]) -> Mix:
        weights = by_label(entries, f"{self.side.title()} {{}}")
        if self._has_two and len(weights) == 1:
            return with_the_rest(*weights.values())[:: 1 if 1 in weights else -1]
        mix = tuple(weights.get(place + 1, Rational(0)) for place in range(self.length))
        if len(weights) < self.length and not any(map(is_distribution, as_probabilities(mix))):
            raise Unreadable(f"Give the probability of each {self.side} that is played.")
        return mix

    def variants(self, given: Mix) -> Iterator[Mix]:
        return as_probabilities(given)

    def write(self, value: Mix) -> str:
        return ListOf(self.number).write(value)

    def guess(self, rng: Random) -> Mix:
        if not (self.may_tie or self.in_profile):
            return ListOf(self.number, self.length).guess(rng)
        return pure(rng.randrange(self.length), self.length)

    def widget(self, statement: Document) -> Widget | None:
        return _beside_the_matrix([self.side], between_commas(self.length, "(", ")"))


def _beside_the_matrix(sides: Sequence[str], around: Sequence[str]) -> Widget:
    return {"kind": "matrix", "sides": sides, "around": around, "on_table": True}


def _are_different(places: Sequence[int]) -> bool:
    return len(set(places)) == len(places)


def _is_probability(number: Rational | Rounded) -> bool:
    return bool(0 <= face_value(number) <= 1)


def with_the_rest(first: Rational | Rounded) -> Mix:
    rest = 1 - face_value(first)
    return first, Rounded(rest, first.slack, f"1 - {first.text}") if isinstance(first, Rounded) else rest


Mixes = tuple[Mix, Mix]
Pair = tuple[Rational | Rounded, Rational | Rounded]

_two, _is_a_mix = ListOf(Number(), 2), is_distribution


@dataclass(frozen=True)
class _ForEachPlayer(Notation[tuple[Value, Value]]):
    """The row player's first, unless labels such as `column`, `q` or `player 2` say otherwise."""

    row: Notation[Value]
    column: Notation[Value]

    syntax = r"""
        value: both
        both: heading(rose, colin)? in_turn(of_rose | rows, of_colin | columns) -> collected
            | (heading(colin, rose) in_turn(columns, rows) | in_turn(of_colin, of_rose | rows)
            | in_turn(columns, of_rose)) -> swapped -> collected
        rows: row
        columns: column
        in_turn(x, y): wrapped(wrapped(bullet? x between bullet? y))
        between: drop(separator(bar | "vs|vs." | behind(")|]") "x|*|/" &"(|[")) | "-" &word
        heading(x, y): bracketed(x "," y) "=|:"
        of_rose: whose(rose_by_name, rose, rows)
        of_colin: whose(colin_by_name, colin, columns)
        whose(name, label, x): (name (is | verb)? | label ("=|:|≈|is" | verb)) x
            | x ("for|to" name | round(name))
        verb: "play|plays|choose|chooses|pick|picks|mixes|uses|get|gets|earns|receives|expects"
        rose: rose_by_name | symbol("p|x|u|a|i", "1", "r|row", rose_by_name)
        colin: colin_by_name | symbol("q|y|v|b|ii", "2", "c|col|column", colin_by_name)
        rose_by_name: player("row|rows|r|row's", "1|i|one|a", "first player|rose|alice")
        colin_by_name: player("column|columns|col|cols|c|column's", "2|ii|two|b", "second player|colin|bob")
        player(side, rank, name): "the"? (side "player|player's"? | "player" rank | name) "payoff|strategy"?
        # Such as `q`, `(q, 1-q)`, `u_2`, `u_c` or `E(column)`.
        symbol(own, number, side, name): (own | bracketed(own ", 1 -" own)
            | "p|u|s|v|x|e|σ|pi|eu|sigma|payoff" ("_"? wrapped(number) | "_" side | bracketed(name))) "*"?
        guarded: row.guarded | column.guarded
        qualifiers: rose_by_name | colin_by_name | (rose | colin) "=|:|,|)"
    """

    def read_plain(self, text: str) -> tuple[Value, Value]:
        row, column = plain_match("row = ([^;]+); column = ([^;]+)", text).groups()
        return self.row.read_plain(row), self.column.read_plain(column)

    def write(self, value: tuple[Value, Value]) -> str:
        return f"row = {self.row.write(value[0])}; column = {self.column.write(value[1])}"

    def guess(self, rng: Random) -> tuple[Value, Value]:
        return self.row.guess(rng), self.column.guess(rng)


class PayoffPair(_ForEachPlayer[Rational | Rounded]):
    @classmethod
    def of_numbers(cls) -> Self:
        return cls(Number(), Number())

    @property
    def form(self) -> str:
        return f"row = …; column = … with {self.row.plural_form}"

    def widget(self, statement: Document) -> Widget | None:
        return fields_widget(["Row player", "Column player"], ["row = ", "; column = ", ""])


class Profile(_ForEachPlayer[Mix]):
    row: MixedStrategy
    column: MixedStrategy

    form = "a strategy for each player, as in row = (…, …); column = (…, …), or a row and a column by number"
    syntax = """
        value: barring(one_mix, 'Is this one strategy, or p and q? Give a list for each player.') both
            | "p = q =" &columns rows -> _for_both
        one_mix: bare_mix at_end
        bare_mix: !"p =|p * =|q" _two "."? if _is_a_mix
        rows: row.half
        columns: column.half
        of_rose: row.own / whose(rose_by_name, rose, rows)
        of_colin: column.own / whose(colin_by_name, colin, columns)
    """

    @classmethod
    def of(cls, rows: int, columns: int, names: Names = UNNAMED) -> Self:
        strategy = partial(MixedStrategy, in_profile=True, names=names)
        return cls(strategy("row", rows), strategy("column", columns))

    def read_plain(self, text: str) -> Mixes:
        plain_match(r"row = \(.*\); column = \(.*\)", text)
        return super().read_plain(text)

    def _for_both(self, mix: Mix) -> Mixes:
        return mix, mix

    def variants(self, given: Mixes) -> Iterator[Mixes]:
        return product(self.row.variants(given[0]), self.column.variants(given[1]))

    @property
    def around(self) -> list[str]:
        """The text round the probabilities."""
        rows = between_commas(self.row.length, "row = (", "); column = (")
        return rows + between_commas(self.column.length, "", ")")[1:]

    def widget(self, statement: Document) -> Widget | None:
        return _beside_the_matrix(["row", "column"], self.around)


@dataclass(frozen=True)
class Profiles(Notation[tuple[Mixes, ...]]):
    item: Profile

    multiline = True
    form = "each equilibrium on a line of its own, as in row = (…, …); column = (…, …)"
    syntax = r"""
        # Line breaks settle whether `(1,0)` is one player's mix, or p and q.
        value: all_of(whole_line, ",|;|."? "\n" "\n"*) / wrapped(all_of(sound, between))
            / wrapped(all_of(sound | rare(with_tokens(item) if _has_no_cell -> first_of), between))
        whole_line: !(item.bare_mix ",|;"? "\n") with_tokens(sound) if _is_one_line -> first_of
        sound: item if _is_sound
        all_of(x, gap): some(bullet? (line_start drop(numbering) spaced)? heading? x, gap)
        heading: "pure|mixed" "equilibrium|equilibria|ne"? ":" "\n"?
        between: (",|;|.|\n|and" | bar) (",|;|\n|and" | bar)*
        guarded: item.guarded
        qualifiers: item.qualifiers
        another: item
    """

    def _is_sound(self, given: Mixes) -> bool:
        return any(all(map(is_distribution, mixes)) for mixes in self.item.variants(given))

    def _is_one_line(self, _: Mixes, tokens: list[Token]) -> bool:
        return all(token.text != "\n" for token in tokens)

    def _has_no_cell(self, given: Mixes, tokens: list[Token]) -> bool:
        """Without a label, `(2,2)` is an entry of its own, and not a mix that fails to sum to 1."""
        cells = (mix for mix in given if len(mix) == 2 and not 0 < max(map(face_value, mix)) < 1)
        return any(token.kind == "word" for token in tokens) or all(map(is_distribution, cells))

    def read_plain(self, text: str) -> tuple[Mixes, ...]:
        return tuple(map(self.item.read_plain, text.split("\n")))

    def write(self, value: tuple[Mixes, ...]) -> str:
        return "\n".join(map(self.item.write, value))

    def guess(self, rng: Random) -> tuple[Mixes, ...]:
        return (self.item.guess(rng),)

    def widget(self, statement: Document) -> Widget | None:
        mixes = self.item.row, self.item.column
        labels = [f"{mix.side.title()} {at + 1}" for mix in mixes for at in range(mix.length)]
        return {"kind": "equilibria", "labels": labels, "around": self.item.around}
