"""Model answers. They are cached by instance and by the version of its type."""

from collections.abc import Iterable, Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators.marking import model_answer
from gamegrader.generators.registry import problem_types
from gamegrader.grader import tables
from gamegrader.grader.assignments import service
from gamegrader.grader.assignments.models import AnswerKey, Assignment, Instance
from gamegrader.grader.courses import service as courses
from gamegrader.grader.errors import Conflict

FINGERPRINTS_A_QUERY = 5000


def cached(db: Session, instances: Iterable[Instance]) -> dict[str, dict[str, str]]:
    """By fingerprint and part, without keys that an older solver made."""
    types = problem_types()
    versions = {i.fingerprint: getattr(types.get(i.question.problem), "version", None) for i in instances}
    keys: dict[str, dict[str, str]] = {fingerprint: {} for fingerprint in versions}
    fingerprints = list(versions)
    for start in range(0, len(fingerprints), FINGERPRINTS_A_QUERY):
        some = fingerprints[start : start + FINGERPRINTS_A_QUERY]
        for key in db.scalars(select(AnswerKey).where(AnswerKey.fingerprint.in_(some))):
            if key.problem_version == versions[key.fingerprint]:
                keys[key.fingerprint][key.part] = key.text
    return keys


def as_csv(db: Session, assignment: Assignment, may_solve: bool) -> str:
    """Every student's model answers, as an answers file."""
    instances = service.instances(db, assignment.questions)
    keys = cached(db, instances.values())
    columns = [(question, part) for question in assignment.questions for part in question.weights]

    def cells(member_id: int) -> Iterator[str]:
        for question, part in columns:
            if not (instance := instances.get((question.id, member_id))):
                raise Conflict("instances for new students are still being made; ask again shortly")
            if part not in keys[instance.fingerprint] and not may_solve:
                raise Conflict(
                    "an upgrade changed a solver; `gamegrader assignment key` solves the keys again"
                )
            yield keys[instance.fingerprint].get(part) or model_answer(instance.load(), part)

    students = db.scalars(courses.students(assignment.course)).all()
    header = ["student_id", *(f"{question.slug}.{part}" for question, part in columns)]
    return tables.write([header, *([student.student_id, *cells(student.id)] for student in students)])
