"""Batches count in the order in which they were accepted, once each, and as they were previewed."""

import io
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

import pytest
from sqlalchemy import event, func, select

from gamegrader.grader.batches import entries
from gamegrader.grader.db.models import Answer, Batch, BatchRow
from gamegrader.grader.worker import leases
from tests.grader.batches.test_batches import grade
from tests.grader.harness.browsing import click, enter, hosted, post, see, sign_in, watch
from tests.grader.harness.doors import ANN, CHOICE, JOSE, QUIZ, QUIZ_FILE, ZOE, exported, queued, rows, run

TA = "ta@example.edu"
UPLOAD = "/courses/games/assignments/quiz/batches"
in_default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)


def file(*lines, columns="game.value"):
    return "\n".join([f"student_id,{columns}", *lines])


def send(games, text, query="", status=202, **options):
    return games.post("ta", f"{QUIZ}/batches{query}", status, data=text, **options)


def count(games, model):
    with games.site.read() as db:
        return db.scalar(select(func.count()).select_from(model))


@pytest.mark.parametrize(("headers", "batches"), [({}, 4), ({"Idempotency-Key": "one"}, 1)])
def test_one_file_sent_four_times_at_once_is_entered_once(quiz, headers, batches):
    quiz.token("ta")
    start = Barrier(4)

    def upload(_):
        start.wait()
        return send(quiz, file(f"{ZOE},7/5", f"{ANN},1"), headers=headers)

    with ThreadPoolExecutor(4) as pool:
        assert len({batch["id"] for batch in pool.map(upload, range(4))}) == batches
    quiz.work()
    assert (count(quiz, Answer), count(quiz, Batch), count(quiz, BatchRow)) == (2, batches, 2 * batches)


def test_a_batch_that_another_overtakes_is_read_again_and_counts_after_it(quiz, monkeypatch):
    send(quiz, file(f"{ZOE},7/5"))
    build, overtaking = entries.build, [file(f"{ZOE},0", f"{ANN},0")]

    def build_and_be_overtaken(*arguments):
        build(*arguments)
        if overtaking:
            with ThreadPoolExecutor(1) as colleague:
                colleague.submit(send, quiz, overtaking.pop()).result()

    monkeypatch.setattr(entries, "build", build_and_be_overtaken)
    last = send(quiz, file(f"{ZOE},7/5", f"{ANN},7/5"))
    quiz.work()
    reverting, new = quiz.get("ta", f"/api/v1/batches/{last['id']}")["rows"]
    assert (reverting["status"], new["status"], exported()[ANN]) == ("refused", "graded", "2")
    assert count(quiz, Batch) == 3


def test_a_file_sent_again_does_not_undo_a_later_correction(quiz, tmp_path):
    columns = "game.value,game.row:points"
    grade(first := file(f"{ZOE},0,1", f"{ANN},0,1", f"{JOSE},0,1", columns=columns))
    grade(file(f"{ZOE},7/5,", f"{ANN},,2", columns=columns))
    again = grade(first.replace(f"{JOSE},0", f"{JOSE},1.4"), "--refused", tmp_path / "again.csv", status=1)
    zoe, ann, jose = rows(again.stdout)
    assert "game.value is “0” here, as in batch 1, but batch 2 made it “7/5”" in zoe["note"]
    assert "1 of 2 here, as in batch 1, but batch 2 made it 2 of 2" in ann["note"]
    assert "replaces the entry of batch 1, which earned 0" in jose["note"]
    assert [exported()[student] for student in (ZOE, ANN, JOSE)] == ["3", "2", "3"]
    grade((tmp_path / "again.csv").read_text("utf-8"), "--revert")
    assert [exported()[student] for student in (ZOE, ANN, JOSE)] == ["1", "1", "3"]


@in_default_mode
def test_more_attempts_are_no_going_back_but_one_that_was_taken_out_is(quiz):
    attempts = f"{ZOE},0", f"{ZOE},1", f"{ZOE},7/5"
    for so_far in (1, 2, 3):
        grade(file(*attempts[:so_far]))
    grade(file(attempts[1]))
    assert send(quiz, file(*attempts))["counts"]["refused"] == 3
    assert send(quiz, file(*attempts), "?revert=true")["counts"]["queued"] == 3


@in_default_mode
@pytest.mark.parametrize(
    "change",
    [
        lambda games: grade(file(f"{ZOE},1")),
        lambda games: games.adjust("reissue", question="game", student=ZOE),
        lambda games: games.adjust("also-accept", question="game", part="value", student=ZOE, answer="0"),
        lambda games: run("roster", "import", "games", "-", input="student_id\n42"),
    ],
    ids=["another entry", "reissue", "another key", "a new student"],
)
def test_a_file_that_would_no_longer_do_what_its_dry_run_showed_is_refused(quiz, change):
    text = file(f"{ZOE},0", "42,1")
    preview = send(quiz, text, "?dry_run=true")["id"]
    quiz.work()
    change(quiz)
    quiz.work()
    stored = count(quiz, Answer), count(quiz, BatchRow)
    assert f"dry run {preview}" in send(quiz, text, f"?based_on={preview}", 409)["detail"]
    assert "nothing was entered" in grade(text, "--based-on", preview, status=1).stderr.lower()
    assert (count(quiz, Answer), count(quiz, BatchRow)) == stored


def test_a_dry_run_shows_what_entering_does_and_survives_work_on_other_students(quiz):
    quiz.answer("game", value="7/5")
    text = file(f"{ZOE},0,2030-01-01 10:00", f"{ANN},02-Jan,", f"{ANN},1,", columns="game.value,submitted_at")
    tried = grade(text, "--dry-run")
    preview = re.search(r"--based-on (\d+)", tried.stderr)[1]
    grade(file(f"{JOSE},1"))
    quiz.post(JOSE, f"{QUIZ}/appeals", json={"question": "game", "part": "value", "text": "Why?"})
    assert "line 2" in send(quiz, text.replace(",0,", ",1,"), f"?based_on={preview}", 409)["detail"]
    assert grade(text, "--based-on", preview).stdout == tried.stdout
    assert "hides the student's own attempt" in tried.stdout and "awaits staff" in tried.stdout


@in_default_mode
def test_the_page_shows_a_new_dry_run_in_place_of_applying_an_old_one(quiz, page):
    run("staff", "add", "games", TA, "--role", "ta")
    grade(file(f"{ZOE},0"))
    errors = watch(page)
    with hosted(quiz) as url:
        enter(page, url, TA)
        page.goto(url + UPLOAD)
        chosen = {"name": "a.csv", "mimeType": "text/csv", "buffer": file(f"{ZOE},0", f"{ANN},1").encode()}
        page.get_by_label("File").set_input_files(chosen)
        click(page, "Dry run")
        see(page, "1 graded, 0 refused and 1 skipped")
        grade(file(f"{ZOE},7/5", f"{ANN},7/5"))
        click(page, "Apply")
        see(
            page,
            re.compile("Nothing was entered.*undo a correction.*replaces the entry", re.S),
            "stale-batch",
        )
        assert (exported()[ZOE], exported()[ANN]) == ("2", "2")
        click(page, "Dry run that undoes those corrections")
        see(page, "2 graded, 0 refused")
        click(page, "Apply")
        see(page, "now count")
    assert (exported()[ZOE], exported()[ANN], errors) == ("0", "0", [])


@in_default_mode
def test_a_second_tab_cannot_apply_a_dry_run_again(quiz):
    run("staff", "add", "games", TA, "--role", "ta")
    browser = sign_in(quiz, TA)
    preview = post(browser, UPLOAD, file=(io.BytesIO(file(f"{ZOE},7/5").encode()), "a.csv")).location
    quiz.work()
    hidden = dict(re.findall(r'name="(held|based_on)" value="(\d+)"', browser.get(preview).text))
    first, second = (post(browser, preview, UPLOAD, form="apply", **hidden).location for _ in "ab")
    quiz.work()
    assert "now count" in browser.get(first).text and count(quiz, Answer) == 1
    assert second == first or "Already entered" in browser.get(second).text


def test_a_correction_that_is_undone_while_a_dry_run_is_marked_does_not_count(games):
    games.publish(QUIZ_FILE + CHOICE)
    correction = games.adjust("correct-key", question="mc", key={"answer": "A"})["action"]
    text = file(f"{ZOE},{games.letter(ZOE, 'mc', 'Second')}", columns="mc.answer")
    batch = send(games, text, "?dry_run=true")
    lease = leases.claim(games.site, queued(games.site, "bulk"))
    save = leases.KINDS[lease.current.kind].work(games.site, lease.current.payload, lambda *_: None)
    games.adjust("undo", action=correction)
    lease.finish_one(save)
    games.work()
    assert games.get("ta", f"/api/v1/batches/{batch['id']}")["rows"][0]["points"] == 2


@contextmanager
def rows_written(site):
    """A list that gains the number of rows that each transaction changed."""
    counts, totals = [], {}

    def total(connection):
        return connection.connection.driver_connection.total_changes

    def begin(connection):
        totals[connection] = total(connection)

    def commit(connection):
        counts.append(total(connection) - totals.pop(connection))

    event.listen(site.reader, "begin", begin)
    event.listen(site.reader, "commit", commit)
    yield counts
    event.remove(site.reader, "begin", begin)
    event.remove(site.reader, "commit", commit)


@in_default_mode
@pytest.mark.parametrize("query", ["", "?dry_run=true"])
def test_no_transaction_grows_with_the_file(quiz, query):
    quiz.token("ta")
    with rows_written(quiz.site) as counts:
        batch = send(quiz, file(*(f"{ZOE},{n % 3}" for n in range(2500)), columns="game.value:points"), query)
        quiz.work()
    assert quiz.get("ta", f"/api/v1/batches/{batch['id']}?limit=1")["counts"]["graded"] == 2500
    assert max(counts) < 2500 and exported()[ZOE] == ("" if query else "2")
