"""How a plug-in's problem types appear in the gallery, where instructors and students choose one."""

from collections.abc import Mapping
from typing import NamedTuple

from gamegrader.generators.documents import Figure


class GalleryEntry(NamedTuple):
    """A plug-in assigns one to any global name. Plug-ins with the same heading share a section."""

    heading: str
    pictures: Mapping[str, Figure] = {}
    """The picture on each type's card, by the type's name."""
    position: int = 100
    """Sections are shown from the lowest position up."""
