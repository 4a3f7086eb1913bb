"""The keys of an assignment file. Their descriptions and examples make its JSON Schema."""

import re
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from gamegrader.generators.documents import Markdown
from gamegrader.grader.courses.service import SLUG, SLUG_RULE
from gamegrader.grader.grading.totals import LONGEST_CATEGORY
from gamegrader.grader.support.problem_types import Tolerance

MOST_ATTEMPTS = 1000
MOST_POINTS = 10_000
MOST_MINUTES = 100_000
MOST_FOR_MASTERY = 50
EXPORT_HEADINGS = "student_id", "name", "email"


def _slug(text: str) -> str:
    if not re.fullmatch(SLUG, text):
        raise ValueError(f"should be {SLUG_RULE}")
    return text


def _time(value: object) -> object:
    if not isinstance(value, datetime):
        raise ValueError("should be a date and a time without quotes, such as 2030-02-01T23:59:00")
    return value


def _attempts(value: object) -> object:
    counts = value.values() if isinstance(value, dict) else [value]
    if not all(type(count) is int and 1 <= count <= MOST_ATTEMPTS for count in counts):
        raise ValueError(f"should be a number from 1 to {MOST_ATTEMPTS}, or a table of them by part")
    return value


def _points_alone(value: object) -> object:
    return {"points": value} if isinstance(value, int | Decimal) and not isinstance(value, bool) else value


def key(description: str, example: object, default: object = ..., **limits: Any) -> Any:
    return Field(default, description=description, examples=[example], **limits)


_NUMBER = WithJsonSchema({"type": "number"})

Slug = Annotated[str, AfterValidator(_slug), WithJsonSchema({"type": "string", "pattern": f"^{SLUG}$"})]
Time = Annotated[datetime, BeforeValidator(_time), WithJsonSchema({"type": "string"})]
Amount = Annotated[Decimal, Field(ge=0, le=MOST_POINTS, decimal_places=4), _NUMBER]
SignedAmount = Annotated[Decimal, Field(ge=-MOST_POINTS, le=MOST_POINTS, decimal_places=4), _NUMBER]
Percent = Annotated[Decimal, Field(ge=0, le=100, decimal_places=4), _NUMBER]
Minutes = Annotated[Decimal, Field(gt=0, le=MOST_MINUTES, decimal_places=4), _NUMBER]
Table = dict[str, Any]

_ITEMS = [{"id": "steal", "text": "Steals the second player's strategy", "points": 2}]
_RETRY = "The percentage of a part's score that each earlier attempt costs."
_START = "What rubric items add to. By default `full` if every item subtracts, and otherwise `zero`."


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class RubricItemKeys(Keys):
    id: Slug = key("What markers call the item.", "steal")
    text: str = key("What the student is told.", "Steals the second player's strategy", min_length=1)
    points: SignedAmount = key("Added to the mark, or taken from it if negative.", 2)


class RubricKeys(Keys):
    rubric: list[RubricItemKeys] = key("The items that markers tick.", _ITEMS, [], max_length=100)
    rubric_start: Literal["zero", "full"] | None = key(_START, "full", None)


class ExplainKeys(RubricKeys):
    points: Amount = key("Points for the reasoning, on top of the question's own.", 2)
    prompt: Markdown = key("What to explain.", "Why does your move win?", "")


class QuestionKeys(RubricKeys):
    id: Slug = key("Names the question in answers files and commands.", "nim")
    title: str = key("What students see. By default, the title of its type.", "Nim-sums", "", max_length=200)
    problem: str = key("The problem type.", "nim.winning-moves")
    points: Amount = key("Split over the parts.", 4)
    bonus: bool = key("Its points add to the score, and not to what that is out of.", True, False)
    prompt: Markdown = key("Your own words, above the statement.", "Recall Bouton's theorem.", "")
    options: Table | None = key("Generate an instance for each student.", {"piles": 4}, None)
    instance: Table | None = key("Give everyone this instance.", {"piles": [3, 4, 5]}, None)
    versions: Annotated[list[Table], Field(min_length=1, max_length=1000)] | None = key(
        "Give each student the one at their secret number mod the count.", [{"piles": [3, 4]}], None
    )
    same_instance_as: Slug | None = key("Ask about the position of this earlier question.", "nim", None)
    difficulty: tuple[int, int] | None = key("The least and greatest difficulty of a draw.", [14, 20], None)
    parts: Annotated[list[str], Field(min_length=1)] | None = key("Ask only these parts.", ["moves"], None)
    weights: dict[str, Amount] | None = key("Each part's share of the points.", {"moves": 3}, None)
    attempts: Annotated[int | dict[str, int], BeforeValidator(_attempts)] | None = key(
        "For each part, or a table by part. Among several parts, a choice must be named.", 2, None
    )
    retry_penalty: Percent | None = key(_RETRY, 10, None)
    mastery: Annotated[int, Field(ge=1, le=MOST_FOR_MASTERY, strict=True)] | None = key(
        "Each answer brings its solution and a new instance. This many right ones earn the points.", 5, None
    )
    exact: bool = key("Refuse rounded decimals.", True, False)
    tolerance: Annotated[Tolerance, _NUMBER] | None = key("Accept any number this near.", 0.01, None)
    explain: (
        Annotated[ExplainKeys, BeforeValidator(_points_alone, json_schema_input_type=ExplainKeys | int)]
        | None
    ) = key("Add a box for reasoning that staff mark: its points, or a table.", {"points": 2}, None)
    gate: bool = key("For a declaration: hold the assignment at 0 until it is complete.", True, False)


class SecretNumberKeys(Keys):
    digits: list[Annotated[int, Field(ge=1, le=50)]] = key(
        "Places in the student id, from 1 at the left.", [4, 5], min_length=1, max_length=9
    )


class LateStepKeys(Keys):
    after_hours: Amount = key("The step starts this long after `due`.", 24)
    percent: Percent = key("The percentage lost from then on.", 30)


class LateKeys(Keys):
    per_day: Percent | None = key("The percentage lost for each day or part of one.", 10, None)
    steps: list[LateStepKeys] | None = key("Or by steps.", [{"after_hours": 0, "percent": 10}], None)


class WindowKeys(Keys):
    section: str = key("As on the roster.", "B", min_length=1, max_length=200)
    opens: Time | None = key("By default, the assignment's.", "2030-02-02T09:00:00", None)
    due: Time | None = key("`closes` by default.", "2030-02-02T09:50:00", None)
    closes: Time | None = key("`due` by default.", "2030-02-02T09:50:00", None)


class PoolKeys(Keys):
    id: Slug = key("Names the pool in reports.", "openings")
    pick: int = key("How many of its questions each student gets.", 1, ge=1, strict=True)
    questions: list[str] = key("Their ids. They have equal points.", ["nim", "hex"], max_length=200)


class AssignmentKeys(Keys):
    """A gamegrader assignment."""

    slug: Slug = key("Names the assignment in commands and exports.", "hw1")
    title: str = key("The name that students see.", "Nim and Hex", min_length=1, max_length=200)
    category: str = key(
        "Which of the course's weights it counts under.", "Homework", "", max_length=LONGEST_CATEGORY
    )
    based_on: str | None = key("A download's revision, by which a stale copy is known.", "5d41402abc4b", None)
    intro: Markdown = key("Markdown with $maths$, images and figures.", "Show your work.", "")
    mode: Literal["online", "paper"] = key("On paper, staff enter the answers.", "paper", "online")
    opens: Time | None = key("Students see nothing before this.", "2030-01-25T09:00:00", None)
    due: Time | None = key("In the course's time zone, as all times are.", "2030-02-01T23:59:00", None)
    closes: Time | None = key("No answer is taken after this; `due` by default.", "2030-02-04T23:59:00", None)
    late: LateKeys | None = key("The penalty between `due` and `closes`.", {"per_day": 10}, None)
    window: list[WindowKeys] = key(
        "Sittings of sections that have their own times.",
        [{"section": "B", "due": "2030-02-02T09:50:00"}],
        [],
        max_length=100,
    )
    time_limit: Minutes | None = key(
        "Minutes from a student's own start. Drafts are then submitted.", 20, None
    )
    access_code: str = key("A student needs it to start.", "zugzwang", "", max_length=100)
    shuffle: bool = key("Give each student the questions in an order of their own.", True, False)
    pool: list[PoolKeys] = key(
        "Sets of questions of which each student gets only some.",
        [{"id": "openings", "pick": 1, "questions": ["nim", "hex"]}],
        [],
        max_length=100,
    )
    attempts: int = key("For each part.", 2, 3, ge=1, le=MOST_ATTEMPTS, strict=True)
    retry_penalty: Percent = key(_RETRY, 10, Decimal(0))
    feedback: Literal["immediate", "after-due", "on-release"] = key(
        "When marks show.", "after-due", "immediate"
    )
    hide_names: bool = key("Keep students' names out of the marking queue.", True, False)
    secret_number: SecretNumberKeys | None = key("What picks a student's version.", {"digits": [4, 5]}, None)
    question: list[QuestionKeys] = key(
        "The questions, in order.",
        [{"id": "nim", "problem": "nim.winning-moves", "points": 4}],
        min_length=1,
        max_length=200,
    )
