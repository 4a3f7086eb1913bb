"""The pictures and handouts of a question. Each is named by its content, so it can replace no other."""

import io
import warnings
from base64 import b64decode
from hashlib import sha256

from gamegrader.grader.banks.importing.model import Findings, LeftOut
from gamegrader.grader.files.service import LARGEST_FILE

MOST_PIXELS = 25_000_000
HANDOUTS = "pdf", "txt", "csv", "tsv", "json", "xlsx", "ods", "docx", "odt", "zip", "png", "jpg", "jpeg"

_AS_THEY_ARE = {"PNG": "png", "JPEG": "jpg", "MPO": "jpg"}


def decoded(base64: str) -> bytes:
    try:
        return b64decode(base64 + "==")
    except ValueError:
        raise LeftOut("A file in it is damaged.") from None


def keep_picture(found: Findings, data: bytes) -> str:
    """Returns its name. One of a kind that pages and papers do not both show becomes a PNG."""
    from PIL import Image

    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and b"<svg" in data[:2000]:
        return _keep(found, data, "svg")
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP"))
        if picture.width * picture.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        picture.load()
        if ending := _AS_THEY_ARE.get(picture.format or ""):
            return _keep(found, data, ending)
        if getattr(picture, "is_animated", False):
            found.differs("Only the first frame of its animation is shown.")
        picture.convert("RGBA").save(converted := io.BytesIO(), "PNG")
    except Image.DecompressionBombError:
        raise LeftOut(f"A picture in it has more than {MOST_PIXELS:,} pixels.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise LeftOut("A picture in it is damaged, or is not PNG, JPEG, GIF, WebP, BMP or SVG.") from None
    return _keep(found, converted.getvalue(), "png")


def keep_handout(found: Findings, data: bytes, name: str) -> str:
    if (ending := name.rpartition(".")[2].lower()) not in HANDOUTS:
        raise LeftOut("It links to a kind of file that is not imported.", name.rpartition("/")[2])
    return _keep(found, data, ending)


def _keep(found: Findings, data: bytes, ending: str) -> str:
    if len(data) > LARGEST_FILE:
        raise LeftOut(f"A file in it has more than {LARGEST_FILE >> 20} MB.")
    found.files[name := f"bank-{sha256(data).hexdigest()[:16]}.{ending}"] = data
    return name
