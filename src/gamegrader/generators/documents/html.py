"""Documents as HTML that is safe to put in a page."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token

from gamegrader.generators.documents.blocks import (
    Block,
    Document,
    Excerpt,
    Figure,
    Table,
    to_json,
    within_figure_limit,
)
from gamegrader.generators.documents.prose import LONGEST_REMEMBERED, markdown, mathml
from gamegrader.generators.documents.svg import to_svg

_MATHS_TAGS = (
    "math mrow mi mn mo mtext mspace mfrac msqrt mroot mstyle msub msup msubsup munder mover munderover "
    "mtable mtr mtd mpadded mphantom"
)
_MATHS_ATTRIBUTES = (
    "display mathvariant stretchy fence form linethickness displaystyle width columnalign accent"
)

# A table that is too wide scrolls, which must be possible from the keyboard.
_SCROLLING = '<div class="table" tabindex="0">'


def to_html(document: Document, files: Mapping[str, str] | None = None) -> str:
    """`files` gives the address of each file that an image or a link names."""
    return "\n".join(_block(block, files or {}) for block in within_figure_limit(document))


def _block(block: Block, files: Mapping[str, str]) -> str:
    match block:
        case str():
            is_reusable = len(block) <= LONGEST_REMEMBERED and not (files and ("[" in block or "<" in block))
            return _prose_without_files(block) if is_reusable else _prose(block, files)
        case Table(header=header, rows=rows):
            head = "".join(f'<th scope="col">{escape(cell)}</th>' if cell else "<td></td>" for cell in header)
            body = "".join(map(_row, rows))
            return f"{_SCROLLING}<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        case Excerpt(message=message, before=before, after=after):
            text = f"{escape(before)}<mark>{escape(after[:1] or ' ')}</mark>{escape(after[1:])}"
            return f"<p>{escape(message)}</p><pre>{text}</pre>"
        case Figure():
            line = f' data-line="{escape(json.dumps(to_json([block])[0]))}"' if block.moves else ""
            return f"<figure{line}>{to_svg(block)}</figure>"
    raise TypeError(f"no HTML for {type(block).__name__}")


def _prose(text: str, files: Mapping[str, str]) -> str:
    return str(_markdown().render(text, {"files": files}))


@lru_cache(maxsize=4096)
def _prose_without_files(text: str) -> str:
    """Remembered, since most paragraphs are the same for a whole class."""
    return _prose(text, {})


def _row(cells: Sequence[str]) -> str:
    heading, *rest = map(escape, cells)
    return f'<tr><th scope="row">{heading}</th>{"".join(f"<td>{cell}</td>" for cell in rest)}</tr>'


@cache
def _markdown() -> MarkdownIt:
    parser = markdown()
    rules = {"math_inline": _maths, "math_block": _maths, "image": _image, "link_open": _link}
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    parser.add_render_rule("table_open", lambda *_: f"{_SCROLLING}<table>")
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    for name in ("fence", "code_block"):
        parser.add_render_rule(name, _code)
    return parser


def _code(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """It scrolls, since a wrapped line would hide its indentation."""
    return f"{_SCROLLING}<pre><code>{escape(tokens[index].content)}</code></pre></div>"


def _maths(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    latex = tokens[index].content.strip()
    converted = mathml(latex, display=tokens[index].block)
    # latex2mathml passes raw HTML and javascript: links through.
    return _maths_cleaner().clean(converted) if converted else f"<code>{escape(latex)}</code>"


def _image(_: Any, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    """Only a file of the course is shown, since pages load nothing from another host."""
    description = escape(tokens[index].content)
    address = env["files"].get(unquote(str(tokens[index].attrs["src"])))
    return f'<img src="{escape(address)}" alt="{description}">' if address else description


def _link(_: Any, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    address = str(tokens[index].attrs["href"])
    return f'<a href="{escape(env["files"].get(unquote(address), address))}" rel="noreferrer">'


@cache
def _maths_cleaner() -> nh3.Cleaner:
    attributes = {tag: set(_MATHS_ATTRIBUTES.split()) for tag in _MATHS_TAGS.split()}
    return nh3.Cleaner(tags=set(attributes), attributes=attributes)
