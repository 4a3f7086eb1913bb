"""Problem types. With `notation` and `documents`, these names are all that a new type needs."""

from gamegrader.generators.budget import until_over_budget, within_budget
from gamegrader.generators.fields import ExactNumber, Name, distinct_names, exact_number, stored_number
from gamegrader.generators.gallery import GalleryEntry, Illustration
from gamegrader.generators.hints import FormHints, Hint
from gamegrader.generators.markers import by_element, by_entry, by_key, wrong_entries
from gamegrader.generators.mistakes import MistakenAnswers, NamedMistake, diagnose
from gamegrader.generators.practice import PracticeGame
from gamegrader.generators.problem import Guessable, Part, Problem, StoredField, part
from gamegrader.generators.verdict import FOLLOW_THROUGH, RIGHT, Verdict, mark_set, table_score, wrong

__all__ = [
    "FOLLOW_THROUGH",
    "RIGHT",
    "ExactNumber",
    "FormHints",
    "GalleryEntry",
    "Guessable",
    "Hint",
    "Illustration",
    "MistakenAnswers",
    "Name",
    "NamedMistake",
    "Part",
    "PracticeGame",
    "Problem",
    "StoredField",
    "Verdict",
    "by_element",
    "by_entry",
    "by_key",
    "diagnose",
    "distinct_names",
    "exact_number",
    "mark_set",
    "part",
    "stored_number",
    "table_score",
    "until_over_budget",
    "within_budget",
    "wrong",
    "wrong_entries",
]
