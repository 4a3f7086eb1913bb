"""Sequences of single characters, which may be run together: tiles slid, and lettered lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.typed import Typed

MOST_SLIDES = 500

_BETWEEN = r"(?<![a-z])(?:and|then|first|next|finally)\b|[-=]{0,2}>|<(?![-=])|[\s,;&|/•\"'`()\[\]{}⟨⟩]"
_STEP_NUMBER = r"(?<![\w.])(?:(?:step|move|slide) )?(\d{1,3})(?:[.:)] |\)|[.:](?=[a-z]))(?=\w)(?!\d+[.:)])"
_DIRECTION = r"(?<![a-z])(?:up|down|left|right|north|south|east|west|[udlr]+|[nsew](?!\+))(?![a-z])|[←↑↓]"
_HOW_MANY = r"\d{1,3} (?:moves?|slides?|steps?)"
_IMPOSSIBLE = (
    r"(?:(?:it|this|the puzzle|there)(?: is|'s| has)? )?"
    r"(?:impossible|unsolvable|insoluble|not (?:possible|solvable)|no solution(?: exists)?"
    r"|can(?:'t| ?not) be solved)"
)
_NO_SLIDES = r"(?:(?:it is|it's) )?(?:already )?solved|(?:0|zero) (?:moves|slides)|0|empty|[(\[{] ?[)\]}]"
_NONE = r"none|nothing|no (?:moves|slides)(?: needed)?|[∅ø]"


def _scan(typed: Typed, item: str, between: str) -> Iterator[tuple[int, str]]:
    pattern, at = re.compile(f"{between}|{_BETWEEN}|({item})"), 0
    while at < len(typed.text):
        if not (match := pattern.match(typed.text, at)):
            raise typed.unexpected(at)
        if match[1]:
            yield at, match[1]
        at = match.end()


def _without_step_numbers(typed: Typed) -> Typed:
    """Only 1, 2, 3, … in turn, from the very start, are the numbers of a list."""
    numbers = [int(number) for number in re.findall(_STEP_NUMBER, typed.text)]
    is_list = len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))
    return typed.replace(_STEP_NUMBER, " ") if is_list and re.match(_STEP_NUMBER, typed.text) else typed


def _without_count(typed: Typed) -> Typed:
    """The 3 of `4 5 8, 3 moves` or of `4 5 8 (3)` is no tile. In `4 slides, 5 slides` each number is one."""
    counts = list(
        re.finditer(r"(?<!tile )(?<!\d)(?:(\d{1,3}) (?:moves|slides|steps)\b|\((\d{1,3})\))", typed.text)
    )
    if len(counts) != 1:
        return typed
    count = counts[0]
    before, after = typed[: count.start()], typed[count.end() :]
    rest = max(before, after, key=lambda side: _digits(side.text))
    if _digits(rest.text) == _digits(before.text + after.text) == int(count[1] or count[2]):
        return rest.strip().strip("=:")
    if count[1]:
        raise typed.unreadable("Give only the tiles, and not the number of slides.", count.start())
    return typed


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


@dataclass(frozen=True)
class TilesSlid(Notation[tuple[int, ...] | None]):
    """The tiles slid, in order, or None for a puzzle that cannot be solved."""

    tiles: int
    is_solved: bool = False
    """Whether the board shown is the goal. If it is not, “none” means that there is no solution."""

    form = "the number on each tile that you slide, in order, or “impossible”"

    def parse(self, typed: Typed) -> tuple[int, ...] | None:
        if re.fullmatch(_IMPOSSIBLE, typed.text):
            return None
        if re.fullmatch(_NONE, typed.text):
            return () if self.is_solved else None
        if re.fullmatch(_NO_SLIDES, typed.text):
            return ()
        if direction := re.search(_DIRECTION, typed.text):
            reason = "Leave out directions, which could mean the tile's or the blank's."
            raise typed.unreadable(reason, direction.start())
        typed = typed.replace(rf"^{_HOW_MANY}:|(?:\({_HOW_MANY}\)|\bin {_HOW_MANY})\Z", "")
        typed = _without_count(_without_step_numbers(typed))
        words = r"(?:slides?|moves?|tiles?|the)\b|-(?!>)|(?m:^) *\* "
        slides: list[int] = []
        for at, digit in _scan(typed, "[0-9]", words):
            if not 0 < int(digit) <= self.tiles:
                raise typed.unreadable(f"There is no tile {digit}.", at)
            if len(slides) == MOST_SLIDES:
                raise typed.unreadable(f"An answer may have {MOST_SLIDES} slides at most.", at)
            slides.append(int(digit))
        if not slides:
            raise typed.unexpected(0)
        return tuple(slides)

    def write(self, value: tuple[int, ...] | None) -> str:
        return "impossible" if value is None else ", ".join(map(str, value)) or "already solved"

    def guess(self, rng: Random) -> tuple[int, ...]:
        return tuple(rng.randint(1, self.tiles) for _ in range(rng.randint(1, 15)))


@dataclass(frozen=True)
class LineOrder(Notation[tuple[int, ...]]):
    """Lines, typed as the letters that this student sees and known by their places in the file."""

    shown: tuple[int, ...]
    """The line that is lettered A, the one that is B, and so on."""
    originals: tuple[int, ...]
    """For each line, the first that reads the same."""
    use_all: bool

    @property
    def form(self) -> str:
        return f"the letters of {'all ' if self.use_all else ''}the lines, first to last, separated by commas"

    def parse(self, typed: Typed) -> tuple[int, ...]:
        letters, typed = ascii_uppercase[: len(self.shown)], _without_step_numbers(typed)
        # Unless dashes join the whole answer, `A-D` may be meant as a range.
        is_dashed = re.fullmatch(r"[a-z](?: ?- ?[a-z]){2,}", typed.text) or self.use_all
        order: list[str] = []
        filler = r"\blines?\b|(?<=[a-z])\.|(?m:^) *[-*] "
        if is_dashed:
            filler += "|-(?!>)"
        for at, typed_letter in _scan(typed, "[a-z]", filler):
            if (letter := typed_letter.upper()) not in letters:
                raise typed.unreadable(f"There is no line {letter}.", at)
            if letter in order:
                raise typed.unreadable(f"Line {letter} is given twice.", at)
            order.append(letter)
        if not order:
            raise typed.unexpected(0)
        if self.use_all and (missing := [letter for letter in letters if letter not in order]):
            raise typed.unreadable(f"Every line is used, and {missing[0]} is not here.", len(typed.text))
        return tuple(self.shown[letters.index(letter)] for letter in order)

    def letter(self, line: int) -> str:
        return ascii_uppercase[self.shown.index(line)]

    def write(self, value: tuple[int, ...]) -> str:
        return ", ".join(map(self.letter, value))

    def identity(self, value: tuple[int, ...]) -> str:
        return "".join(ascii_uppercase[self.originals[line]] for line in value)

    def guess(self, rng: Random) -> tuple[int, ...]:
        return tuple(rng.sample(self.shown, len(self.shown)))
