"""Answers that give something for each state."""

from gamegrader.generators.notation import Labelled, Value


class ByState(Labelled[Value]):
    """`A=3`, also written `V(A)=3`, `V2(A)=3`, `V*(A)=3` or `π(A)=go`."""

    syntax = r"""
        label: "state"? named(labels) | function bracketed(named(labels))
        function: "v|u|π|pi|policy" ("_|^"? wrapped(drop(integer) | "*"))?
    """
    read_plain = Labelled.read_plain
