"""A bank as Moodle XML: a category for each question, and in it a cloze question for each variant."""

import re
from base64 import b64encode
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from html import escape
from math import gcd, lcm
from xml.etree.ElementTree import Element

from gamegrader.grader.banks.exporting.bank import Asked, Bank, Item
from gamegrader.grader.banks.exporting.boxes import Box, ChoiceBox, NumberBox, Rules, digits
from gamegrader.grader.banks.exporting.markup import FILE, Markup, add, as_xml

RULES = Rules("Moodle", has_several_boxes=True, sets_credit=True)
ENDING = ".xml"
MOST_BUTTONS = 6
"""A choice with more options is a menu."""

# Moodle makes a box as wide as its longest answer, which would show how long the key is.
_WIDENER = "%0%-999999999999999999"
# Braces make a box, `@@` a file, `$$` and `\(` a formula, and `(n)` a thumb.
_ACTIVE = re.compile(r"[{}@$\\()]")


def write(bank: Bank) -> bytes:
    quiz, slug = Element("quiz"), bank.file.settings["slug"]
    _category(quiz, slug)
    if bank.intro:
        _text(
            _question(quiz, "description", f"{slug} introduction"),
            "questiontext",
            _inert(bank.intro),
            bank.markup,
        )
    for group in bank.groups:
        _category(quiz, f"{slug}/{group.name}")
        for number, item in enumerate(group.items, 1):
            question = _question(quiz, "cloze", f"{group.name} {number:0{len(str(len(group.items)))}}")
            _text(question, "questiontext", "\n".join(_cloze(item)), bank.markup)
            _text(question, "generalfeedback", _inert(item.solution), bank.markup)
            add(question, "penalty", 0)
    return as_xml(quiz)


def _category(quiz: Element, path: str) -> None:
    add(add(quiz, "question", type="category"), "category/text", f"$course$/top/{path}")


def _question(quiz: Element, kind: str, name: str) -> Element:
    add(question := add(quiz, "question", type=kind), "name/text", name)
    return question


def _text(question: Element, tag: str, html: str, markup: Markup) -> None:
    add(text := add(question, tag, format="html"), "text", html.replace(FILE, '="@@PLUGINFILE@@/'))
    for name, data in markup.files_in(html).items():
        add(text, "file", b64encode(data).decode(), name=name, path="/", encoding="base64")


def _inert(html: str) -> str:
    return _ACTIVE.sub(lambda sign: f"&#{ord(sign[0])};", html)


def _cloze(item: Item) -> Iterator[str]:
    shares = [piece.points / len(piece.form.boxes) for piece in item.content if isinstance(piece, Asked)]
    weights = iter(_whole_numbers(shares))
    for piece in item.content:
        if isinstance(piece, str):
            yield _inert(piece)
            continue
        weight = next(weights)
        for label, box in piece.form.boxes:
            before = f"{_inert(escape(label))}: " if label else ""
            yield f'<div style="margin-bottom: 1em">{before}{{{weight}:{_box(box)}}}</div>'


def _whole_numbers(shares: list[Fraction]) -> list[int]:
    """In the same ratio, since a box's weight is a whole number."""
    if not any(shares):
        return [1] * len(shares)
    scale = lcm(*(share.denominator for share in shares))
    weights = [int(share * scale) for share in shares]
    return weights if scale == 1 else [weight // gcd(*weights) for weight in weights]


def _box(box: Box) -> str:
    if isinstance(box, NumberBox):
        return f"NUMERICAL:{'~'.join([*_numbers(box), _WIDENER])}"
    if isinstance(box, ChoiceBox):
        kind, percents = "MULTICHOICE" + "_H" * (len(box.percents) <= MOST_BUTTONS), box.percents
    else:
        kind, percents = "MULTIRESPONSE_H", {o: int(-100 * box.costs.get(o, -1)) for o in box.options}
    options = (("=" if percent == 100 else f"%{percent}%") + _option(o) for o, percent in percents.items())
    return f"{kind}:{'~'.join(options)}"


def _numbers(box: NumberBox) -> Iterator[str]:
    """The first is the one that Moodle shows as right."""
    around = [((low + high) / 2, (high - low) / 2) for low, high in box.ranges]
    for centre, tolerance in [(box.key, Decimal(0))] * (around[0][0] != box.key) + around:
        yield f"={digits(centre)}:{digits(tolerance)}"


def _option(text: str) -> str:
    """Moodle undoes one round of escapes, and shows what is left as HTML."""
    return re.sub(r"[^\w ,./-]", lambda sign: f"&amp;#{ord(sign[0])};", text)
