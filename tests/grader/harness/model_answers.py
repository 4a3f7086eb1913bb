"""A student who knows the key to whichever instance they have."""

from gamegrader.generators.marking import model_answer
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import find_student
from tests.grader.harness.doors import COURSE


def current(games, student, slug, question):
    """Their problem, and its model answers by part."""
    with games.site.read() as db:
        course = courses.find(db, "games")
        asked = assignments.find_question(assignments.find(db, course, slug), question)
        (instance,) = assignments.instances(db, [asked], [find_student(db, course, student).id]).values()
        problem = instance.load()
        return problem, {part: model_answer(problem, part) for part in asked.weights}


def submit(games, student, slug, question, status=202, **instead):
    """Their model answers, but for the parts that are given."""
    answers = current(games, student, slug, question)[1] | instead
    path = f"{COURSE}/assignments/{slug}/questions/{question}/submissions"
    return games.post(student, path, status, json={"answers": answers})
