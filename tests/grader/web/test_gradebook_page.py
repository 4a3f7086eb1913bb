import re

import pytest
from bs4 import BeautifulSoup

from tests.grader.harness.browsing import post, sign_in, words_of
from tests.grader.harness.doors import ANN, CHOICE, ESSAY, JOSE, QUIZ, QUIZ_FILE, SOREN, ZOE, run

PAGE = "/courses/games/assignments/quiz"


@pytest.fixture
def prof(games):
    games.publish(QUIZ_FILE + ESSAY)
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    games.answer("game", ZOE, value="7/5")
    games.answer("game", JOSE, value="7/5", row="2/5, 3/5")
    return sign_in(games, "prof@example.edu")


def table(browser, **asked):
    """By student id, and `Mean`: the quiz's grade."""
    page = BeautifulSoup(browser.get("/courses/games/gradebook", query_string=asked).text, "html.parser")
    return {
        row.th.text.removesuffix(" of those who handed in").split()[-1]: row.select(".number")[
            0
        ].text.split()[-1]
        for row in page.select("tbody tr")
    }


def test_it_sorts_filters_and_has_the_mean_of_those_who_handed_in(games, prof):
    down = table(prof, sort="grade quiz", order="down")
    assert list(down.items())[:3] == [("Mean", "3"), (JOSE, "4"), (ZOE, "2")]
    assert set(table(prof, show="missing quiz")) == {"Mean", ANN, SOREN}
    games.answer("why", ANN, essay="Steal it.")
    assert list(table(prof, show="unmarked")) == ["Mean", ANN]


def test_what_is_not_due_is_not_held_against_a_total(clock, games, prof):
    def row():
        return words_of(sign_in(games, "prof@example.edu").get(f"/courses/games/gradebook?search={ANN}"))

    assert "not started none yet 1 student" in row()
    clock("2130-03-01 00:00")
    assert "missing 0%" in row()
    assert list(table(sign_in(games, "prof@example.edu"), sort="total"))[-2:] == [ZOE, JOSE]


def test_staff_read_a_shuffled_choice_in_words_and_its_student_hears_of_a_new_key(games, prof):
    games.publish(QUIZ_FILE + ESSAY + CHOICE)
    letter = games.letter(ZOE, "mc", "First")
    games.answer("mc", answer=letter)
    assert f"{letter}. First Wrong" in words_of(prof.get(f"{PAGE}/history?student={ZOE}"))
    games.adjust("correct-key", question="mc", key={"answer": "A"})
    assert games.part("mc", "answer")["notes"] == ["Staff corrected the key, and had this marked again."]
    page = sign_in(games, ZOE).get(f"{PAGE}/questions/mc").text
    assert "had this marked again" in page and "<button>Submit" not in page


def test_a_search_ignores_accents_and_an_exact_name_finds_only_its_owner(prof):
    run(
        "roster", "import", "games", "-", input="student_id,name\n1,Ann Li\n2,Anna Lin\n3,Łukasz Søndergård\n"
    )
    for search, found in (("zoe", {ZOE}), ("lukasz sonder", {"3"}), ("li, ann", {"1"}), ("nna li", {"2"})):
        assert set(table(prof, search=search)) == {"Mean", *found}
    assert table(prof, search="nobody") == {}


def test_it_shows_every_kind_of_change_at_once(games, prof):
    def grade():
        return table(prof)[ANN]

    assert grade() == "started"
    games.send("game", ANN, value="7/5")
    assert grade() == "0"
    games.work()
    assert grade() == "2"
    games.answer("why", ANN, essay="Steal it.")
    item = games.post("ta", f"{QUIZ}/marking/next")["item"]
    for points in (1, 3):
        games.post("ta", f"/api/v1/marking/{item['id']}", json={"points": points})
        assert grade() == str(2 + points)
    excusal = games.adjust("excuse", student=ANN)
    assert grade() == "excused"
    games.adjust("undo", action=excusal["action"])
    assert grade() == "5"
    games.publish(QUIZ_FILE.replace("points = 6", "points = 12") + ESSAY)
    assert grade() == "7"


def test_a_students_history_is_in_words_and_in_order(clock, games, prof):
    clock("2030-01-02 10:00")
    prof, appeal = (
        sign_in(games, "prof@example.edu"),
        {"question": "game", "part": "row", "text": "Look again."},
    )
    override = games.adjust("override", student=ZOE, question="game", part="row", points="50%")
    clock("2030-01-02 11:00")
    games.post(ZOE, f"{QUIZ}/appeals", json=appeal)
    clock("2030-01-02 12:00")
    games.adjust("undo", action=override["action"], reason="A slip.")
    changes = words_of(prof.get(f"{PAGE}/history?student={ZOE}")).partition("Changes")[2]
    done = "Points of Zoë Example for “3. Solve a matrix game: Row strategy” set to 1 of 2"
    places = [changes.index(words) for words in (done, "Look again.", f"Undone: {done}", "A slip.")]
    assert places == sorted(places)


def test_a_dry_run_shows_grades_before_and_after_with_those_that_fall_first(games, prof):
    rows = [{"student_id": ANN, "game.value": "7/5"}, {"student_id": JOSE, "game.value": "1"}]
    batch = games.post("ta", f"{QUIZ}/batches?dry_run=true", json={"rows": rows})
    games.work()
    shown = words_of(prof.get(f"{PAGE}/batches/{batch['id']}"))
    assert "1 grade would fall" in shown
    assert re.search(r"José.* 4 2 [^Z]*Falls by 2.*Ann .* missing 2 .*Rises by 2", shown), shown


def test_an_export_from_the_page_has_one_banner_and_titles(games, prof):
    made = post(prof, "/courses/games/export", format="moodle", by="part", headings="titles")
    assert made.text.count('class="notice') == 1 and " more" in made.text
    made = BeautifulSoup(
        post(prof, "/courses/games/export", format="csv", by="assignment", headings="titles").text,
        "html.parser",
    )
    assert "student_id,name,email,A quiz" in prof.get(made.select_one("[href*=downloads]")["href"]).text
