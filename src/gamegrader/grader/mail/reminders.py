"""Which students should hear that work is nearly due, that their marks are out, or that staff have replied.

It is read from the record, so nothing that changes a date or a mark has to remember to send an email.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import (
    Answer,
    Appeal,
    Assignment,
    Course,
    HandMark,
    Instance,
    Member,
    Submission,
)
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.grading import timing
from gamegrader.grader.grading.facts import Policy, Student
from gamegrader.grader.grading.rules import Grade, State
from gamegrader.grader.support import times
from gamegrader.grader.support.times import now

DUE_WITHIN = NEWS_LASTS = timedelta(days=1)


class Reminder(NamedTuple):
    member: Member
    kind: str
    """What it is about, and the assignment's id, and then any more that tells it from others."""
    subject: str
    words: str
    path: str


def current_assignments(db: Session) -> Sequence[Assignment]:
    """Those that students can see, in terms that have not ended."""
    query = select(Assignment).join(Course).where(Course.frozen_at.is_(None), assignments.is_shown(now()))
    return db.scalars(query).all()


def find(db: Session, member: Member, kind: str) -> Reminder | None:
    """The reminder as it now stands, or None if there is no longer cause for it."""
    about = (each for each in current_assignments(db) if str(each.id) == kind.split()[1])
    return next((one for each in about for one in of_assignment(db, each, member) if one.kind == kind), None)


def of_assignment(db: Session, assignment: Assignment, only: Member | None = None) -> Iterator[Reminder]:
    """All that there is cause for now, whether or not they were sent."""
    wanting = courses.students(assignment.course).where(Member.gets_reminders, Member.email != "")
    members = db.scalars(wanting.where(Member.id == only.id) if only else wanting).all()
    reminders = _Reminders(db, assignment, members)
    yield from reminders.of_replies()
    # Grading a class is slow, and on most days nobody needs it.
    if chosen := [
        member for member in members if reminders.is_due_soon(member) or reminders.has_new_marks(member)
    ]:
        for member, grade in zip(chosen, ClassWork(db, assignment, chosen).grades.values(), strict=True):
            yield from reminders.of_grade(member, grade)


class _Reminders:
    def __init__(self, db: Session, assignment: Assignment, members: Sequence[Member]) -> None:
        self._db, self._assignment, self._at = db, assignment, now()
        self._members = {member.id: member for member in members}
        self._policy = loading.policy_without_hand_marks(db, assignment)
        self._questions = list(self._policy.questions)
        recent = HandMark.question_id.in_(self._questions), HandMark.at > self._at - NEWS_LASTS
        whose = select(Instance.member_id).join(Submission).join(Answer)
        whose = whose.join(
            HandMark, (HandMark.identity == Answer.identity) & (HandMark.question_id == Instance.question_id)
        )
        self._marked_by_hand = set(db.scalars(whose.where(*recent)))

    def is_due_soon(self, member: Member) -> bool:
        own = self._own_policy(member)
        is_open = timing.has_opened(own, self._at) and not timing.is_past(own.closes, self._at)
        return bool(
            own.due and is_open and not self._policy.is_paper and self._at < own.due <= self._at + DUE_WITHIN
        )

    def has_new_marks(self, member: Member) -> bool:
        """Marks that a student gets as they submit are no news."""
        policy, own = self._policy, self._own_policy(member)
        if not timing.marks_are_released(policy, own, self._at):
            return False
        is_held = policy.is_paper or policy.feedback != "immediate"
        moments = (
            policy.marks_released_at,
            own.due if policy.feedback == "after-due" and not policy.is_paper else None,
        )
        released_at = min(filter(None, moments), default=None) if is_held else None
        if policy.windows:
            released_at = max(filter(None, (released_at, own.closes, timing.last_close(policy))))
        return member.id in self._marked_by_hand or bool(released_at and released_at > self._at - NEWS_LASTS)

    def of_grade(self, member: Member, grade: Grade) -> Iterator[Reminder]:
        title, due = self._assignment.title, grade.student_policy.due
        if due and self.is_due_soon(member) and (left := _unanswered(self._policy, grade)):
            when = times.local(due, self._policy.timezone)
            words = f"{title} is due on {when}. You have not finished {left} of its questions."
            yield self._reminder(member, "due", f"{title} is due soon", words)
        if grade.state == State.MARKED and self.has_new_marks(member):
            yield self._reminder(member, "marks", f"{title} is marked", f"Your marks for {title} are ready.")

    def of_replies(self) -> Iterator[Reminder]:
        unread = select(Appeal).where(Appeal.question_id.in_(self._questions), Appeal.reply_seen_at.is_(None))
        for appeal in self._db.scalars(unread.where(Appeal.replied_at > self._at - NEWS_LASTS)).all():
            if member := self._members.get(appeal.member_id):
                about = f"{appeal.question.shown_title}, in {self._assignment.title}"
                words = f"Staff have answered your appeal on {about}."
                reminder = self._reminder(member, "reply", "Staff have answered your appeal", words)
                yield reminder._replace(
                    kind=f"{reminder.kind} {appeal.id}",
                    path=f"{reminder.path}/questions/{appeal.question.slug}#appeals",
                )

    def _own_policy(self, member: Member) -> timing.StudentPolicy:
        return timing.policy_for(self._policy, Student(member.id, member.section, {}))

    def _reminder(self, member: Member, about: str, subject: str, words: str) -> Reminder:
        assignment, course = self._assignment, self._assignment.course
        path = f"/courses/{course.slug}/assignments/{assignment.slug}"
        return Reminder(member, f"{about} {assignment.id}", f"{course.title}: {subject}", words, path)


def _unanswered(policy: Policy, grade: Grade) -> int:
    """How many questions are unfinished, without bonus ones and those that do not count."""
    blank = {
        key[0]
        for key, part in grade.parts.items()
        if (part.state == State.MISSING or (part.mastery and part.mastery.share < 1)) and not part.left_out_by
    }
    return sum(not policy.questions[question_id].is_bonus for question_id in blank)
