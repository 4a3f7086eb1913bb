"""Taking a student's submission. It is only read here; a worker marks it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from gamegrader.generators.documents.blocks import Excerpt
from gamegrader.generators.marking import FOR_STAFF, Outcome, Status
from gamegrader.generators.notation.tokenizer import is_blank
from gamegrader.grader.assignments import mastery
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.snapshots import InstanceSnapshot
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import non_classmates
from gamegrader.grader.db.database import insert_if_absent, is_sqlite
from gamegrader.grader.db.job_queue import add_job
from gamegrader.grader.db.models import (
    LIVE,
    Answer,
    Assignment,
    Instance,
    Mark,
    Member,
    NewMark,
    Question,
    Start,
    Submission,
)
from gamegrader.grader.db.prepared import Prepared, insert_rows
from gamegrader.grader.files import service as files
from gamegrader.grader.grading.facts import MARKED, Handling
from gamegrader.grader.submissions import history, issued, parsing
from gamegrader.grader.submissions.history import StoredAnswer
from gamegrader.grader.submissions.issued import Issued
from gamegrader.grader.submissions.marking import MARK
from gamegrader.grader.submissions.merging import Content, Edits, Reissued, merge, missed_any
from gamegrader.grader.submissions.problem_cache import cached_problem
from gamegrader.grader.submissions.student_work import StudentAssignment, StudentQuestion
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Conflict, Refusal
from gamegrader.grader.support.problem_types import check_part_names

LARGEST_SUBMISSION = 2**20

_WITHDRAWN = Outcome(Status.BLANK, "withdrawn")
# On PostgreSQL, the first lock keeps staff from changing the assignment, and the second holds up another tab.
_LOCK = Prepared(
    select(Instance.id)
    .join(Question)
    .join(Assignment)
    .where(Instance.id == bindparam("id"))
    .with_for_update(of=Assignment, read=True, key_share=True)
    .suffix_with("FOR NO KEY UPDATE OF instance")
)


@dataclass(eq=False)
class NewAnswer:
    """The columns of an `Answer` that is about to be stored."""

    part: str
    raw: str
    read_as: str | None
    identity: str | None
    files: list[str] = field(default_factory=list)
    handling: str | None = None
    context: dict[str, str] = field(default_factory=dict)
    outcome: Outcome | None = None
    """Its mark, if there is nothing for a worker to check."""

    @property
    def awaits_worker(self) -> bool:
        return self.handling in MARKED and not self.outcome


@dataclass(frozen=True)
class ParsedSubmission:
    """What a student sent, read and checked, but not yet stored."""

    issued: Issued
    instance: InstanceSnapshot
    student: Member
    received_at: datetime
    edits: Edits
    answers: dict[tuple[str, Content], NewAnswer] = field(default_factory=dict)
    """By part and content."""


class Accepted(NamedTuple):
    id: int
    received_at: datetime
    instance: InstanceSnapshot
    answers: Sequence[NewAnswer]
    is_behind: bool
    """Whether the sender's copy lacks work that was sent from elsewhere."""

    @property
    def awaits_worker(self) -> bool:
        return any(answer.awaits_worker for answer in self.answers)

    @property
    def is_all_queued(self) -> bool:
        """Then there is nothing to disclose yet, and no need to load the rest of the student's work."""
        return bool(self.answers) and all(answer.awaits_worker for answer in self.answers)


def parse(
    db: Session, theirs: Issued, slug: str, student: Member, edits: Edits, received_at: datetime
) -> ParsedSubmission:
    """Parsing comes first and apart, so that nobody waits on a lock for it."""
    theirs.check_may_see_questions(student)
    question, attached = theirs.find_question(slug), [*edits.files.items(), *edits.added.items()]
    check_part_names([*edits.texts, *dict(attached), *edits.removed], list(question.part_points), slug)
    instance = theirs.instance_of(slug)
    if (seen := edits.seen) and not seen.is_of(instance):
        # A second click, or another tab, answers a round that is over, and never the next one unseen.
        if not (earlier := next(filter(seen.is_of, theirs.rounds_before(instance)), None)):
            raise Reissued
        instance = earlier
    for part, digests in attached:
        if digests and part not in question.rubrics:
            raise Refusal(f"the part “{part}” takes no files")
        files.check_attached(db, student, digests)
    parsed = ParsedSubmission(theirs, instance, student, received_at, edits)
    for part, text in edits.texts.items():
        if not is_blank(text):
            parsed.answers[part, Content(text)] = _answer(db, parsed, part, Content(text))
    return parsed


def accept(db: Session, parsed: ParsedSubmission) -> Accepted:
    """Stores the submission with the job that marks it."""
    question = _locked_question(db, parsed)
    if not question.takes_answers(parsed.received_at):
        raise Conflict(f"{_why_closed(question.work)}, so this answer was not taken")
    if question.work.policy.windows and not parsed.issued.start:
        note_start(db, parsed.issued.assignment.id, parsed.student)
    given = [
        parsed.answers.get((part, content)) or _answer(db, parsed, part, content)
        for part, content in merge(question, parsed.edits).items()
    ]
    for answer in given:
        answer.handling = answer.handling or _handling(question, answer)
    answers = [*given, *_follow_through(question, given)]
    submission_id, assignment = _insert(db, parsed, answers), parsed.issued.assignment
    if question.policy.mastery and any(answer.handling == Handling.CHARGED for answer in answers):
        mastery.after_answer(db, assignment.course_id, parsed.instance)
    if any(answer.awaits_worker for answer in answers):
        payload = {"assignment": assignment.id, "submission": submission_id}
        add_job(db, assignment.course_id, MARK, f"submission {submission_id}", payload, LIVE)
    else:
        # Or else the job does it, with the marks.
        assignments.note_change_of_grades(db, assignment.id)
    is_behind = missed_any(question, parsed.edits.seen)
    return Accepted(submission_id, parsed.received_at, parsed.instance, answers, is_behind)


def note_start(db: Session, assignment_id: int, student: Member) -> None:
    """The first one stands."""
    start = {"assignment_id": assignment_id, "member_id": student.id, "section": student.section}
    insert_if_absent(db, Start, [start | {"at": times.now()}])


def _locked_question(db: Session, parsed: ParsedSubmission) -> StudentQuestion:
    """As it stands now, and will until this transaction ends."""
    theirs, instance = parsed.issued, parsed.instance
    if not is_sqlite(db):
        _LOCK.rows(db, id=instance.id)
    so_far = history.of_instance(db, instance.id)
    if so_far.revision != theirs.revision:
        theirs = issued.get(db, theirs.assignment.id, parsed.student.id)
    if theirs.assignment.is_frozen:
        raise Conflict(courses.FROZEN)
    # The rules for taking an answer need none of the other questions.
    only = theirs._replace(current={instance.question_id: instance})
    if not (question := StudentAssignment(only, parsed.student, so_far).questions.get(instance.question_id)):
        raise Conflict("this question has just been removed, so the answer was not taken")
    if (instance.question_id, instance.issue) not in (
        (e.question_id, e.issue) for e in theirs.current.values()
    ):
        raise Reissued
    return question


def _insert(db: Session, parsed: ParsedSubmission, answers: Sequence[NewAnswer]) -> int:
    sent = {
        "instance_id": parsed.instance.id,
        "actor": parsed.student.handle,
        "received_at": parsed.received_at,
    }
    (submission_id,) = insert_rows(db, Submission, [sent])
    columns = "part", "raw", "read_as", "identity", "files", "handling", "context"
    rows = [
        {name: getattr(answer, name) for name in columns} | {"submission_id": submission_id}
        for answer in answers
    ]
    stored = zip(insert_rows(db, Answer, rows), answers, strict=True)
    insert_rows(db, Mark, [NewMark.of(a.outcome).row(its_id) for its_id, a in stored if a.outcome])
    return submission_id


def _answer(db: Session, parsed: ParsedSubmission, part: str, content: Content) -> NewAnswer:
    files.check_count(content.files)
    problem = cached_problem(parsed.issued.assignment, parsed.instance).problem
    reading, identity = parsing.read(parsed.instance, problem, part, *content)
    answer = NewAnswer(part, content.text, reading.read_as, identity, list(content.files))
    people = parsing.people_named(problem, part, reading)
    reading = _unknown_person(db, parsed.student, content.text, people) or reading
    if isinstance(reading, Outcome) and parsing.is_unreadable(reading):
        answer.handling, answer.outcome = Handling.UNREADABLE, reading
    elif content.is_empty:
        answer.outcome = _WITHDRAWN
    elif part in parsed.instance.question.rubrics:
        answer.outcome = FOR_STAFF
    return answer


def _handling(question: StudentQuestion, answer: NewAnswer) -> Handling:
    """An answer that was tried before is no new attempt, except where only the latest one is read."""
    attempts = question.attempts(answer.part)
    for attempt in attempts[-1:] if question.keeps_only_latest(answer.part) else attempts:
        if _says_the_same(question, attempt, answer):
            answer.identity = attempt.identity
            return Handling.UNCHANGED
    if attempts and (_completes(question, attempts[-1], answer) or _was_collected(question, attempts[-1])):
        return Handling.FREE
    return Handling.NO_ATTEMPTS if question.attempts_left(answer.part) == 0 else Handling.CHARGED


def _completes(question: StudentQuestion, attempt: StoredAnswer, answer: NewAnswer) -> bool:
    """Until staff have marked it, an answer's files can change, and its text can follow, at no cost."""
    is_unmarked = (
        answer.part in question.policy.rubrics and attempt.identity not in question.policy.hand_marks
    )
    return is_unmarked and (is_blank(attempt.raw) or attempt.raw.split() == answer.raw.split())


def _was_collected(question: StudentQuestion, attempt: StoredAnswer) -> bool:
    """Whether it is a draft that was submitted as time ran out. What was then on its way costs nothing."""
    own = question.work.student_policy
    return bool(own.time_limit) and attempt.received_at == own.closes


def _says_the_same(question: StudentQuestion, attempt: StoredAnswer, answer: NewAnswer) -> bool:
    """By today's reader: the attempt's identity may come from one that read or spelt it otherwise."""
    if (attempt.raw, attempt.files) == (answer.raw, answer.files):
        return True
    if attempt.identity != answer.identity:
        return False
    _, identity = parsing.read(question.instance, question.problem, attempt.part, attempt.raw, attempt.files)
    return identity == answer.identity


def _follow_through(question: StudentQuestion, answers: list[NewAnswer]) -> list[NewAnswer]:
    """Gives each new attempt its context, and returns those not yet marked in the one that they now have."""
    standing = Handling.CHARGED, Handling.FREE, Handling.UNCHANGED
    current: dict[str, StoredAnswer | NewAnswer]
    current = {part: sent[-1] for part in question.parts if (sent := question.answers(part, *standing))}
    current |= {answer.part: answer for answer in answers if answer.handling in standing}
    again, texts = [], {part: answer.raw for part, answer in current.items()}
    for part, answer in current.items():
        context = parsing.context(question.problem, part, texts)
        tried = [(attempt.identity, attempt.context) for attempt in question.attempts(part)]
        if isinstance(answer, NewAnswer) and answer.handling in MARKED:
            answer.context = context
        elif (answer.identity, context) not in tried:
            same = part, answer.raw, answer.read_as, answer.identity
            again.append(NewAnswer(*same, handling=Handling.FREE, context=context))
    return again


def _unknown_person(db: Session, student: Member, raw: str, names: Sequence[str]) -> Outcome | None:
    if not (unknown := names and non_classmates(db, student, names)):
        return None
    at = max(raw.lower().find(unknown[0]), 0)
    pointer = [Excerpt.of(raw, at, "This is not a classmate's id or email.")]
    return Outcome(Status.UNREADABLE, "unreadable", hint=pointer, feedback=pointer)


def _why_closed(work: StudentAssignment) -> str:
    closes = work.student_policy.closes
    if work.policy.is_paper or not closes:
        return "the assignment is not answered online"
    if work.student_policy.time_limit:
        return f"your time ran out on {times.local(closes, work.policy.timezone, seconds=True)}"
    return f"the assignment closed on {times.local(closes, work.policy.timezone)}"
