"""A whole term. Every expected grade is worked out in a comment, from the rules and not from the code."""

from tests.grader.harness.doors import (
    ANN,
    CHOICE,
    COURSE,
    DECLARATION,
    ESSAY,
    JOSE,
    PDF,
    QUIZ,
    SOREN,
    ZOE,
    exported,
    rows,
    run,
)

LATE_ADD = "2000001"

# 10 points: game 3, mc 2, why 5. The key of mc says "Second", which is wrong.
HOMEWORK = f"""\
slug = "quiz"
title = "Homework"
opens = 2030-02-25T09:00:00
due = 2030-03-08T17:00:00
closes = 2030-03-11T17:00:00
late = {{ per_day = 10 }}
retry_penalty = 20
feedback = "on-release"

[[question]]
id = "game"
problem = "matrix.solve"
points = 3
parts = ["value"]
instance = {{ matrix = [[2, -1], [1, 3]] }}
{CHOICE}{ESSAY}{DECLARATION}"""


def test_a_term(games, clock):
    def hand_in(student, values, choice, essay=None, declare=True):
        for value in values:
            games.send("game", student, value=value)
        games.send("mc", student, answer=games.letter(student, "mc", choice))
        if essay:
            games.send("why", student, essay=essay)
        if declare:
            games.send("honour", student, accept="yes", group="none")
        games.work()

    def adjust(name, *arguments, reason):
        return run("adjust", name, "games", "quiz", *arguments, "--reason", reason, "--yes")

    tas = "one@example.edu", "two@example.edu"
    for ta in tas:
        run("staff", "add", "games", ta, "--role", "ta")
    run("assignment", "publish", "games", "-", input=HOMEWORK)

    clock("2030-03-08 17:00:00")  # the last second
    hand_in(ZOE, ["7/5"], "First", "Steal the strategy; a draw is impossible.")
    hand_in(JOSE, ["1", "1.4"], "Second", "Steal it.", declare=False)

    adjust("extend", "--student", SOREN, "--due", "2030-03-12 17:00", reason="illness")
    run("roster", "import", "games", "-", input=f"student_id,name\n{LATE_ADD},Late Sample")
    adjust("extend", "--student", LATE_ADD, "--due", "2030-03-15 17:00", reason="joined late")

    clock("2030-03-10 17:30")  # in the third day by the clock, though under 48 hours late: they went forward
    hand_in(ANN, ["7/5"], "First", "Steal it.")
    clock("2030-03-13 09:00")  # closed for the class; Søren is in his first late day
    hand_in(SOREN, ["7/5"], "Nobody")
    scan = games.post(SOREN, f"{COURSE}/uploads", data=PDF)["digest"]
    games.post(SOREN, f"{QUIZ}/questions/why/submissions", json={"files": {"essay": [scan]}})
    hand_in(LATE_ADD, ["2"], "First")

    correction = adjust("correct-key", "mc", "--set", "answer=A", "--never-lower", reason="the key was wrong")
    assert [row["student_id"] for row in rows(correction.stdout)] == [ZOE, ANN, LATE_ADD]
    assert adjust("regrade", "--never-lower", reason="to be sure").stdout == ""

    ticks = {
        "Steal the strategy; a draw is impossible.": ["steal", "draw"],
        "Steal it.": ["steal", "vague"],
        "": ["draw"],
    }
    held = [(ta, games.post(ta, f"{QUIZ}/marking/next")["item"]) for ta in tas * 2]
    assert [item and item["answer"] for _, item in held] == [*ticks, None]
    for ta, item in held[:3]:
        games.post(ta, f"/api/v1/marking/{item['id']}", json={"items": ticks[item["answer"]], "comment": ta})

    assert games.get(ZOE, QUIZ)["points"] == 0
    run("assignment", "release", "games", "quiz")
    # José has no declaration, so he is held at 0 until he makes one, after the close.
    assert exported()[JOSE] == "0"
    games.answer("honour", JOSE, accept="yes", group=ANN)

    appeal = games.post(SOREN, f"{QUIZ}/appeals", json={"question": "why", "text": "See page 2."})
    games.post(
        "instructor", f"/api/v1/appeals/{appeal['id']}/reply", json={"reply": "Found it.", "points": 4.25}
    )

    expected = {
        # 3 + 2 (corrected) + 5
        ZOE: "10",
        # 3 × 0.8 (one retry) + 2 (never lower) + (3 − 1)
        JOSE: "6.4",
        # (3 + 2 + (3 − 1), marked once with José's) × 0.7 (three days)
        ANN: "4.9",
        # 3 × 0.9 (a day past his extension) + 0 + 4.25 (an override has no penalty)
        SOREN: "6.95",
        # 0 + 2 (corrected; within the extension) + 0 (no essay)
        LATE_ADD: "2",
    }
    clock("2030-04-30 12:00")
    run("course", "freeze", "games")
    assert exported() == expected
    assert {student: f"{games.get(student, QUIZ)['points']:g}" for student in expected} == expected

    history = run("grades", "history", "games", "quiz", JOSE).stdout
    for fact in (
        "typed '1.4', read as '7/5'",
        "checker version 1",
        "Retry penalty: 20%",
        "earlier score was kept",
    ):
        assert fact in history
    assert "'the key was wrong'" in history and f"marked by {tas[1]}" in history and "illness" not in history

    run("course", "copy", "games", "next", "--shift-days", "182")
    assert run("grades", "export", "next").stdout == "student_id,name,email,quiz\n"
    run("roster", "import", "next", "-", input=f"student_id\n{ZOE}")
    token = run("token", "create", "next", "--user", tas[0]).stdout.strip()
    address = f"/api/v1/courses/next/assignments/quiz?student={ZOE}"
    copied = games.call("ta", "GET", address, headers={"Authorization": f"Bearer {token}"}).json
    # Still 17:00 on a Friday, now in summer time.
    assert (copied["due"], copied["points"], copied["notes"]) == ("2030-09-06T23:00:00Z", 0, [])
    (key,) = rows(run("assignment", "key", "next", "quiz").stdout)
    assert f"{key['mc.answer']}. First" in copied["questions"][1]["statement"]["text"]
    assert exported() == expected


def test_a_copy_has_a_new_secret(games):
    games.publish('slug = "quiz"\ntitle = "Q"\n[[question]]\nid = "m"\nproblem = "matrix.solve"\npoints = 1')
    assert games.post("instructor", f"{COURSE}/copies", 201, json={"slug": "next"})["token"]
    run("roster", "import", "next", "-", input="\n".join(["student_id", *exported()]))
    old, new = (run("assignment", "key", course, "quiz").stdout for course in ("games", "next"))
    assert len(rows(new)) == len(rows(old)) and new != old


def test_a_copy_can_be_rewritten_until_it_has_students(quiz):
    run("course", "copy", "games", "next")
    rewritten = 'slug = "quiz"\ntitle = "Q"\n' + CHOICE
    run("assignment", "publish", "next", "-", input=rewritten)
    run("roster", "import", "next", "-", input=f"student_id\n{ZOE}")
    assert run("assignment", "key", "next", "quiz").stdout.startswith("student_id,mc.answer\n")
    run("assignment", "publish", "next", "-", input=rewritten.replace("Nobody", "Both"), status=1)
