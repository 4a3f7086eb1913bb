"""Answers in words."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from gamegrader.generators.documents import printable
from gamegrader.generators.notation.base import MAX_ANSWER_LENGTH, Notation, Reading, too_long
from gamegrader.generators.notation.combinators import is_hyphen
from gamegrader.generators.notation.lists import ListOf, SetOf
from gamegrader.generators.notation.plain import plain_match
from gamegrader.generators.notation.reader import Match, Reader, Unreadable
from gamegrader.generators.notation.tokenizer import Token, tokenize

LONGEST_PHRASE = 200

_BREAKS = frozenset([",", ";", "\n", "\t", "->", "and"])
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


@dataclass(frozen=True)
class Phrase(Notation[str]):
    """A few words. Case, accents, spacing and what parts the words make no difference."""

    form = "a word or a short phrase"
    plural_form = "words or short phrases"
    syntax = r"""
        answer: !behind(piece) (quoted / with_tokens(piece piece*)) -> _spelt
        quoted: drop(like('"')) with_tokens(!quote piece (!quote piece)*) quote &("."? at_end)
        piece: !("." at_end) drop(like('(?s).+'))
        value: !numbering !bullet with_tokens(_entry) -> _spelt
        before: lead_in(never){2} "it's"? "called"? ("the|a|an" &like('\w{3,}'))?
        # The ! of `n!` is a factorial.
        after: (behind(like('[a-z]{3,}')) "!" | remark(never, never, never))? at_end
    """

    def read_plain(self, text: str) -> str:
        return plain_match("[A-Za-z]{1,30}( [A-Za-z]{1,30}){0,4}", text)[0].lower()

    def snapped(self, given: str, key: str) -> str:
        """Only the key can tell whether `p =` or `!` is part of the phrase, so reading keeps them."""
        # `S > A > B` is a list, unless the key compares things.
        tokens = [token for token in tokenize(given) if token.text != ">" or ">" in key.replace("->", "")]
        reader, wanted = Reader(given, tokens), _compared(tokenize(key))
        after = self.rule("after")
        ends = [end for end in range(len(reader.tokens)) if after(reader, end)]
        starts = [match.end for match in self.rule("before")(reader, 0)]
        return key if any(_compared(reader.tokens[a:b]) == wanted for a in starts for b in ends) else given

    def guess(self, rng: Random) -> str:
        return rng.choice(("win", "draw", "minimax", "symmetry"))


def _entry(reader: Reader, start: int) -> list[Match]:
    """Up to the next comma or the like. Where a list has none, spaces part its entries."""
    tokens, spaces, at = reader.tokens, list[Match](), start
    while tokens[at].text not in (*_BREAKS, "", ")", "]", "}", '"') and at - start <= LONGEST_PHRASE:
        if tokens[at].text == "." and tokens[at + 1].kind == "end":
            break
        if at > start and tokens[at].space and "symbol" not in (tokens[at - 1].kind, tokens[at].kind):
            spaces.append(Match(at, doubt=len(spaces)))
        at = reader.closers.get(at, at) + 1
    spaces = spaces if spaces and _BREAKS.isdisjoint(token.text for token in tokens) else []
    # Brackets round the whole are likelier to hold a list.
    doubt = len(spaces) + (reader.closers.get(start) == at - 1) * LONGEST_PHRASE
    return [*spaces, Match(at, doubt=doubt)] if at > start else []


def _spelt(tokens: list[Token]) -> str:
    if tokens[-1].end - tokens[0].start > LONGEST_PHRASE:
        raise Unreadable(f"This may have {LONGEST_PHRASE} characters at most.")
    ended = [*tokens, *tokenize("")]
    texts = (
        " " if is_hyphen(ended, at) else token.space + printable(token.text)
        for at, token in enumerate(tokens)
    )
    return " ".join("".join(texts).split())


def _compared(tokens: Sequence[Token]) -> str:
    """Only between two numbers does a gap matter."""
    kept = [token for token in tokens if token.text not in {*_BREAKS, ".", ""}] or tokens
    joins = {b for a, b, c in zip(kept, kept[1:], kept[2:], strict=False) if _joins_names(a, b, c)}
    kept = [token for token in kept if token not in joins]
    gaps = {after for before, after in pairwise(kept) if before.kind == after.kind == "number"}
    return "".join(" " * (token in gaps) + token.text for token in kept).translate(_UNACCENTED)


def _joins_names(before: Token, sign: Token, after: Token) -> bool:
    """`Sprague/Grundy` is no fraction."""
    return sign.text == "/" and all(token.kind == "word" and token.text[2:] for token in (before, after))


class Phrases(ListOf[str]):
    """Where one phrase ends and the next begins is not held against anyone."""

    def snapped(self, given: tuple[str, ...], key: tuple[str, ...]) -> tuple[str, ...]:
        whole = ", ".join(key)
        return key if self.item.snapped(", ".join(given), whole) is whole else super().snapped(given, key)


class PhraseSet(SetOf[str]):
    """With no comma, `strategy stealing` is read as two words. The key shows whether it is one phrase."""

    def snapped(self, given: frozenset[str], key: frozenset[str]) -> frozenset[str]:
        for phrase in self.ordered(key - given):
            if (words := set(phrase.split())) <= given - key:
                given = given - words | {phrase}
        for phrase in self.ordered(given - key):
            if (words := set(phrase.split())) <= key:
                given = given - {phrase} | words
        return super().snapped(given, key)


@dataclass(frozen=True)
class Prose(Notation[str]):
    """Text for a person to read, kept as it was typed."""

    form = "in your own words"

    def reading(self, raw: str) -> Reading:
        if len(raw) > MAX_ANSWER_LENGTH:
            raise too_long()
        return Reading("\n".join(map(printable, raw.strip().splitlines())))

    def identity(self, value: str) -> str:
        return " ".join(value.split())

    def guess(self, rng: Random) -> str:
        return "It is obvious."


@dataclass(frozen=True)
class People(Notation[tuple[str, ...]]):
    """Student ids or emails. The service checks them against the roster."""

    most: int

    syntax = """
        value: alone -> collected | listed(!(alone | "and") _name, never) -> _group
        alone: "none|nobody|no one|alone|i worked alone|n/a"
    """

    def read_plain(self, text: str) -> tuple[str, ...]:
        names = plain_match(r"none|[0-9]+(, [0-9]+)*", text)[0].split(", ")
        return () if text == "none" else self._group(names)

    @property
    def form(self) -> str:
        return f"the student ids or emails of up to {self.most} classmates, or “none”"

    def _group(self, names: Sequence[str]) -> tuple[str, ...]:
        if len(set(names)) > self.most:
            raise Unreadable(f"This names {len(set(names))} people.")
        return tuple(sorted(set(names)))

    def write(self, value: tuple[str, ...]) -> str:
        return ", ".join(value) or "none"

    def guess(self, rng: Random) -> tuple[str, ...]:
        return ()


def _name(reader: Reader, start: int) -> list[Match]:
    """Up to the next space or mark, with its accents."""
    tokens, end = reader.tokens, start
    while tokens[end].text not in ',;<>()[]{}"\n\t' and (end == start or not tokens[end].space):
        end += 1
    while end > start and tokens[end - 1].kind == "symbol":
        end -= 1
    name = unicodedata.normalize("NFKC", reader.raw[tokens[start].start : tokens[end - 1].end])
    return [Match(end, (printable(name).lower(),))] if end > start else []
