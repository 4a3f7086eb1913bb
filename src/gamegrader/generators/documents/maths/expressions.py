"""LaTeX with no environments in it, read by math-core. Its MathML becomes our tree, and reaches no page."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from xml.etree.ElementTree import Element, ParseError, fromstring

from math_core import LatexError, LatexToMathML

from gamegrader.generators.documents.maths.tree import (
    Accent,
    BadFormula,
    Decoration,
    Fenced,
    Fraction,
    Item,
    Root,
    Row,
    Scripts,
    Size,
    Space,
    Styled,
    Token,
)

MOST_COMMANDS = 250
"""math-core may recurse for each, with no limit of its own, and an overflow would end the process."""
DEEPEST_MARKUP = 60
WIDEST_SPACE = 10

_FIRST_STAND_IN = 0xE000
_COMMAND = re.compile(r"\\.|[^\x00-\x7f\w]", re.S)
_EMS = {"em": 1, "rem": 1, "ex": 0.45, "pt": 0.1, "": 0}
_THIN, _MEDIUM, _THICK = 0.167, 0.222, 0.278
_BINARY = "+−±∓×÷·⋅∗∘∙•∧∨⊻⊼∩∪⊕⊖⊗⊘⊙⊛⊞⊟⊠∖⧵⊎⊓⊔⋆⋄†‡≀"
_UNSPACED = "¬∀∃∄∂∇√|‖⋮⋯⋱⋰"
_TEXT_STYLES = {"b": "bold", "i": "italic", "em": "italic", "code": "mono"}
_ACCENTS = dict(
    zip(
        "ˆ˜~¯ˇ˘´`¨˙˚→←↔",
        "\u0302\u0303\u0303\u0304\u030c\u0306\u0301\u0300\u0308\u0307\u030a\u20d7\u20d6\u20e1",
        strict=True,
    )
)
_WIDE_MARKS = "→←↔⏞⏟⎴⎵⏜⏝"
_SCRIPT_SIZES: dict[str | None, Size] = {"1": "script", "2": "scriptscript"}


def stand_in(number: int) -> str:
    """LaTeX that `expression` reads as the item with this index in `made`."""
    return rf"{{\text{{{chr(_FIRST_STAND_IN + number)}}}}}"


def expression(latex: str, is_display: bool, made: Sequence[Item]) -> Row:
    if len(_COMMAND.findall(latex)) > MOST_COMMANDS:
        raise BadFormula(f"it has more than {MOST_COMMANDS} commands on one line")
    try:
        mathml = _converter().convert_with_local_state(latex, displaystyle=is_display)
        root = fromstring(mathml)
    except LatexError as error:
        cause = str(error).partition(": ")[2].removesuffix(".")
        raise BadFormula(cause[:1].lower() + re.sub(r'"(.+?)"', r"“\1”", cause[1:])) from None
    except ParseError:
        raise BadFormula("it has a character that cannot be shown") from None
    except BaseException as error:
        # A panic in Rust has no class that can be imported, and is no Exception.
        if type(error).__name__ != "PanicException":
            raise
        raise BadFormula("it cannot be read") from None
    level = [root]
    for _ in range(DEEPEST_MARKUP):
        if not (level := [child for element in level for child in element]):
            return _Reader(made).row(root)
    raise BadFormula("it is nested too deeply")


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


class _Reader:
    def __init__(self, made: Sequence[Item]) -> None:
        self.made = made

    def row(self, elements: Iterable[Element]) -> Row:
        """Neighbouring spaces are added up. None is negative, which Chromium could not draw."""
        items: list[Item] = []
        for item in (item for element in elements for item in self._items(element)):
            if isinstance(item, Space) and items and isinstance(last := items[-1], Space):
                items[-1] = Space(round(min(last.width + item.width, WIDEST_SPACE), 3))
            else:
                items.append(item)
        return tuple(item for item in items if not isinstance(item, Space) or item.width > 0)

    def _items(self, element: Element) -> Iterator[Item]:
        text, style = re.sub("[\ufe00-\ufe0f]", "", element.text or ""), element.get("style", "")
        match element.tag:
            case "mi":
                is_letter = len(text) == 1 and element.get("mathvariant") != "normal"
                yield Token(text, "letter" if is_letter else "name")
            case "mn":
                yield Token(text, "number")
            case "mo":
                yield from _operator(element, text)
            case "mtext" if len(text) == 1 and 0 <= ord(text) - _FIRST_STAND_IN < len(self.made):
                yield self.made[ord(text) - _FIRST_STAND_IN]
            case "mtext":
                yield from _text(element, ())
            case "mspace":
                yield Space(_ems(element.get("width") or style))
            case "mrow":
                yield from _sized(element, self._group(element))
            case "mfrac":
                top, bottom = (_trimmed(self.row([child])) for child in element)
                has_line = "linethickness" not in element.attrib or _ems(element.attrib["linethickness"]) > 0
                yield from _sized(element, (Fraction(top, bottom, has_line),))
            case "msqrt":
                yield Root(self.row(element), ())
            case "mroot":
                yield Root(self.row(element[:1]), self.row(element[1:]))
            case "mover" | "munder" if "true" in (element.get("accent"), element.get("accentunder")):
                yield self._accent(element)
            case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
                yield from self._scripts(element)
            case "menclose" if element.get("notation") in ("box", "updiagonalstrike"):
                yield Styled(self.row(element), "box" if element.get("notation") == "box" else "cancel")
            case "mphantom":
                yield Styled(self.row(element), "phantom")
            case "mpadded" if element.get("width") == "0" and element.find("mphantom") is not None:
                yield Styled(self.row(element[0]), "strut")
            case "mpadded":
                before, _, after = style.partition(";")
                yield from (Space(_ems(before)), *self.row(element), Space(_ems(after)))
            case _:
                raise BadFormula("it has a construction that cannot be printed")

    def _group(self, element: Element) -> Row:
        body = self.row(element)
        has_fence = any(
            child.tag == "mo" and _stretches(child) and "minsize" not in child.attrib for child in element
        )
        return (Fenced(body),) if has_fence else body

    def _accent(self, element: Element) -> Item:
        body, mark, is_below = self.row(element[:1]), element[1].text or "", element.tag == "munder"
        if mark in "\u0332\u0305‾_":
            line: Decoration = "underline" if is_below else "overline"
            return Styled(body, line)
        if len(mark) != 1 or (is_below and mark not in "⏟⎵⏝"):
            raise BadFormula("it has an accent that cannot be printed")
        is_wide = element[1].get("stretchy") == "true" or mark in _WIDE_MARKS
        return Accent(body, _ACCENTS.get(mark, mark), is_below, is_wide)

    def _scripts(self, element: Element) -> Iterator[Item]:
        base, scripts = self.row(element[:1]), [_trimmed(self.row([child])) for child in element[1:]]
        below = () if element.tag in ("msup", "mover") else scripts[0]
        above = () if element.tag in ("msub", "munder") else scripts[-1]
        # An operator's spacing goes outside its scripts.
        before = base[:1] if base and isinstance(base[0], Space) else ()
        after = base[-1:] if base[1:] and isinstance(base[-1], Space) else ()
        base = base[len(before) : len(base) - len(after)]
        yield from before
        match base:
            case _ if all(isinstance(item, Space) for item in below + above):
                yield from base
            case _ if element.tag.startswith("ms"):
                yield Scripts(base, below, above, "beside")
            case (Token(_, role),) if element[0].get("movablelimits", str(role == "large").lower()) == "true":
                yield Scripts(base, below, above, "limits-in-display")
            case (Token(text, "operator"),) if "ARROW" in unicodedata.name(text[0], ""):
                yield Scripts((Token(text, "stretchy"),), below, above, "limits")
            case _:
                yield Scripts(base, below, above, "limits")
        yield from after


def _trimmed(row: Row) -> Row:
    """A sign that is a script by itself, as in `x^*`, has nothing to be spaced from."""
    solid = tuple(item for item in row if not isinstance(item, Space))
    return solid if len(solid) == 1 and isinstance(solid[0], Token) and solid[0].role == "operator" else row


def _operator(element: Element, text: str) -> Iterator[Item]:
    """math-core gives a space only where it differs from the one in MathML's dictionary of operators."""
    sign = text[:1] or " "
    is_large = bool(re.search("N-ARY|INTEGRAL", unicodedata.name(sign, "")))
    if is_large:
        before = after = _THIN
    elif sign in _BINARY:
        before = after = _MEDIUM
    elif sign in ",;:":
        before, after = 0, _THIN
    else:
        is_relation = unicodedata.category(sign) in ("Sm", "So") and sign not in _UNSPACED
        before = after = _THICK if is_relation else 0
    yield Space(_ems(element.get("lspace", f"{before}em")))
    if _stretches(element) and sign.isprintable():
        yield Token(text, "stretchy", height=_ems(element.get("minsize", "")))
    elif sign.isalpha():
        yield Token(text, "name")
    elif text and sign.isprintable():
        yield Token(text, "large" if is_large else "operator")
    yield Space(_ems(element.get("rspace", f"{after}em")))


def _stretches(operator: Element) -> bool:
    sign = (operator.text or " ")[0]
    by_default = unicodedata.category(sign) in ("Ps", "Pe") or sign in "|‖\u2063"
    return operator.get("stretchy", "true" if by_default else "false") == "true"


def _text(element: Element, styles: tuple[str, ...]) -> Iterator[Item]:
    described = element.get("class", "") + element.get("style", "")
    styles += tuple(style for style in ("sans", "small-caps") if style in described)
    styles += (_TEXT_STYLES[element.tag],) if element.tag in _TEXT_STYLES else ()
    if element.tag in ("s", "a"):
        raise BadFormula("it has a construction that cannot be printed")
    items: list[Item] = [Token(element.text, "text", styles)] if element.text else []
    for child in element:
        items += [*_text(child, styles), *([Token(child.tail, "text", styles)] if child.tail else [])]
    yield from [Styled(tuple(items), "underline")] if element.tag == "u" else items


def _sized(element: Element, body: Row) -> Row:
    if "displaystyle" not in element.attrib:
        return body
    size: Size = "display" if element.get("displaystyle") == "true" else "inline"
    return (Styled(body, _SCRIPT_SIZES.get(element.get("scriptlevel"), size)),)


def _ems(length: str) -> float:
    found = re.search(r"(-?\d*\.?\d+)(r?em|ex|pt|)", length)
    return round(min(float(found[1]) * _EMS[found[2]], WIDEST_SPACE), 3) if found else 0
