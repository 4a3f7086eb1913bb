"""A sample of an assignment, with no course and no database."""

from collections.abc import Iterator

from gamegrader.generators.documents import parse_markdown, to_text
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.assignments.allocation import Allocation, AllocationRequest
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.authoring import json_lines
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import Course, Member, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.grading.points import worth
from gamegrader.grader.publishing import service
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.support.process_pool import Mapper


def sample(
    file: AssignmentFile, student_id: str, solution: bool, progress: Progress, mapper: Mapper = map
) -> tuple[str, list[str]]:
    """The text that such a student would read, and the warnings that publishing would give."""
    student = Member(id=0, student_id=student_id, student_key=student_id.casefold())
    questions = [Question(**columns) for columns in file.questions]
    requests = [AllocationRequest(question, [student]) for question in questions]
    allocations = service.allocate(file, "sample", requests, progress, mapper)
    sections, warnings = (
        [file.settings["title"], to_text(parse_markdown(file.settings["intro"]))],
        list[str](),
    )
    for question in questions:
        sections += _question(question, allocations[question.slug], solution)
        warnings += service.warnings(question, allocations[question.slug])
    return "\n\n".join(filter(None, sections)), warnings


def sample_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        file = service.read_for(db, db.get_one(Course, payload["course"]), payload["source"].encode())
    text, warnings = sample(file, payload["student"], payload["solution"], progress)
    return lambda _: {"sample": text, "warnings": warnings}


def _question(question: Question, allocation: Allocation, solution: bool) -> Iterator[str]:
    drawn, version, number = allocation.instances[0]
    chosen = "" if number is None else f", secret number {number}, version {version}"
    chosen += f", one of the pool {question.pool}" if question.pool else ""
    chosen += f", for {question.mastery} right answers" if question.mastery else ""
    yield f"== {question.slug} ({worth(question.total_points, question.bonus)}{chosen})"
    yield to_text(parse_markdown(question.prompt))
    problem = problem_type(question.problem).model_validate(drawn.data)
    prompts = {EXPLAIN: question.explain_prompt}
    yield json_lines.describe(problem, list(question.part_points), question.precision, solution, prompts)
