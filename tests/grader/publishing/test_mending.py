"""Rewording a question, removing one, and withdrawing an assignment, with all work kept."""

from zipfile import ZipFile

import pytest
from sqlalchemy import update

from gamegrader.grader.db.models import Assignment
from tests.grader.builder.scripts import Tab
from tests.grader.harness.browsing import post, sign_in
from tests.grader.harness.doors import (
    ANN,
    CHOICE,
    COURSE,
    ESSAY,
    JOSE,
    QUIZ,
    QUIZ_FILE,
    ZOE,
    exported,
    moved,
    rows,
    run,
)
from tests.grader.paper.test_paper import PAPER, pages, printed
from tests.grader.publishing.test_definition import HEAD, download, on_sqlite, publish, question

PAGE = "/courses/games/assignments/quiz"
TYPO = CHOICE.replace("wins", "wnis").replace(" }", ', explanation = "By staeling." }')
FORMULA = """[[question]]
id = "double"
problem = "general.formula"
points = 2
instance = { text = "Dubble {{a}}, and add 10.", variables = { a = "1..4" }, answer = "2*a + 10" }
"""
BOARD = "\n```hex\nsize = 3\n```\n"


def statement(games, name, student=ZOE):
    (asked,) = (one for one in games.get(student, QUIZ)["questions"] if one["id"] == name)
    return asked["statement"]["text"]


def solution(games, name):
    address = f"{QUIZ}/questions/{name}/solution?student={ZOE}"
    games.get("ta", address)
    games.work()
    return games.get("ta", address)["solution"]["text"]


def history(student=ZOE):
    return run("grades", "history", "games", "quiz", student).stdout


def test_fixing_a_typo_keeps_work_marks_corrections_and_hand_marks(games, tmp_path):
    games.publish(HEAD + TYPO + ESSAY.replace("Why?", "Wyh?"))
    games.answer("mc", answer=games.letter(ZOE, "mc", "First"))
    games.answer("mc", JOSE, answer=games.letter(JOSE, "mc", "Nobody"))
    games.answer("why", essay="Stealing.")
    games.adjust("correct-key", question="mc", key={"answer": "A"})
    games.adjust("also-accept", question="mc", answer="C")
    (item,) = games.get("ta", f"{QUIZ}/marking")["items"]
    games.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"]})
    grades, shown = exported(), statement(games, "mc")
    assert (grades[ZOE], grades[JOSE]) == ("5", "2") and "staeling" in solution(games, "mc")

    mended = download().replace("wnis", "wins").replace("Wyh", "Why").replace("staeling", "stealing")
    report = games.publish(mended)["result"]
    assert report["changes"][0] == "mc.instance.text: Who wnis Hex? → Who wins Hex?" and not moved(report)
    assert statement(games, "mc") == shown.replace("wnis", "wins") and "stealing" in solution(games, "mc")
    assert games.part("mc", "answer")["attempts_left"] == 0 and exported() == grades

    run("roster", "import", "games", "-", input="student_id\nlate")
    for student, choice in ((ANN, "First"), ("late", "Nobody")):
        assert "Who wins" in statement(games, "mc", student)
        games.answer("mc", student, answer=games.letter(student, "mc", choice))
        assert exported()[student] == "2"
    run("assignment", "print", "games", "quiz", "--out", tmp_path / "paper.pdf")
    assert "Who wins Hex?" in pages((tmp_path / "paper.pdf").read_bytes())[1]
    run("course", "copy", "games", "next")
    assert question(download("next"), "mc")["instance"]["text"] == "Who wins Hex?"

    games.adjust("correct-key", question="mc", key={"answer": "B"})
    assert exported()[ZOE] == "3" and "stealing" in solution(games, "mc")
    games.adjust("correct-key", question="mc", key={"explanation": "By pairing."})
    assert "pairing" in solution(games, "mc") and "do not differ" in publish(download())


@on_sqlite
def test_new_words_keep_each_students_numbers(games):
    games.publish(HEAD + FORMULA)
    before = statement(games, "double")
    publish(HEAD + FORMULA.replace("Dubble", "Double").replace("10.", "10. Use 2 lines."))
    assert statement(games, "double") == before.replace("Dubble", "Double") + " Use 2 lines."


@on_sqlite
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("add 10", "add 11", "its numbers and figures"),
        ("{{a}}", "{{a + 1}}", "its numbers and figures"),
        ("size = 3", 'size = 3\nblack = ["a1"]', "its numbers and figures"),
        ("1..4", "1..5", "adjust reissue"),
        ("Nobody", "No one", "adjust reissue"),
        ('answer = "B"', 'answer = "A"', "adjust correct-key"),
        ("add 10.", "add 10. {{1/(a - 2)}}", "the words fail for"),
    ],
)
def test_numbers_choices_and_positions_change_only_by_a_reissue(games, old, new, cause):
    text = HEAD + FORMULA + CHOICE.replace('"Who wins Hex?"', f"'''Who wins?{BOARD}'''")
    assert games.publish(text)["status"] == "done"
    assert cause in publish(text.replace(old, new), status=1)


def test_a_removed_question_stops_counting_and_comes_back_with_its_work(games):
    games.publish(QUIZ_FILE + CHOICE + ESSAY)
    games.answer("game", value="7/5")
    games.answer("why", essay="My own words.")
    (item,) = games.get("ta", f"{QUIZ}/marking")["items"]
    games.post(ZOE, f"{QUIZ}/appeals", json={"question": "why", "text": "Please look."})
    waiting = games.send("mc", answer=games.letter(ZOE, "mc", "Second"))
    said = publish(QUIZ_FILE)
    assert "mc: removed" in said and "stays on record" in said
    games.work()

    view = games.get(ZOE, QUIZ)
    assert (len(view["questions"]), view["max_points"], exported()[ZOE]) == (3, 20, "2")
    games.send("mc", status=404, answer="A")
    games.get(ZOE, f"/api/v1/submissions/{waiting['id']}")
    games.post("ta", f"/api/v1/marking/{item['id']}", 409, json={"items": ["steal"]})
    assert all(words in history() for words in ("My own words.", "was removed", "Please look."))
    assert "mc.answer" not in run("assignment", "key", "games", "quiz").stdout
    assert "needs another" in publish(QUIZ_FILE + CHOICE.replace("Nobody", "Both"), status=1)

    run("roster", "import", "games", "-", input="student_id\nlate")
    assert moved(games.publish(QUIZ_FILE + CHOICE)["result"]) == {ZOE: (2, 4)}
    assert "Who wins" in statement(games, "mc", "late")


@on_sqlite
def test_a_correction_that_is_undone_while_its_question_is_removed_stays_undone(games):
    games.publish(QUIZ_FILE + CHOICE)
    games.adjust("correct-key", question="mc", key={"answer": "A"})
    games.answer("mc", answer=games.letter(ZOE, "mc", "Second"))
    publish(QUIZ_FILE)
    games.adjust("undo", action=1)
    publish(download() + CHOICE)
    assert exported()[ZOE] == "2"


@on_sqlite
def test_a_withdrawn_grade_leaves_the_platform_until_it_is_restored(platform):
    platform.enrol("zoe", number=ZOE)
    platform.sync()
    platform.pick()
    platform.games.answer("game", value="7/5")
    platform.wait()
    for verb, grade in (("withdraw", None), ("restore", 2)):
        run("assignment", verb, "games", "quiz")
        platform.wait()
        assert platform.grade("zoe") == grade


@on_sqlite
def test_a_question_is_not_removed_under_a_batch_that_is_being_marked(games):
    games.publish(QUIZ_FILE + CHOICE)
    games.post("ta", f"{QUIZ}/batches", data=f"student_id,mc.answer\n{ZOE},A\n")
    assert "still being marked" in publish(QUIZ_FILE, status=1)


@on_sqlite
def test_a_dry_run_holds_up_removing_a_question_and_only_a_real_batch_holds_up_marking_again(games):
    games.publish(QUIZ_FILE + CHOICE)
    answers, tolerant = f"student_id,mc.answer\n{ZOE},A\n", f"{QUIZ_FILE}tolerance = 0.1\n{CHOICE}"
    games.post("ta", f"{QUIZ}/batches?dry_run=true", data=answers)
    assert "batch 1 is still being marked" in publish(QUIZ_FILE, status=1)
    publish(tolerant)
    games.post("ta", f"{QUIZ}/batches", data=answers)
    assert "batch 2 is still being marked" in publish(tolerant.replace("0.1", "0.2"), status=1)


@on_sqlite
def test_a_question_removed_on_the_pages_is_not_brought_back_by_the_old_file(quiz):
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    browser = sign_in(quiz, "prof@example.edu")
    tab = Tab.started(browser, edit="quiz")
    tab.remove("nim")
    tab.publish(quiz)
    assert "Removed: Winning moves in Nim." in browser.get(f"{PAGE}/overview").text
    assert "nim: new question" in publish(QUIZ_FILE, status=1)


@pytest.mark.parametrize("door", ["command", "api", "page"])
def test_a_withdrawn_assignment_is_hidden_and_comes_back_with_its_work(quiz, door, tmp_path):
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    browser = sign_in(quiz, "prof@example.edu")
    act = {
        "command": lambda verb: run("assignment", verb, "games", "quiz"),
        "api": lambda verb: quiz.post("instructor", f"{QUIZ}/{verb}", 200),
        "page": lambda verb: post(browser, f"{PAGE}/overview", f"{PAGE}/withdrawal", form=verb),
    }[door]
    quiz.answer("game", value="7/5")
    act("withdraw")
    act("withdraw")
    assert quiz.get(ZOE, f"{COURSE}/assignments")["items"] == []
    quiz.get(ZOE, QUIZ, 404)
    quiz.send("game", status=404, value="1")
    assert list(rows(run("grades", "export", "games").stdout)[0]) == ["student_id", "name", "email"]
    assert quiz.get("ta", f"{COURSE}/assignments")["items"][0]["withdrawn_at"]
    assert "Withdrawn" in browser.get("/courses/games").text and "7/5" in history()
    run("roster", "export-student", "games", ZOE, "--out", tmp_path / "zoe.zip")
    assert b"7/5" in ZipFile(tmp_path / "zoe.zip").read("student.json")
    assert "is withdrawn" in publish(QUIZ_FILE.replace("A quiz", "Mended"))

    run("roster", "import", "games", "-", input="student_id\nlate")
    act("restore")
    quiz.work()
    assert exported()[ZOE] == "2" and quiz.get("late", QUIZ)["is_ready"]


@on_sqlite
def test_figures_are_limited_in_each_text_and_on_the_page(games):
    def with_text(text):
        return HEAD + ESSAY.replace('"Why?"', f"'''{text}'''")

    refused = "question[1].instance.text: has 2,500 figures, and a text may have 50 at most"
    assert refused in publish(with_text("```hex\nsize=26\n```\n" * 2500), status=1)
    assert "has 51 figures" in run("assignment", "check", "-", input=with_text(BOARD * 51), status=1).stderr
    choices = CHOICE.replace('"First"', ", ".join([f"'''{BOARD * 45}'''"] * 5))
    assert "may show a student 200 figures at most" in publish(HEAD + choices, status=1)
    publish(with_text(BOARD * 50))
    assert games.get(ZOE, QUIZ)["questions"][0]["statement"]["html"].count("<svg") == 50


@on_sqlite
def test_stored_text_with_too_many_figures_still_opens_and_can_be_mended(quiz):
    intro = "```hex\nsize=26\n```\n" * 2500
    with quiz.site.write() as db:
        db.execute(
            update(Assignment).values(intro=intro, source=f"intro = '''{intro}'''\n{QUIZ_FILE}", revision="x")
        )
    page = sign_in(quiz, ZOE).get(PAGE).text
    assert len(page) < 6_000_000 and "A text may draw 50 figures" in page
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    browser = sign_in(quiz, "prof@example.edu")
    tab = Tab.started(browser, edit="quiz")
    assert "2,500 figures" in tab.faults()["Introduction"]
    tab.document["intro"] = "Fewer."
    assert "/jobs/" in tab.review(quiz)


def test_printed_spares_stay_good_when_a_question_is_removed(games):
    games.publish(PAPER + CHOICE)
    papers = list(printed(games, spares=2))
    publish(PAPER)
    assert list(printed(games, solutions=True)) == list(printed(games, spares=2)) == papers
    more = list(printed(games, spares=3))
    publish(PAPER + CHOICE)
    assert list(printed(games, spares=3)) == more


def test_a_removal_cannot_leave_only_dropped_questions(games):
    games.publish(HEAD + CHOICE + FORMULA)
    games.adjust("drop", question="mc")
    assert "only dropped questions" in publish(HEAD + CHOICE, status=1)


def test_a_removed_questions_reissue_can_be_undone(games):
    games.publish(HEAD + CHOICE + FORMULA)
    new = HEAD + CHOICE.replace("Nobody", "Neither") + FORMULA
    reissue = games.adjust("reissue", question="mc", file=new)["action"]
    publish(HEAD + FORMULA)
    assert games.adjust("undo", action=reissue)["action"] == reissue


def test_a_student_who_joins_while_it_is_withdrawn_has_a_key(quiz):
    run("assignment", "withdraw", "games", "quiz")
    run("roster", "import", "games", "-", input="student_id\nlate")
    assert rows(run("assignment", "key", "games", "quiz").stdout)[-1]["student_id"] == "late"
