import os
import subprocess
import sys
from importlib.resources import files

import pytest

from tests.grader.harness.doors import ANN, COURSE, JOSE, QUIZ, ZOE, exported, moved, run

ONE_PART = """
[[question]]
id = "game"
problem = "matrix.solve"
points = 10
parts = ["value"]
instance = { matrix = [[2, -1], [1, 3]] }
"""
SOLUTION = f"{QUIZ}/questions/game/solution"
BY_DAY = "late = { per_day = 10 }"
BY_STEPS = "late = { steps = [{ after_hours = 0, percent = 5 }, { after_hours = 24, percent = 50 }] }"


def homework(due="2030-02-01T23:59:00", closes="2030-02-04T23:59:00", more=BY_DAY):
    return f'slug = "quiz"\ntitle = "Q"\ndue = {due}\ncloses = {closes}\n{more}\n{ONE_PART}'


@pytest.mark.parametrize(
    ("due", "late", "points_by_time"),
    [
        (
            "2030-02-01T23:59:00",
            BY_DAY,
            {"02-01 23:58:59": "10", "02-01 23:59:00.9": "10", "02-01 23:59:01": "9", "02-02 23:59:01": "8"},
        ),
        # Clocks go forward on 10 March 2030, so that day has 23 hours, and back on 3 November: 25 hours.
        ("2030-03-09T23:59:00", BY_DAY, {"03-10 23:59:00": "9", "03-10 23:59:01": "8"}),
        ("2030-11-02T23:59:00", BY_DAY, {"11-03 23:59:00": "9", "11-03 23:59:01": "8"}),
        ("2030-03-09T23:59:00", BY_STEPS, {"03-11 00:59:00": "9.5", "03-11 00:59:01": "5"}),
        ("2030-11-02T23:59:00", BY_STEPS, {"11-03 22:59:00": "9.5", "11-03 22:59:01": "5"}),
        # The first day ends at a time that is skipped or repeated: the student gets the later instant.
        ("2030-03-09T02:30:00", BY_DAY, {"03-10 03:30:00": "9", "03-10 03:30:01": "8"}),
        ("2030-11-02T01:30:00", BY_DAY, {"11-03 01:30:00-07:00": "9", "11-03 01:30:01-07:00": "8"}),
    ],
)
def test_lateness_to_the_second(games, clock, due, late, points_by_time):
    games.publish(homework(due, "2030-12-01T00:00:00", late))
    for student, time in zip(exported(), points_by_time, strict=False):
        clock(f"2030-{time}")
        games.send("game", student, value="7/5")
    clock("2031-01-01 00:00")
    games.work()
    assert list(exported().values())[: len(points_by_time)] == list(points_by_time.values())


def test_a_late_attempt_never_lowers_a_grade_and_closing_is_final(games, clock):
    games.publish(homework())
    games.answer("game", value="7/5")
    clock("2030-02-04 23:59:00")
    games.answer("game", value="1.400")
    games.answer("game", JOSE, value="7/5")
    assert (exported()[ZOE], exported()[JOSE]) == ("10", "7")
    assert games.part("game", "value", JOSE)["notes"] == ["Late penalty: 30%."]
    clock("2030-02-04 23:59:01")
    games.send("game", ANN, 409, value="7/5")


def test_an_entry_is_late_only_if_it_says_when(games, clock):
    games.publish(homework())
    clock("2030-06-01 00:00")
    run(
        "grade",
        "games",
        "quiz",
        "-",
        input=f"id,game.value,submitted_at\n{ZOE},7/5,\n{JOSE},7/5,2030-02-03 08:00",
    )
    assert (exported()[ZOE], exported()[JOSE]) == ("10", "8")


def test_extensions_by_student_and_by_section(games, clock):
    run("roster", "import", "games", "-", input=f"student_id,section\n{JOSE},B2")
    games.publish(homework(more=f"{BY_DAY}\nattempts = 1"))
    clock("2030-02-03 12:00")
    games.answer("game", value="7/5")
    assert moved(games.adjust("extend", student=ZOE, due="2030-02-02 23:59")) == {ZOE: (8, 9)}

    games.answer("game", JOSE, value="1")
    games.adjust("extend", section="b2", due="2030-02-10 09:00", attempts=1)
    (listed,) = games.get(JOSE, f"{COURSE}/assignments")["items"]
    assert (listed["due"], listed["closes"]) == ("2030-02-10T16:00:00Z", "2030-02-13T16:00:00Z")
    clock("2030-02-10 09:00")
    games.answer("game", JOSE, value="7/5")
    games.send("game", ANN, 409, value="7/5")
    run("roster", "import", "games", "-", input=f"student_id,section\n{JOSE},C3")
    assert exported()[JOSE] == "10"
    assert "extend section B2" in run("grades", "history", "games", "quiz", JOSE).stdout


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"student": ZOE, "due": "2030-03-10 02:30"}, 422, "due: a clock change in America/Denver skips"),
        ({"student": ZOE, "due": "2030-02-09"}, 422, "is not a time such as"),
        ({"student": ZOE, "due": "2030-01-09 10:00"}, 422, "before the class's"),
        ({"student": ZOE}, 422, "needs a due time"),
        ({"attempts": 1}, 422, "name a student or a section"),
        ({"section": "Z", "attempts": 1}, 404, "no student is in a section"),
        ({"student": "12345", "attempts": 1}, 404, "did you mean 0012345"),
        ({"student": ZOE, "attempts": 1, "reason": " "}, 422, "reason"),
    ],
)
def test_a_faulty_extension_changes_nothing(games, fields, status, cause):
    games.publish(homework())
    assert cause in games.adjust("extend", status=status, **fields)["detail"]
    assert games.get("ta", f"{QUIZ}/actions")["items"] == []


def test_solutions_wait_for_the_last_extension(games, clock):
    games.publish(homework())
    games.adjust("extend", student=JOSE, closes="2030-02-20 12:00")
    clock("2030-02-20 12:00")
    games.get(ZOE, SOLUTION, 403)
    clock("2030-02-20 12:00:01")
    assert games.get(ZOE, SOLUTION) == {"status": "queued", "solution": None}
    games.work()
    assert "7/5" in games.get(ZOE, SOLUTION)["solution"]["text"]


def test_released_solutions_never_reach_a_student_who_can_still_submit(games):
    games.publish(homework(more='attempts = 1\nfeedback = "on-release"'))
    games.answer("game", value="1")
    run("assignment", "release", "games", "quiz", "--solutions")
    games.get(JOSE, SOLUTION, 403)
    assert games.get(ZOE, QUIZ)["solutions_are_open"]
    assert games.part("game", "value")["answer"]["status"] == "held"


def test_reopening_for_a_student_who_saw_the_key_offers_a_reissue(games, clock):
    games.publish(homework())
    games.send("game", JOSE, value="1")
    clock("2030-03-01 00:00")
    for _ in range(2):
        games.get(ZOE, SOLUTION)
        games.work()
    assert games.adjust("extend", student=JOSE, due="2030-04-01 12:00", dry_run=True)["warnings"] == []
    (offer,) = games.adjust("extend", student=ZOE, due="2030-04-01 12:00", dry_run=True)["warnings"]
    assert offer.startswith(f"1. Solve a matrix game: {ZOE} saw its solution") and "reissue" in offer

    assert "guarantees 7/5" in games.part("game", "value", JOSE)["answer"]["feedback"]["text"]
    (offer,) = games.publish(homework(closes="2030-04-01T12:00:00"))["result"]["warnings"]
    assert offer.startswith(f"1. Solve a matrix game: {ZOE}, {JOSE} saw")


def test_deadlines_follow_the_packaged_zone_rules_and_not_the_systems(tmp_path):
    """Alberta stays on UTC-6 from 2026. Here the system has other rules under its name."""
    (tmp_path / "America").mkdir()
    (tmp_path / "America/Edmonton").write_bytes(
        files("tzdata.zoneinfo").joinpath("America/Denver").read_bytes()
    )
    script = "from gamegrader.grader.support import times\n"
    script += "print(times.parse('2030-02-01 23:59', 'America/Edmonton'))"
    environment = os.environ | {"PYTHONTZPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed == "2030-02-02 05:59:00+00:00\n"
