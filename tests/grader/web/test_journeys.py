"""Each role takes a whole assignment through the pages in Chromium. axe-core checks every page on the way."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from gamegrader.grader.access import accounts
from tests.grader.harness.browsing import audit, choose_from, click, enter, fill, hosted, see, watch
from tests.grader.harness.doors import ANN, ESSAY, JOSE, PDF, QUIZ, QUIZ_FILE, ZOE, exported, run
from tests.grader.harness.spreadsheets import cells, pages
from tests.paths import ROOT

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

PASSWORD = "correct horse battery"
HEX = """
[[question]]
id = "hex"
problem = "hex.winning-moves"
points = 5
attempts = 1
instance = { size = 3 }
"""


def download(page, name):
    with page.expect_download() as started:
        click(page, name)
    return started.value.path().read_bytes()


def choose(page, name, data):
    page.locator("[type=file]").first.set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    )


def test_an_instructor_runs_a_course_without_a_terminal(empty, page):
    errors = watch(page)
    with hosted(empty) as url:
        with empty.site.write() as db:
            setup = accounts.setup_link(db, url)
        page.goto(setup)
        see(page, "first administrator", "setup")
        fill(page, login="prof@example.edu", password=PASSWORD)
        click(page, "Set password")
        see(page, "in no course yet", "home")
        click(page, "Create a course")
        page.get_by_text("Choose its address").click()
        fill(page, title="Games and search", slug="no good")
        click(page, "Create")
        expect(page.locator("#fault-slug")).to_contain_text("letters")
        expect(page.locator("#slug")).to_be_focused()
        audit(page, "new-course")
        fill(page, title="CS 355", slug="")
        click(page, "Create")
        see(page, "Set up the course", "steps")
        click(page, "Add your students")
        see(page, "CSV or xlsx", "roster")
        choose(page, "canvas.csv", (ROOT / "tests/data/rosters/canvas.csv").read_bytes())
        click(page, "See what will change")
        see(page, "4 added", "roster-preview")
        click(page, "Import")
        see(page, "Zoë Example", "people")
        page.locator("summary", has_text="Invite").click()
        assert download(page, "Download invitations").count(b"/invitations/") == 4
        click(page, "Add staff")
        fill(page, email="ta@example.edu")
        audit(page, "add-person")
        click(page, "Add")
        click(page, "Make a link")
        see(page, "/invitations/", "person")

        # The builder has a journey of its own.
        run("assignment", "publish", "cs-355", "-", input='feedback = "on-release"\n' + QUIZ_FILE + ESSAY)
        click(page, "Home")
        see(page, "0 of 4 started", "staff-course")
        click(page, "A quiz")
        click(page, "Release marks")
        see(page, "cannot be undone", "release")
        click(page, "Release marks")
        see(page, "The marks were released", "overview")

        click(page, "Print")
        see(page, "Spare papers", "print")
        click(page, "Print papers")
        assert "45, 43, 7" in pages(download(page, "Download quiz.pdf"))[1]
        click(page, "Gradebook")
        fill(page, search="zoe")
        click(page, "Search")
        see(page, "1 student", "gradebook")
        click(page, "not started")
        choose_from(page, "Adjust 1. Winning moves in Nim: Nim-sum", "Set the points")
        fill(page, points="9", reason="a test")
        click(page, "Preview")
        expect(page.locator("#fault-points")).to_contain_text("not from 0 to 3")
        fill(page, points="3")
        click(page, "Preview")
        see(page, "1 grade affected", "action")
        click(page, "Apply")
        see(page, "Done. Points of Zoë Example for “1. Winning moves in Nim: Nim-sum” set to 3 of 3")
        choose_from(page, "Adjust the whole assignment", "Give an extension")
        fill(page, due="2130-02-05T12:00", reason="ill")
        click(page, "Preview")
        click(page, "Apply")
        see(page, "Extended: due Sun 05 Feb 2130, 12:00")
        click(page, "Gradebook")
        click(page, "Export grades")
        page.locator("#format").select_option("canvas")
        click(page, "Make the file")
        see(page, "left out for 3 missing", "export")
        assert b"LEC A1,3\n" in download(page, "Download cs-355-canvas.csv")
        click(page, "Home")
        click(page, "A quiz")
        click(page, "Corrections")
        see(page, "Extension for Zoë Example", "actions")
        click(page, "Undo")
        fill(page, reason="a slip")
        click(page, "Preview")
        see(page, "0 grades affected")
        click(page, "Apply")
        see(page, "Done")
        page.goto(f"{url}/courses/cs-355/assignments/quiz/overview")
        choose_from(page, "More", "Give extensions from a file")
        choose(page, "e.csv", f"student_id,due,reason\n{ANN},2130-02-03 12:00,ill".encode())
        click(page, "Preview")
        see(page, "This would grant 1", "extensions")
        click(page, "Apply")
        see(page, "Extensions granted: 1")
        click(page, "Settings")
        click(page, "Files")
        choose(page, "notes.pdf", PDF)
        click(page, "Store it")
        see(page, "Stored notes.pdf", "files")
        click(page, "API tokens")
        click(page, "Make a token")
        see(page, "gg_", "tokens")
        click(page, "Revoke")
        see(page, "is revoked")
        click(page, "Course")
        fill(page, title="Games")
        click(page, "Save")
        click(page, "Freeze")
        see(page, "Thaw", "term")
        click(page, "Activity")
        see(page, re.compile("Frozen.*Title changed.*Published: A quiz", re.S), "activity")
        click(page, "Course")
        click(page, "Copy")
        see(page, "31 Jan 2131")
        choose_from(page, "Your account", "Account and password")
        see(page, "Change your password", "account")
        click(page, "Sign out everywhere")
        see(page, "Sign in", "sign-in")
        click(page, "Forgotten password")
        see(page, "sends no email", "forgotten")
        page.goto(f"{url}/courses/cs-355")
        see(page, "not signed in", "error")
    assert errors == []


def test_a_student_answers_appeals_and_practises(alone, browser):
    (games := alone).publish(QUIZ_FILE + HEX + ESSAY)
    context = browser.new_context(timezone_id="Asia/Tokyo", locale="en-GB")
    errors = watch(page := context.new_page())
    with hosted(games) as url:
        page.goto(url + urlsplit(games.invitation(ZOE)).path)
        see(page, "Zoë Example", "invitation")
        fill(page, password=PASSWORD)
        click(page, "Set password")
        see(page, re.compile(r"1 Feb 2130, 23:59 MST.*0 of 5 questions answered", re.S), "course")
        click(page, "Start")
        see(page, "Not started", "assignment")
        click(page, "Solve a matrix game")
        click(page, "Submit")
        see(page, "Not submitted. There is no answer yet")
        board, value = page.locator("#q-hex"), page.locator("#answer-game--value")
        value.fill("7/(5")
        expect(page.locator("#reading-game--value mark")).to_be_visible()
        value.fill("14/10")
        expect(page.locator("#reading-game--value")).to_contain_text("Read as 7/5")

        # A lost connection, then a lost session.
        context.set_offline(True)
        click(page.locator("#q-game"), "Submit")
        see(page, "Not submitted. The server did not answer")
        context.set_offline(False)
        context.clear_cookies()
        click(page.locator("#q-game"), "Submit")
        see(page, "Your session has ended")
        page.reload()
        click(page, "Sign in")
        fill(page, login=f"U{ZOE}@example.edu", password=PASSWORD)
        click(page, "Sign in")
        expect(value).to_have_value("14/10")
        click(page.locator("#q-game"), "Submit")
        expect(page.locator("#q-game")).to_contain_text(re.compile("Correct.*Receipt 1", re.S))
        expect(page.locator("#q-game .draft")).to_be_empty()
        expect(page.locator("#step-game")).to_contain_text("Unfinished")

        click(page, "Next")
        board.get_by_role("button", name="a1").focus()
        for key in ("ArrowDown", "ArrowUp", "ArrowRight", "ArrowLeft", "Space"):
            page.keyboard.press(key)
        expect(board.get_by_role("textbox")).to_have_value("a1")
        click(board, "Submit")
        click(board, "Play it on the board")
        click(board.locator(".stage"), "Start")
        click(board.locator(".stage"), "Forward")
        expect(board).to_contain_text("Move 1 of 2: a1")
        expect(board.get_by_role("img", name=re.compile("Black first: a1\\. "))).to_be_visible()
        board.get_by_role("textbox").fill("B[b2] and C1")
        expect(board.get_by_role("button", name=re.compile("picked"))).to_have_count(2)
        audit(page, "question")
        click(page, "Next")
        choose(page, "proof.pdf", PDF)
        click(page.locator("#q-why"), "Submit")
        expect(page.locator("#q-why")).to_contain_text("File 1")

        click(page, "Previous")
        click(page, "Attempts and appeals")
        for _ in range(2):
            fill(page, text="a1 looks fine to me")
            click(page, "Send appeal")
        expect(page.get_by_role("alert")).to_be_in_viewport()
        see(page, re.compile("Receipt 2.*Not answered yet.*has not been answered yet", re.S), "attempts")
        click(page, "Practice")
        see(page, "Play the solver", "practice")
        page.get_by_role("button", name="Winning moves in Hex").click()
        page.locator("[name='answer.moves']").fill("a")
        click(page, "Practice")
        page.get_by_role("link", name="Winning moves in Hex").click()
        expect(page.locator("[name='answer.moves']")).to_have_value("a")
        page.locator("[name='answer.moves']").fill("")
        page.get_by_text("Solution", exact=True).click()
        for cell in page.locator("details p > code").last.inner_text().split(", "):
            click(page, cell)
        click(page, "Check")
        see(page, "Correct", "practice-problem")
        for game in ("Hex", "Tic-tac-toe", "Nim"):
            click(page, "Practice")
            click(page, game)
            see(page, "Your move", f"game-{game}")
            ending = page.get_by_text(re.compile("You win|solver wins|a draw"))
            while expect(ending.or_(page.locator(".widget *"))).not_to_have_count(0) or not ending.count():
                with page.expect_navigation():
                    page.locator(".stage circle" if game == "Nim" else ".spot").first.click()
                    if game == "Nim":
                        click(page, "Play")
    assert errors == [] and exported()[ZOE] == "awaiting staff"


def test_a_ta_enters_answers_marks_by_keyboard_and_answers_an_appeal(games, page):
    games.publish(QUIZ_FILE + ESSAY)
    run("staff", "add", "games", "ta@example.edu", "--role", "ta")
    for student, essay in ((ZOE, "Steal it."), (JOSE, "No idea.")):
        games.answer("why", student, essay=essay)
    games.post(JOSE, f"{QUIZ}/appeals", json={"question": "why", "text": "Please look again."})
    errors = watch(page)
    with hosted(games) as url:
        enter(page, url, "ta@example.edu")
        click(page, "A quiz")
        click(page, "Upload answers")
        see(page, "template", "upload")
        choose(page, "form.csv", f"Student number,Value of the game,Misc\n{ANN},7/5,x\n42,1,y".encode())
        click(page, "Dry run")
        see(page, "What do these columns mean", "mapping")
        page.get_by_label("Misc").select_option(label="Nothing: leave it out")
        click(page, "Dry run")
        see(page, "1 graded, 1 refused and 0 skipped. No grade has changed", "dry-run")
        assert exported()[ANN] == ""
        click(page, "Apply")
        see(page, "The graded rows now count")
        assert cells(download(page, "Download the refused rows"))[1][1:] == ["42", "1", "y"]

        click(page, "Home")
        click(page, "2 answers to mark")
        see(page, "0 of 2 marked", "queue")
        click(page, "Start marking")
        see(page, re.compile("Steal it.*Steal the strategy", re.S), "item")
        page.locator(".given").click()
        for key in ("1", "2", "3", "3", "c", "O", "K", "Escape"):
            page.keyboard.press(key)
        expect(page.locator("output")).to_have_text("5")
        page.keyboard.press("Enter")
        see(page, "No idea.")
        expect(page.locator("#marking")).to_be_focused()
        page.keyboard.press("ArrowLeft")
        see(page, "gave 5")
        expect(page.locator("#marking")).to_be_focused()
        page.keyboard.press("ArrowRight")
        see(page, "No idea.")
        page.get_by_label("Reuse a comment").select_option("OK")
        page.keyboard.press("0")
        page.keyboard.press("Enter")
        see(page, "Nothing more awaits")
        assert [games.part("why", "essay", who)["answer"]["comment"] for who in (ZOE, JOSE)] == ["OK", "OK"]
        click(page, "All answers")
        see(page, "Marked by", "marked")

        click(page, "A quiz")
        click(page, "Appeals")
        see(page, "Please look again", "appeals")
        page.get_by_role("link", name="Essay or proof").click()
        see(page, re.compile("No idea.*Marked by.*Model answer.*Steal the strategy", re.S), "appeal")
        appeal = page.url
        click(page, "Change the mark")
        fill(page, points="1")
        click(page, "Save and next")
        page.goto(appeal)
        fill(page, reply="One point.")
        click(page, "Answer")
        see(page, "The appeal is answered")
        for report, words in (
            ("Fairness", "Difficulty"),
            ("Results", "handed in"),
            ("Sharing", "not proof"),
        ):
            click(page, report)
            see(page, words, report.lower())
        click(page, "Gradebook")
        click(page, "5")
        see(page, "Marked by ta@example.edu", "history")
        click(page, "View as them")
        click(page, "Winning moves in Nim")
        click(page, "Worked solution")
        see(page, "binary", "solution")
    assert errors == [] and list(exported().values()) == ["5", "1", "awaiting staff", ""]
