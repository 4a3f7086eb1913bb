"""Problem types. With `notation` and `documents`, these names are all that a new type needs."""

from gamegrader.generators.problem import Guessable, Part, Problem, part
from gamegrader.generators.verdict import FOLLOW_THROUGH, RIGHT, Verdict, mark_set, table_score, wrong

__all__ = [
    "FOLLOW_THROUGH",
    "RIGHT",
    "Guessable",
    "Part",
    "Problem",
    "Verdict",
    "mark_set",
    "part",
    "table_score",
    "wrong",
]
