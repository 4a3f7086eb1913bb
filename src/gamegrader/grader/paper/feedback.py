"""A file for each student: their problems, the answers that count, and why each earned what it did."""

from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import Answer, Assignment, Member, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.files import downloads
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import explanations, facts, rules
from gamegrader.grader.grading.points import show
from gamegrader.grader.grading.rules import Grade, PartGrade, State
from gamegrader.grader.paper import pdf_renderer
from gamegrader.grader.paper.papers import Marked, Paper
from gamegrader.grader.paper.printing import Whose
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.process_pool import Mapper
from gamegrader.grader.support.times import now

STUDENTS_A_QUERY = 100

_VERDICTS = {"correct": "Right.", "partial": "Partly right.", "wrong": "Wrong."}


def feedback_of(
    site: Site,
    assignment_id: int,
    asked: Whose,
    workspace: pdf_renderer.Workspace,
    progress: Progress,
    mapper: Mapper,
) -> pdf_renderer.Printed:
    with site.read() as db:
        assignment = db.get_one(Assignment, assignment_id)
        if not (members := asked.members(db, assignment)):
            raise Refusal("the course has no students")
        policy = loading.policy(db, assignment)
        style = pdf_renderer.style(db, assignment, workspace.images, asked.paper, "FEEDBACK", two_sided=False)
        papers = [
            paper
            for start in range(0, len(members), STUDENTS_A_QUERY)
            for paper in _papers(db, assignment, policy, members[start : start + STUDENTS_A_QUERY])
        ]
    own = [rules.terms(policy, facts.Student(member.id, member.section, {})) for member in members]
    printed = pdf_renderer.run(f"{assignment.slug}-feedback", style, papers, workspace.pdfs, progress, mapper)
    if not policy.is_paper and (still_open := sum(not rules.is_past(one.closes, now()) for one in own)):
        printed.warnings.append(
            f"{still_open:,} of these students can still submit, and feedback gives answers away."
        )
    return printed


def feedback_job(site: Site, payload: Payload, progress: Progress) -> Save:
    asked = Whose.model_validate(payload["asked"])
    with pdf_renderer.workspace() as workspace:
        file = feedback_of(site, payload["assignment"], asked, workspace, progress, map).file(each=True)
    return lambda db: downloads.keep(db, payload["course"], file)


def _papers(
    db: Session, assignment: Assignment, policy: facts.Policy, members: Sequence[Member]
) -> Iterator[Paper]:
    grades = [rules.grade(policy, student) for student in loading.students(db, assignment, members)]
    counted = (explanations.counted(part) for grade in grades for part in grade.parts.values())
    found = select(Answer).where(Answer.id.in_([one.attempt.id for one in counted if one]))
    answers = {answer.id: answer for answer in db.scalars(found)}
    issued = assignments.instances(db, assignment.questions, [member.id for member in members])
    for member, grade in zip(members, grades, strict=True):
        questions = []
        for question in assignment.questions:
            if instance := issued.get((question.id, member.id)):
                marked = {
                    part: _marked(policy, grade, question, part, answers) for part in question.part_points
                }
                earned = sum(
                    (grade.parts[question.id, p].score * worth for p, worth in question.part_points.items()),
                    rules.ZERO,
                )
                is_dropped = question.id in rules.dropped(grade.terms)
                points = "dropped" if is_dropped else f"{show(earned)} of {show(question.total_points)}"
                questions.append(
                    pdf_renderer.asked(question, policy)._replace(
                        data=instance.fields(), marked=marked, points=points
                    )
                )
        total = f"{show(grade.points)} of {show(assignment.points)}"
        total = total if grade.state == State.MARKED else f"{total} ({grade.state})"
        notes = list(explanations.of_assignment(policy, grade.terms, grade.state))
        yield Paper(
            member.student_id,
            member.name,
            [*pdf_renderer.person(member), ("Points", total)],
            questions,
            notes,
        )


def _marked(
    policy: facts.Policy, grade: Grade, question: Question, part: str, answers: Mapping[int, Answer]
) -> Marked:
    graded: PartGrade = grade.parts[question.id, part]
    worth, notes = question.part_points[part], list(explanations.of_part(graded))
    points = f"{show(worth * graded.score)} of {show(worth)}" if len(question.part_points) > 1 else ""
    if not (judged := explanations.counted(graded)):
        return Marked("", points, ["Not answered.", *notes], [])
    answer, basis = answers[judged.attempt.id], judged.basis
    remarks = [_VERDICTS.get(judged.status or "", "Not yet marked.")]
    remarks += [f"Files attached: {len(answer.files)}."] if answer.files else []
    if isinstance(basis, facts.ByHand):
        items = rules.rubric(policy.questions[question.id], part, grade.terms.rulings).items
        remarks += [
            f"{items[name].text}: {show(items[name].points)}" for name in basis.items if name in items
        ]
        remarks += basis.comment.splitlines()
    is_checked = isinstance(basis, facts.Marked) and judged.status in _VERDICTS
    feedback = next(
        (mark.feedback for mark in answer.marks if is_checked and basis and mark.id == basis.id), []
    )
    if not graded.ruling and all(one.attempt.batch_id for one in graded.judged):
        # There is no attempt of the student's own for the entry to have replaced.
        notes = list(explanations.of_attempt(judged))
    return Marked(answer.raw, points, remarks + notes, feedback)
