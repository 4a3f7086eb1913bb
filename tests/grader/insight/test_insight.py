import json
from fractions import Fraction
from itertools import islice
from random import Random
from xml.etree import ElementTree

import pytest
from numpy.random import default_rng
from sqlalchemy import update

from gamegrader.generators.documents import to_text
from gamegrader.grader.db.models import Course
from gamegrader.grader.insight import coincidences, significance
from gamegrader.grader.insight.coincidences import Part, Work
from gamegrader.grader.insight.results import Results
from gamegrader.grader.support import tables
from tests.grader.harness.doors import ANN, COURSE, DECLARATION, JOSE, QUIZ, SOREN, ZOE, exported, rows, run

HEAD = 'slug = "quiz"\ntitle = "A quiz"\n'
TARGETS = '[[question]]\nid = "binary"\nproblem = "nim.pile-targets"\npoints = 4\n'
VERSIONS = """
[secret_number]
digits = [3]

[[question]]
id = "odd"
problem = "nim.winning-moves"
points = 2
parts = ["nimsum"]
versions = [{ piles = [1, 2] }, { piles = [3, 5] }]

[[question]]
id = "even"
problem = "nim.winning-moves"
points = 2
parts = ["nimsum"]
versions = [{ piles = [1, 2] }, { piles = [3, 5] }]
"""


def enrol(count):
    run("roster", "import", "games", "-", input="\n".join(["student_id", *(f"{n:03}" for n in range(count))]))


def report(name, subject="quiz"):
    return json.loads(run("insight", name, "games", subject, "--json").stdout)


def test_fairness_before_publishing_is_what_the_class_then_gets(empty, tmp_path):
    enrol(30)
    source = HEAD + VERSIONS + TARGETS + DECLARATION
    job = empty.post("ta", f"{COURSE}/fairness-checks", 202, data=source)
    empty.work()
    before = empty.get("ta", f"/api/v1/jobs/{job['id']}")["result"]
    assert empty.get("ta", f"{COURSE}/assignments")["total"] == 0
    empty.publish(source)
    assert before.pop("svg") == empty.call("ta", "GET", f"{QUIZ}/insight/fairness?format=svg").text
    assert before == report("fairness") == empty.get("ta", f"{QUIZ}/insight/fairness")
    odd, _, binary = before["questions"]
    assert odd["instances"] == odd["answers"]["nimsum"] == {"distinct": 2, "sharing": 30, "largest_group": 15}
    assert binary["instances"] == {"distinct": 30, "sharing": 0, "largest_group": 1}
    assert sum(band["students"] for band in binary["bands"]) == 30


def test_a_much_harder_version_makes_outliers(empty, tmp_path):
    enrol(10)
    versions = ", ".join(["{ piles = [1, 2] }"] * 9 + ["{ piles = [1001, 730, 412, 98, 777] }"])
    (path := tmp_path / "quiz.toml").write_text(
        f"{HEAD}secret_number.digits = [3]\n{TARGETS}versions = [{versions}]"
    )
    assert list(report("fairness", path)["questions"][0]["outliers"]) == ["009"]


def test_results_by_part_and_by_version(empty, tmp_path):
    enrol(41)
    empty.publish(HEAD + VERSIONS)
    # On `odd`, most of version 1 add the piles. On `even`, a tenth of each version slip.
    table = [
        [f"{n:03}", ("3", "6" if n < 8 else "8")[n % 2], ("3", "6")[n % 2] if n < 36 else "99"]
        for n in range(40)
    ]
    run(
        "grade",
        "games",
        "quiz",
        "-",
        input=tables.write([["student_id", "odd.nimsum", "even.nimsum"], *table]),
    )
    results = report("results")
    odd, even = results["parts"]
    assert (results["handed_in"], odd["mean"], even["mean"]) == (40, 0.6, 0.9)
    assert odd["distribution"] == {"0": 16, "≤25": 0, "≤50": 0, "≤75": 0, "<100": 0, "100": 24}
    assert [(one["code"], one["students"]) for one in odd["mistakes"]] == [("added-piles", 16)]
    assert odd["discrimination"] == pytest.approx((22 / 40 - 0.6 * 0.9) / (0.24 * 0.09) ** 0.5)
    assert [([g["mean"] for g in one["groups"]], one["flagged"]) for one in results["comparisons"]] == [
        ([1, 0.2], True),
        ([0.9, 0.9], False),
    ]
    text = run("insight", "results", "games", "quiz", "--chart", chart := tmp_path / "chart.svg").stdout
    assert "The gap in “odd” is beyond chance" in text and "added-piles" in text
    drawn = "".join(ElementTree.parse(chart).getroot().itertext())
    assert "Mean score: the gap is beyond chance" in drawn and results["titles"]["odd"] in drawn
    shown = to_text(Results.model_validate(results).document())
    assert f"The gap in “{results['titles']['odd']}” is" in shown and odd["mistakes"][0]["meaning"] in shown
    assert results["titles"]["even.nimsum"].startswith("2. ")
    assert not any(name in shown + drawn for name in ("odd", "nimsum", "added-piles"))


def test_attempts_are_counted_and_an_empty_class_has_reports(quiz):
    for name in ("fairness", "results", "sharing"):
        assert run("insight", name, "games", "quiz").stdout
        assert quiz.call("ta", "GET", f"{QUIZ}/insight/{name}?format=svg").mimetype == "image/svg+xml"
        quiz.get(ZOE, f"{QUIZ}/insight/{name}", 403)
    for student, answer in ((ZOE, "1"), (ZOE, "?"), (ZOE, "7/5"), (ANN, "7/5")):
        quiz.answer("game", student, value=answer)
    (value,) = (part for part in report("results")["parts"] if part["id"] == "game.value")
    assert (value["attempts"], value["mean"], value["discrimination"]) == ({"1": 1, "2": 1}, 1, None)


def test_a_report_that_was_kept_follows_answers_marks_and_the_roster(quiz):
    def value():
        shown = quiz.get("ta", f"{QUIZ}/insight/results")
        part = next(part for part in shown["parts"] if part["id"] == "game.value")
        return shown["students"], part["answered"], part["unmarked"], part["is_dropped"]

    assert value() == value() == (4, 0, 0, False)
    quiz.send("game", value="1")
    assert value() == (4, 1, 1, False)
    quiz.work()
    assert value() == (4, 1, 0, False)
    quiz.adjust("drop", question="game")
    assert value() == (4, 1, 0, True)
    run("roster", "withdraw", "games", JOSE)
    assert value() == (3, 1, 0, True)


def test_equal_versions_are_flagged_about_one_time_in_twenty(monkeypatch):
    monkeypatch.setattr(significance, "SHUFFLES", 399)
    rng = Random(0)

    def groups():
        return [[rng.choice((0, 0.5, 1, 1)) for _ in range(size)] for size in (5, 20, 40)]

    def flagged():
        return significance.beyond_chance(significance.chances_of_gaps({n: groups() for n in range(2)}))

    assert 1 <= sum(bool(flagged()) for _ in range(200)) <= 18
    assert significance.beyond_chance({"a": 0.016, "b": 0.02, "c": 0.06}) == {"a", "b"}


def test_comparisons_that_share_their_shuffles_get_the_chances_that_each_has_alone(monkeypatch):
    monkeypatch.setattr(significance, "SHUFFLES", 99)
    rng, sizes = Random(0), {"a": (10, 20), "b": (4, 5), "c": (15, 5, 10)}
    comparisons = {name: [rng.choices((0, 0.5, 1), k=n) for n in sizes[name]] for name in sizes}

    def alone(name):
        scores, shuffle = [score for group in comparisons[name] for score in group], default_rng(0).shuffle

        def spread():
            each = map(Fraction, scores)
            return sum(sum(islice(each, size)) ** 2 / size for size in sizes[name])

        seen, as_far = spread(), 1
        for _ in range(99):
            shuffle(scores)
            as_far += spread() >= seen
        return as_far / 100

    assert significance.chances_of_gaps(comparisons) == {name: alone(name) for name in sizes}


def test_evidence_of_sharing_has_the_times_and_the_group_and_changes_no_grade(games, clock):
    enrol(30)
    # With one secret in a hundred, a copied “100” is too large for the copier's piles and is read as binary.
    with games.site.write() as db:
        db.execute(update(Course).values(secret="fixed"))
    games.publish(HEAD + DECLARATION + TARGETS + TARGETS.replace("binary", "again"))
    key = {row["student_id"]: row for row in rows(run("assignment", "key", "games", "quiz").stdout)}
    games.answer("honour", ZOE, accept="yes", group=JOSE)
    for student, minute in ((JOSE, 10), (ZOE, 12)):
        clock(f"2030-01-05 09:{minute}")
        for question in ("binary", "again"):
            games.answer(question, student, targets=key[JOSE][f"{question}.targets"])
    games.answer("binary", ANN, targets=key[ANN]["binary.targets"])
    games.answer("binary", SOREN, targets="1 2 3 4")
    before = exported()
    (match,) = report("sharing")["matches"]
    assert (match["student"], match["classmate"], match["flagged"], match["declared_group"]) == (
        ZOE,
        JOSE,
        True,
        "student",
    )
    assert [
        (one["part"], one["sent_at"][11:16], one["classmate_sent_at"][11:16]) for one in match["answers"]
    ] == [
        ("binary.targets", "16:12", "16:10"),
        ("again.targets", "16:12", "16:10"),
    ]
    assert "09:12 MST" in run("insight", "sharing", "games", "quiz").stdout
    assert exported() == before


def test_among_500_copiers_are_found_and_honest_slips_are_not():
    """Each slip is the key of a fresh instance, which is as like a classmate's as a slip can be."""
    rng, sizes = (
        Random(0),
        {"few": (3,), "small": (60,), "pair": (40, 40), "large": (90, 90, 90), "wide": (30,) * 4},
    )
    parts = {Part(name, name): size for name, size in sizes.items()}

    def draw():
        return {part: " ".join(str(rng.randrange(n)) for n in size) for part, size in parts.items()}

    keys = [draw() for _ in range(500)]
    given = [{part: text for part, text in draw().items() if rng.random() < 0.3} for _ in keys]
    given[:20] = [dict(keys[100 + copier]) for copier in range(20)]
    works = [
        Work(key, {}, {p: [text] for p, text in own.items() if text != key[p]})
        for key, own in zip(keys, given, strict=True)
    ]
    found = coincidences.find(works, {})
    flagged = {one.student: one.classmate for one in found if one.flagged}
    assert len(found) > 200 and len(flagged) <= 21
    assert all(flagged[copier] == 100 + copier for copier in range(20))


@pytest.mark.parametrize("size", [4, 60, 500])
def test_one_match_is_not_flagged_because_the_keys_were_dealt_to_differ(size):
    part = Part("game", "game.row")
    works = [Work({part: f"{n} {n + 1} {n + 2}"}, {}, {part: ["0 0 0"]}) for n in range(size)]
    works[0].wrong[part] = [works[1].keys[part]]
    assert [(one.classmate, one.flagged) for one in coincidences.find(works, {})] == [(1, False)]
