"""The papers of a class, and the markers' copies in the same order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.allocation import secret_number
from gamegrader.grader.assignments.generation import SolvedInstance
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.job_queue import Payload, Progress, Save, enqueue
from gamegrader.grader.db.models import Assignment, Instance, Job, Member, PrintedPaper, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.files import downloads
from gamegrader.grader.gradebook import answer_keys
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.grading import rules
from gamegrader.grader.paper import pdf_renderer, spares
from gamegrader.grader.paper.layout import Paper, PaperQuestion
from gamegrader.grader.paper.pdf_renderer import PrintRun
from gamegrader.grader.paper.typesetting import Typeset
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
    rehearsal: bool = Field(False, description="With the model answers shaded in, to try a scanner with.")
    spares: int | None = Field(
        None, ge=0, le=MOST_SPARES, description="How many spare papers. By default, those made so far."
    )
    each: bool = Field(False, description="A file for each paper, in a zip.")


def papers_of(
    site: Site, assignment_id: int, options: Printing, run: PrintRun, progress: Progress, mapper: Mapper
) -> PrintRun:
    """Adds the class's papers, or the markers' copies of them, to a print run."""
    if options.solutions and options.rehearsal:
        raise Refusal("rehearsal: the markers' copies are not scanned, so ask for one or the other")
    spares.make(site, assignment_id, options.spares or 0, progress, mapper)
    with site.read() as db:
        assignment = db.get_one(Assignment, assignment_id)
        stamp = (
            "MARKER’S COPY"
            if options.solutions
            else "REHEARSAL, WITH THE ANSWERS"
            if options.rehearsal
            else ""
        )
        style = pdf_renderer.style(db, assignment, run.images, options.paper, stamp, two_sided=True)
        if not options.solutions:
            style = style._replace(
                secret=f"{assignment.course.secret} {assignment.id}", is_rehearsal=options.rehearsal
            )
        papers = list(_papers(ClassWork(db, assignment, options.members(db, assignment)), options))
    if not papers:
        raise Refusal("there is nobody to print for; import a roster, or ask for spare papers")
    # A marker's copy must never take the name of the file that its student is sent.
    suffix = "-solutions" if options.solutions else "-rehearsal" if options.rehearsal else ""
    run.name = assignment.slug + suffix
    run.render(style, papers, progress, mapper, suffix, partial(_keep, site, assignment_id))
    if options.spares and options.section and not options.solutions:
        run.warnings.append("Every section gets the same spare papers; give each code to one student only.")
    return run


def _keep(site: Site, assignment_id: int, typeset: Typeset) -> None:
    """A scanned page is read by comparing it with what was printed."""
    if typeset.printed:
        with site.write(repeatable=True) as db:
            row = typeset.printed | {"assignment_id": assignment_id, "pdf": typeset.pdf}
            insert_if_absent(db, PrintedPaper, [row])


def request(db: Session, assignment: Assignment, asked: Whose) -> Job:
    """Queues a job that makes papers for a `Printing`, and otherwise feedback files."""
    asked.members(db, assignment)
    kind = "print" if isinstance(asked, Printing) else "feedback"
    payload = {"course": assignment.course_id, "assignment": assignment.id, "asked": asked.model_dump()}
    return enqueue(db, assignment.course_id, kind, f"printing assignment {assignment.id}", payload)


def print_job(site: Site, payload: Payload, progress: Progress) -> Save:
    options = Printing.model_validate(payload["asked"])
    with pdf_renderer.print_run() as run:
        file = papers_of(site, payload["assignment"], options, run, progress, map).file(options.each)
    return lambda db: downloads.keep(db, payload["course"], file)


def _papers(work: ClassWork, options: Printing) -> Iterator[Paper]:
    """The students' papers, and then the spares that nobody has used."""
    questions, rulings = work.assignment.questions, work.policy.rulings.get(None, ())
    blank = {question: pdf_renderer.paper_question(question, work.policy) for question in questions}
    has_keys = options.solutions or options.rehearsal
    cached = answer_keys.cached(work.db, work.instances.values()) if has_keys else {}

    def filled(instances: Mapping[Question, Instance | SolvedInstance]) -> Iterator[PaperQuestion]:
        for question, instance in instances.items():
            data = instance.data
            keys = instance.keys if isinstance(instance, SolvedInstance) else cached.get(instance.fingerprint)
            if correction := rules.key_in_force(rulings, question.id, instance.content):
                data, keys = data | correction.details["key"], {}
            data = question.reworded(instance.content, data)
            issued = {"id": getattr(instance, "id", None), "fingerprint": instance.fingerprint}
            yield blank[question]._replace(data=data, keys=keys if has_keys else None, issued=issued)

    made = spares.Spares(work.db, work.assignment)
    spare_fields = {member_id: [("Spare paper", code)] for code, member_id in made.holders.items()}
    for member in work.members:
        instances = {q: theirs for q in questions if (theirs := work.instances.get((q.id, member.id)))}
        if not work.policy.has_all({question.id for question in instances}):
            raise still_being_made(f"the problems of {member.student_id}")
        fields = pdf_renderer.student_fields(member)
        fields += spare_fields.get(member.id) or _secret_number_field(
            work.assignment, member, instances.values()
        )
        yield Paper(member.student_id, member.name, fields, list(filled(instances)), member_id=member.id)
    is_whole_class = not (options.section or options.students)
    for spare in made.current[: options.spares] if is_whole_class or options.spares else ():
        if spare.code not in made.holders:
            drawn = {question: spares.stored_instance(spare, question.slug).solved for question in questions}
            fields = [("Name", ""), ("Student id", ""), ("Spare paper", spare.code)]
            yield Paper(spare.code, "", fields, list(filled(drawn)))


def _secret_number_field(
    assignment: Assignment, member: Member, instances: Iterable[Instance]
) -> list[tuple[str, str]]:
    """The number that picked the student's versions, even if their id has been corrected since."""
    number = next((i.secret_number for i in instances if i.secret_number is not None), None)
    if number is None and (digits := assignment.secret_digits):
        number = secret_number(assignment.course.secret, assignment.slug, digits, member.student_id)
    return [] if number is None else [("Secret number", str(number))]
