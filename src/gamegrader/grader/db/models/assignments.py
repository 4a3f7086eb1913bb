from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from secrets import token_hex
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gamegrader.generators import Problem, registry
from gamegrader.generators.notation.base import Precision
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.db.database import Base
from gamegrader.grader.db.models.courses import Course, Member
from gamegrader.grader.grading.facts import DATES
from gamegrader.grader.support.problem_types import precision, problem_type
from gamegrader.grader.support.times import now


class Assignment(Base):
    __tablename__ = "assignment"
    __table_args__ = (UniqueConstraint("course_id", "slug"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id"))
    slug: Mapped[str]
    title: Mapped[str]
    category: Mapped[str] = mapped_column(default="", server_default="")
    intro: Mapped[str]
    files: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """The digest of each file that its words name."""
    mode: Mapped[str]
    opens: Mapped[datetime | None]
    due: Mapped[datetime | None]
    closes: Mapped[datetime | None]
    late: Mapped[dict[str, Any]]
    time_limit: Mapped[Fraction | None]
    """In minutes."""
    access_code: Mapped[str] = mapped_column(default="", server_default="")
    shuffle: Mapped[bool] = mapped_column(default=False, server_default=false())
    stored_windows: Mapped[list[Any]] = mapped_column(default=list, server_default="[]")
    first_window_opens: Mapped[datetime | None]
    """Setting `windows` sets both."""
    attempts: Mapped[int]
    retry_penalty: Mapped[Fraction]
    feedback: Mapped[str]
    hide_names: Mapped[bool]
    secret_digits: Mapped[list[Any]]
    column_map: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """What staff have said that the columns of their answers files mean."""
    source: Mapped[str]
    """The file as last published. `definition` adds what has been corrected since."""
    superseded: Mapped[list[Any]] = mapped_column(default=list, server_default="[]")
    """A digest of each value that was replaced other than in the file itself: see `stale_copies`."""
    withdrawn_at: Mapped[datetime | None]
    published_at: Mapped[datetime] = mapped_column(default=now)
    marks_released_at: Mapped[datetime | None]
    solutions_released_at: Mapped[datetime | None]
    revision: Mapped[str] = mapped_column(default=token_hex, server_default="")
    """It changes whenever staff change the assignment, its questions or its rulings."""

    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)
    all_questions: Mapped[list["Question"]] = relationship(
        back_populates="assignment",
        order_by="Question.position",
        lazy="selectin",
        cascade="all, delete-orphan",
    )
    """With those that were removed."""

    @property
    def windows(self) -> list[dict[str, Any]]:
        """The sittings of sections that have their own, each with its `section` and its `DATES`."""
        return [
            each | {name: each[name] and datetime.fromisoformat(each[name]) for name in DATES}
            for each in self.stored_windows or ()
        ]

    @windows.setter
    def windows(self, windows: list[dict[str, Any]]) -> None:
        self.stored_windows = [
            each | {name: each[name] and each[name].isoformat() for name in DATES} for each in windows
        ]
        self.first_window_opens = min(filter(None, (each["opens"] for each in windows)), default=None)

    @property
    def first_opens(self) -> datetime | None:
        return self.opens and min(self.opens, self.first_window_opens or self.opens)

    @property
    def last_closes(self) -> datetime | None:
        return self.closes and max([self.closes, *(each["closes"] for each in self.windows)])

    @property
    def needs_start(self) -> bool:
        return bool(self.time_limit or self.access_code)

    @property
    def questions(self) -> list["Question"]:
        return [question for question in self.all_questions if not question.removed_at]

    @property
    def points(self) -> Fraction:
        """What it is out of, which leaves out bonus questions."""
        return points_of(self.questions)


class Question(Base):
    __tablename__ = "question"
    __table_args__ = (UniqueConstraint("assignment_id", "slug"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignment.id"))
    slug: Mapped[str]
    title: Mapped[str] = mapped_column(default="", server_default="")
    """The instructor's own, if they gave one. People see `shown_title`."""
    position: Mapped[int]
    prompt: Mapped[str]
    points: Mapped[Fraction]
    weights: Mapped[dict[str, Any]]
    """The parts that are asked, in order, each with its weight as exact text."""
    attempts: Mapped[int | None]
    part_attempts: Mapped[dict[str, Any]]
    retry_penalty: Mapped[Fraction | None]
    exact: Mapped[bool]
    tolerance: Mapped[str | None]
    explain_points: Mapped[Fraction | None]
    explain_prompt: Mapped[str]
    rubrics: Mapped[dict[str, Any]]
    """One for each part that staff mark."""
    gate: Mapped[bool]
    bonus: Mapped[bool] = mapped_column(default=False, server_default=false())
    is_declaration: Mapped[bool]
    pool: Mapped[str] = mapped_column(default="", server_default="")
    pick: Mapped[int | None]
    """How many of its pool's questions each student gets."""
    mastery: Mapped[int | None]

    problem: Mapped[str]
    options: Mapped[dict[str, Any] | None]
    """With the defaults of the day filled in, so that a late student gets what the others got."""
    versions: Mapped[list[Any] | None]
    same_instance_as: Mapped[str | None]
    issue: Mapped[int] = mapped_column(default=0)
    """The reissue that last changed the content, or 0."""
    band: Mapped[list[Any] | None]
    """The least and the greatest difficulty of a generated instance."""

    rewordings: Mapped[list[Any]] = mapped_column(default=list, server_default="[]")
    """Edits of a written question's words, each with a version's `content`, the `field`, `old` and `new`.

    They lie over the versions and instances, whose fingerprints tie answers to marks and rulings.
    """
    removed_at: Mapped[datetime | None]

    assignment: Mapped[Assignment] = relationship(back_populates="all_questions")

    @property
    def owner(self) -> str:
        """The id of the question whose position this one asks about: its own, unless it shares another's."""
        return self.same_instance_as or self.slug

    @property
    def shown_title(self) -> str:
        return self.title or registry.title(self.problem)

    @property
    def heading(self) -> str:
        """Its number and title, which tell it from the others of its assignment."""
        title = self.shown_title
        return f"{title} (removed)" if self.removed_at else f"{self.position + 1}. {title}"

    def part_title(self, part: str) -> str:
        return registry.part_title(self.problem, part)

    def heading_of(self, part: str | None) -> str:
        """A question's only part needs no title of its own."""
        has_several = len(self.part_points) > 1
        return f"{self.heading}: {self.part_title(part)}" if part and has_several else self.heading

    @property
    def total_points(self) -> Fraction:
        return self.points + (self.explain_points or 0)

    @property
    def part_points(self) -> dict[str, Fraction]:
        points = dict(_shares(self.points, *self.weights.items()))
        return points if self.explain_points is None else points | {EXPLAIN: self.explain_points}

    @property
    def precision(self) -> Precision:
        return precision(self.exact, Decimal(self.tolerance) if self.tolerance else None)

    def reworded(self, content: str, data: Mapping[str, Any]) -> dict[str, Any]:
        return reworded(self.rewordings or (), content, data)

    def prompt_of(self, problem: Problem, part: str) -> str:
        return prompt_of(problem, part, self.explain_prompt)


def points_of(questions: Sequence[Question], without: Container[int | None] = ()) -> Fraction:
    """What a student's work is out of. With some left out, it is the least that it can be for anyone."""
    pools = defaultdict(list)
    for question in questions:
        pools[question.pool or question.slug].append(question)
    kept = (
        max((first.pick or 1) - sum(each.id in without for each in (first, *others)), 0) * first.total_points
        for first, *others in pools.values()
        if not first.bonus
    )
    return sum(kept, Fraction(0))


def reworded(rewordings: Iterable[Any], content: str, data: Mapping[str, Any]) -> dict[str, Any]:
    """An instance's fields in today's words. An explanation that was corrected since stays corrected."""
    edits = (edit for edit in rewordings if edit["content"] == content)
    return {
        **data,
        **{edit["field"]: edit["new"] for edit in edits if data.get(edit["field"]) == edit["old"]},
    }


def prompt_of(problem: Problem, part: str, explain_prompt: str) -> str:
    return explain_prompt if part == EXPLAIN and explain_prompt else problem.ask(part).prompt


@lru_cache(maxsize=1000)
def _shares(points: Fraction, *weights: tuple[str, str]) -> list[tuple[str, Fraction]]:
    total = sum(Fraction(weight) for _, weight in weights)
    return [(name, points * Fraction(weight) / total) for name, weight in weights]


class Instance(Base):
    """What one student was asked. It never changes; a reissue is a new row."""

    __tablename__ = "instance"
    __table_args__ = (
        UniqueConstraint("question_id", "member_id", "issue", "round"),
        Index(None, "question_id", "likeness"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    question_id: Mapped[int] = mapped_column(ForeignKey("question.id"))
    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"), index=True)
    issue: Mapped[int]
    """0, or the id of the reissue that made it. The highest that was not undone is current."""
    round: Mapped[int] = mapped_column(default=1, server_default="1")
    """A mastery question has an instance for each answer. The last of the issue is current."""
    data: Mapped[dict[str, Any]]
    problem_version: Mapped[int]
    fingerprint: Mapped[str]
    content: Mapped[str]
    """The fingerprint before anything was shuffled for this student."""
    likeness: Mapped[str]
    """Equal for instances that are the same question in another form."""
    difficulty: Mapped[int] = mapped_column(BigInteger)
    version: Mapped[int | None]
    secret_number: Mapped[int | None]
    issued_at: Mapped[datetime] = mapped_column(default=now)

    question: Mapped[Question] = relationship()
    member: Mapped[Member] = relationship()

    def fields(self, key_fields: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """In today's words. With `key_fields`, a corrected key takes the place of the one that was issued."""
        return self.question.reworded(self.content, {**self.data, **(key_fields or {})})

    def load(self, key_fields: Mapping[str, Any] | None = None) -> Problem:
        return problem_type(self.question.problem).model_validate(self.fields(key_fields))


class NextInstance(Base):
    """A round of a mastery question that was drawn ahead. Nobody sees it until it becomes an `Instance`."""

    __tablename__ = "next_instance"

    question_id: Mapped[int] = mapped_column(ForeignKey("question.id"), primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"), primary_key=True)
    issue: Mapped[int] = mapped_column(primary_key=True)
    round: Mapped[int] = mapped_column(primary_key=True)
    drawn: Mapped[dict[str, Any]]
    """The other columns of the instance."""


class KeySeen(Base):
    """The student has been shown this instance's solution, or feedback that gives its key away."""

    __tablename__ = "key_seen"

    instance_id: Mapped[int] = mapped_column(ForeignKey("instance.id"), primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)


class WorkedSolution(Base):
    """A cache, by instance, key and the version of its type."""

    __tablename__ = "worked_solution"

    name: Mapped[str] = mapped_column(primary_key=True)
    blocks: Mapped[list[Any]]


class AnswerKey(Base):
    """A cache: any row can be solved again from the instance."""

    __tablename__ = "answer_key"

    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    problem_version: Mapped[int] = mapped_column(primary_key=True)
    part: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str]


class Draft(Base):
    """An assignment file that an instructor is writing on the pages."""

    __tablename__ = "draft"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id"), index=True)
    title: Mapped[str]
    source: Mapped[str]
    saved_at: Mapped[datetime]
    based_on: Mapped[str | None]
    """The revision of the published assignment that it edits. None for a file that does not say."""
    base: Mapped[str | None]
    """The text of that revision."""
