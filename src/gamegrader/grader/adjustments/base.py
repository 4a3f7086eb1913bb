"""The base class of adjustments, and the report of what one does."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments import basis
from gamegrader.grader.adjustments.scope import Scope
from gamegrader.grader.assignments import pools
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import Allocation
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory, find_student
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import INSTRUCTORS, Action, Assignment
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook.effects import Change, Movement
from gamegrader.grader.operations import Roles
from gamegrader.grader.support.errors import NotFound, Refusal
from gamegrader.grader.support.process_pool import Mapper

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5000)]


class Report(BaseModel):
    action: int | None = Field(description="What `undo` takes. None in a dry run.")
    summary: str
    description: str = Field("", description="The summary with titles and names in place of ids.")
    dry_run: bool
    movements: list[Movement]
    warnings: list[str]
    based_on: str | None = Field(None, description="Of a dry run. Send it back to apply what was previewed.")


@dataclass
class AdjustmentContext:
    """What an adjustment carries from its slow part into its transaction."""

    actor: str
    progress: Progress = lambda *_: None
    mapper: Mapper = map
    allocations: dict[str, Allocation] = field(default_factory=dict)
    file: AssignmentFile | None = None


class Adjustment(BaseModel):
    """The declaration of an adjustment. Its docstring and fields make its command, route and form."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: ClassVar[str]
    roles: ClassVar[Roles] = INSTRUCTORS
    is_slow: ClassVar[bool] = False
    """Whether it marks or draws, and so must run as a job."""

    reason: Words = Field(description="Why. It is kept in the history.")
    dry_run: bool = Field(False, description="Report who would gain or lose, and change nothing.")
    based_on: str | None = Field(
        None,
        pattern=basis.PATTERN,
        description="From a dry run's report. If that preview no longer holds, nothing is applied.",
    )

    def prepare(self, site: Site, assignment_id: int, context: AdjustmentContext) -> None:
        """Do the slow work ahead, holding no transaction and writing nothing."""

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        """What it would store. It must be quick, since it runs again with the assignment locked."""
        raise NotImplementedError

    def warnings(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Iterable[str]:
        return ()

    def scope(self, db: Session, assignment: Assignment, people: Directory | None = None) -> Scope:
        """From whichever of `question`, `part`, `student`, `section` and `version` the adjustment has."""
        names = "question", "part", "student", "section", "version"
        slug, part, person, section, version = (getattr(self, name, None) for name in names)
        if sum(who is not None for who in (person, section, version)) > 1:
            raise Refusal("name one student, or one section or version, not several of these")
        question = assignments.find_question(assignment, slug) if slug is not None else None
        if not question and (part is not None or version is not None):
            raise Refusal("a part or a version belongs to a question; name the question too")
        if question and version is not None and version >= (count := len(question.versions or ())):
            raise NotFound(f"{slug} has {f'versions 0 to {count - 1}' if count else 'no versions'}")
        find = people.find_student if people else partial(find_student, db, assignment.course)
        student = find(person) if person is not None else None
        if question and student:
            pools.check_is_asked(db, question, student)
        return Scope(
            question,
            assignments.find_part(question, part) if question and part is not None else None,
            student,
            courses.in_section(db, assignment.course, section)[0].section if section is not None else None,
            version,
        )

    def change(
        self,
        db: Session,
        assignment: Assignment,
        context: AdjustmentContext,
        scope: Scope,
        summary: str,
        **details: Any,
    ) -> Change:
        if scope.section:
            details["members"] = [student.id for student in scope.students(db, assignment)]
        action = Action(
            assignment_id=assignment.id,
            kind=self.kind,
            question_id=scope.question and scope.question.id,
            part=scope.part,
            member_id=scope.student and scope.student.id,
            section=scope.section and scope.section.casefold(),
            version=scope.version,
            details=details,
            summary=summary,
            actor=context.actor,
            reason=self.reason,
        )
        return Change([action])
