"""A file for each student: their problems, the answers that count, and why each earned what it did."""

from collections.abc import Iterator, Mapping

from sqlalchemy import select

from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import Answer, Assignment, Member, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.files import downloads
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.grading import explanations, facts, rules, timing
from gamegrader.grader.grading.points import show
from gamegrader.grader.grading.rules import Grade, State
from gamegrader.grader.paper import pdf_renderer
from gamegrader.grader.paper.layout import Paper, PartFeedback
from gamegrader.grader.paper.pdf_renderer import PrintRun
from gamegrader.grader.paper.printing import Whose
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.process_pool import Mapper
from gamegrader.grader.support.times import now

STUDENTS_A_QUERY = 100

_VERDICTS = {"correct": "Right.", "partial": "Partly right.", "wrong": "Wrong."}


def feedback_of(
    site: Site, assignment_id: int, options: Whose, run: PrintRun, progress: Progress, mapper: Mapper
) -> PrintRun:
    """Adds each student's feedback file to a print run."""
    with site.read() as db:
        assignment = db.get_one(Assignment, assignment_id)
        work = ClassWork(db, assignment, options.members(db, assignment))
        if not work.members:
            raise Refusal("the course has no students")
        style = pdf_renderer.style(db, assignment, run.images, options.paper, "FEEDBACK", two_sided=False)
        papers = list(_papers(work))
    run.name = f"{assignment.slug}-feedback"
    run.render(style, papers, progress, mapper)
    unclosed = sum(not timing.is_past(grade.student_policy.closes, now()) for grade in work.grades.values())
    if unclosed and not work.policy.is_paper:
        warning = f"{unclosed:,} of these students can still submit, and feedback gives answers away."
        run.warnings.append(warning)
    return run


def feedback_job(site: Site, payload: Payload, progress: Progress) -> Save:
    options = Whose.model_validate(payload["asked"])
    with pdf_renderer.print_run() as run:
        file = feedback_of(site, payload["assignment"], options, run, progress, map).file(each=True)
    return lambda db: downloads.keep(db, payload["course"], file)


def _papers(work: ClassWork) -> Iterator[Paper]:
    for start in range(0, len(work.members), STUDENTS_A_QUERY):
        members = work.members[start : start + STUDENTS_A_QUERY]
        parts = (part for member in members for part in work.grades[member.id].parts.values())
        ids = [scored.attempt.id for scored in map(explanations.counted, parts) if scored]
        answers = {answer.id: answer for answer in work.db.scalars(select(Answer).where(Answer.id.in_(ids)))}
        yield from (_paper(work, member, answers) for member in members)


def _paper(work: ClassWork, member: Member, answers: Mapping[int, Answer]) -> Paper:
    policy, grade, questions, drills = work.policy, work.grades[member.id], [], []
    for question in work.assignment.questions:
        if instance := work.instances.get((question.id, member.id)):
            worth = question.part_points
            results = {part: _part_feedback(policy, grade, question, part, answers) for part in worth}
            earned = sum((grade.parts[question.id, part].score * worth[part] for part in worth), rules.ZERO)
            is_dropped = question.id in rules.dropped(grade.student_policy)
            points = (
                "dropped"
                if is_dropped
                else f"{show(earned)} of {show(question.total_points)}{', bonus' * question.bonus}"
            )
            if question.mastery:
                # The student has had each of its problems' solutions already.
                why = explanations.of_part(grade.parts[question.id, next(iter(worth))])
                drills.append(" ".join([f"{question.shown_title}: {points}.", *why]))
                continue
            blank = pdf_renderer.paper_question(question, policy)
            questions.append(blank._replace(data=instance.fields(), results=results, points=points))
    state = "" if grade.state == State.MARKED else f" ({grade.state})"
    total = "Points", f"{show(grade.points)} of {show(work.assignment.points)}{state}"
    fields = [*pdf_renderer.student_fields(member), total]
    notes = list(explanations.of_assignment(policy, grade.student_policy, grade.state))
    return Paper(member.student_id, member.name, fields, questions, notes + drills)


def _part_feedback(
    policy: facts.Policy, grade: Grade, question: Question, part: str, answers: Mapping[int, Answer]
) -> PartFeedback:
    graded = grade.parts[question.id, part]
    worth, notes = question.part_points[part], list(explanations.of_part(graded))
    points = f"{show(worth * graded.score)} of {show(worth)}" if len(question.part_points) > 1 else ""
    if not (scored := explanations.counted(graded)):
        return PartFeedback("", points, ["Not answered.", *notes], [])
    answer, basis = answers[scored.attempt.id], scored.basis
    remarks = [_VERDICTS.get(scored.status or "", "Not yet marked.")]
    remarks += [f"Files attached: {len(answer.files)}."] if answer.files else []
    if isinstance(basis, facts.ByHand):
        items = rules.rubric(policy.questions[question.id], part, grade.student_policy.rulings).items
        ticked = (items[name] for name in basis.items if name in items)
        remarks += [f"{item.text}: {show(item.points)}" for item in ticked]
    feedback = []
    if isinstance(basis, facts.Marked) and scored.status in _VERDICTS:
        feedback = next(mark.feedback for mark in answer.marks if mark.id == basis.id)
    if not graded.ruling and all(other.attempt.batch_id for other in graded.scored):
        # There is no attempt of the student's own for the entry to have replaced.
        notes = list(explanations.of_attempt(scored))
    comment = basis.comment if isinstance(basis, facts.ByHand) else ""
    return PartFeedback(answer.raw, points, remarks + notes, feedback, comment)
