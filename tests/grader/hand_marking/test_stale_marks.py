"""A mark says which mark it replaces, and only a form that the marker filled in is saved."""

import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from threading import Barrier

import pytest
from playwright.sync_api import expect

from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Kind, QuestionPolicy, RubricItem, Ruling
from tests.grader.hand_marking.test_hand_marking import EXPLAIN, give, take
from tests.grader.harness.browsing import click, enter, fill, hosted, post, see, sign_in, watch
from tests.grader.harness.doors import ESSAY, JOSE, QUIZ, QUIZ_FILE, ZOE, exported, run

TA = "ta@example.edu"
QUEUE = "/courses/games/assignments/quiz/marking"
in_default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)


@pytest.fixture
def essay(games):
    games.publish(QUIZ_FILE + EXPLAIN + ESSAY)
    run("staff", "add", "games", TA, "--role", "ta")
    games.answer("why", essay="Steal it.")
    return games


def marks_on_record(games):
    return run("grades", "history", "games", "quiz", ZOE).stdout.count("marked by ")


@pytest.mark.parametrize("colleague", ["instructor", "ta"], ids=["own tokens", "one token"])
def test_a_marker_whose_hold_lapsed_is_shown_the_colleagues_mark(clock, essay, colleague):
    item = take(essay)
    clock("2030-01-01 00:31+00:00")
    theirs = give(essay, take(essay, colleague), colleague, items=["steal"], comment="Good.")
    refusal = give(essay, item, status=409, points=1)
    assert "gave 3" in refusal["detail"] and "Good." in refusal["detail"]
    assert (refusal["mark"], exported()[ZOE]) == (theirs, "3")
    give(essay, item, points=1, replaces=theirs["id"])
    assert exported()[ZOE] == "1"


def test_the_command_replaces_a_colleagues_mark_only_when_it_names_it(clock, essay):
    run("marking", "next", "games", "quiz")
    clock("2030-01-01 00:31+00:00")
    theirs = give(essay, take(essay), items=["steal"], points=0.5)
    command = "marking", "give", "games", 1, "--points", "1"
    assert f"--replaces {theirs['id']}" in run(*command, status=1).stderr
    assert "+0.5" in run("marking", "show", "games", 1).stdout and exported()[ZOE] == "3.5"
    run(*command, "--replaces", theirs["id"])
    assert exported()[ZOE] == "1"


def test_a_marker_corrects_their_own_mark_and_a_repeat_is_stored_once(essay):
    item = take(essay)
    for points in (1, 2, 2):
        give(essay, item, points=points)
    give(essay, item, status=409, points=3, replaces=0)
    assert (exported()[ZOE], marks_on_record(essay)) == ("2", 2)


def test_of_several_who_replace_one_mark_at_once_only_one_does(essay):
    item = take(essay)
    first, start = give(essay, item, points=0)["id"], Barrier(4)

    def replace(points):
        start.wait()
        return essay.app.test_client().post(
            f"/api/v1/marking/{item['id']}",
            headers={"Authorization": f"Bearer {essay.token('ta')}"},
            json={"points": points, "replaces": first},
        )

    with ThreadPoolExecutor(4) as pool:
        assert sorted(one.status_code for one in pool.map(replace, range(1, 5))) == [200, 409, 409, 409]
    assert marks_on_record(essay) == 2


def test_putting_back_from_an_old_page_leaves_a_colleagues_hold(clock, essay):
    browser = sign_in(essay, TA)
    address = post(browser, QUEUE, question="why").location
    clock("2030-01-01 00:31+00:00")
    take(essay, "instructor")
    assert post(browser, address, form="release").status_code == 303
    assert take(essay) is None


@pytest.mark.parametrize(("question", "part", "start"), [("why", "essay", "0"), ("game", "explain", "2")])
def test_an_untouched_form_saves_nothing(essay, question, part, start):
    essay.answer(question, JOSE, **{part: "Because."})
    item = essay.get("ta", f"{QUIZ}/marking?question={question}")["items"][-1]
    browser, address = sign_in(essay, TA), f"{QUEUE}/{item['id']}"
    refused = post(browser, address, comment="Hm.")
    assert (refused.status_code, "Hm." in refused.text, exported()[JOSE]) == (422, True, "awaiting staff")
    assert post(browser, address, none="on").status_code == 303
    assert exported()[JOSE] == start
    assert re.search(r'name="none"\s+checked', browser.get(address).text)


@in_default_mode
def test_a_second_enter_does_not_mark_the_next_answer(essay, page):
    essay.answer("why", JOSE, essay="No idea.")
    with hosted(essay) as url:
        enter(page, url, TA)
        page.goto(url + QUEUE)
        click(page, "Start marking")
        expect(page.locator("#marking")).to_be_focused()
        page.keyboard.press("1")
        page.keyboard.press("Enter")
        see(page, "No idea.")
        expect(page.locator("#marking")).to_be_focused()
        page.keyboard.press("Enter")
        see(page, "Nothing was saved", "untouched-mark")
        assert (exported()[ZOE], exported()[JOSE]) == ("3", "awaiting staff")
        page.keyboard.press("0")
        page.keyboard.press("Enter")
        see(page, "Nothing more awaits")
    assert exported()[JOSE] == "0"


@in_default_mode
def test_a_reopened_mark_keeps_its_extra_points(essay, page):
    item = take(essay)
    give(essay, item, items=["steal"], points=0.125)
    with hosted(essay) as url:
        enter(page, url, TA)
        page.goto(f"{url}{QUEUE}/{item['id']}")
        fill(page, comment="Nice.")
        click(page, "Save and next")
        see(page, "Nothing more awaits")
    mark = essay.get("ta", f"/api/v1/marking/{item['id']}")["mark"]
    assert (exported()[ZOE], mark["extra_points"], mark["comment"]) == ("3.13", 0.125, "Nice.")


@in_default_mode
def test_a_second_tab_shows_both_marks_and_replaces_only_when_told(essay, browser):
    context = browser.new_context()
    first, second = context.new_page(), context.new_page()
    errors = watch(second)
    with hosted(essay) as url:
        enter(first, url, TA)
        for tab in (first, second):
            tab.goto(f"{url}{QUEUE}/1")
        first.get_by_role("checkbox", name="Steals the strategy").check()
        fill(first, comment="From the first tab.")
        click(first, "Save and next")
        see(first, "Nothing more awaits")
        fill(second, points="1", comment="From the second tab.")
        for _ in range(2):
            with second.expect_navigation():
                second.get_by_label("More points").press("Enter")
            assert exported()[ZOE] == "3"
        see(second, "From the first tab.", "stale-mark")
        expect(second.get_by_label("Comment for the student")).to_have_value("From the second tab.")
        second.get_by_label("Replace that mark with mine").check()
        click(second, "Save and next")
        see(second, "Nothing more awaits")
    assert (exported()[ZOE], errors) == ("1", [])


def test_an_edit_of_a_rubric_item_changes_only_the_fields_that_it_has():
    published = {"essay": {"items": [{"id": "steal", "text": "Steals", "points": "3"}]}}
    question = QuestionPolicy(
        1, {"essay": Fraction(5)}, 1, {}, Fraction(0), False, False, False, published, {}
    )

    def items(*edits):
        rulings = [Ruling(1, Kind.RUBRIC_ITEM, 1, "essay", None, None, None, edit) for edit in edits]
        return rules.rubric(question, "essay", rulings).items

    reworded, dearer = {"id": "steal", "text": "Copies"}, {"id": "steal", "points": "4"}
    assert items(dearer, reworded) == {"steal": RubricItem("Copies", 4)}
    assert items(reworded, {"id": "gone", "points": "1"}) == {"steal": RubricItem("Copies", 3)}
