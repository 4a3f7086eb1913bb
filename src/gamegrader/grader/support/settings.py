"""Settings, from environment variables that start with `GAMEGRADER_`."""

import os
import re
from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError, model_validator

from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.process_pool import cores

PREFIX = "GAMEGRADER_"
# By default. More could use up the 100 connections that PostgreSQL usually allows.
MOST_WEB_PROCESSES = 16
_CAMPUS_NEEDS = "oidc_issuer", "oidc_client_id", "oidc_client_secret"


def is_private_transport(url: str) -> bool:
    """Whether it is https, or stays on this machine."""
    return bool(re.match(r"https://[^/\s]|http://(127\.0\.0\.1|localhost|\[::1\])(:\d+)?(/|$)", url))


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
    passwords: Literal["on", "off"] = "on"
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = Field(None, repr=False)
    oidc_claim: str = "email"
    oidc_match: Literal["email", "username", "student_id"] = "email"
    oidc_staff_claim: str | None = None
    oidc_scopes: str = "openid email profile"
    oidc_name: str = "your campus account"
    oidc_help: str | None = None

    @model_validator(mode="after")
    def _check_campus_sign_in(self) -> Self:
        fields = {name: field for name, field in type(self).model_fields.items() if name.startswith("oidc_")}
        given = [
            f"{_variable(name)} is set" for name in fields if getattr(self, name) != fields[name].default
        ]
        if not self.has_passwords:
            given.append(f"{_variable('passwords')} is off")
        if given and (missing := [_variable(name) for name in _CAMPUS_NEEDS if not getattr(self, name)]):
            raise Refusal(f"{given[0]}, so campus sign-in also needs {' and '.join(missing)}")
        if (issuer := self.oidc_issuer) and (
            not is_private_transport(issuer) or re.search(r"[\s?#@]|/\.well-known/", issuer)
        ):
            raise Refusal(
                f"{_variable('oidc_issuer')}: give the provider's https address, without /.well-known/…"
            )
        if "openid" not in self.oidc_scopes.split():
            raise Refusal(f"{_variable('oidc_scopes')}: separate them with spaces, and include openid")
        if self.oidc_claim == "email" and self.oidc_match != "email":
            raise Refusal(f"{_variable('oidc_claim')}: name the claim that holds the {self.oidc_match}")
        return self

    @classmethod
    def from_environment(cls) -> Self:
        given = {name: value for name in cls.model_fields if (value := os.environ.get(_variable(name)))}
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            raise Refusal(f"{_variable(str(first['loc'][0]))}: {first['msg']}") from None

    @property
    def is_secure(self) -> bool:
        return self.base_url.startswith("https")

    @property
    def has_passwords(self) -> bool:
        return self.passwords == "on"

    @property
    def staff_claim(self) -> str:
        """Staff have only an email address, whatever students are matched by."""
        return self.oidc_staff_claim or (self.oidc_claim if self.oidc_match == "email" else "email")

    @property
    def sender(self) -> str:
        return self.mail_from or f"gamegrader@{urlsplit(self.base_url).hostname}"

    def as_environment(self) -> dict[str, str]:
        return {_variable(name): "" if value is None else str(value) for name, value in self}


def _variable(name: str) -> str:
    return PREFIX + name.upper()
