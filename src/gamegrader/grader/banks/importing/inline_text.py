"""One paragraph as Markdown, in which nothing has a meaning but its formulas and the markup that we add."""

import re
from collections.abc import Sequence

from gamegrader.generators.documents.maths import delimiters, latex
from gamegrader.generators.documents.prose import shared_markdown
from gamegrader.grader.banks.importing.model import Findings

# Noncharacters stand for markup until the text round them has been escaped.
BREAK, BOLD, ITALIC, OPEN, CLOSE = "\ufde0\ufde1\ufde2\ufde3\ufde4"
UNWANTED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffe\uffff]")
LOST_STYLE = "Its colours, underlining, overlining or striking out are not shown."

_READY = re.compile(f"{OPEN}([0-9]+){CLOSE}")
_MARKUP = re.compile(f"[{BREAK}{BOLD}{ITALIC}]")
_SPECIAL = re.compile(
    rf"[\\`*$|]|(?<![^\W_])_|_(?![^\W_])|<(?=\S)|&(?=#?\w+;)|(?<=\{{)\{{|(?<=\]):|!(?={OPEN})"
)
_STARTS_A_BLOCK = re.compile(r"(?m)^(?:[0-9]+(?=[.)](?: |\\?$))|(?=[#>=~:]|[-+](?![\w.])))")
_COLOUR = re.compile(r"\\(?:text)?color *\{[^{}]*\}")


def escaped(text: str) -> str:
    # A backslash would make the bracket the start of a formula.
    return _SPECIAL.sub(r"\\\g<0>", text).replace("](", "]&#40;")


def code(text: str) -> str:
    text = " ".join(text.split())
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if "`" in text else text and f"`{text}`"


def formula(found: Findings, source: str, is_display: bool) -> str:
    source = re.sub(r"\{(?=\{)", "{ ", " ".join(source.split()))
    if _COLOUR.search(source):
        found.differs(LOST_STYLE)
        source = _COLOUR.sub("", source)
    source += " " * source.endswith("\\")
    typed = rf"\[{source}\]" if is_display else rf"\({source}\)"
    is_whole = list(delimiters.split(typed)) == [(source, is_display, typed)]
    if cause := latex.fault(source, is_display) if is_whole else "its delimiters do not match":
        found.differs("A formula in it cannot be typeset, so it is shown as it was typed.", cause)
        return code(source)
    return typed


def paragraph(found: Findings, text: str, ready: Sequence[str]) -> str:
    """`OPEN`, a number and `CLOSE` stand for that piece of `ready`, which is Markdown already."""
    text = re.sub(r"[ \t\n]+", " ", text).replace(BOLD * 2, "").replace(ITALIC * 2, "")
    pieces, plain = [], ""
    for piece in delimiters.split(text):
        if isinstance(piece, str) or not _is_meant(piece):
            plain += piece if isinstance(piece, str) else piece.typed
        else:
            pieces += [escaped(plain), formula(found, _MARKUP.sub(" ", piece.latex), piece.is_display)]
            plain = ""
    text = "".join([*pieces, escaped(plain)])

    def piece_at(place: re.Match[str]) -> str:
        # Two pieces of code that touched would be read as one.
        piece = ready[int(place[1])]
        return piece + " " * (piece.endswith("`") and place.string.startswith(OPEN, place.end()))

    def finished(bold: str, italic: str) -> str:
        lines = (line.strip() for line in text.replace(BOLD, bold).replace(ITALIC, italic).split(BREAK))
        joined = _STARTS_A_BLOCK.sub(r"\g<0>\\", "\\\n".join(filter(None, lines)))
        return _READY.sub(piece_at, joined)

    # Markdown cannot put emphasis everywhere, and stray stars could change a question's meaning.
    marked, bare = finished("**", "*"), finished("", "")
    return marked if marked == bare or _stars(marked) == _stars(bare) else bare


def _is_meant(found: delimiters.Formula) -> bool:
    """The platforms take single dollars as text unless they are set up otherwise, so those need a sign."""
    has_single_dollars = found.typed.startswith("$") and not found.is_display
    looks_like_latex = re.search(r"\\[a-zA-Z]{2}|[\w)}]\^|^[A-Za-z](_\w)?$|_\{", found.latex)
    return OPEN not in found.latex and not (has_single_dollars and not looks_like_latex)


def _stars(markdown: str) -> int:
    tokens = shared_markdown().parse(markdown)
    return sum(child.content.count("*") for token in tokens for child in token.children or ())
