"""New instances and fresh attempts. The old instances and their answers stay in the history."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext
from gamegrader.grader.adjustments.scope import OnlyQuestion, OnlySection, OnlyStudent, OnlyVersion, Scope
from gamegrader.grader.assignments import pools
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import AllocationRequest, Allocator
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.assignments.generation import fingerprint
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import assign
from gamegrader.grader.db.models import Assignment, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.effects import Change
from gamegrader.grader.grading import timing
from gamegrader.grader.grading.facts import Kind, Ruling, Student
from gamegrader.grader.publishing import allowed_changes, definition, issuing, service
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.support.times import now


class Reissue(Adjustment):
    """Give new instances and fresh attempts, of one question or of all but the declarations."""

    kind, is_slow = Kind.REISSUE, True

    question: OnlyQuestion = None
    student: OnlyStudent = None
    section: OnlySection = None
    version: OnlyVersion = None
    file: str | None = Field(
        None, description="An assignment file with the question's new content, for everyone."
    )

    def prepare(self, site: Site, assignment_id: int, context: AdjustmentContext) -> None:
        with site.read() as db:
            assignment = db.get_one(Assignment, assignment_id)
            if self.file is not None:
                context.file = service.read_for(db, assignment.course, self.file.encode())
            requests = self._allocation_requests(db, assignment, self.scope(db, assignment), context.file)
        allocator = Allocator(
            assignment.course.secret,
            assignment.slug,
            assignment.secret_digits,
            context.progress,
            context.mapper,
        )
        context.allocations = allocator.allocate(requests)

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        scope, file = self.scope(db, assignment), context.file
        questions = [question for question in assignment.questions if question.slug in context.allocations]
        changed = questions if file else []
        before = {
            q.slug: {name: getattr(q, name) for name in (*allowed_changes.REISSUED, "issue")} for q in changed
        }
        summary = (
            f"reissue {', '.join(context.allocations)} to {scope.whom}{' with new content' if file else ''}"
        )
        change = self.change(
            db, assignment, context, scope, summary, before=before, questions=list(context.allocations)
        )
        change.allocations = {question.id: context.allocations[question.slug] for question in questions}

        def give_new_content(file: AssignmentFile) -> None:
            for question in questions:
                fresh = {"band": context.allocations[question.slug].band, "issue": change.actions[0].id}
                assign(question, self._content(file, question) | fresh)
            service.pin_files(db, assignment, assignment.course, file)

        change.edit = partial(give_new_content, file) if file else None
        return change

    def warnings(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Iterator[str]:
        rulings = loading.rulings(db, assignment.id)
        for slug, allocation in context.allocations.items():
            question = assignments.find_question(assignment, slug)
            if context.file:
                yield from _lost_corrections(
                    question, rulings, self._content(context.file, question)["versions"]
                )
            old = assignments.instances(db, [question])
            earlier = {member_id: instance.content for (_, member_id), instance in old.items()}
            if same := sum(
                earlier.get(who) == hand.solved.content for who, hand in allocation.instances.items()
            ):
                yield f"{question.heading}: {same} get the same question again, with fresh attempts."
        member_ids = {who for allocation in context.allocations.values() for who in allocation.instances}
        yield from _already_closed(db, assignment, member_ids)

    def _allocation_requests(
        self, db: Session, assignment: Assignment, scope: Scope, file: AssignmentFile | None
    ) -> list[AllocationRequest]:
        students = scope.students(db, assignment)
        if file and not (scope.question and scope.is_for_everyone):
            raise Refusal("new content is for one question and for everyone; name the question alone")
        if scope.question and scope.version is not None:
            issued = assignments.instances(db, [scope.question]).values()
            holders = {instance.member_id for instance in issued if instance.version == scope.version}
            students = [student for student in students if student.id in holders]
        # Questions that share a position are reissued together.
        owner = scope.question and scope.question.owner
        questions = [q for q in assignment.questions if (q.owner == owner if owner else not q.is_declaration)]
        if file:
            service.check_files(db, assignment.course, file, {})
            questions = [self._with_content(file, question) for question in questions]
        held = pools.holders(db, assignment.questions)
        return [
            issuing.allocation_request(
                db, assignment, q, [s for s in students if s.id in held.get(q.slug, [s.id])]
            )
            for q in questions
        ]

    def _with_content(self, file: AssignmentFile, question: Question) -> Question:
        """A stand-in to draw from, which is never stored."""
        same = {
            name: getattr(question, name)
            for name in ("slug", "position", "problem", "weights", "same_instance_as", "mastery")
        }
        return Question(**same, **self._content(file, question))

    def _content(self, file: AssignmentFile, question: Question) -> dict[str, Any]:
        columns = next((columns for columns in file.questions if columns["slug"] == question.slug), None)
        if not columns:
            raise file.refuse([(("question",), f"there is no question “{question.slug}”")])
        if key := allowed_changes.changed_form(question, columns):
            raise file.refuse([(("question", columns["position"], key), "a reissue cannot change this")])
        return {name: columns[name] for name in allowed_changes.REISSUED}


def _lost_corrections(question: Question, rulings: Sequence[Ruling], new: list[Any] | None) -> Iterator[str]:
    fields = problem_type(question.problem).key_fields
    versions = question.versions or (), definition.content(question, rulings)["versions"] or (), new or ()
    for issued, corrected, written in zip(*versions, strict=False):
        # A correction belongs to the content, and so stays where that does.
        is_new = fingerprint(question.problem, written) != fingerprint(question.problem, issued)
        if is_new and any(issued.get(name) == written[name] != corrected[name] for name in fields):
            yield f"{question.slug}: the file still has a key that was corrected, and that key would be back."


def _already_closed(db: Session, assignment: Assignment, member_ids: set[int]) -> Iterator[str]:
    policy = loading.policy(db, assignment)
    members = db.scalars(courses.students(assignment.course))
    students = [Student(member.id, member.section, {}) for member in members]
    closings = [timing.policy_for(policy, student).closes for student in students if student.id in member_ids]
    if closed := sum(timing.is_past(closes, now()) for closes in closings if not policy.is_paper):
        remedy = "Reopen it for them" if policy.time_limit else "Extend them first"
        yield f"it has closed for {closed} of them. {remedy}, or they cannot answer."
