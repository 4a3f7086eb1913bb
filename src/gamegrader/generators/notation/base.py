"""What every notation does: read text into a value, and write a value as a student would type it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from sympy import Rational

from gamegrader.generators.documents import Document, first_figure, printable
from gamegrader.generators.notation.common import Common
from gamegrader.generators.notation.grammar import Grammar
from gamegrader.generators.notation.plain import LONGEST_PLAIN, NotPlain
from gamegrader.generators.notation.reader import Reader, Unreadable
from gamegrader.generators.notation.shading import Shading, of_widget
from gamegrader.generators.notation.tokenizer import Token, tokenize
from gamegrader.generators.notation.widgets import Widget

MAX_ANSWER_LENGTH = 20_000

Value = TypeVar("Value")


def too_long() -> Unreadable:
    return Unreadable(f"An answer may have {MAX_ANSWER_LENGTH:,} characters at most.", MAX_ANSWER_LENGTH)


class Precision(NamedTuple):
    """How near a number must be."""

    exact: bool = False
    tolerance: Rational | None = None
    places: int = 3
    """With neither of those, a decimal with this many places may be rounded."""


class Reading(NamedTuple):
    value: Any
    left_out: tuple[str, ...] = ()
    """The stretches of the text that have no part in the value."""


class Notation(Grammar, ABC, Generic[Value]):
    """A way to type an answer. A subclass gives its `syntax`, its `form` and a `guess`."""

    multiline: ClassVar[bool] = False
    """Whether an answer needs a box of several lines."""
    parent = Common
    syntax = r"""
        # A subclass gives `value`, and the next five where these will not do.
        # The value as a whole answer, and in a list, where one stretch such as `4-7` may give several.
        answer: value
        entries: value
        # What is never taken for a lead-in or an idle word.
        guarded: value
        # Words that would change the answer's meaning, such as a player's name. They are never left out.
        qualifiers: never
        # Of a list, one more entry, which a remark must not swallow.
        another: never

        kept: guarded | qualifiers
        marks: rare(quote | "\n|\t|,|•")
        only_that: answer at_end
        sentence: (lead_in(kept) | idle(kept) "."? | marks){12} answer
            (idle(kept) | remark(guarded, qualifiers, another) | marks | rare(".|!|?|;")){12} at_end
    """

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """A short cut holds for one grammar, so a class that changes the grammar does not inherit it."""
        super().__init_subclass__(**kwargs)
        for name in ("read_plain", "read_plain_entry"):
            latest = next(base for base in cls.__mro__ if vars(base).keys() & {name, "syntax", "tokens"})
            if name not in vars(latest):
                setattr(cls, name, getattr(Notation, name))

    @property
    @abstractmethod
    def form(self) -> str:
        """The expected form in plain text, to follow the word "Type"."""

    @property
    def plural_form(self) -> str:
        return self.form

    @property
    def choices(self) -> tuple[str, ...]:
        """Every possible answer, where there are only a few."""
        return ()

    def write(self, value: Value) -> str:
        return str(value)

    @abstractmethod
    def guess(self, rng: Random) -> Value:
        """What someone might answer without reading the question."""

    def widget(self, statement: Document) -> Widget | None:
        """How the answer can be given by clicking. It must use only what the statement shows."""
        return None

    def shading(self, statement: Document) -> Shading | None:
        """How the answer can be given on paper by shading. By default it follows `choices`, or the widget."""
        if self.choices:
            return Shading("one", [self.choices])
        return of_widget(self.widget(statement), first_figure(statement))

    def read(self, raw: str) -> Value:
        value: Value = self.reading(raw).value
        return value

    def reading(self, raw: str) -> Reading:
        if len(raw) > MAX_ANSWER_LENGTH:
            raise too_long()
        if len(raw) <= LONGEST_PLAIN:
            with suppress(Unreadable):
                return Reading(self.read_plain(raw.rstrip(" \r\n")))
        return self.parse(raw)

    def read_plain(self, text: str) -> Value:
        """What the grammar would make of a plain answer. On any `Unreadable`, the grammar is asked."""
        return self.read_plain_entry(text)

    def read_plain_entry(self, text: str) -> Value:
        """The same, for a form that means one thing both alone and among the commas of a list."""
        raise NotPlain

    def parse(self, raw: str) -> Reading:
        """The reading by the grammar, with no short cut."""
        reader = Reader(raw, self.tokens(raw))
        plain = [match for match in self.rule("only_that")(reader, 0) if not match.doubt]
        best = reader.only(plain or self.rule("sentence")(reader, 0), self.write)
        return Reading(best.values[0], _stretches(reader, best.left_out))

    def tokens(self, raw: str) -> list[Token]:
        return tokenize(raw)

    def identity(self, value: Value) -> str:
        """Equal for two students who gave the same answer to the same question."""
        return self.write(value)

    def same(self, given: Value, key: Value) -> bool:
        return self.snapped(given, key) == key

    def snapped(self, given: Value, key: Value) -> Value:
        """The answer, with the key's own value for each piece that is near enough to count as it."""
        return given

    def variants(self, given: Value) -> Iterator[Value]:
        """The answer as typed, then whatever else it may stand for. It earns the best mark of any."""
        yield given

    def with_precision(self, precision: Precision) -> Self:
        """One that reads its numbers so, as do the notations that it is made of."""
        changed = {}
        for name in getattr(self, "__dataclass_fields__", ()):
            # `isinstance` is slow with an abstract class.
            is_notation = hasattr(inner := getattr(self, name), "read_plain")
            if is_notation and (new := inner.with_precision(precision)) is not inner:
                changed[name] = new
        return replace(self, **changed) if changed else self  # type: ignore[type-var]


def _stretches(reader: Reader, left_out: tuple[int, ...]) -> tuple[str, ...]:
    indexes, tokens = set(left_out), reader.tokens
    starts = [tokens[at].start for at in left_out if at - 1 not in indexes]
    ends = [tokens[at].end for at in left_out if at + 1 not in indexes]
    return tuple(printable(reader.raw[start:end]) for start, end in zip(starts, ends, strict=True))
