"""A sequence of steps, such as moves or lines to put in order."""

from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.notation.reader import Unreadable


class StepSequence(Notation[Value]):
    """Steps in turn, or each after its number. A subclass gives the rules `step`, `joiner` and `value`."""

    syntax = r"""
        steps: listed(step, joiner) | listed(numbered, never) if are_several -> in_order
        numbered: here rank(numbering | "step|move" integer ":") (step -> collected -> _only) -> as_entries
        qualifiers: "reverse|reversed|backwards|blank"
        another: step
    """

    def _only(self, steps: tuple[object, ...]) -> object:
        if steps[1:]:
            raise Unreadable("Give one step after each number.")
        return steps[0]
