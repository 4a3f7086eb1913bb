"""The papers of a class, and the markers' copies in the same order."""

from collections.abc import Iterator, Mapping, Sequence

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import secret_number
from gamegrader.grader.assignments.generation import SolvedInstance
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.job_queue import Payload, Progress, Save, enqueue
from gamegrader.grader.db.models import Assignment, Instance, Job, Member
from gamegrader.grader.db.site import Site
from gamegrader.grader.files import downloads
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.grading import rules
from gamegrader.grader.paper import pdf_renderer, spares
from gamegrader.grader.paper.papers import Asked, Paper
from gamegrader.grader.support.errors import Refusal, still_being_made
from gamegrader.grader.support.process_pool import Mapper

MOST_SPARES = 1000


class Whose(BaseModel, extra="forbid"):
    section: str | None = None
    students: list[str] = Field([], description="Only these.")
    paper: pdf_renderer.Size = "a4"

    def members(self, db: Session, assignment: Assignment) -> Sequence[Member]:
        ordered = courses.in_paper_order(db, assignment.course, self.section)
        directory = Directory(db, assignment.course)
        named = set(map(directory.find_student, self.students))
        return [member for member in ordered if member in named] if named else ordered


class Printing(Whose):
    solutions: bool = Field(False, description="The markers' copies, with answers and worked solutions.")
    spares: int | None = Field(
        None, ge=0, le=MOST_SPARES, description="How many spare papers. By default, those made so far."
    )
    each: bool = Field(False, description="A file for each paper, in a zip.")


def papers_of(
    site: Site,
    assignment_id: int,
    asked: Printing,
    workspace: pdf_renderer.Workspace,
    progress: Progress,
    mapper: Mapper,
) -> pdf_renderer.Printed:
    spares.make(site, assignment_id, asked.spares or 0, progress, mapper)
    with site.read() as db:
        assignment = db.get_one(Assignment, assignment_id)
        stamp = "MARKER’S COPY" if asked.solutions else ""
        style = pdf_renderer.style(db, assignment, workspace.images, asked.paper, stamp, two_sided=True)
        papers = list(_Printer(db, assignment, asked).papers())
    if not papers:
        raise Refusal("there is nobody to print for; import a roster, or ask for spare papers")
    # A marker's copy must never take the name of the file that its student is sent.
    suffix = "-solutions" if asked.solutions else ""
    printed = pdf_renderer.run(
        assignment.slug + suffix, style, papers, workspace.pdfs, progress, mapper, suffix
    )
    if asked.spares and asked.section and not asked.solutions:
        printed.warnings.append(
            "Every section gets the same spare papers; give each code to one student only."
        )
    return printed


def request(db: Session, assignment: Assignment, asked: Whose) -> Job:
    """Papers for a `Printing`, and otherwise feedback files."""
    asked.members(db, assignment)
    kind = "print" if isinstance(asked, Printing) else "feedback"
    payload = {"course": assignment.course_id, "assignment": assignment.id, "asked": asked.model_dump()}
    return enqueue(db, assignment.course_id, kind, f"printing assignment {assignment.id}", payload)


def print_job(site: Site, payload: Payload, progress: Progress) -> Save:
    asked = Printing.model_validate(payload["asked"])
    with pdf_renderer.workspace() as workspace:
        file = papers_of(site, payload["assignment"], asked, workspace, progress, map).file(asked.each)
    return lambda db: downloads.keep(db, payload["course"], file)


class _Printer:
    def __init__(self, db: Session, assignment: Assignment, asked: Printing) -> None:
        self.db, self.assignment, self.asked = db, assignment, asked
        policy = loading.policy(db, assignment)
        self.rulings = policy.rulings.get(None, ())
        self.questions = {question: pdf_renderer.asked(question, policy) for question in assignment.questions}

    def papers(self) -> Iterator[Paper]:
        members = self.asked.members(self.db, self.assignment)
        issued = assignments.instances(self.db, self.assignment.questions)
        known = answer_keys.cached(self.db, issued.values()) if self.asked.solutions else {}
        made = spares.Spares(self.db, self.assignment)
        codes = {member_id: code for code, member_id in made.holders.items()}
        for member in members:
            if not all((question.id, member.id) in issued for question in self.questions):
                raise still_being_made(f"the problems of {member.student_id}")
            own = [issued[question.id, member.id] for question in self.questions]
            fields = pdf_renderer.person(member)
            fields += [("Spare paper", codes[member.id])] if member.id in codes else self._number(member, own)
            yield Paper(member.student_id, member.name, fields, self._asked(own, known))
        is_whole_class = not (self.asked.section or self.asked.students)
        for spare in made.current[: self.asked.spares] if is_whole_class or self.asked.spares else ():
            if spare.code not in made.holders:
                drawn = [spares.hand(spare, question.slug).drawn for question in self.questions]
                fields = [("Name", ""), ("Student id", ""), ("Spare paper", spare.code)]
                yield Paper(
                    spare.code, "", fields, self._asked(drawn, {d.fingerprint: d.keys for d in drawn})
                )

    def _number(self, member: Member, own: Sequence[Instance]) -> list[tuple[str, str]]:
        """The one that picked their versions, even if their id has been corrected since."""
        number = next((one.secret_number for one in own if one.secret_number is not None), None)
        if number is None and self.assignment.secret_digits:
            assignment = self.assignment
            number = secret_number(
                assignment.course.secret, assignment.slug, assignment.secret_digits, member.student_id
            )
        return [] if number is None else [("Secret number", str(number))]

    def _asked(
        self, own: Sequence[Instance | SolvedInstance], known: Mapping[str, Mapping[str, str]]
    ) -> list[Asked]:
        filled = []
        for (question, asked), one in zip(self.questions.items(), own, strict=True):
            correction = rules.key_in_force(self.rulings, question.id, one.content)
            solved = {} if correction else known.get(one.fingerprint, {})
            data = question.reworded(
                one.content, one.data | (correction.details["key"] if correction else {})
            )
            filled.append(asked._replace(data=data, keys=solved if self.asked.solutions else None))
        return filled
