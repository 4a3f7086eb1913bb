"""Scanning files: their pages are read, and stored a few at a time, so a scan that is stopped can go on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from io import BytesIO
from itertools import islice
from typing import IO

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import (
    REHEARSAL,
    SCANS,
    Assignment,
    Batch,
    Download,
    PrintedPaper,
    ScannedPage,
)
from gamegrader.grader.db.site import Site
from gamegrader.grader.files import downloads
from gamegrader.grader.paper import scan_batches
from gamegrader.grader.paper.spares import Spares
from gamegrader.grader.scanning import report, stack
from gamegrader.grader.scanning.pages import BadSheet, ReadSheet, Sheet
from gamegrader.grader.scanning.report import ScanReport

SCAN = "scan"
"""The kind of job."""
PAGES_A_STEP = 10

Reader = Callable[[Iterable[Sheet]], Iterable[ReadSheet | BadSheet]]
"""Reads sheets, and gives the results in their order."""


class Scan:
    """One run over some files."""

    def __init__(self, site: Site, assignment_id: int, actor: str, dry_run: bool) -> None:
        self.site, self.assignment_id, self.actor, self.dry_run = site, assignment_id, actor, dry_run
        with site.read() as db:
            assignment = db.get_one(Assignment, assignment_id)
            courses.check_not_frozen(db, assignment.course_id)
            self._known = set(
                db.scalars(select(ScannedPage.source).where(stack.standing_pages(db, assignment)))
            )
        self._sheets: list[Sheet | BadSheet] = []
        self._unsaved: list[ScannedPage] = []

    def add(self, file: IO[bytes], name: str, progress: Progress, reader: Reader | None = None) -> None:
        # The libraries for pictures are large, so only a process that scans loads them.
        from gamegrader.grader.scanning import files, reading

        def wanted() -> Iterator[Sheet]:
            for sheet in files.sheets(file, name, self._known):
                self._sheets.append(sheet if isinstance(sheet, BadSheet) else sheet._replace(data=b""))
                if isinstance(sheet, Sheet):
                    progress(*sheet.place)
                if isinstance(sheet, Sheet) and sheet.data:
                    self._known.add(sheet.source)
                    yield sheet

        read = iter(
            (reader or partial(map, partial(reading.read_sheet, self.site, self.assignment_id)))(wanted())
        )
        while step := list(islice(read, PAGES_A_STEP)):
            bad = {each.origin: each for each in step if isinstance(each, BadSheet)}
            self._sheets = [bad.get(each.origin, each) for each in self._sheets] if bad else self._sheets
            self._store([each for each in step if isinstance(each, ReadSheet)])

    def finish(self) -> None:
        """Has the answers entered, with those of any earlier scan that was stopped before this."""
        if self.dry_run:
            return
        with self.site.write() as db:
            assignment = assignments.lock(db, self.assignment_id, shared=True)
            scanned = select(ScannedPage.paper_code).where(stack.standing_pages(db, assignment))
            holders = Spares(db, assignment).holders
            whose = db.execute(
                select(PrintedPaper.member_id, PrintedPaper.spare).where(PrintedPaper.code.in_(scanned))
            )
            member_ids = {member_id or holders.get(spare or "") for member_id, spare in whose}
            scan_batches.request_entering(db, assignment, sorted(filter(None, member_ids)))
            courses.record(db, assignment.course, self.actor, "papers scanned", assignment=assignment.slug)

    def report(self) -> ScanReport:
        with self.site.read() as db:
            return report.of_scan(db, db.get_one(Assignment, self.assignment_id), self._sheets, self._unsaved)

    def _store(self, sheets: Sequence[ReadSheet]) -> None:
        common = {"assignment_id": self.assignment_id, "actor": self.actor, "is_set_aside": False}
        pages = [ScannedPage(**sheet._asdict(), **common) for sheet in sheets]
        if self.dry_run:
            self._keep_unsaved(pages)
            return
        with self.site.write() as db:
            courses.lock(db, db.get_one(Assignment, self.assignment_id).course)
            assignment = db.get_one(Assignment, self.assignment_id)
            same = select(ScannedPage.source).where(ScannedPage.source.in_([page.source for page in pages]))
            stored = set(db.scalars(same.where(stack.standing_pages(db, assignment))))
            for page in (page for page in pages if page.source not in stored):
                if not page.paper_code or join_batch(db, assignment, page, self.actor):
                    db.add(page)
                else:
                    self._keep_unsaved([page])

    def _keep_unsaved(self, pages: Sequence[ScannedPage]) -> None:
        for page in pages:
            page.image = None
        self._unsaved += pages


def join_batch(db: Session, assignment: Assignment, page: ScannedPage, actor: str) -> bool:
    """False for a page of a rehearsal that must not count. Call it with the course locked."""
    if is_rehearsal := db.get_one(PrintedPaper, page.paper_code).is_rehearsal:
        if not scan_batches.may_rehearse(db, assignment):
            return False
    else:
        scan_batches.end_rehearsal(db, assignment.id, actor)
    source = REHEARSAL if is_rehearsal else SCANS
    if not (batch := scan_batches.standing(db, assignment.id).get(source)):
        db.add(batch := Batch(assignment_id=assignment.id, actor=actor, dry_run=False, source=source))
        db.flush()
    page.batch_id = batch.id
    return True


def scan_job(site: Site, payload: Payload, progress: Progress) -> Save:
    scan = Scan(site, payload["assignment"], payload["actor"], payload["dry_run"])
    for download_id in payload["files"]:
        with site.read() as db:
            file = downloads.fetch(db, db.get_one(Assignment, payload["assignment"]).course, download_id)
        scan.add(BytesIO(file.data), file.name, progress)
    scan.finish()
    result = scan.report().model_dump(mode="json")

    def save(db: Session) -> Payload:
        db.execute(delete(Download).where(Download.id.in_(payload["files"])))
        return result

    return save
