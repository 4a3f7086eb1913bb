"""A student with two tabs, two devices, or a page that was left open."""

import re
from io import BytesIO

import pytest
from playwright.sync_api import expect

from tests.grader.harness.browsing import (
    audit,
    choose_from,
    click,
    enter,
    filled,
    hosted,
    see,
    sign_in,
    watch,
)
from tests.grader.harness.doors import COURSE, DECLARATION, ESSAY, JOSE, PDF, QUIZ, QUIZ_FILE, ZOE, exported

PAGE = "/courses/games/assignments/quiz"
GENERATED = '\n[[question]]\nid = "own"\nproblem = "matrix.solve"\npoints = 2\nparts = ["value"]\n'
PHOTO = {"name": "proof.pdf", "mimeType": "application/pdf", "buffer": PDF}


@pytest.fixture
def quiz(games):
    """With one attempt, so that a lost one shows."""
    text = QUIZ_FILE.replace("attempts = 2", "attempts = 1") + ESSAY + GENERATED
    assert games.publish(text)["status"] == "done"
    return games


class Tab:
    """One question on a page that stays as it was loaded. It has no scripts."""

    def __init__(self, games, question):
        self.browser, self.address = sign_in(games, ZOE), f"{PAGE}/questions/{question}"
        self.form = filled(self.browser.get(self.address).text, f"q-{question}")

    def submit(self, status=303, **fields):
        data = self.form | {name.replace("__", "."): value for name, value in fields.items()}
        response = self.browser.post(self.address, data=data)
        assert response.status_code == status, response.text
        return response


def photo():
    return BytesIO(PDF), "proof.pdf"


def essay(games):
    part = games.part("why", "essay")
    return part["answer"]["text"], len(part["answer"]["files"]), part["attempts_left"]


def based_on(games, question):
    return next(one["based_on"] for one in games.get(ZOE, QUIZ)["questions"] if one["id"] == question)


def call(games, question, status, **body):
    return games.post(ZOE, f"{QUIZ}/questions/{question}/submissions", status, json=body)


def test_an_answer_to_a_question_that_was_since_reissued_costs_nothing(quiz):
    tab, old = Tab(quiz, "own"), based_on(quiz, "own")
    reissue = quiz.adjust("reissue", question="own", student=ZOE)
    shown = tab.submit(409, answer__value="7/5").text
    (new,) = (one for one in quiz.get(ZOE, QUIZ)["questions"] if one["id"] == "own")
    assert "reissued" in shown and "7/5" in shown and new["statement"]["html"] in shown
    assert "reissued" in call(quiz, "own", 409, answers={"value": "7/5"}, based_on=old)["detail"]
    assert (quiz.part("own", "value")["answer"], quiz.part("own", "value")["attempts_left"]) == (None, 1)

    later = Tab(quiz, "own")
    quiz.adjust("undo", action=reissue["action"])
    later.submit(409, answer__value="1")
    tab.submit(answer__value="7/5")


@pytest.mark.parametrize("photo_first", [False, True])
def test_text_from_a_laptop_and_a_photo_from_a_phone_are_one_attempt(quiz, photo_first):
    laptop, phone = Tab(quiz, "why"), Tab(quiz, "why")
    steps = [lambda: laptop.submit(answer__essay="Steal it."), lambda: phone.submit(upload__essay=photo())]
    for step in reversed(steps) if photo_first else steps:
        step()
    assert essay(quiz) == ("Steal it.", 1, 0)
    item = quiz.post("ta", f"{QUIZ}/marking/next")["item"]
    assert (item["answer"], len(item["files"])) == ("Steal it.", 1)
    quiz.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"]})
    assert exported()[ZOE] == "3"


def test_files_cannot_change_for_free_once_the_answer_is_marked(quiz):
    Tab(quiz, "why").submit(answer__essay="Steal it.")
    item = quiz.post("ta", f"{QUIZ}/marking/next")["item"]
    quiz.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"]})
    Tab(quiz, "why").submit(upload__essay=photo())
    assert quiz.part("why", "essay")["answer"]["handling"] == "no-attempts"


def test_two_versions_of_an_essay_are_both_shown_before_one_replaces_the_other(quiz):
    quiz.adjust("extend", student=ZOE, attempts=1)
    laptop, phone, old = Tab(quiz, "why"), Tab(quiz, "why"), based_on(quiz, "why")
    phone.submit(answer__essay="From the <phone>.", upload__essay=photo())
    refused = call(quiz, "why", 409, answers={"essay": "From a script."}, based_on=old)
    assert refused["sent_elsewhere"]["essay"]["text"] == "From the <phone>."
    assert refused["based_on"] == based_on(quiz, "why")

    shown = laptop.submit(409, answer__essay="From the laptop.").text
    assert "From the &lt;phone&gt;." in shown and "From the laptop." in shown
    assert essay(quiz) == ("From the <phone>.", 1, 1)
    laptop.form, receipt = filled(shown), int(refused["based_on"].split(".")[1])
    laptop.submit(409, replaces=receipt - 1)
    laptop.submit(replaces=receipt)
    assert essay(quiz) == ("From the laptop.", 1, 0)


def test_a_stale_page_sends_only_what_was_changed_on_it(games):
    games.publish(QUIZ_FILE + DECLARATION)
    games.send("honour", accept="yes", group=JOSE)
    games.send("game", value="1")
    declaring, playing = Tab(games, "honour"), Tab(games, "game")
    games.send("honour", group="none")
    games.send("game", value="7/5")
    declaring.submit()
    playing.submit(answer__row="2/5, 3/5")
    assert games.part("honour", "group")["answer"]["text"] == "none"
    assert games.part("game", "value")["answer"]["text"] == "7/5"
    assert games.part("game", "row")["answer"]["text"] == "2/5, 3/5"


def test_the_only_file_of_an_answer_can_be_withdrawn(quiz):
    digest = quiz.post(ZOE, f"{COURSE}/uploads", data=PDF)["digest"]
    for withdraw in (
        lambda: Tab(quiz, "why").submit(remove__essay=digest),
        lambda: call(quiz, "why", 202, files={"essay": []}),
    ):
        call(quiz, "why", 202, files={"essay": [digest]})
        withdraw()
        assert essay(quiz)[:2] == ("", 0) and quiz.part("why", "essay")["answer"]["status"] == "blank"
        assert quiz.post("ta", f"{QUIZ}/marking/next")["item"] is None
    Tab(quiz, "why").submit(answer__essay="Steal it.")
    assert essay(quiz) == ("Steal it.", 0, 0)


def opened(browser, url):
    page = browser.new_page()
    errors = watch(page)
    enter(page, url, ZOE)
    page.goto(f"{url}{PAGE}/questions/why")
    return page, page.locator("#q-why"), errors


def submit(section, name="Submit"):
    section.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_two_devices_in_a_browser(quiz, browser):
    quiz.adjust("extend", student=ZOE, attempts=2, question="why")
    with hosted(quiz) as url:
        (laptop, on_laptop, errors), (phone, on_phone, more_errors) = (
            opened(browser, url),
            opened(browser, url),
        )
        on_phone.locator("[type=file]").set_input_files(PHOTO)
        expect(on_phone).to_contain_text("Draft saved")
        phone.reload()
        expect(on_phone).to_contain_text("New file 1")
        on_laptop.locator("textarea").fill("Steal it.")
        submit(on_laptop)
        expect(on_laptop).to_contain_text("With staff")
        submit(on_phone)
        expect(on_phone.locator("textarea")).to_have_value("Steal it.")
        expect(on_phone).to_contain_text("File 1")
        expect(on_phone).not_to_contain_text(re.compile("Draft saved|New file"))
        assert essay(quiz) == ("Steal it.", 1, 2)

        # A draft that is older than the work which the server holds, even after a reload.
        on_laptop.locator("textarea").fill("Steal it, says the laptop.")
        expect(on_laptop).to_contain_text("Draft saved")
        on_phone.locator("textarea").fill("Steal it, says the phone.")
        expect(on_phone.locator(".draft-conflict")).to_contain_text("says the laptop")
        audit(phone, "draft-conflict")
        submit(on_phone)
        expect(on_phone).to_contain_text("1 attempt left")
        laptop.reload()
        expect(on_laptop.locator("textarea")).to_have_value("Steal it, says the laptop.")
        expect(on_laptop.locator(".draft-conflict")).to_contain_text("says the phone")
        submit(on_laptop)
        expect(on_laptop.locator(".conflict")).to_contain_text("Steal it, says the phone.")
        audit(laptop, "conflict")
        with laptop.expect_navigation():
            submit(on_laptop, "Replace it with this answer")
        assert essay(quiz) == ("Steal it, says the laptop.", 1, 0)
        on_laptop.get_by_label("Remove file 1").check()
        submit(on_laptop)
        expect(on_laptop).not_to_contain_text("File 1")

        # Leaving at once saves the draft, and the other device can take it or leave it.
        phone.goto(f"{url}{PAGE}/questions/own")
        click(laptop, "Next")
        mine, theirs = (page.locator("[name='answer.value']") for page in (laptop, phone))
        mine.fill("1")
        click(laptop, "A quiz")
        see(laptop, "Draft, not submitted")
        theirs.fill("2")
        click(phone, "Use the other")
        expect(theirs).to_have_value("1")

        quiz.adjust("reissue", question="own", student=ZOE)
        submit(phone)
        expect(phone.locator(".conflict")).to_contain_text("reissued")
        audit(phone, "reissued")
        click(phone, "Answer the new question")
        expect(theirs).to_have_value("")

        phone.route("**/draft", lambda route: route.abort())
        theirs.fill("3")
        see(phone, "kept in this browser")
        asked = []
        phone.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
        with phone.expect_navigation():
            choose_from(phone, "Your account", "Sign out")
        assert "could not be saved" in asked[0]
        assert phone.evaluate("localStorage.length") == 0
    assert errors == more_errors == []


def test_an_empty_box_erases_no_text(quiz):
    Tab(quiz, "why").submit(answer__essay="Steal it.")
    Tab(quiz, "why").submit(answer__essay="", upload__essay=photo())
    assert essay(quiz) == ("Steal it.", 1, 0)
    (digest,) = quiz.part("why", "essay")["answer"]["files"]
    Tab(quiz, "why").submit(answer__essay="", remove__essay=digest)
    assert essay(quiz) == ("Steal it.", 0, 0)


def test_a_photo_can_follow_after_new_text_was_refused(quiz):
    Tab(quiz, "why").submit(answer__essay="See the photo")
    Tab(quiz, "why").submit(answer__essay="See the photo.")
    assert "Staff will read your earlier answer" in sign_in(quiz, ZOE).get(f"{PAGE}/questions/why").text
    Tab(quiz, "why").submit(upload__essay=photo())
    item = quiz.post("ta", f"{QUIZ}/marking/next")["item"]
    assert (item["answer"], len(item["files"])) == ("See the photo", 1)


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_an_unsent_essay_outlasts_a_reissue(quiz, browser):
    with hosted(quiz) as url:
        _, why, errors = opened(browser, url)
        why.locator("textarea").fill("A long essay")
        why.locator("[type=file]").set_input_files(PHOTO)
        expect(why).to_contain_text("Draft saved")
        quiz.adjust("reissue", student=ZOE)
        submit(why)
        why.get_by_role("link", name="Answer the new question").click()
        expect(why).to_contain_text("New file 1")
        submit(why)
        expect(why).to_contain_text("File 1")
    assert essay(quiz) == ("A long essay", 1, 0) and errors == []


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_leaving_waits_for_a_file_and_unsent_text_never_hides_newer_work(quiz, browser):
    with hosted(quiz) as url:
        page, why, errors = opened(browser, url)
        held = []
        # A route does not catch the save that is sent as the page closes.
        page.evaluate("addEventListener('visibilitychange', event => event.stopPropagation(), true)")
        page.route("**/draft/files/*", lambda route: held.append(route))
        page.route("**/draft", lambda route: route.abort())
        why.locator("textarea").fill("Half")
        why.locator("[type=file]").set_input_files(PHOTO)
        click(page, "Next")
        assert page.url.endswith("/why")
        with page.expect_navigation():
            held[0].continue_()
        quiz.send("why", essay="Half, and the rest")
        click(page, "Previous")
        expect(why.locator(".draft-conflict")).to_contain_text("an older draft")
        expect(why.locator("textarea")).to_have_value("Half, and the rest")
        expect(why).to_contain_text("New file 1")
    assert errors == []
