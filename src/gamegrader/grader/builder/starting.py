"""What a new assignment and a new question start as. Their slugs and ids are made here."""

import re
from collections.abc import Collection
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators import Problem, registry
from gamegrader.grader.assignments.file.toml_rewriting import Values
from gamegrader.grader.builder import drafts
from gamegrader.grader.db.models import Assignment, Course
from gamegrader.grader.support.problem_types import problem_type

USUAL_POINTS = 4


def assignment(db: Session, course: Course, problem: str) -> Values:
    taken = drafts.taken_slugs(db, course)
    for title in db.scalars(select(Assignment.title).filter_by(course_id=course.id)):
        taken.update(f"hw{number}" for number in re.findall(r"^Homework (\d+)", title))
    number = next(number for number in count(1) if f"hw{number}" not in taken)
    return {"slug": f"hw{number}", "title": f"Homework {number}", "question": [_question(problem, ())]}


def with_question(
    db: Session, course: Course, document: Values, problem: str, copy_of: str = ""
) -> tuple[Values, str]:
    """The draft's values with one more question, and its id. A copy goes after its original."""
    questions, published = document["question"], drafts.published_as(db, course, document.get("slug"))
    # The id of a question that was removed still holds its students' work.
    taken = [
        *(one["id"] for one in questions),
        *(one.slug for one in (published.all_questions if published else ())),
    ]
    new, place = _question(problem, {name.lower() for name in taken}), len(questions)
    for number, original in enumerate(questions, 1):
        if original["id"] == copy_of:
            new, place = original | {"id": new["id"]}, number
    return document | {"question": [*questions[:place], new, *questions[place:]]}, new["id"]


def example(kind: type[Problem]) -> Values:
    """The shortest of a written type's examples, and if possible one with no LaTeX to read."""
    written = min(kind.examples, key=lambda one: ("$" in str(one), len(str(one))), default=None)
    return (
        kind.model_validate(written).model_dump(mode="json", exclude_defaults=True, exclude_none=True)
        if written
        else {}
    )


def _question(problem: str, taken: Collection[str]) -> Values:
    kind, stem = problem_type(problem), problem.rpartition(".")[2]
    name = next(name for name in (f"{stem}{n if n > 1 else ''}" for n in count(1)) if name not in taken)
    question: Values = {"id": name, "problem": problem, "points": 0 if kind.is_declaration else USUAL_POINTS}
    return question if registry.generates(kind) else question | {"instance": example(kind)}
