"""A whole program as an answer, through the pages, the files and the paper."""

import html
import io
import re

import pytest
import tomlkit
from playwright.sync_api import expect

from gamegrader.generators.games.general.helpers.examples import GRUNDY
from tests.grader.builder.scripts import Tab
from tests.grader.harness.browsing import audit, enter, hosted, post, sign_in, watch
from tests.grader.harness.doors import QUIZ, ZOE, exported, run
from tests.grader.harness.spreadsheets import pages

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

PAGE = "/courses/games/assignments/quiz/questions/grundy"
QUESTION = {"id": "grundy", "problem": "general.code", "points": 4, "instance": GRUNDY}
FILE = tomlkit.dumps({"slug": "quiz", "title": "Code", "attempts": 3, "question": [QUESTION]})
STARTER, RIGHT = GRUNDY["starter"].strip(), GRUNDY["answer"].strip()


@pytest.fixture
def asked(games):
    assert games.publish(FILE)["status"] == "done"
    return games


def box(browser):
    return html.unescape(re.search(r"(?s)<textarea[^>]*>\n(.*?)</textarea>", browser.get(PAGE).text)[1])


def test_without_scripts_a_program_is_typed_or_uploaded(asked):
    student = sign_in(asked, ZOE)

    def submit(text, upload=b"", name=""):
        fields = {"answer.code": text, "program.code": (io.BytesIO(upload), name)}
        response = post(student, PAGE, **fields)
        asked.work()
        return response.status_code, asked.part("grundy", "code")["attempts_left"]

    assert box(student) == STARTER == asked.part("grundy", "code")["starter"]
    assert submit(STARTER.replace("\n", "\r\n")) == (422, 3)
    assert submit(STARTER, b"\xff\xfe\0", "photo.py") == submit(STARTER, b"#" * 90_000, "big.py") == (422, 3)
    assert submit("def grundy(pile, moves):\r\n    return moves[pile]") == (303, 2)
    assert "IndexError: tuple index out of range" in student.get(PAGE).text
    assert submit(STARTER, f"# Zoë\n{RIGHT}".encode("utf-8-sig"), "grundy.py") == (303, 1)
    assert box(student) == f"# Zoë\n{RIGHT}" and exported()[ZOE] == "4"


def test_a_program_that_never_stops_reaches_staff_as_code(asked):
    program = "def grundy(pile, moves):\n    while pile < 99:\n        pass"
    assert asked.answer("grundy", code=program)["code"]["status"] == "review"
    item = asked.post("ta", f"{QUIZ}/marking/next")["item"]
    assert item["answer"] == program and "200,000 steps" in item["why"]["text"]


def test_the_key_file_and_the_paper_keep_the_lines_of_a_program(asked, tmp_path):
    (key := tmp_path / "key.csv").write_text(run("assignment", "key", "games", "quiz").stdout, "utf-8")
    run("grade", "games", "quiz", key)
    assert set(exported().values()) == {"4"}
    for flags in [], ["--solutions"]:
        run("assignment", "print", "games", "quiz", "--out", pdf := tmp_path / "quiz.pdf", *flags)
        text = " ".join(pages(pdf.read_bytes()))
        assert "def grundy(pile, moves):" in text and ("return values[pile]" in text) == bool(flags)


def test_the_builder_keeps_the_lines_of_a_program(games):
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    instructor = sign_in(games, "prof@example.edu")
    tab = Tab.started(instructor, problem="general.code")
    tab.question("code")["instance"]["answer"] = program = RIGHT.replace("values", "table")
    assert tab.faults() == {} and program in tab.file()
    assert Tab(instructor, tab.address).question("code")["instance"]["answer"] == program


def test_a_student_writes_a_program_in_the_editor(asked, page, tmp_path):
    errors = watch(page)
    with hosted(asked) as url:
        enter(page, url, ZOE)
        page.goto(url + PAGE)
        editor, verdict = (
            page.get_by_role("textbox", name="Your program"),
            page.locator("#verdict-grundy--code"),
        )
        submit, reading = page.get_by_role("button", name="Submit"), page.locator(".reading")
        expect(page.locator(".editor .cm-content")).to_contain_text("def grundy(pile, moves):")
        submit.click()
        expect(page.locator(".failure")).to_contain_text("no answer yet")
        expect(verdict).to_contain_text("3 attempts left")
        audit(page, "code-starter")

        editor.click()
        page.keyboard.press("ControlOrMeta+a")
        # Typing over coloured text has Chromium report a style of its own making to the content policy.
        page.keyboard.press("Backspace")
        page.keyboard.type("def grundy(pile, moves)")
        expect(reading).to_contain_text("Line 1: This is not Python")
        page.keyboard.type(":\nprint(pile)\nreturn moves[pile]")
        expect(reading).to_contain_text("No syntax errors")
        page.reload()
        typed = "def grundy(pile, moves):\n    print(pile)\n    return moves[pile]"
        expect(page.locator(".editor .cm-line")).to_have_text(typed.split("\n"))
        expect(page.locator("textarea")).to_have_value(typed)

        # The keyboard can leave the editor, though Tab indents in it.
        editor.focus()
        for key in ("Tab", "Shift+Tab", "Escape", "Tab", "Tab"):
            page.keyboard.press(key)
        expect(submit).to_be_focused()
        page.keyboard.press("Enter")
        expect(verdict).to_contain_text('File "program.py", line 3, in grundy')
        audit(page, "code-traceback")

        (file := tmp_path / "grundy.py").write_bytes(b"\xff\xfe")
        page.get_by_label("Or use a").set_input_files(file)
        expect(page.locator(".failure")).to_contain_text("not text")
        expect(page.locator("textarea")).to_have_value(typed)
        file.write_bytes(RIGHT.replace("\n", "\r\n").encode("utf-8-sig"))
        page.get_by_label("Or use a").set_input_files(file)
        expect(page.locator("textarea")).to_have_value(RIGHT)
        submit.click()
        expect(verdict).to_contain_text("Correct")
        expect(page.locator(".draft")).to_be_empty()
        audit(page, "code-right")
    assert errors == []
