"""Following a job, and applying one that was a dry run."""

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.adjustments import job_previews
from gamegrader.grader.db.models import INSTRUCTORS, STAFF, Assignment, Draft, Job
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.web import job_results
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.forms import redirect_to, row_id, sentence, show

blueprint = APIBlueprint("job", __name__, enable_openapi=False)

TITLES = {
    "publish": "Publishing",
    "adjust": "Correction",
    "print": "Printing",
    "feedback": "Feedback files",
    "scan": "Scanning",
    "fairness": "Fairness",
    "invite": "Invitations",
    "preview": "Preview",
}
_ADJUSTMENTS = {
    "correct-key": "Correcting a key",
    "reissue": "Giving new problems",
    "regrade": "Marking again",
}


@page(blueprint, "GET", f"{COURSE}/jobs/<int:job_id>", STAFF)
def follow(who: Caller, job_id: int) -> ResponseReturnValue:
    with site().read() as db:
        job = _find(db, who, job_id)
        assignment = db.get(Assignment, job.payload.get("assignment", 0))
        draft = db.get(Draft, job.payload.get("draft") or request.args.get("draft", 0, type=row_id))
        shown = job_results.of(db, who.course, job, assignment)
    is_trial = job_previews.is_preview(job)
    title = "Review and publish" if is_trial and job.kind == "publish" else TITLES[job.kind]
    return show(
        "staff/job.html",
        job=job,
        title=_ADJUSTMENTS.get(job.payload.get("kind", ""), title),
        assignment=assignment,
        draft=draft if draft and draft.course_id == who.course.id and who.role in INSTRUCTORS else None,
        is_trial=is_trial,
        **shown,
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
