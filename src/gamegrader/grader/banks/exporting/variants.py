"""Drawing a question's variants as publishing would for a class, with no course."""

from dataclasses import replace

from gamegrader.generators.conformance.samples import Sample
from gamegrader.grader.assignments.allocation import AllocationRequest
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.assignments.generation import SolvedInstance
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import Member, Question
from gamegrader.grader.publishing import service
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.support.process_pool import Mapper

MOST_VARIANTS = 1000
_PLACES = len(str(MOST_VARIANTS))


def draw(
    file: AssignmentFile, count: int, secret: str, progress: Progress, mapper: Mapper
) -> list[tuple[Question, list[Sample]]]:
    """Up to `count` of each question, with no repeats. Those that share a position have it at one index."""
    # Their secret numbers count up from 0, so that written versions take turns.
    ids = [f"{number:0{_PLACES}}" for number in range(count)]
    students = [Member(id=number, student_id=name, student_key=name) for number, name in enumerate(ids)]
    numbered = replace(file, settings=file.settings | {"secret_digits": list(range(1, _PLACES + 1))})
    questions = [Question(**columns | {"mastery": None}) for columns in file.questions]
    requests = [AllocationRequest(question, students) for question in questions]
    allocations = service.allocate(numbered, secret, requests, progress, mapper)
    kept, drawn = dict[str, list[int]](), []
    for question in questions:
        solved = [allocations[question.slug].instances[student.id].solved for student in students]
        kept[question.slug] = kept.get(question.owner) or _distinct(question, solved)
        read = problem_type(question.problem).model_validate
        variants = [
            Sample(read(solved[at].data), solved[at].keys, question.precision) for at in kept[question.slug]
        ]
        drawn.append((question, variants))
    return drawn


def _distinct(question: Question, solved: list[SolvedInstance]) -> list[int]:
    """A written question's shuffles count as different, since a platform cannot shuffle lettered choices."""
    first: dict[str, int] = {}
    for index, instance in enumerate(solved):
        first.setdefault(instance.fingerprint if question.versions else instance.likeness, index)
    return list(first.values())
