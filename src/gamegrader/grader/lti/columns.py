"""An assignment's column in the platform's gradebook: picking it, finding it, and making it at most once."""

from typing import Any, cast

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.models import Assignment
from gamegrader.grader.database import insert_if_absent, now
from gamegrader.grader.gradebook.points import show
from gamegrader.grader.lti import platforms
from gamegrader.grader.lti.connection import Connector, Failed, calling, registration
from gamegrader.grader.lti.messages import Launch
from gamegrader.grader.lti.models import Column, Link, Score
from gamegrader.grader.lti.notices import notice
from gamegrader.grader.site import Site

_WANTED = platforms.SCORE, platforms.COLUMNS, f"{platforms.COLUMNS}.readonly"
_DATA = "https://purl.imsglobal.org/spec/lti-dl/claim/data"


def follow(db: Session, link: Link, assignment: Assignment, url: str | None = None) -> Column:
    """Its grades go to the platform from now on. The first column that we learn of is the one used."""
    insert_if_absent(db, Column, [{"link_id": link.id, "assignment_id": assignment.id}])
    column = db.scalars(select(Column).filter_by(assignment_id=assignment.id)).one()
    if url and not column.url:
        column.url, column.look_at, column.rests_until = url, now(), now()
    return column


def send_now(db: Session, link: Link, assignment: Assignment) -> None:
    """Every grade is sent afresh, and a column is made if the platform has none."""
    column = follow(db, link, assignment)
    column.may_create, column.look_at, column.rests_until = not column.url, now(), now()
    db.execute(delete(Score).filter_by(column_id=column.id, sent=None))
    db.execute(update(Score).filter_by(column_id=column.id).values(basis="", sent={}, retry_at=None))


def look_again(db: Session, link: Link) -> None:
    notice(db, Column.link_id == link.id)


def picked(site: Site, launch: Launch, link: Link, assignment: Assignment | None) -> str:
    """The signed answer to the platform. With no assignment, the link opens the course."""
    item = DeepLinkResource().set_url(platforms.our_urls(site.settings.base_url)["launch"])
    item.set_title(assignment.title if assignment else "gamegrader")
    settings = cast(Any, launch.picking)
    if assignment:
        item.set_custom_params({"assignment": assignment.slug})
    if assignment and assignment.points:
        with site.write() as db:
            if not follow(db, link, assignment).url and settings.get("accept_lineitem") is not False:
                item.set_lineitem(_line_item(assignment))
    answer = DeepLink(registration(site, link.platform), launch.deployment, settings)
    message = answer.get_message_jwt([item])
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
    if column.url:
        return column.url
    wanted, own = _line_item(assignment), update(Column).filter_by(id=column.id)
    with calling():
        can_list = grades.can_read_lineitem() and "lineitems" in column.link.services
        found = grades.find_lineitem_by_resource_id(wanted.get_resource_id() or "") if can_list else None
    if not found:
        # The permission is spent before the call: one that timed out may still have made the column.
        with site.write() as db:
            if not db.scalar(own.where(Column.may_create).values(may_create=False).returning(Column.id)):
                raise Failed(
                    "the platform has no column for it; add the assignment there, or press “Send now”"
                )
        if not (can_list and grades.can_create_lineitem()):
            raise Failed("the platform does not let us make a column; add the assignment there")
        with calling():
            found = grades.create_lineitem(wanted)
    if not isinstance(url := found.get_id(), str):
        raise Failed("the platform gave its column no address")
    with site.write() as db:
        db.execute(own.values(url=url, may_create=False))
    return url


def _line_item(assignment: Assignment) -> LineItem:
    """It is named by the slug alone, so a link still works in a course copied on both sides."""
    name = f"gamegrader:{assignment.slug}"
    item = LineItem().set_label(assignment.title).set_resource_id(name).set_tag(name)
    return item.set_score_maximum(float(show(assignment.points)))
