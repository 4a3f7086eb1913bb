"""Submitting a student's saved drafts when their time runs out, as received at that moment."""

import logging
from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby
from operator import itemgetter
from secrets import token_hex

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.job_queue import Payload, Progress, Save, add_job
from gamegrader.grader.db.models import LIVE, Assignment, Course, Member, Start
from gamegrader.grader.db.prepared import Among, Prepared
from gamegrader.grader.db.site import Site
from gamegrader.grader.grading import timing
from gamegrader.grader.grading.facts import Handling, Started, Student
from gamegrader.grader.submissions import accepting, assignment_cache, drafts, issued, merging
from gamegrader.grader.submissions.accepting import ParsedSubmission
from gamegrader.grader.submissions.assignment_cache import AssignmentSnapshot
from gamegrader.grader.submissions.drafts import Owner, PartDraft, Writer
from gamegrader.grader.submissions.merging import Edits
from gamegrader.grader.submissions.student_work import StudentAssignment, StudentQuestion
from gamegrader.grader.support.errors import Refusal, Stale
from gamegrader.grader.support.times import now

log = logging.getLogger(__name__)

COLLECT = "collect"
"""The kind of the job."""
GRACE = timedelta(seconds=1)
"""For drafts that arrived in time to be stored. One that takes longer is collected afterwards."""
STUDENTS_A_JOB = 10

_NOT_COLLECTED = "a draft of instance %s was not collected: %s"
_RUNNING = Prepared(
    select(*assignment_cache.STAMP, Start.member_id, Start.at, Start.section, Member.section)
    .join_from(Start, Assignment)
    .join(Course)
    .join(Member, Member.id == Start.member_id)
    .where(Start.is_collected.is_(False))
    .order_by(Assignment.id)
)
_SET = Prepared(
    update(Start).where(Start.assignment_id == bindparam("assignment"), Among(Start.member_id, "members"))
)


def expect_drafts(db: Session, assignment_id: int | None, member_id: int) -> None:
    """Call it in the transaction that saves a draft. It does nothing without an assignment."""
    if assignment_id:
        _SET.rows(db, assignment=assignment_id, members=[member_id], is_collected=False)


def start_due(site: Site) -> None:
    """Starts jobs for the students whose time has run out."""
    with site.glance() as db:
        by_stamp = groupby(_RUNNING.rows(db), itemgetter(0, 1, 2))
        running = [(assignment_cache.stamped(db, *stamp), list(rows)) for stamp, rows in by_stamp]
    for assignment, rows in running:
        policy = assignment.policy._replace(starts={row[3]: Started(*row[4:6]) for row in rows})
        own = {row[3]: timing.policy_for(policy, Student(row[3], row[6], {})) for row in rows}
        if finished := sorted(
            n for n, each in own.items() if not each.time_limit or timing.is_past(each.closes, now() - GRACE)
        ):
            with site.write() as db:
                _add_jobs(db, assignment, finished)


def _add_jobs(db: Session, assignment: AssignmentSnapshot, member_ids: list[int]) -> None:
    # Staff may have just given more time. If so, the next sweep looks again.
    if assignment_cache.locked(db, assignment.id) is assignment:
        _SET.rows(db, assignment=assignment.id, members=member_ids, is_collected=True)
        for first in range(0, len(member_ids), STUDENTS_A_JOB) if assignment.policy.time_limit else ():
            payload = {"assignment": assignment.id, "members": member_ids[first : first + STUDENTS_A_JOB]}
            add_job(db, assignment.course_id, COLLECT, f"drafts of assignment {assignment.id}", payload, LIVE)


def collect_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        students = db.scalars(
            select(Member).where(Member.id.in_(payload["members"])).order_by(Member.id)
        ).all()
        found = [each for student in students for each in _unsent(db, payload["assignment"], student)]
        revision = db.scalar(select(Assignment.revision).filter_by(id=payload["assignment"]))

    def save(db: Session) -> None:
        assignments.hold(db, payload["assignment"])
        # A change by staff has every student looked at again.
        if db.scalar(select(Assignment.revision).filter_by(id=payload["assignment"])) == revision:
            for parsed, saved in found:
                _submit(db, parsed, saved)

    return save


def _submit(db: Session, parsed: ParsedSubmission, saved: dict[str, PartDraft]) -> None:
    """A draft that is refused stays saved, and does not hold up the student's others."""
    try:
        accepting.accept(db, parsed)
    except Stale:
        # An answer that arrived in time was stored after the draft was read. The next sweep compares them.
        expect_drafts(db, parsed.issued.assignment.id, parsed.student.id)
    except Refusal as refusal:
        log.warning(_NOT_COLLECTED, parsed.instance.id, refusal)
    else:
        _end_drafts(db, parsed, saved)


def _unsent(
    db: Session, assignment_id: int, student: Member
) -> Iterator[tuple[ParsedSubmission, dict[str, PartDraft]]]:
    theirs = issued.get(db, assignment_id, student.id)
    work = StudentAssignment.of(db, theirs, student)
    end = work.student_policy.closes
    if not (end and work.student_policy.time_limit and timing.is_past(end, now())):
        return
    for question_id, restored in drafts.restore(db, work).items():
        question = work.questions[question_id]
        saved = {
            part: draft
            for part, draft in restored.drafts.items()
            if part not in restored.overtaken or _is_latest(question, part, draft)
        }
        texts = {part: draft.text for part, draft in saved.items() if draft.text is not None}
        added = {part: draft.files for part, draft in saved.items() if draft.files}
        if (texts or added) and question.takes_answers(end):
            edits = Edits(texts, added=added, seen=merging.latest(question))
            try:
                yield accepting.parse(db, theirs, question.instance.question.slug, student, edits, end), saved
            except Refusal as refusal:
                log.warning(_NOT_COLLECTED, question.instance.id, refusal)


def _is_latest(question: StudentQuestion, part: str, draft: PartDraft) -> bool:
    """A draft from a page that missed a submission is still the last word, if it was saved later."""
    sent = filter(None, (answer.received_at for answer in question.answers(part, *Handling)))
    return bool(draft.saved_at and all(draft.saved_at > at for at in sent))


def _end_drafts(db: Session, parsed: ParsedSubmission, saved: dict[str, PartDraft]) -> None:
    """Only as they were read, so that one which was saved meanwhile is kept."""
    owner = Owner(parsed.student.id, drafts.of_question(parsed.instance.question_id))
    writer = Writer(token_hex(8), 0, "", {part: draft.version for part, draft in saved.items()})
    drafts.save(db, owner, writer, dict.fromkeys(parsed.edits.texts))
    for part, digests in parsed.edits.added.items():
        drafts.change_files(db, owner, part, removed=digests)


def split(db: Session, payload: Payload) -> None:
    """After a job has failed, try its students one by one. The drafts of one who fails alone stay saved."""
    assignment = db.get_one(Assignment, payload["assignment"])
    for member_id in payload["members"] if payload["members"][1:] else ():
        add_job(
            db,
            assignment.course_id,
            COLLECT,
            f"drafts of assignment {assignment.id}",
            payload | {"members": [member_id]},
            LIVE,
        )
