from sqlalchemy import func, select

from gamegrader.grader.db.models import Job, RememberedRequest
from gamegrader.grader.worker import pruning
from tests.grader.harness.doors import JOSE, ZOE, exported, queued


def stored(site):
    with site.read() as db:
        jobs = db.execute(select(Job.kind, Job.status).order_by(Job.id)).all()
        return jobs, db.scalar(select(func.count()).select_from(RememberedRequest))


def test_finished_jobs_and_remembered_requests_go_after_thirty_days(clock, quiz, monkeypatch):
    clock("2030-01-01")
    quiz.send("game", headers={"Idempotency-Key": "first"}, value="7/5")
    quiz.work()
    quiz.send("game", JOSE, headers={"Idempotency-Key": "first"}, value="7/5")
    clock("2030-01-30")
    recent = quiz.send("nim", headers={"Idempotency-Key": "second"}, moves="none")
    before = stored(quiz.site)
    assert not pruning.prune(quiz.site) and stored(quiz.site) == before

    clock("2030-02-01")
    monkeypatch.setattr(pruning, "ROWS_AT_A_TIME", 1)
    assert [pruning.prune(quiz.site) for _ in range(3)] == [True, True, False]
    assert stored(quiz.site) == ([("mark", "queued")] * 2, 1)
    assert quiz.send("nim", headers={"Idempotency-Key": "second"}, moves="none") == recent
    quiz.work()
    assert (exported()[ZOE], exported()[JOSE]) == ("2", "2")


def test_no_new_job_gets_the_id_of_one_that_was_pruned(clock, quiz):
    quiz.answer("game", value="7/5")
    with quiz.site.read() as db:
        newest = db.scalar(select(func.max(Job.id)))
    clock("2031-01-01")
    pruning.prune(quiz.site)
    quiz.send("game", JOSE, value="7/5")
    assert queued(quiz.site, "live") == [newest + 1]
