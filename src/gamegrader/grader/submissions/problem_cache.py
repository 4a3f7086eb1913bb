"""An instance as it is asked. It never changes, so a process keeps those that it has lately built."""

from functools import cached_property, lru_cache
from typing import Any

from gamegrader.generators import Part, Problem
from gamegrader.generators.documents import parse_markdown
from gamegrader.grader.db.models import Instance, Question
from gamegrader.grader.submissions.views import Rendered

MOST_KEPT = 6000


class Posed:
    def __init__(self, question: Question, problem: Problem) -> None:
        self.question, self.problem = question, problem
        self.parts: dict[str, Part[Any]] = {name: problem.ask(name) for name in question.part_points}

    @cached_property
    def statement(self) -> Rendered:
        return Rendered.of(
            [*parse_markdown(self.question.prompt), *self.problem.statement()], self.question.assignment
        )

    @cached_property
    def prompts(self) -> dict[str, Rendered]:
        return {
            name: _prose(self.question, self.question.prompt_of(self.problem, name)) for name in self.parts
        }


_kept: dict[tuple[Question, str], Posed] = {}


def posed(instance: Instance) -> Posed:
    """A changed assignment has new `Question` objects, so nothing stale is found."""
    key = instance.question, instance.fingerprint
    if not (found := _kept.get(key)):
        if len(_kept) >= MOST_KEPT:
            _kept.clear()
        found = _kept[key] = Posed(instance.question, instance.load())
    return found


@lru_cache(maxsize=1000)
def _prose(question: Question, text: str) -> Rendered:
    return Rendered.of(parse_markdown(text), question.assignment)
