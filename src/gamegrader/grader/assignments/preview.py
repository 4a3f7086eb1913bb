"""A sample of an assignment, with no course and no database."""

from collections.abc import Iterator

from gamegrader.generators.documents import to_text, written
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader import lines
from gamegrader.grader.assignments import publishing
from gamegrader.grader.assignments.dealing import Deal, Mapper, Need
from gamegrader.grader.assignments.file import AssignmentFile
from gamegrader.grader.assignments.models import Question
from gamegrader.grader.courses.models import Course, Member
from gamegrader.grader.gradebook.points import show
from gamegrader.grader.jobs.queue import Payload, Progress, Save
from gamegrader.grader.site import Site


def sample(
    file: AssignmentFile, student_id: str, solution: bool, progress: Progress, mapper: Mapper = map
) -> tuple[str, list[str]]:
    """The text that such a student would read, and the warnings that publishing would give."""
    student = Member(id=0, student_id=student_id, student_key=student_id.casefold())
    questions = [Question(**columns) for columns in file.questions]
    deals = publishing.deal(
        file, "sample", [Need(question, [student]) for question in questions], progress, mapper
    )
    sections = [file.settings["title"], to_text(written(file.settings["intro"]))]
    sections += [
        text for question in questions for text in _question(question, deals[question.slug], solution)
    ]
    warnings = [
        warning for question in questions for warning in publishing.warnings(question, deals[question.slug])
    ]
    return "\n\n".join(filter(None, sections)), warnings


def sample_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        file = publishing.read_for(db, db.get_one(Course, payload["course"]), payload["source"].encode())
    text, warnings = sample(file, payload["student"], payload["solution"], progress)
    return lambda _: {"sample": text, "warnings": warnings}


def _question(question: Question, deal: Deal, solution: bool) -> Iterator[str]:
    drawn, version, number = deal.hands[0]
    chosen = "" if number is None else f", secret number {number}, version {version}"
    yield f"== {question.slug} ({show(question.total_points)} points{chosen})"
    yield to_text(written(question.prompt))
    problem = lines.problem_type(question.problem).model_validate(drawn.data)
    prompts = {EXPLAIN: question.explain_prompt}
    yield lines.describe(problem, list(question.part_points), question.precision, solution, prompts)
