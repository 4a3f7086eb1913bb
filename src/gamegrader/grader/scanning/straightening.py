"""Finding the codes in a picture, and laying it over the page as that was printed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from gamegrader.generators.documents.shapes import Point
from gamegrader.grader.paper import page_codes
from gamegrader.grader.paper.page_codes import PageCode
from gamegrader.grader.scanning.pages import PIXELS

WIDEST_STREAK = 10

_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)

Ink = NDArray[np.float32]
"""From 0 for paper to 1 for black."""
Corners = Mapping[int, Sequence[Point]]
"""By corner, the outline of its code in the picture."""


def find_codes(image: Image.Image) -> dict[tuple[str, int], dict[int, Sequence[Point]]]:
    """The `Corners` of each page that shows, by its paper and number."""
    found: dict[tuple[str, int], dict[int, Sequence[Point]]] = defaultdict(dict)
    for view in _views(image):
        for barcode in zxingcpp.read_barcodes(
            view, _QR, try_rotate=False, try_downscale=False, try_invert=False
        ):
            if code := PageCode.read(barcode.text):
                at = barcode.position
                outline = [(p.x, p.y) for p in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
                found[code.paper, code.page].setdefault(code.corner, outline)
        if any(len(corners) == len(page_codes.CORNERS) for corners in found.values()):
            break
    return dict(found)


def _views(image: Image.Image) -> Iterator[Image.Image]:
    """As it is, and then for a picture that is blurred, and for one that is speckled."""
    yield image
    yield ImageOps.autocontrast(image).filter(ImageFilter.UnsharpMask(2, 200, 0))
    yield image.filter(ImageFilter.BoxBlur(1))


def without_streaks(image: Image.Image) -> Image.Image:
    """Dust on a copier's glass draws a thin line down or across the whole page. Its neighbours replace it."""
    pixels = np.asarray(image)
    for _ in "xy":
        sample = np.sort(pixels[:: max(len(pixels) // 100, 1)], axis=0)
        paper = sample[int(0.93 * len(sample))].astype(np.float32)
        padded = np.pad(paper, WIDEST_STREAK, mode="edge")
        beside = np.minimum(padded[: -2 * WIDEST_STREAK], padded[2 * WIDEST_STREAK :])
        if (is_streak := paper < 0.96 * beside).any():
            clean, streaks = np.flatnonzero(~is_streak), np.flatnonzero(is_streak)
            after = np.searchsorted(clean, streaks).clip(1, len(clean) - 1)
            pixels = pixels.copy()
            pixels[:, streaks] = pixels[:, clean[after - 1]] // 2 + pixels[:, clean[after]] // 2
        pixels = pixels.T
    return Image.fromarray(pixels)


def straightened(image: Image.Image, corners: Corners, size: Sequence[float]) -> Image.Image:
    """By the perspective that fits the codes best."""
    printed = np.array([p for corner in corners for p in page_codes.outline(corner, *size)]) * PIXELS
    seen = np.array([point for outline in corners.values() for point in outline])
    rows: list[list[float]] = []
    for (x, y), (u, v) in zip(printed, seen, strict=True):
        rows += [x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]
    fit = np.linalg.lstsq(np.array(rows), seen.ravel(), rcond=None)[0]
    return image.transform(
        in_pixels(size), Image.Transform.PERSPECTIVE, tuple(fit), Image.Resampling.BILINEAR, fillcolor=255
    )


def in_pixels(size: Sequence[float]) -> tuple[int, int]:
    return round(size[0] * PIXELS), round(size[1] * PIXELS)


def ink(image: Image.Image) -> Ink:
    """How much darker each pixel is than the paper around it, whatever the light."""
    # A closing takes out all that is under a centimetre across, and keeps the edge of a shadow in its place.
    paper = image.reduce(8).filter(ImageFilter.MaxFilter(7)).filter(ImageFilter.MinFilter(7))
    level = np.asarray(paper.resize(image.size, Image.Resampling.BILINEAR), np.float32)
    darkness: Ink = (1 - np.asarray(image, np.float32) / np.maximum(level, 1)).clip(0, 1)
    return darkness


def is_blank(image: Image.Image) -> bool:
    """But for a little dust, and its edges."""
    darkness = ink(image.reduce(2))
    edge = len(darkness) // 25
    return bool((darkness[edge:-edge, edge:-edge] > 0.12).mean() < 3e-4)
