"""Pools, of which each student gets only some questions."""

from collections import Counter
from io import BytesIO

import pytest
from pypdfium2 import PdfDocument

from gamegrader.grader.worker import job_kinds
from tests.grader.harness.browsing import sign_in, words_of
from tests.grader.harness.doors import COURSE, QUIZ, STUDENTS, ZOE, exported, rows, run

WORDS = {"a": "Apple", "b": "Banana", "c": "Cherry", "rest": "Rest"}


def question(name, points=3):
    instance = f'{{ text = "Type {WORDS.get(name, name)}.", answer = "{name}" }}'
    return (
        f'[[question]]\nid = "{name}"\nproblem = "general.short"\npoints = {points}\ninstance = {instance}\n'
    )


POOL = '[[pool]]\nid = "fruit"\npick = 2\nquestions = ["a", "b", "c"]\n'
FILE = (
    f'slug = "quiz"\ntitle = "Quiz"\n{POOL}{question("a")}{question("b")}{question("c")}{question("rest", 4)}'
)

default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)


@pytest.fixture
def pooled(games):
    assert games.publish(FILE)["status"] == "done"
    return games


def asked(games, student=ZOE):
    return [each["id"] for each in games.get("ta", f"{QUIZ}?student={student}")["questions"]]


def other(games, student=ZOE):
    (name,) = set("abc") - set(asked(games, student))
    return name


def enrol(count):
    ids = [f"90{number:05}" for number in range(count)]
    run("roster", "import", "games", "-", input="\n".join(["student_id", *ids]))
    return ids


def test_the_questions_are_dealt_evenly_and_late_students_keep_it_so(pooled):
    before = {student: asked(pooled, student) for student in STUDENTS}
    assert sorted(Counter(name for names in before.values() for name in names).values()) == [2, 3, 3, 4]
    late = enrol(11)
    pooled.work()
    after = {student: asked(pooled, student) for student in (*STUDENTS, *late)}
    assert before.items() <= after.items() and {len(names) for names in after.values()} == {3}
    assert Counter(name for names in after.values() for name in names) == {
        "a": 10,
        "b": 10,
        "c": 10,
        "rest": 15,
    }


@default_mode
def test_two_jobs_that_deal_at_once_give_nobody_too_many(pooled):
    def prepare():
        return job_kinds.KINDS["issue"].work(pooled.site, {"assignment": 1}, lambda *_: None)

    def add(*ids):
        pooled.post("instructor", f"{COURSE}/roster", data="\n".join(["student_id", *ids]))

    add("9000001")
    saves = [prepare()]
    add(*(f"800000{n}" for n in range(5)))
    for save in (*saves, prepare()):
        with pooled.site.write() as db:
            save(db)
    pooled.work()
    assert {len(asked(pooled, student)) for student in exported()} == {3}


def test_the_total_counts_only_a_students_own_questions(pooled):
    first, second, _ = asked(pooled)
    theirs = other(pooled)
    pooled.answer(first, answer=first), pooled.answer("rest", answer="rest")
    pooled.adjust("full-credit", question=theirs)
    view = pooled.get(ZOE, QUIZ)
    assert (view["points"], view["max_points"], view["is_ready"], exported()[ZOE]) == (7, 10, True, "7")
    by_part = next(
        row
        for row in rows(run("grades", "export", "games", "--by", "part").stdout)
        if row["student_id"] == ZOE
    )
    assert [by_part[f"quiz.{name}.answer"] for name in (first, second, theirs)] == ["3", "", "not asked"]

    dropped = pooled.adjust("drop", question=theirs)
    assert exported()[ZOE] == "7"
    pooled.adjust("undo", action=dropped["action"])
    pooled.adjust("drop", question=second)
    assert exported()[ZOE] == "10"
    pooled.adjust("drop", question="rest")
    assert "no question with points" in pooled.adjust("drop", status=422, question=theirs)["detail"]


@default_mode
def test_no_door_has_a_question_that_went_to_others(pooled):
    theirs, browser = other(pooled), sign_in(pooled, ZOE)
    assert theirs not in pooled.send(theirs, status=404, answer=theirs)["detail"].split(";")[1].split(", ")
    pooled.post(ZOE, f"{QUIZ}/appeals", 404, json={"question": theirs, "text": "?"})
    pooled.adjust("override", status=404, student=ZOE, question=theirs, points=3)
    page = "/courses/games/assignments/quiz"
    assert browser.get(f"{page}/questions/{theirs}").status_code == 404
    assert "3. Short answer" in words_of(browser.get(f"{page}/questions/rest"))
    history = pooled.get("ta", f"{QUIZ}/history?student={ZOE}")
    assert [part["question"] for part in history["parts"]] == asked(pooled)

    entered = run(
        "grade", "games", "quiz", "-", input=f"student_id,{theirs}.answer\n{ZOE},{theirs}", status=1
    )
    assert f"was not given {theirs}" in entered.output
    run("grade", "games", "quiz", "-", input=run("assignment", "key", "games", "quiz").stdout)
    assert set(exported().values()) == {"10"}


@default_mode
def test_a_printed_paper_has_only_its_students_questions(pooled, tmp_path):
    run("assignment", "print", "games", "quiz", "--student", ZOE, "--out", tmp_path / "zoe.pdf")
    text = "".join(
        page.get_textpage().get_text_range()
        for page in PdfDocument(BytesIO((tmp_path / "zoe.pdf").read_bytes()))
    )
    assert [name for name, word in WORDS.items() if word in text] == asked(pooled)
    refused = run(
        "assignment", "print", "games", "quiz", "--spares", "1", "--out", tmp_path / "x.pdf", status=1
    )
    assert "no spare papers" in refused.stderr


def test_reissuing_undoing_and_copying_keep_the_pool(pooled):
    before = {student: asked(pooled, student) for student in STUDENTS}
    pooled.answer(before[ZOE][0], answer=before[ZOE][0])
    reissue = pooled.adjust("reissue")
    assert exported()[ZOE] == "" and {student: asked(pooled, student) for student in STUDENTS} == before
    pooled.adjust("undo", action=reissue["action"])
    assert exported()[ZOE] == "3" and {student: asked(pooled, student) for student in STUDENTS} == before
    run("course", "copy", "games", "next", "--shift-days", "7")
    run("roster", "import", "next", "-", input="student_id\n7000001")
    (key,) = rows(run("assignment", "key", "next", "quiz").stdout)
    assert list(key.values()).count("") == 1


@default_mode
def test_a_pool_that_students_have_can_only_grow_or_go_whole(pooled):
    def refusal(text):
        return run("assignment", "publish", "games", "-", input=text, status=1).stderr

    assert "cannot change" in refusal(FILE.replace("pick = 2", "pick = 1"))
    assert "cannot change" in refusal(FILE.replace(POOL, ""))
    grown = FILE.replace('"c"]', '"c", "d"]') + question("d")
    assert "`adjust drop` takes it out" in refusal(grown.replace('"c", ', "").replace(question("c"), ""))
    before = asked(pooled)
    for text, expected in (
        (grown, before),
        (f'slug = "quiz"\ntitle = "Q"\n{question("rest", 4)}', ["rest"]),
        (grown, before),
    ):
        assert pooled.publish(text)["status"] == "done" and asked(pooled) == expected
    (late,) = enrol(1)
    pooled.work()
    assert "d" in asked(pooled, late)


@default_mode
def test_the_reports_find_the_question_of_a_pool_that_is_harder(games):
    enrol(56)
    games.publish(FILE)
    key = run("assignment", "key", "games", "quiz").stdout
    run("grade", "games", "quiz", "-", input=key.replace(",c,", ",wrong,"))
    fairness = games.get("instructor", f"{QUIZ}/insight/fairness")
    (gap,) = fairness["pools"]
    assert gap["flagged"] and [tuple(group.values()) for group in gap["groups"]] == [
        ("a", 40, 1),
        ("b", 40, 1),
        ("c", 40, 0),
    ]
    results = games.get("instructor", f"{QUIZ}/insight/results")
    assert gap in results["comparisons"] and {part["unmarked"] for part in results["parts"]} == {0}
    assert "The gap in “fruit” is beyond chance" in run("insight", "fairness", "games", "quiz").stdout


@default_mode
@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (
            question("b"),
            question("b", 2),
            "line 6: pool[1].questions: they must have equal points, but “a” has 3 points",
        ),
        (question("b"), question("b") + "bonus = true\n", "“b” has 3 bonus points"),
        ("pick = 2", "pick = 3", "line 5: pool[1].pick: should be less than"),
        ("pick = 2", "pick = 0", "line 5: pool[1].pick: should be greater"),
        ('"c"]', '"rst"]', "there is no question “rst”; did you mean “rest”?"),
        ('"c"]', '"c", "a"]', "“a” is in a pool already"),
        (POOL, POOL + POOL.replace("fruit", "more"), "line 10: pool[2].questions: “a” is in a pool already"),
        ('"fruit"', '"rest"', "line 4: pool[1].id: “rest” is already the id"),
    ],
)
def test_a_bad_pool_is_refused_with_the_line_and_the_cause(mode, old, new, fault):
    assert fault in run("assignment", "check", "-", input=FILE.replace(old, new), status=1).stderr
