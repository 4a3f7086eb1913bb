"""What the builder's forms need to know of a type's fields, beyond their JSON Schema."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Hint(NamedTuple):
    label: str = ""
    help: str | None = None
    """In place of the field's description, which is written for the assignment file."""
    control: str = ""
    """In place of the control that the field's type suggests."""
    choices: Mapping[str, str] = {}
    """The words for each value of a `Literal`, or for each key of a table."""
    item: str = ""
    """What one row of a list is called."""
    advanced: bool = False
    when: Mapping[str, Sequence[object]] = {}
    """The field matters only while one of these others has one of its listed values."""
    settings: Mapping[str, Any] = {}
    """For the control."""


class FormHints(dict[str, Hint]):
    """A plug-in assigns one to any global name.

    A key is a field, as `size` or `threats.move`. Written `options.size`, it is for the option alone, and
    written `hex.pairing:size`, for one type alone.
    """

    def of(self, problem: str, path: str) -> Hint:
        """The most specific hint for a field, whose path starts with `options.` if it is an option."""
        names = path, path.removeprefix("options.")
        keys = (key for name in names for key in (f"{problem}:{name}", name))
        return next((self[key] for key in keys if key in self), Hint())
