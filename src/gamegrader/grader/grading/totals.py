"""A student's total for the course, as a pure function of their grades and the course's scheme."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple, Self

from gamegrader.grader.grading import timing
from gamegrader.grader.grading.facts import Policy
from gamegrader.grader.grading.points import show
from gamegrader.grader.grading.rules import ZERO, State
from gamegrader.grader.grading.timing import StudentPolicy

LONGEST_CATEGORY = 60


class Category(NamedTuple):
    name: str
    weight: Fraction
    """A percentage of the total."""
    drop_lowest: int = 0


class Scheme(NamedTuple):
    categories: Sequence[Category] = ()
    """With none, every point counts alike."""
    letters: Mapping[str, Fraction] = {}
    """The least percentage for each, highest first."""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        categories = [
            Category(name, Fraction(weight), drop) for name, weight, drop in stored.get("categories", ())
        ]
        return cls(categories, {letter: Fraction(least) for letter, least in stored.get("letters", ())})

    def stored(self) -> dict[str, Any]:
        return {
            "categories": [[name, str(weight), drop] for name, weight, drop in self.categories],
            "letters": [[letter, str(least)] for letter, least in self.letters.items()],
        }

    def category(self, name: str) -> Category | None:
        """Where an assignment that names this category counts, if anywhere."""
        if not self.categories:
            return _EVERYTHING
        return next((each for each in self.categories if each.name.casefold() == name.casefold()), None)

    def letter(self, percent: Fraction) -> str | None:
        """By the percentage as it is shown, so that a total of “90” is never below a boundary of 90."""
        shown = Fraction(show(percent))
        return next(
            (letter for letter, least in self.letters.items() if shown >= Fraction(show(least))), None
        )


_EVERYTHING = Category("All work", Fraction(100))


class LeftOut(StrEnum):
    """Why an assignment does not count."""

    EXCUSED = "excused"
    NOT_DUE = "not due yet"
    NOT_RELEASED = "marks not released yet"
    BEING_MARKED = "still being marked"
    DROPPED = "dropped as a lowest grade"
    NO_WEIGHT = "its category has no weight yet"


class Item(NamedTuple):
    """One assignment in a student's total."""

    slug: str
    title: str
    category: str
    points: Fraction
    max_points: Fraction
    left_out: LeftOut | None
    hides_points: bool = False
    """Whether the student has yet to be shown some of the points."""


class Subtotal(NamedTuple):
    name: str
    weight: Fraction
    drop_lowest: int
    items: Sequence[Item]
    points: Fraction
    max_points: Fraction

    @property
    def percent(self) -> Fraction | None:
        return 100 * self.points / self.max_points if self.max_points else None


class Total(NamedTuple):
    percent: Fraction | None
    """None while nothing counts."""
    letter: str | None
    categories: Sequence[Subtotal]
    counted_weight: Fraction
    """The weights of the categories in which something counts so far. The total is out of these."""
    without_weight: Sequence[Item]

    @property
    def items(self) -> list[Item]:
        return [*(item for category in self.categories for item in category.items), *self.without_weight]

    @property
    def awaits_marks(self) -> bool:
        """Whether work that is due and would count has not been marked."""
        counting = (item for category in self.categories if category.weight for item in category.items)
        return any(item.left_out == LeftOut.BEING_MARKED for item in counting)


def why_left_out(policy: Policy, student_policy: StudentPolicy, state: State, at: datetime) -> LeftOut | None:
    """Work with no due or closing time counts once it opens. A paper counts once its marks are released."""
    if state == State.EXCUSED:
        return LeftOut.EXCUSED
    deadline = student_policy.due or student_policy.closes
    is_due = policy.is_paper or not deadline or timing.is_past(deadline, at)
    if not (is_due and timing.has_opened(student_policy, at)):
        return LeftOut.NOT_DUE
    if not timing.marks_are_released(policy, student_policy, at):
        return LeftOut.NOT_RELEASED
    return LeftOut.BEING_MARKED if state in (State.MARKING, State.AWAITING_STAFF) else None


def total(scheme: Scheme, items: Iterable[Item]) -> Total:
    grouped: dict[Category | None, list[Item]] = {each: [] for each in scheme.categories or [_EVERYTHING]}
    for item in items:
        grouped.setdefault(scheme.category(item.category), []).append(item)
    without_weight = [item._replace(left_out=LeftOut.NO_WEIGHT) for item in grouped.get(None, ())]
    subtotals = [_subtotal(category, own) for category, own in grouped.items() if category]
    counted = [(each.weight, percent) for each in subtotals if (percent := each.percent) is not None]
    if not (weights := sum((weight for weight, _ in counted), ZERO)):
        return Total(None, None, subtotals, weights, without_weight)
    mean = sum((weight * percent for weight, percent in counted), ZERO) / weights
    return Total(mean, scheme.letter(mean), subtotals, weights, without_weight)


def _subtotal(category: Category, items: Sequence[Item]) -> Subtotal:
    dropped = _lowest(items, category.drop_lowest) if category.drop_lowest else ()
    items = [item._replace(left_out=LeftOut.DROPPED) if item in dropped else item for item in items]
    counted = [item for item in items if not item.left_out]
    points, most = (sum((getattr(item, name) for item in counted), ZERO) for name in ("points", "max_points"))
    return Subtotal(*category, items, points, most)


def _lowest(items: Sequence[Item], count: int) -> list[Item]:
    """By percentage, and of equals the one worth most. One is always kept, as is any that is all bonus."""
    graded = [item for item in items if item.max_points and not item.left_out]
    return sorted(graded, key=lambda item: (item.points / item.max_points, -item.max_points))[:-1][:count]
