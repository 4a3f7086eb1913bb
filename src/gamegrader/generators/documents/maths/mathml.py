"""A formula as MathML Core. Rules and alignment are classes in `documents.css`, as pages allow no styles."""

import unicodedata
from html import escape

from gamegrader.generators.documents.maths.tree import (
    Accent,
    Cell,
    Fenced,
    Fraction,
    Grid,
    Item,
    Root,
    Row,
    Scripts,
    Space,
    Styled,
    Token,
)

_SIZES = {
    "display": 'displaystyle="true" scriptlevel="0"',
    "inline": 'displaystyle="false" scriptlevel="0"',
    "script": 'displaystyle="false" scriptlevel="1"',
    "scriptscript": 'displaystyle="false" scriptlevel="2"',
}
_UNSPACED = 'lspace="0" rspace="0"'
_STRETCHY = f'{_UNSPACED} stretchy="true" symmetric="true"'
# Chromium does not stretch an arrow to the width of its label.
_LONG_ARROWS = dict(zip("→←↔⇒⇐⇔↦", "⟶⟵⟷⟹⟸⟺⟼", strict=True))
# Browsers place a combining character badly, since it has no width.
_MARKS = dict(
    zip(
        "\u0302\u0303\u0304\u030c\u0306\u0301\u0300\u0308\u0307\u030a\u20d7\u20d6\u20e1",
        "ˆ˜¯ˇ˘´`¨˙˚→←↔",
        strict=True,
    )
)


def to_mathml(formula: Row, is_display: bool) -> str:
    opening = '<math display="block">' if is_display else "<math>"
    return f"{opening}{''.join(map(_item, formula))}</math>"


def _row(row: Row) -> str:
    return _item(row[0]) if len(row) == 1 else f"<mrow>{''.join(map(_item, row))}</mrow>"


def _item(item: Item) -> str:
    match item:
        case Token():
            return _token(item)
        case Space(width):
            return f'<mspace width="{width:g}em"></mspace>'
        case Fenced(body):
            return f"<mrow>{''.join(map(_item, body))}</mrow>"
        case Fraction(top, bottom, has_line):
            opening = "<mfrac>" if has_line else '<mfrac linethickness="0">'
            return f"{opening}{_row(top)}{_row(bottom)}</mfrac>"
        case Root(body, index):
            return f"<mroot>{_row(body)}{_row(index)}</mroot>" if index else f"<msqrt>{_row(body)}</msqrt>"
        case Scripts():
            return _scripts(item)
        case Accent():
            return _accent(item)
        case Styled(body, style) if style in _SIZES:
            return f"<mstyle {_SIZES[style]}>{_row(body)}</mstyle>"
        case Styled(body, "phantom"):
            return f"<mphantom>{_row(body)}</mphantom>"
        case Styled(body, "strut"):
            return f'<mpadded width="0"><mphantom>{_row(body)}</mphantom></mpadded>'
        case Styled(body, style):
            return f'<mrow class="{style}">{_row(body)}</mrow>'
        case Grid(rows, size):
            cells = "".join(f"<mtr>{''.join(map(_cell, row))}</mtr>" for row in rows)
            return f"<mtable {_SIZES[size]}>{cells}</mtable>"


def _token(token: Token) -> str:
    text = escape(token.text)
    match token.role:
        case "letter":
            return f"<mi>{text}</mi>"
        case "name":
            return f'<mi mathvariant="normal">{text}</mi>'
        case "number":
            return f"<mn>{text}</mn>"
        case "text":
            styles = f' class="{" ".join(token.styles)}"' if token.styles else ""
            return f"<mtext{styles}>{text}</mtext>"
        case "stretchy" if token.height:
            size = f'minsize="{token.height:g}em" maxsize="{token.height:g}em"'
            # In a row of its own, so that it does not follow what is beside it.
            return f"<mrow><mo {_STRETCHY} {size}>{text}</mo><mspace></mspace></mrow>"
        case "stretchy":
            return f"<mo {_STRETCHY}>{text}</mo>"
    return f'<mo {_UNSPACED} stretchy="false">{text}</mo>'


def _scripts(scripts: Scripts) -> str:
    below, above = scripts.below, scripts.above
    match scripts.base:
        case (Token(text, "large" | "name"),) if scripts.place != "beside":
            moves = "false" if scripts.place == "limits" else "true"
            base = f'<mo {_UNSPACED} movablelimits="{moves}">{escape(text)}</mo>'
        case (Token(text, "stretchy"),) if text in _LONG_ARROWS:
            base = _token(Token(_LONG_ARROWS[text], "stretchy"))
        case _:
            base = _row(scripts.base)
    match above:
        # The font's primes are small and raised already.
        case (Token("′" | "″" | "‴" | "⁗") as primes, *rest):
            base, above = f"<mrow>{base}{_token(primes)}</mrow>", tuple(rest)
    if not (below or above):
        return base
    names = ("msub", "msup", "msubsup") if scripts.place == "beside" else ("munder", "mover", "munderover")
    tag = names[bool(below) + 2 * bool(above) - 1]
    return f"<{tag}>{base}{''.join(_row(row) for row in (below, above) if row)}</{tag}>"


def _accent(accent: Accent) -> str:
    tag, attribute = ("munder", "accentunder") if accent.is_below else ("mover", "accent")
    is_arrow = "ARROW" in unicodedata.name(accent.mark, "")
    # Only the combining hat and tilde have wider forms.
    mark = accent.mark if accent.is_wide and not is_arrow else _MARKS.get(accent.mark, accent.mark)
    small = ' class="small-arrow"' if is_arrow and not accent.is_wide else ""
    operator = f'<mo stretchy="{str(accent.is_wide).lower()}"{small}>{escape(mark)}</mo>'
    return f'<{tag} {attribute}="true">{_row(accent.body)}{operator}</{tag}>'


def _cell(cell: Cell) -> str:
    rules = {"left": cell.left, "right": cell.right, "top": cell.top, "bottom": cell.bottom}
    classes = [f"align-{cell.align}", *(f"{rule}-{side}" for side, rule in rules.items() if rule)]
    classes += ["flush-left"] * (not cell.pads_left) + ["flush-right"] * (not cell.pads_right)
    span = f' columnspan="{cell.span}"' if cell.span > 1 else ""
    return f'<mtd class="{" ".join(classes)}"{span}>{_row(cell.body)}</mtd>'
