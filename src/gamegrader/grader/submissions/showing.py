"""What the pages and the API show of a student's work: an assignment, a receipt, attempts and a solution.

`disclosure` decides how much of it. Staff are warned before they let a student answer something whose key
they have seen, so each view that gives a key away is recorded.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments.snapshots import InstanceSnapshot
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.models import Answer, Assignment, KeySeen, Member, Submission
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.grading import explanations, rules
from gamegrader.grader.grading.facts import MARKED, Student
from gamegrader.grader.grading.rules import State
from gamegrader.grader.submissions import assignment_cache, solutions
from gamegrader.grader.submissions.assignment_cache import AssignmentSnapshot
from gamegrader.grader.submissions.disclosure import Disclosure, latest_shown
from gamegrader.grader.submissions.problem_cache import rendered
from gamegrader.grader.submissions.student_work import StudentAssignment, find_submission
from gamegrader.grader.submissions.views import (
    LEFT_OUT,
    AnswerView,
    AssignmentProgress,
    AssignmentSummary,
    AssignmentView,
    AttemptView,
    Receipt,
    Rendered,
    SolutionView,
)
from gamegrader.grader.support.errors import Forbidden, NotFound
from gamegrader.grader.support.times import now


@dataclass
class Viewer:
    """A student, or a member of staff, who is looking at the student's work on one assignment."""

    db: Session
    snapshot: AssignmentSnapshot
    student: Member
    is_staff: bool = False
    keys_shown: set[int] = field(default_factory=set)
    """The ids of the instances whose keys a student has been shown."""

    @cached_property
    def work(self) -> StudentAssignment:
        return StudentAssignment(self.db, self.snapshot, self.student)

    def assignment(self, only: str | None = None, statements: bool = True) -> AssignmentView:
        """With `only`, it lists just that question, though its totals are of them all."""
        work = self.work
        progress = self.progress()
        return AssignmentView(
            **dict(progress.assignment),
            student_id=work.member.student_id,
            intro=rendered(work.assignment, work.assignment.intro) if statements else LEFT_OUT,
            rules=list(explanations.of_policy(work.policy)),
            is_open=progress.is_open,
            is_ready=len(work.questions) == len(work.policy.questions),
            solutions_are_open=self.is_staff or work.solutions_are_open(now()),
            points=progress.points,
            pending=progress.is_pending,
            notes=list(explanations.of_assignment(work.policy, work.student_policy, work.grade.state)),
            questions=[
                each.view(statements) for each in self._questions.values() if only in (None, each.slug)
            ],
        )

    def receipt(self, submission: Submission, instance: InstanceSnapshot) -> Receipt:
        view: Callable[[Answer], AnswerView] = AnswerView.queued
        if not is_unmarked(submission.answers):
            shown = self._questions.get(instance.question_id)
            view = (
                shown.answer if shown and shown.question.instance.id == instance.id else AnswerView.unmarked
            )
        parts = {answer.part: view(answer) for answer in latest_shown(submission.answers)}
        return Receipt(
            id=submission.id,
            question=instance.question.slug,
            received_at=submission.received_at,
            status="queued" if any(part.status == "queued" for part in parts.values()) else "done",
            parts=parts,
        )

    def attempts(self, slug: str) -> dict[str, list[AttemptView]]:
        """By part, latest first."""
        question = self.work.find_question(slug)
        shown = self._questions[question.policy.id]
        return {
            part: [
                AttemptView(answer.submission_id, answer.submission.received_at, shown.answer(answer))
                for answer in reversed(question.attempts(part))
            ]
            for part in question.parts
        }

    def solution(self, site: Site, slug: str) -> SolutionView:
        self.snapshot.find_question(slug)
        if not (self.is_staff or self.work.solutions_are_open(now())):
            raise Forbidden("the solutions open once you can no longer submit, and the class has finished")
        instance = self.work.find_question(slug).instance
        fields = instance.fields(answer_keys.corrected(self.work.student_policy.rulings, instance))
        worked = solutions.find_or_request(site, self.snapshot.course_id, instance.question.problem, fields)
        if worked is None:
            return SolutionView(status="queued", solution=None)
        if not self.is_staff:
            self.keys_shown.add(instance.id)
        return SolutionView(status="done", solution=Rendered.of(worked, self.snapshot.file_addresses))

    def progress(self) -> AssignmentProgress:
        work, parts = (
            self.work,
            [(each, part) for each in self._questions.values() for part in each.question.parts],
        )
        grades = {(each.question.policy.id, part): each.shown_grade(part) for each, part in parts}
        open_questions = [
            q for q in work.questions.values() if q.takes_answers(now()) and not q.policy.is_gate
        ]
        return AssignmentProgress(
            self.snapshot.summary.with_dates(work.student_policy),
            points=rules.total(work.policy, work.student_policy, grades)[0],
            is_pending=any(each.may_change_total(part) for each, part in parts),
            is_excused=work.grade.state == State.EXCUSED,
            is_open=bool(open_questions),
            answered=sum(grade.state != State.MISSING for grade in grades.values()),
            parts=len(parts),
            attempts_left=sum(
                question.attempts_left(part) or 0
                for question in open_questions
                for part in question.parts
                if grades[question.policy.id, part].score < 1
            ),
        )

    def record_keys_shown(self, db: Session) -> None:
        insert_if_absent(db, KeySeen, [{"instance_id": instance_id} for instance_id in self.keys_shown])

    @cached_property
    def _questions(self) -> dict[int, Disclosure]:
        issued = self.work.questions.items()
        return {key: Disclosure(question, self.is_staff, self.keys_shown) for key, question in issued}


@contextmanager
def viewing(site: Site, who: Caller, slug: str, student: str | None = None) -> Iterator[Viewer]:
    """One read. If it shows a student a key for the first time, a write follows to record that."""
    with site.read() as db:
        assignment = assignment_cache.find(db, who.course, slug, who.is_staff)
        yield (viewer := Viewer(db, assignment, who.student(db, student), who.is_staff))
    _record(site, viewer)


def read_receipt(site: Site, who: Caller, submission_id: int) -> Receipt:
    """Staff can read any of their course. A student can read their own, while they can see its assignment."""
    with site.read() as db:
        stored = find_submission(db, submission_id)
        is_theirs = stored and (
            who.is_staff
            or (not stored.submission.batch_id and stored.instance.member_id == who.student(db).id)
        )
        if not stored or not is_theirs or stored.assignment.course_id != who.course.id:
            raise NotFound(f"there is no submission {submission_id}")
        assignment_cache.find(db, who.course, stored.assignment.summary.slug, who.is_staff)
        student = db.get_one(Member, stored.instance.member_id) if who.is_staff else who.student(db)
        viewer = Viewer(db, stored.assignment, student, who.is_staff)
        receipt = viewer.receipt(stored.submission, stored.instance)
    _record(site, viewer)
    return receipt


def summaries(
    db: Session, published: Sequence[Assignment], student: Member | None
) -> list[AssignmentSummary]:
    """For a student, with their own dates."""

    def summary(assignment: Assignment) -> AssignmentSummary:
        if not student:
            return AssignmentSummary.of(assignment)
        student_policy = rules.policy_for(
            loading.policy_without_hand_marks(db, assignment), Student(student.id, student.section, {})
        )
        return AssignmentSummary.of(assignment).with_dates(student_policy)

    return list(map(summary, published))


def progress(db: Session, assignment: Assignment, student: Member) -> AssignmentProgress:
    """How far a student has come, as far as they may see it yet."""
    return Viewer(db, assignment_cache.get(db, assignment.id), student).progress()


def is_unmarked(answers: Iterable[Answer]) -> bool:
    """Then there is nothing to disclose yet, and no need to load the rest of the student's work."""
    return all(answer.handling in MARKED and not answer.marks for answer in answers)


def _record(site: Site, viewer: Viewer) -> None:
    if viewer.keys_shown:
        with site.read() as db:
            recorded = set(
                db.scalars(select(KeySeen.instance_id).where(KeySeen.instance_id.in_(viewer.keys_shown)))
            )
        if viewer.keys_shown - recorded:
            with site.write() as db:
                viewer.record_keys_shown(db)
