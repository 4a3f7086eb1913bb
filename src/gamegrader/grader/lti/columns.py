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
    Failed,
    Throttled,
    allowing_for_skew,
    calling,
    registration,
)
from gamegrader.grader.lti.messages import Launch
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.times import now

_WANTED = platforms.SCORE, platforms.COLUMNS, f"{platforms.COLUMNS}.readonly"
GONE = 404, 410
MOST_COLUMNS = 2_000
_DATA = "https://purl.imsglobal.org/spec/lti-dl/claim/data"
# Clearing a cell a second time would erase what staff have entered there since.
_MAY_BE_THERE = Score.sent.is_not(None) & Score.sent["gradingProgress"].as_string().is_distinct_from(
    reporting.NO_GRADE["gradingProgress"]
)


def follow(db: Session, link: Link, assignment: Assignment) -> Column:
    """Its grades go to the platform from now on."""
    insert_if_absent(db, Column, [{"link_id": link.id, "assignment_id": assignment.id}])
    return db.scalars(select(Column).filter_by(assignment_id=assignment.id)).one()


def launched_from(db: Session, link: Link, assignment: Assignment, url: str) -> None:
    """The first column that we learn of is the one used, for as long as it is this assignment's."""
    column, url = follow(db, link, assignment), platforms.on_registered_host(link.platform, url)
    if column.url == url or not platforms.is_its_own(link.platform, url):
        return
    # The instructor has picked another assignment for it, so the scores in it are the wrong one's.
    for earlier in db.scalars(select(Column).filter_by(link_id=link.id, url=url)).all():
        left = db.scalars(
            select(Score.identity_id).filter_by(column_id=earlier.id).where(_MAY_BE_THERE)
        ).all()
        forget(db, earlier)
        if not column.url:
            insert_if_absent(db, Score, [{"column_id": column.id, "identity_id": one} for one in left])
            db.execute(update(Score).filter_by(column_id=column.id).values(basis="", sent={}))
    if not column.url:
        column.url = url
        _wake(db, column)


def forget(db: Session, column: Column) -> None:
    """Whichever column is found next gets every grade, even if it is the same one restored."""
    db.execute(update(Column).filter_by(id=column.id).values(url=None))
    _send_afresh(db, column)
    db.execute(update(Score).filter_by(column_id=column.id).values(sent_at=None))


def send_now(db: Session, link: Link, assignment: Assignment) -> None:
    """Every grade is sent afresh, and a column is made if the platform has none."""
    column = follow(db, link, assignment)
    column.may_create = True
    _send_afresh(db, column)
    _wake(db, column)


def look_again(db: Session, link: Link) -> None:
    db.execute(noticing(Column.link_id == link.id))


def picked(site: Site, launch: Launch, link: Link, assignment: Assignment | None) -> str:
    """The signed answer to the platform. With no assignment, the link opens the course."""
    item = DeepLinkResource().set_url(platforms.our_urls(site.settings.base_url)["launch"])
    item.set_title(assignment.title if assignment else "gamegrader")
    settings = cast(Any, launch.picking)
    if assignment:
        item.set_custom_params({"assignment": assignment.slug})
    if assignment and assignment.points:
        with site.write() as db:
            column = follow(db, link, assignment)
        if not _exists(site, column, assignment) and settings.get("accept_lineitem") is not False:
            item.set_lineitem(_line_item(assignment))
    answer = DeepLink(registration(site, link.platform), launch.deployment, settings)
    message = allowing_for_skew(answer.get_message_jwt([item]))
    if "data" not in settings:
        del message[_DATA]
    return str(answer.encode_jwt(message))  # type: ignore[no-untyped-call]


def service(site: Site, link: Link) -> AssignmentsGradesService:
    granted = [scope for scope in link.services.get("scope", ()) if scope in _WANTED]
    if platforms.SCORE not in granted:
        raise Failed("the platform has not let us send grades; allow that there, and open gamegrader from it")
    return AssignmentsGradesService(
        Connector(site, link.platform), cast(Any, link.services | {"scope": granted})
    )


def locate(site: Site, grades: AssignmentsGradesService, column: Column, assignment: Assignment) -> str:
    if column.url and _was_deleted(site, grades, column):
        raise Failed("its column is no longer on the platform")
    url = column.url or _search(site, grades, column, assignment) or _create(site, grades, column, assignment)
    if column.may_create or not column.url:
        with site.write() as db:
            own = update(Column).filter_by(id=column.id)
            db.execute(own.filter_by(url=column.url).values(url=url))
            db.execute(own.values(may_create=False))
    return url


def _exists(site: Site, column: Column, assignment: Assignment) -> bool:
    """If the platform will not say, we go by what we knew."""
    is_known = bool(column.url)
    with suppress(Refusal):
        grades = service(site, column.link)
        is_known = is_known and not _was_deleted(site, grades, column)
        return is_known or bool(_search(site, grades, column, assignment))
    return is_known


def _was_deleted(site: Site, grades: AssignmentsGradesService, column: Column) -> bool:
    """A score would not tell: Canvas refuses it for a deleted assignment as for an unpublished one."""
    try:
        with calling():
            if grades.can_read_lineitem():
                grades.get_lineitem(column.url)
    except Failed as failure:
        if failure.answer is None:
            raise
        if failure.answer in GONE:
            with site.write() as db:
                forget(db, column)
                _wake(db, column)
            return True
    return False


def _search(
    site: Site, grades: AssignmentsGradesService, column: Column, assignment: Assignment
) -> str | None:
    if not (grades.can_read_lineitem() and "lineitems" in column.link.services):
        return None
    with site.read() as db:
        others = select(Column.url).filter_by(link_id=column.link_id).where(Column.id != column.id)
        taken, name = set(db.scalars(others)), _line_item(assignment).get_resource_id()
    with calling():
        listed = islice(grades.get_lineitems(), MOST_COLUMNS)
        named = (one["id"] for one in listed if one.get("resourceId") == name)
        urls = (platforms.on_registered_host(column.link.platform, str(url)) for url in named)
        return next((url for url in urls if url not in taken), None)


def _create(site: Site, grades: AssignmentsGradesService, column: Column, assignment: Assignment) -> str:
    # The permission is spent before the call: one that timed out may still have made the column.
    with site.write() as db:
        allowed = update(Column).filter_by(id=column.id, may_create=True, url=None)
        if not db.scalar(allowed.values(may_create=False).returning(Column.id)):
            raise Failed("the platform has no column for it; add the assignment there, or press “Send now”")
    if not (grades.can_create_lineitem() and "lineitems" in column.link.services):
        raise Failed("the platform does not let us make a column; add the assignment there")
    try:
        with calling():
            url = grades.create_lineitem(_line_item(assignment)).get_id()
    except Throttled:
        with site.write() as db:
            db.execute(update(Column).filter_by(id=column.id).values(may_create=True))
        raise
    if not isinstance(url, str):
        raise Failed("the platform gave its column no address")
    return platforms.on_registered_host(column.link.platform, url)


def _send_afresh(db: Session, column: Column) -> None:
    db.execute(delete(Score).filter_by(column_id=column.id, sent=None))
    own = update(Score).filter_by(column_id=column.id)
    db.execute(own.values(retry_at=None))
    db.execute(own.where(_MAY_BE_THERE).values(basis="", sent={}))


def _wake(db: Session, column: Column) -> None:
    """By a notice, as a job that is running now will set the time of the next look when it ends."""
    db.execute(update(Column).filter_by(id=column.id).values(rests_until=now()))
    db.execute(noticing(Column.id == column.id))


def _line_item(assignment: Assignment) -> LineItem:
    """It is named by the slug alone, so a link still works in a course copied on both sides."""
    name = f"gamegrader:{assignment.slug}"
    item = LineItem().set_label(assignment.title).set_resource_id(name).set_tag(name)
    return item.set_score_maximum(float(show(assignment.points)))
