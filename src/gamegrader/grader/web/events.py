"""The entries of a course's log, in words."""

from collections.abc import Mapping

from gamegrader.generators.problem import in_words
from gamegrader.grader.courses.service import EventView

_SUBJECTS = "person", "email", "name", "platform"
MOST_LISTED = 12


def describe_event(event: EventView, titles: Mapping[str, str]) -> tuple[str, str]:
    """What happened, and its details. `titles` are those of the assignments, by slug."""
    details = {name: value for name, value in event.details.items() if value}
    slug = details.pop("assignment", None)
    subject = titles.get(slug, slug) or next((details.pop(name) for name in _SUBJECTS if name in details), "")
    lines = (f"{in_words(name)}: {_listed(value)}" for name, value in details.items())
    return f"{event.action.capitalize()}{f': {subject}' if subject else ''}", "\n".join(lines)


def _listed(value: object) -> str:
    if not isinstance(value, list):
        return str(value)
    is_of_ids = len(value) > MOST_LISTED and not any(" " in str(each) for each in value)
    return f"{len(value):,} students" if is_of_ids else "; ".join(map(str, value))
