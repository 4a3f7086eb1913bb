import re
from datetime import timedelta
from html import unescape

from sqlalchemy import update

from gamegrader.grader.db.models import Credential
from gamegrader.grader.support.times import now
from tests.grader.harness.browsing import link, post, sign_in
from tests.grader.harness.doors import JOSE, QUIZ, QUIZ_FILE, ZOE, exported, run

PAGE = "/courses/games/assignments/quiz"
SCRIPT = "<script>alert(1)</script>"


def test_a_link_works_once_and_looking_does_not_spend_it(quiz):
    path, stranger = link(ZOE), quiz.app.test_client()
    assert stranger.get(path).status_code == 200
    browser = sign_in(quiz, ZOE, path)
    assert "A quiz" in browser.get(path, follow_redirects=True).text
    assert stranger.get(path).status_code == 404
    assert stranger.get(PAGE).status_code == 401
    assert "signed in" in stranger.get(PAGE).text


def test_a_link_expires_and_is_no_api_token(games):
    path, browser = link(ZOE), games.app.test_client()
    assert (
        browser.get("/api/v1/me", headers={"Authorization": f"Bearer {path.split('/')[-1]}"}).status_code
        == 401
    )
    with games.site.write() as db:
        db.execute(update(Credential).values(expires_at=now() - timedelta(seconds=1)))
    assert browser.get(path).status_code == 404


def test_signing_out_ends_a_copied_cookie_too(quiz):
    browser, thief = sign_in(quiz, ZOE), quiz.app.test_client()
    cookie = browser.get_cookie("gamegrader")
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")
    thief.set_cookie("gamegrader", cookie.value)
    assert thief.get(PAGE).status_code == 200
    post(browser, PAGE, "/signout")
    assert thief.get(PAGE).status_code == 401


def test_a_form_needs_its_token_and_works_without_javascript(quiz):
    browser, answer = sign_in(quiz, ZOE), {"answer.value": "7/5"}
    assert browser.post(f"{PAGE}/questions/game", data=answer).status_code == 400
    assert exported()[ZOE] == ""
    assert post(browser, PAGE, f"{PAGE}/questions/game", **answer).location == f"{PAGE}/questions/game"
    quiz.work()
    assert "2 of 20 points" in browser.get(PAGE).text


def test_only_staff_see_other_students(quiz):
    run("staff", "add", "games", "ta@example.edu", "--role", "ta")
    student, ta = sign_in(quiz, JOSE), sign_in(quiz, "ta@example.edu")
    for path in (f"{PAGE}?student={ZOE}", f"{PAGE}/questions/game?student={ZOE}"):
        assert (student.get(path).status_code, ta.get(path).status_code) == (403, 200)
    assert student.get("/courses/games/gradebook").status_code == 403
    assert ZOE in ta.get("/courses/games/gradebook").text and ZOE not in student.get("/courses/games").text
    assert post(ta, "/courses/games", f"{PAGE}/questions/game?student={ZOE}").status_code == 403
    assert ta.get("/courses/other").status_code == 404


def test_text_stays_text(games):
    run("roster", "import", "games", "-", input=f"student_id,name\n{ZOE},{SCRIPT}\n")
    games.publish(f'intro = "{SCRIPT}"\n' + QUIZ_FILE.replace("A quiz", SCRIPT) + f'prompt = "{SCRIPT}"')
    browser = sign_in(games, ZOE)
    post(browser, PAGE, f"{PAGE}/questions/game", **{"answer.value": f'">{SCRIPT}'})
    games.send("game", row="\ud800")
    for path in ("/courses/games", PAGE, f"{PAGE}/questions/game"):
        page = browser.get(path)
        assert "<script>" not in page.text and page.text.count("&lt;script&gt;") >= 2
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")


def test_a_box_gives_back_just_what_was_sent_and_a_choice_can_be_left_open(quiz):
    quiz.answer("game", row="2/5\n3/5")
    browser = sign_in(quiz, ZOE)
    assert ">\n2/5\n3/5</textarea>" in browser.get(f"{PAGE}/questions/game").text
    assert 'name="answer.outcome" value="" checked' in browser.get(f"{PAGE}/questions/nim").text


def test_a_reply_to_an_appeal_that_was_answered_meanwhile_is_given_back(quiz):
    run("staff", "add", "games", "ta@example.edu", "--role", "ta")
    quiz.answer("game", value="1")
    appeal = quiz.post(ZOE, f"{QUIZ}/appeals", json={"question": "game", "part": "value", "text": "Why?"})
    browser = sign_in(quiz, "ta@example.edu")
    assert post(browser, f"{PAGE}/appeals/{appeal['id']}", reply="First.").status_code == 303
    late = post(browser, f"{PAGE}/appeals/{appeal['id']}", reply="Second.")
    assert late.status_code == 409 and "not sent" in late.text and "Second." in late.text


def test_code_scrolls_and_can_be_reached_by_keyboard(games):
    games.publish('intro = "```\\nif a < b:\\n    c\\n```"\n' + QUIZ_FILE)
    assert 'tabindex="0"><pre><code>if a &lt; b:\n    c\n<' in sign_in(games, ZOE).get(PAGE).text


def test_a_page_that_is_opened_while_an_answer_is_marked_asks_for_its_verdict(quiz):
    browser = sign_in(quiz, ZOE)
    quiz.send("game", value="7/5")
    address = re.search(r'id="poll"[^>]* hx-get="(.*?)"', browser.get(f"{PAGE}/questions/game").text)[1]
    quiz.work()
    shown = browser.get(unescape(address)).text
    assert "Correct" in shown and "hx-get" not in shown
