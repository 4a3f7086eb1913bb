"""Refusing a workbook that is too large once unpacked, without holding it in memory."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from gamegrader.grader.support.errors import bad_line

LARGEST_UNPACKED = 100 * 2**20
MOST_MEMBERS = 5_000
MOST_TAGS = 5_000_000
"""A filled cell takes four."""
# These parts are held in memory whole.
MOST_TAGS_IN = {"sharedstrings": 1_000_000, "styles": 300_000, "workbook": 100_000}
_TOO_LARGE = f"a workbook may have {LARGEST_UNPACKED >> 20} MB at most once unpacked"


def check_size(data: bytes) -> None:
    size = tags = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if len(archive.infolist()) > MOST_MEMBERS:
            raise bad_line(1, f"a workbook may hold {MOST_MEMBERS:,} files at most")
        for member in archive.infolist():
            member_tags, limit = 0, MOST_TAGS_IN.get(PurePosixPath(member.filename).stem.lower(), MOST_TAGS)
            for chunk in _chunks(archive, member):
                size, member_tags = size + len(chunk), member_tags + chunk.count(b"<")
                if size > LARGEST_UNPACKED:
                    raise bad_line(1, _TOO_LARGE)
            tags += member_tags
            if member_tags > limit or tags > MOST_TAGS:
                raise bad_line(1, "this workbook has too many cells, texts or styles; save the sheet as CSV")


def _chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    # zipfile unpacks the other methods all at once, and no spreadsheet writes them.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    # It would stop at the size that the archive claims, which may be a lie.
    member.file_size = 2 * LARGEST_UNPACKED
    with archive.open(member) as stream:
        while chunk := stream.read(2**20):
            yield chunk
