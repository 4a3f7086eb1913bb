"""One student's history on an assignment, for staff: every instance, answer, mark and action."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.listing import ActionView, actions
from gamegrader.grader.appeals.service import AppealView, appeals
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import (
    Answer,
    Assignment,
    Event,
    HandMark,
    Instance,
    Member,
    Question,
    Submission,
)
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.gradebook.grades import AssignmentGrade
from gamegrader.grader.grading import explanations, rules, timing
from gamegrader.grader.grading.facts import MARKED
from gamegrader.grader.grading.points import Points, show
from gamegrader.grader.support import times


class MarkEntry(BaseModel):
    marked_at: datetime
    status: str
    score: Points
    code: str
    checker_version: int | None
    action_id: int | None = Field(
        description="The regrade or correction that made it; void if that is undone."
    )
    key_id: int | None = Field(description="The correction of the key that was in force.")
    is_undone: bool = Field(description="Whether that regrade or correction was undone.")


class HandMarkEntry(BaseModel):
    at: datetime
    actor: str
    items: list[str]
    points: Points
    comment: str
    is_replaced: bool = Field(description="Whether a later mark has taken its place.")


class AnswerEntry(BaseModel):
    id: int
    instance_id: int
    actor: str
    received_at: datetime | None
    batch_id: int | None
    typed: str
    read_as: str | None
    files: list[str]
    handling: str
    marks: list[MarkEntry]
    hand_marks: list[HandMarkEntry]
    policies: list[str]
    points: Points | None = Field(description="After penalties. None if the answer is out of the running.")
    counts: bool


class PartHistory(BaseModel):
    question: str
    part: str
    points: Points
    max_points: Points
    state: rules.State
    policies: list[str]
    answers: list[AnswerEntry]


class InstanceEntry(BaseModel):
    id: int
    question: str
    issued_at: datetime
    problem_version: int
    version: int | None
    round: int = Field(description="From 1. Only a mastery question has more.")
    is_current: bool = Field(description="Whether its answers count, as no reissue has replaced it.")
    instance: dict[str, Any]


class History(BaseModel):
    student_id: str
    assignment: str
    grade: AssignmentGrade
    policies: list[str]
    instances: list[InstanceEntry]
    parts: list[PartHistory]
    actions: list[ActionView]
    appeals: list[AppealView]
    events: list[courses.EventView]


def history(db: Session, assignment: Assignment, member: Member) -> History:
    work = ClassWork(db, assignment, [member])
    grade, question_ids = work.grades[member.id], [question.id for question in assignment.all_questions]
    theirs = Instance.member_id == member.id, Instance.question_id.in_(question_ids)
    instances = db.scalars(select(Instance).where(*theirs).order_by(Instance.id)).all()
    answered = select(Answer).join(Submission).join(Instance).where(*theirs)
    answers = db.scalars(answered.order_by(Answer.id)).all()
    by_hand = select(HandMark).where(HandMark.identity.in_([answer.identity for answer in answers]))
    hand_marks = db.scalars(by_hand.where(HandMark.question_id.in_(question_ids)).order_by(HandMark.id)).all()
    taken = db.scalars(actions(assignment)).all()
    undone = {action.id for action in taken if action.undone_at}
    applying = (action for action in taken if timing.reaches(action.fact(), member.id, member.section))
    removed = [question for question in assignment.all_questions if question.removed_at]
    events = db.scalars(courses.events(assignment.course))
    issues = {(instance.question_id, instance.issue) for instance in work.instances.values()}
    return History(
        student_id=member.student_id,
        assignment=assignment.slug,
        grade=work.total(member),
        policies=list(explanations.of_assignment(work.policy, grade.student_policy, grade.state)),
        instances=[_instance(each, (each.question_id, each.issue) in issues) for each in instances],
        parts=[
            _part(question, part, grade, answers, hand_marks, undone)
            for question in (*assignment.questions, *removed)
            if question.id not in grade.student_policy.not_asked
            for part in question.part_points
        ],
        actions=list(map(ActionView.model_validate, applying)),
        appeals=[AppealView.of(appeal) for appeal in db.scalars(appeals(assignment, member))],
        events=[courses.EventView.of(event) for event in events if _concerns(event, assignment, member)],
    )


def _instance(instance: Instance, is_current: bool) -> InstanceEntry:
    columns = _columns(instance, "id", "issued_at", "problem_version", "version", "round")
    slug = instance.question.slug
    return InstanceEntry(**columns, question=slug, is_current=is_current, instance=instance.data)


def as_text(record: History, timezone: str) -> Iterator[str]:
    """The history as lines of text."""

    def when(moment: datetime | None) -> str:
        return times.local(moment, timezone, seconds=True) if moment else "no time given"

    yield f"{record.student_id}, {record.assignment}: {record.grade} of {show(record.grade.max_points)}"
    yield from record.policies
    old = {instance.id for instance in record.instances if not instance.is_current}
    for part in record.parts:
        yield f"\n{part.question}.{part.part}: {show(part.points)} of {show(part.max_points)}, {part.state}"
        yield from (f"  {policy}" for policy in part.policies)
        for answer in part.answers:
            why_not = "replaced instance" if answer.instance_id in old else answer.handling
            fate = "counts" if answer.counts else why_not
            yield f"  answer {answer.id} by {answer.actor}, {when(answer.received_at)} ({fate})"
            yield f"    typed {answer.typed!r}, read as {answer.read_as!r}"
            yield from (f"    file {digest}" for digest in answer.files)
            for mark in answer.marks:
                source = f", checker version {mark.checker_version}" if mark.checker_version else ""
                source += f", by action {mark.action_id}" if mark.action_id else ""
                source += ", which was undone" if mark.is_undone else ""
                yield f"    {mark.status} ({mark.code}), {show(100 * mark.score)}%{source}"
            for hand in answer.hand_marks:
                ticked = ", ".join([*hand.items, f"{float(hand.points):+g} points"])
                replaced = " (replaced)" if hand.is_replaced else ""
                yield f"    marked by {hand.actor}, {when(hand.at)}{replaced}: {ticked}; {hand.comment!r}"
            yield from (f"    {policy}" for policy in answer.policies)
    yield "\nChanges"
    yield from (f"  {when(at)}, {what}" for at, what in sorted(_changes(record)))


def _changes(record: History) -> Iterator[tuple[datetime, str]]:
    yield from ((event.at, f"{event.actor}: {event}") for event in record.events)
    for action in record.actions:
        yield action.at, f"{action.actor}: action {action.id}, {action.summary}; {action.reason!r}"
        if action.undone_at:
            yield action.undone_at, f"{action.undone_by}: undid {action.id}; {action.undo_reason!r}"
    for appeal in record.appeals:
        yield appeal.opened_at, f"appeal on {appeal.question}.{appeal.part}: {appeal.text!r}"
        if appeal.replied_at:
            yield appeal.replied_at, f"{appeal.replied_by}: answered the appeal: {appeal.reply!r}"


def _part(
    question: Question,
    part: str,
    grade: rules.Grade,
    answers: Sequence[Answer],
    hand_marks: Sequence[HandMark],
    undone: Collection[int],
) -> PartHistory:
    worth = rules.ZERO if question.removed_at else question.part_points[part]
    graded = grade.parts.get((question.id, part), rules.PartGrade(rules.ZERO, rules.State.EXCUSED))
    best = None if graded.ruling or graded.left_out_by else explanations.counted(graded)
    by_answer = {scored.attempt.id: scored for scored in graded.scored}
    policies = [*filter(None, [explanations.left_out(graded)]), *explanations.of_part(graded)]
    if question.removed_at:
        policies = ["This question was removed."]
    if hidden := rules.hidden_attempt(graded):
        policies.append(f"It hides an attempt that earned {show(worth * hidden)}.")

    def entry(answer: Answer) -> AnswerEntry:
        submission, scored = answer.submission, by_answer.get(answer.id)
        same = [m for m in hand_marks if (m.question_id, m.identity) == (question.id, answer.identity)]
        notes = list(explanations.of_attempt(scored)) if scored else []
        if not scored and answer.handling in MARKED:
            notes.append(
                explanations.set_aside(grade.student_policy, submission.batch_id, bool(question.removed_at))
            )
        return AnswerEntry(
            **_columns(submission, "instance_id", "actor", "received_at", "batch_id"),
            **_columns(answer, "id", "read_as", "files", "handling"),
            typed=answer.raw,
            marks=[MarkEntry(**vars(mark), is_undone=mark.action_id in undone) for mark in answer.marks],
            hand_marks=[HandMarkEntry(**vars(mark), is_replaced=mark is not same[-1]) for mark in same],
            policies=notes,
            points=worth * scored.score if scored else None,
            counts=bool(scored and best)
            and (scored in graded.counting if graded.mastery else scored is best),
        )

    to_question = (answer for answer in answers if answer.submission.instance.question_id == question.id)
    return PartHistory(
        question=question.slug,
        part=part,
        points=worth * graded.score,
        max_points=worth,
        state=graded.state,
        policies=policies,
        answers=[entry(answer) for answer in to_question if answer.part == part],
    )


def _concerns(event: Event, assignment: Assignment, member: Member) -> bool:
    return event.details.get("assignment") == assignment.slug or event.details.get("member") == member.id


def _columns(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
