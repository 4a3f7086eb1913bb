"""Reading a table with a row for each student: its identifying columns, and whom each row names."""

from collections.abc import Iterator, Mapping

from pydantic import BaseModel

from gamegrader.grader.courses import summary_rows
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.courses.headings import IDENTIFIERS, find_columns
from gamegrader.grader.db.models import Member, Role
from gamegrader.grader.support.errors import bad_line
from gamegrader.grader.support.tables import IGNORED, Row, Table, heading, misshapen
from gamegrader.grader.support.tables.notes import is_notes

WHO = "a student_id, email or username column"

NAMES = {
    "name": ("name", "fullname", "studentname", "student"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "surname", "familyname"),
}
_PLATFORM_HEADINGS = (
    "section institution department lastaccess availability endoflineindicator integrationid "
    "rootaccount groups"
)
_HARMLESS = {IGNORED, *_PLATFORM_HEADINGS.split()}.union(*NAMES.values(), *IDENTIFIERS.values())


class LineNote(BaseModel):
    """What became of a row."""

    line: int
    reason: str


def is_harmless(title: str) -> bool:
    """Whether a file may have this column without being asked what it means."""
    return heading(title) in _HARMLESS or is_notes(title)


def names_students(titles: list[str]) -> bool:
    return bool(find_columns(titles, IDENTIFIERS))


def fields(table: Table, wanted: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[Row, dict[str, str]]]:
    """Each row with its identifiers and the fields wanted, as far as the file has columns for them."""
    columns = find_columns(table.names, {**IDENTIFIERS, **wanted})
    headings = list(map(heading, table.names))
    for index in columns.values():
        if headings[index] in headings[index + 1 :]:
            left, right = (table.header.cells[n] for n in (index, headings.index(headings[index], index + 1)))
            raise bad_line(table.header.line, f"the columns “{left}” and “{right}” mean the same; ignore one")
    is_brightspace = {"orgdefinedid", "endoflineindicator"} & set(headings)
    for row in table.rows:
        cells = {field: row.cells[index] for field, index in columns.items()}
        for field in cells.keys() & {"student_id", "username"}:
            cells[field] = cells[field].removeprefix("#" if is_brightspace else "'")
        yield row, cells


def not_students(table: Table, directory: Directory | None = None) -> dict[int, str]:
    """The reason to skip each total, footer or row that a platform added, by line."""

    def is_enrolled(text: str) -> bool:
        members = (directory.by(field, text) for field in IDENTIFIERS) if directory else ()
        return any(member and not member.withdrawn_at for member in members)

    labels = summary_rows.find(table, list(fields(table, NAMES)), is_enrolled)
    return {line: f"“{label[:40]}” is not a student's row" for line, label in labels.items()}


def check_shape(table: Table, row: Row) -> None:
    if cause := misshapen(table, row):
        raise ValueError(cause)
    if any(cell and not title for title, cell in zip(table.names, row.cells, strict=False)):
        raise ValueError("a cell is filled in under no heading")


def identifiers(cells: Mapping[str, str]) -> dict[str, str]:
    named = {field: cells[field] for field in IDENTIFIERS if cells.get(field)}
    # Google Forms heads the address “Username”.
    if "email" not in named and "@" in named.get("username", "") and len(named) == 1:
        return {"email": named["username"]}
    return named


def student(directory: Directory, cells: Mapping[str, str]) -> Member:
    """The enrolled student whom a row names. Raises ValueError if there is none, or its cells disagree."""
    if not (named := identifiers(cells)):
        raise ValueError("the row names no student")
    members = {field: directory.by(field, value) for field, value in named.items()}
    (kind, first), *_ = named.items()
    if not (member := members[kind] or (directory.by("username", first) if kind == "email" else None)):
        raise ValueError(directory.not_found(first))
    for field, value in named.items():
        if field != kind and members[field] is not member and (members[field] or getattr(member, field)):
            is_own_address = field == "username" and value.casefold() == member.email.casefold()
            if not is_own_address:
                raise ValueError(f"{first} and the {field} {value} are not the same person")
    if member.role != Role.STUDENT or member.withdrawn_at:
        raise ValueError(f"{first} is {'withdrawn' if member.withdrawn_at else 'on the staff'}")
    return member
