"""The sample class's answers, sent in as real ones would be."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from random import Random

import typst

from gamegrader.generators import Problem
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import LIVE, Assignment, Course, Member, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.files import service as files
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.submissions import accepting, issued
from gamegrader.grader.submissions.merging import Edits
from gamegrader.grader.support.times import now
from gamegrader.grader.worker import queues

SENTENCES = {
    "no-draw": (
        "Hex cannot be drawn, so one of the two players has a winning strategy.",
        "Once all $n^2$ cells are filled, exactly one player has joined their borders.",
    ),
    "steal": (
        "Say that the second player wins by strategy $S$. The first plays anywhere, and then follows $S$.",
        "If White had a strategy, Black could reflect the board by $(i, j) \\mapsto (j, i)$ and use it.",
    ),
    "extra": ("The spare stone never hurts its owner.", "One more stone can only help."),
}
OPENINGS = (
    "We argue by contradiction.",
    "Let $n \\geq 1$.",
    "This is Nash's argument.",
    "Call them Black and White.",
)
ENDINGS = "So the first player wins.", "Both would win, which cannot be.", "Hence Black wins for every $n$."
ON_PAPER = """
#set page(width: 15cm, height: auto, margin: 1cm, fill: rgb("#f8f4e8"))
#set text(13pt, fill: rgb("#1c2f6b"), style: "italic")
Claim: the first player wins $n times n$ Hex.

+ There are no draws, so someone has a winning strategy.
+ Say that White has one, $S$. Black plays anywhere, then follows $S$.
+ If $S$ asks for the cell that Black already has, Black plays anywhere again.

Then both win, which is impossible. $square$
"""
HAS_ATTACHMENT = {2: "png", 5: "pdf"}


def submit(site: Site, course: Course, slug: str, visitor: str, progress: Progress) -> None:
    """The `visitor` is the student whom the demo signs in as, and has most of any open work left to try."""
    with site.read() as db:
        assignment = assignments.find(db, course, slug)
        work = ClassWork(db, assignment)
        students, instances, keys = work.members, work.instances, work.keys
        problems = {key: instance.load() for key, instance in instances.items()}
    for place, student in enumerate(students):
        rng, skill = Random(slug + student.student_id), Random(student.student_id).uniform(0.5, 0.95)
        # One of them copies a classmate.
        source = students[1] if place == len(students) - 3 else student
        for question, at in _tried(rng, assignment, student.student_id == visitor):
            problem, key = problems[question.id, student.id], keys[instances[question.id, source.id].id]
            if question.rubrics:
                sendings = [_essay(site, course, student, rng, skill, HAS_ATTACHMENT.get(place))]
            else:
                sendings = list(_attempts(rng, skill, problem, key))
            with site.write() as db:
                for edits in sendings:
                    theirs = issued.find(db, course, slug, student.id, for_staff=True)
                    accepting.accept(db, accepting.parse(db, theirs, question.slug, student, edits, at))
        progress(place + 1, len(students))
    while queues.run_next(site, LIVE):
        pass


def _tried(rng: Random, assignment: Assignment, is_visitor: bool) -> Iterator[tuple[Question, datetime]]:
    """The questions that a student has answered, and when."""
    assert assignment.due and assignment.closes
    questions: Sequence[Question] = assignment.questions
    if assignment.due > now():
        questions = questions[1:3] if is_visitor else questions[: max(rng.randint(-2, 5), 0)]
    elif not is_visitor and rng.random() < 0.04:
        questions = []
    last = min(assignment.due + timedelta(hours=12), assignment.closes, now())
    began = last - timedelta(minutes=rng.randint(120, 4000))
    for place, question in enumerate(questions):
        yield question, began + timedelta(minutes=14 * place)


def _attempts(rng: Random, skill: float, problem: Problem, key: Mapping[str, str]) -> Iterator[Edits]:
    """A first try, and sometimes a second at the parts that were wrong."""
    parts = {name: problem.ask(name) for name in key}
    guesses = {name: part.notation.write(part.notation.guess(rng)) for name, part in parts.items()}
    first = {name: key[name] if rng.random() < skill else guesses[name] for name in key}
    yield Edits(first)
    mended = {name: key[name] for name in key if first[name] != key[name] and not parts[name].has_few_choices}
    if mended and rng.random() < skill / 2:
        yield Edits(mended)


def _essay(
    site: Site, course: Course, student: Member, rng: Random, skill: float, attachment: str | None
) -> Edits:
    if attachment:
        data = typst.compile(ON_PAPER.encode(), format=attachment, ignore_system_fonts=True)  # type: ignore[call-overload]
        with site.write() as db:
            stored = files.upload(db, course, student, data)
        return Edits({"essay": "My proof is attached."}, files={"essay": [stored.digest]})
    chosen = [rng.choice(wordings) for wordings in SENTENCES.values() if rng.random() < skill]
    return Edits({"essay": f"{rng.choice(OPENINGS)} {' '.join(chosen)}\n\n{rng.choice(ENDINGS)}"})
