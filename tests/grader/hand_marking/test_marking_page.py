"""The marker's page: moving through the answers, typed points, and the rubric edited in place."""

import pytest

from tests.grader.harness.browsing import filled, post, sign_in, words_of
from tests.grader.harness.doors import (
    ANN,
    COURSE,
    ESSAY,
    JOSE,
    PDF,
    QUIZ,
    QUIZ_FILE,
    SOREN,
    ZOE,
    exported,
    run,
)

QUEUE = "/courses/games/assignments/quiz/marking"
TA, OTHER = "ta@example.edu", "other@example.edu"


@pytest.fixture
def ta(games):
    games.publish(QUIZ_FILE + ESSAY)
    for email in (TA, OTHER):
        run("staff", "add", "games", email, "--role", "ta")
    for student, essay in ((ZOE, "Steal it."), (JOSE, "No idea."), (ANN, "Steal it."), (SOREN, "Pair off.")):
        games.answer("why", student, essay=essay)
    return sign_in(games, TA)


def start(browser):
    return post(browser, QUEUE, question="why").location


def send(browser, address, **fields):
    form = filled(browser.get(address).text)
    return browser.post(address, data=form | {name.replace("__", "."): text for name, text in fields.items()})


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_points_are_taken_as_people_type_them(games, ta):
    address = start(ta)
    for typed, shown, kept in (
        ("1/2", "0.5", "0.5"),
        ("50%", "2.5", "2.5"),
        ("1,5", "1.5", "1.5"),
        ("1/3", "0.33", "1/3"),
    ):
        assert post(ta, address, f"{address}/total", points=typed).text == shown
        assert send(ta, address, points=typed).status_code == 303
        assert (exported()[ZOE], exported()[ANN], filled(ta.get(address).text)["points"]) == (
            shown,
            shown,
            kept,
        )
    for typed in ("lots", "120%", "1/0"):
        assert send(ta, address, points=typed).status_code == 422
    assert exported()[ZOE] == "0.33"


def test_skipping_and_starting_again_strand_nothing(games, ta):
    first = start(ta)
    assert "2 identical answers" in ta.get(first).text and start(ta) == first
    second = send(ta, first, form="skip").location
    assert "No idea." in ta.get(second).text and f'href="{first}"' in ta.get(second).text
    assert start(sign_in(games, OTHER)) == first


def test_an_answer_that_a_colleague_left_can_be_taken_over(games, ta):
    other = sign_in(games, OTHER)
    left = start(other)
    stale = filled(other.get(left).text)
    assert (
        f"With {OTHER}" in words_of(ta.get(f"{QUEUE}/questions/why")) and "takes it over" in ta.get(left).text
    )
    assert send(ta, left, points="4").status_code == 303
    assert other.post(left, data=stale | {"points": "1"}).status_code == 409 and exported()[ZOE] == "4"


def test_what_a_withdrawn_marker_held_is_free_at_once(games, ta):
    left = start(sign_in(games, OTHER))
    run("staff", "remove", "games", OTHER)
    assert start(ta) == left


def test_a_rubric_item_is_added_and_changed_without_losing_the_mark_in_hand(games, ta):
    address = start(ta)
    for _ in range(2):
        added = send(ta, address, edit="", text__="Née Nash", points__="1,5", comment="Half typed")
    form, added_id = filled(added.text), games.get("ta", "/api/v1/marking/1")["rubric"][-1]["id"]
    assert (form["items"], form["comment"]) == (added_id, "Half typed") and added.text.count(
        'name="items"'
    ) == 4
    ta.post(address, data=form)
    assert exported()[ZOE] == "1.5" and "This changes 1 mark already given" in ta.get(address).text
    send(ta, address, **{"edit": added_id, f"points.{added_id}": "40%"})
    assert exported()[ZOE] == "2"
    refused = send(ta, address, edit="", text__="Too dear", points__="9")
    assert refused.status_code == 422 and filled(refused.text)["text."] == "Too dear"


def test_adding_an_item_changes_no_mark_that_was_given(games, ta):
    address = start(ta)
    ta.post(address, data=filled(send(ta, address, edit="", text__="Хорошо", points__="2").text))
    assert send(ta, address, edit="", text__="Хорошо", points__="1").status_code == 422
    assert exported()[ZOE] == "2"
    games.adjust("undo", action=1)
    send(ta, address, edit="", text__="Отлично", points__="5")
    assert exported()[ZOE] == "0"


def test_a_comment_is_offered_again_and_hidden_names_stay_hidden(games, ta):
    following = send(ta, start(ta), points="1", comment="Say why.").location
    assert '<option value="Say why.">' in ta.get(following).text
    assert "Zoë" in ta.get(f"{QUEUE}/questions/why?search=zoe").text
    games.publish("hide_names = true\n" + QUIZ_FILE + ESSAY)
    listed = words_of(ta.get(f"{QUEUE}/questions/why?search=zoe"))
    assert "Zoë" not in listed and "3 answers" in listed and JOSE not in ta.get(following).text


def test_only_a_pdf_can_be_framed_and_only_by_staff(games, ta):
    digest = games.post(ZOE, f"{COURSE}/uploads", data=PDF)["digest"]
    games.post(ZOE, f"{QUIZ}/questions/why/submissions", json={"files": {"essay": [digest]}})
    shown = ta.get(address := f"/courses/games/files/{digest}/view")
    assert (shown.mimetype, shown.headers["Content-Security-Policy"]) == (
        "application/pdf",
        "frame-ancestors 'self'",
    )
    assert sign_in(games, ZOE).get(address).status_code == 403
    svg = games.post("instructor", f"{COURSE}/files?name=a.svg", data=b"<svg/>")["digest"]
    assert ta.get(f"/courses/games/files/{svg}/view").status_code == 404
