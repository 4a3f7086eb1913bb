"""The forms that write an assignment's file."""

import html
import io
import re
import tomllib

import pytest

from .browsing import post, sign_in
from .doors import CHOICE, QUIZ_FILE, run

GALLERY = "/courses/games/gallery"
QUESTION = '[[question]]\nid = "{}"\nproblem = "go.score"\npoints = 1'
on_sqlite = pytest.mark.parametrize("mode", ["default"], indirect=True)


@pytest.fixture
def instructor(games):
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    return sign_in(games, "prof@example.edu")


def saved(browser, address):
    return tomllib.loads(browser.get(f"{address.partition('/questions')[0]}/toml?download").text)


@on_sqlite
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_last_question_of_a_file_with_no_last_line_end_can_be_moved(instructor, end):
    source = "\n".join(['slug = "a"', 'title = "A"', *map(QUESTION.format, "xy")]).replace("\n", end)
    address = post(instructor, GALLERY, form="file", file=(io.BytesIO(source.encode()), "a.toml")).location
    assert post(instructor, address, form="up 1").status_code == 303
    assert [question["id"] for question in saved(instructor, address)["question"]] == ["y", "x"]


@on_sqlite
def test_a_second_draft_would_not_replace_the_first(instructor):
    addresses = [post(instructor, GALLERY, problem="go.score").location for _ in range(2)]
    assert [saved(instructor, address)["slug"] for address in addresses] == ["hw1", "hw2"]


@on_sqlite
def test_text_needs_no_quotes_and_long_values_have_room(instructor):
    address = post(instructor, GALLERY, problem="general.short").location
    assert post(instructor, address, form="save", **{"instance.answer": "1/4"}).status_code == 303
    assert saved(instructor, address)["question"][0]["instance"]["answer"] == "1/4"
    refused = post(instructor, address, form="save", attempts="many")
    assert refused.status_code == 422 and re.search(r'id="fault-attempts"[^>]*><p', refused.text)

    address = post(instructor, GALLERY, problem="general.essay").location
    rubric = '[{ id = "a", text = "Steals", points = 3 },\r\n{ id = "b", text = "No draw", points = 1 }]'
    assert post(instructor, address, form="save", rubric=rubric).status_code == 303
    boxes = dict(re.findall(r'(?s)<textarea[^>]* name="([\w.]+)"[^>]*>(.*?)<', instructor.get(address).text))
    assert "instance.answer" in boxes
    assert html.unescape(boxes["rubric"]).splitlines()[3] == '  { id = "b", text = "No draw", points = 1 },'


@on_sqlite
def test_a_key_is_corrected_as_its_help_shows(games, instructor):
    games.publish(QUIZ_FILE + CHOICE)
    address = "/courses/games/assignments/quiz/actions/correct-key"
    example = re.search(r"such as (\{.*?\})", html.unescape(instructor.get(address).text))[1]
    job = post(instructor, address, question="mc", key=example.replace("B", "A"), reason="r").location
    games.work()
    assert "answer A" in instructor.get(job).text
    for broken in ('{"answer": null}', "{answer"):
        assert post(instructor, address, question="mc", key=broken, reason="r").status_code == 422


def test_an_id_that_no_column_holds_is_not_found(instructor):
    assert post(instructor, f"{GALLERY}?draft={-(10**20)}", problem="go.score").status_code == 404
