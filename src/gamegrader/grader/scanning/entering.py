"""Making a student's entered answers those of their scanned paper. Doing it again changes nothing."""

import time
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from gamegrader.generators.marking import Outcome, Status
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.snapshots import InstanceSnapshot
from gamegrader.grader.db.database import SQLITE_RETRY_SECONDS
from gamegrader.grader.db.job_queue import Payload, Progress, Save, add_job, batch_subject
from gamegrader.grader.db.models import (
    REHEARSAL,
    SCANS,
    Answer,
    Assignment,
    Batch,
    Instance,
    Mark,
    Member,
    NewMark,
    Submission,
)
from gamegrader.grader.db.prepared import insert_rows
from gamegrader.grader.db.site import Site
from gamegrader.grader.grading.facts import Handling
from gamegrader.grader.paper import scan_batches
from gamegrader.grader.scanning import stack
from gamegrader.grader.scanning.stack import Paper, Taken
from gamegrader.grader.submissions import issued, parsing
from gamegrader.grader.submissions.marking import MARK

_EMPTY = Outcome(
    Status.WRONG, "by-hand", Fraction(0), hint=["The box is empty."], feedback=["The box is empty."]
)
_TWO_PAPERS = "Two papers of this student's have been scanned. Set the pages of one aside, under Scans."


class _Entry(NamedTuple):
    """The columns of an `Answer`, and its mark unless a checker is to give one."""

    part: str
    raw: str
    read_as: str | None
    identity: str | None
    context: dict[str, str]
    outcome: Outcome | None


def enter_job(site: Site, payload: Payload, progress: Progress) -> Save:
    """A student at a time, so that no answer of another assignment waits long for the database."""
    for done, member_id in enumerate(payload["members"], 1):
        with site.write(repeatable=True) as db:
            enter(db, assignments.lock(db, payload["assignment"], shared=True), member_id)
        progress(done, len(payload["members"]))
        time.sleep(2 * SQLITE_RETRY_SECONDS)
    return lambda _: None


def enter(db: Session, assignment: Assignment, member_id: int) -> None:
    """Call it with the assignment locked."""
    db.execute(select(Member.id).filter_by(id=member_id).with_for_update(key_share=True))
    papers, batches = (
        stack.counting(stack.papers(db, assignment, [member_id])),
        scan_batches.standing(db, assignment.id),
    )
    if not (batch := batches.get(SCANS) or batches.get(REHEARSAL)):
        return
    theirs = issued.get(db, assignment.id, member_id)
    instances = [
        each for each in theirs.current.values() if each.question_id in theirs.assignment.policy.questions
    ]
    entered = select(Answer, Submission.instance_id).join(Submission).join(Instance)
    entered = entered.where(
        Instance.member_id == member_id, Submission.batch_id == batch.id, Answer.handling == Handling.ENTERED
    )
    before = {(instance_id, answer.part): answer for answer, instance_id in db.execute(entered)}
    for instance in instances:
        wanted = {entry.part: entry for entry in _entries(instance, papers)}
        old = {part: answer for (instance_id, part), answer in before.items() if instance_id == instance.id}
        same = {part for part in wanted if part in old and _is_same(old[part], wanted[part])}
        if gone := [answer.id for part, answer in old.items() if part not in same]:
            db.execute(update(Answer).where(Answer.id.in_(gone)).values(handling=Handling.READ_AGAIN))
        if new := [entry for part, entry in wanted.items() if part not in same]:
            _insert(db, batch, instance, new)


def _entries(instance: InstanceSnapshot, papers: list[Paper]) -> Iterator[_Entry]:
    if not papers:
        return
    question, answers = instance.question, papers[0].answers()
    taken: Mapping[str, Taken] = {
        part: Taken(doubt=_TWO_PAPERS) if papers[1:] else answers[column]
        for part in question.part_points
        if (column := f"{question.slug}.{part}") in answers
    }
    problem, texts = instance.load(), {part: each.text for part, each in taken.items() if each.text}
    for part, (text, doubt, page, _) in taken.items():
        if text:
            reading, identity = parsing.read(instance, problem, part, text)
            yield _Entry(part, text, reading.read_as, identity, parsing.context(problem, part, texts), None)
        elif doubt:
            # A mark by hand belongs to this page of this paper, however often it is scanned.
            identity = parsing.identity(
                instance, part, f"on {papers[0].printed.code}{'' if page else ', unseen'}"
            )
            yield _Entry(
                part, "", None, identity, {}, Outcome(Status.REVIEW, "scanned", hint=[], feedback=[doubt])
            )
        elif part in question.rubrics and papers[0].is_written_on:
            yield _Entry(part, "", None, None, {}, _EMPTY)


def _is_same(answer: Answer, entry: _Entry) -> bool:
    """An answer that has text is the same even if a later version would read that in another way."""
    return (answer.raw, answer.context) == (entry.raw, entry.context) and bool(
        entry.raw or answer.identity == entry.identity
    )


def _insert(db: Session, batch: Batch, instance: InstanceSnapshot, entries: list[_Entry]) -> None:
    sent = {"instance_id": instance.id, "batch_id": batch.id, "actor": batch.actor, "received_at": None}
    (submission_id,) = insert_rows(db, Submission, [sent])
    common = {"submission_id": submission_id, "files": [], "handling": Handling.ENTERED}
    rows = [{name: getattr(entry, name) for name in _Entry._fields[:-1]} | common for entry in entries]
    stored = zip(insert_rows(db, Answer, rows), entries, strict=True)
    insert_rows(
        db, Mark, [NewMark.of(entry.outcome).row(its_id) for its_id, entry in stored if entry.outcome]
    )
    if not all(entry.outcome for entry in entries):
        payload = {"assignment": batch.assignment_id, "submission": submission_id}
        add_job(db, batch.assignment.course_id, MARK, batch_subject(batch.id), payload)
