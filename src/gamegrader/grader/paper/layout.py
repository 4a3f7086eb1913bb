"""Laying out one paper, marker's copy or feedback file. This runs in a pool of processes."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from gamegrader.generators import Problem, registry
from gamegrader.generators.code.program import Program
from gamegrader.generators.documents import Document, parse_markdown
from gamegrader.generators.documents.blocks import from_json
from gamegrader.generators.documents.student_text import written_answer
from gamegrader.generators.marking import model_answer
from gamegrader.generators.notation import Notation, Prose
from gamegrader.generators.notation.base import Precision
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.paper import bubbles, page_codes
from gamegrader.grader.paper.nodes import Node, code, node, of_document
from gamegrader.grader.paper.page_codes import PageCode
from gamegrader.grader.paper.typesetting import Typeset, measure, typeset
from gamegrader.grader.support.problem_types import problem_type

# In millimetres.
LINE, LINES, ESSAY, PROGRAM = 18, 40, 75, 110
NAME_BOX = 38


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
    """Of each part, in words."""
    rubrics: Mapping[str, Sequence[str]]
    data: Mapping[str, Any] = {}
    keys: Mapping[str, str] | None = None
    """For a marker's copy: those that are known. The rest are solved."""
    results: Mapping[str, PartFeedback] | None = None
    issued: Mapping[str, Any] = {}
    """Which instance it is, by `id` and `fingerprint`. That of a spare has no id."""


class Style(NamedTuple):
    title: str
    course: str
    intro: str
    stamp: str
    size: str
    folder: str
    images: Mapping[str, str]
    is_two_sided: bool
    points: str
    secret: str = ""
    """For papers that students write on, what their codes are made from."""
    is_rehearsal: bool = False


class Paper(NamedTuple):
    code: str
    """A student id, or the code of a spare."""
    name: str
    fields: Sequence[tuple[str, str]]
    """An empty value is a line to write on."""
    questions: Sequence[PaperQuestion]
    notes: Sequence[str] = ()
    member_id: int | None = None
    """None for a spare that is nobody's yet."""


def make(style: Style, paper: Paper) -> Typeset:
    questions = [_QuestionLayout(style, question) for question in paper.questions]
    notes = [node("paragraph", note) for note in paper.notes]
    size = page_codes.PAGE_SIZES[style.size]
    data = {
        **{name: getattr(style, name) for name in ("title", "course", "stamp", "size", "points")},
        "whose": ", ".join(filter(None, [paper.name, paper.code])),
        "code": paper.code,
        "fields": paper.fields,
        "intro": notes + of_document(parse_markdown(style.intro), style.images),
        "body": [each for number, question in enumerate(questions, 1) for each in question.nodes(number)],
        "even": style.is_two_sided,
        "page_width": size[0],
        "width": bubbles.WIDTH,
        "radius": bubbles.RADIUS,
        "scanned": None,
    }
    if not style.secret:
        return typeset(data, style.folder)
    corners = [page_codes.outline(corner, *size)[0] for corner in page_codes.CORNERS]
    data |= {
        "scanned": (corners, page_codes.SIZE, page_codes.grey_patch(size[1])),
        "total": f"{len(questions)} question{'s' * (len(questions) != 1)} for {style.points} points",
        "contents": [
            (f"{n}.", q.title, re.sub(" points?", "", q.points)) for n, q in enumerate(paper.questions, 1)
        ],
    }
    return _with_codes(
        style, paper, data, {column: a for each in questions for column, a in each.areas.items()}
    )


def _with_codes(style: Style, paper: Paper, data: dict[str, Any], areas: Mapping[str, Any]) -> Typeset:
    """A page's codes name the layout, so that is measured first. They do not change it."""
    pages, places = measure(data, style.folder)
    areas = {column: area | {"place": places[column]} for column, area in areas.items()}
    layout = {
        "pages": pages,
        "size": page_codes.PAGE_SIZES[style.size],
        "name_box": {"place": places["name"], "height": NAME_BOX},
        "areas": areas,
        "instances": {question.slug: question.issued for question in paper.questions},
    }
    code = page_codes.paper_code(style.secret, json.dumps([data, layout]).encode())
    codes = [[PageCode(code, page, c).svg() for c in page_codes.CORNERS] for page in range(1, pages + 1)]
    whose = {"member_id": paper.member_id, "spare": None if paper.member_id else paper.code}
    printed = {"code": code, "is_rehearsal": style.is_rehearsal, "layout": layout, **whose}
    return typeset(data, style.folder, codes)._replace(printed=printed)


class _QuestionLayout:
    def __init__(self, style: Style, question: PaperQuestion) -> None:
        self.style, self.question = style, question
        self.problem: Problem = problem_type(question.problem).model_validate(question.data)
        self.statement = self.problem.statement()
        self.areas: dict[str, dict[str, Any]] = {}
        """By column, what is needed to read each answer that `nodes` has laid out."""

    def nodes(self, number: int) -> Iterator[Node]:
        question = self.question
        parts = [self._part(index, name) for index, name in enumerate(question.worth)]
        # A board that is shaded straight after the statement need not be printed twice.
        first = self.problem.ask(next(iter(question.worth))).notation.shading(self.statement)
        board = first.board if first and self.style.secret and parts[0]["grid"]["picture"] else None
        is_repeated = board and board is self.statement[-1] and not getattr(board, "labels", None)
        statement = self._nodes(
            [*parse_markdown(question.prompt), *self.statement[: -1 if is_repeated else None]]
        )
        yield node(
            "question", statement, parts=parts, title=f"{number}. {question.title}", points=question.points
        )
        if question.keys is not None and not (self.style.secret or self.problem.is_declaration):
            yield node("heading", "Solution")
            yield self._nodes(self.problem.solution())

    def _part(self, index: int, name: str) -> Any:
        question, part = self.question, self.problem.ask(name)
        prompt = question.explain_prompt if name == EXPLAIN and question.explain_prompt else part.prompt
        label = f"({ascii_lowercase[index % 26]}) {registry.part_title(question.problem, name)}"
        if self.style.secret:
            inside = self._area(name, part.notation)
        else:
            # Only staff need to know where in the template an answer is typed.
            column = f"Column {question.slug}.{name}{':points' if name in question.rubrics else ''}"
            answer = list(self._feedback(name) if question.results else self._key(name))
            inside = {"room": None, "heading": "" if question.results else column, "answer": answer}
        return node(
            "part",
            self._nodes(parse_markdown(prompt)),
            label=label if len(question.worth) > 1 else "",
            points=question.results[name].points if question.results else question.worth[name],
            **inside,
        )

    def _area(self, name: str, notation: Notation[Any]) -> dict[str, Any]:
        """Bubbles to shade, or else a box to write in."""
        question, column = self.question, f"{self.question.slug}.{name}"
        if shading := notation.shading(self.statement):
            grid, picks = bubbles.Grid(shading), None
            if self.style.is_rehearsal:
                picks = bubbles.picks_for(notation, shading, self._model_answer(name))
            printed = {"printed": shading.text(picks)} if picks else {}
            self.areas[column] = {"height": grid.height, **grid.to_read(), **printed}
            return {"column": column, "room": grid.height, "grid": grid.to_print(picks)}
        room = ESSAY if name in question.rubrics else LINES if notation.multiline else LINE
        room = PROGRAM if isinstance(notation, Program) else LINE if self.problem.is_declaration else room
        form = (
            ""
            if isinstance(notation, Prose)
            else f"Write {notation.with_precision(question.precision).form}."
        )
        self.areas[column] = {"height": room}
        return {"column": column, "room": room, "grid": None, "form": form}

    def _model_answer(self, name: str) -> str:
        return (self.question.keys or {}).get(name) or model_answer(self.problem, name)

    def _key(self, name: str) -> Iterator[Node]:
        if name in self.question.rubrics:
            items = [self._nodes(written_answer(item)) for item in self.question.rubrics[name]]
            yield node("bullet_list", items, start=1)
        elif not self.problem.is_declaration:
            yield code(self._model_answer(name))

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
