"""The term in `examples/term`, set up by its README and played to the end."""

import shlex

from gamegrader.grader.worker import sweeper
from tests.grader.harness.doors import ANN, COURSE, JOSE, SOREN, ZOE, rows, run
from tests.grader.harness.model_answers import current, submit
from tests.paths import ROOT

TERM = ROOT / "examples/term"


def test_the_totals_are_those_worked_out_by_hand(clock, games, monkeypatch):
    monkeypatch.chdir(TERM)
    lines = (TERM / "README.md").read_text().replace("\\\n", "").splitlines()
    for command in [shlex.split(line) for line in lines if line.startswith("    gamegrader")][1:]:
        run(*command[1:])

    clock("2030-01-14 20:00")
    for student in (ZOE, JOSE, ANN):
        submit(games, student, "hw1", "moves")
    submit(games, ZOE, "hw1", "steps")
    pile = int(current(games, ANN, "hw1", "steps")[0].values["a"])
    submit(games, ANN, "hw1", "steps", nim_sum="64", left=str(pile ^ 64))
    clock("2030-01-16 08:00")
    submit(games, JOSE, "hw1", "steps")

    for student, rounds in ((ZOE, "RRWRR"), (JOSE, "WRR")):
        for outcome in rounds:
            _, keys = current(games, student, "drill1", "targets")
            other = current(games, SOREN, "drill1", "targets")[1]
            wrong = {
                part: text.replace("1", "11") if text == keys[part] else text for part, text in other.items()
            }
            submit(games, student, "drill1", "targets", **(keys if outcome == "R" else wrong))
            games.work()

    quiz = f"{COURSE}/assignments/quiz1"
    games.adjust("excuse", "quiz1", student=ANN)
    for student, day, status in ((ZOE, "2030-01-21 10", 202), (JOSE, "2030-01-22 14", 409)):
        clock(f"{day}:05")
        games.post(student, f"{quiz}/start")
        from_pool, _ = (question["id"] for question in games.get(student, quiz)["questions"])
        submit(games, student, "quiz1", from_pool)
        # Twenty-one minutes in, which only time and a half allows.
        clock(f"{day}:26")
        submit(games, student, "quiz1", "moves", status)

    clock("2030-02-10 12:00")
    marks = {ZOE: 7, JOSE: 4, ANN: 10, SOREN: 5}
    entered = [
        {
            "student_id": who,
            "game.value": current(games, who, "final", "game")[1]["value"],
            "proof.essay:points": n,
        }
        for who, n in marks.items()
    ]
    entered[-1]["game.value"] = "1000"
    games.post("ta", f"{COURSE}/assignments/final/batches", json={"rows": entered})
    sweeper.sweep(games.site)
    games.work()
    run("assignment", "release", "games", "final")

    exported = rows(run("grades", "export", "games", "--totals").stdout)
    assert {row["student_id"]: list(row.values())[3:] for row in exported} == {
        # 20 + 10 + 30 + 40 × 17/20
        ZOE: ["10", "8", "10", "17", "94", "A"],
        # Two days late on 4 of the points. 20 × 9.2/10 + 10 × 4/8 + 30 × 5/10 + 40 × 14/20
        JOSE: ["9.2", "4", "5", "14", "66.4", "C"],
        # One slip, carried on rightly, and no quiz. (20 × 8/10 + 0 + 40) out of 70
        ANN: ["8", "", "excused", "20", "80", "B"],
        # 40 × 5/20
        SOREN: ["", "", "", "5", "10", "F"],
    }
    assert [games.get(student, f"{COURSE}/total")["percent"] for student in marks] == [94, 66.4, 80, 10]
