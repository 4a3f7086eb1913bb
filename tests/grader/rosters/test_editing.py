"""Changing one person, or the course itself."""

from tests.grader.harness.browsing import filled, sign_in
from tests.grader.harness.doors import COURSE, JOSE, QUIZ, ZOE, rows, run

PROF = "prof@example.edu"


def person(student_id):
    return next(row for row in rows(run("roster", "list", "games").stdout) if row["student_id"] == student_id)


def test_a_student_who_is_added_gets_problems(quiz):
    quiz.post("instructor", f"{COURSE}/students", 201, json={"student_id": " 77 ", "name": "Late Comer"})
    quiz.work()
    assert person("77")["name"] == "Late Comer" and quiz.get("77", QUIZ)["is_ready"]


def test_a_clash_names_its_field_and_changes_nothing(games):
    before = run("roster", "list", "games").stdout
    for given, field in (
        ({"student_id": ZOE, "name": "Another"}, "student_id: Zoë Example already"),
        ({"student_id": ZOE.lstrip("0")}, "student_id: the course has"),
        ({"student_id": "7 7"}, "student_id"),
        ({"student_id": "77", "email": f"U{JOSE}@example.edu"}, "email"),
        ({"student_id": "77", "email": "nowhere"}, "email"),
    ):
        response = games.app.test_client().post(
            f"{COURSE}/students", json=given, headers={"Authorization": f"Bearer {games.token('instructor')}"}
        )
        assert response.status_code in (409, 422) and response.json["detail"].startswith(field)
    games.post(
        "instructor", f"{COURSE}/member-details", 409, json={"person": ZOE, "email": f"u{JOSE}@example.edu"}
    )
    assert run("roster", "list", "games").stdout == before


def test_a_stale_page_saves_only_what_was_changed_on_it(games):
    run("staff", "add", "games", PROF, "--role", "instructor")
    browser = sign_in(games, PROF)
    form = filled(browser.get("/courses/games/people/1").text)
    run("roster", "edit", "games", ZOE, "--email", "new@example.edu")
    browser.post("/courses/games/people/1", data=form | {"form": "details", "name": "Zoë Married"})
    assert (person(ZOE)["name"], person(ZOE)["email"]) == ("Zoë Married", "new@example.edu")


def test_an_email_that_was_changed_is_erased_with_the_student(games):
    run("roster", "edit", "games", ZOE, "--email", "new@example.edu")
    run("roster", "erase-student", "games", ZOE, "--yes")
    assert ZOE not in run("course", "log", "games").stdout


def test_a_new_zone_moves_no_deadline_even_when_the_file_is_published_again(quiz):
    browser, due = sign_in(quiz, ZOE), quiz.get(ZOE, QUIZ)["due"]
    assert "1 Feb 2130, 23:59 MST" in browser.get("/courses/games").text
    old_copy = quiz.call("instructor", "GET", f"{QUIZ}/file").text
    run("course", "edit", "games", "--title", "Spiele", "--timezone", "Europe/Berlin")
    shown = browser.get("/courses/games").text
    assert "2 Feb 2130, 07:59 CET" in shown and "Spiele" in shown
    run("assignment", "publish", "games", "-", input=old_copy, status=1)
    assert quiz.publish(quiz.call("instructor", "GET", f"{QUIZ}/file").text)["status"] == "done"
    assert quiz.get(ZOE, QUIZ)["due"] == due
    assert "did you mean" in run("course", "edit", "games", "--timezone", "Berlin", status=1).stderr
