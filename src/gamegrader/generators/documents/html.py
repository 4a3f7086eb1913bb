"""Documents as HTML that is safe to put in a page."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from gamegrader.generators.documents.blocks import (
    Block,
    Document,
    Excerpt,
    Figure,
    Table,
    Writing,
    to_json,
    within_figure_limit,
)
from gamegrader.generators.documents.maths import latex
from gamegrader.generators.documents.maths.delimiters import Formula
from gamegrader.generators.documents.maths.mathml import to_mathml
from gamegrader.generators.documents.maths.plain import to_plain
from gamegrader.generators.documents.maths.tree import Row, pieces
from gamegrader.generators.documents.prose import LONGEST_REMEMBERED, alignment, markdown
from gamegrader.generators.documents.student_text import Passage, passages
from gamegrader.generators.documents.svg import to_svg

# In characters. A formula no wider fits any phone, so it need not be a stop for the Tab key.
_NARROW = 20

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
        case Table():
            return _table(block)
        case Writing():
            return f'<div class="writing">{"".join(map(_passage, passages(block)))}</div>'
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


def _table(table: Table) -> str:
    words = table.columns_of_words()

    def cell(tag: str, scope: str, column: int, text: str) -> str:
        attributes = (f' scope="{scope}"' if scope else "") + (' class="words"' if column in words else "")
        return f"<{tag}{attributes}>{escape(text)}</{tag}>"

    def row(cells: Sequence[str], is_header: bool = False) -> str:
        scopes = ["col" if is_header else "" if column else "row" for column in range(len(cells))]
        return "".join(
            cell("th", scope, column, text) if scope and text else cell("td", "", column, text)
            for column, (scope, text) in enumerate(zip(scopes, cells, strict=True))
        )

    head, body = row(table.header, is_header=True), "".join(f"<tr>{row(cells)}</tr>" for cells in table.rows)
    return f"{_SCROLLING}<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"


def _passage(passage: Passage) -> str:
    text = "".join(escape(piece) if isinstance(piece, str) else _formula(piece) for piece in passage.pieces)
    if passage.is_laid_out:
        return f"{_SCROLLING}<pre><code>{text}</code></pre></div>"
    return f'<p dir="auto">{text}</p>' if text else ""


def _formula(formula: Formula) -> str:
    if (tree := latex.read(formula.latex, formula.is_display)) is None:
        return f"<code>{escape(formula.typed)}</code>"
    if formula.is_display:
        focus = ' tabindex="0"' if _is_wide(tree) else ""
        return f'<span class="displayed-formula"{focus}>{to_mathml(tree, True)}</span>'
    # Browsers break no line inside a formula, so a long one is given in pieces.
    return "<wbr>".join(map(_inline_formula, pieces(tree) if _is_wide(tree) else [tree]))


def _inline_formula(tree: Row) -> str:
    mathml = to_mathml(tree, False)
    return f'<span class="wide-formula" tabindex="0">{mathml}</span>' if _is_wide(tree) else mathml


def _is_wide(tree: Row) -> bool:
    return max(map(len, to_plain(tree).split("\n"))) > _NARROW


@cache
def _markdown() -> MarkdownIt:
    parser = markdown()
    rules = {"maths": _maths, "image": _image, "link_open": _link, "th_open": _cell, "td_open": _cell}
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    parser.add_render_rule("table_open", lambda *_: f'{_SCROLLING}<table class="align-left">')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    # A text cannot know how deep in a page it is, so its headings all have one rank, as on paper.
    parser.add_render_rule("heading_open", lambda *_: '<h2 class="subhead">')
    parser.add_render_rule("heading_close", lambda *_: "</h2>")
    for name in ("fence", "code_block"):
        parser.add_render_rule(name, _code)
    return parser


def _code(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """It scrolls, since a wrapped line would hide its indentation."""
    return f"{_SCROLLING}<pre><code>{escape(tokens[index].content)}</code></pre></div>"


def _maths(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    formula = tokens[index].meta["formula"]
    if tokens[index].meta.get("heads_a_column"):
        # A screen reader repeats a column's heading as plain text.
        label = escape(to_plain(latex.read(formula.latex, formula.is_display) or ()))
        return f'<span role="math" aria-label="{label or escape(formula.typed)}">{_formula(formula)}</span>'
    return _formula(formula)


def _cell(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Markdown's own gives the alignment as a style, which pages forbid. An empty cell heads nothing."""
    opening, content, closing = tokens[index : index + 3]
    for child in content.children or ():
        child.meta["heads_a_column"] = opening.tag == "th"
    closing.tag = opening.tag if content.content else "td"
    side = alignment(opening.attrs.get("style"))
    return f"<{closing.tag}>" if side == "left" else f'<{closing.tag} class="align-{side}">'


def _image(_: Any, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    """Only a file of the course is shown, since pages load nothing from another host."""
    description = escape(tokens[index].content)
    address = env["files"].get(unquote(str(tokens[index].attrs["src"])))
    return f'<img src="{escape(address)}" alt="{description}">' if address else description


def _link(_: Any, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    address = str(tokens[index].attrs["href"])
    return f'<a href="{escape(env["files"].get(unquote(address), address))}" rel="noreferrer">'
