import json
import shutil

import pytest
from sqlalchemy import select

from gamegrader.generators.games.matrix.solve import SolveMatrix
from gamegrader.grader.assignments.file import reader as files
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import AnswerKey, Instance, Question
from gamegrader.grader.publishing import service
from gamegrader.grader.support.errors import Conflict
from tests.grader.harness.doors import COURSE, QUIZ, QUIZ_FILE, STUDENTS, ZOE, exported, rows, run
from tests.paths import DATA

HEAD = 'slug = "quiz"\ntitle = "A quiz"\n'
NIM = '[[question]]\nid = "nim"\nproblem = "nim.winning-moves"\npoints = 1\n'


def enrol(ids):
    run("roster", "import", "games", "-", input="\n".join(["student_id", *map(str, ids)]))


def stored(games, model):
    with games.site.read() as db:
        return db.scalars(select(model)).all()


def test_instances_are_in_the_band_and_never_repeat_even_for_late_students(empty):
    # The band comes from a sample that the course's secret seeds.
    with empty.site.write() as db:
        courses.find(db, "games").secret = "fixed"
    enrol(range(100))
    assert empty.publish(HEAD + NIM + "options = { piles = 3, bits = 4 }")["result"]["warnings"] == []
    enrol(range(120))
    (question,), instances = stored(empty, Question), stored(empty, Instance)
    assert len({tuple(sorted(instance.data["piles"])) for instance in instances}) == len(instances) == 120
    difficulties = [instance.difficulty for instance in instances]
    assert (
        question.band[0] <= min(difficulties) <= max(difficulties) <= question.band[1] <= question.band[0] + 7
    )


def test_too_few_instances_is_a_warning(empty):
    enrol(range(30))
    report = empty.publish(HEAD + NIM + "options = { piles = 2, bits = 2 }")["result"]
    assert report["warnings"] == ["nim: too few instances with these options; 29 repeat a classmate's."]


def test_the_secret_number_picks_the_version(games):
    enrol([*STUDENTS, "ab1"])
    versions = "versions = [{ piles = [1] }, { piles = [2] }, { piles = [3] }]"
    games.publish(f"{HEAD}[secret_number]\ndigits = [4, 5]\n{NIM}{versions}")
    asked = [games.get("ta", f"{QUIZ}?student={who}")["questions"][0] for who in (*STUDENTS, "ab1")]
    assert [question["secret_number"] for question in asked[:4]] == [23, 91, 0, 2]
    assert all(question["instance"]["piles"] == [question["secret_number"] % 3 + 1] for question in asked)


def test_one_question_that_cannot_be_issued_publishes_nothing(games):
    impossible = NIM.replace('"nim"', '"hard"') + "difficulty = [900, 999]"
    message = run("assignment", "publish", "games", "-", input=HEAD + NIM + impossible, status=1).stderr
    assert "line 7: question[2]: cannot be issued: none of 200 draws" in message
    assert stored(games, Question) == stored(games, Instance) == stored(games, AnswerKey) == []


def test_publishing_again_changes_policy_but_not_instances(quiz):
    quiz.answer("game", value="7/5")
    before = [instance.data for instance in stored(quiz, Instance)]
    edited = QUIZ_FILE.replace("points = 6", "points = 1").replace("attempts = 2", "attempts = 5")
    preview = run("assignment", "publish", "games", "-", "--dry-run", input=edited).stderr
    assert preview.splitlines()[1:4] == [
        "  attempts: 2 → 5",
        "  game.points: 6 → 1",
        "1 grade affected: 0 up, 1 down.",
    ]
    assert exported()[ZOE] == "2"
    quiz.publish(edited + NIM.replace('"nim"', '"more"'))
    assert exported()[ZOE] == "0.33"
    assert [instance.data for instance in stored(quiz, Instance)][: len(before)] == before
    assert len(quiz.get(ZOE, QUIZ)["questions"]) == 4


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("[45, 43, 7]", "[45, 43, 8]", 10),
        ("points = 6", 'points = 6\nparts = ["row"]', 22),
    ],
)
def test_what_was_issued_stays_issued(quiz, old, new, line):
    refused = quiz.post("instructor", f"{COURSE}/assignments", 422, data=QUIZ_FILE.replace(old, new))
    assert [fault["line"] for fault in refused["faults"]] == [line]


def test_races_with_a_roster_and_with_another_publish(games):
    with games.site.read() as db:
        course = courses.find(db, "games")
    file = files.read((HEAD + NIM).encode(), "UTC")
    first, second = (service.prepare(games.site, course, file, lambda *_: None) for _ in range(2))
    enrol(["late"])
    with games.site.write() as db:
        service.commit(db, first, "someone")
    with pytest.raises(Conflict), games.site.write() as db:
        service.commit(db, second, "someone else")
    games.work()
    assert len(stored(games, Instance)) == len(STUDENTS) + 1


def test_a_key_is_solved_again_when_its_solver_changes(quiz, monkeypatch):
    with quiz.site.write() as db:
        db.scalars(select(AnswerKey).filter_by(part="value")).one().text = "99"
    assert rows(run("assignment", "key", "games", "quiz").stdout)[0]["game.value"] == "99"
    monkeypatch.setattr(SolveMatrix, "version", SolveMatrix.version + 1)
    assert rows(run("assignment", "key", "games", "quiz").stdout)[0]["game.value"] == "7/5"
    assert quiz.answer("game", value="7/5")["value"]["status"] == "correct"


def test_parts_weights_and_precision(games):
    settings = 'points = 6\nparts = ["row", "value"]\nweights = { value = 1, row = 3 }\ntolerance = 0.05'
    games.publish(QUIZ_FILE.replace("points = 6", settings))
    assert games.answer("game", value="1.36")["value"]["status"] == "correct"
    games.send("game", status=422, column="1 0")
    grade = json.loads(run("grades", "export", "games", "--format", "json").stdout)[0]["grades"]["quiz"]
    assert grade == {"points": 1.5, "max_points": 20, "state": "marked"}


FORMULA = """[[question]]
id = "double"
problem = "general.formula"
points = 2
instance = { text = "Double {{a}}.", variables = { a = "1..30" }, answer = "2*a + 1" }
"""


def test_a_formula_question_gives_each_student_other_numbers_until_they_run_out(empty):
    with empty.site.write() as db:
        courses.find(db, "games").secret = "fixed"
    enrol(range(32))
    warnings = empty.publish(HEAD + FORMULA)["result"]["warnings"]
    assert warnings == ["double: too few instances; 2 repeat a classmate's."]
    assert len({instance.data["values"]["a"] for instance in stored(empty, Instance)}) == 30


def test_correcting_a_formula_keeps_everyones_numbers_and_hides_the_key(games):
    games.publish(HEAD + FORMULA)
    asked = [games.get(who, QUIZ)["questions"][0] for who in STUDENTS]
    assert all(question["instance"] is None for question in asked)
    numbers = [int(question["statement"]["text"].split()[1].strip(".")) for question in asked]
    answers = [f"{who},{2 * number}" for who, number in zip(STUDENTS, numbers, strict=True)]
    run("grade", "games", "quiz", "-", input="\n".join(["student_id,double.answer", *answers]))
    assert set(exported().values()) == {"0"}
    correct = "adjust", "correct-key", "games", "quiz", "double", "--reason", "A slip", "--yes", "--set"
    assert "that key fails for" in run(*correct, f"answer=1/(a - {numbers[0]})", status=1).stderr
    run(*correct, "answer=2*a")
    assert set(exported().values()) == {"2"}


BOOK_QUESTION = """[[question]]
id = "book"
problem = "hex.follow-strategy"
points = 5
options = { book = { file = "book.txt" }, moves = 2 }
"""


def test_a_field_takes_its_text_from_a_file_beside_or_of_the_course(games, tmp_path):
    (tmp_path / "quiz.toml").write_text(HEAD + BOOK_QUESTION)
    refused = run("assignment", "publish", "games", str(tmp_path / "quiz.toml"), status=1).stderr
    assert "line 7" in refused and "there is no file “book.txt”" in refused
    shutil.copy(DATA / "book-5x5.txt", tmp_path / "book.txt")
    run("assignment", "publish", "games", str(tmp_path / "quiz.toml"))
    assert games.publish(HEAD.replace("quiz", "next") + BOOK_QUESTION)["status"] == "done"
    assert {(one.data["size"], *one.data["black"]) for one in stored(games, Instance)} == {(5, "c3")}
    assert len(stored(games, Instance)) == 2 * len(STUDENTS)
