"""Invented answers, marks and an appeal, sent in as real ones would be."""

from collections.abc import Mapping
from random import Random

from sqlalchemy import select

from gamegrader.generators import Problem
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import Appeal, Course, Member
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.hand_marking import marks, queue
from gamegrader.grader.submissions import accepting, issued
from gamegrader.grader.submissions.merging import Edits
from gamegrader.grader.support.times import now
from gamegrader.grader.worker.sweeper import run_until_done

LEFT_TO_MARK = 6
APPEAL = "I meant that a spare stone can only help. Could you look at that item again?"
SENTENCES = {
    "no-draw": ("Hex cannot be drawn, so one player has a winning strategy.", "A full board has a winner."),
    "steal": ("If the second player had one, the first could copy it.", "Black can use White's strategy."),
    "extra": ("The spare stone never hurts its owner.", "One more stone can only help."),
}


def do_once(site: Site, course: Course, slug: str, appellant: str, marker: str, progress: Progress) -> None:
    """Submits the class's work, marks most of it and opens an appeal, unless the course has an appeal."""
    with site.read() as db:
        assignment = assignments.find(db, course, slug)
        if db.scalar(select(Appeal).join(Member).filter_by(course_id=course.id).limit(1)):
            return
        work = ClassWork(db, assignment)
        students, instances, keys = work.members, work.instances, work.keys
        problems = {instance.id: instance.load() for instance in instances.values()}
    rng = Random(0)
    for done, student in enumerate(students[:-2], 1):
        skill = rng.uniform(0.45, 0.95)
        # The last of them copies the first.
        source = students[0] if student is students[-3] else student
        for question in assignment.questions:
            problem = problems[instances[question.id, student.id].id]
            key = keys[instances[question.id, source.id].id]
            for _ in range(assignment.attempts):
                typed = _essay(rng, skill) if question.rubrics else _answers(rng, skill, problem, key)
                with site.write() as db:
                    theirs = issued.find(db, course, slug, student.id, for_staff=True)
                    parsed = accepting.parse(db, theirs, question.slug, student, Edits(typed), now())
                    sent = accepting.accept(db, parsed)
                run_until_done(site, f"submission {sent.id}")
                if question.rubrics or typed == key or rng.random() > skill:
                    break
        progress(done, len(students) - 2)
    with site.write() as db:
        assignment = assignments.find(db, course, slug)
        for item in queue.waiting(db, assignment)[:-LEFT_TO_MARK]:
            answer = queue.find(db, course, item.id)
            ticked = [name for name, texts in SENTENCES.items() if any(text in answer.raw for text in texts)]
            marks.mark(db, answer, marker, marks.Marking.model_validate({"items": ticked, "points": 0}))
        student = next(student for student in students if student.student_id == appellant)
        new = appeals.NewAppeal(question=assignment.questions[-1].slug, text=APPEAL)
        appeals.open_appeal(db, assignment, student, appellant, new)


def _answers(rng: Random, skill: float, problem: Problem, key: Mapping[str, str]) -> dict[str, str]:
    answers = {}
    for part, right in key.items():
        notation = problem.ask(part).notation
        answers[part] = right if rng.random() < skill else notation.write(notation.guess(rng))
    return answers


def _essay(rng: Random, skill: float) -> dict[str, str]:
    chosen = [rng.choice(wordings) for wordings in SENTENCES.values() if rng.random() < skill]
    return {"essay": " ".join([*chosen, "So the first player wins."])}
