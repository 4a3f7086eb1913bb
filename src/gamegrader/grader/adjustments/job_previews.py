"""Applying a dry run that was made by a job, of an adjustment or of publishing."""

from sqlalchemy.orm import Session

from gamegrader.grader.adjustments import service
from gamegrader.grader.db.job_queue import Payload, add_job
from gamegrader.grader.db.models import DONE, Assignment, Job
from gamegrader.grader.publishing.jobs import actions_taken
from gamegrader.grader.support.errors import Conflict, Stale


def is_preview(job: Job) -> bool:
    return bool(job.payload.get("adjustment", job.payload).get("dry_run"))


def apply(db: Session, job: Job, actor: str) -> tuple[int, Stale | None]:
    """Start the job that applies a preview, and return its id. A second call gets the same job.

    If the preview no longer holds, the new job is another preview, and the cause is returned too.
    """
    db.refresh(job, with_for_update=True)
    if not (is_preview(job) and job.status == DONE and job.result):
        raise Conflict("this is not a finished preview")
    stale = None
    if "applied_as" not in job.result:
        payload = job.payload | {"actor": actor}
        try:
            payload |= _changes_to_apply(db, job)
        except Stale as cause:
            stale = cause
            if job.kind == "publish":
                payload["actions"] = actions_taken(db, job.course_id, payload["source"])
        job.result = job.result | {"applied_as": add_job(db, job.course_id, job.kind, job.subject, payload)}
    return job.result["applied_as"], stale


def _changes_to_apply(db: Session, job: Job) -> Payload:
    """What turns a preview's payload into that of the real thing."""
    if job.kind == "publish":
        if actions_taken(db, job.course_id, job.payload["source"]) != job.payload.get("actions"):
            raise Stale("since the preview, staff have adjusted grades, so nothing was published")
        return {"dry_run": False}
    if not (based_on := (job.result or {}).get("based_on")):
        raise Stale("this preview is too old to apply")
    fields = job.payload["adjustment"] | {"dry_run": False, "based_on": based_on}
    adjustment = service.ADJUSTMENTS[job.payload["kind"]].model_validate(fields)
    service.check(db, db.get_one(Assignment, job.payload["assignment"]), adjustment)
    return {"adjustment": fields}
