"""What each column of an answers file means: by its heading, or by a mapping that staff confirmed."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gamegrader.generators.registry import nearest
from gamegrader.grader.courses import class_table
from gamegrader.grader.courses.headings import IDENTIFIERS
from gamegrader.grader.db.models import Assignment
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import BadFile, Fault, bad_line
from gamegrader.grader.support.tables import Row, Table
from gamegrader.grader.support.tables.rows import trim

BY_HAND = ":points"
WHY_REFUSED = "why_refused"
FIELDS = {"submitted_at": ("submittedat",), "spare": ("spare",), "status": ("status", "state")}

_RESERVED_HEADINGS = {tables.heading(WHY_REFUSED)}.union(*FIELDS.values())


class MatchedColumns(NamedTuple):
    table: Table
    answers: dict[str, int]
    """The index of the column of each of `targets` that the file has."""

    @property
    def mapping(self) -> dict[str, str]:
        """What each title was read as, where that is not what it says."""
        pairs = zip(self.table.header.cells, self.table.names, strict=True)
        return {title: name for title, name in pairs if title != name}

    def header_and_mapping(self, assignment: Assignment) -> tuple[list[str], dict[str, str]]:
        """The header for the batch to store, and the mapping for the assignment to remember."""
        # A part's own heading is remapped for one file only: the next template must mean what it says.
        parts, remembered = {name.lower() for name in targets(assignment) if "." in name}, self.mapping
        once = {title: remembered.pop(title) for title in self.mapping if title.lower() in parts}
        return [once.get(title, title) for title in self.table.header.cells], remembered


class UnknownColumns(BadFile):
    """The file has columns whose meaning is not known."""

    def __init__(self, faults: Sequence[Fault], table: Table, titles: list[str]) -> None:
        super().__init__(faults)
        self.table, self.titles = table, titles


def targets(assignment: Assignment) -> list[str]:
    """What a column of answers may hold: a part, a part's points, or a whole question."""
    parts = [f"{q.slug}.{part}" for q in assignment.questions for part in q.part_points]
    return [*parts, *(part + BY_HAND for part in parts), *(q.slug for q in assignment.questions)]


def of_file(data: bytes, assignment: Assignment, chosen: Mapping[str, str]) -> MatchedColumns:
    """Read a table and match its columns. The `chosen` mapping overrides the one that is remembered."""
    mapping = {**assignment.column_map, **chosen}
    table = tables.read(data, class_table.names_students, class_table.WHO, mapping)
    table.check_mapping(chosen, [*IDENTIFIERS, "submitted_at", "spare", *targets(assignment)])
    return _match_columns(table, assignment)


def of_json(rows: Sequence[Mapping[str, str]], assignment: Assignment) -> MatchedColumns:
    """Match the columns of JSON rows. A row's line is its place in the list."""
    header = Row(1, list(dict.fromkeys(title for row in rows for title in row)))
    if not class_table.names_students(header.cells):
        raise bad_line(1, f"the rows need {class_table.WHO}")
    cells = (Row(n, [trim(row.get(t, "")) for t in header.cells]) for n, row in enumerate(rows, 1))
    return _match_columns(Table.of(header, cells, {}), assignment)


def is_moodle(table: Table) -> bool:
    return any(re.fullmatch(r"response\d+", tables.heading(title)) for title in table.header.cells)


def _match_columns(table: Table, assignment: Assignment) -> MatchedColumns:
    names, line = targets(assignment), table.header.line
    known = {name.lower(): name for name in names}
    columns, unknown, faults = dict[str, int](), [], []
    for index, (title, mapped) in enumerate(zip(table.header.cells, table.names, strict=True)):
        name = known.get("".join(mapped.lower().split()), "")
        # A bare question id is a column of answers only by a mapping: it may as well hold a total.
        if "." in name or (name and title != mapped):
            if clash := next((other for other in columns if _overlap(name, other)), None):
                faults.append(Fault(line, f"the column “{clash}” is there twice"))
            columns[name] = index
        elif (
            mapped
            and tables.heading(mapped) not in _RESERVED_HEADINGS
            and not class_table.is_harmless(mapped)
        ):
            unknown.append(title)
    for title in unknown:
        similar = [name for name in known.values() if "." in name and (":" in name) == (":" in title)]
        hint = nearest(title[:80], similar)
        hint = hint if len(unknown) == 1 or hint.endswith("?") else ""
        faults.append(Fault(line, f"the column “{title[:80]}” is no part of this assignment{hint}"))
    if unknown:
        raise UnknownColumns(faults, table, unknown)
    if faults or not columns:
        raise BadFile(faults or [Fault(line, f"there is no column of answers, such as {names[0]}")])
    return MatchedColumns(table, columns)


def _overlap(first: str, second: str) -> bool:
    whole, part = sorted((first, second), key=len)
    return whole == part or (part.startswith(f"{whole}.") and not part.endswith(BY_HAND))
