"""Following a job, and applying one that was a dry run."""

from apiflask import APIBlueprint
from flask import flash
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from gamegrader.generators.documents import to_html
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.adjustments import service as adjustments
from gamegrader.grader.adjustments.base import Report as Adjusted
from gamegrader.grader.db.job_queue import Payload, enqueue
from gamegrader.grader.db.models import DONE, INSTRUCTORS, STAFF, Assignment, Job
from gamegrader.grader.http.context import site
from gamegrader.grader.insight.fairness import Fairness
from gamegrader.grader.publishing import service
from gamegrader.grader.publishing.service import Report as Published
from gamegrader.grader.support.errors import Conflict, NotFound, Stale
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.forms import go, sentence, show

blueprint = APIBlueprint("job", __name__, enable_openapi=False)

TITLES = {
    "publish": "Publishing",
    "adjust": "Putting things right",
    "print": "Printing",
    "feedback": "Feedback files",
    "fairness": "Fairness",
    "invite": "Invitations",
    "preview": "Preview",
}


@page(blueprint, "GET", f"{COURSE}/jobs/<int:job_id>", STAFF)
def follow(who: Caller, job_id: int) -> ResponseReturnValue:
    with site().read() as db:
        job = _find(db, who, job_id)
        assignment = db.get(Assignment, job.payload.get("assignment", 0))
    shown: object = job.result
    if job.status == DONE and job.kind == "fairness":
        report = Fairness.model_validate(job.result)
        shown = {"tables": to_html(report.document()), "charts": to_html(report.charts().apart())}
    elif job.status == DONE and job.kind in ("publish", "adjust"):
        shown = (Published if job.kind == "publish" else Adjusted).model_validate(job.result)
    return show(
        "staff/job.html",
        job=job,
        title=TITLES[job.kind],
        result=shown,
        assignment=assignment,
        is_trial=_is_trial(job),
    )


@page(blueprint, "POST", f"{COURSE}/jobs/<int:job_id>", INSTRUCTORS)
def apply(who: Caller, job_id: int) -> ResponseReturnValue:
    with site().write() as db:
        job = _find(db, who, job_id)
        db.refresh(job, with_for_update=True)
        if not (_is_trial(job) and job.status == DONE and job.result):
            raise Conflict("this is not a finished preview")
        # A second press of the button follows the first.
        if "applied_as" not in job.result:
            job.result = job.result | {
                "applied_as": enqueue(db, job.course_id, job.kind, job.subject, _for_real(db, who, job)).id
            }
        return go(".follow", job_id=job.result["applied_as"])


def _for_real(db: Session, who: Caller, job: Job) -> Payload:
    """The payload that applies a preview, or that previews again if the first no longer holds."""
    payload: Payload = job.payload | {"actor": who.name}
    try:
        if job.kind == "publish":
            payload["actions"] = service.actions_taken(db, job.course_id, payload["source"])
            if payload["actions"] != job.payload.get("actions"):
                raise Stale("since the preview, staff have adjusted grades, so nothing was published")
            return payload | {"dry_run": False}
        if not (based_on := (job.result or {}).get("based_on")):
            raise Stale("this preview is too old to apply")
        asked = payload["adjustment"] | {"dry_run": False, "based_on": based_on}
        adjustment = adjustments.ADJUSTMENTS[payload["kind"]].model_validate(asked)
        adjustments.check(db, db.get_one(Assignment, payload["assignment"]), adjustment)
        return payload | {"adjustment": asked}
    except Stale as stale:
        flash(f"{sentence(str(stale))} This is what it would do now.")
        return payload


def _find(db: Session, who: Caller, job_id: int) -> Job:
    job = db.get(Job, job_id)
    if not job or job.course_id != who.course.id or job.kind not in TITLES:
        raise NotFound(f"there is no job {job_id}")
    return job


def _is_trial(job: Job) -> bool:
    return bool(job.payload.get("adjustment", job.payload).get("dry_run"))
