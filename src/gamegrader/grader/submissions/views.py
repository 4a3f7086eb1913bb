"""What a student is shown. The page and the API both get it from here, so neither can leak more."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Protocol, Self

from pydantic import BaseModel, Field

from gamegrader.generators.documents import Document, to_html, to_text
from gamegrader.grader.db.models import Assignment
from gamegrader.grader.files import service as files
from gamegrader.grader.grading.facts import Handling, Started
from gamegrader.grader.grading.points import Points
from gamegrader.grader.grading.timing import StudentPolicy
from gamegrader.grader.support.times import now

Verdict = Literal[
    "queued",
    "held",
    "correct",
    "incorrect",
    "partial",
    "wrong",
    "unreadable",
    "review",
    "not-marked",
    "blank",
]


class Rendered(BaseModel):
    text: str
    html: str

    @classmethod
    def of(cls, document: Document, addresses: Mapping[str, str]) -> Self:
        return cls(text=to_text(document), html=to_html(document, addresses))


LEFT_OUT = Rendered(text="", html="")


def file_addresses(assignment: Assignment) -> dict[str, str]:
    """Where each file that the assignment's words name is served."""
    return {name: files.address(assignment.course, digest) for name, digest in assignment.files.items()}


class RubricItemView(BaseModel):
    id: str
    text: str
    points: Points


class Typed(Protocol):
    """An answer, whether or not it has been stored."""

    @property
    def raw(self) -> str: ...


class AnswerView(BaseModel):
    text: str
    files: list[str]
    read_as: str | None
    handling: Handling
    status: Verdict = Field(
        description="`held` until feedback is released. `incorrect` stands for both `partial` and `wrong` "
        "while the part has attempts left. `not-marked` if it had none left, or its instance was replaced. "
        "`blank` if it was withdrawn."
    )
    feedback: Rendered | None = None
    code: str | None = None
    rubric: list[RubricItemView] = Field([], description="The items that a marker ticked.")
    comment: str | None = None

    @classmethod
    def unmarked(cls, answer: Typed, status: Verdict = "not-marked") -> Self:
        shown = {name: getattr(answer, name) for name in ("files", "read_as", "handling")}
        return cls(text=answer.raw, status=status, rubric=[], **shown)


class AttemptView(NamedTuple):
    receipt: int
    at: datetime | None
    answer: AnswerView


class PartView(BaseModel):
    name: str
    title: str
    prompt: Rendered
    form: str
    choices: list[str]
    is_prose: bool
    is_multiline: bool
    starter: str | None = Field(description="The code to start from, if the answer is a whole program.")
    takes_files: bool
    attempts_left: int | None = Field(description="None if there is no limit.")
    max_points: Points
    points: Points
    pending: bool = Field(
        description="Whether points may be hidden, or still to come from a worker or staff."
    )
    notes: list[str] = Field(description="The penalties and rulings behind the points.")
    answer: AnswerView | None
    best: AnswerView | None = Field(description="The answer that counts, where that is not the latest one.")
    held: AnswerView | None = Field(description="What staff will read, where the latest one was not taken.")


class MasteryView(BaseModel):
    needed: int = Field(description="How many right answers earn full marks.")
    right: int
    round: int = Field(description="Which of the student's instances this is, from 1.")
    is_finished: bool = Field(description="Whether each part is answered, so that its solution is open.")
    rounds: list[Literal["correct", "wrong", "queued", "open"]] = Field(description="How each has gone.")


class QuestionView(BaseModel):
    id: str
    title: str
    problem: str
    instance: dict[str, Any] | None = Field(description="None where it holds the key.")
    secret_number: int | None
    statement: Rendered
    is_open: bool
    is_dropped: bool
    is_bonus: bool = Field(description="Whether its points add to the score only, and not to the total.")
    max_points: Points
    points: Points
    mastery: MasteryView | None
    waits_for: list[str] = Field(description="Parts to answer before the others get feedback.")
    based_on: str = Field(description="Send it with a submission, so that stale work overwrites nothing.")
    receipt: int | None = Field(description="The id of the student's latest submission.")
    received_at: datetime | None
    parts: list[PartView]

    @property
    def is_being_marked(self) -> bool:
        return any(part.answer and part.answer.status == "queued" for part in self.parts)


class AssignmentSummary(BaseModel):
    slug: str
    title: str
    category: str
    opens: datetime | None
    due: datetime | None
    closes: datetime | None
    feedback: str
    mode: str
    time_limit: Points | None = Field(description="In minutes. A student's own has any extra time.")
    needs_start: bool = Field(description="Whether a student must start it to see its questions.")
    withdrawn_at: datetime | None = Field(description="Only staff see a withdrawn assignment.")
    max_points: Points

    @classmethod
    def of(cls, assignment: Assignment) -> Self:
        names = cls.model_fields.keys() - {"max_points"}
        return cls(**{name: getattr(assignment, name) for name in names}, max_points=assignment.points)

    def with_dates(self, student: StudentPolicy) -> Self:
        return self.model_copy(
            update={
                "opens": student.sitting.opens,
                "due": student.due,
                "closes": student.closes,
                "time_limit": student.time_limit,
            }
        )


class Standing(StrEnum):
    """Where a student stands with a question or a part, as far as they may know yet."""

    NOT_STARTED = "not started"
    UNFINISHED = "unfinished"
    TRY_AGAIN = "try again"
    SUBMITTED = "submitted"
    CORRECT = "correct"
    PARTLY_RIGHT = "partly right"
    WRONG = "wrong"
    DROPPED = "dropped"


class QuestionProgress(NamedTuple):
    id: int
    slug: str
    number: int
    title: str
    standing: Standing
    is_open: bool
    is_bonus: bool
    points: Fraction
    max_points: Fraction


class AssignmentProgress(NamedTuple):
    assignment: AssignmentSummary
    points: Fraction
    is_pending: bool
    is_excused: bool
    is_open: bool
    questions: list[QuestionProgress]


class Clock(BaseModel):
    """Where a student stands with an assignment that must be started."""

    needs_code: bool
    started_at: datetime | None
    ends_at: datetime | None = Field(description="When the time runs out, if it is limited and has started.")
    seconds_left: float | None = Field(description="By the server's clock, when this was sent.")

    @classmethod
    def of(cls, access_code: str, start: Started | None, own: StudentPolicy) -> Self:
        ends_at = own.closes if start and own.time_limit else None
        left = max((ends_at - now()).total_seconds(), 0) if ends_at else None
        return cls(
            needs_code=bool(access_code), started_at=start and start.at, ends_at=ends_at, seconds_left=left
        )


class AssignmentView(AssignmentSummary):
    student_id: str
    intro: Rendered
    rules: list[str] = Field(description="The penalties that may apply.")
    is_open: bool
    is_ready: bool = Field(description="False while a new student's instances are being made.")
    clock: Clock | None = Field(description="None if there is nothing to start.")
    solutions_are_open: bool
    points: Points
    pending: bool
    notes: list[str] = Field(description="Extensions, and whatever else bears on the total.")
    questions: list[QuestionView] = Field(description="None of them until the student's sitting and start.")


class Receipt(BaseModel):
    id: int
    question: str
    received_at: datetime | None
    status: Literal["queued", "done"]
    parts: dict[str, AnswerView]


class SolutionView(BaseModel):
    status: Literal["queued", "done"]
    solution: Rendered | None
