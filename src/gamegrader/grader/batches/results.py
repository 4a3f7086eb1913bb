"""What staff are told about each answer that they entered."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from gamegrader.generators.documents import to_text
from gamegrader.generators.documents.blocks import from_json
from gamegrader.grader.gradebook import explaining, rules
from gamegrader.grader.gradebook.facts import Marked, Policy
from gamegrader.grader.gradebook.points import show
from gamegrader.grader.gradebook.rules import Grade, Judged, PartGrade
from gamegrader.grader.submissions.models import Answer


def of_answer(answer: Answer, question_id: int, policy: Policy, grade: Grade) -> dict[str, Any]:
    worth = policy.questions[question_id].worth[answer.part]
    graded, mark = grade.parts[question_id, answer.part], answer.marks[-1]
    judged = next((one for one in graded.judged if one.attempt.id == answer.id), None)
    is_own_mark = not judged or isinstance(judged.basis, Marked)
    return {
        "status": judged.status if judged else mark.status,
        "points": str(worth * judged.score if judged else 0),
        "read_as": answer.read_as,
        "feedback": to_text(from_json(mark.feedback)) if is_own_mark else "",
        "code": mark.code,
        "notes": list(_notes(judged, graded, worth)),
    }


def _notes(judged: Judged | None, graded: PartGrade, worth: Fraction) -> Iterator[str]:
    if judged:
        yield from explaining.of_attempt(judged)
    else:
        yield "A reissue or a voiding has since set it aside."
    if graded.ruling:
        yield "A score set by staff counts in its place."
    elif hidden := rules.hidden_attempt(graded):
        yield f"This hides the student's own attempt, which earned {show(worth * hidden)}."
