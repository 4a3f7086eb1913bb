"""What a student is shown. The page and the API both get it from here, so neither can leak more."""

from datetime import datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from gamegrader.generators.documents import Document, to_html, to_text
from gamegrader.grader.assignments.models import Assignment
from gamegrader.grader.gradebook.points import Points
from gamegrader.grader.submissions.models import Handling

Verdict = Literal[
    "queued", "held", "correct", "incorrect", "partial", "wrong", "unreadable", "review", "not-marked"
]


class Rendered(BaseModel):
    text: str
    html: str

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(text=to_text(document), html=to_html(document))


class AnswerView(BaseModel):
    text: str
    read_as: str | None
    handling: Handling
    status: Verdict = Field(
        description="`held` until feedback is released. `incorrect` stands for both `partial` and `wrong` "
        "while the part has attempts left. `not-marked` if it had none left."
    )
    feedback: Rendered | None = None
    code: str | None = None


class PartView(BaseModel):
    name: str
    prompt: Rendered
    form: str
    choices: list[str]
    attempts_left: int
    max_points: Points
    points: Points
    pending: bool = Field(
        description="Whether points may be hidden, or still to come from a worker or staff."
    )
    answer: AnswerView | None
    staff_entry: AnswerView | None


class QuestionView(BaseModel):
    id: str
    problem: str
    instance: dict[str, Any]
    secret_number: int | None
    statement: Rendered
    max_points: Points
    points: Points
    waits_for: list[str] = Field(description="Parts to answer before the others get feedback.")
    parts: list[PartView]

    @property
    def is_being_marked(self) -> bool:
        return any(part.answer and part.answer.status == "queued" for part in self.parts)


class AssignmentSummary(BaseModel):
    slug: str
    title: str
    opens: datetime | None
    due: datetime | None
    closes: datetime | None
    feedback: str
    max_points: Points

    @classmethod
    def of(cls, assignment: Assignment, **more: Any) -> Self:
        names = AssignmentSummary.model_fields.keys() - {"max_points"}
        return cls(
            **{name: getattr(assignment, name) for name in names}, max_points=assignment.points, **more
        )


class AssignmentView(AssignmentSummary):
    student_id: str
    intro: Rendered
    is_open: bool
    is_ready: bool = Field(description="False while a new student's instances are being made.")
    points: Points
    pending: bool
    questions: list[QuestionView]


class Receipt(BaseModel):
    id: int
    question: str
    received_at: datetime | None
    status: Literal["queued", "done"]
    parts: dict[str, AnswerView]
