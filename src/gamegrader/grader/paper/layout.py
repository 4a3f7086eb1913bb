"""Laying out one paper, marker's copy or feedback file. This runs in a pool of processes."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from gamegrader.generators import Problem, registry
from gamegrader.generators.code.program import Program
from gamegrader.generators.documents import Document, parse_markdown
from gamegrader.generators.documents.blocks import from_json
from gamegrader.generators.documents.student_text import written_answer
from gamegrader.generators.marking import model_answer
from gamegrader.generators.notation import Prose
from gamegrader.generators.notation.base import Precision
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.paper.nodes import Node, code, node, of_document
from gamegrader.grader.paper.typesetting import Typeset, typeset
from gamegrader.grader.support.problem_types import problem_type

# In millimetres.
LINE, LINES, ESSAY, PROGRAM, WORKING = 15, 40, 85, 110, 35


class PartFeedback(NamedTuple):
    """A part as its student's feedback shows it."""

    answer: str
    points: str
    remarks: Sequence[str]
    """The verdict first."""
    feedback: list[Any]
    comment: str = ""


class PaperQuestion(NamedTuple):
    """A question as it is printed. `data` is the instance; `results` is set only in a feedback file."""

    slug: str
    title: str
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
    results: Mapping[str, PartFeedback] | None = None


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
    questions: Sequence[PaperQuestion]
    notes: Sequence[str] = ()


def make(style: Style, paper: Paper) -> Typeset:
    body = [node("paragraph", note) for note in paper.notes] + of_document(
        parse_markdown(style.intro), style.images
    )
    for number, question in enumerate(paper.questions, 1):
        body += _QuestionLayout(style, question).nodes(number)
    heading = {name: getattr(style, name) for name in ("title", "course", "stamp", "size")}
    whose = ", ".join(filter(None, [paper.name, paper.code]))
    student = {"whose": whose, "code": paper.code, "fields": paper.fields, "body": body}
    return typeset(heading | student | {"even": style.is_two_sided}, style.folder)


class _QuestionLayout:
    def __init__(self, style: Style, question: PaperQuestion) -> None:
        self.style, self.question = style, question
        self.problem: Problem = problem_type(question.problem).model_validate(question.data)

    def nodes(self, number: int) -> Iterator[Node]:
        question, problem = self.question, self.problem
        parts = (self._part(index, name) for index, name in enumerate(question.worth))
        statement = self._nodes([*parse_markdown(question.prompt), *problem.statement()])
        title = f"{number}. {question.title}"
        yield node("question", [*statement, *parts], title=title, points=question.points)
        if question.keys is not None and not problem.is_declaration:
            yield node("heading", "Solution")
            yield self._nodes(problem.solution())
        elif question.results is None and not (problem.key_fields or problem.is_declaration):
            yield node("room", "", height=WORKING)

    def _part(self, index: int, name: str) -> Node:
        question, part = self.question, self.problem.ask(name)
        prompt = question.explain_prompt if name == EXPLAIN and question.explain_prompt else part.prompt
        is_blank = question.keys is None and question.results is None
        is_prose = isinstance(part.notation, Prose)
        room = ESSAY if name in question.rubrics else LINES if part.notation.multiline else LINE
        room = PROGRAM if isinstance(part.notation, Program) else room
        form = "" if is_prose else f"Write {part.notation.with_precision(question.precision).form}."
        label = f"({ascii_lowercase[index % 26]}) {registry.part_title(question.problem, name)}"
        # Only staff need to know where in the template an answer is typed.
        column = f"{question.slug}.{name}{':points' if name in question.rubrics else ''}"
        return node(
            "part",
            self._nodes(parse_markdown(prompt)),
            label=label if len(question.worth) > 1 else "",
            points=question.results[name].points if question.results else question.worth[name],
            room=(LINE if self.problem.is_declaration else room) if is_blank else None,
            form=form if is_blank else "",
            column="" if question.keys is None else f"Column {column}",
            answer=[] if is_blank else list(self._feedback(name) if question.results else self._key(name)),
        )

    def _key(self, name: str) -> Iterator[Node]:
        if name in self.question.rubrics:
            items = [self._nodes(written_answer(item)) for item in self.question.rubrics[name]]
            yield node("bullet_list", items, start=1)
        elif not self.problem.is_declaration:
            yield code((self.question.keys or {}).get(name) or model_answer(self.problem, name))

    def _feedback(self, name: str) -> Iterator[Node]:
        answer, _, (verdict, *remarks), feedback, comment = (self.question.results or {})[name]
        if isinstance(self.problem.ask(name).notation, Prose):
            yield node("blockquote", self._nodes(written_answer(answer))) if answer else []
        elif answer:
            yield code(answer)
        yield node("paragraph", node("strong", verdict))
        yield from (self._nodes(written_answer(remark)) for remark in (*remarks, comment))
        yield self._nodes(from_json(feedback))

    def _nodes(self, document: Document) -> list[Node]:
        return of_document(document, self.style.images)
