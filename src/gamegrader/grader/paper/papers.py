"""What one paper, marker's copy or feedback file says. This runs in a pool of processes."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from gamegrader.generators import Problem
from gamegrader.generators.code.program import Program
from gamegrader.generators.documents import Document, parse_markdown
from gamegrader.generators.documents.blocks import from_json
from gamegrader.generators.marking import model_answer
from gamegrader.generators.notation import Prose
from gamegrader.generators.notation.base import Precision
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.paper.nodes import Node, node, of_document
from gamegrader.grader.paper.typesetting import Typeset, typeset
from gamegrader.grader.support.problem_types import problem_type

# In millimetres.
LINE, LINES, ESSAY, PROGRAM, WORKING = 15, 40, 85, 110, 35


class Marked(NamedTuple):
    """A part as its student's feedback shows it."""

    answer: str
    points: str
    remarks: Sequence[str]
    """The verdict first."""
    feedback: list[Any]


class Asked(NamedTuple):
    slug: str
    problem: str
    prompt: str
    explain_prompt: str
    precision: Precision
    points: str
    worth: Mapping[str, str]
    rubrics: Mapping[str, Sequence[str]]
    data: Mapping[str, Any] = {}
    keys: Mapping[str, str] | None = None
    """For a marker's copy: those that are known. The rest are solved."""
    marked: Mapping[str, Marked] | None = None


class Style(NamedTuple):
    title: str
    course: str
    intro: str
    stamp: str
    size: str
    folder: str
    images: Mapping[str, str]
    is_two_sided: bool


class Paper(NamedTuple):
    code: str
    """A student id, or the code of a spare."""
    name: str
    fields: Sequence[tuple[str, str]]
    """An empty value is a line to write on."""
    questions: Sequence[Asked]
    notes: Sequence[str] = ()


def make(style: Style, paper: Paper) -> Typeset:
    body = [
        *(node("paragraph", note) for note in paper.notes),
        *of_document(parse_markdown(style.intro), style.images),
    ]
    for number, asked in enumerate(paper.questions, 1):
        body += _Question(style, asked).nodes(number)
    heading = {name: getattr(style, name) for name in ("title", "course", "stamp", "size")}
    whose = ", ".join(filter(None, [paper.name, paper.code]))
    own = {"whose": whose, "code": paper.code, "fields": paper.fields, "body": body}
    return typeset(heading | own | {"even": style.is_two_sided}, style.folder)


class _Question:
    def __init__(self, style: Style, asked: Asked) -> None:
        self.style, self.asked = style, asked
        self.problem: Problem = problem_type(asked.problem).model_validate(asked.data)

    def nodes(self, number: int) -> Iterator[Node]:
        asked, problem = self.asked, self.problem
        parts = (self._part(place, name) for place, name in enumerate(asked.worth))
        statement = self._set([*parse_markdown(asked.prompt), *problem.statement()])
        yield node("question", [*statement, *parts], title=f"{number}. {asked.slug}", points=asked.points)
        if asked.keys is not None and not problem.is_declaration:
            yield node("heading", "Solution")
            yield self._set(problem.solution())
        elif asked.marked is None and not (problem.key_fields or problem.is_declaration):
            yield node("room", "", height=WORKING)

    def _part(self, place: int, name: str) -> Node:
        asked, part = self.asked, self.problem.ask(name)
        prompt = asked.explain_prompt if name == EXPLAIN and asked.explain_prompt else part.prompt
        is_blank, is_prose = asked.keys is None and asked.marked is None, isinstance(part.notation, Prose)
        room = ESSAY if name in asked.rubrics else LINES if part.notation.multiline else LINE
        room = PROGRAM if isinstance(part.notation, Program) else room
        form = "" if is_prose else f"Write {part.notation.with_precision(asked.precision).form}."
        return node(
            "part",
            self._set(parse_markdown(prompt)),
            label=f"({ascii_lowercase[place % 26]})" if len(asked.worth) > 1 else "",
            points=asked.marked[name].points if asked.marked else asked.worth[name],
            room=(LINE if self.problem.is_declaration else room) if is_blank else None,
            form=form if is_blank else "",
            column=f"{asked.slug}.{name}",
            answer=[] if is_blank else list(self._marked(name) if asked.marked else self._key(name)),
        )

    def _key(self, name: str) -> Iterator[Node]:
        if name in self.asked.rubrics:
            yield node("bullet_list", list(self.asked.rubrics[name]), start=1)
        elif not self.problem.is_declaration:
            yield node("code", (self.asked.keys or {}).get(name) or model_answer(self.problem, name))

    def _marked(self, name: str) -> Iterator[Node]:
        answer, _, (verdict, *remarks), feedback = (self.asked.marked or {})[name]
        yield node("code", answer) if answer else []
        yield node("paragraph", node("strong", verdict))
        yield from (node("paragraph", remark) for remark in remarks)
        yield self._set(from_json(feedback))

    def _set(self, document: Document) -> list[Node]:
        return of_document(document, self.style.images)
