"""Random histories of a timed quiz with a pool, a drill and a bonus, beside a simple model of it."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction
from random import Random

import pytest

from gamegrader.grader.db.models import BULK, LIVE
from gamegrader.grader.worker import leases, sweeper
from tests.grader.harness.browsing import filled, sign_in
from tests.grader.harness.doors import COURSE, QUIZ, STUDENTS, exported, queued
from tests.grader.harness.model_answers import current

POINTS = {"a": 3, "b": 3, "drill": 4, "rest": 5, "extra": 1}
MORE = {"drill": "mastery = 2", "extra": "bonus = true"}
FILE = """slug = "quiz"
title = "Quiz"
time_limit = 20
attempts = 1
shuffle = true
pool = [{ id = "either", pick = 1, questions = ["a", "b"] }]
""" + "".join(
    f'[[question]]\nid = "{name}"\nproblem = "general.formula"\npoints = {points}\n{MORE.get(name, "")}\n'
    'instance = { text = "Type {{n}}.", variables = { n = "1..9999" }, answer = "n" }\n'
    for name, points in POINTS.items()
)
STEPS = 150


@dataclass
class Model:
    minutes: Fraction = Fraction(20)
    started: datetime | None = None
    asked: list = field(default_factory=list)
    answers: dict = field(default_factory=lambda: {name: [] for name in POINTS})
    drafts: dict = field(default_factory=dict)

    def has_time(self, at):
        return self.started and at <= self.started + timedelta(minutes=float(self.minutes))

    def answer(self, question, is_right):
        self.drafts.pop(question, None)
        if question == "drill" or not self.answers[question]:
            self.answers[question].append(is_right)

    def grade(self, dropped):
        def earned(name):
            needed = 2 if name == "drill" else 1
            return Fraction(POINTS[name] * min(sum(self.answers[name]), needed), needed)

        kept = [name for name in self.asked if name not in dropped]
        if not any(self.answers[name] for name in kept):
            return None
        usual = [name for name in kept if name != "extra"]
        scaled = sum(map(earned, usual)) * Fraction(12, sum(map(POINTS.get, usual))) + earned("extra")
        return Fraction(int(100 * scaled + Fraction(1, 2)), 100)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_random_quizzes(games, clock, seed):
    rng, now, drops = Random(seed), datetime.fromisoformat("2030-01-10 09:00"), {}
    models = {student: Model() for student in STUDENTS}
    clock(str(now))
    games.publish(FILE)
    browsers = {student: sign_in(games, student) for student in STUDENTS}
    games.post("instructor", f"{COURSE}/accommodations", json={"student": STUDENTS[0], "time": "1.5"})
    models[STUDENTS[0]].minutes = Fraction(30)

    def settle():
        sweeper.sweep(games.site)
        games.work()
        for model in models.values():
            for question, is_right in list(model.drafts.items()) if not model.has_time(now) else ():
                model.answer(question, is_right)
        grades = {student: Fraction(cell) if cell else None for student, cell in exported().items()}
        assert grades == {student: model.grade(drops) for student, model in models.items()}

    for _ in range(STEPS):
        model = models[student := rng.choice(STUDENTS)]
        step = rng.choice(["start", "time", "minutes", "drop", "job", "settle", *["draft", "answer"] * 4])
        if step == "start":
            games.post(student, f"{QUIZ}/start")
            model.started = model.started or now
            model.asked = [question["id"] for question in games.get(student, QUIZ)["questions"]]
            assert len(model.asked) == 4
        elif step == "time":
            clock(str(now := now + timedelta(minutes=rng.choice([1, 7]))))
        elif step == "minutes":
            settle()
            games.adjust("add-minutes", student=student, minutes=4)
            model.minutes += 4
        elif step == "drop" and (name := rng.choice(["a", "drill"])) in drops:
            games.adjust("undo", action=drops.pop(name))
        elif step == "drop":
            drops[name] = games.adjust("drop", question=name)["action"]
        elif step == "job" and (waiting := queued(games.site, LIVE) + queued(games.site, BULK)):
            leases.run(games.site, rng.choice(waiting))
        elif step == "settle":
            settle()
        elif step in ("draft", "answer") and not model.started:
            games.send("rest", student, 403, answer="1")
        elif step in ("draft", "answer") and not model.has_time(now):
            games.send("rest", student, 409, answer="1")
        elif step in ("draft", "answer"):
            question, is_right = rng.choice(model.asked), rng.random() < 0.7
            if question == "drill":
                games.work()
            elif model.answers[question]:
                continue
            page = f"/courses/games/assignments/quiz/questions/{question}"
            text = current(games, student, "quiz", question)[1]["answer"] if is_right else "0"
            form = filled(browsers[student].get(page).text, f"q-{question}") | {
                "answer.answer": text,
                "serial": 1,
            }
            sent = browsers[student].post(page + "/draft" * (step == "draft"), data=form)
            assert sent.status_code < 400
            model.drafts[question] = is_right
            if step == "answer":
                model.answer(question, is_right)
    clock(str(now := now + timedelta(hours=3)))
    settle()
