"""Importing a file: telling its format, and naming the assignment."""

import re
import unicodedata
from collections.abc import Collection
from itertools import count
from pathlib import PurePath

from gamegrader.grader.assignments.file.format import EXPORT_HEADINGS
from gamegrader.grader.banks.importing import canvas, gift, markup, moodle_xml
from gamegrader.grader.banks.importing.assignment import Imported, assemble
from gamegrader.grader.banks.importing.model import Bank
from gamegrader.grader.banks.importing.report import one_line
from gamegrader.grader.banks.importing.untrusted import LARGEST_BANK, Archive, read_xml
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import Refusal, TooLarge

LARGEST_GIFT = 20 * 2**20

_FORMATS = "Moodle XML, GIFT, or a Canvas export"
_XML = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<(?:[?!]|quiz|questestinterop)")
_ASSIGNMENT = re.compile(rb"(?m)^[ \t]*(?:\[\[question\]\]|slug *= *[\"'])")


def is_assignment_file(data: bytes, file_name: str) -> bool:
    is_other = _is_xml(data) or data.startswith(b"PK\x03\x04")
    return not is_other and (file_name.lower().endswith(".toml") or bool(_ASSIGNMENT.search(data)))


def import_bank(data: bytes, file_name: str, start: int = 1, taken: Collection[str] = ()) -> Imported:
    """The assignment that a bank makes, from its question numbered `start`. Its slug is not `taken`."""
    if is_assignment_file(data, file_name):
        raise Refusal(f"this is an assignment file already, not {_FORMATS}")
    bank, stem = _read(data), PurePath(file_name).stem
    if not bank.entries:
        raise Refusal("it has no questions")
    if not 1 <= start <= len(bank.entries):
        raise Refusal(f"it has no question {start}: they are numbered from 1 to {len(bank.entries)}")
    title = one_line(bank.title.strip() or stem, 180) or "Imported questions"
    settings = {
        "slug": _slug(stem, f"-from-{start}" if start > 1 else "", taken),
        "title": f"{title}, from question {start}" if start > 1 else title,
    }
    return assemble(bank, file_name, settings, start)


def _read(data: bytes) -> Bank:
    if not data:
        raise Refusal("it is empty")
    if len(data) > LARGEST_BANK:
        raise TooLarge(f"a bank may have {LARGEST_BANK >> 20} MB at most")
    if data.startswith(b"PK\x03\x04"):
        return canvas.read_archive(Archive(data))
    if data.startswith(b"\x1f\x8b"):
        raise Refusal("this may be a Moodle backup; export the question bank as Moodle XML instead")
    if _is_xml(data):
        if (root := read_xml(data)).tag == "quiz":
            return moodle_xml.read(root)
        if root.tag == "questestinterop":
            return canvas.read([root], {}, markup.no_files)
    elif len(data) > LARGEST_GIFT:
        raise TooLarge(f"a GIFT file may have {LARGEST_GIFT >> 20} MB at most")
    elif "{" in (text := tables.decode(data)):
        return gift.read(text)
    raise Refusal(f"this is not {_FORMATS}")


def _is_xml(data: bytes) -> bool:
    return bool(_XML.match(data[:1000].replace(b"\0", b"")))


def _slug(stem: str, ending: str, taken: Collection[str]) -> str:
    letters = unicodedata.normalize("NFKD", stem.lower()).encode("ascii", "ignore").decode()
    slug = ("-".join(re.findall("[a-z0-9]+", letters))[:40].rstrip("-") or "bank") + ending
    names = (f"{slug}-{number}" if number > 1 else slug for number in count(1))
    return next(name for name in names if name not in taken and name not in EXPORT_HEADINGS)
