"""Running Typst and merging PDFs. Both libraries are imported inside the functions, to save start-up time."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from gamegrader.grader.support.errors import Refusal

if TYPE_CHECKING:
    import typst

_PROBE = b'#set text(font: "Libertinus Serif")\n#sys.inputs.text'
_PICTURE = b'#set page(width: auto, height: auto, margin: 3pt)\n#image(bytes(sys.inputs.svg), format: "svg")'
_SCRIPT_FONTS = dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "HANGUL"), "Noto Sans CJK")


class Typeset(NamedTuple):
    pdf: bytes
    characters: frozenset[str]
    """Those that our own fonts may lack."""
    printed: dict[str, Any] | None = None
    """For a paper that can be scanned, the columns of its `PrintedPaper`."""


class Measured(NamedTuple):
    pages: int
    places: dict[str, list[float]]
    """By column, the page of each answer, and its left and top in millimetres."""


def typeset(paper: dict[str, Any], folder: str, codes: Sequence[Sequence[str]] = ()) -> Typeset:
    """Makes one PDF. Typst reads images from `folder` alone. `codes` has four SVGs for each page."""
    inputs = {"paper": (data := _as_json(paper)), "codes": json.dumps(codes)}
    with _refusing(paper):
        pdf = _compiler().compile(_template(), root=folder, sys_inputs=inputs, pdf_tags=False)
    assert isinstance(pdf, bytes)
    return Typeset(pdf, frozenset(character for character in set(data) if character > "ſ"))


def measure(paper: dict[str, Any], folder: str) -> Measured:
    """Where things will be. Typst remembers the layout, so typesetting the paper afterwards is quick."""
    import typst

    inputs = {"paper": _as_json(paper), "codes": "[]"}
    with _refusing(paper):
        compiler = typst.Compiler(_template(), root=folder, font_paths=_fonts(), sys_inputs=inputs)
        *answers, pages = json.loads(compiler.query("<place>", "value"))
    return Measured(pages, {column: place for column, *place in answers})


def to_png(svg: str, scale: int) -> bytes:
    """On white, with `scale` pixels for each of the picture's."""
    png = _compiler().compile(_PICTURE, format="png", ppi=72.0 * scale, sys_inputs={"svg": svg})
    assert isinstance(png, bytes)
    return png


def _as_json(paper: dict[str, Any]) -> str:
    return json.dumps(paper, ensure_ascii=False).encode(errors="replace").decode()


@contextmanager
def _refusing(paper: dict[str, Any]) -> Iterator[None]:
    import typst

    try:
        yield
    except (typst.TypstError, RuntimeError) as error:
        cause = getattr(error, "message", error)
        raise Refusal(f"the paper of {paper['whose']} cannot be printed: {cause}") from None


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

    return typst.Compiler(font_paths=_fonts())


@cache
def _fonts() -> "typst.Fonts":
    import typst

    return typst.Fonts()


@cache
def _template() -> bytes:
    """The files are joined, since Typst may import only from the folder of images."""
    return b"".join(files(__package__).joinpath(name).read_bytes() for name in ("formulas.typ", "paper.typ"))
