"""The base class of the three reports, and their helpers for tables and numbers."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from gamegrader.generators.documents import Document, Table, to_svg
from gamegrader.grader.db.models import Question
from gamegrader.grader.files.downloads import File
from gamegrader.grader.insight.charts import Charts


class Report(BaseModel):
    assignment: str
    students: int
    titles: dict[str, str] = Field({}, description="The title of each question and `question.part`, by id.")

    @abstractmethod
    def document(self, with_ids: bool = False) -> Document:
        """The report as prose and tables. Commands take ids, so the terminal shows them in place of titles.

        People's text goes only in cells and in `Writing`, which are never Markdown.
        """

    def name(self, id: str, with_ids: bool = False) -> str:
        return id if with_ids else self.titles.get(id, id)

    @abstractmethod
    def charts(self) -> Charts: ...

    def svg(self) -> File:
        # A file has no page to take its colours from.
        picture = to_svg(self.charts()).replace("><", '><rect width="100%" height="100%" fill="white"/><', 1)
        return File(f"{self.assignment}-{type(self).__name__.lower()}.svg", "image/svg+xml", picture.encode())


def titles(questions: Iterable[Question]) -> dict[str, str]:
    found = {}
    for question in questions:
        found[question.slug] = question.heading
        found |= {question.pool: f"The pool “{question.pool}”"} if question.pool else {}
        found |= {f"{question.slug}.{part}": question.heading_of(part) for part in question.part_points}
    return found


def table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Table:
    return Table(header=header, rows=[list(map(str, row)) for row in rows])


def percent(share: float) -> str:
    return f"{share:.0%}"


def one_in(chance: float) -> str:
    """A probability as “1 in N”, to two figures."""
    if chance < 1e-9:
        return "under 1 in a billion"
    return "likely" if chance > 0.5 else f"1 in {float(f'{1 / chance:.2g}'):,.0f}"
