"""Answers about a proof-number tree: its leaves, and a pair (p, d) for each node."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from sympy import oo

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.lists import Labelled
from gamegrader.generators.notation.normalise import Keep
from gamegrader.generators.notation.tokens import Token
from gamegrader.generators.notation.typed import Typed
from gamegrader.solvers.trees.proof_numbers import Pair

_SIZE = r"(?:\+?(?:inf(?:inity|inite|ty)?|oo)|-?\d{1,30}(?:\.0{1,9})?)(?!\w|\.\d)"
_TWO = rf"({_SIZE})(?: ?[,;/|:] ?|[ \t]| and )({_SIZE})"
_BRACKETED = rf"[(\[{{<⟨] ?{_TWO} ?[)\]}}>⟩]"
_NODE = r"(?:[a-z]{1,2}|\d{1,3})\b"
_P, _D = r"(?:pn?|proof(?: number)?)", r"(?:dn?|disproof(?: number)?)"
_IS, _THEN = r" ?[=:] ?", r"(?:[,;]? ?|,? and )"
_REMARK = (
    r"[\s,;:.-]{0,5}(?:\b(?:and|so) )?\b(?:"
    r"(?:none|nothing(?: else)?|no(?: other)?(?: nodes?)?(?= changes?))(?: changes?)?"
    r"|(?:[a-z]|the rest|(?:all )?others):? (?:is |are )?unchanged"
    r")\b"
)
"""What does not change need not be said."""


@dataclass(frozen=True)
class Leaves(Token[frozenset[int]]):
    """A set of leaves by number. `4-7` is a range. A leaf that the tree lacks is readable, and wrong."""

    count: int

    form = "leaf numbers, separated by commas"
    pattern = (
        r"(?:(?:leaf|leaves|nodes?|l) ?)?#?(\d{1,3})(?!\d|\.\d)"
        r"(?:(?: ?(?:-|\.{2,3}|…) ?| (?:to|through) |, ?(?:\.{3}|…),? ?)(\d{1,3})(?!\d|\.\d))?"
    )

    def parse(self, typed: Typed) -> frozenset[int]:
        if re.fullmatch(r"none|nothing|empty|∅|\{ ?\}|\[ ?\]", typed.text):
            return frozenset()
        typed = typed.replace(r"^(?:leaves|leaf|nodes)\b", "")
        if letter := re.search(r"(?<![\w'])[a-z](?![\w'])(?! [a-z]{2})", typed.text):
            raise typed.unreadable("Name leaves only, by their numbers.", letter.start())
        if second := re.search(r"\bor\b|(?<=[)\]}])[\s,;]*(?:and )?[(\[{]", typed.text):
            raise typed.unreadable("Give just one set of leaves.", second.start())
        return frozenset[int]().union(*self.parse_many(typed, None))

    def build(self, match: re.Match[str], typed: Typed) -> frozenset[int]:
        first, last = int(match[1]), int(match[2] or match[1])
        if match[2] and not first < last <= self.count:
            raise typed.unreadable("This is not a range of leaves.", match.start())
        return frozenset(range(first, last + 1))

    def write(self, value: frozenset[int]) -> str:
        return ", ".join(map(str, sorted(value))) or "none"

    def guess(self, rng: Random) -> frozenset[int]:
        return frozenset(rng.sample(range(1, self.count + 1), rng.randint(1, (self.count + 1) // 2)))


class ProofPair(Notation[Pair]):
    form = "a pair (p, d)"
    plural_form = "pairs (p, d) of whole numbers or inf"

    def parse(self, typed: Typed) -> Pair:
        if not (two := re.fullmatch(_TWO, typed.unwrapped().unwrapped().text)):
            raise typed.unreadable("This is not a pair of whole numbers (p, d).")
        return Pair(*(int(size.partition(".")[0]) if size[-1].isdigit() else oo for size in two.groups()))

    def write(self, value: Pair) -> str:
        return f"({value.proof},{value.disproof})".replace("oo", "inf")

    def guess(self, rng: Random) -> Pair:
        return Pair(rng.randint(1, 3), rng.randint(1, 4))


@dataclass(frozen=True)
class NodePairs(Notation[dict[str, Pair]]):
    """A pair for each of the `needed` nodes, and for any `optional` ones."""

    needed: Sequence[str]
    optional: Sequence[str]

    keep = Keep.NAME
    multiline = True

    @property
    def form(self) -> str:
        return f"{ProofPair.plural_form}, as in {', '.join(f'{n}=(…,…)' for n in self._all.labels[:2])}"

    @property
    def _all(self) -> Labelled[Pair]:
        return Labelled(ProofPair(), [*self.needed, *self.optional], every=False)

    def parse(self, typed: Typed) -> dict[str, Pair]:
        typed = _plainly(typed)
        if self.needed and not re.search(r"[a-z]", re.sub(_SIZE, "", typed.text)):
            return Labelled(ProofPair(), self.needed).parse(typed)
        pairs = self._all.parse(typed)
        if missing := [node for node in self.needed if node not in pairs]:
            raise typed.unreadable(f"There is no pair for {', '.join(missing)}.", len(typed.text))
        return pairs

    def write(self, value: dict[str, Pair]) -> str:
        return self._all.write(value)

    def guess(self, rng: Random) -> dict[str, Pair]:
        return {node: ProofPair().guess(rng) for node in self.needed or rng.sample(self.optional, 2)}


@dataclass(frozen=True)
class Update(Notation[tuple[str | None, dict[str, Pair]]]):
    """The leaf picked, if it is named on its own, and new pairs: `leaf 7: C=(2,3)` or `7=(1,2), C=(2,3)`."""

    leaves: Sequence[str]
    inner: Sequence[str]

    keep = Keep.NAME
    form = "the leaf, then each node that changes, as in leaf …: B=(…,…), A=(…,…), with inf for infinity"

    @property
    def _pairs(self) -> NodePairs:
        return NodePairs((), [*self.leaves, *reversed(self.inner)])

    def parse(self, typed: Typed) -> tuple[str | None, dict[str, Pair]]:
        typed = typed.replace(_REMARK, "").replace(r"\bl(?=\d)", "leaf ")
        pick = re.match(
            r"(?:i )?(?:(?:pick(?:ed)?|choo?se|expand|using|for) )?(?:(?:leaf|node) ?[=:]? ?)?#?(\d{1,3})"
            r"(?: (?:wins|loses|is (?:won|lost|expanded)|\((?:win|won|loss|lost|expanded)\)))?"
            r"(?:\Z|(?:[ ,;:.\n]|->?){1,5}"
            rf"(?=(?:leaf )?\d+ ?(?:[=:(]|->|becomes)|(?!inf|oo|is |becomes|changes|{_P}{_IS}\d)[a-z]))",
            typed.text,
        )
        if not pick:
            return None, self._pairs.parse(typed)
        if pick[1] not in self.leaves:
            raise typed.unreadable(f"There is no leaf {pick[1]}.", pick.start(1))
        rest = typed[pick.end() :]
        return pick[1], self._pairs.parse(rest) if rest.text else {}

    def write(self, value: tuple[str | None, dict[str, Pair]]) -> str:
        leaf, pairs = value
        return (f"leaf {leaf}: " if leaf else "") + self._pairs.write(pairs)

    def guess(self, rng: Random) -> tuple[str | None, dict[str, Pair]]:
        return rng.choice(self.leaves), {node: ProofPair().guess(rng) for node in self.inner[:2]}


def _plainly(typed: Typed) -> Typed:
    """Other ways to give a node's pair, respelt as `b=(2,3)`."""
    typed = typed.replace(rf"\Anodes?\W+{_P}\W+{_D}\W*\n", "")
    typed = typed.replace(r"(?<=\w)(?: ?\((?:max|min|p, ?d)\)){1,2}", "")
    of = rf"[_ ]?[({{]?({_NODE})[)}}]?{_IS}"
    typed = typed.replace(
        rf"\b{_P}(?!n\b){of}({_SIZE}){_THEN}{_D}[_ ]?[({{]?\1[)}}]?{_IS}({_SIZE})",
        lambda m: f"{m[1]}=({m[2]},{m[3]})",
    )
    typed = typed.replace(rf"\b{_P}{_IS}({_SIZE}){_THEN}{_D}{_IS}({_SIZE})", lambda m: f"({m[1]},{m[2]})")
    typed = typed.replace(
        rf"\b{_D}{_IS}({_SIZE}){_THEN}{_P}{_IS}({_SIZE})(?!, ?\d+\b(?! ?[=:]))", lambda m: f"({m[2]},{m[1]})"
    )
    # Of an old pair and a new one, the new one is the answer.
    typed = typed.replace(rf"(?:from )?{_BRACKETED} ?(?:-{{1,2}}>|=>|to) ?(?={_BRACKETED})", "")
    typed = typed.replace(rf" becomes | changes to | stays |\t(?={_SIZE}\t{_SIZE}(?:\n|\Z))", "=")
    return typed.replace(
        r"\b((?:[a-z]{1,2}(?: ?[,=] ?|,? and )){1,30}[a-z]{1,2}) ?[=:] ?" rf"({_BRACKETED})",
        lambda m: (
            ", ".join(f"{node}={m[2]}" for node in re.findall(r"\b[a-z]{1,2}\b", m[1]))
            if not re.search(r"\boo\b", m[1])
            else m[0]
        ),
    )
