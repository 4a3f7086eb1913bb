from fractions import Fraction

import pytest

from gamegrader.grader.quizzes.accommodations_file import time_factor
from tests.grader.harness.browsing import click, enter, hosted, see
from tests.grader.harness.doors import ANN, COURSE, JOSE, QUIZ, ZOE, exported, rows, run
from tests.grader.quizzes.test_timed import HEAD, QUESTIONS, TIMED, default_mode, minutes_left, start

OFFICE = f"""Accessibility Services, January

Student Number;Name;Extra Time;Extra days;Notes
{ZOE};Zoë;50 %;;A private matter
{JOSE};José;1,25x;2 days;
"""


def listed():
    return {
        row["student_id"]: (row["time_factor"], row["extra_days"])
        for row in rows(run("accommodation", "list", "games").stdout)
    }


def test_extra_time_can_all_be_used_and_solutions_wait_for_it(games, clock):
    games.publish(TIMED.replace("20\n", "60\n") + QUESTIONS)
    games.get(ZOE, QUIZ, 404)
    run("accommodation", "set", "games", ZOE, "--time", "1.5")
    clock("2030-01-10 09:00")
    start(games), start(games, JOSE)
    assert (minutes_left(games), minutes_left(games, JOSE)) == (90, 60)
    clock("2030-01-10 10:29")
    games.answer("game", value="7/5")
    assert exported()[ZOE] == "2" and not games.get(JOSE, QUIZ)["solutions_are_open"]
    clock("2030-01-10 10:31")
    assert games.get(JOSE, QUIZ)["solutions_are_open"]

    taken_back = games.post("instructor", f"{COURSE}/accommodations", json={"student": ZOE, "dry_run": True})
    assert (
        taken_back["warnings"] == [f"A quiz: the grade of {ZOE} goes from 2 to 0."] and exported()[ZOE] == "2"
    )
    assert ZOE not in str([e for e in games.get("ta", f"{COURSE}/events")["items"] if "accom" in e["action"]])
    run("roster", "erase-student", "games", ZOE, "--yes")
    assert listed() == {}


@default_mode
def test_extra_days_move_the_due_time_and_with_it_the_penalty(games, clock):
    late = "due = 2030-01-10T12:00:00\ncloses = 2030-01-12T12:00:00\nlate = { per_day = 10 }\n"
    games.publish(HEAD + late + QUESTIONS)
    clock("2030-01-12 11:00")
    games.answer("game", ZOE, value="7/5"), games.answer("game", ANN, value="7/5")
    assert "goes from 1.6 to 2" in run("accommodation", "set", "games", ZOE, "--days", "2").stderr
    assert [exported()[student] for student in (ZOE, ANN)] == ["2", "1.6"]
    assert games.get(ZOE, QUIZ)["closes"] == "2030-01-14T19:00:00Z"


@default_mode
def test_the_offices_file_is_taken_whole_or_not_at_all(games):
    refused = run(
        "accommodation", "import", "games", "-", input=f"{OFFICE}{ANN};Ann;150%;;\nnobody;;2;;", status=1
    ).stderr
    assert "line 6: time: “150%” could be the whole time or the extra" in refused and "line 7" in refused
    assert listed() == {}
    run("accommodation", "import", "games", "-", input=OFFICE)
    assert listed() == {ZOE: ("1.5", "0"), JOSE: ("1.25", "2")}
    assert games.post("instructor", f"{COURSE}/accommodations/import", data=OFFICE)["changed"] == []


def test_time_is_read_as_people_write_it():
    same = "1.5", "1,5", "x1.5", "1.5 ×", "150%", "+50%", "50%", "+0.5", "Time and a half"
    assert set(map(time_factor, same)) == {Fraction(3, 2)}
    assert [time_factor(text) for text in ("", "No", "100%", "+100%")] == [1, 1, 1, 2]
    for bad in ("0.5", "30", "yes", "30 minutes"):
        with pytest.raises(ValueError, match="time: "):
            time_factor(bad)


@default_mode
def test_in_a_browser(games, page):
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    with hosted(games) as url:
        enter(page, url, "prof@example.edu")
        click(page, "People"), click(page, "Accommodations")
        page.get_by_label("Their file").set_input_files(
            {"name": "a.csv", "mimeType": "text/csv", "buffer": OFFICE.encode()}
        )
        click(page, "Preview the file"), click(page, "Apply")
        page.get_by_label("Student", exact=True).select_option(ANN)
        page.get_by_label("Time limits").fill("+100%")
        page.get_by_role("button", name="Preview", exact=True).click()
        see(page, "× 2", "accommodations")
        click(page, "Apply")
        see(page, "Saved")
    assert listed() == {ZOE: ("1.5", "0"), JOSE: ("1.25", "2"), ANN: ("2.0", "0")}
