"""A print run, and the parts of a page that papers and feedback files share."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import Assignment, Blob, Member, Question, StoredFile
from gamegrader.grader.files.downloads import File
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Policy
from gamegrader.grader.grading.points import show, worth
from gamegrader.grader.paper import typesetting
from gamegrader.grader.paper.layout import Paper, PaperQuestion, Style, make
from gamegrader.grader.paper.typesetting import Typeset
from gamegrader.grader.support.process_pool import Mapper

Size = Literal["a4", "letter"]

MOST_NAMED = 3
LONGEST_STEM = 60
_PRINTABLE = {"image/png": "png", "image/jpeg": "jpg", "image/svg+xml": "svg"}


@dataclass
class PrintRun:
    """A print run: a PDF for each student, and the temporary files that make them."""

    images: Path
    """A folder for the images that the assignment names, since Typst reads those from files."""
    pdfs: zipfile.ZipFile
    name: str = ""
    warnings: list[str] = field(default_factory=list)

    def render(
        self,
        style: Style,
        papers: Sequence[Paper],
        progress: Progress,
        mapper: Mapper,
        suffix: str = "",
        keep: Callable[[Typeset], None] = lambda _: None,
    ) -> None:
        """Adds a PDF for each paper."""
        characters, stems = set[str](), set[str]()
        for paper, typeset in zip(papers, mapper(partial(make, style), papers), strict=True):
            keep(typeset)
            characters |= typeset.characters
            stem = re.sub(r"[^\w@.-]|^\.", "_", paper.code)[:LONGEST_STEM]
            while stem.casefold() in stems:
                stem += "_"
            stems.add(stem.casefold())
            self.pdfs.writestr(f"{stem}{suffix}.pdf", typeset.pdf)
            progress(len(stems), len(papers))
        self.warnings += _font_warnings(characters, papers)

    def write(self, file: IO[bytes], each: bool) -> None:
        """Writes one PDF or, with `each`, a zip of them."""
        if not each:
            typesetting.merge(map(self.pdfs.read, self.pdfs.namelist()), file)
            return
        with zipfile.ZipFile(file, "w") as archive:
            for name in self.pdfs.namelist():
                archive.writestr(name, self.pdfs.read(name))

    def file(self, each: bool) -> File:
        self.write(whole := io.BytesIO(), each)
        kind = "zip" if each else "pdf"
        return File(f"{self.name}.{kind}", f"application/{kind}", whole.getvalue(), self.warnings)


@contextmanager
def print_run() -> Iterator[PrintRun]:
    """Starts a print run. Its PDFs go in a file with no name, so they are gone however the process ends."""
    with TemporaryDirectory() as folder, TemporaryFile() as file, zipfile.ZipFile(file, "w") as pdfs:
        yield PrintRun(Path(folder), pdfs)


def _font_warnings(characters: set[str], papers: Sequence[Paper]) -> Iterator[str]:
    for font, missing in typesetting.missing_fonts(characters).items():
        whose = [paper.code for paper in papers if missing.intersection(paper.name)]
        where = f" in the name of {', '.join(whose[:MOST_NAMED])}" if whose else ""
        others = f" and {len(whose) - MOST_NAMED:,} more" if whose[MOST_NAMED:] else ""
        sample = "".join(sorted(missing)[:MOST_NAMED])
        yield f"“{sample}”{where}{others} prints as boxes; install the font {font}."


def style(
    db: Session, assignment: Assignment, folder: Path, size: Size, stamp: str, two_sided: bool
) -> Style:
    """The settings that all the run's pages share. It copies the assignment's images into `folder`."""
    stored = select(StoredFile.digest, StoredFile.media_type).filter_by(course_id=assignment.course_id)
    kinds = {row.digest: row.media_type for row in db.execute(stored.filter_by(member_id=None))}
    images = {}
    for name, digest in assignment.files.items():
        if extension := _PRINTABLE.get(kinds.get(digest, "")):
            images[name] = f"/{digest}.{extension}"
            (folder / f"{digest}.{extension}").write_bytes(db.get_one(Blob, digest).data)
    page = "us-letter" if size == "letter" else size
    words = assignment.title, assignment.course.title, assignment.intro
    return Style(*words, stamp, page, str(folder), images, two_sided, show(assignment.points))


def paper_question(question: Question, policy: Policy) -> PaperQuestion:
    """A question's words, points and rubrics, without anyone's instance."""
    rubrics = {}
    for part in question.rubrics:
        from_full, items = rules.rubric(policy.questions[question.id], part, policy.rulings.get(None, ()))
        lines = [f"{item.text}: {show(item.points)}" for item in items.values()]
        rubrics[part] = ["Start from full marks.", *lines] if from_full else lines
    shares = _shares(question) if len(question.part_points) > 1 else dict.fromkeys(question.part_points, "")
    words = question.slug, question.shown_title, question.problem, question.prompt, question.explain_prompt
    return PaperQuestion(
        *words, question.precision, _points(question.total_points, question.bonus), shares, rubrics
    )


def _shares(question: Question) -> dict[str, str]:
    """Each part's points or, unless they are all whole or half ones, its percentage of the question's."""
    points = question.part_points
    if all(each.denominator <= 2 for each in points.values()):
        return {part: _points(each) for part, each in points.items()}
    return {part: f"{round(100 * each / question.total_points)}%" for part, each in points.items()}


def _points(points: Fraction, is_bonus: bool = False) -> str:
    return worth(points, is_bonus) if points else ""


def student_fields(student: Member) -> list[tuple[str, str]]:
    section = [("Section", student.section)] if student.section else []
    return [("Name", student.name), ("Student id", student.student_id), *section]
