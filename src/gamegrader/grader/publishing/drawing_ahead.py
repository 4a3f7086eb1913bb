"""The job that keeps the next rounds of a mastery question ready for each student."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import generation, mastery
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import seed
from gamegrader.grader.assignments.generation import InstanceSpec, SolvedInstance
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import Instance, NextInstance, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import answer_keys

ROUNDS_AHEAD = 2


class _Need(NamedTuple):
    current: Instance
    rounds: list[int]
    taken: set[str]
    """With the student's instances of other questions, whose keys a worked solution must not give away."""


def draw_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        question = db.get_one(Question, payload["question"])
        names = question.assignment.course.secret, question.assignment.slug, question.slug
        needs = [
            _need(db, each) for each in assignments.instances(db, [question], payload["members"]).values()
        ]
    rows, keys = [], dict[tuple[str, int, str], str]()
    for done, need in enumerate(needs, 1):
        for number, solved in _drawn(question, need, seed(*names)):
            whose = {name: getattr(need.current, name) for name in ("question_id", "member_id", "issue")}
            rows.append(whose | {"round": number, "drawn": solved.columns()})
            keys |= solved.keys_to_store()
            progress(done, len(needs))

    def save(db: Session) -> None:
        insert_if_absent(db, NextInstance, rows)
        answer_keys.store(db, keys)
        for current in assignments.instances(db, [question], payload["members"]).values():
            if mastery.is_finished(db, current):
                mastery.issue_next(db, current)

    return save


def _need(db: Session, current: Instance) -> _Need:
    whose = {"question_id": current.question_id, "member_id": current.member_id, "issue": current.issue}
    ready = {
        each.round: each.drawn["likeness"] for each in db.scalars(select(NextInstance).filter_by(**whose))
    }
    taken = {*db.scalars(select(Instance.likeness).filter_by(member_id=current.member_id)), *ready.values()}
    rounds = range(current.round + 1, current.round + 1 + ROUNDS_AHEAD)
    return _Need(current, [number for number in rounds if number not in ready], taken)


def _drawn(question: Question, need: _Need, secret: str) -> Iterator[tuple[int, SolvedInstance]]:
    spec = InstanceSpec(question.problem, list(question.weights), question.options, question.band)
    # Until a reissue with new content reaches a student, nothing can be drawn for them.
    for number in need.rounds if need.current.issue >= question.issue else ():
        version = question.versions[need.current.version or 0] if question.versions else None
        its_seed = seed(secret, need.current.member_id, need.current.issue, number)
        need.taken.add((solved := generation.unlike(spec, version, its_seed, need.taken)).likeness)
        yield number, solved
