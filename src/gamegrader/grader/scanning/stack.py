"""An assignment's scanned papers as they stand: whose each is, and what each answer is taken to be."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import Assignment, Instance, Member, PrintedPaper, ScannedPage, Transcript
from gamegrader.grader.paper import scan_batches
from gamegrader.grader.paper.spares import Spares
from gamegrader.grader.scanning.pages import Fault
from gamegrader.grader.support.times import now


class Taken(NamedTuple):
    """What an answer on a paper is taken to be."""

    text: str = ""
    doubt: str = ""
    """Why a person must read it. It then has no text."""
    page: ScannedPage | None = None
    transcript: Transcript | None = None


@dataclass
class Paper:
    """A printed paper of which at least one page has been scanned."""

    printed: PrintedPaper
    holder: Member | None
    """Nobody for a spare that has not been matched."""
    replaced: dict[str, Instance | None]
    """By question, what its holder now has in place of the problem printed, after a reissue or a spare."""
    pages: dict[int, list[ScannedPage]] = field(default_factory=lambda: defaultdict(list))
    """By number, each time that it was scanned."""
    transcripts: dict[str, Transcript] = field(default_factory=dict)

    @property
    def is_outdated(self) -> bool:
        """An older print. A question that is reissued after the scan leaves the others' answers standing."""
        if not self.replaced:
            return False
        scanned_at = min(page.scanned_at or now() for pages in self.pages.values() for page in pages)
        return self.replaced.keys() == self.printed.layout["instances"].keys() or any(
            not new or self.printed.printed_at <= new.issued_at <= scanned_at
            for new in self.replaced.values()
        )

    @property
    def missing(self) -> list[int]:
        return [number for number in range(1, self.printed.layout["pages"] + 1) if not self.pages.get(number)]

    @property
    def is_written_on(self) -> bool:
        answers = self.answers().values()
        return any(taken.text or (taken.doubt and taken.page) for taken in answers)

    def pictures(self) -> dict[int, ScannedPage]:
        """By number, the best scan of each page that has been seen."""
        seen = ((n, [page for page in self.pages[n] if page.fault != Fault.LOST]) for n in sorted(self.pages))
        return {number: min(pages, key=lambda page: bool(page.fault)) for number, pages in seen if pages}

    def answers(self) -> dict[str, Taken]:
        """By column, in the order printed."""
        return {
            column: self._taken(column, area["place"][0])
            for column, area in self.printed.layout["areas"].items()
            if column.partition(".")[0] not in self.replaced
        }

    def _taken(self, column: str, number: int) -> Taken:
        pages = self.pages.get(number, [])
        pages = [page for page in pages if page.fault != Fault.LOST] or pages
        # A picture that is straight comes first.
        pages = sorted(pages, key=lambda page: bool(page.fault))
        if transcript := self.transcripts.get(column):
            return Taken(transcript.text, "", next(iter(pages), None), transcript)
        if not pages:
            return Taken(doubt=f"Page {number} has not been scanned.")
        texts = {page.readings[column].get("text") for page in pages} - {None}
        if len(texts) > 1:
            return Taken(doubt="This page was scanned twice, and read in two ways.", page=pages[0])
        # A clear mark settles what another scan left in doubt. A blank does not, as faint pencil can be lost.
        clear = (page for page in pages if page.readings[column].get("text"))
        doubtful = (page for page in pages if "doubt" in page.readings[column])
        page = next(clear, None) or next(doubtful, pages[0])
        return Taken(**page.readings[column], page=page)


def standing_pages(db: Session, assignment: Assignment) -> ColumnElement[bool]:
    """Those that have not been taken back with their batch."""
    batches = [batch.id for batch in scan_batches.standing(db, assignment.id).values()]
    in_batch = ScannedPage.batch_id.is_(None) | ScannedPage.batch_id.in_(batches)
    return (ScannedPage.assignment_id == assignment.id) & in_batch


def papers(
    db: Session,
    assignment: Assignment,
    member_ids: Collection[int] | None = None,
    unsaved: Sequence[ScannedPage] = (),
) -> list[Paper]:
    """Everyone's or only these members', with any pages that a dry run has read."""
    holders = Spares(db, assignment).holders
    printed = select(PrintedPaper.code).filter_by(assignment_id=assignment.id)
    if member_ids is not None:
        held = [code for code, member_id in holders.items() if member_id in member_ids]
        printed = printed.where(PrintedPaper.member_id.in_(member_ids) | PrintedPaper.spare.in_(held))
    scanned = select(ScannedPage).where(standing_pages(db, assignment), ScannedPage.paper_code.in_(printed))
    pages = [*db.scalars(scanned.where(~ScannedPage.is_set_aside).order_by(ScannedPage.id)), *unsaved]
    seen = db.scalars(
        select(PrintedPaper).where(PrintedPaper.code.in_({page.paper_code for page in pages}))
    ).all()
    whose = {each.code: each.member_id or holders.get(each.spare or "") for each in seen}
    members = {m.id: m for m in db.scalars(select(Member).where(Member.id.in_(set(whose.values()))))}
    instances = assignments.instances(db, assignment.questions, list(members))
    found = {}
    for each in seen:
        holder = members.get(whose[each.code] or 0)
        found[each.code] = Paper(
            each, holder, dict(_replaced(each, holder, assignment, instances)) if holder else {}
        )
    for page in pages:
        if page.paper_code and page.number:
            found[page.paper_code].pages[page.number].append(page)
    batches = [batch.id for batch in scan_batches.standing(db, assignment.id).values()]
    transcripts = select(Transcript).where(Transcript.paper_code.in_(found), Transcript.batch_id.in_(batches))
    for transcript in db.scalars(transcripts.order_by(Transcript.id)):
        found[transcript.paper_code].transcripts[transcript.part] = transcript
    return list(found.values())


def _replaced(
    printed: PrintedPaper,
    holder: Member,
    assignment: Assignment,
    instances: Mapping[tuple[int, int], Instance],
) -> Iterator[tuple[str, Instance | None]]:
    """A question that was added or removed since does not matter to the others."""
    for question in assignment.questions:
        if issued := printed.layout["instances"].get(question.slug):
            held = instances.get((question.id, holder.id))
            if not held or held.fingerprint != issued["fingerprint"] or issued["id"] not in (None, held.id):
                yield question.slug, held


def counting(theirs: Sequence[Paper]) -> list[Paper]:
    """Of one student's papers, those whose answers could be theirs. Between two, a person must choose."""
    current = [paper for paper in theirs if not paper.is_outdated]
    current = [paper for paper in current if not paper.printed.is_rehearsal] or current
    return [paper for paper in current if paper.is_written_on] or current[:1]
