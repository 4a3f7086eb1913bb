"""Documents as HTML that is safe to put in a page."""

from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token

from gamegrader.generators.documents.blocks import Block, Document, Excerpt, Figure, Table
from gamegrader.generators.documents.prose import markdown, mathml
from gamegrader.generators.documents.svg import to_svg

_PROSE_TAGS = "p br hr em strong code pre blockquote ul ol li a h1 h2 h3 h4 h5 h6 table thead tbody tr th td"
_MATHS_TAGS = (
    "math mrow mi mn mo mtext mspace mfrac msqrt mroot mstyle msub msup msubsup munder mover munderover "
    "mtable mtr mtd mpadded mphantom"
)
_MATHS_ATTRIBUTES = (
    "display mathvariant stretchy fence form linethickness displaystyle width columnalign accent"
)


def to_html(document: Document) -> str:
    return "\n".join(map(_block, document))


def _block(block: Block) -> str:
    match block:
        case str():
            # latex2mathml passes raw HTML and javascript: links through.
            return _cleaner().clean(_markdown().render(block))
        case Table(header=header, rows=rows):
            head = "".join(f'<th scope="col">{escape(cell)}</th>' if cell else "<td></td>" for cell in header)
            body = "".join(map(_row, rows))
            return (
                f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
            )
        case Excerpt(message=message, before=before, after=after):
            text = f"{escape(before)}<mark>{escape(after[:1] or ' ')}</mark>{escape(after[1:])}"
            return f"<p>{escape(message)}</p><pre>{text}</pre>"
        case Figure():
            return f"<figure>{to_svg(block)}</figure>"
    raise TypeError(f"no HTML for {type(block).__name__}")


def _row(cells: Sequence[str]) -> str:
    heading, *rest = map(escape, cells)
    return f'<tr><th scope="row">{heading}</th>{"".join(f"<td>{cell}</td>" for cell in rest)}</tr>'


@cache
def _markdown() -> MarkdownIt:
    def maths(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
        latex = tokens[index].content.strip()
        return mathml(latex, display=tokens[index].block) or f"<code>{escape(latex)}</code>"

    parser = markdown()
    parser.add_render_rule("math_inline", maths)
    parser.add_render_rule("math_block", maths)
    return parser


@cache
def _cleaner() -> nh3.Cleaner:
    attributes = {tag: set(_MATHS_ATTRIBUTES.split()) for tag in _MATHS_TAGS.split()}
    return nh3.Cleaner(
        tags={*_PROSE_TAGS.split(), *attributes},
        attributes=attributes | {"a": {"href"}, "ol": {"start"}},
        url_schemes={"http", "https", "mailto"},
    )
