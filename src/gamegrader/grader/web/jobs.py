"""Following a job, and applying one that was a dry run."""

from apiflask import APIBlueprint
from flask import flash
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from gamegrader.generators.documents import to_html
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.adjustments import job_previews
from gamegrader.grader.adjustments.base import Report as Adjusted
from gamegrader.grader.db.models import DONE, INSTRUCTORS, STAFF, Assignment, Job
from gamegrader.grader.http.context import site
from gamegrader.grader.insight.fairness import Fairness
from gamegrader.grader.publishing.service import Report as Published
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.forms import redirect_to, sentence, show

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
        is_trial=job_previews.is_preview(job),
    )


@page(blueprint, "POST", f"{COURSE}/jobs/<int:job_id>", INSTRUCTORS)
def apply(who: Caller, job_id: int) -> ResponseReturnValue:
    with site().write() as db:
        applied_as, stale = job_previews.apply(db, _find(db, who, job_id), who.name)
    if stale:
        flash(f"{sentence(str(stale))} This is what it would do now.")
    return redirect_to(".follow", job_id=applied_as)


def _find(db: Session, who: Caller, job_id: int) -> Job:
    job = db.get(Job, job_id)
    if not job or job.course_id != who.course.id or job.kind not in TITLES:
        raise NotFound(f"there is no job {job_id}")
    return job
