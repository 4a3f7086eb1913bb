"""The QR code in each corner of a printed page. It names the paper, the page and the corner, and nobody."""

import hmac
import re
from base64 import b32encode
from typing import NamedTuple, Self

from gamegrader.generators.documents.shapes import Point

SIZE, INSET = 14, 8
"""In millimetres. Papers that have been printed are read by these."""
PAGE_SIZES = {"a4": (210, 297), "us-letter": (215.9, 279.4)}
CORNERS = range(4)
"""Clockwise from the top left."""

# Sixteen such characters fit the smallest QR code, with a quarter of it to spare for damage.
_TEXT = re.compile(r"G([A-Z2-7]{11})(\d{3})([0-3])")


class PageCode(NamedTuple):
    paper: str
    page: int
    corner: int

    @classmethod
    def read(cls, text: str) -> Self | None:
        found = _TEXT.fullmatch(text)
        return cls(found[1], int(found[2]), int(found[3])) if found else None

    def svg(self) -> str:
        import zxingcpp

        text = f"G{self.paper}{self.page:03}{self.corner}"
        code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
        return str(code.to_svg(add_quiet_zones=False))


def paper_code(secret: str, content: bytes) -> str:
    """Equal for two prints of the same paper, and for no others."""
    return b32encode(hmac.digest(secret.encode(), content, "sha256")).decode()[:11]


def outline(corner: int, width: float, height: float) -> list[Point]:
    """The four corners of that corner's code on the page, clockwise from its top left."""
    x = INSET if corner in (0, 3) else width - INSET - SIZE
    y = INSET if corner in (0, 1) else height - INSET - SIZE
    return [(x, y), (x + SIZE, y), (x + SIZE, y + SIZE), (x, y + SIZE)]


def grey_patch(height: float) -> tuple[float, float, float, float]:
    """The left, top, width and height of a patch as light as faint pencil. Some copiers lose both."""
    return INSET + SIZE + 5, height - INSET - 5, 12, 5
