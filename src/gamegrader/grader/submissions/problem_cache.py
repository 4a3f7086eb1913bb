"""Each process keeps the problems that it has lately built from instances, with their rendered text."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from gamegrader.generators import Part
from gamegrader.generators.documents import parse_markdown
from gamegrader.grader.assignments.snapshots import InstanceSnapshot, QuestionSnapshot
from gamegrader.grader.db.models import prompt_of
from gamegrader.grader.submissions.assignment_cache import AssignmentSnapshot
from gamegrader.grader.submissions.views import Rendered

MOST_KEPT = 6000


class CachedProblem:
    def __init__(self, assignment: AssignmentSnapshot, instance: InstanceSnapshot) -> None:
        self.assignment, self.question, self.problem = assignment, instance.question, instance.load()
        self.parts: dict[str, Part[Any]] = {
            name: self.problem.ask(name) for name in self.question.part_points
        }

    @cached_property
    def statement(self) -> Rendered:
        blocks = [*parse_markdown(self.question.prompt), *self.problem.statement()]
        return Rendered.of(blocks, self.assignment.file_addresses)

    @cached_property
    def prompts(self) -> Mapping[str, Rendered]:
        return {
            name: rendered(self.assignment, prompt_of(self.problem, name, self.question.explain_prompt))
            for name in self.parts
        }


_cache: dict[tuple[QuestionSnapshot, str], CachedProblem] = {}


def cached_problem(assignment: AssignmentSnapshot, instance: InstanceSnapshot) -> CachedProblem:
    """A changed assignment has new snapshots of its questions, so nothing stale is found."""
    key = instance.question, instance.fingerprint
    if not (problem := _cache.get(key)):
        if len(_cache) >= MOST_KEPT:
            _cache.clear()
        problem = _cache[key] = CachedProblem(assignment, instance)
    return problem


@lru_cache(maxsize=1000)
def rendered(assignment: AssignmentSnapshot, markdown: str) -> Rendered:
    return Rendered.of(parse_markdown(markdown), assignment.file_addresses)
