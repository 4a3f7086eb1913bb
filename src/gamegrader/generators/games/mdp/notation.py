"""Answers that give something for each state."""

from collections.abc import Sequence
from dataclasses import dataclass

from gamegrader.generators.notation import Labelled, Value


@dataclass(frozen=True)
class ByState(Labelled[Value]):
    """`A=3`, also written `V(A)=3`, `V2(A)=3`, `V*(A)=3` or `π(A)=go`."""

    final: Sequence[str] = ()
    """States that are not asked about, but may be given their value of 0."""

    syntax = r"""
        entry: labelled(label, beside, item) | skip(state(final) beside "0|0.0")
        label: state(labels)
        state(names): "state"? named(names) | function ("_" named(names) | bracketed(named(names)))
        function: "v|u|π|pi|policy" ("_|^"? wrapped(drop(integer) | "*"))?
    """
    read_plain = Labelled.read_plain
