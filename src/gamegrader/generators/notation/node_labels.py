"""What a search writes beside the nodes of a tree: values, windows, and wins out of visits."""

import re
import unicodedata
from random import Random

from sympy import Rational, oo

from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.notation.lists import Labelled
from gamegrader.generators.notation.node_names import spelt
from gamegrader.generators.notation.typed import Typed
from gamegrader.solvers.trees.mcts import Tally

Bounds = tuple[Rational, Rational]

_BOUND = r"(?:[-+] ?)?(?:inf(?:inity|ty)?|oo|\d{1,20}(?:\.0+)?)(?!\w|\.\d)"
_ALPHA = rf"(?:α|\\?\balpha|\ba) ?[=:]? ?({_BOUND})"
_BETA = rf"(?:β|ß|\\?\bbeta|\bb) ?[=:]? ?({_BOUND})"
_AND = r"(?: ?[,;] ?| and |[ \t])"
_SHARED = r"[(\[][^()\[\]]{1,60}[)\]]|(?:[-+] ?)?\d{1,20}(?:\.0+)?(?![\w.,]?\d| ?[-+*/^×])"
"""The whole of a value that several nodes are given at once, so not the 3 of `3.5`."""
_UNVISITED = r"(?:pruned|cut(?: off)?|skipped|(?:not |never |un)visited|none|n/a|-(?= ?(?:[,;\n]|\Z)))"
_COUNT = r"\d{1,20}"
_WINS = rf"(?:\b(?:w|wins?) ?[=:]? ?|(?={_COUNT} ?win))({_COUNT})(?: ?wins?\b)?"
_VISITS = rf"(?:\b(?:v|n|visits?) ?[=:]? ?|(?={_COUNT} ?visit))({_COUNT})(?: ?visits?\b)?"


class ByNode(Labelled[Value]):
    """Labelled values, also written `v(A)=3`, `A (MAX) = 3`, `A = max(3, 1) = 3`, `A = B = 3`, `A, B = 3`."""

    @property
    def _letter(self) -> str:
        return rf"\b(?:{'|'.join(name.lower() for name in self.labels if name.isalpha())})\b"

    @property
    def _group(self) -> str:
        return rf"(?:{self._letter}(?: ?[=,&] ?|,? and )){{0,30}}{self._letter}"

    def parse(self, typed: Typed) -> dict[str, Value]:
        typed = typed.replace(r"\b(?:v|val|value|minimax)(?:\(([a-z]{1,2})\)|_([a-z]{1,2}))(?= ?[=:])", _name)
        typed = typed.replace(r" ?\((?:max|min|root|(?:black|white)(?: to move)?)\)", "")
        typed = typed.replace(r"\b(?:max|min) ?[({][-+\w, ]*[)}] ?= ?", "")
        return super().parse(typed.replace(rf"({self._group}) ?[=:] ?({_SHARED})", self._one_each))

    def _one_each(self, match: re.Match[str]) -> str:
        names = re.findall(self._letter, match[1])
        return ", ".join(f"{name}={match[2]}" for name in names) if len(names) > 1 else match[0]


def _name(match: re.Match[str]) -> str:
    return match[1] or match[2]


def _paired(typed: Typed, first: str, second: str, gap: str) -> Typed:
    """Two named numbers, in either order, as a plain pair, before their names can pass for nodes."""

    def pair(match: re.Match[str]) -> str:
        return f"({match[1] or match[4]},{match[2] or match[3]})"

    return typed.replace(f"{first}{gap}{second}|{second}{gap}{first}", pair)


class WindowPair(Notation[Bounds]):
    form = "a window (α, β), with inf for ∞"
    plural_form = "windows (α, β), with inf for ∞"

    def parse(self, typed: Typed) -> Bounds:
        if not (pair := re.fullmatch(rf"[(\[{{<⟨ ]*({_BOUND}){_AND}({_BOUND})[)\]}}>⟩ ]*", typed.text)):
            raise typed.unreadable("A window is α and then β, each a whole number or infinite.")
        return self._bound(pair[1]), self._bound(pair[2])

    def _bound(self, text: str) -> Rational:
        digits = re.search(r"\d+", text)
        size = Rational(int(digits[0])) if digits else oo
        return -size if text[0] == "-" else size

    def write(self, value: Bounds) -> str:
        return f"({value[0]},{value[1]})".replace("oo", "inf")

    def guess(self, rng: Random) -> Bounds:
        return rng.choice((-oo, Rational(rng.randint(-9, 9)))), rng.choice((oo, Rational(rng.randint(-9, 9))))


class Windows(ByNode[Bounds]):
    """A window for each node visited. `α=1, β=2` is one too, and `G=pruned` is the same as leaving G out."""

    def parse(self, typed: Typed) -> dict[str, Bounds]:
        typed = _paired(typed, _ALPHA, _BETA, _AND)
        typed = typed.replace(r"\((?:α|alpha), ?(?:β|beta)\) ?= ?", "")
        left_out = rf"(\()?({self._group})(?: ?[=:] ?| is | are | )(?:{_UNVISITED}|\({_UNVISITED}\))(?(1)\))"
        windows = super().parse(typed.replace(rf"{left_out}[,;\s]*", ""))
        for match in re.finditer(left_out, typed.text):
            for name in map(str.upper, re.findall(self._letter, match[2])):
                if name in windows:
                    raise typed.unreadable(f"{name} is given twice.", match.start())
        return windows


class WinsOfVisits(Notation[Tally]):
    """`2/4`, which is not `1/2`. Of `1/3 -> 2/4`, the new label counts."""

    form = "wins/visits, not reduced"
    plural_form = "labels as wins/visits, not reduced"

    def parse(self, typed: Typed) -> Tally:
        tally = rf"[(\[ ]*({_COUNT})(?: ?[/:] ?| (?:out )?of |{_AND})({_COUNT})[)\] ]*"
        if not (match := re.fullmatch(rf"(?:{tally}(?:-+>|=>|to|becomes))?{tally}", typed.text)):
            raise typed.unreadable("A label is two whole numbers, wins and then visits.")
        return Tally(int(match[3]), int(match[4]))

    def write(self, value: Tally) -> str:
        return f"{value.wins}/{value.visits}"

    def guess(self, rng: Random) -> Tally:
        visits = rng.randint(1, 12)
        return Tally(rng.randint(0, visits), visits)


class NodeTallies(ByNode[Tally]):
    """Also `w=3, v=7`, `3 wins, 7 visits`, LaTeX fractions, and the ½ that an editor makes of 1/2."""

    @property
    def form(self) -> str:
        return f"{self.item.plural_form}, as in A=…, #1=…"

    def parse(self, typed: Typed) -> dict[str, Tally]:
        typed = typed.replace(rf"\\frac\{{({_COUNT})\}}\{{({_COUNT})\}}", lambda m: f"{m[1]}/{m[2]}")
        typed = typed.replace(
            r"(?<!\d)[¼-¾⅐-⅞]", lambda m: unicodedata.normalize("NFKC", m[0]).replace("⁄", "/")
        )
        gap = rf"(?: ?/ ?| (?:out of|of|in) |{_AND})"
        typed = _paired(typed, _WINS, _VISITS, gap).replace(r"\bl(?=\d+[ =:])", "#")
        # Out of brackets, the 3 of `1/3 -> 2/4` or of `3:7` would pass for a leaf's number.
        tally = rf"\b({_COUNT})(?: ?/ ?| (?:out )?of |:(?!\d+(?: ?/|:| of| out)))({_COUNT})\b"
        typed = typed.replace(tally, lambda m: f"({m[1]},{m[2]})").replace(r"(?<=\w) becomes ", "=")
        # An arrow before a name leads down the path, not from an old label to a new one.
        return super().parse(typed.replace(r"(?<=\)) ?-+> ?(?=[a-z#]|\d+ ?[=:(])", ", "))

    def write(self, value: dict[str, Tally]) -> str:
        entries = (f"{spelt(name)}={self.item.write(value[name])}" for name in self.labels if name in value)
        return ", ".join(entries) or "none"
