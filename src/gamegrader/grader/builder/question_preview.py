"""The builder's preview of questions, as a named student has them or would be given them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from gamegrader.generators import Problem
from gamegrader.generators.documents import parse_markdown, to_html
from gamegrader.generators.marking import model_answer
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import AllocatedInstance, Allocation, AllocationRequest
from gamegrader.grader.assignments.file.reader import AssignmentFile, Columns
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import find_student
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import Course, Instance, Member, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.files import service as files
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading.points import show
from gamegrader.grader.publishing import allowed_changes, service
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.problem_types import problem_type

MOST_KEPT = 500

# A preview follows each pause in typing, and most pauses change nothing that is drawn.
_recent: dict[str, tuple[AllocatedInstance, list[int] | None]] = {}


def preview_job(site: Site, payload: Payload, progress: Progress) -> Save:
    """Of the question at `place`, with its solution, or of the whole assignment if that is None."""
    with site.read() as db:
        course = db.get_one(Course, payload["course"])
        file = service.read_for(db, course, payload["source"].encode())
        addresses = {name: files.address(course, row.digest) for name, row in files.named(db, course).items()}
        student = Member(id=0, student_id=payload["student"], student_key=payload["student"].casefold())
        students: Sequence[Member] = [student]
        with suppress(NotFound):
            student = find_student(db, course, payload["student"])
            students = db.scalars(courses.students(course)).all()
        issued = _issued(db, course, file, student)
    dealer, is_whole = _Dealer(file, course, student, students, issued, progress), payload["place"] is None
    shown = []
    for columns in file.questions if is_whole else [file.questions[payload["place"]]]:
        data, keys = dealer.instance(columns)
        problem = problem_type(columns["problem"]).model_validate(data)
        solution = "" if is_whole else to_html(problem.solution())
        shown.append(_view(Question(**columns), problem, keys, addresses) | {"solution": solution})
    intro = to_html(parse_markdown(file.settings["intro"]), addresses) if is_whole else ""
    return lambda _: {"is_whole": is_whole, "intro": intro, "questions": shown}


@dataclass
class _Dealer:
    file: AssignmentFile
    course: Course
    student: Member
    students: Sequence[Member]
    issued: dict[str, Instance]
    progress: Progress

    def instance(self, columns: Columns) -> tuple[dict[str, Any], dict[str, str]]:
        """The student's instance, and its keys if they came with it."""
        if name := columns["same_instance_as"]:
            (owner,) = (other for other in self.file.questions if other["slug"] == name)
            shared = {self.student.id: Instance(data=self.instance(owner)[0])}
            request = AllocationRequest(Question(**columns), [self.student], shared=shared)
            solved = self._allocate(request).instances[self.student.id].solved
        elif issued := self.issued.get(columns["slug"]):
            # The file has today's key and words; the instance has this student's numbers and order.
            kind = problem_type(columns["problem"])
            version = columns["versions"][issued.version or 0] if columns["versions"] else {}
            return issued.data | {
                n: version[n] for n in (*kind.key_fields, *kind.word_fields) if n in version
            }, {}
        else:
            solved = self._as_publishing_would(columns).solved
        return solved.data, solved.keys

    def _as_publishing_would(self, columns: Columns) -> AllocatedInstance:
        """A draw that repeats an earlier classmate's is made again. Only then do later ones matter."""
        alone, band = self._among(columns, [self.student])
        columns = columns | {"band": band}
        so_far = [other for other in self.students if other.id <= self.student.id]
        if len(so_far) == 1 or self._among(columns, so_far)[0] == alone:
            return alone
        return self._among(columns, so_far if columns["versions"] else self.students)[0]

    def _among(
        self, columns: Columns, students: Sequence[Member]
    ) -> tuple[AllocatedInstance, list[int] | None]:
        """The student's instance if these were the class, and the band of difficulty."""
        content = [columns[name] for name in ("slug", "weights", *allowed_changes.CONTENT)]
        people = [(one.id, one.student_id, one.student_key) for one in (self.student, *students)]
        settings = self.file.settings
        key = digest(self.course.secret, settings["slug"], settings["secret_digits"], content, people)
        if key not in _recent:
            if len(_recent) >= MOST_KEPT:
                _recent.clear()
            allocation = self._allocate(AllocationRequest(Question(**columns), students))
            _recent[key] = allocation.instances[self.student.id], allocation.band
        return _recent[key]

    def _allocate(self, request: AllocationRequest) -> Allocation:
        return service.allocate(self.file, self.course.secret, [request], self.progress, map)[
            request.question.slug
        ]


def _issued(db: Session, course: Course, file: AssignmentFile, student: Member) -> dict[str, Instance]:
    """By slug, the student's instances that publishing the file would leave with them."""
    if not (assignment := service.find_replaced(db, course, file)):
        return {}
    rulings, written = loading.rulings(db, assignment.id), {one["slug"]: one for one in file.questions}
    kept = {
        question.id: question
        for question in assignment.all_questions
        if (columns := written.get(question.slug))
        and question.problem == columns["problem"]
        and not allowed_changes.changed_content(question, rulings, columns)
    }
    instances = assignments.instances(db, list(kept.values()), [student.id]) if kept else {}
    return {kept[question_id].slug: instance for (question_id, _), instance in instances.items()}


def _view(question: Question, problem: Problem, keys: dict[str, str], addresses: dict[str, str]) -> Payload:
    parts = {
        name: {
            "prompt": to_html(parse_markdown(question.prompt_of(problem, name)), addresses),
            "points": show(points),
            "form": problem.ask(name).notation.with_precision(question.precision).form,
            "key": (keys.get(name) or model_answer(problem, name)) if name in question.weights else "",
        }
        for name, points in question.part_points.items()
    }
    return {
        "heading": question.heading,
        "points": show(question.total_points),
        "is_bonus": question.bonus,
        "problem": question.problem,
        "instance": problem.model_dump(mode="json"),
        "statement": to_html([*parse_markdown(question.prompt), *problem.statement()], addresses),
        "parts": parts,
    }
