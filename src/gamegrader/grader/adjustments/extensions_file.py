"""Many extensions from one table, all or none. Each row becomes an action of its own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators.registry import nearest
from gamegrader.grader.adjustments.base import AdjustmentContext
from gamegrader.grader.adjustments.descriptions import describe
from gamegrader.grader.adjustments.rulings import Extend
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import class_table
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.courses.headings import IDENTIFIERS
from gamegrader.grader.db.models import Action, Assignment, Member
from gamegrader.grader.db.prepared import insert_all
from gamegrader.grader.gradebook import effects, loading
from gamegrader.grader.gradebook.effects import Change, Movement
from gamegrader.grader.grading import facts, timing
from gamegrader.grader.support import tables, times
from gamegrader.grader.support.errors import BadFile, Fault, Refusal, bad_line
from gamegrader.grader.support.validation import validate

_GRANTS = {"due": ("due", "duedate"), "closes": ("closes",), "attempts": ("attempts", "extraattempts")}
_FIELDS = _GRANTS | {name: (name,) for name in ("question", "part", "reason")}


class ExtensionsReport(BaseModel):
    dry_run: bool
    granted: list[str]
    descriptions: list[str] = Field(description="What the dry run would grant, with names in place of ids.")
    unchanged: int = Field(description="Rows that grant nothing, or what is already granted.")
    skipped: list[class_table.LineNote] = Field(description="Rows that are no student's, such as totals.")
    movements: list[Movement]
    warnings: list[str]


def read(data: bytes, mapping: Mapping[str, str]) -> tables.Table:
    table = tables.read(data, class_table.names_students, class_table.WHO, mapping)
    table.check_mapping(mapping, [*IDENTIFIERS, *_FIELDS])
    known, headings = set[str]().union(*_FIELDS.values()), list(map(tables.heading, table.names))
    for title, name in zip(table.header.cells, table.names, strict=True):
        if title and tables.heading(name) not in known and not class_table.is_harmless(name):
            raise bad_line(
                table.header.line, f"the column “{title[:80]}” is not known{nearest(title, _FIELDS)}"
            )
    if not any(name in headings for names in _GRANTS.values() for name in names):
        raise bad_line(table.header.line, "there is no due, closes or attempts column")
    return table


@dataclass(frozen=True)
class Plan:
    assignment_id: int
    actions: Sequence[Action]
    preview: ExtensionsReport


def plan(db: Session, assignment_id: int, actor: str, table: tables.Table, reason: str) -> Plan:
    """Turn each row into an action, and preview their effect. It writes nothing."""
    assignment = db.get_one(Assignment, assignment_id)
    courses.check_not_frozen(db, assignment.course_id)
    directory = Directory(db, assignment.course)
    skipped = class_table.not_students(table, directory)
    rows = [(row, cells) for row, cells in class_table.fields(table, _FIELDS) if row.line not in skipped]
    day_first = times.has_day_first(cells.get(name, "") for _, cells in rows for name in ("due", "closes"))
    faults: list[Fault] = []
    requested: list[Action] = []
    for row, cells in rows:
        if not any(map(cells.get, _GRANTS)):
            continue
        try:
            class_table.check_shape(table, row)
            student = class_table.student(directory, cells).student_id
            extend = _extension(assignment, student, {"reason": reason} if reason else {}, cells, day_first)
            requested += extend.grant(
                db, assignment, AdjustmentContext(actor), extend.scope(db, assignment, directory)
            ).actions
        except (ValueError, Refusal) as error:
            faults.append(Fault(row.line, str(error)))
    if faults:
        raise BadFile(faults)
    change = Change(_not_granted_yet(db, assignment.id, requested))
    effect = effects.predict(db, assignment, change, {})
    people = {member.id: member for member in directory.members}
    preview = ExtensionsReport(
        dry_run=True,
        granted=[action.summary for action in change.actions],
        descriptions=[describe(a, assignment, people.get(a.member_id or 0)) for a in change.actions],
        unchanged=len(rows) - len(change.actions),
        skipped=[class_table.LineNote(line=line, reason=reason) for line, reason in skipped.items()],
        movements=effect.movements,
        warnings=[*_later_dates_kept(db, assignment, change), *effect.warnings],
    )
    return Plan(assignment.id, change.actions, preview)


def apply(db: Session, planned: Plan) -> ExtensionsReport:
    assignments.lock(db, planned.assignment_id)
    actions = _not_granted_yet(db, planned.assignment_id, planned.actions)
    insert_all(db, actions)
    unchanged = planned.preview.unchanged + len(planned.actions) - len(actions)
    done = {"dry_run": False, "granted": [action.summary for action in actions], "unchanged": unchanged}
    return planned.preview.model_copy(update=done)


def _not_granted_yet(db: Session, assignment_id: int, actions: Sequence[Action]) -> list[Action]:
    standing, new = defaultdict(list), []
    for ruling in loading.rulings(db, assignment_id):
        standing[ruling.member_id].append(ruling[1:])
    for action in actions:
        if (grant := action.fact()[1:]) not in standing[action.member_id]:
            standing[action.member_id].append(grant)
            new.append(action)
    return new


def _later_dates_kept(db: Session, assignment: Assignment, change: Change) -> Iterator[str]:
    """Warn of students who already have a later due time, since the latest date holds."""
    policy = effects.policy_after(db, assignment, change)
    dues = {action.member_id: action.details["due"] for action in change.actions if action.details["due"]}
    for member_id, due in dues.items():
        member = db.get_one(Member, member_id)
        holds = timing.policy_for(policy, facts.Student(member.id, member.section, {})).due
        if holds and holds > datetime.fromisoformat(due):
            later = times.local(holds, assignment.course.timezone)
            yield f"{member.student_id} keeps a later due time, {later}, until that extension is undone."


def _extension(
    assignment: Assignment,
    student: str,
    usual: dict[str, str],
    cells: Mapping[str, str],
    day_first: bool | None,
) -> Extend:
    given = usual | {name: cells[name] for name in _FIELDS if cells.get(name)}
    for name in given.keys() & {"due", "closes"}:
        try:
            given[name] = times.parse(given[name], assignment.course.timezone, day_first).isoformat()
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    try:
        attempts = float(given.get("attempts", 0))
    except ValueError:
        raise ValueError(f"attempts: “{given['attempts'][:40]}” is not a number") from None
    return validate(Extend, given | {"student": student, "attempts": attempts}, "")
