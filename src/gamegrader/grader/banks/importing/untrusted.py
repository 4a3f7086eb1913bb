"""Opening XML and zip files that anyone may have written. Nothing is unpacked to disk."""

import io
import re
import zlib
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from gamegrader.grader.support.errors import Refusal, TooLarge

LARGEST_BANK = 200 * 2**20
MOST_TAGS = 1_000_000
MOST_MEMBERS = 20_000
# Questions that differ only in their numbers pack very well, so a small archive may grow by more.
MOST_GROWTH, ALWAYS_ALLOWED = 10, 50 * 2**20

_LEAVES_THE_FOLDER = re.compile(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)")
_DAMAGE = BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError


def check_path(name: str) -> None:
    if _LEAVES_THE_FOLDER.search(name):
        raise Refusal(f"it has a file whose path leaves its folder: {name[:100]!r}")


def read_xml(data: bytes, name: str = "it") -> Element:
    """The root, with no namespace on any tag."""
    _check_tags(data.count(b"<"))
    try:
        root: Element = fromstring(data.lstrip())
    except DefusedXmlException:
        raise Refusal(f"{name} declares XML entities, which are unsafe, and which no export has") from None
    except ParseError as error:
        line = error.position[0] + data[: len(data) - len(data.lstrip())].count(b"\n")
        raise Refusal(f"{name} is not well-formed XML, at line {line}: {ErrorString(error.code)}") from None
    except (LookupError, ValueError):
        raise Refusal(f"{name} has an encoding that cannot be read; save it as UTF-8") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _check_tags(count: int) -> None:
    if count > MOST_TAGS:
        raise TooLarge(f"a bank may have {MOST_TAGS:,} XML tags at most; export less of it")


class Archive:
    """A zip file whose list of members has been checked."""

    def __init__(self, data: bytes) -> None:
        # Counted before they are listed, since listing takes memory.
        if data.count(b"PK\x01\x02") > MOST_MEMBERS:
            raise TooLarge(f"a zip file may hold {MOST_MEMBERS:,} files at most")
        try:
            self._zip = ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise Refusal("this zip file is damaged or incomplete") from None
        members, self._tags = self._zip.infolist(), 0
        for member in members:
            check_path(member.filename)
            # Other methods cannot be stopped at the size that a member declares.
            if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise Refusal("this zip file has a password, or an unusual kind of compression")
        most = min(ALWAYS_ALLOWED + MOST_GROWTH * len(data), 2 * LARGEST_BANK)
        if (size := sum(member.file_size for member in members)) > most:
            raise TooLarge(f"this zip file would unpack to {size >> 20:,} MB, which is too much for its size")
        self.names = dict.fromkeys(member.filename for member in members if not member.filename.endswith("/"))

    def read(self, name: str) -> bytes:
        try:
            with self._zip.open(name) as member:
                return member.read(self._zip.getinfo(name).file_size + 1)
        except _DAMAGE:
            raise Refusal(f"{name[:100]!r} in this zip file is damaged") from None

    def xml(self, name: str) -> Element:
        data = self.read(name)
        self._tags += data.count(b"<")
        _check_tags(self._tags)
        return read_xml(data, repr(name[:100]))
