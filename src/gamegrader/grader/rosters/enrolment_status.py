"""Whether a roster's row says that its student is in the course."""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import lru_cache

from gamegrader.grader.support.tables import IGNORED, Row, Table, heading

Reader = Callable[[str], bool | None]
"""Whether a cell says that the student has left, or None if its words are not known."""

_ENROLMENT = r"enroll?(?:ment)?|reg(?:istration)?"
_STATUS = re.compile(
    rf"(?:{_ENROLMENT}|student|course|class|roster|user|participant|current)?status(?:code|description)?"
    rf"|(?:{_ENROLMENT})state|statut|estado"
)
_MAY_BE_STATUS = re.compile(rf"{_ENROLMENT}|state")
_IS_IN = re.compile(r"(?:is)?(?:active|enrolled|registered|available)|availability")
_IS_OUT = re.compile(r"(?:is|has|date)?(?:dropped|withdrawn|inactive|suspended)(?:on|date)?")
_DATE_OUT = re.compile(r"(?:drop|withdraw|withdrawal)date")

_DROPPED = "drop dropped withdraw withdrawn withdrew withdrawal unenrolled unenroled deregistered"
_DROPPED_WORDS = frozenset(_DROPPED.split())
_OUT = (
    f"{_DROPPED} w wd wf wp dd dw dc inactive deleted delete removed cancelled canceled suspended disabled "
    "unavailable unregistered rejected left waitlist waitlisted wait waiting wl "
    "abgemeldet inaktiv abandon désinscrit baja retirado"
)
_ENROLLED = "enrolled enroled registered active available attending"
_IN = (
    f"{_ENROLLED} current added add confirmed invited reinstated e re rw au audit auditor auditing credit "
    "undergraduate graduate completed finished overdue angemeldet aktiv inscrit inscrite actif inscrito "
    "matriculado activo"
)
_IN_PHRASES = "fulltime", "parttime", "inprogress", "neversubmitted"
_NEGATIONS = {"not", "no", "never"}
_NEUTRAL = "web course class student by on for list listed out longer admin late officially"
_YES, _NO = ("yes", "y", "true", "1"), ("no", "n", "false", "0")


class StatusColumns:
    """The columns of a roster that say who is enrolled. `used` are those that mean something else."""

    def __init__(self, table: Table, used: Collection[int]) -> None:
        self.titles = table.header.cells
        free = [n for n, name in enumerate(table.names) if n not in used and name != IGNORED]
        readers = {n: _reader(heading(table.names[n]), {row.cells[n] for row in table.rows}) for n in free}
        self.readers = {n: reader for n, reader in readers.items() if reader}
        self.others = [n for n in free if n not in self.readers]

    def why_out(self, row: Row) -> str | None:
        """The words that put the student out of the course. Raises ValueError where that is not clear."""
        said = {n: read(row.cells[n]) for n, read in self.readers.items() if heading(row.cells[n])}
        for index, is_out in said.items():
            if is_out is None:
                choices = "Enrolled or Dropped" if self.readers[index] is _is_out else "Yes or No"
                raise ValueError(
                    f"{self._quote(row, index)}, which is not a status that we know; "
                    f"write {choices}, or ignore the column by mapping “{self.titles[index]}=”"
                )
        if reasons := [self._quote(row, index) for index, is_out in said.items() if is_out]:
            return reasons[0]
        for index in self.others:
            if row.cells[index].casefold() in _DROPPED_WORDS:
                title = self.titles[index]
                raise ValueError(
                    f"{self._quote(row, index)}; map “{title}=status” if this student has left, "
                    f"or “{title}=” to ignore the column"
                )
        return None

    def _quote(self, row: Row, index: int) -> str:
        return f"“{self.titles[index]}” says “{row.cells[index][:40]}”"


def _reader(name: str, cells: set[str]) -> Reader | None:
    # `State` may be part of an address.
    if _STATUS.fullmatch(name) or (_MAY_BE_STATUS.fullmatch(name) and set(map(_is_out, cells)) - {None}):
        return _is_out
    if _IS_IN.fullmatch(name):
        return _is_denied
    # One drop date for everybody is the deadline.
    if _IS_OUT.fullmatch(name) or (_DATE_OUT.fullmatch(name) and len(cells) > 1):
        return _is_affirmed
    return None


@lru_cache(maxsize=256)
def _is_out(cell: str) -> bool | None:
    normalised = unicodedata.normalize("NFKC", cell).casefold()
    words = set(re.findall(r"[^\W\d_]+", normalised)) - set(_NEUTRAL.split())

    def says_only(vocabulary: str) -> bool:
        return bool(rest := words - _NEGATIONS) and rest <= set(vocabulary.split())

    if heading(cell) in _IN_PHRASES:
        return False
    if words & _NEGATIONS:
        return says_only(_ENROLLED) or None
    return False if says_only(_IN) else says_only(_OUT) or None


def _is_denied(cell: str) -> bool | None:
    """Whether the student has left, under a heading such as `Enrolled`. A date is the day of joining."""
    if cell.casefold() in _YES + _NO:
        return cell.casefold() in _NO
    return False if _is_date(cell) else _is_out(cell)


def _is_affirmed(cell: str) -> bool | None:
    """Whether the student has left, under a heading such as `Dropped`."""
    if cell.casefold() in (*_YES, *_NO, "x", "n/a"):
        return cell.casefold() in (*_YES, "x")
    return _is_date(cell) or _is_out(cell)


def _is_date(cell: str) -> bool:
    return bool(re.search(r"\d[-/.]\w+[-/.]\d|\d{4}", cell))
