"""Publishing as a background job, and previewing it as a dry run."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.file import toml_edits
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.db.job_queue import Payload, Progress, Save, enqueue
from gamegrader.grader.db.models import (
    Action,
    Assignment,
    Course,
    Job,
)
from gamegrader.grader.db.site import Site
from gamegrader.grader.publishing.service import Origin, check, commit, file_digests, prepare, read_for
from gamegrader.grader.support.errors import Conflict


def job_payload(db: Session, course: Course, file: AssignmentFile, origin: Origin, dry_run: bool) -> Payload:
    """The payload of a job to publish a file. It checks the file first, so call it outside a write."""
    basis, _ = check(db, course, file, {}, origin)
    payload = origin._asdict() | {"course": course.id, "source": file.source, "dry_run": dry_run}
    if dry_run:
        # The pages apply a preview by running its payload again, which must then find the same things.
        payload["based_on"] = basis.revision
        payload["files"] = file_digests(db, course, [*file.files, *file.included])
        payload["actions"] = actions_taken(db, course.id, file.source)
    return payload


def actions_taken(db: Session, course_id: int, source: str) -> list[int]:
    """The ids of the live actions on a file's assignment. A preview holds only while they stay so."""
    query = select(Action.id).filter_by(undone_at=None).join(Assignment).order_by(Action.id)
    return list(db.scalars(query.filter_by(course_id=course_id, slug=toml_edits.parse(source)["slug"])))


def request(db: Session, course: Course, file: AssignmentFile, payload: Payload) -> Job:
    return enqueue(db, course.id, "publish", f"publishing {file.settings['slug']}", payload)


def publish_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        course = db.get_one(Course, payload["course"])
        file = read_for(db, course, payload["source"].encode())
        for name, digest in file_digests(db, course, [*file.files, *file.included]).items():
            if payload.get("files", {}).get(name, digest) != digest:
                raise Conflict(f"{name} has been replaced since the preview; preview it again")
    origin = Origin(payload["actor"], payload.get("based_on"), payload.get("draft"))
    prepared = prepare(site, course, file, progress, origin=origin)
    if payload["dry_run"]:
        return lambda _: prepared.report.model_dump(mode="json")
    return lambda db: commit(db, prepared, payload["actor"]).model_dump(mode="json")
