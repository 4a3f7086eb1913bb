from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple, Self

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gamegrader.generators.documents.blocks import to_json
from gamegrader.generators.marking import Outcome
from gamegrader.grader.db.database import Base
from gamegrader.grader.db.models.assignments import Instance
from gamegrader.grader.grading.facts import Marked
from gamegrader.grader.support.times import now


class Submission(Base):
    __tablename__ = "submission"

    id: Mapped[int] = mapped_column(primary_key=True)
    instance_id: Mapped[int] = mapped_column(ForeignKey("instance.id"), index=True)
    batch_id: Mapped[int | None] = mapped_column(ForeignKey("batch.id"))
    """Set for an entry by staff."""
    actor: Mapped[str]
    received_at: Mapped[datetime | None]
    """None for an entry by staff that does not say when the work was handed in."""

    instance: Mapped[Instance] = relationship()
    answers: Mapped[list["Answer"]] = relationship(
        back_populates="submission", order_by="Answer.id", lazy="selectin"
    )


class Answer(Base):
    __tablename__ = "answer"

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submission.id"), index=True)
    part: Mapped[str]
    raw: Mapped[str]
    read_as: Mapped[str | None]
    identity: Mapped[str | None]
    """Equal for the same answer to the same question. None where staff gave points in a file."""
    files: Mapped[list[Any]] = mapped_column(default=list)
    handling: Mapped[str]
    context: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """The student's answers, as they then stood, to the parts that this one follows."""

    submission: Mapped[Submission] = relationship(back_populates="answers")
    marks: Mapped[list["Mark"]] = relationship(order_by="Mark.id", lazy="selectin")


class AnswerDraft(Base):
    """What a person has typed or attached for one part, and not submitted."""

    __tablename__ = "answer_draft"

    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"), primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    """A question or a practice problem, such as `question 12`."""
    part: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str | None]
    """None once it is submitted. The row stays, so that a save which was under way cannot bring it back."""
    files: Mapped[list[Any]] = mapped_column(default=list)
    based_on: Mapped[str] = mapped_column(default="")
    """The submitted work that its writer had seen."""
    page: Mapped[str] = mapped_column(default="")
    """The showing of the form that saved the text."""
    serial: Mapped[int] = mapped_column(default=0)
    """Counts that page's saves, which can arrive out of order."""
    saved_at: Mapped[datetime] = mapped_column(default=now)


class Mark(Base):
    """Marks are only ever added. `rules.current_mark` says which of an answer's counts."""

    __tablename__ = "mark"

    id: Mapped[int] = mapped_column(primary_key=True)
    answer_id: Mapped[int] = mapped_column(ForeignKey("answer.id"), index=True)
    status: Mapped[str]
    score: Mapped[Fraction]
    code: Mapped[str]
    hint: Mapped[list[Any]]
    feedback: Mapped[list[Any]]
    checker_version: Mapped[int | None]
    key_id: Mapped[int | None] = mapped_column(ForeignKey("action.id"))
    """The correction of the key that was in force."""
    action_id: Mapped[int | None] = mapped_column(ForeignKey("action.id"))
    """The regrade or correction that made it."""
    marked_at: Mapped[datetime] = mapped_column(default=now)

    def fact(self) -> Marked:
        return Marked(*(getattr(self, name) for name in Marked._fields))


class NewMark(NamedTuple):
    """What a check gives a `Mark`, under the same names. It costs far less to make than a mapped object."""

    status: str
    score: Fraction
    code: str
    hint: list[Any]
    feedback: list[Any]
    checker_version: int | None
    key_id: int | None

    @classmethod
    def of(cls, outcome: Outcome, checker_version: int | None = None, key_id: int | None = None) -> Self:
        words = to_json(outcome.hint), to_json(outcome.feedback)
        return cls(outcome.status, outcome.score, outcome.code, *words, checker_version, key_id)

    def row(self, answer_id: int) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True), answer_id=answer_id)
