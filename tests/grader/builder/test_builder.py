"""The forms that write an assignment's file."""

import html
import io
import re
import tomllib

import pytest
from playwright.sync_api import expect

from tests.grader.harness.browsing import click, enter, fill, hosted, post, see, sign_in, watch
from tests.grader.harness.doors import CHOICE, ESSAY, QUIZ, QUIZ_FILE, ZOE, run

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


def hidden(page, name):
    return re.search(rf'name="{name}" value="(.*?)"', page.text)[1]


def box(page, name):
    return html.unescape(re.search(rf'(?s) name="{name}"[^>]*>\n(.*?)</textarea', page.text)[1])


def publish_draft(games, browser, draft, **fields):
    """The page that publishing ends on."""
    preview = post(browser, draft, form="publish", **fields).location
    games.work()
    job = post(browser, preview).location
    games.work()
    return browser.get(job).text


@on_sqlite
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r'"$\frac{1}{2}$"', r"$\frac{1}{2}$"),
        (r'"$2 \times 3$"', r"$2 \times 3$"),
        (r'"$\beta$ or $\alpha$"', r"$\beta$ or $\alpha$"),
        (r'"$a \neq \rho$, $\epsilon$"', r"$a \neq \rho$, $\epsilon$"),
        (r'"$\{1\} \\ \underline{x}$"', r"$\{1\} \\ \underline{x}$"),
        (r'"$\\frac{1}{2}$"', r"$\frac{1}{2}$"),
        (r"'$\frac{1}{2}$'", r"$\frac{1}{2}$"),
        (r'"\"$\theta$\""', r'"$\theta$"'),
        (r'"$x$\ne = 1\n\ttab"', "$x$\ne = 1\n\ttab"),
    ],
)
def test_latex_in_a_choice_is_kept_as_typed(instructor, typed, meant):
    address = post(instructor, GALLERY, problem="general.choice").location
    choices = f'[{typed}, "A second choice, long enough for a box of several lines"]'
    assert post(instructor, address, form="save", **{"instance.choices": choices}).status_code == 303
    again = box(instructor.get(address), "instance.choices").replace("second", "later")
    assert post(instructor, address, form="save", **{"instance.choices": again}).status_code == 303
    assert saved(instructor, address)["question"][0]["instance"]["choices"][0] == meant


@on_sqlite
def test_a_file_whose_latex_would_lose_a_backslash_is_refused(instructor):
    text = QUIZ_FILE + CHOICE.replace("First", r"$\frac12$")
    refused = run("assignment", "check", "-", input=text, status=1).stderr
    assert r"line 28: in double quotes, \frac loses its backslash" in refused
    address = post(instructor, GALLERY, problem="go.score").location.partition("/questions")[0]
    page = post(instructor, f"{address}/toml", source=text)
    assert "loses its backslash" in page.text and box(page, "source") == text


def test_a_second_tab_is_shown_the_difference_and_then_keeps_both_edits(instructor):
    upload = (io.BytesIO((QUIZ_FILE + ESSAY).encode()), "quiz.toml")
    draft = post(instructor, GALLERY, form="file", file=upload).location
    essay, opened = f"{draft}/questions/3", hidden(instructor.get(draft), "opened")
    assert post(instructor, draft, opened=opened, form="remove 0", title="Retitled").status_code == 303
    typing = {"opened": opened, "form": "save", "instance.text": "Long words.", "points": "5"}
    form_page = f"{draft}/toml"
    refused = post(instructor, form_page, essay, **typing)
    assert refused.status_code == 409 and "Long words." in refused.text and "+title = " in refused.text
    assert saved(instructor, draft)["question"][2]["instance"]["text"] == "Why?"
    assert post(instructor, form_page, essay, seen=hidden(refused, "seen"), **typing).status_code == 303
    both = saved(instructor, draft)
    assert [one["id"] for one in both["question"]] == ["binary", "game", "why"]
    assert (both["title"], both["question"][2]["instance"]["text"]) == ("Retitled", "Long words.")
    assert post(instructor, form_page, opened=opened, form="delete").status_code == 409


def test_a_draft_that_a_colleague_has_overtaken_is_refused_and_then_updated(games, instructor):
    games.publish(QUIZ_FILE + CHOICE)
    draft = post(instructor, GALLERY, edit="quiz").location
    post(instructor, f"{draft}/questions/3", form="save", **{"instance.text": "Who wins at Hex?"})
    games.publish(QUIZ_FILE.replace("attempts = 2", "attempts = 4") + ESSAY + CHOICE)
    games.adjust("correct-key", question="mc", key={"answer": "A"})
    refused = post(instructor, draft, form="publish", title="Mine")
    assert refused.status_code == 409 and saved(instructor, draft)["title"] == "Mine"
    assert all(line in refused.text for line in ("attempts: 4 → 2", "why: removed", "answer: [A] → [B]"))
    post(instructor, draft, form=re.search(r'value="(catch-up \w+)"', refused.text)[1])
    assert re.findall(r"<li>(.*?)</li>", publish_draft(games, instructor, draft)) == [
        "title: A quiz → Mine",
        "mc.instance.text: Who wins Hex? → Who wins at Hex?",
    ]
    assert "title: Mine → Again" in publish_draft(games, instructor, draft, title="Again")


@on_sqlite
def test_a_preview_is_not_published_once_the_assignment_or_its_image_has_changed(games, instructor, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("First.")
    run("file", "add", "games", notes)
    games.publish('intro = "[Notes](notes.txt)"\n' + QUIZ_FILE + CHOICE)
    notes.write_text("Second.")
    for meanwhile, said in (
        (lambda: games.adjust("correct-key", question="mc", key={"answer": "A"}), "has changed since"),
        (lambda: run("file", "add", "games", notes), "has been replaced since the preview"),
    ):
        preview = post(
            instructor, post(instructor, GALLERY, edit="quiz").location, form="publish", title="New"
        )
        games.work()
        meanwhile()
        job = post(instructor, preview.location).location
        games.work()
        assert said in instructor.get(job).text and games.get(ZOE, QUIZ)["title"] == "A quiz"
    draft = post(instructor, GALLERY, edit="quiz").location
    assert "notes.txt: a new file of that name" in publish_draft(games, instructor, draft)


@on_sqlite
def test_a_new_draft_does_not_replace_what_was_published_under_its_slug_meanwhile(games, instructor):
    draft = post(instructor, GALLERY, problem="go.score").location.partition("/questions")[0]
    games.publish(QUIZ_FILE.replace('"quiz"', '"hw1"'))
    assert post(instructor, draft, form="publish").status_code == 409


@on_sqlite
def test_typing_is_given_back_when_its_form_cannot_be_shown_again(instructor):
    address = post(instructor, GALLERY, problem="general.essay").location
    typing = {
        "opened": hidden(instructor.get(address), "opened"),
        "form": "save",
        "instance.text": "<Long> words",
    }
    signed_out = instructor.post(address, data=typing)
    post(instructor, f"{address.partition('/questions')[0]}/toml", form="delete")
    deleted = post(instructor, GALLERY, address, **typing)
    assert (signed_out.status_code, deleted.status_code) == (400, 404)
    assert all("&lt;Long&gt; words" in page.text for page in (signed_out, deleted))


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
    draft = post(instructor, GALLERY, form="file", file=(io.BytesIO(FEW.encode()), "few.toml")).location

    def previewed(student, place):
        page = post(instructor, f"{draft}/questions/{place}", student=student)
        games.work()
        shown = instructor.get(re.search(r'href="(.*?/jobs/\d+)"', page.text)[1]).text
        return re.search(r'(?s)<div class="statement">(.*?)</div>\n<div class="part">', shown)[1]

    def issued(student):
        return [one["statement"]["html"] for one in games.get("ta", f"{QUIZ}?student={student}")["questions"]]

    before = [[previewed(student, place) for place in range(3)] for student in students]
    games.publish(FEW)
    assert before == list(map(issued, students))
    games.adjust("reissue", student="s0")
    assert [previewed("s0", place) for place in range(3)] == issued("s0") != before[0]


@on_sqlite
def test_editing_a_published_assignment_in_two_tabs(games, instructor, browser):
    games.publish(QUIZ_FILE + CHOICE)
    context = browser.new_context()
    page, other = context.new_page(), context.new_page()
    errors = watch(page)
    with hosted(games) as url:
        enter(page, url, "prof@example.edu")
        page.goto(f"{url}/courses/games/assignments/quiz/overview")
        click(page, "Edit as a draft")
        other.goto(page.url)
        fill(page, intro="Typed, and not saved by hand.")
        click(page, "Add a question")
        page.get_by_role("button", name="general.choice").click()
        fill(page, instance__choices=r'["$\frac{1}{2}$", "$2 \times \beta$"]', points="many")
        click(page, "Save")
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Back to the draft").click(no_wait_after=True)
        fill(page, points="1")
        expect(page.locator("#preview mfrac")).to_be_visible()
        see(page, "2×β", "latex-choices")
        click(page, "Save")
        expect(page.locator("#intro")).to_have_value("Typed, and not saved by hand.")

        fill(other, title="From the other tab")
        click(other, "Save")
        see(other, "Nothing was saved", "draft-saved-elsewhere")
        click(other, "Save")
        run(
            "adjust", "correct-key", "games", "quiz", "mc", "--set", "answer=A", "--reason", "A slip", "--yes"
        )
        click(other, "Preview publishing")
        see(other, "mc.instance.answer: [A] → [B]", "draft-out-of-date")
        click(other, "Update this draft")
        click(other, "Preview publishing")
        see(other, r"choice.instance.choices: none → [$\frac{1}{2}$, $2 \times \beta$]", "republishing")
        click(other, "Publish")
        click(other, "Open the assignment")
        click(other, "Withdraw the assignment")
        see(other, "Students do not see it", "withdrawn")
        click(other, "Restore the assignment")
    view = games.get(ZOE, QUIZ)
    assert (view["title"], view["intro"]["text"]) == ("From the other tab", "Typed, and not saved by hand.")
    assert errors == []
