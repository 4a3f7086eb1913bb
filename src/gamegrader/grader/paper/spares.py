"""Spare papers: extra instances under a code, for a student who turns up without a paper."""

import hmac
import re

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import AllocatedInstance, Allocator
from gamegrader.grader.assignments.generation import SolvedInstance
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import Assignment, Member, SparePaper
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.publishing import issuing
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.process_pool import Mapper

# No vowels or digits, so that a code is never a word, a date, a number or a student id.
_LETTERS = "BCDFGHJKLMNPRSTVWXZ"


class Spares:
    """An assignment's spare papers, and the students who have used them."""

    def __init__(self, db: Session, assignment: Assignment) -> None:
        made = select(SparePaper).filter_by(assignment_id=assignment.id).order_by(SparePaper.number)
        self.by_code = {spare.code: spare for spare in db.scalars(made)}
        self.current = [spare for spare in self.by_code.values() if spare.edition == _edition(assignment)]
        uses = (r for r in loading.rulings(db, assignment.id) if r.kind == Kind.USE_SPARE)
        self.holders = {ruling.details["code"]: ruling.member_id for ruling in uses}

    def find(self, typed: str) -> SparePaper | None:
        letters = re.sub(r"[\W_]", "", typed).upper()
        return self.by_code.get(f"{letters[:3]}-{letters[3:]}")

    def check_is_no_code(self, student: str) -> None:
        if spare := self.find(student):
            raise ValueError(f"{spare.code} is a spare paper: match it to its student, and name them here")

    def check_is_matched(self, code: str, student: Member) -> None:
        """Raises ValueError unless the spare is this student's, as marking needs its instances."""
        if code and not (spare := self.find(code)):
            raise ValueError(f"there is no spare paper “{code[:40]}”")
        if code and spare and self.holders.get(spare.code) != student.id:
            raise ValueError(f"match {spare.code} to {student.student_id} first, with `adjust use-spare`")


def stored_instance(spare: SparePaper, question: str) -> AllocatedInstance:
    stored = spare.hands[question]
    return AllocatedInstance(SolvedInstance(**stored["drawn"]), stored["version"])


def make(site: Site, assignment_id: int, count: int, progress: Progress, mapper: Mapper) -> None:
    """Makes and stores spare papers until there are `count` of them."""
    with site.read() as db:
        assignment = db.get_one(Assignment, assignment_id)
        made = Spares(db, assignment).current
        if not (codes := {number: _code(assignment, number) for number in range(len(made) + 1, count + 1)}):
            return
        if any(question.pool for question in assignment.all_questions):
            raise Refusal(
                "an assignment with a pool has no spare papers; print the student's own paper again"
            )
        holders = [Member(id=-number, student_id=code, student_key=code) for number, code in codes.items()]
        # With any that were removed, so that printed spares stay good as one goes or comes back.
        questions = sorted(assignment.all_questions, key=lambda question: bool(question.same_instance_as))
        requests = [issuing.allocation_request(db, assignment, question, holders) for question in questions]
    for need in requests:
        need.taken = [
            *need.taken,
            *(stored_instance(spare, need.question.slug).solved.likeness for spare in made),
        ]
    allocations = Allocator(assignment.course.secret, assignment.slug, [], progress, mapper).allocate(
        requests
    )
    rows = []
    for number, code in codes.items():
        stored = {}
        for q in questions:
            drawn, version, _ = allocations[q.slug].instances[-number]
            stored[q.slug] = {"problem": q.problem, "drawn": drawn._asdict(), "version": version}
        names = {"assignment_id": assignment.id, "code": code, "edition": _edition(assignment)}
        rows.append(names | {"number": number, "hands": stored})
    with site.write() as db:
        assignments.lock(db, assignment.id, shared=True)
        insert_if_absent(db, SparePaper, rows)


def _edition(assignment: Assignment) -> str:
    """A hash that changes when a question is added, or reissued with new content."""
    questions = assignment.all_questions
    return digest(sorted((q.slug, q.problem, q.issue, q.options, q.versions) for q in questions))


def _code(assignment: Assignment, number: int) -> str:
    message = f"spare {assignment.slug} {_edition(assignment)} {number}".encode()
    signature = hmac.digest(assignment.course.secret.encode(), message, "sha256")
    code = "".join(_LETTERS[byte % len(_LETTERS)] for byte in signature)
    return f"{code[:3]}-{code[3:7]}"
