"""Taking a student's submission. It is only read here; a worker marks it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from gamegrader.generators.documents.blocks import Excerpt
from gamegrader.generators.marking import Outcome, Status
from gamegrader.generators.notation.tokenizer import is_blank
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import strangers
from gamegrader.grader.db.database import is_sqlite
from gamegrader.grader.db.job_queue import enqueue
from gamegrader.grader.db.models import (
    LIVE,
    Answer,
    Instance,
    Mark,
    Member,
    Question,
    Submission,
    insert_submissions,
)
from gamegrader.grader.files import service as files
from gamegrader.grader.grading.facts import MARKED, Handling
from gamegrader.grader.submissions import assignment_cache
from gamegrader.grader.submissions import parsing as readings
from gamegrader.grader.submissions.merging import Content, Edits, Reissued, Seen, merge
from gamegrader.grader.submissions.problem_cache import posed
from gamegrader.grader.submissions.student_work import StudentAssignment, StudentQuestion, issued
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Conflict, Refusal, still_being_made
from gamegrader.grader.support.problem_types import check_part_names

LARGEST_SUBMISSION = 2**20

_WITHDRAWN = Outcome(Status.BLANK, "withdrawn")
_LOCK = select(Instance.id).where(Instance.id == bindparam("id")).with_for_update(key_share=True)


@dataclass(frozen=True)
class Draft:
    instance: Instance
    student: Member
    received_at: datetime
    edits: Edits
    parsed: Mapping[tuple[str, Content], Answer]
    """By part and content."""


def read(db: Session, question: Question, student: Member, edits: Edits, received_at: datetime) -> Draft:
    """Parsing comes first and apart, so that nobody waits on a lock for it."""
    attached = [*edits.files.items(), *edits.added.items()]
    check_part_names(
        [*edits.texts, *dict(attached), *edits.removed], list(question.part_points), question.slug
    )
    instance = current(db, question, student, edits.seen)
    for part, digests in attached:
        if digests and part not in question.rubrics:
            raise Refusal(f"the part “{part}” takes no files")
        files.check_attached(db, student, digests)
    typed = [(part, Content(text)) for part, text in edits.texts.items() if not is_blank(text)]
    parsed = {(part, content): _answer(db, instance, student, part, content) for part, content in typed}
    return Draft(instance, student, received_at, edits, parsed)


def current(db: Session, question: Question, student: Member, seen: Seen | None = None) -> Instance:
    if not (
        instance := issued(db, assignment_cache.of(db, question.assignment_id), student.id).get(question.id)
    ):
        raise still_being_made("your problems")
    if seen and seen.issue != instance.issue:
        raise Reissued
    return instance


def accept(db: Session, draft: Draft) -> Submission:
    """The submission and its job commit together. The lock settles two tabs racing for one attempt."""
    assignment = assignment_cache.held(db, draft.instance.question.assignment_id).assignment
    if assignment.course.frozen_at:
        raise Conflict(courses.FROZEN)
    if not is_sqlite(db):
        db.connection().execute(_LOCK, {"id": draft.instance.id})
    record = StudentAssignment(db, assignment, draft.student).records.get(draft.instance.question_id)
    if not record:
        raise Conflict("this question has just been removed, so the answer was not taken")
    if record.instance.id != draft.instance.id:
        raise Reissued
    if not record.takes_answers(draft.received_at):
        raise Conflict(f"{_why_closed(record.sheet)}, so this answer was not taken")
    given = [
        draft.parsed.get((part, content)) or _answer(db, draft.instance, draft.student, part, content)
        for part, content in merge(record, draft.edits).items()
    ]
    for answer in given:
        answer.handling = answer.handling or _handling(record, answer)
    answers = [*given, *_follow_through(record, given)]
    submission = Submission(
        instance_id=draft.instance.id,
        actor=draft.student.handle,
        received_at=draft.received_at,
        answers=answers,
    )
    insert_submissions(db, [submission])
    if any(answer.handling in MARKED and not answer.marks for answer in answers):
        payload = {"assignment": assignment.id, "submission": submission.id}
        enqueue(db, assignment.course_id, "mark", f"submission {submission.id}", payload, LIVE)
    return submission


def _answer(db: Session, instance: Instance, student: Member, part: str, content: Content) -> Answer:
    files.check_count(content.files)
    problem = posed(instance).problem
    answer, reading = readings.answer(instance, problem, part, *content)
    reading = _stranger(db, student, content.text, readings.people_named(problem, part, reading)) or reading
    if isinstance(reading, Outcome) and readings.is_unreadable(reading):
        answer.handling, answer.marks = Handling.UNREADABLE, [Mark.of(reading)]
    elif content.is_empty:
        answer.marks = [Mark.of(_WITHDRAWN)]
    return answer


def _handling(record: StudentQuestion, answer: Answer) -> Handling:
    """An answer that was tried before is no new attempt, except where only the latest one is read."""
    attempts = record.attempts(answer.part)
    for attempt in attempts[-1:] if record.keeps_only_latest(answer.part) else attempts:
        if _says_the_same(record, attempt, answer):
            answer.identity = attempt.identity
            return Handling.UNCHANGED
    if attempts and _completes(record, attempts[-1], answer):
        return Handling.FREE
    return Handling.NO_ATTEMPTS if record.attempts_left(answer.part) == 0 else Handling.CHARGED


def _completes(record: StudentQuestion, attempt: Answer, answer: Answer) -> bool:
    """Until staff have marked it, an answer's files can change, and its text can follow, at no cost."""
    is_unmarked = answer.part in record.policy.rubrics and attempt.identity not in record.policy.hand_marks
    return is_unmarked and (is_blank(attempt.raw) or attempt.raw.split() == answer.raw.split())


def _says_the_same(record: StudentQuestion, attempt: Answer, answer: Answer) -> bool:
    """By today's reader: the attempt's identity may come from one that read or spelt it otherwise."""
    if (attempt.raw, attempt.files) == (answer.raw, answer.files):
        return True
    if attempt.identity != answer.identity:
        return False
    again, _ = readings.answer(record.instance, record.problem, attempt.part, attempt.raw, attempt.files)
    return again.identity == answer.identity


def _follow_through(record: StudentQuestion, answers: list[Answer]) -> list[Answer]:
    """Gives each new attempt its context, and returns those not yet marked in the one that they now have."""
    standing = Handling.CHARGED, Handling.FREE, Handling.UNCHANGED
    current = {part: own[-1] for part in record.parts if (own := record.answers(part, *standing))}
    current |= {answer.part: answer for answer in answers if answer.handling in standing}
    again = []
    for part, answer in current.items():
        context = readings.context(record.problem, part, {name: one.raw for name, one in current.items()})
        tried = [(attempt.identity, attempt.context) for attempt in record.attempts(part)]
        if answer in answers and answer.handling in MARKED:
            answer.context = context
        elif (answer.identity, context) not in tried:
            same = {name: getattr(answer, name) for name in ("part", "raw", "read_as", "identity")}
            again.append(Answer(**same, handling=Handling.FREE, context=context, files=[]))
    return again


def _stranger(db: Session, student: Member, raw: str, names: Sequence[str]) -> Outcome | None:
    if not (unknown := names and strangers(db, student, names)):
        return None
    at = max(raw.lower().find(unknown[0]), 0)
    pointer = [Excerpt.of(raw, at, "This is not a classmate's id or email.")]
    return Outcome(Status.UNREADABLE, "unreadable", hint=pointer, feedback=pointer)


def _why_closed(sheet: StudentAssignment) -> str:
    closes, assignment = sheet.grade.terms.closes, sheet.assignment
    if sheet.policy.is_paper or not closes:
        return f"{assignment.slug} is not answered online"
    return f"{assignment.slug} closed on {times.local(closes, assignment.course.timezone)}"
