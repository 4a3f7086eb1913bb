"""Documents as HTML for another site: with no style sheet of ours, and with figures as image files."""

import hashlib
import io
import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from markdown_it.token import Token

from gamegrader.generators.documents import Block, Document, Figure, to_html, to_svg
from gamegrader.generators.documents.maths import latex
from gamegrader.generators.documents.maths.mathml import to_mathml
from gamegrader.generators.documents.prose import alignment, markdown
from gamegrader.grader.paper.typesetting import to_png

FILE = '="file:'
"""Comes before the name of each file that the HTML uses. In people's text, a quote is always escaped."""
SHARPNESS, COLOURS = 2, 128

_CELL = "border: 1px solid #999; padding: 0.25em 0.75em"
_SIXTH = "\u2006"
_RULES = {"solid": "1px solid", "dashed": "1px dashed", "heavy": "2px solid"}
_STYLES = {
    "bold": "font-weight: bold",
    "italic": "font-style: italic",
    "mono": "font-family: monospace",
    "sans": "font-family: sans-serif",
    "small-caps": "font-variant: small-caps",
    "overline": "border-top: 1px solid",
    "underline": "border-bottom: 1px solid",
    "box": "border: 1px solid; padding: 0.25em",
    "cancel": "text-decoration: line-through",
    "flush-left": "padding-left: 0",
    "flush-right": "padding-right: 0",
    **{
        f"align-{side}": f"text-align: {side}; text-align: -webkit-{side}"
        for side in ("left", "center", "right")
    },
    **{
        f"{rule}-{side}": f"border-{side}: {line}"
        for rule, line in _RULES.items()
        for side in ("left", "right", "top", "bottom")
    },
}
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class Markup:
    """Renders documents, and collects the files that they use."""

    def __init__(self, shown: Mapping[str, bytes]) -> None:
        """`shown` has the instructor's images and other files, by name."""
        self.shown, self.files, self._images = shown, dict[str, bytes](), dict[str, str]()
        self._markdown = markdown()
        rules = {
            "maths": _maths,
            "image": self._image,
            "link_open": self._link,
            "th_open": _cell,
            "td_open": _cell,
        }
        for name, rule in rules.items():
            self._markdown.renderer.rules[name] = rule  # type: ignore[attr-defined]

    def html(self, document: Document) -> str:
        html = "\n".join(map(self._block, document))
        html = re.sub(r"<(/?)h[1-6]>", r"<\1h4>", html)
        return html.replace("<table>", '<table style="border-collapse: collapse; margin-bottom: 1em">')

    def files_in(self, html: str) -> dict[str, bytes]:
        return {name: self.files[name] for name in re.findall(f'{FILE}([^"]+)', html)}

    def _block(self, block: Block) -> str:
        if isinstance(block, str):
            return str(self._markdown.render(block)).strip()
        if isinstance(block, Figure):
            return self._figure(block)
        return re.sub("<t[hd](?=[ >])", rf'\g<0> style="{_CELL}; text-align: center"', to_html([block]))

    def _figure(self, figure: Figure) -> str:
        """A PNG, since platforms strip SVG from their pages."""
        from PIL import Image

        if (svg := to_svg(figure)) not in self._images:
            image, small = Image.open(io.BytesIO(to_png(printable_in_xml(svg), SHARPNESS))), io.BytesIO()
            # A platform limits the size of an upload, and a bank has thousands of figures.
            image.convert("RGB").quantize(COLOURS, Image.Quantize.FASTOCTREE).save(small, "PNG")
            address, alt = self._stored(small.getvalue(), ".png"), escape(figure.description())
            size = f'width="{image.width // SHARPNESS}" style="max-width: 100%; height: auto"'
            self._images[svg] = f'<p><img src{address} alt="{alt}" {size}></p>'
        return self._images[svg]

    def _image(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        description, address = escape(tokens[index].content), self._address(tokens[index].attrs["src"])
        return f'<img src{address} alt="{description}" style="max-width: 100%">' if address else description

    def _link(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        href = str(tokens[index].attrs["href"])
        return f"<a href{address}>" if (address := self._address(href)) else f'<a href="{escape(href)}">'

    def _address(self, written: object) -> str | None:
        if (name := unquote(str(written))) not in self.shown:
            return None
        return self._stored(self.shown[name], re.sub("[^.a-z0-9]", "", PurePath(name).suffix.lower()))

    def _stored(self, data: bytes, ending: str) -> str:
        self.files[name := hashlib.sha256(data).hexdigest()[:20] + ending] = data
        return f'{FILE}{name}"'


def printable_in_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def add(
    parent: ElementTree.Element, path: str, text: object = None, /, **attributes: str
) -> ElementTree.Element:
    """Adds an element for each tag in `a/b/c`. The last has the text and the attributes, and is returned."""
    for tag in path.split("/"):
        parent = ElementTree.SubElement(parent, tag)
    parent.text, parent.attrib = None if text is None else str(text), attributes
    return parent


def as_xml(root: ElementTree.Element) -> bytes:
    ElementTree.indent(root)
    text = printable_in_xml(ElementTree.tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def _maths(tokens: Sequence[Token], index: int, *_: Any) -> str:
    """MathML, since a platform's own LaTeX may be switched off, and lacks some of our commands."""
    formula = tokens[index].meta["formula"]
    if (tree := latex.read(formula.latex, formula.is_display)) is None:
        return f"<code>{escape(formula.typed)}</code>"
    opening, _bracket, body = to_mathml(tree, formula.is_display).removesuffix("</math>").partition(">")
    body = re.sub(' class="([^"]*)"', _inline_style, body)
    # Canvas strips the width from a space, so it is made of sixths of an em.
    body = re.sub(r'<mspace width="([\d.]+)em"></mspace>', _space, body)
    source = f'<annotation encoding="application/x-tex">{escape(formula.latex)}</annotation>'
    return f"{opening}><semantics><mrow>{body}</mrow>{source}</semantics></math>"


def _space(width: re.Match[str]) -> str:
    return f"<mtext>{_SIXTH * round(6 * float(width[1]))}</mtext>"


def _inline_style(classes: re.Match[str]) -> str:
    return f' style="{"; ".join(_STYLES[name] for name in classes[1].split() if name in _STYLES)}"'


def _cell(tokens: Sequence[Token], index: int, *_: Any) -> str:
    return f'<{tokens[index].tag} style="{_CELL}; text-align: {alignment(tokens[index].attrs.get("style"))}">'
