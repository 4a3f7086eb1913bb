from concurrent.futures import ThreadPoolExecutor

import pytest

from gamegrader.grader.files.service import LARGEST_FILE
from tests.grader.harness.doors import (
    ANN,
    COURSE,
    DECLARATION,
    ESSAY,
    JOSE,
    PDF,
    QUIZ,
    QUIZ_FILE,
    SOREN,
    STUDENTS,
    ZOE,
    exported,
    moved,
    rows,
    run,
)

EXPLAIN = """
[question.explain]
points = 2
prompt = "Show why."
rubric = [{ id = "gap", text = "A gap", points = -0.5 }]
"""
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(17) + b"\0\0\0\0IEND\xaeB`\x82"
JPEG = b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(9) + b"\xff\xd9"
HEIC = b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic\0\0\0\x08meta"


@pytest.fixture
def essays(games):
    games.publish(QUIZ_FILE + EXPLAIN + ESSAY)
    return games


def take(games, who="ta", query=""):
    return games.post(who, f"{QUIZ}/marking/next{query}")["item"]


def give(games, item, who="ta", status=None, **marking):
    return games.post(who, f"/api/v1/marking/{item['id']}", status, json=marking)


def test_one_queue_has_essays_explanations_and_answers_under_review(essays):
    essays.send("why", essay="Steal it.")
    essays.send("game", explain="By algebra.")
    run("grade", "games", "quiz", "-", input=f"id,game.value\n{ZOE},07-May")
    listed = rows(run("marking", "list", "games", "quiz").stdout)
    assert [(row["question"], row["part"]) for row in listed] == [
        ("game", "explain"),
        ("game", "value"),
        ("why", "essay"),
    ]
    assert exported()[ZOE] == "awaiting staff"

    explanation, review = take(essays), take(essays)
    assert (explanation["prompt"]["text"], explanation["starts_from"]) == ("Show why.", 2)
    assert ("spreadsheet" in review["why"]["text"], review["model_answers"]["value"]) == (True, "7/5")
    assert give(essays, explanation, items=["gap"])["points"] == 1.5
    give(essays, review, points=2)
    shown = run("marking", "next", "games", "quiz").stdout
    assert all(
        text in shown for text in ("> Steal it.", "Zoë Example", "steal: 3 for", "Steal the strategy.")
    )
    run(
        "marking",
        "give",
        "games",
        listed[2]["id"],
        "--item",
        "steal",
        "--item",
        "vague",
        "--comment",
        "Say more.",
    )
    assert (exported()[ZOE], essays.get(ZOE, QUIZ)["max_points"]) == ("5.5", 27)
    answer = essays.part("why", "essay")["answer"]
    assert (answer["comment"], [item["points"] for item in answer["rubric"]]) == ("Say more.", [3, -1])


def test_identical_answers_are_marked_once_and_an_edit_changes_every_mark(essays):
    for student, text in ((ZOE, "Steal it."), (JOSE, " Steal  it.\n"), (ANN, "No draw.")):
        essays.send("why", student, essay=text)
    assert [item["copies"] for item in essays.get("ta", f"{QUIZ}/marking")["items"]] == [2, 1]
    give(essays, take(essays), items=["steal"])
    give(essays, take(essays), items=["draw", "steal"])
    essays.send("why", SOREN, essay="Steal it.")
    assert (take(essays), exported()) == (None, {ZOE: "3", JOSE: "3", ANN: "5", SOREN: "3"})
    report = essays.adjust("rubric-item", question="why", item="steal", points=4)
    assert moved(report) == dict.fromkeys((ZOE, JOSE, SOREN), (3, 4))
    essays.adjust("undo", action=report["action"])
    edited = essays.publish(QUIZ_FILE + EXPLAIN + ESSAY.replace("points = 2 }", "points = 1 }"))
    assert moved(edited["result"]) == {ANN: (5, 4)}


def test_two_markers_never_get_the_same_item(essays):
    for student in STUDENTS:
        essays.send("why", student, essay=f"I am {student}.")
    markers = ["ta", "instructor"] * 4
    for marker in markers:
        essays.token(marker)
    with ThreadPoolExecutor(len(markers)) as pool:
        taken = [item["id"] for item in pool.map(lambda marker: take(essays, marker), markers) if item]
    assert len(taken) == len(set(taken)) == len(STUDENTS)


def test_a_claim_keeps_others_out_until_it_is_released_or_lapses(essays, clock):
    essays.send("why", essay="Steal it.")
    item = take(essays)
    give(essays, item, "instructor", 409, points=1)
    essays.call("ta", "DELETE", f"/api/v1/marking/{item['id']}/claim")
    assert (take(essays, "instructor"), take(essays)) == (item, None)
    clock("2030-01-01 00:31+00:00")
    assert take(essays) == item


@pytest.mark.parametrize(
    ("marking", "cause"),
    [({"items": ["stael"]}, "did you mean “steal”"), ({}, "tick an item"), ({"points": 6}, "worth 5")],
)
def test_a_faulty_mark_changes_nothing(essays, marking, cause):
    essays.send("why", essay="Steal it.")
    assert cause in give(essays, take(essays), status=422, **marking)["detail"]
    assert exported()[ZOE] == "awaiting staff"


def test_names_can_be_hidden_and_comments_wait_for_release(games):
    games.publish('hide_names = true\nfeedback = "on-release"\n' + QUIZ_FILE + ESSAY)
    games.send("why", essay="Steal it.")
    item = take(games)
    assert ZOE not in str(item) and "Zoë" not in str(item)
    give(games, item, points=1, comment="Thin.")
    assert "Thin." not in str(games.get(ZOE, QUIZ))
    run("assignment", "release", "games", "quiz")
    assert games.part("why", "essay")["answer"]["comment"] == "Thin."


def test_a_draft_is_replaced_unless_its_replacement_is_late(games, clock):
    policy = "closes = 2130-02-03T00:00:00\nlate = { per_day = 50 }\n"
    games.publish(policy + QUIZ_FILE.replace("attempts = 2", "attempts = 3") + ESSAY)
    for text in ("Draft.", "On time."):
        games.send("why", essay=text)
    clock("2130-02-02 10:00")
    games.send("why", essay="Late.")
    on_time, late = take(games), take(games)
    assert (on_time["answer"], late["answer"], take(games)) == ("On time.", "Late.", None)
    give(games, late, points=5)
    assert exported()[ZOE] == "awaiting staff"
    give(games, on_time, points=3)
    assert exported()[ZOE] == "3"


@pytest.mark.parametrize(
    ("data", "kind"), [(PNG, "png"), (JPEG, "jpeg"), (HEIC, "heic"), (PDF, "pdf")], ids=range(4)
)
def test_an_upload_is_known_by_content_and_served_to_its_owner_and_staff(essays, data, kind):
    stored = essays.post(ZOE, f"{COURSE}/uploads", 201, data=data, content_type="text/html")
    address, sent = f"{COURSE}/files/{stored['digest']}", {"files": {"essay": [stored["digest"]]}}
    essays.post(JOSE, f"{QUIZ}/questions/why/submissions", 422, json=sent)
    essays.post(ZOE, f"{QUIZ}/questions/why/submissions", 202, json=sent)
    assert take(essays)["files"] == [stored["digest"]]
    for reader in (ZOE, "ta"):
        response = essays.call(reader, "GET", address)
        assert (response.data, response.mimetype.split("/")[1]) == (data, kind)
        assert response.headers["Content-Security-Policy"].startswith("sandbox")
    essays.call(JOSE, "GET", address, 404)
    assert run("file", "get", "games", stored["digest"]).stdout_bytes == data


def test_text_sent_after_a_file_keeps_the_file(essays):
    digest = essays.post(ZOE, f"{COURSE}/uploads", data=PDF)["digest"]
    essays.post(ZOE, f"{QUIZ}/questions/why/submissions", json={"files": {"essay": [digest]}})
    essays.send("why", essay="See the file.")
    item = take(essays)
    assert (item["answer"], item["files"]) == ("See the file.", [digest])


def test_a_marker_cannot_change_what_was_never_in_the_queue(essays):
    essays.answer("game", value="1")
    assert "never in the queue" in give(essays, {"id": 1}, status=409, points=2)["detail"]


def test_other_uploads_are_refused(essays):
    for data in (b"", b"<script>", PNG[:30], PDF[:-7], b"\0\0\0\x18ftypmp42\0\0\0\0isommp42meta"):
        assert "not a whole PNG" in essays.post(ZOE, f"{COURSE}/uploads", 422, data=data)["detail"]
    assert "15 MB" in essays.post(ZOE, f"{COURSE}/uploads", 413, data=PDF + bytes(LARGEST_FILE))["detail"]


def test_images_beside_the_file_are_stored_and_shown_once_it_opens(games, tmp_path, clock):
    file, words = tmp_path / "quiz.toml", 'opens = 2030-06-01T00:00:00\nintro = "![A board](board.png)"\n'
    file.write_text(words + QUIZ_FILE)
    assert (
        "line 2: intro: the course has no file “board.png”"
        in run("assignment", "publish", "games", file, status=1).stderr
    )
    (tmp_path / "board.png").write_bytes(PNG)
    run("assignment", "publish", "games", file)
    (stored,) = rows(run("file", "list", "games").stdout)
    games.call(ZOE, "GET", f"{COURSE}/files/{stored['digest']}", 404)
    clock("2030-06-01 00:00")
    assert f'<img src="/courses/games/files/{stored["digest"]}"' in games.get(ZOE, QUIZ)["intro"]["html"]
    assert games.call(ZOE, "GET", f"{COURSE}/files/{stored['digest']}").data == PNG


def test_a_gate_holds_the_grade_at_zero_until_it_is_answered_even_late(games, clock):
    games.publish(QUIZ_FILE + DECLARATION)
    games.answer("game", value="7/5")
    games.answer("honour", JOSE, accept="yes", group="none")
    view, export = games.get(ZOE, QUIZ), run("grades", "export", "games")
    assert (view["points"], exported()[ZOE], exported()[JOSE]) == (0, "0", "")
    assert "held at 0" in view["notes"][0] and f"{ZOE}: quiz is held at 0" in export.stderr
    clock("2131-01-01 00:00")
    for group in ("999", ZOE, f"{JOSE} {ANN} {SOREN}"):
        assert games.answer("honour", accept="no", group=group)["group"]["status"] == "unreadable"
    games.answer("honour", group=f"{JOSE} and U1700042@example.edu")
    assert exported()[ZOE] == "0"
    games.answer("honour", accept="yes")
    assert (exported()[ZOE], games.get(ZOE, QUIZ)["notes"]) == ("2", [])
