"""The filters and functions that every template has."""

import re
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from uuid import uuid4
from zoneinfo import ZoneInfo

from flask import Flask, g
from markupsafe import Markup, escape

from gamegrader.generators import registry
from gamegrader.generators.documents import to_html
from gamegrader.generators.documents.student_text import written_answer
from gamegrader.generators.marking import value_read
from gamegrader.grader.grading.points import exactly, show, worth
from gamegrader.grader.http.context import site
from gamegrader.grader.support.times import now
from gamegrader.grader.web.forms import sentence

_ICONS = Path(__file__).parent / "static/vendor/icons"
_UNITS = ("day", 86_400), ("hour", 3600), ("minute", 60)
_ROLES = {"student": "Student", "ta": "TA", "instructor": "Instructor"}


def install(app: Flask) -> None:
    environment = app.jinja_env
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters.update(
        points=show, worth=worth, time=time, from_now=from_now, counted=counted, sentence=sentence
    )
    environment.filters.update(value_read=value_read, type_title=registry.title, role=_ROLES.get)
    environment.filters.update(written=written, exactly=exactly, has_written_key=has_written_key)
    environment.globals.update(form_id=uuid4, icon=icon, now=now, part_title=registry.part_title)
    app.context_processor(_for_every_template)


def _for_every_template() -> dict[str, object]:
    settings = site().settings
    campus = settings.oidc_issuer and settings.oidc_name
    return {
        "who": g.get("who"),
        "errors": g.get("errors", {}),
        "has_mail": bool(settings.smtp_url),
        "signing_in": {"by_password": settings.has_passwords, "campus": campus, "help": settings.oidc_help},
    }


@cache
def icon(name: str) -> Markup:
    """One of Lucide's, for decoration beside words."""
    svg = " ".join((_ICONS / f"{name}.svg").read_text("utf-8").partition("-->")[2].split()).replace(
        "> <", "><"
    )
    return Markup(re.sub(r'class="[^"]*"', 'class="icon" aria-hidden="true"', svg, count=1))


def time(moment: datetime, timezone: str | None = None, seconds: bool = False) -> Markup:
    """In the course's zone, with the year unless it is this one."""
    local = moment.astimezone(ZoneInfo(timezone or g.who.course.timezone))
    year = "" if local.year == now().year else f" {local.year}"
    shown = f"{local:%a} {local.day} {local:%b}{year}, {local:%H:%M{':%S' if seconds else ''} %Z}"
    return Markup(f'<time datetime="{moment.astimezone(UTC).isoformat()}">{escape(shown)}</time>')


def from_now(moment: datetime) -> str:
    """Rounded down, so that nobody thinks that they have longer than they do."""
    seconds = int((moment - now()).total_seconds())
    unit, size = next((unit for unit in _UNITS if abs(seconds) >= 2 * unit[1]), _UNITS[-1])
    span = counted(abs(seconds) // size, unit) if abs(seconds) >= size else "under a minute"
    return f"in {span}" if seconds > 0 else f"{span} ago"


def has_written_key(problem: str) -> bool:
    return bool(getattr(registry.problem_types().get(problem), "key_fields", None))


def written(text: str) -> Markup:
    return Markup(to_html(written_answer(text)))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"
