"""The keys of an assignment file."""

import re
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from gamegrader.grader.courses.service import SLUG, SLUG_RULE
from gamegrader.grader.lines import Tolerance

MOST_ATTEMPTS = 1000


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


Slug = Annotated[str, AfterValidator(_slug)]
Time = Annotated[datetime, BeforeValidator(_time)]
Amount = Annotated[Decimal, Field(ge=0, le=10_000, decimal_places=4)]
Table = dict[str, Any]


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class QuestionKeys(Keys):
    id: Slug
    problem: str
    points: Amount
    prompt: str = ""
    options: Table | None = None
    instance: Table | None = None
    versions: Annotated[list[Table], Field(min_length=1, max_length=1000)] | None = None
    difficulty: tuple[int, int] | None = None
    parts: Annotated[list[str], Field(min_length=1)] | None = None
    weights: dict[str, Amount] | None = None
    attempts: Annotated[int | dict[str, int], BeforeValidator(_attempts)] | None = None
    exact: bool = False
    tolerance: Tolerance | None = None


class SecretNumberKeys(Keys):
    digits: list[Annotated[int, Field(ge=1, le=50)]] = Field(min_length=1, max_length=9)


class AssignmentKeys(Keys):
    slug: Slug
    title: str = Field(min_length=1, max_length=200)
    intro: str = ""
    opens: Time | None = None
    due: Time | None = None
    closes: Time | None = None
    attempts: int = Field(3, ge=1, le=MOST_ATTEMPTS, strict=True)
    feedback: Literal["immediate", "after-due", "on-release"] = "immediate"
    secret_number: SecretNumberKeys | None = None
    question: list[QuestionKeys] = Field(min_length=1, max_length=200)
