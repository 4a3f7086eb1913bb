"""The gradebook of 100 and of 1,000 invented students with 10 assignments, and a regrade with cached keys."""

import sys
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from random import Random

from sharing import slipped
from sqlalchemy import Engine, event, insert, select

from gamegrader.generators.documents.blocks import to_json
from gamegrader.generators.marking import Status, mark
from gamegrader.grader.adjustments import service as adjustments
from gamegrader.grader.adjustments.base import AdjustmentContext
from gamegrader.grader.adjustments.regrade import Regrade
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file import reader
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Answer, Instance, Mark, Submission
from gamegrader.grader.db.site import Site
from gamegrader.grader.exports import gradebook_file
from gamegrader.grader.gradebook import answer_keys, checker
from gamegrader.grader.publishing import service
from gamegrader.grader.rosters import merging, roster_file
from gamegrader.grader.support.settings import Settings

ASSIGNMENTS = 10
SKIPPED, RETRIED, LATE = 0.03, 0.6, 0.05
DUE = datetime(2030, 2, 1, 23, 59, tzinfo=UTC)
POLICY = "closes = 2030-02-05T00:00:00\nlate = { per_day = 10 }\nretry_penalty = 10\n"
# The five questions and ten parts of examples/hw1.toml, with instances that are quick to issue.
HW1 = (Path(__file__).parent.parent / "examples/hw1.toml").read_text()
HOMEWORK = POLICY + (
    HW1.replace("options = { piles = 4, bits = 6 }", "instance = { piles = [45, 43, 7] }")
    .replace("options = { size = 5 }", "instance = { size = 3 }")
    .replace("options = { rows = 2, cols = 2 }", "instance = { matrix = [[2, -1], [1, 3]] }")
)


def build(site, students, first=HOMEWORK):
    """A course whose assignment `hw0` is the file `first`. Returns it, and how many answers it has."""
    ids = "\n".join(["student_id", *(f"{number:07}" for number in Random(0).sample(range(10**7), students))])
    with site.write() as db:
        course = courses.create(db, "benchmark", "games", None, "UTC")
        merging.merge(db, course, "benchmark", roster_file.read(ids.encode()), False, False)
    for number in range(ASSIGNMENTS):
        written = reader.read((HOMEWORK if number else first).replace("hw1", f"hw{number}").encode(), "UTC")
        prepared = service.prepare(site, course, written, lambda *_: None)
        with site.write() as db:
            service.commit(db, prepared, "benchmark")
    with site.write() as db:
        return course, answer_everything(db)


def answer_everything(db):
    """Students of varied skill, some of them late. Each answer has the mark that its checker gives."""
    rows = {Submission: [], Answer: [], Mark: []}
    instances = db.scalars(select(Instance).order_by(Instance.id)).all()
    solved, keys, marked = answer_keys.cached(db, instances), defaultdict(list), {}
    skills = {member: Random(member).uniform(0.45, 0.95) for member in {i.member_id for i in instances}}
    # The first student does the same in a class of any size, so that their pages' queries can be compared.
    skills[min(skills)] = 1
    for instance in instances:
        keys[instance.question_id].append(solved[instance.fingerprint])
    for instance in instances:
        key, rng = solved[instance.fingerprint], Random(f"{instance.member_id} {instance.question_id}")
        at = DUE + timedelta(seconds=rng.randrange(180_000) * (1 if rng.random() < LATE else -1))
        for typed in attempts(rng, skills[instance.member_id], key, keys[instance.question_id]):
            at, submission = at + timedelta(seconds=rng.uniform(20, 600)), len(rows[Submission]) + 1
            rows[Submission].append(
                {"id": submission, "instance_id": instance.id, "actor": "", "received_at": at}
            )
            for part, text in typed.items():
                if (asked := (instance.fingerprint, part, text)) not in marked:
                    marked[asked] = mark(instance.load(), part, {part: text}, key=key[part])
                outcome, number = marked[asked], len(rows[Answer]) + 1
                answer = {"id": number, "submission_id": submission, "part": part, "raw": text}
                answer |= {"read_as": outcome.read_as, "identity": sha256(repr(asked).encode()).hexdigest()}
                is_read = outcome.status != Status.UNREADABLE
                rows[Answer].append(answer | {"handling": "charged" if is_read else "unreadable"})
                verdict = {"status": outcome.status, "score": outcome.score, "code": outcome.code}
                words = {"hint": to_json(outcome.hint), "feedback": to_json(outcome.feedback)}
                rows[Mark].append({"answer_id": number, "checker_version": 1} | verdict | words)
    for table, values in rows.items():
        db.execute(insert(table), values)
    return len(rows[Answer])


def attempts(rng, skill, key, classmates):
    """Up to three submissions. A wrong part has a slip or is a classmate's, and may be tried again."""

    def answer(part):
        if rng.random() < skill:
            return key[part]
        return slipped(rng, key[part]) if rng.random() < 0.8 else rng.choice(classmates)[part]

    parts = [] if rng.random() < SKIPPED else list(key)
    for _ in range(3):
        if parts:
            yield (typed := {part: answer(part) for part in parts})
            parts = [part for part in parts if typed[part] != key[part]] if rng.random() < RETRIED else []


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def export(site, course):
    queries = []
    event.listen(Engine, "before_cursor_execute", lambda *_: queries.append(1))
    with site.read() as db:
        gradebook_file.export(db, course, gradebook_file.Export())
    return len(queries)


def fetch_alone(site):
    with site.read() as db:
        return (
            db.connection().execute(select(Answer.id, Answer.part, Mark.status, Mark.code).join(Mark)).all()
        )


def regrade(site, course):
    """Returns how many keys it had to solve."""
    solved, solve = [], checker.model_answer
    checker.model_answer = lambda *asked: solved.append(asked) or solve(*asked)
    with site.read() as db:
        assignment = assignments.find(db, course, "hw0")
    planned = adjustments.plan(
        site, assignment.id, Regrade(reason="benchmark"), AdjustmentContext("benchmark")
    )
    with site.write() as db:
        adjustments.apply(db, planned)
    return len(solved)


def measure(students):
    with tempfile.TemporaryDirectory() as home:
        site = Site(Settings(home=home))
        course, answers = build(site, students)
        queries, seconds = min(
            (timed(lambda: export(site, course)) for _ in range(3)), key=lambda run: run[1]
        )
        bare = min(timed(lambda: fetch_alone(site))[1] for _ in range(3))
        solved, regrading = timed(lambda: regrade(site, course))
        site.close()
    print(f"{students:,} students, {answers:,} answers: {queries} queries and {seconds:.2f} s,", end=" ")
    print(f"{seconds / bare:.1f} times a bare fetch of the marks")
    print(f"  regrading one assignment: {regrading:.1f} s, {solved} keys solved")
    return queries, solved


if __name__ == "__main__":
    small, large = measure(100), measure(1000)
    sys.exit(0 if small == large and not large[1] else 1)
