"""The problem types as cards, under the headings that their plug-ins give."""

from functools import cache
from inspect import getdoc
from typing import NamedTuple

from gamegrader.generators import GalleryEntry, registry
from gamegrader.generators.plugins import load_plugins

_OTHERS = GalleryEntry("Others", position=1_000)


class Card(NamedTuple):
    name: str
    summary: str
    has_picture: bool


@cache
def cards(only_generated: bool) -> dict[str, list[Card]]:
    sections: dict[str, list[Card]] = {}
    for name, kind in sorted(registry.problem_types().items(), key=lambda item: entry(item[0]).position):
        if registry.generates(kind) or not only_generated:
            card = Card(name, (getdoc(kind) or "").partition("\n")[0], name in entry(name).pictures)
            sections.setdefault(entry(name).heading, []).append(card)
    return sections


def entry(problem: str) -> GalleryEntry:
    """The entry of the plug-in that supplies this problem type."""
    kind = registry.problem_types().get(problem)
    owners = (plugin for plugin in load_plugins() if any(member is kind for member in plugin.members))
    members = (member for plugin in owners if kind for member in plugin.members)
    return next((member for member in members if isinstance(member, GalleryEntry)), _OTHERS)
