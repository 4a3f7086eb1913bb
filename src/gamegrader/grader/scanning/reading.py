"""What one scanned sheet is, and what is on it. This runs in a pool of processes, and writes nothing."""

import io
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

import pypdfium2
from PIL import Image
from sqlalchemy import select

from gamegrader.grader.db.models import PrintedPaper
from gamegrader.grader.db.site import Site
from gamegrader.grader.scanning import files, marks, straightening
from gamegrader.grader.scanning.files import BadScan
from gamegrader.grader.scanning.pages import PIXELS, BadSheet, Fault, ReadSheet, Sheet, areas_on
from gamegrader.grader.scanning.straightening import Corners
from gamegrader.grader.support import process_pool
from gamegrader.grader.support.settings import Settings

FEWEST_CORNERS = 3
QUALITY = 55
MOST_PROCESSES = 4

_sites: list[Site] = []
"""The one that this process of the pool has opened."""


def read_sheet(site: Site, assignment_id: int, sheet: Sheet) -> ReadSheet | BadSheet:
    try:
        image = straightening.without_streaks(files.picture(sheet.data))
    except BadScan as error:
        return BadSheet(sheet.origin, str(error))
    read, found = ReadSheet(sheet.source, sheet.origin), straightening.find_codes(image)
    if not found and straightening.is_blank(image):
        return read._replace(fault=Fault.BLANK)
    # A folded corner shows a code from the back.
    pages = [page for page, corners in found.items() if len(corners) > 1] or list(found)
    if len(pages) != 1:
        return read._replace(fault=Fault.SEVERAL if pages else Fault.NO_CODE, image=_as_jpeg(image))
    ((code, number),) = pages
    with site.glance() as db:
        printed = select(PrintedPaper.layout, PrintedPaper.pdf).filter_by(
            code=code, assignment_id=assignment_id
        )
        paper = db.execute(printed).first()
    if not paper or not 1 <= number <= paper.layout["pages"]:
        return read._replace(fault=Fault.FOREIGN)
    return read_page(read._replace(paper_code=code, number=number), image, found[code, number], *paper)


def read_page(read: ReadSheet, image: Image.Image, corners: Corners, layout: Any, pdf: bytes) -> ReadSheet:
    assert read.number
    areas = areas_on(layout, read.number)
    if len(corners) < FEWEST_CORNERS:
        doubts = {column: {"doubt": "Too few of the page's codes could be read."} for column in areas}
        return read._replace(fault=Fault.CROOKED, readings=doubts, image=_as_jpeg(image))
    page = straightening.straightened(image, corners, layout["size"])
    if areas:
        printed = straightening.ink(_as_printed(pdf, read.number, page.size))
        read = read._replace(readings=marks.read_page(straightening.ink(page), printed, areas))
    return read._replace(image=_as_jpeg(page))


def _as_printed(pdf: bytes, number: int, size: tuple[int, int]) -> Image.Image:
    with pypdfium2.PdfDocument(pdf) as document:
        image: Image.Image = document[number - 1].render(scale=PIXELS * 25.4 / 72, grayscale=True).to_pil()
        return image.crop((0, 0, *size))


def _as_jpeg(image: Image.Image) -> bytes:
    image.save(saved := io.BytesIO(), "JPEG", quality=QUALITY)
    return saved.getvalue()


@contextmanager
def on_every_core(
    settings: Settings, assignment_id: int
) -> Iterator[Callable[[Iterable[Sheet]], Iterator[Any]]]:
    """Only a few sheets are in hand at a time."""

    def read(sheets: Iterable[Sheet]) -> Iterator[ReadSheet | BadSheet]:
        in_hand: deque[Future[ReadSheet | BadSheet]] = deque()
        for sheet in sheets:
            in_hand.append(pool.submit(_read_here, settings, assignment_id, sheet))
            if len(in_hand) > 3 * count:
                yield in_hand.popleft().result()
        yield from (each.result() for each in in_hand)

    with process_pool.processes(count := min(process_pool.cores(), MOST_PROCESSES)) as pool:
        yield read


def _read_here(settings: Settings, assignment_id: int, sheet: Sheet) -> ReadSheet | BadSheet:
    if not _sites:
        # A server on this machine comes first.
        os.nice(10)
        _sites.append(Site(settings))
    return read_sheet(_sites[0], assignment_id, sheet)
