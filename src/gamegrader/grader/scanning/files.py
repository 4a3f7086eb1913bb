"""Taking a scanned file apart into its pages, one at a time, so that its size does not matter."""

import io
import shutil
import zlib
from collections.abc import Callable, Container, Iterator
from functools import partial
from hashlib import file_digest
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import pypdfium2
from PIL import Image, UnidentifiedImageError
from pillow_heif import register_heif_opener
from pypdfium2 import PdfiumError, raw

from gamegrader.grader.scanning.pages import BadSheet, Sheet

FORMATS = "JPEG", "PNG", "TIFF", "HEIF"
MOST_PIXELS = 64_000_000
LONGEST_SIDE = 2200
"""In pixels, which is about 190 to the inch."""
MOST_PAGES, LARGEST_MEMBER, MOST_PACKING = 100_000, 2**32, 200
# PDFium keeps all that it has loaded.
PAGES_AN_OPENING = 50

_DAMAGE = (
    OSError,
    ValueError,
    EOFError,
    SyntaxError,
    RuntimeError,
    BadZipFile,
    zlib.error,
    Image.DecompressionBombError,
)

register_heif_opener()


class BadScan(Exception):
    """A file or a page that cannot be looked at."""


def sheets(file: IO[bytes], name: str, skipping: Container[str] = ()) -> Iterator[Sheet | BadSheet]:
    """`skipping` has the sources of pages whose data is not wanted. A damaged file ends with its fault."""
    try:
        yield from (
            _members(file, name, skipping) if _start(file).startswith(b"PK") else _pages(file, name, skipping)
        )
    except (BadScan, *_DAMAGE) as error:
        yield BadSheet(name, _cause(error))


def picture(data: bytes) -> Image.Image:
    """A sheet in greys, no larger than is needed. Raises BadScan."""
    try:
        return _rendered(data) if data.startswith(b"%PDF") else _reduced(_opened(io.BytesIO(data)))
    except _DAMAGE as error:
        raise BadScan(_cause(error)) from None


def _members(file: IO[bytes], name: str, skipping: Container[str]) -> Iterator[Sheet | BadSheet]:
    with ZipFile(file) as archive:
        members = [each for each in archive.infolist() if not _is_clutter(each)]
        if not 0 < len(members) <= MOST_PAGES:
            raise BadScan(f"a zip has 1 to {MOST_PAGES:,} files")
        for number, member in enumerate(members, 1):
            origin = f"{name}/{member.filename[-200:]}"
            try:
                with TemporaryFile() as unpacked:
                    _unpack(archive, member, unpacked)
                    for sheet in _pages(unpacked, origin, skipping):
                        if isinstance(sheet, Sheet) and sheet.place[1] == 1:
                            sheet = sheet._replace(place=(number, len(members)))
                        yield sheet
            except (BadScan, *_DAMAGE) as error:
                yield BadSheet(origin, _cause(error))


def _is_clutter(member: ZipInfo) -> bool:
    """Folders, and what a desktop adds to them."""
    name = member.filename.rpartition("/")[2]
    return member.is_dir() or name.startswith(".") or name in ("Thumbs.db", "desktop.ini")


def _unpack(archive: ZipFile, member: ZipInfo, file: IO[bytes]) -> None:
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadScan("it has a password, or is packed in an unusual way; zip it again")
    if member.file_size > min(LARGEST_MEMBER, MOST_PACKING * member.compress_size + 2**25):
        raise BadScan("it is too large once unpacked")
    with archive.open(member) as packed:
        shutil.copyfileobj(packed, file)


def _pages(file: Any, name: str, skipping: Container[str]) -> Iterator[Sheet | BadSheet]:
    is_pdf, digest = b"%PDF-" in _start(file), file_digest(file, "sha256").hexdigest()
    file.seek(0)
    for number, (count, load) in enumerate(_of_pdf(file) if is_pdf else _of_picture(file), 1):
        if count > MOST_PAGES:
            raise BadScan(f"a file may have {MOST_PAGES:,} pages at most")
        sheet = Sheet(
            f"{digest} {number}",
            f"{name}, page {number}" if is_pdf or count > 1 else name,
            place=(number, count),
        )
        try:
            data = b"" if sheet.source in skipping else load()
        except _DAMAGE as error:
            yield BadSheet(sheet.origin, _cause(error))
        else:
            yield sheet._replace(data=data)


def _of_pdf(file: IO[bytes]) -> Iterator[tuple[int, Callable[[], bytes]]]:
    def alone(document: pypdfium2.PdfDocument, index: int) -> bytes:
        with pypdfium2.PdfDocument.new() as single:
            single.import_pages(document, [index])
            single.save(saved := io.BytesIO())
        return saved.getvalue()

    first, count = 0, 1
    while first < count:
        with pypdfium2.PdfDocument(file) as document:
            count = len(document)
            for index in range(first, min(first + PAGES_AN_OPENING, count)):
                yield count, partial(alone, document, index)
        first += PAGES_AN_OPENING


def _of_picture(file: IO[bytes]) -> Iterator[tuple[int, Callable[[], bytes]]]:
    def whole() -> bytes:
        file.seek(0)
        return file.read()

    def frame(index: int) -> bytes:
        image.seek(index)
        _reduced(image).save(saved := io.BytesIO(), "TIFF", compression="raw")
        return saved.getvalue()

    # Only a TIFF's frames are pages. A photo's others are previews.
    if (image := _opened(file)).format != "TIFF":
        yield 1, whole
        return
    count = getattr(image, "n_frames", 1)
    yield from ((count, partial(frame, index)) for index in range(count))


def _opened(file: IO[bytes]) -> Image.Image:
    _check_size(*(image := Image.open(file, formats=FORMATS)).size)
    return image


def _reduced(image: Image.Image) -> Image.Image:
    _check_size(*image.size)
    image.draft("L", (LONGEST_SIDE // 2,) * 2)
    grey = (image.point(lambda level: level / 257) if image.mode.startswith("I") else image).convert("L")
    grey.thumbnail((LONGEST_SIDE,) * 2, Image.Resampling.BILINEAR)
    return grey


def _rendered(pdf: bytes) -> Image.Image:
    with pypdfium2.PdfDocument(pdf) as document:
        page = document[0]
        for embedded in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
            _check_size(*embedded.get_px_size())
        grey: Image.Image = (
            page.render(scale=LONGEST_SIDE / max(page.get_size()), grayscale=True).to_pil().copy()
        )
    return grey


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise Image.DecompressionBombError


def _start(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(1024)
    file.seek(0)
    return start


def _cause(error: Exception) -> str:
    match error:
        case BadScan():
            return str(error)
        case Image.DecompressionBombError():
            return (
                f"the picture is too large, with over {MOST_PIXELS // 10**6} million pixels; scan at 200 dpi"
            )
        case PdfiumError(err_code=raw.FPDF_ERR_PASSWORD | raw.FPDF_ERR_SECURITY):
            return "the PDF is encrypted; save it again with no password"
        case UnidentifiedImageError():
            return "it is not a PDF, a JPEG, a PNG, a TIFF or a HEIC picture, or it is damaged"
    return "it is damaged; scan it again"
