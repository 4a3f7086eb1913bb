"""Saving, merging, previewing and publishing a draft."""

import html
import io
import re
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from sqlalchemy import Engine, event

from tests.grader.builder.scripts import GALLERY, Tab, call, changes, imported, words
from tests.grader.harness.browsing import filled, post
from tests.grader.harness.doors import CHOICE, ESSAY, QUIZ, QUIZ_FILE, ZOE, run

DRAFTS = "/courses/games/drafts"
on_sqlite = pytest.mark.parametrize("mode", ["default"], indirect=True)


@on_sqlite
def test_slugs_and_ids_are_made_and_never_reused(games, instructor):
    tabs = [Tab.started(instructor, problem="go.score") for _ in range(2)]
    assert [tab.document["slug"] for tab in tabs] == ["hw1", "hw2"]
    other = Tab(instructor, tabs[0].address)
    assert [tab.save(add="go.score")["added"] for tab in (tabs[0], other)] == ["score2", "score3"]
    games.publish(QUIZ_FILE + CHOICE.replace('"mc"', '"choice"'))
    games.publish(QUIZ_FILE)
    assert Tab.started(instructor, edit="quiz").save(add="general.choice")["added"] == "choice2"


@on_sqlite
def test_work_that_is_not_valid_is_saved_with_every_fault_in_words(instructor):
    tab = Tab(instructor, imported(instructor, QUIZ_FILE + CHOICE + ESSAY).location)
    del tab.document["title"]
    tab.document["closes"] = {"$literal": "2100-01-01T00:00:00"}
    tab.question("mc").update(points="many")
    tab.question("mc")["instance"]["answer"] = []
    tab.question("game")["instance"]["matrix"][1][0] = "a half"
    del tab.question("why")["rubric"][1]["text"]
    assert tab.faults() == {
        "Title": "This is needed.",
        "Late answers until": "This is before “Due”.",
        "Multiple choice: Points": "This should be a number.",
        "Multiple choice: Content": "Tick the right choice.",
        "Solve a matrix game: The row player's payoffs, Row 2, Column 1": (
            'A payoff is a number such as 1, 0.5 or "1/3".'
        ),
        "Essay or proof: Rubric item 2, What the student is told": "This is needed.",
    }
    assert Tab(instructor, tab.address).document == tab.document
    assert post(instructor, tab.address, form="publish").location == tab.address


@on_sqlite
def test_numbers_stay_exact_and_comments_stay(instructor):
    source = "# Mine.\n" + QUIZ_FILE.replace("[45, 43, 7]", "[18446744073709551615, 3]  ").replace(
        "= 6", "= 0.10  # Small."
    )
    tab = Tab(instructor, imported(instructor, source).location)
    tab.question("nim")["instance"]["piles"].append(1)
    tab.question("game")["tolerance"] = {"$literal": "0.000000000007"}
    assert tab.faults() == {}
    nim, _, game = tab.stored()["question"]
    assert (nim["instance"]["piles"], game["tolerance"]) == ([2**64 - 1, 3, 1], Decimal("7e-12"))
    assert tab.file().startswith("# Mine.\n") and "points = 0.10  # Small." in tab.file()


@on_sqlite
def test_what_no_page_would_send_is_refused(instructor):
    tab = Tab.started(instructor, problem="go.score")
    for questions in (3, [3], [{}], [{"id": "a"}, {"id": "a"}]):
        sent = {"version": "", "before": tab.document, "after": {"question": questions}}
        assert call(instructor, f"{tab.address}/edits", **sent).status_code == 422
    tab.document["question"][0].update(problem=["x"], options=7, explain="no")
    assert len(tab.save()["faults"]) >= 3
    for figure in ("table", "unknown", "hex"):
        assert call(instructor, f"{DRAFTS}/boards", figure=figure, fields={}).status_code == 422


def test_two_tabs_keep_both_edits_and_are_asked_about_a_clash(instructor):
    first = Tab(instructor, imported(instructor, QUIZ_FILE + ESSAY).location)
    second, third = Tab(instructor, first.address), Tab(instructor, first.address)
    first.remove("nim")
    for number in range(25):
        first.document["title"] = f"Title {number}"
        first.save()
    second.question("why")["instance"]["text"] = "Long words."
    assert second.save()["isMerged"] and second.document["title"] == "Title 24"
    assert [one["id"] for one in second.stored()["question"]] == ["binary", "game", "why"]

    third.document.update(title="Mine", attempts=5)
    third.question("nim")["points"] = 1
    third.remove("why")
    refused = third.save(409)
    assert set(changes(refused["table"])) == {
        ("Title", "Title 24", "Mine"),
        ("1. Winning moves in Nim", "Removed", "Edited"),
        ("3. Essay or proof", "Edited", "Removed"),
    }
    assert third.stored()["attempts"] == 2
    first.document["title"] = "Later still"
    first.save()
    again = third.save(409, seen=refused["seen"])
    third.save(seen=again["seen"], keeps_mine=False)
    assert (third.document["title"], third.document["attempts"]) == ("Later still", 5)
    assert third.question("why")["instance"]["text"] == "Long words."
    post(instructor, first.address, form="delete", version=first.version)
    assert instructor.get(first.address).status_code == 200


@on_sqlite
def test_the_file_is_edited_without_losing_what_was_saved_meanwhile(instructor):
    tab = Tab(instructor, imported(instructor, QUIZ_FILE + CHOICE).location)
    form = filled(instructor.get(address := f"{tab.address}/toml").text)
    lost = form["source"].replace("First", r"$\frac12$")
    refused = instructor.post(address, data=form | {"source": lost})
    assert "loses its backslash" in refused.text and filled(refused.text)["source"] == lost
    tab.document.update(title="Theirs", attempts=7)
    tab.save()
    clash = instructor.post(
        address, data=form | {"source": "# New.\n" + form["source"].replace("A quiz", "Mine")}
    )
    assert (clash.status_code, changes(clash.text)) == (409, [("Title", "Theirs", "Mine")])
    instructor.post(address, data=filled(clash.text))
    assert (tab.stored()["title"], tab.stored()["attempts"], tab.file()[:6]) == ("Mine", 7, "# New.")
    post(instructor, tab.address, form="delete")
    gone = instructor.post(address, data=form | {"source": "<Long> words"})
    assert gone.status_code == 404 and "&lt;Long&gt; words" in gone.text


def test_a_draft_that_a_colleague_has_overtaken_is_refused_and_then_updated(games, instructor):
    games.publish(QUIZ_FILE + CHOICE)
    tab = Tab.started(instructor, edit="quiz")
    tab.document["title"] = "Mine"
    tab.question("mc")["instance"]["text"] = long = (
        "Who wins at Hex, on an empty board of any size, if both play perfectly?"
    )
    games.publish(QUIZ_FILE.replace("attempts = 2", "attempts = 4") + ESSAY + CHOICE)
    games.adjust("correct-key", question="mc", key={"answer": "A"})
    stale = tab.save()["stale"]
    assert set(changes(stale["table"])) >= {
        ("Attempts at each part", "4", "2"),
        ("Essay or proof", "Asked", "Removed"),
        ("4. Multiple choice: Right choices", "A", "B"),
    }
    assert tab.review(games) == tab.address
    call(instructor, f"{tab.address}/update", revision=stale["revision"])
    assert tab.publish(games) == [
        ("Title", "A quiz", "Mine"),
        ("5. Multiple choice: Question", "Who wins Hex?", long),
    ]


@on_sqlite
def test_an_assignment_has_one_draft_until_it_is_published(games, instructor):
    games.publish(QUIZ_FILE)
    address = Tab.started(instructor, edit="quiz").address
    games.publish(QUIZ_FILE.replace("A quiz", "Retitled"))
    tab = Tab.started(instructor, edit="quiz")
    assert (tab.address, tab.document["title"]) == (address, "Retitled")
    tab.document["attempts"] = 9
    review = tab.review(games)
    assert Tab.started(instructor, edit="quiz").document == tab.document
    assert "already has a draft" in imported(instructor, QUIZ_FILE).text

    tab.document["title"] = "Typed after the review"
    tab.save()
    job = post(instructor, review).location
    games.work()
    assert "edited after this review" in words(instructor.get(job))
    left_open = Tab(instructor, address)
    assert tab.publish(games) == [("Title", "Retitled", "Typed after the review")]
    left_open.document["intro"] = "Typed after it was published."
    left_open.save(404)
    left_open.address = call(instructor, DRAFTS, document=left_open.saved).json["address"]
    assert left_open.publish(games) == [("Introduction", "Not set", "Typed after it was published.")]


@on_sqlite
def test_what_students_already_have_is_refused_with_no_command_to_run(games, instructor):
    games.publish(QUIZ_FILE + CHOICE + ESSAY)
    tab = Tab.started(instructor, edit="quiz")
    tab.question("mc")["instance"]["answer"] = "C"
    tab.question("why")["rubric"].pop()
    choice, rubric = tab.faults().values()
    assert "Use “Correct the key”" in choice and "put it back" in rubric and "`" not in choice + rubric


@on_sqlite
def test_the_review_warns_and_lists_every_kind_of_change(games, instructor):
    games.publish(QUIZ_FILE + CHOICE + ESSAY)
    tab = Tab.started(instructor, edit="quiz")
    tab.document.update(due={"$literal": "2001-02-03T04:05:00"}, feedback="on-release")
    tab.question("why")["rubric"][0]["points"] = {"$literal": "3.5"}
    tab.question("game")["weights"] = {"value": 2, "row": 1, "column": 1}
    tab.remove("nim")
    tab.document["question"].reverse()
    tab.save(add="general.essay")
    page = instructor.get(tab.review(games))
    for warning in (
        "It closes in the past, on Sat 03 Feb 2001",
        "1. Essay or proof: its rubric can give 5.5 points, but it is marked out of 5.",
        "5. Essay or proof: it still has the words of the example.",
        "Winning moves in Nim: its work stays on record",
    ):
        assert warning in words(page)
    listed = {place: values for place, *values in changes(page.text)}
    assert listed["Students see their marks"] == ["As soon as they answer", "When you release them"]
    assert listed["1. Essay or proof: Rubric item 1, Points"] == ["3", "3.5"]
    assert listed["3. Solve a matrix game: Weights"][1].startswith("Value: 2; ")
    assert listed["5. Essay or proof"][1] == "Added" and listed["Winning moves in Nim"][1] == "Removed"
    assert listed["Order of the questions"][1].startswith("Essay or proof\nMultiple choice")
    assert not re.search(r"\b(mc|why|binary|nim|general)\b", words(page))


@on_sqlite
def test_a_review_is_not_published_once_the_assignment_or_its_image_has_changed(games, instructor, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("First.")
    run("file", "add", "games", notes)
    games.publish('intro = "[Notes](notes.txt)"\n' + QUIZ_FILE + CHOICE)
    notes.write_text("Second.")
    for meanwhile, said in (
        (
            lambda: games.adjust("correct-key", question="mc", key={"answer": "A"}),
            "has changed since this review",
        ),
        (lambda: run("file", "add", "games", notes), "has been replaced since the preview"),
    ):
        tab = Tab.started(instructor, edit="quiz")
        tab.document["title"] = "New"
        review = tab.review(games)
        meanwhile()
        job = post(instructor, review).location
        games.work()
        assert said in instructor.get(job).text and games.get(ZOE, QUIZ)["title"] == "A quiz"
        post(instructor, tab.address, form="delete")
    assert Tab.started(instructor, edit="quiz").publish(games) == [
        ("notes.txt", "The old file", "A new file")
    ]


@on_sqlite
def test_a_new_draft_does_not_replace_what_was_published_under_its_slug_meanwhile(games, instructor):
    tab = Tab.started(instructor, problem="go.score")
    games.publish(QUIZ_FILE.replace('"quiz"', '"hw1"'))
    assert list(tab.faults()) == ["Short name"] and tab.review(games) == tab.address


@on_sqlite
def test_an_upload_does_not_replace_another_of_its_name(instructor):
    sent = [(io.BytesIO(data), "a.txt") for data in (b"One", b"Two", b"One")]
    names = [post(instructor, GALLERY, f"{DRAFTS}/files", file=file).json["name"] for file in sent]
    assert names == ["a.txt", "a-2.txt", "a.txt"]


@on_sqlite
def test_a_file_whose_latex_would_lose_a_backslash_is_refused(instructor):
    text = QUIZ_FILE + CHOICE.replace("First", r"$\frac12$")
    refused = run("assignment", "check", "-", input=text, status=1).stderr
    assert r"line 28: in double quotes, \frac loses its backslash" in refused
    assert r"\frac loses its backslash" in html.unescape(imported(instructor, text).text)


FEW = """slug = "quiz"
title = "Few instances"
[[question]]
id = "nim"
problem = "nim.winning-moves"
points = 1
options = { piles = 3, bits = 3 }
[[question]]
id = "same"
problem = "nim.winning-moves"
points = 1
same_instance_as = "nim"
[[question]]
id = "double"
problem = "general.formula"
points = 1
instance = { text = "Double {{a}}.", variables = { a = "1..12" }, answer = "2*a" }
"""


@on_sqlite
def test_the_preview_is_what_each_student_is_issued(games, instructor):
    students = [f"s{number}" for number in range(12)]
    run("roster", "import", "games", "-", input="\n".join(["student_id", *students]))
    document = Tab(instructor, imported(instructor, FEW).location).document

    def text_of(*elements):
        return " ".join(element.get_text(" ") for element in elements).split()

    def previewed(student):
        started = call(instructor, f"{DRAFTS}/previews", document=document, student=student, is_whole=True)
        games.work()
        shown = BeautifulSoup(instructor.get(started.json["follow"]).json["html"], "html.parser")
        return [text_of(*question.select(".statement, .stage")) for question in shown.select(".previewed")]

    def issued(student):
        questions = games.get("ta", f"{QUIZ}?student={student}")["questions"]
        return [text_of(BeautifulSoup(one["statement"]["html"], "html.parser")) for one in questions]

    before = list(map(previewed, students))
    games.publish(FEW)
    assert before == list(map(issued, students))
    games.adjust("reissue", student="s0")
    assert previewed("s0") == issued("s0") != before[0]


@on_sqlite
def test_no_page_makes_more_queries_for_a_larger_class(games, instructor):
    games.publish(QUIZ_FILE + CHOICE)
    tab, statements = Tab.started(instructor, edit="quiz"), []
    tab.question("mc")["points"] = 1

    def count(*_):
        statements.append(1)

    def queries():
        questions = "/courses/games/assignments/quiz/questions"
        pages = tab.address, tab.review(games), f"{questions}/mc/key?student={ZOE}", f"{questions}/mc/content"
        statements.clear()
        event.listen(Engine, "before_cursor_execute", count)
        statuses = [instructor.get(page).status_code for page in pages]
        tab.save()
        event.remove(Engine, "before_cursor_execute", count)
        return statuses, len(statements)

    few = queries()
    run("roster", "import", "games", "-", input="\n".join(["student_id", *map("s{}".format, range(20))]))
    assert queries() == few and few[0] == [200] * 4 and few[1]
