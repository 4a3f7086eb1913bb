"""How much of their marks a student may see yet. Feedback must not hand out the key."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from sqlalchemy.orm import Session

from gamegrader.generators.documents.blocks import from_json
from gamegrader.generators.marking import Status
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Assignment
from gamegrader.grader.courses.models import Member
from gamegrader.grader.database import now
from gamegrader.grader.gradebook import rules
from gamegrader.grader.gradebook.rules import State
from gamegrader.grader.submissions.models import MARKED, Answer, Handling, Submission
from gamegrader.grader.submissions.record import Record, records
from gamegrader.grader.submissions.views import (
    AnswerView,
    AssignmentView,
    PartView,
    QuestionView,
    Receipt,
    Rendered,
)

_OWN = [handling for handling in Handling if handling != Handling.ENTERED]


def assignment_view(db: Session, assignment: Assignment, student: Member, for_staff: bool) -> AssignmentView:
    issued = assignments.instances(db, assignment.questions, [student.id])
    instances = [
        issued[key] for question in assignment.questions if (key := (question.id, student.id)) in issued
    ]
    questions = [Disclosure(record, for_staff).question() for record in records(db, instances)]
    return AssignmentView.of(
        assignment,
        student_id=student.student_id,
        intro=Rendered.of([assignment.intro]),
        is_open=rules.is_open(assignment.opens, assignment.closes, now()),
        is_ready=len(questions) == len(assignment.questions),
        points=sum(question.points for question in questions),
        pending=any(part.pending for question in questions for part in question.parts),
        questions=questions,
    )


def receipt(db: Session, submission: Submission, for_staff: bool) -> Receipt:
    (record,) = records(db, [submission.instance])
    disclosure = Disclosure(record, for_staff)
    parts = {answer.part: disclosure.answer(answer) for answer in _shown(submission.answers)}
    return Receipt(
        id=submission.id,
        question=record.question.slug,
        received_at=submission.received_at,
        status="queued" if any(part.status == "queued" for part in parts.values()) else "done",
        parts=parts,
    )


def _shown(answers: list[Answer]) -> list[Answer]:
    """A part that was marked again for free speaks for itself, unless what was typed for it was refused."""
    refused = {
        (a.submission_id, a.part)
        for a in answers
        if a.handling in (Handling.UNREADABLE, Handling.NO_ATTEMPTS)
    }
    return [a for a in answers if a.handling != Handling.FREE or (a.submission_id, a.part) not in refused]


@dataclass
class Disclosure:
    record: Record
    for_staff: bool

    def question(self) -> QuestionView:
        question, instance = self.record.question, self.record.instance
        parts = [self._part(name, worth) for name, worth in question.part_points.items()]
        return QuestionView(
            id=question.slug,
            problem=question.problem,
            instance=instance.data,
            secret_number=instance.secret_number,
            statement=Rendered.of([*filter(None, [question.prompt]), *self.record.problem.statement()]),
            max_points=question.points,
            points=sum((part.points for part in parts), Fraction(0)),
            waits_for=self._waits_for,
            parts=parts,
        )

    def answer(self, answer: Answer) -> AnswerView:
        view = AnswerView(
            text=answer.raw, read_as=answer.read_as, handling=Handling(answer.handling), status="queued"
        )
        marks = self._standing_for(answer).marks
        if answer.handling == Handling.NO_ATTEMPTS:
            return view.model_copy(update={"status": "not-marked"})
        if not marks:
            return view
        mark = marks[-1]
        if mark.status != Status.UNREADABLE and self._is_held(answer.part):
            return view.model_copy(update={"status": "held"})
        is_vague = mark.status in (Status.PARTIAL, Status.WRONG) and self._may_improve(answer.part)
        # One part's full feedback would give away the key of another.
        is_full = not any(map(self._may_improve, self.record.parts))
        shown = {
            "status": "incorrect" if is_vague else mark.status,
            "feedback": Rendered.of(from_json(mark.feedback if is_full else mark.hint)),
            "code": mark.code if is_full else None,
        }
        return view.model_copy(update=shown)

    def _part(self, name: str, worth: Fraction) -> PartView:
        part, entries = self.record.parts[name], self.record.entries(name)
        grade = rules.part_grade(worth, entries)
        own, entered = _shown(self.record.answers(name, *_OWN)), self.record.answers(name, Handling.ENTERED)
        is_hidden = self._is_held(name) or (self._may_improve(name) and not entered)
        shows_entry = entered and not self._is_held(name)
        return PartView(
            name=name,
            prompt=Rendered.of([part.prompt]),
            form=part.notation.with_precision(self.record.question.precision).form,
            choices=list(part.notation.choices),
            attempts_left=self.record.attempts_left(name),
            max_points=worth,
            points=Fraction(0) if is_hidden else grade.points,
            pending=bool(entries) and (is_hidden or grade.state != State.MARKED),
            answer=self.answer(own[-1]) if own else None,
            staff_entry=self.answer(max(entered, key=_precedence)) if shows_entry else None,
        )

    def _standing_for(self, answer: Answer) -> Answer:
        """An unchanged answer has the mark of the attempt that it repeats."""
        if answer.handling != Handling.UNCHANGED:
            return answer
        attempts = self.record.answers(answer.part, Handling.CHARGED, Handling.FREE)
        return [attempt for attempt in attempts if attempt.submission_id <= answer.submission_id][-1]

    @cached_property
    def _is_open(self) -> bool:
        assignment = self.record.question.assignment
        return not self.for_staff and rules.is_open(None, assignment.closes, now())

    @cached_property
    def _waits_for(self) -> list[str]:
        """Feedback on the other parts would tell a student which of a few choices to make."""
        choices = [
            name for name, part in self.record.parts.items() if part.notation.choices and self._is_open
        ]
        return [name for name in choices if not self.record.answers(name, *MARKED)]

    def _is_held(self, part: str) -> bool:
        assignment = self.record.question.assignment
        released = rules.marks_are_released(
            assignment.feedback, assignment.due, assignment.marks_released_at, now()
        )
        waits = bool(self._waits_for) and not self.record.answers(part, Handling.ENTERED)
        return not self.for_staff and (waits or not released)

    def _may_improve(self, part: str) -> bool:
        is_perfect = any(entry.score == 1 for entry in self.record.entries(part))
        return self._is_open and self.record.attempts_left(part) > 0 and not is_perfect


def _precedence(entry: Answer) -> tuple[int, Fraction]:
    return entry.submission.batch_id or 0, entry.marks[-1].score
