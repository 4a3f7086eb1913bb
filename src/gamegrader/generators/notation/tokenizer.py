"""Typed text as tokens, with the differences between keyboards, editors and LaTeX taken out.

Unicode's NFKC will not do for that: it turns 1½ into 11⁄2 and 2² into 22.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple


class Token(NamedTuple):
    kind: str
    """`number`, `word`, `symbol` or, after the last of them, `end`. A line break or a tab is a symbol."""
    text: str
    """In lower case and without accents. Each symbol has one spelling."""
    cased: str
    start: int
    end: int
    """With `start`, its place in the text as typed."""
    space: str
    """The white space before it. At the start of a line that is its indentation."""


def _table(spellings: dict[str, str]) -> dict[str, str]:
    return {spelling: plain for plain, others in spellings.items() for spelling in others.split()}


_CHARACTERS = dict.fromkeys("\r\u2028\u2029\x85", "\n") | _table(
    {"-": "− ⁃ ➖ ー", "*": "× ✕ ✖ ⋅ ∗", "·": "∙", "/": "÷ ⁄ ∕", "->": "→ ⟶ ⇒ ⟹ ➔ ➜ ➝ ➞ ➡ ↦", "<->": "↔"}
    | {"'": "‘ ’ ′ ´", '"': "“ ” „ « »", ".": "。 ٫", ",": "、 ،", "...": "… ⋯", "": "\ufe0e \ufe0f"}
    | {"(": "⟨ 〈", ")": "⟩ 〉", "[": "【", "]": "】", "∅": "⌀", "•": "◦ ▪", "#": "№"}
    | {"^": "ˆ", "&": "∧", "|": "∨ ∣", "≈": "~ ∼ ≃ ≅", "<=": "≤", ">=": "≥", "!=": "≠"}
)
_SYMBOLS = _table({"^": "**", "&": "&& /\\", "|": "\\/", ",": "{,}", "≈": "≈=", "-": "--", "\n": "\\\\"})
_SIGNS = {"∞": "inf", "⊕": "xor", "π": "pi", "√": "sqrt"}
_LATEX = dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " ") | _table(
    {"": "left right big Big bigl bigr displaystyle ( ) [ ] !", "*": "times cdot ast", "/": "div"}
    | {"->": "to rightarrow longrightarrow Rightarrow mapsto", "...": "dots ldots"}
    | {"&": "wedge land", "|": "vee lor lvert rvert vert", "xor": "oplus"}
    | {"⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil", "⌉": "rceil", "(": "langle", ")": "rangle"}
    | {"∅": "emptyset varnothing", "≈": "approx sim", "<=": "le leq", ">=": "ge geq", "!=": "ne neq"}
    | {"frac": "dfrac tfrac", "binom": "dbinom tbinom", "overline": "bar dot", "mod": "bmod", "inf": "infty"}
)
_SUPERSCRIPTS, _SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵈᵏᵐˣ", "₀₁₂₃₄₅₆₇₈₉"
_FRACTIONS = "¼-¾⅐-⅞"
_LETTER = rf"[^\W\d_{_SUPERSCRIPTS}{_SUBSCRIPTS}{_FRACTIONS}π]"
# Alone, these Cyrillic and Greek letters are a column or a name, typed without switching keyboards.
_LOOKALIKES = dict(zip("АВСЕНКМОРТХасеорхΑΒΕαβ", [*"ABCEHKMOPTXaceopxABE", "alpha", "beta"], strict=True))
_TOKEN = re.compile(
    rf"""(?P<space>[ ]+|(?<![^\n])[ \t]+)
    |(?P<number>(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.)\]])\.[0-9]+)(?:(?<![A-Za-z][0-9])[eE][-+]?[0-9]+)?)
    |(?P<word>{_LETTER}+(?:'{_LETTER}+)?)
    |(?P<wrapper>\\(?:boxed|text(?:bf|it)?|math(?:rm|bf|it)|operatorname)[ ]*\{{)
    |(?P<shorthand>\\(?:begin|end)\{{[pb]matrix\}}|\\[A-Za-z]+|\\[^\\/\n]
        |[{_SUPERSCRIPTS}]+|[{_SUBSCRIPTS}]+|[{_FRACTIONS}{"".join(_SIGNS)}$`])
    |(?P<symbol><->|-{{1,3}}>|={{1,2}}>|\.{{2,}}|[<>=!≈]=
        |\*\*|&&|//|/\\(?![A-Za-z]{{2}})|\\[\\/]|\{{,\}}|(?<=[a-z]{{2}})--(?=[A-Za-z]{{2}})|.)""",
    re.VERBOSE | re.DOTALL,
)


def is_blank(raw: str) -> bool:
    return all(character.isspace() or unicodedata.category(character) == "Cf" for character in raw)


def tokenize(raw: str) -> list[Token]:
    # A spreadsheet marks text with a leading quote.
    first = int(raw.startswith("'"))
    plain, places = _plain_text(raw, first)
    tokens: list[Token] = []
    space = ""
    for kind, cased, start, end in _pieces(plain):
        if kind == "space":
            space += cased
            continue
        text = _spelling(cased) if kind == "symbol" else cased.casefold()
        if text != "\n" or (tokens and tokens[-1].text != "\n"):
            tokens.append(Token(kind, text, cased, places[start], places[end - 1] + 1, space))
        space = ""
    while tokens and tokens[-1].text in ("\n", "\t"):
        tokens.pop()
    return [*tokens, Token("end", "", "", len(raw), len(raw), "")]


def _plain_text(raw: str, first: int) -> tuple[str, Sequence[int]]:
    """The text from `first` on in plain characters, and where in `raw` each came from."""
    pieces, places = list(map(_plain, raw[first:])), range(first, len(raw))
    if raw.isascii():
        return "".join(pieces), places
    return "".join(pieces), [at for at, piece in zip(places, pieces, strict=True) for _ in piece]


def _pieces(text: str) -> Iterator[tuple[str, str, int, int]]:
    """The kind, text and place of each. The braces of `\\boxed{…}` only dress what they hold."""
    is_wrapper: list[bool] = []
    for match in _TOKEN.finditer(text):
        kind, piece = str(match.lastgroup), match[0]
        if kind == "wrapper" or piece == "{":
            is_wrapper.append(kind == "wrapper")
        if kind == "wrapper" or (piece == "}" and is_wrapper and is_wrapper.pop()):
            continue
        if kind == "shorthand":
            for part in _TOKEN.finditer(_spelt_out(piece)):
                yield str(part.lastgroup).replace("shorthand", "symbol"), part[0], *match.span()
        else:
            yield kind, _LOOKALIKES.get(piece, piece), match.start(), match.end()


def _spelt_out(shorthand: str) -> str:
    if shorthand.endswith("matrix}"):
        return "(" if "begin" in shorthand else ")"
    if shorthand.startswith("\\"):
        return _LATEX.get(shorthand[1:], shorthand[1:])
    plain = unicodedata.normalize("NFKC", shorthand).replace("−", "-")
    if shorthand[0] in _SUPERSCRIPTS + _SUBSCRIPTS:
        return "^_"[shorthand[0] in _SUBSCRIPTS] + (plain if plain.isdigit() else f"({plain})")
    return "frac{{{}}}{{{}}}".format(*plain.split("⁄")) if "⁄" in plain else _SIGNS.get(shorthand, "")


@lru_cache(maxsize=256)
def _spelling(symbol: str) -> str:
    if symbol.endswith(("->", "=>")) and symbol != "<->":
        return "->"
    return "..." if symbol.startswith("..") else _SYMBOLS.get(symbol, symbol)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _CHARACTERS:
        return _CHARACTERS[character]
    if unicodedata.decomposition(character).startswith(("<wide>", "<narrow>", "<font>", "<small>")):
        return "".join(map(_plain, unicodedata.normalize("NFKC", character)))
    if character.isdecimal():
        return str(int(character))
    # The stroke of ∉ and the bar over a recurring digit are no accents.
    parts = unicodedata.normalize("NFD", character)
    bare = "".join(part for part in parts if not "\u0300" <= part <= "\u0331" or part == "\u0305")
    return {"Cf": "", "Zs": " ", "Pd": "-"}.get(unicodedata.category(character), bare)
