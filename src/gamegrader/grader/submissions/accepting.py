"""Taking a student's submission. It is only read here; a worker marks it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from gamegrader.generators import marking
from gamegrader.generators.marking import Outcome, Reading, Status
from gamegrader.generators.notation.normalise import is_blank
from gamegrader.grader import times
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Instance, Question
from gamegrader.grader.courses.models import Member
from gamegrader.grader.errors import Conflict
from gamegrader.grader.gradebook import rules
from gamegrader.grader.jobs.models import LIVE
from gamegrader.grader.jobs.queue import enqueue
from gamegrader.grader.lines import check_part_names
from gamegrader.grader.submissions.models import MARKED, Answer, Handling, Mark, Submission
from gamegrader.grader.submissions.record import Record, records

LARGEST_SUBMISSION = 2**20


@dataclass(frozen=True)
class Draft:
    instance_id: int
    student: str
    received_at: datetime
    typed: dict[str, tuple[str, Reading | Outcome]]


def read(
    db: Session, question: Question, student: Member, answers: Mapping[str, str], received_at: datetime
) -> Draft:
    """Parsing comes first and apart, so that nobody waits on a lock for it."""
    assignment = question.assignment
    if assignment.closes and not rules.is_open(assignment.opens, assignment.closes, received_at):
        closed = times.local(assignment.closes, assignment.course.timezone)
        raise Conflict(f"{assignment.slug} closed on {closed}, so this answer was not taken")
    check_part_names(answers, list(question.weights), question.slug)
    instance = assignments.instances(db, [question], [student.id]).get((question.id, student.id))
    if not instance:
        raise Conflict("your problems are still being made; try again shortly")
    problem = instance.load()
    typed = {
        part: (answers[part], marking.read(problem, part, answers[part], question.precision))
        for part in question.weights
        if not is_blank(answers.get(part, ""))
    }
    return Draft(instance.id, student.handle, received_at, typed)


def accept(db: Session, draft: Draft) -> Submission:
    """The submission and its job commit together. The lock settles two tabs racing for one attempt."""
    instance = db.get_one(Instance, draft.instance_id, with_for_update={"key_share": True})
    (record,) = records(db, [instance])
    answers = [_answer(record, part, raw, reading) for part, (raw, reading) in draft.typed.items()]
    changed = {answer.part: answer for answer in answers if answer.handling == Handling.CHARGED}
    current = {
        part: last for part in record.parts if (last := changed.get(part) or record.last_attempt(part))
    }
    for part, answer in current.items():
        follows = record.parts[part].follows
        context = {earlier: current[earlier].raw for earlier in follows if earlier in current}
        if part in changed:
            answer.context = context
        elif any(earlier in changed for earlier in follows):
            again = Answer(
                part=part, raw=answer.raw, read_as=answer.read_as, handling=Handling.FREE, context=context
            )
            answers.append(again)
    submission = Submission(
        instance_id=instance.id, actor=draft.student, received_at=draft.received_at, answers=answers
    )
    db.add(submission)
    db.flush()
    if any(answer.handling in MARKED for answer in answers):
        course_id = record.question.assignment.course_id
        enqueue(db, course_id, "mark", f"submission {submission.id}", {"submission": submission.id}, LIVE)
    return submission


def _answer(record: Record, part: str, raw: str, reading: Reading | Outcome) -> Answer:
    answer, last = Answer(part=part, raw=raw, read_as=reading.read_as), record.last_attempt(part)
    if isinstance(reading, Outcome) and reading.status == Status.UNREADABLE:
        answer.handling, answer.marks = Handling.UNREADABLE, [Mark.of(reading, None)]
    elif last and (last.read_as or last.raw) == (reading.read_as or raw):
        answer.handling = Handling.UNCHANGED
    else:
        answer.handling = Handling.CHARGED if record.attempts_left(part) else Handling.NO_ATTEMPTS
    return answer
