import json

import pytest
from sqlalchemy import update

from gamegrader.generators.games.matrix.solve import SolveMatrix
from gamegrader.grader.db.models import Answer, Mark
from gamegrader.grader.gradebook import checker
from gamegrader.grader.gradebook.checker import Checker
from tests.grader.harness.doors import (
    ANN,
    CHOICE,
    COURSE,
    JOSE,
    QUIZ,
    QUIZ_FILE,
    SOREN,
    STUDENTS,
    ZOE,
    exported,
    moved,
    rows,
    run,
)

HEAD = 'slug = "quiz"\ntitle = "Q"\n'
NIM = '[[question]]\nid = "nim"\nproblem = "nim.winning-moves"\npoints = 10\n'
VERSIONS = (
    HEAD + "[secret_number]\ndigits = [7]\n" + NIM + "versions = [{ piles = [1, 2] }, { piles = [1, 4] }]\n"
)


def instances(games, question=0):
    return {
        who: games.get("ta", f"{QUIZ}?student={who}")["questions"][question]["instance"] for who in exported()
    }


@pytest.fixture
def wrong_key(games):
    """Zoë chose what is right, and José what the key says."""
    games.publish(HEAD + CHOICE)
    games.answer("mc", ZOE, answer=games.letter(ZOE, "mc", "First"))
    games.answer("mc", JOSE, answer=games.letter(JOSE, "mc", "Second"))
    return games


def test_the_command_shows_who_moves_before_it_applies(wrong_key):
    command = "adjust", "correct-key", "games", "quiz", "mc", "--set", "answer=A", "--reason", "a slip"
    preview = run(*command, status=1)
    assert [(row["student_id"], row["before"], row["after"]) for row in rows(preview.stdout)] == [
        (ZOE, "0", "2"),
        (JOSE, "2", "0"),
    ]
    assert "1 up, 1 down" in preview.stderr and "add --yes" in preview.stderr
    assert run(*command, "--dry-run").stdout == preview.stdout
    assert exported()[ZOE] == "0"
    assert run(*command, "--yes").stdout == preview.stdout
    (action,) = rows(run("adjust", "list", "games", "quiz").stdout)
    assert (exported()[ZOE], action["reason"], bool(action["actor"])) == ("2", "a slip", True)


def test_a_corrected_key_changes_nothing_that_students_were_shown(wrong_key):
    shown = wrong_key.get(ANN, QUIZ)["questions"]
    assert shown[0]["instance"] is None
    action = wrong_key.adjust("correct-key", question="mc", key={"answer": "A"})["action"]
    assert wrong_key.get(ANN, QUIZ)["questions"] == shown
    first = wrong_key.letter(ANN, "mc", "First")
    assert rows(run("assignment", "key", "games", "quiz").stdout)[2]["mc.answer"] == first
    assert wrong_key.answer("mc", ANN, answer=first)["answer"]["status"] == "correct"
    assert wrong_key.publish(HEAD + CHOICE.replace('"B"', '"A"'))["status"] == "done"

    assert moved(wrong_key.adjust("undo", action=action)) == {ZOE: (2, 0), JOSE: (0, 2), ANN: (2, 0)}
    assert "already undone" in wrong_key.adjust("undo", action=action)["error"]


def test_a_written_key_waits_for_the_solutions_since_classmates_share_it(wrong_key):
    assert "answer is" not in wrong_key.part("mc", "answer")["answer"]["feedback"]["text"]
    run("assignment", "release", "games", "quiz", "--solutions")
    assert "answer is" in wrong_key.part("mc", "answer")["answer"]["feedback"]["text"]


def test_never_lower_keeps_a_floor_even_for_an_answer_that_no_worker_had_reached(wrong_key):
    wrong_key.send("mc", ANN, answer=wrong_key.letter(ANN, "mc", "Second"))
    wrong_key.adjust("correct-key", question="mc", key={"answer": "A"}, never_lower=True)
    wrong_key.work()
    wrong_key.adjust("regrade")
    wrong_key.answer("mc", SOREN, answer=wrong_key.letter(SOREN, "mc", "Second"))
    assert exported() == {ZOE: "2", JOSE: "2", ANN: "2", SOREN: "0"}
    assert "earlier score was kept" in wrong_key.part("mc", "answer", JOSE)["notes"][0]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"key": {"choices": ["a", "b"]}}, "not part of the key"),
        ({"key": {"answer": "D"}}, "from A to C"),
    ],
)
def test_a_faulty_correction_changes_nothing(wrong_key, fields, cause):
    assert cause in wrong_key.adjust("correct-key", question="mc", **fields)["error"]
    assert wrong_key.get("ta", f"{QUIZ}/actions")["items"] == []


def test_an_action_that_fails_midway_leaves_nothing(wrong_key, monkeypatch):
    before = exported()

    def fail_after_the_marks(checker, db):
        raise OSError("the disk is full")

    monkeypatch.setattr(Checker, "store_keys", fail_after_the_marks)
    job = wrong_key.post(
        "instructor",
        f"{QUIZ}/actions/correct-key",
        202,
        json={"reason": "r", "question": "mc", "key": {"answer": "A"}},
    )
    wrong_key.work()
    assert wrong_key.get("ta", f"/api/v1/jobs/{job['id']}")["status"] == "failed"
    assert (exported(), wrong_key.get("ta", f"{QUIZ}/actions")["items"]) == (before, [])
    history = wrong_key.get("ta", f"{QUIZ}/history?student={ZOE}")
    assert len(history["parts"][0]["answers"][0]["marks"]) == 1


def test_floors_follow_what_is_undone(wrong_key):
    def correct(letter, **more):
        return wrong_key.adjust("correct-key", question="mc", key={"answer": letter}, **more)["action"]

    mistake = correct("A")
    wrong_key.adjust("regrade", never_lower=True)
    assert moved(wrong_key.adjust("undo", action=mistake)) == {ZOE: (2, 0), JOSE: (0, 2)}
    typo = correct("C", never_lower=True)
    correct("A", never_lower=True)
    assert moved(wrong_key.adjust("undo", action=typo)) == {}
    assert (exported()[ZOE], exported()[JOSE]) == ("2", "2")


def test_a_reissue_ends_an_override_and_warns_of_what_would_go_wrong(games, clock):
    written = "due = 2030-06-01T00:00:00\n" + HEAD + CHOICE
    games.publish(written)
    assert "can still submit" in games.adjust("override", student=ZOE, question="mc", points=1)["warnings"][0]
    games.adjust("correct-key", question="mc", key={"answer": "A"})
    clock("2030-07-01 00:00")
    report = games.adjust("reissue", question="mc", file=written.replace("Hex?", "Hex, then?"))
    assert moved(report) == {ZOE: (1, 0)}
    assert ["was corrected" in report["warnings"][0], "Extend them first" in report["warnings"][1]] == [
        True,
        True,
    ]
    later = games.adjust("reissue", student=ANN)["action"]
    assert f"action {later} reissued mc again" in games.adjust("undo", action=report["action"])["error"]


def test_a_mistaken_file_can_be_taken_back(quiz):
    batch = quiz.post("ta", f"{QUIZ}/batches", data=f"id,game.value\n{ZOE},9")["id"]
    quiz.answer("game", value="7/5")
    assert moved(quiz.adjust("void-batch", batch=batch)) == {ZOE: (0, 2)}
    quiz.adjust("void-batch", status=404, batch=batch + 1)


def test_naming_a_choice_question_gives_it_more_attempts(games):
    games.publish(HEAD + CHOICE + "attempts = 2")
    games.adjust("extend", student=ZOE, attempts=5)
    games.adjust("extend", student=ZOE, question="mc", attempts=1)
    assert games.part("mc", "answer")["attempts_left"] == 3


def test_a_regrade_tells_a_student_whose_answer_is_now_read_differently(quiz):
    quiz.answer("game", ZOE, row="bottom = 3/5, top = 2/5")
    with quiz.site.write() as db:
        db.execute(update(Answer).values(read_as="(3/5, 2/5)"))
    assert "now read as" not in json.dumps(quiz.get(ZOE, QUIZ))
    quiz.adjust("regrade")
    assert "It is now read as" in json.dumps(quiz.get(ZOE, QUIZ))


def test_a_regrade_uses_todays_checker_and_cached_keys(quiz, monkeypatch):
    solved, real = [], checker.model_answer
    monkeypatch.setattr(checker, "model_answer", lambda *asked: solved.append(asked) or real(*asked))
    for student in (ZOE, JOSE):
        quiz.answer("game", student, value="7/5")
    with quiz.site.write() as db:
        db.execute(update(Mark).values(status="wrong", score=0))
    assert moved(quiz.adjust("regrade", question="game")) == {ZOE: (0, 2), JOSE: (0, 2)}
    assert solved == []

    monkeypatch.setattr(SolveMatrix, "version", 2)
    quiz.adjust("regrade")
    quiz.adjust("regrade")
    assert len(solved) == 1
    history = quiz.get("ta", f"{QUIZ}/history?student={ZOE}")
    (answer,) = next(part for part in history["parts"] if part["part"] == "value")["answers"]
    assert [mark["checker_version"] for mark in answer["marks"]] == [1, 1, 2, 2]


def test_also_accept_follows_the_answer_not_its_letter_or_spelling(wrong_key):
    assert moved(wrong_key.adjust("also-accept", question="mc", answer="A")) == {ZOE: (0, 2)}
    wrong_key.adjust("also-accept", question="mc", student=ANN, answer=wrong_key.letter(ANN, "mc", "Nobody"))
    late = wrong_key.answer("mc", SOREN, answer=wrong_key.letter(SOREN, "mc", "Nobody").lower() + ".")
    assert (late["answer"]["status"], exported()[SOREN]) == ("correct", "2")


def test_also_accept_and_full_credit_reach_one_version(games):
    games.publish(VERSIONS)
    for student in STUDENTS:
        games.answer("nim", student, nimsum="-9")
    run(
        "adjust",
        "also-accept",
        "games",
        "quiz",
        "nim",
        "-9",
        "--part",
        "nimsum",
        "--student",
        JOSE,
        "--reason",
        "r",
        "-y",
    )
    assert exported() == {ZOE: "0", JOSE: "3", ANN: "3", SOREN: "0"}
    assert moved(games.adjust("full-credit", question="nim", part="moves", version=1)) == {
        ZOE: (0, 6),
        SOREN: (0, 6),
    }
    assert (
        "name a student or a version"
        in games.adjust("also-accept", status=422, question="nim", part="moves", answer="none")["detail"]
    )
    assert "versions 0 to 1" in games.adjust("full-credit", status=404, question="nim", version=2)["detail"]


def test_an_override_outranks_everything_and_excused_is_not_zero(quiz):
    quiz.answer("game", value="7/5")
    quiz.adjust("override", student=ZOE, question="game", part="value", points="0.5")
    quiz.adjust("full-credit", question="game", part="value", student=ZOE)
    assert (
        "counts in its place" in run("grade", "games", "quiz", "-", input=f"id,game.value\n{ZOE},7/5").stderr
    )
    quiz.adjust("override", student=JOSE, question="nim", points=0)
    quiz.adjust("excuse", student=ANN)
    assert exported() == {ZOE: "0.5", JOSE: "0", ANN: "excused", SOREN: ""}
    assert quiz.get(ZOE, QUIZ)["points"] == 0.5
    assert (
        "not from 0 to 2"
        in quiz.adjust("override", status=422, student=ZOE, question="game", part="row", points=3)["detail"]
    )


def test_refunded_attempts_can_be_used_again_without_penalty(games):
    games.publish("retry_penalty = 50\n" + QUIZ_FILE)
    for value in ("1", "2"):
        games.answer("game", value=value, row=f"{value} 0")
    games.adjust("refund-attempts", question="game", part="value")
    assert [games.part("game", name)["attempts_left"] for name in ("value", "row")] == [2, 0]
    games.answer("game", value="7/5")
    assert exported()[ZOE] == "2"


def test_dropping_scales_the_rest(quiz):
    quiz.answer("game", value="7/5")
    assert moved(quiz.adjust("drop", question="binary")) == {ZOE: (2, 2.5)}
    assert moved(quiz.adjust("drop", question="nim")) == {ZOE: (2.5, 6.67)}
    assert quiz.get(ZOE, QUIZ)["points"] == 6.67
    assert "no question with points" in quiz.adjust("drop", status=422, question="game")["detail"]


def test_a_reissue_gives_a_new_instance_to_both_questions_that_share_it(games):
    targets = '[[question]]\nid = "t"\nproblem = "nim.pile-targets"\npoints = 1\nsame_instance_as = "nim"\n'
    games.publish(HEAD + NIM + targets)
    before = instances(games)
    old = games.send("nim", outcome="winning")
    games.work()
    report = games.adjust("reissue", question="t", student=ZOE)
    assert moved(report) == {ZOE: (1, 0)}
    run("roster", "import", "games", "-", input="student_id\nlate")
    after = instances(games)
    assert [who for who in STUDENTS if after[who] != before[who]] == [ZOE]
    assert after[ZOE] not in before.values()
    assert {who: one["piles"] for who, one in instances(games, 1).items()} == {
        who: one["piles"] for who, one in after.items()
    }
    assert games.part("nim", "outcome")["attempts_left"] == 1
    assert games.get(ZOE, f"/api/v1/submissions/{old['id']}")["parts"]["outcome"]["status"] == "not-marked"
    assert "replaced instance" in run("grades", "history", "games", "quiz", ZOE).stdout
    games.adjust("undo", action=report["action"])
    assert (instances(games)[ZOE], exported()[ZOE]) == (before[ZOE], "1")


def test_content_changes_only_by_a_reissue_which_late_students_follow(games):
    games.publish(VERSIONS)
    games.adjust("reissue", student=ZOE)
    assert instances(games)[ZOE]["piles"] == [1, 2]
    edited = VERSIONS.replace("[1, 2]", "[5, 6]").replace("[1, 4]", "[5, 7]")
    assert "adjust reissue" in games.post("instructor", f"{COURSE}/assignments", 422, data=edited)["detail"]
    action = games.adjust("reissue", question="nim", file=edited)["action"]
    run("roster", "import", "games", "-", input="student_id\n0000001")
    assert [one["piles"][1] for one in instances(games).values()] == [7, 6, 6, 7, 7]
    assert games.publish(edited)["status"] == "done"
    run("adjust", "undo", "games", "quiz", action, "--reason", "r", "--yes")
    assert [one["piles"][1] for one in instances(games).values()] == [2, 2, 2, 4, 4]


def test_an_appeal_and_its_answer_stay_on_record(games):
    games.publish('feedback = "on-release"\n' + QUIZ_FILE)
    games.answer("game", value="1.38")
    asked = {"question": "game", "part": "value", "text": "It is close."}
    games.post(ZOE, f"{QUIZ}/appeals", 409, json=asked)
    run("assignment", "release", "games", "quiz")
    appeal = games.post(ZOE, f"{QUIZ}/appeals", 201, json=asked)
    games.post(ZOE, f"{QUIZ}/appeals", 409, json=asked)
    assert games.get(JOSE, f"{QUIZ}/appeals")["items"] == []
    answer = "appeal", "answer", "games", appeal["id"], "--reply", "Half.", "--points"
    run(*answer, "9", status=1)
    run(*answer, "1", "--dry-run")
    assert len(rows(run("appeal", "list", "games", "quiz", "--open").stdout)) == 1
    run(*answer, "1")
    (record,) = games.get(ZOE, f"{QUIZ}/appeals")["items"]
    assert (record["text"], record["reply"], exported()[ZOE]) == ("It is close.", "Half.", "1")
    games.adjust("undo", action=record["action_id"])
    history = json.loads(run("grades", "history", "games", "quiz", ZOE, "--json").stdout)
    assert (history["appeals"], history["grade"]["points"]) == ([record], 0)


def test_a_frozen_term_can_be_read_and_not_changed(quiz):
    quiz.send("game", value="7/5")
    assert "still being marked" in quiz.post("instructor", f"{COURSE}/freeze", 409)["detail"]
    quiz.work()
    run("course", "freeze", "games")
    quiz.send("game", status=409, row="2/5 3/5")
    quiz.adjust("excuse", status=409, student=ZOE)
    quiz.adjust("regrade", status=409)
    quiz.post("ta", f"{QUIZ}/batches", 409, data=f"id,game.value\n{ZOE},0")
    quiz.post("instructor", f"{COURSE}/roster", 409, data="id\n1")
    quiz.post("instructor", f"{COURSE}/assignments", 409, data=QUIZ_FILE)
    quiz.post("ta", "/api/v1/marking/1", 409, json={"points": 0})
    assert (exported()[ZOE], quiz.get(ZOE, QUIZ)["is_open"]) == ("2", False)
    run("course", "thaw", "games")
    quiz.send("game", row="2/5 3/5")
