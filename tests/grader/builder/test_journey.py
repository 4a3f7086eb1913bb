"""An instructor builds an assignment in Chromium, publishes it and corrects a key."""

import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from gamegrader.grader.assignments.file.toml_rewriting import values_of
from tests.grader.harness.browsing import audit, click, enter, hosted, see, watch
from tests.grader.harness.doors import run

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)


def field(page, label):
    return page.locator("#form").get_by_label(label, exact=True)


def add(page, title):
    click(page, "Add a question")
    page.get_by_role("searchbox").fill(title)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".question-head")).to_contain_text(title)


def saved(page):
    expect(page.locator("#saved")).to_contain_text("Saved")


def test_building_publishing_and_correcting_a_key(games, instructor, browser):
    context = browser.new_context()
    page = context.new_page()
    errors = watch(page)
    with hosted(games) as url:
        enter(page, url, "prof@example.edu")
        page.goto(f"{url}/courses/games/gallery")
        page.get_by_role("button", name="Multiple choice").click()
        click(page, "Clear the example")
        expect(field(page, "Question")).to_have_attribute("aria-invalid", "true")
        field(page, "Question").fill("Which is a half?")
        field(page, "Choice A").fill(r"$\frac{1}{2}$")
        field(page, "Choice B").fill("Two")
        field(page, "B is right").check()
        click(page, "Move up: Choice 2")
        click(page, "Remove: Choice 1")
        click(page, "Undo")
        expect(field(page, "A is right")).to_be_checked()
        expect(page.locator("#preview mfrac")).to_be_visible()

        add(page, "Best move in tic-tac-toe")
        page.get_by_text("One fixed position").click()
        for mark in "XO":
            click(page, mark)
            click(page, "Clear these")
        for mark, cell in (("X", "b2"), ("O", "b1")):
            click(page, mark)
            click(page, cell)
        field(page, "To move").select_option("X")
        field(page, "Points").fill("0,1")
        page.get_by_role("checkbox", name="Result").uncheck()
        expect(page.locator("#preview svg[role=img]").first).to_have_accessible_name(
            re.compile("X: b2. O: b1")
        )
        audit(page, "builder")

        add(page, "Essay or proof")
        click(page, "Add a rubric item")
        page.keyboard.type("Steals the strategy")
        field(page, "Rubric item 1: points").fill("9")
        click(page, "Remove this question")
        click(page, "Put back: Essay or proof")
        saved(page)

        # Chromium slows a tab that is behind another, so this one has a window of its own.
        other = browser.new_context(storage_state=context.storage_state()).new_page()
        other.goto(page.url.partition("#")[0])
        page.get_by_role("link", name="Title, dates and rules").click()
        field(page, "Title").fill("Week 1")
        field(page, "Due: day").fill("2130-02-01")
        saved(page)
        field(other, "Title").fill("Another")
        see(other, "This was also changed in another tab")
        click(other, "Take theirs")
        expect(field(other, "Title")).to_have_value("Week 1")
        other.close()

        context.set_offline(True)
        field(page, "Introduction").fill("Typed with no network.")
        see(page, "The server cannot be reached")
        field(page, "Attempts at each part").fill("none")
        context.set_offline(False)
        click(page, "Review and publish")
        expect(field(page, "Attempts at each part")).to_be_focused()
        page.keyboard.press("Control+a")
        page.keyboard.type("2")
        click(page, "Review and publish")
        see(page, "its rubric can give 9 points, but it is marked out of 4")
        see(page, "Which is a half?", "review")
        click(page, "Publish")
        see(page, "“Week 1” is published to 4 students")

        file = values_of(run("assignment", "download", "games", "week-1").stdout)
        choice, game, essay = file["question"]
        assert (file["intro"], file["attempts"], file["due"].hour) == ("Typed with no network.", 2, 23)
        assert (choice["instance"]["choices"], choice["instance"]["answer"]) == (
            ["Two", r"$\frac{1}{2}$"],
            ["A"],
        )
        assert (game["instance"]["board"], game["points"], game["parts"]) == (
            ".o..x....",
            Decimal("0.1"),
            ["move"],
        )
        assert essay["rubric"][0]["text"] == "Steals the strategy"

        page.goto(f"{url}/courses/games/assignments/week-1/questions/choice/key")
        field(page, "A is right").uncheck()
        field(page, "B is right").check()
        expect(page.locator("#form mfrac")).to_be_visible()
        click(page, "Preview the change")
        expect(field(page, "Reason")).to_be_focused()
        page.keyboard.type("Two is not a half")
        audit(page, "correcting-a-key")
        click(page, "Preview the change")
        click(page, "Apply")
        see(page, "Done: Key of “1. Multiple choice” corrected")
    file = values_of(run("assignment", "download", "games", "week-1").stdout)
    assert (file["question"][0]["instance"]["answer"], errors) == (["B"], [])


def test_building_a_timed_quiz_with_a_pool_a_drill_and_several_parts(games, instructor, page):
    errors = watch(page)
    with hosted(games) as url:
        enter(page, url, "prof@example.edu")
        page.goto(f"{url}/courses/games/gallery")
        page.get_by_role("button", name="Question in several parts").click()
        click(page, "Add a part")
        field(page, "Name").last.fill("winner")
        field(page, "Students answer with").last.select_option(label="A choice")
        field(page, "Question").last.fill("Who wins?")
        for number, words in enumerate(("The first player", "The second player"), 1):
            click(page, "Add a choice")
            field(page, f"Choice {number}").fill(words)
        field(page, "Answer").last.fill("A if nim_sum != 0 else B")
        expect(page.locator("#preview")).to_contain_text("The second player")
        audit(page, "builder-parts")
        add(page, "Winning moves in Nim")
        page.get_by_text("Mastery drill").click()
        field(page, "Right answers needed").fill("3")
        add(page, "Short answer")
        page.locator("#outline").get_by_text("Title, dates and rules").click()
        page.get_by_text("Timed quiz and sittings").click()
        field(page, "Time limit").fill("12,5")
        page.get_by_text("Pools").first.click()
        click(page, "Add a pool")
        field(page, "Each student gets").fill("1")
        for number in (1, 3):
            page.locator("#form").get_by_role("checkbox", name=re.compile(rf"^{number}\. ")).check()
        saved(page)
        expect(page.locator("#totals")).to_have_text("3 questions, 8 points")
        audit(page, "builder-pool")
        click(page, "Review and publish")
        see(page, "3 questions, 8 points")
        click(page, "Publish")
        see(page, "published")
    file = values_of(run("assignment", "download", "games", "hw1").stdout)
    assert file["pool"] == [{"id": "pool-1", "pick": 1, "questions": ["parts", "short"]}]
    assert (file["time_limit"], file["question"][1]["mastery"], errors) == (Decimal("12.5"), 3, [])
