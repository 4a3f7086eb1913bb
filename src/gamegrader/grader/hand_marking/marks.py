"""Giving a mark by hand, without overwriting one that the marker has not seen."""

from fractions import Fraction
from typing import Annotated, Self

from pydantic import BaseModel, Field, PlainSerializer
from sqlalchemy.orm import Session

from gamegrader.generators.marking import Status
from gamegrader.generators.registry import nearest
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file.format import SignedAmount
from gamegrader.grader.db.models import (
    Answer,
    HandMark,
    Question,
)
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import MARKED, ByHand, Rubric
from gamegrader.grader.grading.points import Points, exactly, show, typed_points
from gamegrader.grader.hand_marking.queue import latest_mark, lock_claim
from gamegrader.grader.support.errors import Conflict, Refusal
from gamegrader.grader.support.json_input import AnswerText
from gamegrader.grader.support.times import now


class Marking(BaseModel, extra="forbid"):
    items: list[str] = Field([], description="The ids of the rubric items that apply.")
    points: SignedAmount | AnswerText | None = Field(
        None,
        union_mode="left_to_right",
        description="Added to what the items give; without a rubric, the mark. Text may be `1/3` or `50%`.",
    )
    comment: str = Field("", max_length=20_000, description="The student sees it with their marks.")
    replaces: int | None = Field(
        None,
        ge=0,
        description="The `id` of the mark that you saw, or 0 if there was none. "
        "Without it, only a mark of your own is replaced.",
    )

    def extra_points(self, worth: Fraction) -> Fraction:
        try:
            is_text = isinstance(self.points, str)
            return typed_points(str(self.points), worth) if is_text else Fraction(self.points or 0)
        except ValueError as error:
            raise Refusal(f"points: {error}") from None


class GivenMark(BaseModel):
    id: int
    items: list[str]
    extra_points: Annotated[Points, PlainSerializer(float, when_used="json")] = Field(
        description="What the marker gave besides the items."
    )
    points: Points = Field(description="What the mark comes to, before any late penalty.")
    comment: str
    marked_by: str

    @classmethod
    def of(cls, mark: HandMark, worth: Fraction, rubric: Rubric) -> Self:
        score = rules.hand_score(worth, rubric, ByHand(mark.id, mark.items, mark.points, mark.comment))
        return cls(
            id=mark.id,
            items=mark.items,
            extra_points=mark.points,
            points=worth * score,
            comment=mark.comment,
            marked_by=mark.actor,
        )

    def __str__(self) -> str:
        extra = f"{'+' if self.extra_points > 0 else ''}{exactly(self.extra_points)} points"
        given = ", ".join([*self.items, *([extra] if self.extra_points else [])])
        comment = f", and wrote “{self.comment}”" if self.comment else ""
        return f"{self.marked_by} gave {show(self.points)}{f' ({given})' if given else ''}{comment}"


class AlreadyMarked(Conflict):
    """The answer has a mark that this marker has not seen."""

    def __init__(self, mark: GivenMark) -> None:
        super().__init__(f"your mark was not saved, since the answer has mark {mark.id}: {mark}")
        self.mark = mark

    def details(self) -> dict[str, object]:
        return {"mark": self.mark.model_dump(mode="json")}


def mark(db: Session, answer: Answer, marker: str, marking: Marking) -> GivenMark:
    """Give a mark, or replace the one that the marker saw. Both stay on record."""
    question, identity = answer.submission.instance.question, answer.identity or ""
    assignments.lock(db, question.assignment_id, shared=True)
    db.refresh(answer)
    if answer.handling not in MARKED:
        raise Conflict(
            "your mark was not saved, since someone has typed what this answer says, or scanned it again"
        )
    if not any(checked.status == Status.REVIEW for checked in answer.marks):
        raise Conflict("this answer was never in the queue; an instructor can override it, or also accept it")
    rubric, worth = rubric_of(db, question, answer.part), question.part_points[answer.part]
    _check_marking(marking, worth, rubric)
    new = HandMark(
        question_id=question.id,
        identity=identity,
        actor=marker,
        items=list(dict.fromkeys(marking.items)),
        points=marking.extra_points(worth),
        comment=marking.comment.strip(),
    )
    claim, latest = lock_claim(db, question.id, identity), latest_mark(db, question.id, identity)
    if not latest:
        if claim.until > now() and claim.holder != marker:
            raise Conflict(f"your mark was not saved, since {claim.holder} has this item now")
    elif (set(latest.items), latest.points, latest.comment) == (set(new.items), new.points, new.comment):
        return GivenMark.of(latest, worth, rubric)
    elif marking.replaces != latest.id:
        is_own_mark = latest.actor == marker and claim.handouts <= 1
        if marking.replaces is not None or not is_own_mark:
            raise AlreadyMarked(GivenMark.of(latest, worth, rubric))
    db.add(new)
    db.flush()
    return GivenMark.of(new, worth, rubric)


def rubric_of(db: Session, question: Question, part: str) -> Rubric:
    policy = loading.policy_without_hand_marks(db, question.assignment)
    return rules.rubric(policy.questions[question.id], part, policy.rulings.get(None, ()))


def total(db: Session, answer: Answer, marking: Marking) -> Fraction:
    """What a mark would come to."""
    question = answer.submission.instance.question
    worth, rubric = question.part_points[answer.part], rubric_of(db, question, answer.part)
    return worth * rules.hand_score(worth, rubric, ByHand(0, marking.items, marking.extra_points(worth), ""))


def _check_marking(marking: Marking, worth: Fraction, rubric: Rubric) -> None:
    points = marking.extra_points(worth)
    for item in marking.items:
        if item not in rubric.items:
            raise Refusal(f"the rubric has no item “{item[:80]}”{nearest(item[:80], rubric.items)}")
    if not marking.items and marking.points is None:
        start = "full marks" if rubric.from_full else "0"
        raise Refusal(
            f"nothing was saved: tick an item or give points; points of 0 leave the mark at {start}"
        )
    if abs(points) > max(worth, Fraction(show(worth))):
        raise Refusal(f"points: the part is worth {show(worth)}")
    if rubric.from_full and points > 0 and not marking.items:
        raise Refusal("points: this rubric starts from full marks, so give what to subtract, such as -1")
