"""Answers that are claimed, and whose marks are stored, together."""

import pytest
from sqlalchemy import select

from gamegrader.grader.db.models import Job, Mark
from gamegrader.grader.gradebook import checker
from gamegrader.grader.worker import leases, queues
from tests.grader.harness.doors import ANN, JOSE, QUIZ, SOREN, ZOE, exported, queued
from tests.grader.harness.servers import eventually

SPECIAL = "13"


@pytest.fixture
def three(quiz):
    for student, value in ((ZOE, "7/5"), (JOSE, SPECIAL), (ANN, "7/5")):
        quiz.send("game", student, value=value)
    return quiz


def before_marking_the_second(monkeypatch, happen):
    real = checker.mark

    def mark(problem, part, answers, *rest):
        if answers[part] == SPECIAL:
            happen()
        return real(problem, part, answers, *rest)

    monkeypatch.setattr(checker, "mark", mark)


def grades():
    return [exported()[student] for student in (ZOE, JOSE, ANN)]


def tries_and_marks(site):
    with site.read() as db:
        tries = db.scalars(select(Job.tries).filter_by(kind="mark").order_by(Job.id)).all()
        return tries, sorted(db.scalars(select(Mark.answer_id)))


def test_a_fatal_answer_takes_none_of_its_group_to_staff(three, monkeypatch):
    def crash():
        raise MemoryError

    before_marking_the_second(monkeypatch, crash)
    three.work()
    assert grades() == ["2", "awaiting staff", "2"]


def test_a_group_that_takes_long_stores_what_it_has_and_gives_back_the_rest(three, monkeypatch):
    monkeypatch.setattr(queues, "GROUP_SECONDS", 0)
    queues.run_next(three.site, "live")
    assert grades() == ["2", "marking", "marking"]
    assert tries_and_marks(three.site) == ([1, 0, 0], [1])


def test_another_worker_takes_the_answers_that_are_held_up_by_a_slow_one(three, monkeypatch):
    def be_slow():
        eventually(lambda: len(queued(three.site, "live")) == 2)
        queues.run_next(three.site, "live")
        meanwhile.extend(grades())

    meanwhile = []
    monkeypatch.setattr(queues, "GROUP_SECONDS", 0.9)
    before_marking_the_second(monkeypatch, be_slow)
    three.work()
    assert (meanwhile, grades()) == (["2", "marking", "2"], ["2", "0", "2"])
    assert tries_and_marks(three.site) == ([1, 1, 1], [1, 2, 3])


def test_a_group_stores_only_the_answers_that_it_still_holds(three, monkeypatch):
    def lose_the_first():
        leases.release(three.site, leases.ClaimedJob(first, "mark", "", {}, tries=1, spared=0))

    first = queued(three.site, "live")[0]
    monkeypatch.setattr(queues, "GROUP_SECONDS", 60)
    monkeypatch.setattr(leases, "RENEWAL_SECONDS", 60)
    before_marking_the_second(monkeypatch, lose_the_first)
    queues.run_next(three.site, "live")
    assert grades() == ["marking", "0", "2"]
    three.work()
    assert tries_and_marks(three.site) == ([2, 1, 1], [1, 2, 3])


def test_a_group_may_span_assignments(three, monkeypatch):
    question = '{ id = "game", problem = "matrix.solve", points = 3, instance = { matrix = [[5]] } }'
    job = three.post(
        "instructor", QUIZ[:-5], 202, data=f'slug = "two"\ntitle = "Two"\nquestion = [{question}]'
    )
    leases.run(three.site, job["id"])
    three.post(SOREN, f"{QUIZ[:-5]}/two/questions/game/submissions", json={"answers": {"value": "5"}})
    monkeypatch.setattr(queues, "GROUP_SECONDS", 60)
    queues.run_next(three.site, "live")
    three.work()
    assert (grades(), exported("two")[SOREN]) == (["2", "0", "2"], "1")
