"""Course totals and bonus points. Each expected figure is worked out by hand beside it."""

import json
from fractions import Fraction

import pytest

from gamegrader.grader.grading.totals import Category, Item, LeftOut, Scheme, total
from tests.grader.harness.browsing import (
    audit,
    click,
    enter,
    hosted,
    post,
    see,
    sign_in,
    watch,
    words_of,
)
from tests.grader.harness.doors import (
    ANN,
    COURSE,
    ESSAY,
    JOSE,
    QUIZ,
    QUIZ_FILE,
    SOREN,
    ZOE,
    exported,
    rows,
    run,
)

default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)

PROF, SCHEME = "prof@example.edu", "/courses/games/scheme"
WEIGHTS = [
    "--weight",
    "Homework=30",
    "--weight",
    "quiz=20",
    "--weight",
    "Exam=50",
    "--drop-lowest",
    "homework=1",
]
LETTERS = ["--letter", "B=70", "--letter", "A=85", "--letter", "F=0"]


def question(name="q", points=10, more=""):
    written = 'problem = "general.short"\ninstance = { text = "Which word?", answer = "yes" }'
    return f'\n[[question]]\nid = "{name}"\npoints = {points}\n{written}\n{more}\n'


def publish(games, slug, category, settings, *questions):
    head = f'slug = "{slug}"\ntitle = "The {slug}"\ncategory = "{category}"\n{settings}\n'
    return games.publish(head + "".join(questions or [question()]))


def give(slug, **points):
    table = "\n".join(f"{student},{value}" for student, value in points.items())
    run("grade", "games", slug, "-", input=f"student_id,q.answer:points\n{table}")


def answer(games, student, slug, name="q"):
    games.post(
        student,
        f"{COURSE}/assignments/{slug}/questions/{name}/submissions",
        json={"answers": {"answer": "yes"}},
    )
    games.work()


def totals():
    return {
        row["student_id"]: (row["total"], row["letter"])
        for row in rows(run("grades", "export", "games", "--totals").stdout)
    }


@pytest.fixture
def term(clock, games):
    run("staff", "add", "games", PROF, "--role", "instructor")
    run("course", "scheme", "games", *WEIGHTS, *LETTERS)
    late = "due = 2030-01-10T12:00:00\ncloses = 2030-01-14T12:00:00\nlate = { per_day = 10 }"
    publish(games, "hw1", "Homework", late)
    publish(
        games,
        "hw2",
        "homework",
        "due = 2030-01-17T12:00:00",
        question(points=20),
        question("extra", 2, "bonus = true"),
    )
    publish(games, "hw3", "Homework", "due = 2030-01-24T12:00:00")
    publish(games, "quiz1", "Quiz", 'due = 2030-01-20T12:00:00\nfeedback = "after-due"')
    publish(games, "exam", "Exam", 'mode = "paper"', question(points=100))
    for student, slug, name in (
        (ZOE, "hw2", "q"),
        (ZOE, "hw2", "extra"),
        (ZOE, "quiz1", "q"),
        (JOSE, "hw1", "q"),
    ):
        answer(games, student, slug, name)
    clock("2030-01-11 18:00")
    answer(games, ZOE, "hw1")
    give("hw3", **{ZOE: 7, JOSE: 9})
    give("exam", **{ZOE: 75, JOSE: 60, ANN: 90})
    games.adjust("excuse", "quiz1", student=JOSE)
    games.adjust("extend", "hw3", student=ANN, due="2030-03-01 12:00")
    return games


@default_mode
def test_work_with_only_a_closing_time_does_not_count_until_then(games, clock):
    publish(games, "quiz1", "Quiz", "closes = 2030-01-10T12:00:00")
    assert totals()[ZOE] == ("", "")
    clock("2030-01-10 12:00:01")
    assert totals()[ZOE] == ("0", "")


def test_a_term_by_hand(term, clock):
    # Only hw1 is due, and one grade is always kept. Zoë's was two days late.
    assert totals() == {ZOE: ("80", "B"), JOSE: ("100", "A"), ANN: ("0", "F"), SOREN: ("0", "F")}

    clock("2030-02-01 00:00")
    # Zoë drops her 7/10, and has (8 + 22) / 30 = 100% for homework and 100% for the quiz.
    # José drops his 0/20, and has 19/20. His excused quiz leaves the denominator.
    assert [totals()[student] for student in (ZOE, JOSE)] == [("100", "A"), ("95", "A")]
    assert (
        "The exam is left out of 4 of the totals: marks not released yet"
        in run("grades", "export", "games", "--totals").stderr
    )

    run("assignment", "release", "games", "exam")
    # Zoë: 30 + 20 + 37.5. José: (0.3 × 95 + 0.5 × 60) / 0.8 = 73.125. Ann: 0.5 × 90.
    expected = {ZOE: ("87.5", "A"), JOSE: ("73.13", "B"), ANN: ("45", "F"), SOREN: ("0", "F")}
    assert totals() == expected

    by_api = {row["student_id"]: row for row in term.get("ta", f"{COURSE}/grades?totals=true")}
    gradebook = words_of(sign_in(term, PROF).get("/courses/games/gradebook"))
    for student, (percent, letter) in expected.items():
        own, browser = term.get(student, f"{COURSE}/total"), sign_in(term, student)
        assert own == term.get("ta", f"{COURSE}/total?student={student}")
        assert (
            (own["percent"], own["letter"])
            == (by_api[student]["total"], by_api[student]["letter"])
            == (float(percent), letter)
        )
        assert f"{percent}% · {letter}" in words_of(browser.get("/courses/games"))
        assert f"{percent}% {letter}" in gradebook
        assert f"Total: {percent}%, {letter}" in run("grades", "total", "games", student).stdout
    reached = words_of(sign_in(term, JOSE).get("/courses/games/total"))
    assert "(30 × 95% + 50 × 60%) ÷ 80" in reached and "The hw2 Dropped as a lowest grade 0 / 20" in reached
    assert [item["left_out"] for item in term.get(ANN, f"{COURSE}/total")["categories"][0]["items"]] == [
        None,
        "dropped as a lowest grade",
        "not due yet",
    ]

    run("course", "copy", "games", "next")
    assert run("course", "scheme", "next").stdout == run("course", "scheme", "games").stdout
    assert (
        'category = "homework"' in (copied := run("assignment", "download", "next", "hw2").stdout)
        and "bonus = true" in copied
    )


@default_mode
def test_a_student_learns_nothing_from_their_total_that_their_pages_hide(term, clock):
    publish(term, "secret", "Quiz", "opens = 2030-05-01T09:00:00")
    publish(term, "held", "Quiz", 'feedback = "on-release"')
    give("held", **{ZOE: 7.77})
    term.publish('category = "Quiz"\n' + QUIZ_FILE.replace("due = 2130-02-01T23:59:00", ""))
    term.answer("binary", targets="A=1, B=2, C=3, D=16")
    shown = (
        json.dumps(own := term.get(ZOE, f"{COURSE}/total"))
        + sign_in(term, ZOE).get("/courses/games/total").text
    )
    assert not any(hidden in shown for hidden in ("secret", "The exam", "7.77"))
    (quiz,) = (item for item in own["categories"][1]["items"] if item["slug"] == "quiz")
    assert (quiz["points"], quiz["hides_points"]) == (term.get(ZOE, QUIZ)["points"], True)
    term.get(ZOE, f"{COURSE}/total?student={JOSE}", 403)


@default_mode
def test_no_total_is_exported_that_could_be_filed_by_mistake(term):
    report = publish(term, "lab", "Labs", "", ESSAY)
    assert "no weight for its category “Labs”" in report["result"]["warnings"][0]
    assert "The lab counts in no total" in run("grades", "export", "games", "--totals", status=1).stderr
    assert "The lab counts in no total" in words_of(sign_in(term, PROF).get("/courses/games/gradebook"))
    publish(term, "lab", "Quiz", "", ESSAY)
    term.post(ZOE, f"{COURSE}/assignments/lab/questions/why/submissions", json={"answers": {"essay": "So."}})
    assert (totals()[ZOE], totals()[JOSE]) == (("awaiting staff", ""), ("60", "F"))
    assert (
        "Canvas would add"
        in run("grades", "export", "games", "--totals", "--format", "canvas", status=1).stderr
    )


@default_mode
def test_a_bonus_adds_to_the_score_only_and_no_drop_scales_it(games):
    publish(games, "quiz", "", "", question(points=6), question("b", 2), question("extra", 1, "bonus = true"))
    answer(games, ZOE, "quiz"), answer(games, ZOE, "quiz", "extra")
    shown = games.get(ZOE, QUIZ)
    assert (shown["points"], shown["max_points"], [each["is_bonus"] for each in shown["questions"]]) == (
        7,
        8,
        [False, False, True],
    )
    assert "1 bonus point" in words_of(sign_in(games, JOSE).get("/courses/games/assignments/quiz"))
    games.adjust("drop", question="b")
    assert (exported()[ZOE], totals()[ZOE]) == ("9", ("112.5", ""))
    by_part = run(
        "grades", "export", "games", "--by", "part", "--format", "canvas", "--blanks"
    ).stdout.splitlines()
    assert by_part[1].endswith(",8,0") and by_part[2].endswith(",8,1")
    assert "no question with points" in games.adjust("drop", status=422, question="q")["detail"]
    games.adjust("drop", question="extra")
    assert exported()[ZOE] == "8"


@default_mode
def test_a_scheme_is_read_as_people_type_it_and_a_bad_one_changes_nothing(games):
    def change(status=200, **tables):
        return games.post("instructor", f"{COURSE}/scheme", status, json=tables)

    run(
        "course",
        "scheme",
        "games",
        "--weight",
        "Lab 1: 12,5 %",
        "--weight",
        "Two  words 87.5",
        "--letter",
        "Pass 0",
    )
    first = games.get(ZOE, f"{COURSE}/scheme")
    assert (first["weights"], first["letters"]) == ({"Lab 1": 12.5, "Two words": 87.5}, {"Pass": 0})
    refusals = {
        "add up to 90": {"weights": {"a": 60, "b": 30}},
        "same category": {"weights": {"a": 60, "A": 40}},
        "weights.a": {"weights": {"a": 101, "b": -1}},
        "“Lab 2” has no weight": {"drop_lowest": {"Lab 2": 1}},
        "lowest should start at 0": {"letters": {"A": 90}},
        "both start at 0": {"letters": {"A": 0, "B": 0}},
    }
    for cause, tables in refusals.items():
        assert cause in change(422, **tables)["detail"]
    assert (
        "given twice"
        in run("course", "scheme", "games", "--letter", "A=1", "--letter", "A=0", status=1).stderr
    )
    assert games.get("ta", f"{COURSE}/scheme") == first
    assert change(weights=dict.fromkeys("abc", "100/3"))["letters"] == {"Pass": 0}
    assert "a 100/3%" in change(409, letters={}, based_on=first["revision"])["detail"]
    run("course", "freeze", "games")
    change(409, letters={})


@default_mode
def test_a_stale_form_shows_what_a_colleague_saved(term):
    prof = sign_in(term, PROF)
    old = {"based_on": term.get("ta", f"{COURSE}/scheme")["revision"], "letters": "P 0"}
    run("course", "scheme", "games", "--drop-lowest", "Exam=2")
    refused = post(prof, SCHEME, name=["Exam"], weight=["100"], drop_lowest=[""], **old)
    assert refused.status_code == 409 and "Exam 50%, without the lowest 2" in words_of(refused)
    assert term.get("ta", f"{COURSE}/scheme")["weights"]["Exam"] == 50


def test_the_lowest_is_by_percentage_and_a_letter_is_by_the_total_as_shown():
    def of(drop, *grades):
        items = [
            Item(str(n), "", "a", Fraction(got), Fraction(most), None) for n, (got, most) in enumerate(grades)
        ]
        return total(
            Scheme([Category("A", Fraction(100), drop)], {"A": Fraction(90), "F": Fraction(0)}), items
        )

    assert of(1, (1, 2), (10, 100), (3, 4)).percent == Fraction(400, 6)
    assert of(1, (1, 2), (50, 100), (4, 4)).percent == Fraction(500, 6)
    assert [item.left_out for item in of(5, (1, 2), (3, 4), (1, 0)).items] == [LeftOut.DROPPED, None, None]
    assert of(0, (1, 0)).percent is None
    assert [of(0, (got, 100)).letter for got in ("89.995", "89.994")] == ["A", "F"]


@default_mode
def test_in_a_browser(term, clock, page):
    clock("2030-02-01 00:00")
    problems = watch(page)
    with hosted(term) as url:
        enter(page, url, PROF)
        page.goto(f"{url}/courses/games/gradebook")
        click(page, "Set weights and letters")
        page.get_by_label("Exam: weight").fill("40")
        click(page, "Save")
        see(page, "add up to 90", "scheme")
        page.get_by_label("New category 4: name").fill("Project")
        page.get_by_label("New category 4: weight").fill("10")
        page.get_by_role("button", name="Save").dblclick()
        see(page, "Saved")
        page.goto(f"{url}/courses/games/gradebook")
        audit(page, "gradebook-totals")
        enter(page, url, JOSE)
        audit(page, "home-total")
        click(page, "Your course total")
        see(page, "10% of the total", "total")
    assert not problems
