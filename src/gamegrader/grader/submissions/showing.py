"""What the pages and the API show of a student's work: an assignment, a receipt, attempts and a solution.

`disclosure` decides how much of it. Staff are warned before they let a student answer something whose key
they have seen, so each view that gives a key away is recorded.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import Self

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.models import Assignment, Course, Instance, KeySeen, Member, Question, Submission
from gamegrader.grader.db.prepared import Prepared
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.grading import explanations, rules, timing, totals
from gamegrader.grader.grading.facts import Student
from gamegrader.grader.grading.rules import State
from gamegrader.grader.grading.totals import Item
from gamegrader.grader.submissions import history, issued, solutions
from gamegrader.grader.submissions.accepting import Accepted, ParsedSubmission
from gamegrader.grader.submissions.disclosure import Disclosure, latest_shown
from gamegrader.grader.submissions.history import StoredAnswer
from gamegrader.grader.submissions.issued import Issued
from gamegrader.grader.submissions.problem_cache import rendered
from gamegrader.grader.submissions.student_work import StudentAssignment
from gamegrader.grader.submissions.views import (
    AnswerView,
    AssignmentProgress,
    AssignmentSummary,
    AssignmentView,
    AttemptView,
    Clock,
    QuestionProgress,
    Receipt,
    Rendered,
    SolutionView,
)
from gamegrader.grader.support.errors import Forbidden, NotFound
from gamegrader.grader.support.times import now

_WHOSE = Prepared(
    select(Assignment.slug, Instance.member_id, Submission.batch_id)
    .join_from(Submission, Instance)
    .join(Question)
    .join(Assignment)
    .where(Submission.id == bindparam("id"), Assignment.course_id == bindparam("course"))
)


class Viewer:
    """A student, or a member of staff, who is looking at the student's work on one assignment."""

    def __init__(self, db: Session, work: StudentAssignment, is_staff: bool = False) -> None:
        self.db, self.work, self.is_staff = db, work, is_staff
        self.snapshot, self.student = work.assignment, work.member
        self.keys_shown: set[int] = set()
        """The ids of the instances whose keys a student has been shown."""
        self._questions = {
            key: Disclosure(question, is_staff, self.keys_shown)
            for key, question in self.work.questions.items()
        }
        self.sees_questions = is_staff or timing.may_see_questions(work.student_policy, now())
        self._listed = list(self._questions.values()) if self.sees_questions else []

    @classmethod
    def of(cls, db: Session, theirs: Issued, student: Member, is_staff: bool = False) -> Self:
        return cls(db, StudentAssignment.of(db, theirs, student), is_staff)

    def assignment(self, only: Sequence[Disclosure] | None = None) -> AssignmentView:
        """With `only`, it lists no other questions, though its totals are of them all."""
        work = self.work
        return AssignmentView(
            **vars(self.snapshot.summary.with_dates(work.student_policy)),
            student_id=work.member.student_id,
            intro=rendered(work.assignment, work.assignment.intro if self.sees_questions else ""),
            rules=list(explanations.of_policy(work.policy)),
            is_open=self._is_open(),
            is_ready=work.policy.has_all(work.questions),
            clock=Clock.of(self.snapshot.access_code, work.issued.start, work.student_policy)
            if work.policy.needs_start
            else None,
            solutions_are_open=self.is_staff or work.solutions_are_open(now()),
            points=self._points(),
            pending=self._is_pending(),
            notes=list(explanations.of_assignment(work.policy, work.student_policy, work.grade.state)),
            questions=[each.view(statement=True) for each in (self._listed if only is None else only)],
        )

    def receipt(self, submission_id: int) -> Receipt:
        submission = next(each for each in self.work.submissions if each.id == submission_id)
        instance = self.work.issued.instances[submission.instance_id]
        shown = self._questions.get(instance.question_id)
        view: Callable[[StoredAnswer], AnswerView] = AnswerView.unmarked
        if shown and shown.question.instance.issue == instance.issue:
            view = self._in_round(shown, instance.round).answer
        is_all_queued = all(answer.awaits_worker for answer in submission.answers)
        parts = {
            answer.part: AnswerView.unmarked(answer, "queued") if is_all_queued else view(answer)
            for answer in latest_shown(submission.answers)
        }
        return Receipt(
            id=submission.id,
            question=instance.question.slug,
            received_at=submission.received_at,
            status="queued" if any(part.status == "queued" for part in parts.values()) else "done",
            parts=parts,
        )

    def attempts(self, slug: str, round_number: int | None = None) -> dict[str, list[AttemptView]]:
        """By part, latest first."""
        shown = self.disclosure(slug, round_number)
        question = shown.question
        return {
            part: [
                AttemptView(answer.submission_id, answer.received_at, shown.answer(answer))
                for answer in reversed(question.attempts(part))
            ]
            for part in question.parts
        }

    def solution(self, site: Site, slug: str, round_number: int | None = None) -> SolutionView:
        """Of a mastery question, by default that of the last round that was finished."""
        question = self.disclosure(slug, round_number).question
        if question.earlier and not (round_number or question.is_finished_round):
            question = question.earlier[-1]
        if not (self.is_staff or question.is_finished_round or self.work.solutions_are_open(now())):
            when = (
                "have answered"
                if question.policy.mastery
                else "can no longer submit, and the class has finished"
            )
            raise Forbidden(f"the solutions open once you {when}")
        instance = question.instance
        fields = instance.fields(answer_keys.corrected(self.work.student_policy.rulings, instance))
        worked = solutions.find_or_request(site, self.snapshot.course_id, instance.question.problem, fields)
        if worked is None:
            return SolutionView(status="queued", solution=None)
        if not self.is_staff:
            self.keys_shown.add(instance.id)
        return SolutionView(status="done", solution=Rendered.of(worked, self.snapshot.file_addresses))

    def disclosure(self, slug: str, round_number: int | None = None) -> Disclosure:
        self._check_sees_questions()
        return self._in_round(self._questions[self.work.find_question(slug).policy.id], round_number)

    def _in_round(self, shown: Disclosure, round_number: int | None) -> Disclosure:
        if round_number in (None, shown.question.instance.round):
            return shown
        return replace(shown, question=self.work.find_question(shown.slug, round_number))

    def questions(self) -> list[QuestionProgress]:
        return [each.progress() for each in self._listed]

    def progress(self) -> AssignmentProgress:
        work = self.work
        return AssignmentProgress(
            self.snapshot.summary.with_dates(work.student_policy),
            points=self._points(),
            is_pending=self._is_pending(),
            is_excused=work.grade.state == State.EXCUSED,
            is_open=self._is_open(),
            questions=self.questions(),
        )

    def item_of_total(self) -> Item:
        """With no more points than the assignment's own page shows."""
        work, summary = self.work, self.snapshot.summary
        left_out = totals.why_left_out(work.policy, work.student_policy, work.grade.state, now())
        names = summary.slug, summary.title, summary.category
        return Item(*names, self._points(), summary.max_points, left_out, self._is_pending() and not left_out)

    @property
    def keys_to_record(self) -> set[int]:
        return self.keys_shown - self.work.issued.keys_seen

    def record_keys_shown(self, db: Session) -> None:
        insert_if_absent(db, KeySeen, [{"instance_id": instance_id} for instance_id in self.keys_to_record])

    def _points(self) -> Fraction:
        grades = {(each.question.policy.id, part): each.shown_grade(part) for each, part in self._parts()}
        return rules.total(self.work.policy, self.work.student_policy, grades)[0]

    def _is_pending(self) -> bool:
        return any(each.may_change_total(part) for each, part in self._parts())

    def _parts(self) -> list[tuple[Disclosure, str]]:
        return [(each, part) for each in self._questions.values() for part in each.question.policy.worth]

    def _is_open(self) -> bool:
        """Whether there is, or will be, something to answer."""
        own, at = self.work.student_policy, now()
        if not timing.may_see_questions(own, at):
            return not (timing.is_past(own.closes, at) or self.snapshot.is_frozen)
        return any(
            each.takes_answers(at) and not each.policy.is_gate for each in self.work.questions.values()
        )

    def _check_sees_questions(self) -> None:
        if not self.sees_questions:
            self.work.issued.check_may_see_questions(self.student)


@contextmanager
def viewing(site: Site, who: Caller, slug: str, student: str | None = None) -> Iterator[Viewer]:
    """One read. If it shows a student a key for the first time, a write follows to record that."""
    with site.read() as db:
        if who.is_staff:
            # A wrong assignment is named before a wrong student.
            assignments.find(db, who.course, slug)
        yield (viewer := _viewer(db, who, slug, who.student(db, student)))
    _record(site, viewer)


@contextmanager
def viewing_again(site: Site, who: Caller, theirs: Issued) -> Iterator[Viewer]:
    """For a student who has just submitted. Their instances are read again only after a change by staff."""
    with site.glance() as db:
        student = who.student(db)
        so_far = history.of_student(db, theirs.assignment.id, student.id)
    if so_far.revision == theirs.revision:
        yield (viewer := Viewer(db, StudentAssignment(theirs, student, so_far)))
        _record(site, viewer)
    else:
        with viewing(site, who, theirs.assignment.summary.slug) as viewer:
            yield viewer


def first_receipt(db: Session, parsed: ParsedSubmission, accepted: Accepted) -> Receipt:
    """In the transaction that accepted it."""
    if accepted.is_all_queued:
        parts = {answer.part: AnswerView.unmarked(answer, "queued") for answer in accepted.answers}
        slug = accepted.instance.question.slug
        return Receipt(
            id=accepted.id, question=slug, received_at=accepted.received_at, status="queued", parts=parts
        )
    viewer = Viewer.of(db, issued.get(db, parsed.issued.assignment.id, parsed.student.id), parsed.student)
    receipt = viewer.receipt(accepted.id)
    viewer.record_keys_shown(db)
    return receipt


def read_receipt(site: Site, who: Caller, submission_id: int) -> Receipt:
    """Staff can read any of their course. A student can read their own, while they can see its assignment."""
    with site.read() as db:
        found = _WHOSE.rows(db, id=submission_id, course=who.course.id)
        slug, member_id, batch_id = found[0] if found else (None, None, None)
        if not slug or not (who.is_staff or (not batch_id and member_id == who.student(db).id)):
            raise NotFound(f"there is no submission {submission_id}")
        student = db.get_one(Member, member_id) if who.is_staff else who.student(db)
        receipt = (viewer := _viewer(db, who, slug, student)).receipt(submission_id)
    _record(site, viewer)
    return receipt


def summaries(
    db: Session, published: Sequence[Assignment], student: Member | None
) -> list[AssignmentSummary]:
    """For a student, with their own dates."""

    def summary(assignment: Assignment) -> AssignmentSummary:
        if not student:
            return AssignmentSummary.of(assignment)
        student_policy = timing.policy_for(
            loading.policy_without_hand_marks(db, assignment), Student(student.id, student.section, {})
        )
        return AssignmentSummary.of(assignment).with_dates(student_policy)

    return list(map(summary, published))


def progress(db: Session, assignment: Assignment, student: Member) -> AssignmentProgress:
    """How far a student has come, as far as they may see it yet."""
    return Viewer.of(db, issued.get(db, assignment.id, student.id), student).progress()


def of_course(db: Session, course: Course, student: Member, is_staff: bool = False) -> list[Viewer]:
    """A student's work on each assignment that the viewer can see."""
    published = assignments.of_course(course) if is_staff else assignments.visible(course, to_staff=False)
    theirs = (issued.get(db, assignment.id, student.id) for assignment in db.scalars(published).all())
    return [Viewer.of(db, each, student, is_staff) for each in theirs]


def course_total(course: Course, work: Sequence[Viewer]) -> totals.Total:
    return totals.total(totals.Scheme.of(course.scheme), map(Viewer.item_of_total, work))


def _viewer(db: Session, who: Caller, slug: str, student: Member) -> Viewer:
    return Viewer.of(db, issued.find(db, who.course, slug, student.id, who.is_staff), student, who.is_staff)


def _record(site: Site, viewer: Viewer) -> None:
    if viewer.keys_to_record:
        with site.write() as db:
            viewer.record_keys_shown(db)
