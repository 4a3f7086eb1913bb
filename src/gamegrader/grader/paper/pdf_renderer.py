"""What papers and feedback files share: the assignment's own words, and the run that makes the files."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Literal, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import Assignment, Blob, Member, Question, StoredFile
from gamegrader.grader.files.downloads import File
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Policy
from gamegrader.grader.grading.points import show
from gamegrader.grader.paper import typesetting
from gamegrader.grader.paper.papers import Asked, Paper, Style, make
from gamegrader.grader.support.process_pool import Mapper

Size = Literal["a4", "letter"]

MOST_NAMED = 3
LONGEST_STEM = 60
_PRINTABLE = {"image/png": "png", "image/jpeg": "jpg", "image/svg+xml": "svg"}


class Workspace(NamedTuple):
    """Where a run keeps its files."""

    images: Path
    """A folder for the images that the assignment names, since Typst reads those from files."""
    pdfs: zipfile.ZipFile


@contextmanager
def workspace() -> Iterator[Workspace]:
    """The PDFs go in a file with no name, so they are gone however the process ends."""
    with TemporaryDirectory() as folder, TemporaryFile() as file, zipfile.ZipFile(file, "w") as pdfs:
        yield Workspace(Path(folder), pdfs)


class Printed(NamedTuple):
    name: str
    pdfs: zipfile.ZipFile
    warnings: list[str]

    def write(self, file: IO[bytes], each: bool) -> None:
        """One PDF or, with `each`, a zip of them."""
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


def run(
    name: str,
    style: Style,
    papers: Sequence[Paper],
    pdfs: zipfile.ZipFile,
    progress: Progress,
    mapper: Mapper,
    suffix: str = "",
) -> Printed:
    """Adds a PDF for each paper to `pdfs`. It needs no database."""
    characters, stems = set[str](), set[str]()
    for paper, (pdf, own) in zip(papers, mapper(partial(make, style), papers), strict=True):
        characters |= own
        stem = re.sub(r"[^\w@.-]|^\.", "_", paper.code)[:LONGEST_STEM]
        while stem.casefold() in stems:
            stem += "_"
        stems.add(stem.casefold())
        pdfs.writestr(f"{stem}{suffix}.pdf", pdf)
        progress(len(stems), len(papers))
    return Printed(name, pdfs, list(_font_warnings(characters, papers)))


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
    """It copies the images that the assignment names into `folder`."""
    stored = select(StoredFile.digest, StoredFile.media_type).filter_by(course_id=assignment.course_id)
    kinds = {row.digest: row.media_type for row in db.execute(stored.filter_by(member_id=None))}
    images = {}
    for name, digest in assignment.files.items():
        if extension := _PRINTABLE.get(kinds.get(digest, "")):
            images[name] = f"/{digest}.{extension}"
            (folder / f"{digest}.{extension}").write_bytes(db.get_one(Blob, digest).data)
    page = "us-letter" if size == "letter" else size
    words = assignment.title, assignment.course.title, assignment.intro
    return Style(*words, stamp, page, str(folder), images, two_sided)


def asked(question: Question, policy: Policy) -> Asked:
    """Without anyone's instance."""
    rubrics = {}
    for part in question.rubrics:
        from_full, items = rules.rubric(policy.questions[question.id], part, policy.rulings.get(None, ()))
        lines = [f"{item.text}: {show(item.points)}" for item in items.values()]
        rubrics[part] = ["Start from full marks.", *lines] if from_full else lines
    return Asked(
        question.slug,
        question.problem,
        question.prompt,
        question.explain_prompt,
        question.precision,
        points(question.total_points),
        {
            part: points(worth) if len(question.part_points) > 1 else ""
            for part, worth in question.part_points.items()
        },
        rubrics,
    )


def points(worth: Fraction) -> str:
    return f"{show(worth)} point{'' if worth == 1 else 's'}" if worth else ""


def person(student: Member) -> list[tuple[str, str]]:
    section = [("Section", student.section)] if student.section else []
    return [("Name", student.name), ("Student id", student.student_id), *section]
