"""Accounting for every scanned page and every paper, and saying what waits for a person."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import REHEARSAL, Assignment, Member, ScannedPage
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.grading.rules import State
from gamegrader.grader.paper import scan_batches
from gamegrader.grader.scanning import stack
from gamegrader.grader.scanning.pages import BadSheet, Fault, Sheet, areas_on
from gamegrader.grader.scanning.stack import Paper

PageStatus = Literal[
    "read", "repeated", "blank", "unreadable", "another exam", "older print", "bad file", "set aside"
]

_FAULTS: dict[str, tuple[PageStatus, str]] = {
    Fault.BLANK: ("blank", "the page is blank"),
    Fault.NO_CODE: ("unreadable", "no code could be read; say whose page it is, or set it aside"),
    Fault.SEVERAL: ("unreadable", "it shows several pages; scan them one at a time, and set this aside"),
    Fault.FOREIGN: ("another exam", "it is a page of another exam, and was not read"),
}
_OUTDATED = "it is from an older print, whose problems are no longer this student's, and was not marked"


class PageLine(BaseModel):
    id: int | None = Field(None, description="None if it was not stored.")
    origin: str = Field(description="Its file, and its place there.")
    status: PageStatus
    paper: str | None = Field(None, description="A student id, or the code of a spare.")
    number: int | None = None
    detail: str = ""
    waits: bool = False


class PaperLine(BaseModel):
    paper: str = Field(description="A student id, or the code of a spare that is not matched.")
    name: str
    code: str | None = Field(None, description="Of the printed paper, once a page has been scanned.")
    status: Literal["complete", "incomplete", "not scanned", "unmatched spare", "two papers"]
    missing: list[int] = Field([], description="The pages that have not been scanned, or accounted for.")
    doubtful: list[str] = Field([], description="The shaded answers that a person has yet to read.")
    boxes: list[str] = Field([], description="The written answers that have yet to be marked.")

    @property
    def waits(self) -> bool:
        return self.status not in ("complete", "not scanned") or bool(self.doubtful or self.boxes)


class Rehearsal(BaseModel):
    shaded: int
    read_rightly: int
    is_entered: bool = Field(description="If so, it is taken back when real answers are entered.")


class ScanReport(BaseModel):
    pages: list[PageLine] = Field(description="After a scan, each of its pages. Otherwise, those that wait.")
    papers: list[PaperLine]
    rehearsal: Rehearsal | None
    waiting_pages: int = Field(description="With those of earlier scans.")
    waits: bool = Field(description="Whether anything waits for a person.")

    def summary(self) -> Iterator[str]:
        pages, papers = (
            Counter(page.status for page in self.pages),
            Counter(paper.status for paper in self.papers),
        )
        for what, counts in (("Pages", pages), ("Papers", papers)):
            if counts:
                yield f"{what}: {', '.join(f'{count:,} {status}' for status, count in counts.most_common())}."
        waiting = {
            "pages to look at": self.waiting_pages,
            "missing pages": sum(len(paper.missing) for paper in self.papers),
            "doubtful marks": sum(len(paper.doubtful) for paper in self.papers),
            "boxes to mark": sum(len(paper.boxes) for paper in self.papers),
        }
        if any(waiting.values()):
            yield f"Waiting for a person: {'; '.join(f'{what}, {n:,}' for what, n in waiting.items() if n)}."
        if trial := self.rehearsal:
            fate = "count until real answers are entered" if trial.is_entered else "change no grade"
            share = f"{trial.read_rightly:,} of {trial.shaded:,}"
            yield f"Rehearsal: {share} shaded answers were read rightly. They {fate}."


def of_assignment(db: Session, assignment: Assignment) -> ScanReport:
    account = _Account(db, assignment, ())
    return account.report([line for line in map(account.page, account.pages) if line.waits])


def of_scan(
    db: Session, assignment: Assignment, sheets: Sequence[Sheet | BadSheet], unsaved: Sequence[ScannedPage]
) -> ScanReport:
    account = _Account(db, assignment, unsaved)
    by_source, seen, lines = {page.source: page for page in account.pages}, set(), []
    for sheet in sheets:
        if isinstance(sheet, BadSheet):
            lines.append(PageLine(origin=sheet.origin, status="bad file", detail=sheet.cause, waits=True))
        elif not (page := by_source.get(sheet.source)):
            lines.append(PageLine(origin=sheet.origin, status="set aside", detail="it has been taken back"))
        else:
            line = account.page(page).model_copy(update={"origin": sheet.origin})
            again = {"status": "repeated", "detail": "the same file was given twice", "waits": False}
            lines.append(line.model_copy(update=again) if sheet.source in seen else line)
            seen.add(sheet.source)
    report = account.report(lines)
    report.waits |= any(line.waits for line in lines)
    return report


class _Account:
    def __init__(self, db: Session, assignment: Assignment, unsaved: Sequence[ScannedPage]) -> None:
        stored = select(ScannedPage).where(stack.standing_pages(db, assignment)).order_by(ScannedPage.id)
        self.pages = [*db.scalars(stored), *unsaved]
        self._papers = {paper.printed.code: paper for paper in stack.papers(db, assignment, unsaved=unsaved)}
        self._work, self._ids = ClassWork(db, assignment), {q.slug: q.id for q in assignment.questions}
        self._is_rehearsed = REHEARSAL in scan_batches.standing(db, assignment.id)

    def page(self, page: ScannedPage) -> PageLine:
        line, paper = (
            PageLine(id=page.id, origin=page.origin, status="read"),
            self._papers.get(page.paper_code or ""),
        )
        if page.is_set_aside:
            line.status = "set aside"
        elif not (paper and page.number):
            (line.status, line.detail), line.waits = _FAULTS[page.fault], page.fault != Fault.BLANK
        else:
            line.paper, line.number = _whose(paper), page.number
            if paper.is_outdated:
                is_written = any(reading.get("text") != "" for reading in page.readings.values())
                line.status, line.detail, line.waits = "older print", _OUTDATED, is_written
            elif page is not (first := paper.pages[page.number][0]) and first.fault != Fault.LOST:
                line.status, line.detail = "repeated", f"it counts once, with {first.origin}"
        return line

    def report(self, pages: list[PageLine]) -> ScanReport:
        held: dict[Member | None, list[Paper]] = defaultdict(list)
        for paper in self._papers.values():
            held[paper.holder].append(paper)
        papers = [line for member in self._work.members for line in self._of_student(member, held[member])]
        for spare in (
            paper for paper in held[None] if paper.is_written_on and not paper.printed.is_rehearsal
        ):
            papers.append(
                PaperLine(paper=_whose(spare), name="", code=spare.printed.code, status="unmatched spare")
            )
        waiting = sum(self.page(page).waits for page in self.pages)
        return ScanReport(
            pages=pages,
            papers=papers,
            rehearsal=self._rehearsal(),
            waiting_pages=waiting,
            waits=bool(waiting) or any(paper.waits for paper in papers),
        )

    def _of_student(self, member: Member, theirs: Sequence[Paper]) -> Iterator[PaperLine]:
        if not (counting := stack.counting(theirs)):
            yield PaperLine(paper=member.student_id, name=member.name, status="not scanned")
        for paper in counting:
            layout, answers = paper.printed.layout, paper.answers()
            doubts = [
                column for column, taken in answers.items() if taken.doubt and self._is_open(member, column)
            ]
            # Once each of a page's answers has been typed or marked, nobody needs the page.
            missing = [
                n
                for n in paper.missing
                if not areas_on(layout, n) or areas_on(layout, n).keys() & set(doubts)
            ]
            seen = [column for column in doubts if answers[column].page]
            yield PaperLine(
                paper=member.student_id,
                name=member.name,
                code=paper.printed.code,
                status="two papers" if counting[1:] else "incomplete" if missing else "complete",
                missing=missing,
                doubtful=[column for column in seen if "shading" in layout["areas"][column]],
                boxes=[column for column in seen if "shading" not in layout["areas"][column]],
            )

    def _is_open(self, member: Member, column: str) -> bool:
        """Whether it still counts, and nobody has marked it or entered it in another way."""
        slug, _, part = column.partition(".")
        graded = self._work.grades[member.id].parts.get((self._ids.get(slug, 0), part))
        return bool(
            graded and not graded.left_out_by and graded.state in (State.MISSING, State.AWAITING_STAFF)
        )

    def _rehearsal(self) -> Rehearsal | None:
        outcomes = [
            page.readings[column].get("text") == area["printed"]
            for paper in self._papers.values()
            for number, pages in paper.pages.items()
            for page in pages
            for column, area in areas_on(paper.printed.layout, number).items()
            if "printed" in area
        ]
        if not any(paper.printed.is_rehearsal for paper in self._papers.values()):
            return None
        return Rehearsal(shaded=len(outcomes), read_rightly=sum(outcomes), is_entered=self._is_rehearsed)


def _whose(paper: Paper) -> str:
    return paper.holder.student_id if paper.holder else paper.printed.spare or ""
