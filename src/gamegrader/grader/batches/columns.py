"""What each column of an answers file means: by its heading, or by a mapping that staff confirmed."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gamegrader.generators.registry import nearest
from gamegrader.grader.courses import class_table
from gamegrader.grader.courses.directory import IDENTIFIERS
from gamegrader.grader.db.models import Assignment
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import BadFile, Fault, bad_line
from gamegrader.grader.support.tables import Row, Table
from gamegrader.grader.support.tables.rows import trim

BY_HAND = ":points"
WHY_REFUSED = "why_refused"
FIELDS = {"submitted_at": ("submittedat",), "spare": ("spare",), "status": ("status", "state")}

_OWN_HEADINGS = {tables.heading(WHY_REFUSED)}.union(*FIELDS.values())


class Columns(NamedTuple):
    table: Table
    answers: dict[str, int]
    """Where each part, its points or a whole question is."""

    @property
    def mapping(self) -> dict[str, str]:
        pairs = zip(self.table.header.cells, self.table.names, strict=True)
        return {title: name for title, name in pairs if title != name}


class Unmapped(BadFile):
    """Some columns mean nothing yet."""

    def __init__(self, faults: Sequence[Fault], table: Table, titles: list[str]) -> None:
        super().__init__(faults)
        self.table, self.titles = table, titles


def targets(assignment: Assignment) -> list[str]:
    parts = [f"{q.slug}.{part}" for q in assignment.questions for part in q.part_points]
    return [*parts, *(part + BY_HAND for part in parts), *(q.slug for q in assignment.questions)]


def of_file(data: bytes, assignment: Assignment, chosen: Mapping[str, str]) -> Columns:
    """`chosen` goes before what the assignment remembers."""
    mapping = {**assignment.column_map, **chosen}
    table = tables.read(data, class_table.names_students, class_table.WHO, mapping)
    table.check_mapping(chosen, [*IDENTIFIERS, "submitted_at", "spare", *targets(assignment)])
    return _understood(table, assignment)


def of_json(rows: Sequence[Mapping[str, str]], assignment: Assignment) -> Columns:
    """A row's line is its place in the list."""
    header = Row(1, list(dict.fromkeys(title for row in rows for title in row)))
    if not class_table.names_students(header.cells):
        raise bad_line(1, f"the rows need {class_table.WHO}")
    cells = (Row(n, [trim(row.get(t, "")) for t in header.cells]) for n, row in enumerate(rows, 1))
    return _understood(Table.of(header, cells, {}), assignment)


def is_moodle(table: Table) -> bool:
    return any(re.fullmatch(r"response\d+", tables.heading(title)) for title in table.header.cells)


def _understood(table: Table, assignment: Assignment) -> Columns:
    known, line = {name.lower(): name for name in targets(assignment)}, table.header.line
    columns, unknown, faults = dict[str, int](), [], []
    for index, (title, meant) in enumerate(zip(table.header.cells, table.names, strict=True)):
        name = known.get("".join(meant.lower().split()), "")
        # A bare question id is a column of answers only by a mapping: it may as well hold a total.
        if "." in name or (name and title != meant):
            if clash := next((other for other in columns if _overlap(name, other)), None):
                faults.append(Fault(line, f"the column “{clash}” is there twice"))
            columns[name] = index
        elif meant and tables.heading(meant) not in _OWN_HEADINGS and not class_table.is_harmless(meant):
            unknown.append(title)
    for title in unknown:
        similar = [name for name in known.values() if "." in name and (":" in name) == (":" in title)]
        hint = nearest(title[:80], similar)
        hint = hint if len(unknown) == 1 or hint.endswith("?") else ""
        faults.append(Fault(line, f"the column “{title[:80]}” is no part of this assignment{hint}"))
    if unknown:
        raise Unmapped(faults, table, unknown)
    if faults or not columns:
        raise BadFile(
            faults or [Fault(line, f"there is no column of answers, such as {targets(assignment)[0]}")]
        )
    return Columns(table, columns)


def _overlap(one: str, other: str) -> bool:
    whole, part = sorted((one, other), key=len)
    return whole == part or (part.startswith(f"{whole}.") and not part.endswith(BY_HAND))
