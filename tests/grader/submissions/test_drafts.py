"""Drafts on the server: they follow the student, and a stale page overwrites nothing."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.grader.harness.browsing import filled, sign_in, words_of
from tests.grader.harness.doors import COURSE, ESSAY, JOSE, PDF, QUIZ_FILE, ZOE, exported, run

PAGE = "/courses/games/assignments/quiz"


@pytest.fixture
def quiz(games):
    games.publish(QUIZ_FILE + ESSAY)
    return games


class Device:
    """It does what drafts.js does."""

    def __init__(self, games, question="game", person=ZOE):
        self.browser, self.address = sign_in(games, person), f"{PAGE}/questions/{question}"
        self.form, self.serial = filled(self.browser.get(self.address).text, f"q-{question}"), 0

    def post(self, path, serial=None, **texts):
        self.serial += 1
        hidden = {name: value for name, value in self.form.items() if not name.startswith("answer.")}
        typed = {f"answer.{part}": text for part, text in texts.items()}
        return self.browser.post(self.address + path, data=hidden | typed | {"serial": serial or self.serial})

    def save(self, **texts):
        self.form |= {
            f"seen.{part}": self.form[f"seen.{part}"] or "none" for part in texts if part != "serial"
        }
        return self.post("/draft", **texts).json

    def attach(self, data=PDF, **fields):
        sent = {"csrf_token": self.form["csrf_token"], **(fields or {"file": (BytesIO(data), "a.pdf")})}
        return self.browser.post(f"{self.address}/draft/files/essay", data=sent)


def test_a_draft_follows_the_student_and_is_neither_marked_nor_shown_to_others(quiz):
    assert Device(quiz).save(value="7/5") == {}
    laptop = Device(quiz)
    assert laptop.form["answer.value"] == "7/5"
    assert "Draft, not submitted" in words_of(laptop.browser.get(PAGE))
    assert "1 draft not submitted" in words_of(laptop.browser.get("/courses/games"))
    assert exported()[ZOE] == "" and Device(quiz, person=JOSE).form["answer.value"] == ""
    run("staff", "add", "games", "ta@example.edu", "--role", "ta")
    assert "7/5" not in sign_in(quiz, "ta@example.edu").get(f"{laptop.address}?student={ZOE}").text


def test_a_page_replaces_only_a_draft_that_it_wrote_or_has_seen(quiz):
    phone, stale = Device(quiz), Device(quiz)
    phone.save(value="1")
    refused = stale.save(value="2", row="1, 0")
    assert list(refused) == ["value"] and refused["value"]["text"] == "1"
    assert stale.save(value="") == {}
    assert [Device(quiz).form[f"answer.{part}"] for part in ("value", "row")] == ["1", "1, 0"]

    stale.form["seen.value"] = refused["value"]["version"]
    assert stale.save(value="2") == {} and phone.save(value="3")["value"]["text"] == "2"


def test_a_save_that_arrives_late_changes_nothing(quiz):
    phone = Device(quiz)
    phone.save(value="7/", serial=2)
    assert phone.save(value="7", serial=1) == {} and Device(quiz).form["answer.value"] == "7/"
    assert phone.post("", serial=4, value="7/5").status_code == 303
    phone.save(value="7/4", serial=3)
    assert Device(quiz).form["answer.value"] == "7/5" and "Draft" not in words_of(phone.browser.get(PAGE))


def test_submitting_from_a_page_that_never_saw_a_draft_leaves_it(quiz):
    laptop, phone = Device(quiz, "why"), Device(quiz, "why")
    laptop.save(essay="A long proof.")
    phone.save(essay="Short.")
    phone.post("", essay="Short.")
    again = Device(quiz, "why")
    assert again.form["answer.essay"] == "A long proof."
    assert again.post("", essay="A long proof.").status_code == 409


def test_a_draft_is_given_back_after_the_deadline(clock, quiz):
    clock("2130-02-01 23:00")
    (phone := Device(quiz)).save(value="7/5")
    clock("2130-02-02 00:00")
    assert "Your draft, which was not submitted 7/5" in words_of(phone.browser.get(phone.address))


def test_a_file_attached_on_a_phone_is_submitted_from_a_laptop(quiz):
    phone = Device(quiz, "why")
    assert phone.attach(b"not a photo").status_code == 422
    assert "New file 1" in phone.attach().text and "New file 2" in phone.attach(PDF + b" ").text
    assert "New file 2" not in phone.attach(remove=Device(quiz, "why").form["added.essay"]).text
    assert Device(quiz, "why").post("").status_code == 303
    assert len(quiz.part("why", "essay")["answer"]["files"]) == 1
    assert "added.essay" not in Device(quiz, "why").form


def test_drafts_are_exported_and_erased_with_the_student(quiz):
    Device(quiz).save(value="a half")
    with ZipFile(
        BytesIO(quiz.call("instructor", "GET", f"{COURSE}/student-data?person={ZOE}").data)
    ) as archive:
        assert b"a half" in archive.read("student.json")
    run("roster", "erase-student", "games", ZOE, "--yes")
    with quiz.site.reader.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM answer_draft").scalar() == 0


def test_a_blank_submit_gets_no_receipt(quiz):
    refused = Device(quiz).post("", value=" ", row="")
    assert refused.status_code == 422 and "no answer yet" in refused.text
    assert "Receipt" not in sign_in(quiz, ZOE).get(f"{PAGE}/questions/game").text
