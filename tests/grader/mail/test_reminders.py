"""Reminders, sent to a real SMTP server."""

import pytest

from gamegrader.grader.mail import outbox
from gamegrader.grader.worker import sweeper
from tests.grader.harness.browsing import post, sign_in, words_of
from tests.grader.harness.doors import ANN, CHOICE, COURSE, ESSAY, JOSE, QUIZ, SOREN, ZOE, run
from tests.grader.harness.mail_server import relay

HEAD = 'slug = "quiz"\ntitle = "A quiz"\ndue = 2030-01-10T12:00:00\n'

default_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)


@pytest.fixture
def inbox(games):
    with relay(games) as received:
        yield received


@pytest.fixture
def sent_by(games, clock, inbox):
    """By student id, the subjects of the new emails."""

    def sweep(time, meanwhile=lambda: None):
        clock(time)
        inbox.clear()
        outbox.queue_reminders(games.site)
        meanwhile()
        sweeper.sweep(games.site)
        games.work()
        assert len(set(inbox.recipients)) == len(inbox)
        return {message.recipient[1:8]: message["Subject"].removeprefix("games: ") for message in inbox}

    return sweep


def test_those_who_have_not_finished_are_reminded_once_before_their_own_due_time(games, sent_by, inbox):
    games.publish(HEAD + CHOICE + ESSAY.replace("points = 5", "points = 5\nbonus = true"))
    games.answer("mc", ZOE, answer="A")
    games.adjust("extend", student=ANN, due="2030-01-20 12:00")
    games.adjust("excuse", student=SOREN)
    assert sent_by("2030-01-09 11:00") == {}
    assert sent_by("2030-01-09 13:00") == {JOSE: "A quiz is due soon"}
    assert "not finished 1 of" in inbox[0].get_content()
    assert inbox.links(inbox[0].recipient) == ["/courses/games/assignments/quiz"]
    assert sent_by("2030-01-10 11:00") == sent_by("2030-01-10 13:00") == {}
    assert sent_by("2030-01-19 13:00") == {ANN: "A quiz is due soon"}


@default_mode
def test_none_goes_to_one_who_turned_them_off_or_finished_while_it_waited(games, sent_by):
    def meanwhile():
        games.answer("mc", ZOE, answer="A")
        games.post(JOSE, f"{COURSE}/reminders", json={"on": False})

    games.publish(HEAD + CHOICE)
    post(browser := sign_in(games, ANN), page := "/courses/games/reminders", form="off")
    assert "They are off" in words_of(browser.get(page))
    assert list(sent_by("2030-01-09 13:00", meanwhile)) == [SOREN]
    post(browser, page, form="on")
    assert list(sent_by("2030-01-09 14:00")) == [ANN]


@default_mode
def test_marks_are_announced_once_they_are_whole_and_released_and_so_is_a_reply(games, sent_by, inbox):
    games.publish(HEAD + 'feedback = "on-release"\n' + CHOICE + ESSAY)
    games.answer("mc", ZOE, answer="A")
    games.answer("why", JOSE, essay="Steal it.")
    assert sent_by("2030-01-11 09:00") == {}
    run("assignment", "release", "games", "quiz")
    assert sent_by("2030-01-11 09:10") == {ZOE: "A quiz is marked"}

    assert sent_by("2030-01-15 09:00") == {}
    item = games.post("ta", f"{QUIZ}/marking/next")["item"]
    games.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"]})
    assert sent_by("2030-01-15 09:10") == {JOSE: "A quiz is marked"}

    appeal = games.post(ZOE, f"{QUIZ}/appeals", json={"question": "mc", "text": "Why?"})
    games.post("ta", f"/api/v1/appeals/{appeal['id']}/reply", json={"reply": "A private matter."})
    assert sent_by("2030-01-15 09:20") == {ZOE: "Staff have answered your appeal"}
    assert "private" not in inbox[0].get_content()
    assert sign_in(games, ZOE).get(inbox.links(inbox[0].recipient)[0]).status_code == 200


@default_mode
def test_nothing_is_sent_about_what_is_hidden_or_long_past(games, sent_by):
    games.publish(HEAD + 'opens = 2030-01-10T11:00:00\nfeedback = "after-due"\n' + CHOICE)
    assert sent_by("2030-01-10 10:00") == {}
    assert len(sent_by("2030-01-10 11:30")) == 4
    games.answer("mc", ZOE, answer="A")
    assert sent_by("2030-01-12 12:00") == {}
