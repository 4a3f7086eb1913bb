"""The one normaliser. Unicode's NFKC will not do: it turns 1½ into 11⁄2 and 2² into 22."""

import re
import unicodedata
from enum import Flag, auto

from gamegrader.generators.notation.typed import Typed


class Keep(Flag):
    """The steps that a notation can switch off."""

    NOTHING = 0
    CASE = auto()
    STOP = auto()
    NAME = auto()
    INDENT = auto()


_NAME = r"\\?[^\W\d][\w*'^{}()\[\]|-]{0,20}(?: [^\W\d][\w()-]{0,20}){0,5}"
# Possessive, or a long word would be tried as every way of cutting it into names.
_TUPLE_OF_NAMES = r"\((?:[^\W\d][\w*]{0,120}+,? ?){1,12}\)"
LEADING_NAME = rf"^(?:(?:{_NAME}|{_TUPLE_OF_NAMES}) ?)?[=≈](?![>=])\s*"

_SYMBOLS = {
    **dict.fromkeys("−⁃➖", "-"),
    **dict.fromkeys("×✕·⋅∙∗", "*"),
    **dict.fromkeys("÷⁄∕", "/"),
    **dict.fromkeys("→⟶⇒⟹➔➜➝➞➡↦", "->"),
    **dict.fromkeys("‘’′", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("\u2028\u2029\x85", "\n"),
    **dict.fromkeys("\ufe0e\ufe0f", ""),
    "。": ".",
    "、": ",",
    "ˆ": "^",
    "∞": "inf",
    "∧": "&",
    "∨": "|",
}
_LATEX = {
    **dict.fromkeys(("left", "right", "displaystyle", "(", ")", "[", "]", "!"), ""),
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    **dict.fromkeys(("times", "cdot"), "*"),
    **dict.fromkeys(("to", "rightarrow", "Rightarrow", "mapsto"), "->"),
    **dict.fromkeys(("dfrac", "tfrac"), r"\frac"),
    **dict.fromkeys(("wedge", "land"), "&"),
    **dict.fromkeys(("vee", "lor"), "|"),
    **dict.fromkeys(("emptyset", "varnothing"), "∅"),
    **{character: character for character in "{}%&"},
    "div": "/",
    "infty": "inf",
    "approx": "≈",
}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵏ"
_LOWERED = str.maketrans(_SUPERSCRIPTS, "0123456789+-()nk")
_NOTHING_TO_DO = re.compile(r"[-a-z0-9/>,()]+(?: [-a-z0-9/>,()]+)*")


def is_blank(raw: str) -> bool:
    return all(character.isspace() or unicodedata.category(character) == "Cf" for character in raw)


def normalise(raw: str, keep: Keep = Keep.NOTHING) -> Typed:
    if _NOTHING_TO_DO.fullmatch(raw):
        return Typed.of(raw)
    typed = Typed.of(raw).replace(r"\r\n?", "\n").replace(r"[^\x00-\x7f]", _plain_character)
    typed = typed.replace(r"^ *'|\$", "")
    typed = typed.replace(r"\\([A-Za-z]+|.)", lambda command: _LATEX.get(command[1], command[0]))
    typed = typed.replace(f"[{_SUPERSCRIPTS}]+", lambda power: f"^({power[0].translate(_LOWERED)})")
    if Keep.INDENT not in keep:
        typed = typed.replace("  +", " ").strip()
    if Keep.STOP not in keep:
        typed = typed.replace(r"(?<!\.)\.\s*\Z|(?<=[^\W\d])!\Z", "")
        if re.fullmatch(r'"[^"]+"', typed.text):
            typed = typed[1:-1].strip()
    if Keep.NAME not in keep:
        typed = typed.replace(LEADING_NAME, "")
    if Keep.CASE not in keep and typed.text != typed.text.lower():
        typed = typed.replace(r"[^\W\d_]", lambda letter: letter[0].lower())
    return typed[: len(typed.text.rstrip())]


def _plain_character(match: re.Match[str]) -> str:
    character = match[0]
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if unicodedata.decomposition(character).startswith(("<wide>", "<font>", "<small>")):
        return unicodedata.normalize("NFKC", character).replace("—", "-")
    if character.isdecimal():
        return str(int(character))
    return {"Cf": "", "Zs": " ", "Pd": "-"}.get(unicodedata.category(character), character)
