"""What each role's home says, and where a student stands with each question."""

import pytest
from bs4 import BeautifulSoup
from sqlalchemy import Engine, event

from tests.grader.harness.browsing import post, sign_in, words_of
from tests.grader.harness.doors import ANN, ESSAY, JOSE, QUIZ, QUIZ_FILE, ZOE, run

HOME = "/courses/games"
PAGE = f"{HOME}/assignments/quiz"
PROF = "prof@example.edu"
RIGHT = {"value": "7/5", "row": "2/5, 3/5", "column": "4/5, 1/5"}


@pytest.fixture
def prof(empty):
    run("staff", "add", "games", PROF, "--role", "instructor")
    return sign_in(empty, PROF)


def standing(browser, place=2):
    return BeautifulSoup(browser.get(PAGE).text, "html.parser").select(".list .badge")[place].text


def test_a_questions_standing_follows_its_answers_and_a_wrong_one_is_not_pending(quiz):
    browser, seen = sign_in(quiz, ZOE), []
    for answers in ({}, {"value": "7/5"}, RIGHT | {"row": "1, 0"}, {"row": "0, 1"}):
        quiz.answer("game", **answers)
        seen.append(standing(browser))
        assert "pending" not in browser.get(f"{PAGE}/questions/game").text.lower()
    assert seen == ["Not started", "Unfinished", "Try again", "Partly right"]
    quiz.answer("game", JOSE, **RIGHT)
    assert standing(sign_in(quiz, JOSE)) == "Correct"


def test_a_standing_gives_away_no_mark_that_is_held(games):
    games.publish('feedback = "on-release"\n' + QUIZ_FILE)
    games.answer("game", ZOE, **RIGHT)
    games.answer("game", JOSE, value="0", row="1, 0", column="1, 0")
    right, wrong = (words_of(sign_in(games, student).get(PAGE)) for student in (ZOE, JOSE))
    assert right == wrong and "Submitted" in right


def test_a_questions_title_is_its_own_or_its_types(games):
    games.publish(QUIZ_FILE + 'title = "Matching pennies"\n')
    shown = words_of(sign_in(games, ZOE).get(PAGE))
    assert "Winning moves in Nim" in shown and "Matching pennies" in shown and "nim.winning" not in shown
    header = run("grades", "export", "games", "--by", "part", "--titles").stdout.splitlines()[0]
    assert "A quiz: 3. Matching pennies: Row strategy" in header


def test_the_home_says_that_an_appeal_is_answered_until_the_reply_is_read(quiz):
    appeal = quiz.post(ZOE, f"{QUIZ}/appeals", json={"question": "game", "part": "row", "text": "Why?"})
    browser = sign_in(quiz, ZOE)
    assert "answered your appeal" not in browser.get(HOME).text
    quiz.post("ta", f"/api/v1/appeals/{appeal['id']}/reply", json={"reply": "Because."})
    assert "answered your appeal" in browser.get(HOME).text
    assert "Because." in browser.get(f"{PAGE}/questions/game").text
    assert (
        "answered your appeal" not in browser.get(HOME).text and "Appeal answered" in browser.get(PAGE).text
    )


def test_a_new_course_shows_the_steps_left(empty, prof):
    assert "Set up the course 1 Add your students" in words_of(prof.get(HOME))
    run("roster", "add", "games", ZOE)
    empty.publish(QUIZ_FILE)
    assert words_of(prof.get(HOME)).count("Done:") == 3
    run("invitation", "all", "games")
    assert "Set up the course" not in prof.get(HOME).text


def test_the_staff_home_says_what_needs_them(clock, games, prof):
    games.publish(QUIZ_FILE.replace("2130-02-01", "2030-01-03") + ESSAY)
    for student in (ZOE, JOSE):
        games.answer("why", student, essay=f"By {student}.")
    games.post(ZOE, f"{QUIZ}/appeals", json={"question": "why", "text": "Why?"})
    shown = words_of(prof.get(HOME))
    for words in ("2 answers to mark", "1 open appeal", "2 students have not started", "due in 3 days"):
        assert words in shown


def test_releasing_marks_asks_first_and_says_what_is_unmarked(games, prof):
    games.publish('feedback = "on-release"\n' + QUIZ_FILE + ESSAY)
    games.answer("why", essay="Steal it.")
    asked = words_of(prof.get(f"{PAGE}/release"))
    assert "1 student has work that is still unmarked" in asked and "4. Essay or proof : 1 answer" in asked
    assert (
        "3 students have handed nothing in" in asked
        and games.part("why", "essay")["answer"]["status"] == "held"
    )
    post(prof, f"{PAGE}/release", form="marks")
    assert games.part("why", "essay")["answer"]["status"] == "review"


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_no_page_makes_more_queries_for_a_larger_class(games, prof):
    games.publish(QUIZ_FILE + ESSAY)
    staff = ["", "/gradebook", "/people", "/activity", "/export"]
    staff += [
        f"/assignments/quiz/{page}" for page in ("overview", "marking", "marking/1", "marking/questions/why")
    ]
    staff += [
        f"/assignments/quiz/{page}"
        for page in ("appeals", "appeals/1", "actions", "actions/extend", "release")
    ]
    staff += [f"/assignments/quiz/{page}" for page in (f"history?student={ZOE}", "batches", "print")]
    visits = [(prof, HOME + page) for page in staff]
    visits += [(sign_in(games, ZOE), page) for page in (HOME, PAGE, f"{PAGE}/questions/why")]

    def work(*students):
        for student in students:
            games.answer("why", student, essay=f"By {student}.")
            games.post(student, f"{QUIZ}/appeals", json={"question": "why", "text": "Why?"})
            games.adjust("extend", student=student, attempts=1)
        for _ in students[1:]:
            item = games.post("ta", f"{QUIZ}/marking/next")["item"]
            games.post("ta", f"/api/v1/marking/{item['id']}", json={"points": 1, "comment": "Fine."})

    def queries():
        counted = {}
        for browser, path in visits:
            browser.get(path)
            event.listen(Engine, "before_cursor_execute", note := lambda *_: made.append(1))
            made.clear()
            assert browser.get(path).status_code == 200
            event.remove(Engine, "before_cursor_execute", note)
            counted[path, browser is prof] = len(made)
        return counted

    made = []
    work(ZOE, JOSE)
    few = queries()
    more = [f"900{number}" for number in range(6)]
    run("roster", "import", "games", "-", input="\n".join(["student_id", *more]))
    work(ANN, *more)
    assert queries() == few
