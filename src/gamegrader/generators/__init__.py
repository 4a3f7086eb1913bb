"""Problem types. With `notation` and `documents`, these names are all that a new type needs."""

from gamegrader.generators.problem import Guessable, Part, Problem, part
from gamegrader.generators.verdict import RIGHT, Verdict, mark_set, wrong

__all__ = ["RIGHT", "Guessable", "Part", "Problem", "Verdict", "mark_set", "part", "wrong"]
