from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gamegrader.generators import Problem
from gamegrader.generators.notation.base import Precision
from gamegrader.grader import lines
from gamegrader.grader.courses.models import Course, Member
from gamegrader.grader.database import Base, now


class Assignment(Base):
    __tablename__ = "assignment"
    __table_args__ = (UniqueConstraint("course_id", "slug"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id"))
    slug: Mapped[str]
    title: Mapped[str]
    intro: Mapped[str]
    opens: Mapped[datetime | None]
    due: Mapped[datetime | None]
    closes: Mapped[datetime | None]
    attempts: Mapped[int]
    feedback: Mapped[str]
    secret_digits: Mapped[list[Any]]
    source: Mapped[str]
    """The file as last published."""
    published_at: Mapped[datetime] = mapped_column(default=now)
    marks_released_at: Mapped[datetime | None]

    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)
    questions: Mapped[list["Question"]] = relationship(
        back_populates="assignment", order_by="Question.position", lazy="selectin"
    )

    @property
    def points(self) -> Fraction:
        return sum((question.points for question in self.questions), Fraction(0))


class Question(Base):
    __tablename__ = "question"
    __table_args__ = (UniqueConstraint("assignment_id", "slug"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignment.id"))
    slug: Mapped[str]
    position: Mapped[int]
    prompt: Mapped[str]
    points: Mapped[Fraction]
    weights: Mapped[dict[str, Any]]
    """The parts that are asked, in order, each with its weight as exact text."""
    attempts: Mapped[int | None]
    part_attempts: Mapped[dict[str, Any]]
    exact: Mapped[bool]
    tolerance: Mapped[str | None]

    problem: Mapped[str]
    options: Mapped[dict[str, Any] | None]
    """With the defaults of the day filled in, so that a late student gets what the others got."""
    versions: Mapped[list[Any] | None]
    band: Mapped[list[Any] | None]
    """The least and the greatest difficulty of a generated instance."""

    assignment: Mapped[Assignment] = relationship(back_populates="questions")

    @property
    def part_points(self) -> dict[str, Fraction]:
        total = sum(map(Fraction, self.weights.values()))
        return {name: self.points * Fraction(weight) / total for name, weight in self.weights.items()}

    @property
    def precision(self) -> Precision:
        return lines.precision(self.exact, Decimal(self.tolerance) if self.tolerance else None)


class Instance(Base):
    """What one student was asked. It never changes; a reissue is a new row."""

    __tablename__ = "instance"
    __table_args__ = (UniqueConstraint("question_id", "member_id", "issue"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    question_id: Mapped[int] = mapped_column(ForeignKey("question.id"))
    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"), index=True)
    issue: Mapped[int] = mapped_column(default=1)
    data: Mapped[dict[str, Any]]
    problem_version: Mapped[int]
    fingerprint: Mapped[str]
    likeness: Mapped[str]
    """Equal for instances that are the same question in another form."""
    difficulty: Mapped[int] = mapped_column(BigInteger)
    secret_number: Mapped[int | None]
    issued_at: Mapped[datetime] = mapped_column(default=now)

    question: Mapped[Question] = relationship()
    member: Mapped[Member] = relationship()

    def load(self) -> Problem:
        return lines.problem_type(self.question.problem).model_validate(self.data)


class AnswerKey(Base):
    """A cache: any row can be solved again from the instance."""

    __tablename__ = "answer_key"

    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    problem_version: Mapped[int] = mapped_column(primary_key=True)
    part: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str]
