"""From a stack of scanned pages to grades."""

import io
import json
import zipfile

import pytest
from PIL import ImageDraw
from playwright.sync_api import expect
from sqlalchemy import func, select

from gamegrader.grader.db.models import PrintedPaper, ScannedPage
from gamegrader.grader.scanning import receiving
from tests.grader.harness.browsing import audit, click, enter, fill, hosted, see, sign_in, watch
from tests.grader.harness.doors import ANN, COURSE, JOSE, QUIZ, SOREN, ZOE, exported, rows, run
from tests.grader.harness.exam_papers import EXAM, copied
from tests.grader.harness.paper_simulator import as_pdf

one_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)
WAITS = "awaiting staff"


def statuses(report):
    return [line["status"] for line in report["pages"]]


def read(games, item_id, text, status=204, who="ta", **more):
    games.call(who, "POST", f"/api/v1/marking/{item_id}/reading", status, json={"text": text, **more})
    games.work()


def count(games, model):
    with games.site.read() as db:
        return db.scalar(select(func.count()).select_from(model))


def without_codes(page):
    for x in (0, page.width - 200):
        ImageDraw.Draw(page).rectangle((x, 0, x + 200, page.height), 255)
    return page


def test_shaded_answers_are_marked_and_boxes_go_to_a_person(exam, games):
    pages = exam.sit(ZOE, mc="B", total="12", times="12k", essay="Steal it.")
    trial = exam.scan(pages, "?dry_run=true")
    assert trial["papers"][0]["boxes"] == ["steps.times", "why.essay"] and count(games, ScannedPage) == 0

    report = exam.scan([*reversed(pages), *exam.sit(JOSE, mc="A", total="13")])
    assert set(statuses(report)) == {"read"} and report["waits"]
    assert exported() == {ZOE: WAITS, JOSE: "2", ANN: "", SOREN: ""}
    items = exam.waiting()
    assert list(items) == ["steps.times", "why.essay"]
    assert games.call("ta", "GET", f"/api/v1/marking/{items['why.essay']}/picture").data[:2] == b"\xff\xd8"
    assert games.adjust("regrade")["movements"] == []
    read(games, items["steps.times"], "12 +* k", 422), read(games, items["why.essay"], "Steal it.", 422)
    read(games, items["steps.times"], "12k")
    games.post("ta", f"/api/v1/marking/{items['why.essay']}", json={"items": ["steal"]})
    # The choice, the follow-through and the essay.
    assert exported()[ZOE] == "7" and not games.get("ta", f"{QUIZ}/scans")["waits"]

    # A colleague's page is out of date.
    games.post("instructor", f"/api/v1/marking/{items['steps.times']}", 409, json={"points": 0})
    read(games, items["steps.times"], "13k", 409, "instructor", replaces=0)
    assert set(
        statuses(exam.scan(copied(exam.filled(ZOE, mc="B", total="12", times="12k", essay="Steal it."), 5)))
    ) == {"repeated"}
    assert exported()[ZOE] == "7" and exam.waiting() == {}

    # A typed entry counts over the scan, and what follows from it is marked again.
    run("grade", "games", "quiz", "-", input=f"student_id,steps.total\n{ZOE},14")
    assert exported()[ZOE] == "5"
    games.adjust("void-batch", batch=1)
    assert exported()[JOSE] == "" and exam.standing(JOSE)["status"] == "not scanned"


def test_a_missing_page_holds_the_grade_until_it_comes_or_is_given_up(exam, games):
    own, other = exam.sit(ZOE, mc="B", total="13"), exam.sit(JOSE, mc="B")
    exam.scan([own[0], *own[2:], *other[1:]])
    assert (exam.standing(ZOE)["missing"], exam.standing(JOSE)["missing"], exported()[ZOE]) == (
        [2],
        [1],
        WAITS,
    )
    for student, number in ((ZOE, 2), (JOSE, 1)):
        run("assignment", "blank-page", "games", "quiz", student, number)
    assert not games.get("ta", f"{QUIZ}/scans")["waits"] and exported()[ZOE] == ""
    assert statuses(exam.scan(own[1:2])) == ["read"] and exported()[ZOE] == "4"


@one_mode
def test_what_is_not_plain_is_never_guessed(exam, games):
    exam.scan(exam.sit(ZOE, mc="AB", total="1000000"))
    assert exam.standing(ZOE)["doubtful"] == ["mc.answer", "steps.total"] and exported()[ZOE] == WAITS
    item = games.get("ta", f"/api/v1/marking/{exam.waiting()['mc.answer']}")
    assert item["is_scanned"] and "Two are shaded" in item["why"]["text"]
    read(games, item["id"], "b"), read(games, exam.waiting()["steps.total"], "")
    assert exported()[ZOE] == "2"

    # The student has changed a page between two scans.
    exam.scan(exam.sit(JOSE, mc="A"))
    report = exam.scan(exam.sit(JOSE, mc="B")[1:2])
    assert exam.standing(JOSE)["doubtful"] == ["mc.answer"] and exported()[JOSE] == WAITS
    run("assignment", "set-page-aside", "games", "quiz", report["pages"][0]["id"])
    games.work()
    assert exported()[JOSE] == "0"


@one_mode
def test_another_exam_an_older_print_and_a_blank_page_change_no_grade(exam, games):
    old, still_good = exam.sit(ZOE, mc="B"), exam.sit(JOSE, mc="B")
    reissue = games.adjust("reissue", student=ZOE, question="mc")
    games.publish(EXAM.replace("An exam", "The exam"))
    exam.print()
    games.publish(EXAM.replace('"quiz"', '"other"'))
    job = games.post("ta", f"{COURSE}/assignments/other/scans", data=old[1])
    games.work()
    assert statuses(games.get("ta", f"/api/v1/jobs/{job['id']}")["result"]) == ["another exam"]
    blank = copied([exam.filled(ZOE)[0].point(lambda _: 255)])
    assert statuses(exam.scan([old[1], *blank])) == ["older print", "blank"]
    assert set(exported().values()) == set(exported("other").values()) == {""}

    # Only its words have changed, so this print is as good as the new one. Both together need a person.
    exam.scan(still_good)
    assert exported()[JOSE] == "2"
    exam.scan(exam.sit(JOSE, mc="A"))
    assert (exam.standing(JOSE)["status"], exported()[JOSE]) == ("two papers", WAITS)
    games.adjust("undo", action=reissue["action"]), games.work()
    assert exam.standing(ZOE)["missing"] == [1, 3, 4]


@one_mode
def test_a_question_reissued_after_the_scan_leaves_the_other_marks(exam, games):
    exam.scan(exam.sit(ZOE, mc="B", total="13"))
    reissue = games.adjust("reissue", student=ZOE, question="mc")
    assert not exam.scan(exam.sit(JOSE, mc="B"))["waits"]
    assert exported()[ZOE] == "2"
    assert "mc.answer" not in [a["part"] for a in games.get("ta", f"{QUIZ}/paper?student={ZOE}")["answers"]]
    games.adjust("undo", action=reissue["action"]), games.work()
    assert exported()[ZOE] == "4"


@pytest.mark.parametrize("is_matched_first", [True, False])
@one_mode
def test_a_spare_counts_for_whoever_it_is_matched_to(exam, games, is_matched_first):
    code, stack = exam.paper(None).spare, [*exam.sit(None, mc="B", total="13"), *exam.sit(ZOE)]
    if not is_matched_first:
        assert exam.scan(stack)["papers"][-1]["status"] == "unmatched spare" and set(exported().values()) == {
            ""
        }
        assert "could be theirs" in run("roster", "erase-student", "games", ANN, "--yes", status=1).stderr
    matched = games.adjust("use-spare", code=code, student=ZOE)
    exam.scan(stack) if is_matched_first else games.work()
    assert exported()[ZOE] == "4" and not games.get("ta", f"{QUIZ}/scans")["waits"]
    games.adjust("undo", action=matched["action"])
    run("adjust", "use-spare", "games", "quiz", code, ANN, "--reason", "Misread", "--yes")
    assert (exported()[ZOE], exported()[ANN]) == ("", "4")


@pytest.mark.parametrize("real", ["scanned", "typed"])
@one_mode
def test_a_rehearsal_counts_only_until_there_are_real_answers(exam, games, real):
    rehearsal = exam.print(rehearsal=True, spares=0, students=[ZOE, JOSE])
    report = exam.scan(rehearsal)
    assert report["rehearsal"] == {"shaded": 4, "read_rightly": 4, "is_entered": True} and not report["waits"]
    assert exported()[JOSE] == "4"
    run("assignment", "release", "games", "quiz")
    games.get(JOSE, f"{QUIZ}/paper", 404)
    if real == "scanned":
        exam.scan(exam.sit(ZOE, mc="B"))
    else:
        run("grade", "games", "quiz", "-", input=f"student_id,mc.answer,why.essay:points\n{ZOE},B,0")
    assert (exported()[ZOE], exported()[JOSE]) == ("2", "")
    assert not exam.scan(rehearsal)["rehearsal"]["is_entered"] and (exported()[ZOE], exported()[JOSE]) == (
        "2",
        "",
    )


@one_mode
def test_the_command_goes_on_where_it_was_stopped(exam, games, tmp_path, monkeypatch):
    as_pdf(
        [page for student in (ZOE, JOSE, ANN) for page in exam.sit(student, mc="B")],
        file := tmp_path / "stack.pdf",
    )
    store = receiving.Scan._store

    def store_and_stop(scan, sheets):
        store(scan, sheets)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(receiving.Scan, "_store", store_and_stop)
        run("assignment", "scan", "games", "quiz", file, status=1)
    assert count(games, ScannedPage) == receiving.PAGES_A_STEP
    (broken := tmp_path / "broken.pdf").write_bytes(file.read_bytes()[:900])
    result = run("assignment", "scan", "games", "quiz", broken, file, status=1)
    assert [row["status"] for row in rows(result.stdout)] == [
        "bad file",
        *["read"] * 12,
        *["complete"] * 3,
        "not scanned",
    ]
    assert count(games, ScannedPage) == 12 and list(exported().values()) == ["2", "2", "2", ""]
    assert "Papers: 3 complete, 1 not scanned." in run("assignment", "scan", "games", "quiz").stderr


def test_scans_are_a_students_records(exam, games, tmp_path):
    exam.scan([*exam.sit(ZOE, mc="B"), *exam.sit(JOSE, mc="A")])
    games.get(ZOE, f"{QUIZ}/paper", 404)
    run("assignment", "release", "games", "quiz")
    own = games.get(ZOE, f"{QUIZ}/paper")
    assert own["pages"] == [1, 2, 3, 4] and own["answers"][0] == {
        "part": "mc.answer",
        "page": 2,
        "text": "B",
        "transcript": None,
    }
    picture = games.call(ZOE, "GET", f"{QUIZ}/paper/page?number=2").data
    assert picture != games.call(JOSE, "GET", f"{QUIZ}/paper/page?number=2").data
    games.get(JOSE, f"{QUIZ}/paper/page?number=2&student={ZOE}", 403), games.get(ANN, f"{QUIZ}/paper", 404)

    with zipfile.ZipFile(
        io.BytesIO(games.call("instructor", "GET", f"{COURSE}/student-data?person={ZOE}").data)
    ) as data:
        assert picture in map(data.read, data.namelist()) and len(data.namelist()) == 5
    run("backup", tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        assert json.loads(backup.read("manifest.json"))["rows"]["scanned_page"] == 8
    run("roster", "erase-student", "games", ZOE, "--yes")
    assert (count(games, ScannedPage), count(games, PrintedPaper), exported()[JOSE]) == (4, 4, "0")


@one_mode
def test_scanning_settling_and_appealing_in_a_browser(exam, games, page, tmp_path):
    own, torn = exam.sit(ZOE, mc="AB", total="13", times="13k"), exam.filled(JOSE, mc="B")
    stack = [*own, *copied([without_codes(torn[1]), *torn[2:]]), *exam.sit(None, mc="B")]
    as_pdf(stack, file := tmp_path / "stack.pdf")
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    errors, home = watch(page), "/courses/games/assignments/quiz"
    with hosted(games) as url:
        enter(page, url, "prof@example.edu")
        page.goto(f"{url}{home}/scans")
        page.get_by_label("Files").set_input_files(file)
        click(page, "Scan")
        see(page, "The pages have been read", "scan-report")
        click(page, "Go to the scans")
        see(page, "no code could be read".capitalize(), "scans")
        page.get_by_label("Student id or email").fill(ANN)
        click(page, "Match")
        fill(page, paper=JOSE), page.get_by_label("Page number").fill("2")
        click(page, "Place this page")
        click(page, "Count page 1 as blank")
        expect(page.get_by_role("button", name="Count page")).to_have_count(0)
        first = min(
            one["id"] for one in games.get("ta", f"{QUIZ}/marking")["items"] if one["question"] == "mc"
        )
        page.goto(f"{url}{home}/marking/{first}")
        see(page, "Two are shaded", "scan-marking")
        for words in ("Two are shaded", "codes could not be read"):
            see(page, words)
            page.keyboard.type("B\n")
            expect(page.locator("main")).not_to_contain_text(words)
        for one in games.get("ta", f"{QUIZ}/marking")["items"]:
            page.goto(f"{url}{home}/marking/{one['id']}")
            if "Zoë" in page.locator("main").inner_text():
                fill(page, text="13k")
                click(page, "Mark it as this")
            else:
                click(page, "It is blank")
        page.goto(f"{url}{home}/paper?student={ANN}")
        page.get_by_label("What 2, Total says").fill("13")
        page.get_by_role("button", name="Mark it as this").nth(1).click()
        see(page, "That is being marked", "scan-staff-paper")
        run("assignment", "release", "games", "quiz")
        page.context.clear_cookies()
        enter(page, url, ZOE)
        page.goto(f"{url}{home}")
        click(page, "Your scanned paper")
        see(page, "read as 13")
        audit(page, "scan-own-paper")
        page.get_by_role("link", name="Appeal the mark, or what was read").nth(2).click()
        expect(page.get_by_label("Part", exact=True)).to_have_value("times")
    games.work()
    assert errors == [] and exported() == {ZOE: "6", JOSE: "2", ANN: "4", SOREN: ""}
    assert sign_in(games, ZOE).get(f"{home}/scans/pages/1").status_code == 403
