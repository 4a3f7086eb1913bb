"""New instances and fresh attempts. The old instances and their answers stay in the history."""

from typing import Any

from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.base import Adjustment, Desk, Scope
from gamegrader.grader.adjustments.models import Action
from gamegrader.grader.assignments import changes, issuing, publishing
from gamegrader.grader.assignments import file as assignment_file
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.dealing import Dealer, Need
from gamegrader.grader.assignments.file import AssignmentFile
from gamegrader.grader.assignments.models import Assignment, Question
from gamegrader.grader.courses import service as courses
from gamegrader.grader.database import assign
from gamegrader.grader.errors import Refusal
from gamegrader.grader.gradebook.facts import Kind
from gamegrader.grader.site import Site


class Reissue(Adjustment):
    """Give new instances and fresh attempts, of one question or of all but the declarations."""

    kind, is_slow = Kind.REISSUE, True

    question: str | None = None
    student: str | None = None
    section: str | None = None
    version: int | None = Field(None, ge=0, description="Counted from 0.")
    file: str | None = Field(
        None, description="An assignment file with the question's new content, for everyone."
    )

    def prepare(self, site: Site, assignment_id: int, desk: Desk) -> None:
        with site.read() as db:
            assignment = db.get_one(Assignment, assignment_id)
            scope = self.scope(db, assignment)
            needs = self._needs(db, assignment, scope)
        dealer = Dealer(
            assignment.course.secret, assignment.slug, assignment.secret_digits, desk.progress, desk.mapper
        )
        desk.deals = dealer.deal(needs)

    def apply(self, db: Session, assignment: Assignment, desk: Desk) -> Action:
        scope, file = self.scope(db, assignment), self._file(assignment)
        questions = [question for question in assignment.questions if question.slug in desk.deals]
        changed = questions if file else []
        before = {q.slug: {name: getattr(q, name) for name in (*changes.REISSUED, "issue")} for q in changed}
        summary = f"reissue {', '.join(desk.deals)} to {scope.whom}{' with new content' * bool(file)}"
        action = self.record(db, assignment, desk, scope, summary, before=before)
        for question in questions:
            deal, old = desk.deals[question.slug], assignments.instances(db, [question])
            issuing.store(db, question, deal, action.id)
            if file:
                assign(question, self._content(file, question) | {"band": deal.band, "issue": action.id})
                publishing.pin_files(db, assignment, assignment.course, file)
            earlier = {member_id: instance.content for (_, member_id), instance in old.items()}
            if same := sum(earlier.get(who) == hand.drawn.content for who, hand in deal.hands.items()):
                desk.warnings.append(
                    f"{question.slug}: {same} get the same question again, with fresh attempts."
                )
        # Students may have joined while the instances were being drawn.
        issuing.request(db, assignment.course)
        return action

    def _needs(self, db: Session, assignment: Assignment, scope: Scope) -> list[Need]:
        file, students = self._file(assignment), db.scalars(courses.students(assignment.course)).all()
        if file and (not scope.question or scope.whom != "everyone"):
            raise Refusal("new content is for one question and for everyone; name the question alone")
        if scope.question and scope.version is not None:
            issued = assignments.instances(db, [scope.question]).values()
            holders = {instance.member_id for instance in issued if instance.version == scope.version}
            students = [student for student in students if student.id in holders]
        students = [s for s in students if scope.student in (None, s)]
        students = [
            s for s in students if not scope.section or s.section.casefold() == scope.section.casefold()
        ]
        # Questions that share a position are reissued together.
        family = scope.question and (scope.question.same_instance_as or scope.question.slug)
        questions = [
            question
            for question in assignment.questions
            if (
                family in (question.slug, question.same_instance_as)
                if family
                else not question.is_declaration
            )
        ]
        if file:
            publishing.check_files(db, assignment.course, file, {})
            questions = [self._with_content(file, question) for question in questions]
        return [issuing.need(db, assignment, question, students) for question in questions]

    def _file(self, assignment: Assignment) -> AssignmentFile | None:
        return (
            None
            if self.file is None
            else assignment_file.read(self.file.encode(), assignment.course.timezone)
        )

    def _with_content(self, file: AssignmentFile, question: Question) -> Question:
        """A stand-in to draw from, which is never stored."""
        same = {
            name: getattr(question, name)
            for name in ("slug", "position", "problem", "weights", "same_instance_as")
        }
        return Question(**same, **self._content(file, question))

    def _content(self, file: AssignmentFile, question: Question) -> dict[str, Any]:
        columns = next((columns for columns in file.questions if columns["slug"] == question.slug), None)
        if not columns:
            raise file.refuse([(("question",), f"there is no question “{question.slug}”")])
        if key := changes.changed_form(question, columns):
            raise file.refuse([(("question", columns["position"], key), "a reissue cannot change this")])
        return {name: columns[name] for name in changes.REISSUED}
