"""Settings, from environment variables that start with `GAMEGRADER_`."""

import os
from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.process_pool import cores

PREFIX = "GAMEGRADER_"
# By default. More could use up the 100 connections that PostgreSQL usually allows.
MOST_WEB_PROCESSES = 16


class Settings(BaseModel, frozen=True):
    home: Path = Path("~/.gamegrader")
    database_url: str | None = Field(None, pattern=r"^postgres(ql)?(\+psycopg)?://")
    redis_url: str | None = Field(None, pattern=r"^rediss?://")
    base_url: str = Field("http://127.0.0.1:8000", pattern=r"^https?://[^/\s]+/?$")
    smtp_url: str | None = Field(None, pattern=r"^smtps?://[^/\s]+/?$")
    smtp_certificate: Path | None = None
    mail_from: str | None = Field(None, pattern=r"^[^\r\n]+@[^\r\n]+$")
    proxy: str | None = Field(None, pattern=r"^([\d.]+|[\da-f:]+|\*)$")
    metrics_token: str | None = Field(None, min_length=16)
    log_level: Literal["info", "warning", "error"] = "info"
    web_processes: int = Field(default_factory=lambda: min(cores(), MOST_WEB_PROCESSES), ge=1, le=256)
    workers: int = Field(2, ge=1, le=256)
    lease_seconds: float = Field(30, gt=0, le=3600)
    time_limit_seconds: float = Field(120, gt=0, le=86400)

    @classmethod
    def from_environment(cls) -> Self:
        given = {name: value for name in cls.model_fields if (value := os.environ.get(PREFIX + name.upper()))}
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            raise Refusal(f"{PREFIX}{str(first['loc'][0]).upper()}: {first['msg']}") from None

    @property
    def is_secure(self) -> bool:
        return self.base_url.startswith("https")

    @property
    def sender(self) -> str:
        return self.mail_from or f"gamegrader@{urlsplit(self.base_url).hostname}"

    def as_environment(self) -> dict[str, str]:
        return {PREFIX + name.upper(): "" if value is None else str(value) for name, value in self}
