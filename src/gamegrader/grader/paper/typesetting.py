"""Running Typst and merging PDFs. Both libraries are imported inside the functions, to save start-up time."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from gamegrader.grader.support.errors import Refusal

if TYPE_CHECKING:
    import typst

_PROBE = b'#set text(font: "Libertinus Serif")\n#sys.inputs.text'
_SCRIPT_FONTS = dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "HANGUL"), "Noto Sans CJK")


class Typeset(NamedTuple):
    pdf: bytes
    characters: frozenset[str]
    """Those that our own fonts may lack."""


def typeset(paper: dict[str, Any], folder: str) -> Typeset:
    """Makes one PDF. Typst can read images from `folder` and nowhere else."""
    import typst

    data = json.dumps(paper, ensure_ascii=False).encode(errors="replace").decode()
    try:
        pdf = _compiler().compile(_template(), root=folder, sys_inputs={"paper": data}, pdf_tags=False)
    except typst.TypstError as error:
        raise Refusal(f"the paper of {paper['whose']} cannot be printed: {error.message}") from None
    assert isinstance(pdf, bytes)
    return Typeset(pdf, frozenset(character for character in set(data) if character > "ſ"))


def missing_fonts(characters: Iterable[str]) -> dict[str, set[str]]:
    """The characters that no installed font has, by a font that would. Typst prints boxes silently."""
    by_font = defaultdict(list)
    for character in sorted(characters):
        if unicodedata.category(character)[0] not in "CZ":
            by_font[_font_for(character)].append(character)
    return {font: missing for font, group in by_font.items() if (missing := set(_unprintable(group)))}


def merge(pdfs: Iterable[bytes], file: IO[bytes]) -> None:
    import pypdfium2

    with pypdfium2.PdfDocument.new() as whole:
        for pdf in pdfs:
            with pypdfium2.PdfDocument(pdf) as document:
                whole.import_pages(document)
        whole.save(file)


def _unprintable(characters: list[str]) -> list[str]:
    import typst

    inputs, half = {"text": " ".join(characters)}, len(characters) // 2
    try:
        # An archival PDF may not have a missing glyph, so Typst refuses to write one.
        _compiler().compile(_PROBE, sys_inputs=inputs, pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        return _unprintable(characters[:half]) + _unprintable(characters[half:]) if half else characters
    return []


def _font_for(character: str) -> str:
    if unicodedata.category(character)[0] == "S":
        return "Noto Sans Symbols or Noto Emoji"
    script = unicodedata.name(character, "").partition(" ")[0].partition("-")[0]
    return _SCRIPT_FONTS.get(script, f"Noto Sans {script.title()}".strip())


@cache
def _compiler() -> "typst.Compiler":
    import typst

    return typst.Compiler()


@cache
def _template() -> bytes:
    """The files are joined, since Typst may import only from the folder of images."""
    return b"".join(files(__package__).joinpath(name).read_bytes() for name in ("formulas.typ", "paper.typ"))
