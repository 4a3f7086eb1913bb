"""Everything that a grade depends on, as plain data for `rules`."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple


class Kind(StrEnum):
    EXTEND = "extend"
    OVERRIDE = "override"
    EXCUSE = "excuse"
    FULL_CREDIT = "full-credit"
    REFUND_ATTEMPTS = "refund-attempts"
    DROP = "drop"
    REGRADE = "regrade"
    CORRECT_KEY = "correct-key"
    ALSO_ACCEPT = "also-accept"
    VOID_BATCH = "void-batch"
    REISSUE = "reissue"
    RUBRIC_ITEM = "rubric-item"
    USE_SPARE = "use-spare"
    ADD_MINUTES = "add-minutes"
    REOPEN = "reopen"


class Handling(StrEnum):
    """What was done with an answer. It is decided on receipt, so no worker's timing can change it."""

    CHARGED = "charged"
    FREE = "free"
    """Marked again because a part that it follows has changed."""
    ENTERED = "entered"
    """Entered by staff."""
    READ_AGAIN = "read again"
    """It was entered from a scan, and another reading has taken its place."""
    UNCHANGED = "unchanged"
    UNREADABLE = "unreadable"
    NO_ATTEMPTS = "no-attempts"


MARKED = (Handling.CHARGED, Handling.FREE, Handling.ENTERED)
SENT_BY_STUDENT = tuple(each for each in Handling if each not in (Handling.ENTERED, Handling.READ_AGAIN))


class Ruling(NamedTuple):
    """An action by staff that has not been undone. A None in its scope means "all"."""

    id: int
    kind: str
    question_id: int | None
    part: str | None
    member_id: int | None
    section: str | None
    version: int | None
    details: Mapping[str, Any]


class Marked(NamedTuple):
    id: int
    status: str
    score: Fraction
    action_id: int | None
    """The regrade or correction that made it."""
    key_id: int | None
    """The correction of the key that was in force."""
    checker_version: int | None


class Attempt(NamedTuple):
    id: int
    handling: str
    batch_id: int | None
    received_at: datetime | None
    identity: str | None
    marks: list[Marked]


class Work(NamedTuple):
    """A student's current instance of a question, and their answers to it, oldest first."""

    issue: int
    version: int | None
    content: str
    attempts: Mapping[str, Sequence[Attempt]]
    earlier: Sequence["Work"] = ()
    """The rounds of a mastery question that they have finished."""


class Student(NamedTuple):
    id: int
    section: str
    work: Mapping[int, Work]


class RubricItem(NamedTuple):
    text: str
    points: Fraction


class Rubric(NamedTuple):
    from_full: bool
    items: Mapping[str, RubricItem]


class ByHand(NamedTuple):
    id: int
    items: Sequence[str]
    points: Fraction
    comment: str


class QuestionPolicy(NamedTuple):
    id: int
    worth: Mapping[str, Fraction]
    attempts: int
    part_attempts: Mapping[str, int]
    retry_penalty: Fraction
    is_declaration: bool
    is_gate: bool
    is_bonus: bool
    rubrics: Mapping[str, Mapping[str, Any]]
    """As published, for each part that staff mark."""
    hand_marks: Mapping[str, ByHand]
    """By the identity of the answer."""
    pool: str = ""
    mastery: int | None = None
    """How many right answers earn full marks."""

    @property
    def points(self) -> Fraction:
        """What it adds to the assignment's total."""
        return Fraction(0 if self.is_bonus else sum(self.worth.values()))


class Pool(NamedTuple):
    pick: int
    questions: frozenset[int]


class Sitting(NamedTuple):
    """The dates of the class, or of a section that has its own."""

    opens: datetime | None = None
    due: datetime | None = None
    closes: datetime | None = None


DATES = Sitting._fields


class Started(NamedTuple):
    at: datetime
    section: str


class ExtraTime(NamedTuple):
    """An accommodation."""

    time_factor: Fraction = Fraction(1)
    extra_days: int = 0


class Policy(NamedTuple):
    timezone: str
    opens: datetime | None
    due: datetime | None
    closes: datetime | None
    late_per_day: Fraction
    late_steps: Sequence[tuple[Fraction, Fraction]]
    """Hours past due, and the share that is lost from then on."""
    feedback: str
    is_paper: bool
    marks_released_at: datetime | None
    solutions_released_at: datetime | None
    questions: Mapping[int, QuestionPolicy]
    pools: Mapping[str, Pool]
    rulings: Mapping[int | None, Sequence[Ruling]]
    """By the member that they name, oldest first."""
    time_limit: Fraction | None
    """In minutes."""
    needs_start: bool
    windows: Mapping[str, Sitting]
    """By section, without its case."""
    accommodations: Mapping[int, ExtraTime]
    starts: Mapping[int, Started]
    """Both are by member id."""

    @property
    def usual_sitting(self) -> Sitting:
        return Sitting(self.opens, self.due, self.closes)

    def not_asked(self, issued: Collection[int]) -> frozenset[int]:
        """The questions of pools that a student who has these questions was not given."""
        return frozenset(
            name for pool in self.pools.values() for name in pool.questions if name not in issued
        )

    def has_all(self, issued: Collection[int]) -> bool:
        """Whether a student who has these questions awaits no other."""
        has_picks = all(len(pool.questions.intersection(issued)) >= pool.pick for pool in self.pools.values())
        return has_picks and all(each.pool or each.id in issued for each in self.questions.values())
