"""Importing a bank by the command and in the builder, and publishing the result."""

import io

import pytest

from gamegrader.grader.assignments.file.toml_rewriting import values_of
from tests.grader.banks.imports import answer, moodle, picture, question
from tests.grader.builder.scripts import GALLERY, Tab
from tests.grader.harness.browsing import (
    choose_from,
    click,
    enter,
    hosted,
    post,
    see,
    sign_in,
    watch,
    words_of,
)
from tests.grader.harness.doors import run

on_sqlite = pytest.mark.parametrize("mode", ["default"], indirect=True)

LEFT_OUT = question("shortanswer", answer("nim*"), name="<b>Starred</b>")
BANK = moodle(
    question(
        "multichoice",
        answer("First") + answer("Second", -50),
        stem=r'<p>Who wins on \(3 \times 3\)?</p><img src="@@PLUGINFILE@@/a%20board.png" alt="A board">',
        name="Hex",
        files={"a board.png": picture()},
    ),
    LEFT_OUT,
    question("cloze", stem="Nim-sum {2:NM:=6}, so the {1:MC:=first~second} player wins.", name="Nim"),
)


@pytest.fixture
def instructor(games):
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    return sign_in(games, "prof@example.edu")


def upload(browser, bank, **fields):
    return post(browser, GALLERY, form="file", file=(io.BytesIO(bank.encode()), "Week 1.xml"), **fields)


@on_sqlite
def test_the_printed_file_is_checked_and_published_with_its_image(games, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bank.xml").write_text(BANK)
    result = run("bank", "import", "bank.xml")
    assert "2 of 3 came in" in result.stderr
    assert "wildcard" in result.stderr
    (tmp_path / "bank.toml").write_bytes(result.stdout_bytes)
    assert "not beside" not in run("assignment", "check", "bank.toml", "--solution").stderr
    assert "Published bank" in run("assignment", "publish", "games", "bank.toml").stderr
    (image,) = tmp_path.glob("bank-*.png")
    assert image.name in run("file", "list", "games").stdout


def test_out_has_the_images_beside_it_and_a_failure_writes_nothing(tmp_path):
    out = tmp_path / "week" / "a.toml"
    out.parent.mkdir()
    assert "wildcard" in run("bank", "import", "-", "--out", out, input=moodle(LEFT_OUT), status=1).stderr
    assert not list(out.parent.iterdir())
    run("bank", "import", "-", "--out", out, input=BANK)
    assert len(values_of(out.read_text())["question"]) == 2
    assert [path.read_bytes() for path in out.parent.glob("*.png")] == [picture()]


@on_sqlite
def test_each_upload_is_a_new_draft_whose_report_outlasts_edits(instructor):
    reports = [upload(instructor, BANK).location for _ in range(2)]
    tabs = [Tab(instructor, report.partition("?")[0]) for report in reports]
    assert [tab.document["slug"] for tab in tabs] == ["week-1", "week-1-2"]
    tabs[0].document["title"] = "Mine"
    tabs[0].question("q3")["instance"]["parts"][0]["answer"] = "7"
    assert tabs[0].faults() == {}
    assert "q2 “<b>Starred</b>”" in words_of(instructor.get(reports[0]))
    for bank, fields, cause in (
        (moodle(LEFT_OUT), {}, "wildcard"),
        ("<quiz>", {}, "not well-formed"),
        (BANK, {"start": "9"}, "no question 9"),
    ):
        refused = upload(instructor, bank, **fields)
        assert (refused.status_code, cause in refused.text) == (422, True)


@on_sqlite
def test_importing_in_a_browser(games, instructor, page, tmp_path):
    (bank := tmp_path / "Week 1.xml").write_text(BANK)
    errors = watch(page)
    with hosted(games) as url:
        enter(page, url, "prof@example.edu")
        page.goto(url + GALLERY)
        page.locator("summary", has_text="Import a file").click()
        page.get_by_label("Assignment file or question bank").set_input_files(bank)
        click(page, "Open it as a draft")
        see(page, "A right answer has the wildcard", "import-report")
        click(page, "Open the draft")
        page.locator("#outline").get_by_text("Hex").click()
        page.wait_for_function("() => document.querySelector('#preview img')?.naturalWidth === 40")
        choose_from(page, "More", "Report of the import")
        see(page, "2 of 3 came in")
    assert errors == []
