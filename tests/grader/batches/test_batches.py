import pytest
from sqlalchemy import event

from gamegrader.grader.worker import leases
from tests.grader.harness.doors import (
    ANN,
    COURSE,
    JOSE,
    QUIZ,
    QUIZ_FILE,
    SOREN,
    STUDENTS,
    ZOE,
    exported,
    queued,
    rows,
    run,
)

NOTHING = dict.fromkeys(STUDENTS, "")


def grade(text, *flags, status=0):
    return run("grade", "games", "quiz", "-", *flags, input=text, status=status)


def test_the_key_gets_full_marks_by_command_and_by_api(quiz):
    key = run("assignment", "key", "games", "quiz").stdout
    assert key == quiz.call("ta", "GET", f"{QUIZ}/key").text
    assert {row["points"] for row in rows(grade(key, "--dry-run").stdout)} == {"20"}
    assert exported() == NOTHING

    batch = quiz.post("ta", f"{QUIZ}/batches", 202, data=key, content_type="text/csv")
    assert quiz.get("ta", f"/api/v1/batches/{batch['id']}")["status"] == "queued"
    quiz.work()
    first = quiz.get("ta", f"/api/v1/batches/{batch['id']}?limit=3")
    second = quiz.get("ta", first["next"])
    assert (first["status"], first["progress"], second["next"]) == ("done", {"done": 4, "total": 4}, None)
    assert [(row["student"], row["points"]) for row in first["rows"] + second["rows"]] == [
        (s, 20) for s in STUDENTS
    ]
    assert exported() == dict.fromkeys(STUDENTS, "20")
    assert (
        quiz.call("ta", "GET", f"{COURSE}/grades?format=csv").text == run("grades", "export", "games").stdout
    )


def test_a_batch_as_json(quiz):
    sent = [{"email": "U0012345@example.edu", "game.value": 1.4}, {"student_id": "nobody", "game.row": "1 0"}]
    batch = quiz.post("ta", f"{QUIZ}/batches", 202, json={"rows": sent})
    quiz.work()
    graded, refused = quiz.get("ta", f"/api/v1/batches/{batch['id']}")["rows"]
    assert (graded["parts"]["game.value"]["status"], refused["status"]) == ("correct", "refused")
    assert quiz.get("ta", f"{COURSE}/grades?limit=1")["items"][0]["grades"]["quiz"]["points"] == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"student_id,game.valeu\n{ZOE},1\n", "line 1: the column “game.valeu” is no part"),
        (f"student_id,game.value,Game.Value\n{ZOE},1,1\n", "line 1: the column “Game.Value” is there twice"),
        (f'student_id,game.value\n{ZOE},7/5\n{JOSE},"1\n', "line 3: a quoted cell is not closed"),
        ("game.value\n1\n", "line 1: there is no header row"),
    ],
)
def test_a_faulty_file_changes_nothing(quiz, text, message):
    assert message in grade(text, status=1).stderr
    assert message in quiz.post("ta", f"{QUIZ}/batches", 422, data=text)["detail"]
    assert exported() == NOTHING


def test_every_row_is_accounted_for(quiz):
    lines = {
        f"{ZOE},,7/5,,": ("graded", ""),
        f"{JOSE},,,,": ("skipped", "no answers"),
        "12345,,1,,": ("refused", "did you mean 0012345"),
        f"{ANN},u0012345@example.edu,1,,": ("refused", "not the same person"),
        f"{ANN},,1,4,,x": ("refused", "6 cells"),
        f"{ANN},,,3,": ("refused", "not from 0 to 2"),
        f"{ANN},,1,,soon": ("refused", "not a time"),
        f"{ANN},,1,,2131-01-01 10:00": ("graded", "Late penalty: 100%"),
        f"{SOREN},,02-Jan,,": ("graded", "awaits staff: This looks like a date"),
    }
    result = grade("\n".join(["student_id,email,game.value,game.row:points,submitted_at", *lines]), status=1)
    for row, (status, note) in zip(rows(result.stdout), lines.values(), strict=True):
        assert (row["status"], note in row["note"]) == (status, True), row
    assert exported() == NOTHING | {ZOE: "2", ANN: "0", SOREN: "awaiting staff"}
    grade(f"student_id,game.value:points\n{SOREN},0\n")
    assert exported()[SOREN] == "0"


def test_the_latest_entry_counts_and_its_best_row(quiz):
    quiz.answer("game", value="7/5", row="2/5 3/5")
    grade(f"student_id,game.value:points,game.row\n{ZOE},1.5,\n{ZOE},0.5,\n")
    assert exported()[ZOE] == "3.5"
    assert (
        "hides the student's own attempt, which earned 2" in grade(f"student_id,game.value\n{ZOE},0\n").stderr
    )
    assert exported()[ZOE] == "2"
    value = quiz.part("game", "value")
    assert (value["best"]["text"], value["attempts_left"], quiz.get(ZOE, QUIZ)["points"]) == (
        "0",
        1,
        2,
    )


def test_follow_through_holds_across_files(quiz):
    slipped, header = '"102, 70, 91, 116"', "student_id,binary.targets,binary.legal"
    grade(f'{header}\n{ZOE},{slipped},A B\n{JOSE},{slipped},A ?\n{ANN},"102, 7o, 91, 116",A B')
    grade(f"{header}\n{JOSE},,A B\n{ANN},{slipped},")
    assert exported() == NOTHING | dict.fromkeys((ZOE, JOSE, ANN), "3.25")


def test_on_paper_students_see_nothing_until_marks_are_released(games):
    games.publish('mode = "paper"\n' + QUIZ_FILE)
    grade(f"student_id,game.value\n{ZOE},7/5")
    games.get(ZOE, QUIZ, 404)
    run("assignment", "release", "games", "quiz")
    assert games.get(ZOE, QUIZ)["points"] == 2
    assert "not answered online" in games.send("game", status=409, row="2/5 3/5")["detail"]


def test_the_order_in_which_workers_finish_changes_nothing(quiz):
    for answer in ("0", "7/5"):
        quiz.post("ta", f"{QUIZ}/batches", 202, data=f"student_id,game.value\n{ZOE},{answer}\n")
    for job in reversed(queued(quiz.site, "bulk")):
        leases.run(quiz.site, job)
    assert exported()[ZOE] == "2"


def test_the_gradebooks_queries_do_not_grow_with_the_class(quiz):
    def queries():
        statements = []
        quiz.token("ta")
        event.listen(
            quiz.site.reader, "before_cursor_execute", lambda *arguments: statements.append(arguments)
        )
        quiz.get("ta", f"{COURSE}/grades")
        return len(statements)

    few = queries()
    run("roster", "import", "games", "-", input="\n".join(["student_id", *map(str, range(30))]))
    grade(run("assignment", "key", "games", "quiz").stdout)
    assert 0 < queries() == few
