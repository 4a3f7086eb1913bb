"""How one student's grade came about, for staff."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from fractions import Fraction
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
from gamegrader.grader.gradebook.grades import AssignmentGrade
from gamegrader.grader.grading import explanations, rules
from gamegrader.grader.grading.facts import MARKED
from gamegrader.grader.grading.points import Points, show
from gamegrader.grader.submissions.student_work import StudentAssignment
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
    is_current: bool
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
    sheet, questions = (
        StudentAssignment.load(db, assignment, member),
        {question.id: question for question in assignment.all_questions},
    )
    own = Instance.member_id == member.id, Instance.question_id.in_(questions)
    instances = db.scalars(select(Instance).where(*own).order_by(Instance.id)).all()
    answers = db.scalars(select(Answer).join(Submission).join(Instance).where(*own).order_by(Answer.id)).all()
    by_hand = select(HandMark).where(HandMark.identity.in_([answer.identity for answer in answers]))
    hand_marks = db.scalars(by_hand.where(HandMark.question_id.in_(questions)).order_by(HandMark.id)).all()
    current = {record.instance.id for record in sheet.questions.values()}
    taken = db.scalars(actions(assignment)).all()
    undone = {action.id for action in taken if action.undone_at}
    removed = [question for question in assignment.all_questions if question.removed_at]
    return History(
        student_id=member.student_id,
        assignment=assignment.slug,
        grade=AssignmentGrade(
            points=sheet.grade.points, max_points=assignment.points, state=sheet.grade.state
        ),
        policies=list(explanations.of_assignment(sheet.policy, sheet.grade.terms, sheet.grade.state)),
        instances=[
            InstanceEntry(
                **{name: getattr(one, name) for name in ("id", "issued_at", "problem_version", "version")},
                question=one.question.slug,
                is_current=one.id in current,
                instance=one.data,
            )
            for one in instances
        ],
        parts=[
            _part(question, part, sheet.grade, answers, hand_marks, undone)
            for question in (*assignment.questions, *removed)
            for part in question.part_points
        ],
        actions=[
            ActionView.model_validate(action)
            for action in taken
            if rules.reaches(action.fact(), member.id, member.section)
        ],
        appeals=[AppealView.of(appeal) for appeal in db.scalars(appeals(assignment, member))],
        events=[
            courses.EventView.of(event)
            for event in db.scalars(courses.events(assignment.course))
            if _concerns(event, assignment, member)
        ],
    )


def as_text(story: History, timezone: str) -> Iterator[str]:
    def when(moment: datetime | None) -> str:
        return times.local(moment, timezone, seconds=True) if moment else "no time given"

    yield f"{story.student_id}, {story.assignment}: {story.grade} of {show(story.grade.max_points)}"
    yield from story.policies
    old = {instance.id for instance in story.instances if not instance.is_current}
    for part in story.parts:
        yield f"\n{part.question}.{part.part}: {show(part.points)} of {show(part.max_points)}, {part.state}"
        yield from (f"  {policy}" for policy in part.policies)
        for answer in part.answers:
            fate = (
                "counts"
                if answer.counts
                else "replaced instance"
                if answer.instance_id in old
                else answer.handling
            )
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
    changes = [(event.at, f"{event.actor}: {event}") for event in story.events]
    for action in story.actions:
        changes.append(
            (action.at, f"{action.actor}: action {action.id}, {action.summary}; {action.reason!r}")
        )
        if action.undone_at:
            changes.append(
                (action.undone_at, f"{action.undone_by}: undid {action.id}; {action.undo_reason!r}")
            )
    for appeal in story.appeals:
        changes.append((appeal.opened_at, f"appeal on {appeal.question}.{appeal.part}: {appeal.text!r}"))
        if appeal.replied_at:
            changes.append((appeal.replied_at, f"{appeal.replied_by}: answered the appeal: {appeal.reply!r}"))
    yield "\nChanges"
    yield from (f"  {when(at)}, {what}" for at, what in sorted(changes))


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
    judged = {one.attempt.id: one for one in graded.judged}
    policies = [*filter(None, [explanations.left_out(graded)]), *explanations.of_part(graded)]
    if question.removed_at:
        policies = ["This question was removed."]
    if hidden := rules.hidden_attempt(graded):
        policies.append(f"It hides an attempt that earned {show(worth * hidden)}.")

    def entry(answer: Answer) -> AnswerEntry:
        submission, own = answer.submission, judged.get(answer.id)
        same = [
            mark for mark in hand_marks if (mark.question_id, mark.identity) == (question.id, answer.identity)
        ]
        notes = list(explanations.of_attempt(own)) if own else []
        if not own and answer.handling in MARKED:
            notes.append(explanations.set_aside(grade.terms, submission.batch_id, bool(question.removed_at)))
        return AnswerEntry(
            **{
                name: getattr(submission, name)
                for name in ("instance_id", "actor", "received_at", "batch_id")
            },
            **{name: getattr(answer, name) for name in ("id", "read_as", "files", "handling")},
            typed=answer.raw,
            marks=[MarkEntry(**vars(mark), is_undone=mark.action_id in undone) for mark in answer.marks],
            hand_marks=[HandMarkEntry(**vars(mark), is_replaced=mark is not same[-1]) for mark in same],
            policies=notes,
            points=worth * own.score if own else None,
            counts=own is not None and own is best,
        )

    return PartHistory(
        question=question.slug,
        part=part,
        points=Fraction(worth * graded.score),
        max_points=worth,
        state=graded.state,
        policies=policies,
        answers=[
            entry(a) for a in answers if a.part == part and a.submission.instance.question_id == question.id
        ],
    )


def _concerns(event: Event, assignment: Assignment, member: Member) -> bool:
    return event.details.get("assignment") == assignment.slug or event.details.get("member") == member.id
