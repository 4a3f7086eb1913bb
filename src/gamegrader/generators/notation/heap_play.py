"""One move in a game where heaps split. As there is only one, a comma can part the heaps that it leaves."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import methodcaller
from random import Random

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.heap_moves import HeapMove, Take
from gamegrader.generators.notation.typed import Typed
from gamegrader.solvers.impartial import Game, Heaps, Move, moves

_LONGEST = 1000
_MOST_HEAPS = 400
_NUMBERS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
]
_HEAP = r"(?:pile|heap|row|group|stack|part)"
_STONES = r"(?:stone|token|counter|object|coin|stick|pin|bean|chip|matche?)s?"
_NONE = re.compile(
    r"(?:(?:there (?:are|is) |there's )?(?:none|nothing|no (?:winning |such )?moves?(?: exists?)?|no)"
    r"|(?:(?:the position|it|this) is |it's )?(?:an? )?(?:losing|lost|p)(?:[ -]position)?"
    r"|n/a|impossible|∅|\{ ?\}|[ ,.;:()-]|because|so)+"
)
# In order, these reduce a sentence to numbers, `take`, `from`, `split`, `->` and three ways to repeat a heap.
_PLAIN = {
    r"^(?:(?:i|we|you|would|can|should|play|the|an?|my|winning|best|move|answer|is|to)\b[ :]*)+": "",
    r"[ ,]*\b(?:wins|to win|is (?:a )?winning(?: move)?)\Z": "",
    r"\b(?:remov(?:e|ing)|taking|subtract(?:ing)?|knock down)\b": "take",
    r"\b(?:splitting|break(?:ing)?|divid(?:e|ing))\b": "split",
    r"^(reduce\b[^>]*?)\bby\b": r"\1 take",
    r"^(replace\b[^>]*)\b(?:with|by)\b": r"\1 ->",
    rf"^take (?:away )?(?:all of )?(?:the |a )?(?:whole |entire )?{_HEAP} (?:of |with )?(?:size )?(\d+)": (
        r"take all from \1"
    ),
    rf"\b(?:a|1 single|a single) {_STONES}(?= from| off|\Z)": "1",
    r"\b(?:in half|in(?:to)? (?:2 )?(?:equal )?halves)\b": "into 2 equal heaps",
    r"\b(\d+) (?:ones|singles|singletons|single stones)\b": r"\1 times 1",
    rf"\b(?:ones|singles|singletons|single (?:stones|{_HEAP}s))\b": "1 ...",
    rf"\b(\d+) (?:equal )?{_HEAP}s,? (?:each )?(?:of|with) (?:size )?(\d+)\b(?![\s,+&]*(?:and )?\d)": (
        r"\1 times \2"
    ),
    rf"\b2 (?:equal )?{_HEAP}s[,:]?(?: of| with)?(?: sizes?)? \(?(?=\d+\D+\d)": "",
    rf"\b1 {_HEAP}(?: of| with)?(?: size)? \(?(?=\d)": "",
    rf"(?<=leaving )(?:1|a|a single) {_HEAP}\Z": "1 ways",
    rf"\b(\d+) equal {_HEAP}s\b": r"\1 ways equal",
    rf"\b(?:equal )?{_HEAP}s of (?:size )?(\d+)(?: {_STONES})?(?: each)?\Z": r" \1 ...",
    rf"\b(\d+) {_HEAP}s\b": r"\1 ways",
    r"-+>|=>|[>=]|\b(?:to (?:leave|get|make|form)|into|to|leaving|leaves?|becomes|giving|gives)\b": " -> ",
    r"^(\d+) ?- ?(\d+) *(?=->)": r"\1 take \2 ",
    r"\b(?:off|out of)\b|^in\b": "from",
    r"…|\\[lc]?dots|\.{2,}": " ... ",
    r"\b(?:nothing|empty|none)\b|∅|\( ?\)|\{ ?\}": "0",
    r"\beverything\b": "all",
    r"(?<=\d) ?[x*] ?(?=\d)": " x ",
    # `3 of 2` is left to be unreadable.
    r"(?<!\d )\bof\b": " ",
    rf"-?\b(?:{_HEAP}s?|{_STONES})\b|\\oplus|[\s+,;:&|⊕()\[\]{{}}]"
    r"|\b(?:the|an?|with|that has|containing|sizes?|and|then|it|each|away|down|by|reduce|change|replace"
    r"|rest|remainder|remaining|what is left)\b": " ",
    " +": " ",
}
_N = r"\d{1,9}"
_LEFT = rf"(?P<left>{_N}(?: {_N})*(?: \.\.\.(?: {_N})*)?|{_N} (?:times|x) {_N}|{_N} ways(?: equal)?)"
_TAKE = rf"take (?:all )?(?P<taken>{_N}|all)"
_THEN = rf"(?: (?:-> )?(?:split )?(?:(?P<rest>{_N}) (?:split )?)?-> {_LEFT})?"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:from |split )?(?P<heap>{_N}) (?:-> (?P<rest>{_N}) (?:split )?)?-> {_LEFT}(?: {_TAKE})?",
        rf"{_TAKE} from (?P<heap>{_N}){_THEN}",
        rf"(?:from )?(?P<heap>{_N}) {_TAKE}{_THEN}",
    )
]
_POSITIONS = re.compile(rf"(?:from )?({_N}(?: {_N})+) -> ({_N}(?: {_N})*)")


@dataclass(frozen=True)
class HeapPlay(Notation[Move | None]):
    """A move, or None for “none”. The rule only settles what a loose wording means: any move is readable."""

    heaps: Sequence[int]
    game: Game

    form = "a move as old size -> what is left, with + between the heaps of a split, or “none”"

    def parse(self, typed: Typed) -> Move | None:
        if len(typed.text) > _LONGEST:
            raise typed.unreadable(f"A move may have {_LONGEST:,} characters at most.", _LONGEST)
        if _NONE.fullmatch(typed.text) and re.search(r"[a-z∅{]", typed.text):
            return None
        typed = typed.replace(rf"\b(?:{'|'.join(_NUMBERS)})\b", lambda word: str(_NUMBERS.index(word[0])))
        typed = self._without_place(typed)
        for pattern, plain in _PLAIN.items():
            typed = typed.replace(pattern, methodcaller("expand", plain)).strip()
        if positions := _POSITIONS.fullmatch(typed.text):
            return self._between(_heaps(positions[1]), _heaps(positions[2]), typed)
        for form in _FORMS:
            if match := form.fullmatch(typed.text):
                return self._move(match.groupdict(), typed)
        if strange := re.search(r"\b(?!take|from|split|all|times|ways|equal|x\b)[^\W\d]", typed.text):
            raise typed.unexpected(strange.start())
        raise typed.unreadable("This cannot be read as one move.")

    def write(self, value: Move | None) -> str:
        return "none" if value is None else Take(self.heaps).write(HeapMove(*value))

    def guess(self, rng: Random) -> Move | None:
        return rng.choice([*moves(self.game, self.heaps), None])

    def _without_place(self, typed: Typed) -> Typed:
        """`Heap 2: 9->8` names a place and a size. `Heap 2` alone could be either."""
        if not (named := re.search(r"\b(?:pile|heap) #?(\d{1,2})\b", typed.text)):
            return typed
        number = int(named[1])
        size = self.heaps[number - 1] if 0 < number <= len(self.heaps) else number
        if not named.start() and re.match(
            rf"[:,] ?(?:{size}|{number}) ?(?:-+>|to)", typed.text[named.end() :]
        ):
            return typed[named.end() + 1 :].strip()
        if size != number:
            raise typed.unreadable(f"Is that a place or a size? Write “the heap of {number}”.", named.start())
        return typed

    def _between(self, before: Heaps, after: Heaps, typed: Typed) -> Move:
        gone, new = Counter(before) - Counter(after), Counter(after) - Counter(before)
        if Counter(before) != Counter(filter(None, self.heaps)) or gone.total() != 1:
            raise typed.unreadable("Give just the one heap that changes, and what is left of it.")
        return Move(next(iter(gone)), tuple(new.elements()))

    def _move(self, said: dict[str, str | None], typed: Typed) -> Move:
        heap = int(said["heap"] or 0)
        totals = {int(said["rest"])} if said["rest"] else set()
        if said["taken"]:
            totals.add(0 if said["taken"] == "all" else heap - int(said["taken"]))
        rest, words = min(totals, default=heap), (said["left"] or "").split()
        options = self.game.options(heap if heap in self.heaps else 0)
        legal = [left for left in options if sum(left) == rest]
        if "split" in typed.text and len(words) == 1:
            raise typed.unreadable("Is that how many heaps, or their size? List the heaps, with + between.")
        meanings = _meanings(words, rest, legal)
        if len(meanings) > 1:
            meanings = [left for left in meanings if left in legal]
        if len(meanings) != 1:
            raise typed.unreadable("List the heaps that the move leaves, with + between them.")
        if totals and totals != {sum(meanings[0])}:
            raise typed.unreadable("The stones taken and the stones left do not add up to the heap.")
        return Move(heap, meanings[0])


def _meanings(words: list[str], rest: int, legal: list[Heaps]) -> list[Heaps]:
    """The heaps that some words could stand for, where `rest` stones are to be shared out."""
    match words:
        case []:
            whole = (rest,) if rest else ()
            return [whole] if whole in legal or not legal else legal
        case [count, "ways"]:
            return [left for left in legal if len(left) == int(count)]
        case [count, "ways", "equal"]:
            return _repeated(int(count), rest // max(int(count), 1), rest)
        case [count, "times", size]:
            return _repeated(int(count), int(size))
        case [first, "x", second]:
            return sorted({*_repeated(int(first), int(second)), *_repeated(int(second), int(first))})
        case [size, *_] if "..." in words:
            is_even = set(words) == {size, "..."}
            return _repeated(rest // max(int(size), 1), int(size), rest) if is_even else []
    return [_heaps(" ".join(words))]


def _repeated(count: int, size: int, total: int | None = None) -> list[Heaps]:
    return [(size,) * count] if size and 0 < count <= _MOST_HEAPS and total in (None, count * size) else []


def _heaps(numbers: str) -> Heaps:
    return tuple(sorted(filter(None, map(int, numbers.split())), reverse=True))
