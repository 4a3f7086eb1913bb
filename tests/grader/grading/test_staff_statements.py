"""What staff are told agrees with the rules, after each adjustment and after its undo."""

import json

import pytest

from gamegrader.grader.batches import receiving
from tests.grader.batches.test_batches import grade
from tests.grader.hand_marking.test_hand_marking import EXPLAIN
from tests.grader.harness.browsing import click, enter, fill, filled, hosted, post, see, sign_in
from tests.grader.harness.doors import (
    ANN,
    CHOICE,
    COURSE,
    DECLARATION,
    ESSAY,
    JOSE,
    QUIZ,
    QUIZ_FILE,
    SOREN,
    ZOE,
    exported,
    rows,
    run,
)

TA, PROF = "ta@example.edu", "prof@example.edu"
PAGE = "/courses/games/assignments/quiz"
in_default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)


def signed_in(games, person=TA):
    run("staff", "add", "games", person, "--role", "ta" if person == TA else "instructor")
    return sign_in(games, person)


def history(name, student=ZOE):
    story = json.loads(run("grades", "history", "games", "quiz", student, "--json").stdout)
    return next(part for part in story["parts"] if f"{part['question']}.{part['part']}" == name)


def entered(games, name, batch=1):
    return games.get("ta", f"/api/v1/batches/{batch}")["rows"][0]["parts"][name]


def results(games, name):
    return next(part for part in games.get("ta", f"{QUIZ}/insight/results")["parts"] if part["id"] == name)


@pytest.mark.parametrize("setting", ['mode = "paper"\n', ""], ids=["paper", "online"])
def test_a_column_of_hand_marks_that_was_never_entered_is_no_final_grade(games, setting):
    games.publish(setting + QUIZ_FILE + ESSAY)
    grade(f"student_id,game.value,why.essay:points\n{ZOE},7/5,\n{JOSE},7/5,0\n{ANN},,3")
    assert exported() == {ZOE: "awaiting staff", JOSE: "2", ANN: "3", SOREN: ""}
    assert games.get("ta", f"{COURSE}/grades")["items"][0]["grades"]["quiz"]["state"] == "awaiting staff"
    by_part = rows(run("grades", "export", "games", "--by", "part").stdout)[0]
    assert (by_part["quiz.why.essay"], by_part["quiz.game.value"]) == ("awaiting staff", "2")
    assert "1 awaiting staff" in run("grades", "export", "games", "--format", "canvas").stderr
    assert (history("why.essay")["state"], results(games, "why.essay")["unmarked"]) == ("awaiting staff", 1)

    assert games.get("ta", f"{QUIZ}/marking")["never_entered"] == {"why.essay": 1}
    assert "why.essay:points" in run("marking", "list", "games", "quiz").stderr
    assert "why.essay:points" in signed_in(games).get(f"{PAGE}/marking").text
    run("assignment", "release", "games", "quiz")
    assert games.part("why", "essay")["pending"]
    assert "Staff have yet to enter" in sign_in(games, ZOE).get(f"{PAGE}/questions/why").text

    for name, fields in (("drop", {}), ("override", {"student": ZOE, "points": "0"})):
        action = games.adjust(name, question="why", **fields)["action"]
        assert float(exported()[ZOE]) >= 2 and not games.get("ta", f"{QUIZ}/marking")["never_entered"]
        games.adjust("undo", action=action)
    grade(f"student_id,why.essay:points\n{ZOE},4")
    assert exported()[ZOE] == "6"


@in_default_mode
def test_an_essay_that_a_student_skipped_online_awaits_nobody(games):
    games.publish(QUIZ_FILE + EXPLAIN + DECLARATION)
    for student in (ZOE, JOSE):
        games.answer("honour", student, accept="yes", group="none")
    games.answer("game", value="1")
    grade(f"student_id,game.value\n{ZOE},7/5\n{JOSE},7/5")
    assert (exported()[ZOE], exported()[JOSE]) == ("2", "awaiting staff")


@in_default_mode
@pytest.mark.parametrize(
    ("name", "fields", "words"),
    [
        ("void-batch", {"batch": 1}, "Batch 1 was voided"),
        ("drop", {"question": "game"}, "The question was dropped"),
        ("excuse", {"student": ZOE}, "The student is excused"),
        ("reissue", {"question": "game", "student": ZOE}, "another problem now"),
        ("override", {"question": "game", "student": ZOE, "points": "1"}, "set"),
        ("full-credit", {"question": "game"}, "taff"),
    ],
)
def test_an_entry_that_stops_counting_says_why_until_that_is_undone(quiz, name, fields, words):
    grade(f"student_id,game.value\n{ZOE},7/5")
    browser = signed_in(quiz)

    def told():
        part = history("game.value")
        return entered(quiz, "game.value")["notes"], part["policies"], part["answers"][0]

    before = told()
    assert before[0] == [] and before[2]["counts"]
    action = quiz.adjust(name, **fields)["action"]
    (note,), policies, answer = told()
    assert words in note and not answer["counts"]
    assert words in " ".join(policies + answer["policies"]) and "entry by staff counts" not in str(policies)
    assert "(counts)" not in run("grades", "history", "games", "quiz", ZOE).stdout
    assert "(counts)" not in browser.get(f"{PAGE}/history?student={ZOE}").text
    assert note in browser.get(f"{PAGE}/batches/1").text
    quiz.adjust("undo", action=action)
    assert told() == before


@in_default_mode
def test_a_voided_batch_says_so(quiz):
    grade(f"student_id,game.value\n{ZOE},7/5")
    browser = signed_in(quiz)
    quiz.adjust("void-batch", batch=1)
    assert quiz.get("ta", "/api/v1/batches/1")["voided"]
    assert "Taken back" in browser.get(f"{PAGE}/batches").text
    text = browser.get(f"{PAGE}/batches/1").text
    assert "none of it counts" in text and "now count" not in text


def test_a_batchs_results_follow_later_marks_keys_and_batches(games):
    games.publish(QUIZ_FILE + CHOICE)
    first = games.letter(ZOE, "mc", "First")
    sent = {"student_id": ZOE, "mc.answer": first, "game.value": "02-Jan", "game.row": "1\0"}
    games.post("ta", f"{QUIZ}/batches", json=[sent])
    games.work()
    wrong = entered(games, "mc.answer")
    assert (wrong["status"], entered(games, "game.row")["status"]) == ("wrong", "review")
    action = games.adjust("correct-key", question="mc", key={"answer": "A"})["action"]
    assert (entered(games, "mc.answer")["points"], entered(games, "mc.answer")["status"]) == (2, "correct")
    games.adjust("undo", action=action)
    assert entered(games, "mc.answer") == wrong
    waiting = {item["part"]: item["id"] for item in games.get("ta", f"{QUIZ}/marking")["items"]}
    games.post("ta", f"/api/v1/marking/{waiting['value']}", json={"points": 1})
    assert (entered(games, "game.value")["points"], entered(games, "game.value")["status"]) == (1, "partial")
    grade(f"student_id,game.value:points\n{ZOE},0.5\n{ZOE},2")
    assert "The entry of batch 2 counts in its place." in entered(games, "game.value")["notes"]
    worse = entered(games, "game.value", batch=2)
    assert (worse["points"], worse["notes"]) == (0.5, ["A better answer counts in its place."])


@in_default_mode
def test_a_history_says_which_marks_were_undone_or_replaced(games):
    games.publish(QUIZ_FILE + CHOICE + ESSAY)
    games.answer("why", essay="Steal it.")
    games.answer("mc", answer=games.letter(ZOE, "mc", "First"))
    for points in (1, 2):
        games.post("ta", "/api/v1/marking/1", json={"points": points})
    games.adjust("undo", action=games.adjust("correct-key", question="mc", key={"answer": "A"})["action"])
    assert [mark["is_undone"] for mark in history("mc.answer")["answers"][0]["marks"]] == [False, True]
    assert [mark["is_replaced"] for mark in history("why.essay")["answers"][0]["hand_marks"]] == [True, False]
    page = signed_in(games).get(f"{PAGE}/history?student={ZOE}").text
    for text in (page, run("grades", "history", "games", "quiz", ZOE).stdout):
        assert (text.count("which was undone"), text.count("(replaced)")) == (1, 1)


@in_default_mode
def test_results_count_what_answers_earned_and_not_what_staff_granted(games):
    games.publish(QUIZ_FILE + CHOICE + ESSAY)
    for student, choice in ((ZOE, "Second"), (JOSE, "First")):
        games.answer("mc", student, answer=games.letter(student, "mc", choice))
        games.answer("why", student, essay=f"{choice}.")
    games.adjust("correct-key", question="mc", key={"answer": "A"}, never_lower=True)
    games.adjust("full-credit", question="why")
    assert (exported()[ZOE], results(games, "mc.answer")["mean"]) == ("7", 0.5)
    assert (results(games, "why.essay")["unmarked"], results(games, "why.essay")["mean"]) == (2, None)
    games.adjust("drop", question="mc")
    assert "mc.answer (dropped)" in run("insight", "results", "games", "quiz").stdout


@in_default_mode
def test_a_dropped_question_is_pending_nowhere(games):
    games.publish(QUIZ_FILE + ESSAY)
    games.answer("why", essay="Steal it.")
    student, staff = sign_in(games, ZOE), signed_in(games)

    def told():
        pending = [" so far" in student.get(address).text for address in ("/courses/games", PAGE)]
        return (
            *pending,
            games.get(ZOE, QUIZ)["pending"],
            "Dropped" not in staff.get(f"{PAGE}/overview").text,
        )

    action = games.adjust("drop", question="why")["action"]
    assert not any(told())
    games.adjust("undo", action=action)
    assert all(told())


@in_default_mode
def test_an_entry_for_a_removed_question_says_so(games):
    games.publish(QUIZ_FILE + ESSAY)
    grade(f"student_id,why.essay:points\n{ZOE},3")
    games.publish(QUIZ_FILE)
    (answer,) = history("why.essay")["answers"]
    note = ["The question was removed, so this does not count."]
    assert (entered(games, "why.essay")["notes"], answer["policies"], answer["counts"]) == (note, note, False)


@in_default_mode
def test_a_file_whose_upload_was_killed_is_not_said_to_be_in_marking(games, monkeypatch):
    games.publish(QUIZ_FILE + ESSAY)

    def store_and_die(site, upload, commit):
        receiving.StagedBatch(site, upload).store()
        raise SystemExit(9)

    monkeypatch.setattr(receiving, "receive", store_and_die)
    grade(f"student_id,why.essay:points\n{ZOE},3", status=9)
    assert games.adjust("regrade")["movements"] == []
    assert games.publish(f"{QUIZ_FILE}tolerance = 0.1\n{ESSAY}")["status"] == "done"
    assert (games.publish(QUIZ_FILE)["status"], exported()[ZOE]) == ("done", "")


@pytest.fixture
def appeal(quiz):
    quiz.answer("game", value="1")
    return quiz.post(ZOE, f"{QUIZ}/appeals", json={"question": "game", "part": "value", "text": "Why?"})["id"]


def test_a_ta_answers_an_appeal_but_cannot_override_through_it(quiz, appeal):
    address, browser = f"/api/v1/appeals/{appeal}/reply", signed_in(quiz)
    for points in ("2", "0"):
        refusal = quiz.post("ta", address, 403, json={"reply": "Yes.", "points": points})
        assert "only an instructor" in refusal["detail"]
    assert 'name="points"' not in browser.get(f"{PAGE}/appeals/{appeal}").text
    refused = post(browser, f"{PAGE}/appeals/{appeal}", reply="Gladly.", points="2", form="apply")
    assert (refused.status_code, "Gladly." in refused.text, exported()[ZOE]) == (403, True, "0")
    assert quiz.post("ta", address, json={"reply": "No."})["appeal"]["reply"] == "No."


@in_default_mode
def test_an_instructor_overrides_through_an_appeal(quiz, appeal, page):
    run("staff", "add", "games", PROF, "--role", "instructor")
    with hosted(quiz) as url:
        enter(page, url, PROF)
        page.goto(f"{url}{PAGE}/appeals/{appeal}")
        fill(page, reply="One point.", points="1")
        click(page, "Answer")
        click(page, "Apply and send")
        see(page, "The appeal is answered")
    assert exported()[ZOE] == "1"


@in_default_mode
def test_an_appeal_does_not_override_what_a_colleague_set_after_its_preview(quiz, appeal):
    browser, address = signed_in(quiz, PROF), f"{PAGE}/appeals/{appeal}"
    preview = post(browser, address, reply="One point.", points="1").text
    quiz.adjust("override", student=ZOE, question="game", part="value", points="2")
    refused = browser.post(address, data=filled(preview) | {"form": "apply"})
    assert (refused.status_code, exported()[ZOE]) == (409, "2")
    assert "took action" in refused.text and "One point." in refused.text
