"""Invented answers, marks and an appeal, sent in as real ones would be."""

from collections.abc import Mapping
from random import Random

from sqlalchemy import select

from gamegrader.generators import Problem
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import Appeal, Course, Member
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import answer_keys
from gamegrader.grader.hand_marking import queue
from gamegrader.grader.submissions import accepting, assignment_cache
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
    """The appeal comes last, so it shows that all was done."""
    with site.read() as db:
        assignment = assignments.find(db, course, slug)
        if db.scalar(select(Appeal).join(Member).filter_by(course_id=course.id).limit(1)):
            return
        students, issued = (
            db.scalars(courses.students(course)).all(),
            assignments.instances(db, assignment.questions),
        )
        known = answer_keys.cached(db, issued.values())
        problems = {one.id: one.load() for one in issued.values()}
    rng = Random(0)
    for done, student in enumerate(students[:-2], 1):
        skill = rng.uniform(0.45, 0.95)
        for question in assignment.questions:
            own = issued[question.id, student.id]
            # The last of them copies the first.
            source = issued[question.id, students[0].id] if student is students[-3] else own
            for _ in range(assignment.attempts):
                typed = (
                    _essay(rng, skill)
                    if question.rubrics
                    else _answers(rng, skill, problems[own.id], known[source.fingerprint])
                )
                with site.write() as db:
                    snapshot = assignment_cache.find(db, course, slug, for_staff=True)
                    parsed = accepting.parse(db, snapshot, question.slug, student, Edits(typed), now())
                    sent = accepting.accept(db, parsed).submission
                run_until_done(site, f"submission {sent.id}")
                if question.rubrics or typed == known[source.fingerprint] or rng.random() > skill:
                    break
        progress(done, len(students) - 2)
    with site.write() as db:
        assignment = assignments.find(db, course, slug)
        for item in queue.waiting(db, assignment)[:-LEFT_TO_MARK]:
            answer = queue.find(db, course, item.id)
            ticked = [name for name, own in SENTENCES.items() if any(one in answer.raw for one in own)]
            queue.mark(db, answer, marker, queue.Marking.model_validate({"items": ticked, "points": 0}))
        student = next(one for one in students if one.student_id == appellant)
        new = appeals.NewAppeal(question=assignment.questions[-1].slug, text=APPEAL)
        appeals.open_appeal(db, assignment, student, appellant, new)


def _answers(rng: Random, skill: float, problem: Problem, key: Mapping[str, str]) -> dict[str, str]:
    notations = {part: problem.ask(part).notation for part in key}
    return {
        part: key[part] if rng.random() < skill else one.write(one.guess(rng))
        for part, one in notations.items()
    }


def _essay(rng: Random, skill: float) -> dict[str, str]:
    chosen = [rng.choice(own) for own in SENTENCES.values() if rng.random() < skill]
    return {"essay": " ".join([*chosen, "So the first player wins."])}
