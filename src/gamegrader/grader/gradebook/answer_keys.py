"""Model answers. They are cached by instance and by the version of its type."""

from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators.marking import model_answer
from gamegrader.generators.registry import problem_types
from gamegrader.grader.assignments import service
from gamegrader.grader.assignments.snapshots import (
    InstanceSnapshot,
)
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.models import AnswerKey, Assignment, Instance
from gamegrader.grader.db.prepared import Among, Prepared
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Ruling
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import Conflict

_KEYS = Prepared(
    select(AnswerKey.fingerprint, AnswerKey.problem_version, AnswerKey.part, AnswerKey.text).where(
        Among(AnswerKey.fingerprint, "fingerprints")
    )
)


def cached(db: Session, instances: Iterable[Instance | InstanceSnapshot]) -> dict[str, dict[str, str]]:
    """By fingerprint and part, without keys that an older solver made."""
    types = problem_types()
    versions = {i.fingerprint: getattr(types.get(i.question.problem), "version", None) for i in instances}
    keys: dict[str, dict[str, str]] = {fingerprint: {} for fingerprint in versions}
    for fingerprint, version, part, text in _KEYS.rows(db, fingerprints=list(versions)):
        if version == versions[fingerprint]:
            keys[fingerprint][part] = text
    return keys


def store(db: Session, solved: Mapping[tuple[str, int, str], str]) -> None:
    # In one order everywhere, so that two transactions cannot each wait for the other's key.
    columns = "fingerprint", "problem_version", "part", "text"
    rows = [dict(zip(columns, (*names, text), strict=True)) for names, text in sorted(solved.items())]
    insert_if_absent(db, AnswerKey, rows)


def corrected(rulings: Iterable[Ruling], instance: Instance | InstanceSnapshot) -> dict[str, object]:
    """The fields of the key as staff have corrected them; empty if they have not."""
    correction = rules.key_in_force(rulings, instance.question_id, instance.content)
    return dict(correction.details["key"]) if correction else {}


def as_csv(db: Session, assignment: Assignment, may_solve: bool) -> str:
    """Every student's model answers as an answers file, without mastery questions and what staff mark."""
    instances, rulings = service.instances(db, assignment.questions), loading.rulings(db, assignment.id)
    keys = cached(db, instances.values())
    questions, policy = assignment.questions, loading.policy_without_hand_marks(db, assignment)
    columns = [(q, part) for q in questions if not q.mastery for part in q.weights if part not in q.rubrics]

    def cells(member_id: int) -> Iterator[str]:
        if not policy.has_all({q.id for q in questions if (q.id, member_id) in instances}):
            raise Conflict("instances for new students are still being made; ask again shortly")
        for question, part in columns:
            if not (instance := instances.get((question.id, member_id))):
                yield ""
                continue
            key_fields = corrected(rulings, instance)
            if part in keys[instance.fingerprint] and not key_fields:
                yield keys[instance.fingerprint][part]
            elif may_solve or key_fields:
                yield model_answer(instance.load(key_fields), part)
            else:
                raise Conflict(
                    "an upgrade changed a solver; `gamegrader assignment key` solves the keys again"
                )

    students = db.scalars(courses.students(assignment.course)).all()
    header = ["student_id", *(f"{question.slug}.{part}" for question, part in columns)]
    return tables.write([header, *([student.student_id, *cells(student.id)] for student in students)])
