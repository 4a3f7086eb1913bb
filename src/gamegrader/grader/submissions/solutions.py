"""Worked solutions. Writing one may search, so a worker does it when it is first asked for."""

from gamegrader.generators.documents import Document
from gamegrader.generators.documents.blocks import from_json, to_json
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.job_queue import Payload, Progress, Save, add_job, unfinished
from gamegrader.grader.db.models import LIVE, WorkedSolution
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.problem_types import problem_type


def find_or_request(site: Site, course_id: int, problem: str, fields: dict[str, object]) -> Document | None:
    """The solution of the instance with these fields, or None until a worker has written it."""
    name = digest(problem, problem_type(problem).version, fields)
    with site.read() as db:
        if stored := db.get(WorkedSolution, name):
            return from_json(stored.blocks)
        if unfinished(db, subject := f"solution {name}"):
            return None
    with site.write() as db:
        add_job(
            db, course_id, "solution", subject, {"name": name, "problem": problem, "instance": fields}, LIVE
        )
    return None


def solution_job(_: Site, payload: Payload, progress: Progress) -> Save:
    blocks = to_json(problem_type(payload["problem"]).model_validate(payload["instance"]).solution())
    return lambda db: insert_if_absent(db, WorkedSolution, [{"name": payload["name"], "blocks": blocks}])
