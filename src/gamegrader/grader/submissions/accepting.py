"""Taking a student's submission. It is only read here; a worker marks it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from gamegrader.generators.documents.blocks import Excerpt
from gamegrader.generators.marking import Outcome, Status
from gamegrader.generators.notation.tokenizer import is_blank
from gamegrader.grader.assignments.snapshots import InstanceSnapshot
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import non_classmates
from gamegrader.grader.db.database import is_sqlite
from gamegrader.grader.db.job_queue import enqueue
from gamegrader.grader.db.models import (
    LIVE,
    Answer,
    Instance,
    Mark,
    Member,
    Submission,
    insert_submissions,
)
from gamegrader.grader.files import service as files
from gamegrader.grader.grading.facts import MARKED, Handling
from gamegrader.grader.submissions import assignment_cache, parsing
from gamegrader.grader.submissions.assignment_cache import AssignmentSnapshot
from gamegrader.grader.submissions.merging import Content, Edits, Reissued, Seen, merge
from gamegrader.grader.submissions.problem_cache import cached_problem
from gamegrader.grader.submissions.student_work import (
    StoredSubmission,
    StudentAssignment,
    StudentQuestion,
    current_instances,
)
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Conflict, Refusal, still_being_made
from gamegrader.grader.support.problem_types import check_part_names

LARGEST_SUBMISSION = 2**20

_WITHDRAWN = Outcome(Status.BLANK, "withdrawn")
_LOCK = select(Instance.id).where(Instance.id == bindparam("id")).with_for_update(key_share=True)


@dataclass(frozen=True)
class ParsedSubmission:
    """What a student sent, read and checked, but not yet stored."""

    assignment: AssignmentSnapshot
    instance: InstanceSnapshot
    student: Member
    received_at: datetime
    edits: Edits
    answers: dict[tuple[str, Content], Answer] = field(default_factory=dict)
    """By part and content."""


def parse(
    db: Session,
    assignment: AssignmentSnapshot,
    slug: str,
    student: Member,
    edits: Edits,
    received_at: datetime,
) -> ParsedSubmission:
    """Parsing comes first and apart, so that nobody waits on a lock for it."""
    question, attached = assignment.find_question(slug), [*edits.files.items(), *edits.added.items()]
    check_part_names([*edits.texts, *dict(attached), *edits.removed], list(question.part_points), slug)
    instance = current_instance(db, assignment, slug, student, edits.seen)
    for part, digests in attached:
        if digests and part not in question.rubrics:
            raise Refusal(f"the part “{part}” takes no files")
        files.check_attached(db, student, digests)
    parsed = ParsedSubmission(assignment, instance, student, received_at, edits)
    for part, text in edits.texts.items():
        if not is_blank(text):
            parsed.answers[part, Content(text)] = _answer(db, parsed, part, Content(text))
    return parsed


def current_instance(
    db: Session, assignment: AssignmentSnapshot, slug: str, student: Member, seen: Seen | None = None
) -> InstanceSnapshot:
    """Refuses if it is no longer the one that the sender has `seen`."""
    question = assignment.find_question(slug)
    if not (instance := current_instances(db, assignment, student.id).get(question.id)):
        raise still_being_made("your problems")
    if seen and seen.issue != instance.issue:
        raise Reissued
    return instance


def accept(db: Session, parsed: ParsedSubmission) -> StoredSubmission:
    """Stores the submission with the job that marks it. The lock settles two tabs racing for one attempt."""
    assignment, instance = assignment_cache.locked(db, parsed.assignment.id), parsed.instance
    if assignment.is_frozen:
        raise Conflict(courses.FROZEN)
    if not is_sqlite(db):
        db.connection().execute(_LOCK, {"id": instance.id})
    question = StudentAssignment(db, assignment, parsed.student).questions.get(instance.question_id)
    if not question:
        raise Conflict("this question has just been removed, so the answer was not taken")
    if question.instance.id != instance.id:
        raise Reissued
    if not question.takes_answers(parsed.received_at):
        raise Conflict(f"{_why_closed(question.work)}, so this answer was not taken")
    given = [
        parsed.answers.get((part, content)) or _answer(db, parsed, part, content)
        for part, content in merge(question, parsed.edits).items()
    ]
    for answer in given:
        answer.handling = answer.handling or _handling(question, answer)
    answers = [*given, *_follow_through(question, given)]
    submission = Submission(
        instance_id=instance.id, actor=parsed.student.handle, received_at=parsed.received_at, answers=answers
    )
    insert_submissions(db, [submission])
    if any(answer.handling in MARKED and not answer.marks for answer in answers):
        payload = {"assignment": assignment.id, "submission": submission.id}
        enqueue(db, assignment.course_id, "mark", f"submission {submission.id}", payload, LIVE)
    return StoredSubmission(submission, assignment, instance)


def _answer(db: Session, parsed: ParsedSubmission, part: str, content: Content) -> Answer:
    files.check_count(content.files)
    problem = cached_problem(parsed.assignment, parsed.instance).problem
    answer, reading = parsing.answer(parsed.instance, problem, part, *content)
    people = parsing.people_named(problem, part, reading)
    reading = _unknown_person(db, parsed.student, content.text, people) or reading
    if isinstance(reading, Outcome) and parsing.is_unreadable(reading):
        answer.handling, answer.marks = Handling.UNREADABLE, [Mark.of(reading)]
    elif content.is_empty:
        answer.marks = [Mark.of(_WITHDRAWN)]
    return answer


def _handling(question: StudentQuestion, answer: Answer) -> Handling:
    """An answer that was tried before is no new attempt, except where only the latest one is read."""
    attempts = question.attempts(answer.part)
    for attempt in attempts[-1:] if question.keeps_only_latest(answer.part) else attempts:
        if _says_the_same(question, attempt, answer):
            answer.identity = attempt.identity
            return Handling.UNCHANGED
    if attempts and _completes(question, attempts[-1], answer):
        return Handling.FREE
    return Handling.NO_ATTEMPTS if question.attempts_left(answer.part) == 0 else Handling.CHARGED


def _completes(question: StudentQuestion, attempt: Answer, answer: Answer) -> bool:
    """Until staff have marked it, an answer's files can change, and its text can follow, at no cost."""
    is_unmarked = (
        answer.part in question.policy.rubrics and attempt.identity not in question.policy.hand_marks
    )
    return is_unmarked and (is_blank(attempt.raw) or attempt.raw.split() == answer.raw.split())


def _says_the_same(question: StudentQuestion, attempt: Answer, answer: Answer) -> bool:
    """By today's reader: the attempt's identity may come from one that read or spelt it otherwise."""
    if (attempt.raw, attempt.files) == (answer.raw, answer.files):
        return True
    if attempt.identity != answer.identity:
        return False
    again, _ = parsing.answer(question.instance, question.problem, attempt.part, attempt.raw, attempt.files)
    return again.identity == answer.identity


def _follow_through(question: StudentQuestion, answers: list[Answer]) -> list[Answer]:
    """Gives each new attempt its context, and returns those not yet marked in the one that they now have."""
    standing = Handling.CHARGED, Handling.FREE, Handling.UNCHANGED
    current = {part: sent[-1] for part in question.parts if (sent := question.answers(part, *standing))}
    current |= {answer.part: answer for answer in answers if answer.handling in standing}
    again = []
    for part, answer in current.items():
        context = parsing.context(question.problem, part, {name: each.raw for name, each in current.items()})
        tried = [(attempt.identity, attempt.context) for attempt in question.attempts(part)]
        if answer in answers and answer.handling in MARKED:
            answer.context = context
        elif (answer.identity, context) not in tried:
            same = {name: getattr(answer, name) for name in ("part", "raw", "read_as", "identity")}
            again.append(Answer(**same, handling=Handling.FREE, context=context, files=[]))
    return again


def _unknown_person(db: Session, student: Member, raw: str, names: Sequence[str]) -> Outcome | None:
    if not (unknown := names and non_classmates(db, student, names)):
        return None
    at = max(raw.lower().find(unknown[0]), 0)
    pointer = [Excerpt.of(raw, at, "This is not a classmate's id or email.")]
    return Outcome(Status.UNREADABLE, "unreadable", hint=pointer, feedback=pointer)


def _why_closed(work: StudentAssignment) -> str:
    closes, slug = work.student_policy.closes, work.assignment.summary.slug
    if work.policy.is_paper or not closes:
        return f"{slug} is not answered online"
    return f"{slug} closed on {times.local(closes, work.policy.timezone)}"
