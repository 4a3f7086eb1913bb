"""An assignment's column in the platform's gradebook: picking it, finding it, and making it at most once."""

from contextlib import suppress
from itertools import islice
from typing import Any, cast

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.grade_notices import noticing
from gamegrader.grader.db.models import Assignment, Column, Link, Score
from gamegrader.grader.db.site import Site
from gamegrader.grader.grading.points import show
from gamegrader.grader.lti import platforms, reporting
from gamegrader.grader.lti.connection import (
    Connector,
    PlatformError,
    Throttled,
    allowing_for_skew,
    platform_errors,
    registration,
)
from gamegrader.grader.lti.messages import Launch
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.times import now

_SCOPES = platforms.SCORE, platforms.COLUMNS, f"{platforms.COLUMNS}.readonly"
GONE = 404, 410
MOST_COLUMNS = 2_000
_DATA = "https://purl.imsglobal.org/spec/lti-dl/claim/data"
# Clearing a cell a second time would erase what staff have entered there since.
_MAY_HOLD_A_GRADE = Score.sent.is_not(None) & Score.sent["gradingProgress"].as_string().is_distinct_from(
    reporting.NO_GRADE["gradingProgress"]
)


def _ensure_column(db: Session, link: Link, assignment: Assignment) -> Column:
    """The assignment's `Column` row. From when that exists, its grades go to the platform."""
    insert_if_absent(db, Column, [{"link_id": link.id, "assignment_id": assignment.id}])
    return db.scalars(select(Column).filter_by(assignment_id=assignment.id)).one()


def launched_from(db: Session, link: Link, assignment: Assignment, url: str) -> None:
    """Notes the column that a launch came from. The first is used, until another assignment takes it."""
    column, url = _ensure_column(db, link, assignment), platforms.on_registered_host(link.platform, url)
    if column.url == url or not platforms.is_registered_host(link.platform, url):
        return
    # The instructor has picked another assignment for it, so the scores in it are the wrong one's.
    for earlier in db.scalars(select(Column).filter_by(link_id=link.id, url=url)).all():
        holding = select(Score.identity_id).filter_by(column_id=earlier.id).where(_MAY_HOLD_A_GRADE)
        stale = [{"column_id": column.id, "identity_id": identity_id} for identity_id in db.scalars(holding)]
        forget_url(db, earlier)
        if not column.url:
            insert_if_absent(db, Score, stale)
            db.execute(update(Score).filter_by(column_id=column.id).values(basis="", sent={}))
    if not column.url:
        column.url = url
        _sync_now(db, column)


def forget_url(db: Session, column: Column) -> None:
    """Forgets the platform's column. The next that is found gets every grade, even if it is the same."""
    db.execute(update(Column).filter_by(id=column.id).values(url=None))
    _mark_unsent(db, column)
    db.execute(update(Score).filter_by(column_id=column.id).values(sent_at=None))


def send_now(db: Session, link: Link, assignment: Assignment) -> None:
    """Sends every grade again, and makes a column if the platform has none."""
    column = _ensure_column(db, link, assignment)
    column.may_create = True
    _mark_unsent(db, column)
    _sync_now(db, column)


def request_sync(db: Session, link: Link) -> None:
    db.execute(noticing(Column.link_id == link.id))


def deep_link_response(site: Site, launch: Launch, link: Link, assignment: Assignment | None) -> str:
    """The signed deep-linking response. With no assignment, the link opens the course."""
    item = DeepLinkResource().set_url(platforms.our_urls(site.settings.base_url)["launch"])
    item.set_title(assignment.title if assignment else "gamegrader")
    settings = cast(Any, launch.picking)
    if assignment:
        item.set_custom_params({"assignment": assignment.slug})
    if assignment and assignment.points:
        with site.write() as db:
            column = _ensure_column(db, link, assignment)
        if not _exists(site, column, assignment) and settings.get("accept_lineitem") is not False:
            item.set_lineitem(_line_item(assignment))
    answer = DeepLink(registration(site, link.platform), launch.deployment, settings)
    message = allowing_for_skew(answer.get_message_jwt([item]))
    if "data" not in settings:
        del message[_DATA]
    return str(answer.encode_jwt(message))  # type: ignore[no-untyped-call]


class PlatformColumn:
    """Calls to a platform about one assignment's column."""

    def __init__(self, site: Site, column: Column, assignment: Assignment) -> None:
        self.site, self.column, self.assignment = site, column, assignment
        link = column.link
        granted = [scope for scope in link.services.get("scope", ()) if scope in _SCOPES]
        if platforms.SCORE not in granted:
            remedy = "allow that there, and open gamegrader from it"
            raise PlatformError(f"the platform has not let us send grades; {remedy}")
        endpoint = cast(Any, link.services | {"scope": granted})
        self.service = AssignmentsGradesService(Connector(site, link.platform), endpoint)
        self._update = update(Column).filter_by(id=column.id)

    def locate(self) -> str:
        """The column's URL: the one stored, or else one found or made now."""
        column = self.column
        if column.url and self.was_deleted():
            raise PlatformError("its column is no longer on the platform")
        url = column.url or self.search() or self._create()
        if column.may_create or not column.url:
            with self.site.write() as db:
                db.execute(self._update.filter_by(url=column.url).values(url=url))
                db.execute(self._update.values(may_create=False))
        return url

    def was_deleted(self) -> bool:
        """Asks for the column. A score would not tell: Canvas refuses one alike if it is only unpublished."""
        try:
            with platform_errors():
                if self.service.can_read_lineitem():
                    self.service.get_lineitem(self.column.url)
        except PlatformError as failure:
            if failure.platform_status is None:
                raise
            if failure.platform_status in GONE:
                with self.site.write() as db:
                    forget_url(db, self.column)
                    _sync_now(db, self.column)
                return True
        return False

    def search(self) -> str | None:
        """The URL of a column that bears this assignment's name, and that no other assignment uses."""
        link = self.column.link
        if not (self.service.can_read_lineitem() and "lineitems" in link.services):
            return None
        with self.site.read() as db:
            others = select(Column.url).filter_by(link_id=link.id).where(Column.id != self.column.id)
            taken, name = set(db.scalars(others)), _line_item(self.assignment).get_resource_id()
        with platform_errors():
            listed = islice(self.service.get_lineitems(), MOST_COLUMNS)
            named = (item["id"] for item in listed if item.get("resourceId") == name)
            urls = (platforms.on_registered_host(link.platform, str(url)) for url in named)
            return next((url for url in urls if url not in taken), None)

    def _create(self) -> str:
        # The permission is spent before the call: one that timed out may still have made the column.
        with self.site.write() as db:
            spend = self._update.filter_by(may_create=True, url=None).values(may_create=False)
            if not db.scalar(spend.returning(Column.id)):
                remedy = "add the assignment there, or press “Send now”"
                raise PlatformError(f"the platform has no column for it; {remedy}")
        if not (self.service.can_create_lineitem() and "lineitems" in self.column.link.services):
            raise PlatformError("the platform does not let us make a column; add the assignment there")
        try:
            with platform_errors():
                url = self.service.create_lineitem(_line_item(self.assignment)).get_id()
        except Throttled:
            with self.site.write() as db:
                db.execute(self._update.values(may_create=True))
            raise
        if not isinstance(url, str):
            raise PlatformError("the platform gave its column no address")
        return platforms.on_registered_host(self.column.link.platform, url)


def _exists(site: Site, column: Column, assignment: Assignment) -> bool:
    """Whether the platform has the column. If it will not say, we go by what we knew."""
    is_known = bool(column.url)
    with suppress(Refusal):
        remote = PlatformColumn(site, column, assignment)
        is_known = is_known and not remote.was_deleted()
        return is_known or bool(remote.search())
    return is_known


def _mark_unsent(db: Session, column: Column) -> None:
    db.execute(delete(Score).filter_by(column_id=column.id, sent=None))
    scores = update(Score).filter_by(column_id=column.id)
    db.execute(scores.values(retry_at=None))
    db.execute(scores.where(_MAY_HOLD_A_GRADE).values(basis="", sent={}))


def _sync_now(db: Session, column: Column) -> None:
    """Asks for a sync at once. It adds a notice, since a running job will overwrite `look_at`."""
    db.execute(update(Column).filter_by(id=column.id).values(rests_until=now()))
    db.execute(noticing(Column.id == column.id))


def _line_item(assignment: Assignment) -> LineItem:
    """The column as LTI describes it. It is named by slug, so it is found in a course that was copied."""
    name = f"gamegrader:{assignment.slug}"
    item = LineItem().set_label(assignment.title).set_resource_id(name).set_tag(name)
    return item.set_score_maximum(float(show(assignment.points)))
