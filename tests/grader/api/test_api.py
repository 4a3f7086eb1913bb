import pytest
from openapi_spec_validator import validate
from sqlalchemy import select

from gamegrader.grader.db.database import Base
from gamegrader.grader.exports.gradebook_file import FORMATS
from gamegrader.grader.support.tables import workbooks
from tests.grader.harness.doors import COURSE, JOSE, PDF, QUIZ, QUIZ_FILE, ZOE, rows, run
from tests.grader.harness.openapi import Description


def status(games, token, method, path):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return games.app.test_client().open(path, method=method, headers=headers).status_code


def test_students_see_only_their_own_work(quiz):
    receipt = quiz.send("game", value="1")
    quiz.get(JOSE, f"/api/v1/submissions/{receipt['id']}", 404)
    quiz.get(JOSE, f"{QUIZ}?student={ZOE}", 403)


def test_tokens_are_hashed_and_revocable(games):
    token = games.token("ta")
    with games.site.read() as db:
        assert token not in str([db.execute(select(table)).all() for table in Base.metadata.sorted_tables])
    assert games.get("ta", "/api/v1/me")["role"] == "ta"
    (listed,) = rows(run("token", "list", "games").stdout)
    run("token", "revoke", "games", listed["id"])
    games.get("ta", "/api/v1/me", 401)


def test_a_token_never_outranks_its_person_or_its_first_role(games):
    def set_role(email, role):
        games.post("instructor", f"{COURSE}/staff", 201, json={"email": email, "role": role})

    for email, roles in (("a@example.edu", ["ta", "instructor"]), ("b@example.edu", ["instructor", "ta"])):
        set_role(email, roles[0])
        games.token(email)
        set_role(email, roles[1])
        assert games.get(email, "/api/v1/me")["role"] == "ta"


def test_an_instructor_manages_tokens_and_no_secret_is_kept_for_a_retry(games):
    request = {"json": {"user": ZOE}, "headers": {"Idempotency-Key": "k"}}
    made = games.post("instructor", f"{COURSE}/tokens", 201, **request)
    games.post("instructor", f"{COURSE}/tokens", 409, **request)
    assert [token["user"] for token in games.get("instructor", f"{COURSE}/tokens")["items"]] == [None, ZOE]
    games.call("instructor", "DELETE", f"{COURSE}/tokens/{made['id']}", 204)
    assert status(games, made["token"], "GET", "/api/v1/me") == 401


def test_the_line_commands_run_as_jobs(empty):
    def finished(path, **body):
        job = empty.post("ta", f"/api/v1/problems/{path}", 202, json=body)
        empty.work()
        return empty.get("ta", f"/api/v1/jobs/{job['id']}")["result"]

    generated = finished("generate", problem="matrix.solve", count=2, seed=1)["lines"]
    solved = finished("run", command="solve", lines=generated)["lines"]
    assert [line["score"] for line in finished("run", command="check", lines=solved)["lines"]] == [1, 1]
    assert "did you mean" in finished("generate", problem="matrix.slove")["error"]


def test_a_dry_run_publishes_nothing(games):
    games.post("instructor", f"{COURSE}/assignments?dry_run=true", 202, data=QUIZ_FILE)
    games.work()
    assert games.get("ta", f"{COURSE}/assignments")["total"] == 0


@pytest.mark.parametrize(
    ("method", "path", "body", "code", "detail"),
    [
        ("GET", "/api/v1/nothing", None, 404, "not found"),
        ("PUT", "/api/v1/me", None, 405, "not allowed"),
        ("GET", "/api/v1/batches/99999999999999999999", None, 404, "not found"),
        ("GET", f"{COURSE}/assignments/%00", None, 404, "no assignment"),
        ("GET", f"{COURSE}/members?limit=0", None, 422, "limit"),
        ("POST", f"{COURSE}/staff", "{", 400, ""),
        pytest.param("POST", f"{COURSE}/staff", "[" * 100_000, 413, "", id="deep"),
        ("POST", f"{COURSE}/staff", "[]", 422, ""),
        ("POST", f"{COURSE}/staff", '{"email": 1}', 422, "role"),
        ("POST", f"{COURSE}/roster", "name\n", 422, "line 1"),
    ],
)
def test_errors_are_problem_details(empty, method, path, body, code, detail):
    response = empty.call("instructor", method, path, code, data=body, content_type="application/json")
    assert (response.mimetype, response.json["status"]) == ("application/problem+json", code)
    assert detail in response.json["detail"]


def test_the_description_is_valid_and_has_every_route(empty):
    description = empty.app.test_client().get("/api/v1/openapi.json").json
    validate(description)
    assert (
        sum(map(len, description["paths"].values()))
        == sum(rule.rule.startswith("/api/") for rule in empty.app.url_map.iter_rules()) - 1
    )
    batches = description["paths"]["/api/v1/courses/{course}/assignments/{slug}/batches"]["post"]
    assert set(batches["requestBody"]["content"]) == {"text/csv", "application/json", workbooks.MEDIA_TYPE}


@pytest.mark.parametrize("by", ["assignment", "part"])
def test_every_export_of_grades_is_as_described(quiz, by):
    """As in every test, the client holds each response to the description."""
    run("roster", "import", "games", "-", input=f"student_id,username\n{ZOE},zoe")
    asked = f"{COURSE}/grades?by={by}&column={'quiz.game.value' if by == 'part' else 'quiz'}=Quiz"
    sent = {form: quiz.call("ta", "GET", f"{asked}&format={form}") for form in FORMATS}
    assert isinstance(sent["json"].json, list if by == "part" else dict)
    assert len(quiz.get("ta", f"{COURSE}/grades?by={by}&assignment=quiz")) == len(rows(sent["csv"].text))


def test_every_file_is_as_described(quiz):
    def made(path):
        job = quiz.post("ta", f"{QUIZ}/{path}", 202, json={})
        quiz.work()
        return f"/api/v1/downloads/{quiz.get('ta', '/api/v1/jobs/' + str(job['id']))['result']['download']}"

    batch = quiz.post("ta", f"{QUIZ}/batches", 202, json=[{"student_id": "0", "game.value": "1"}])
    upload = quiz.post(ZOE, f"{COURSE}/uploads", 201, data=PDF)
    quiz.work()
    expected = {
        f"{QUIZ}/template?format=csv": "text/csv",
        f"{QUIZ}/insight/results?format=svg": "image/svg+xml",
        f"{COURSE}/files/{upload['digest']}": "application/pdf",
        f"/api/v1/batches/{batch['id']}/refused?format=xlsx": workbooks.MEDIA_TYPE,
        made("prints"): "application/pdf",
        made("feedback-files"): "application/zip",
    }
    assert {path: quiz.call("ta", "GET", path).mimetype for path in expected} == expected


@pytest.mark.parametrize(
    ("code", "media_type", "body", "fault"),
    [
        (201, "application/json", b'{"items": []}', "201, which is not described"),
        (200, "text/csv", b"", "text/csv, which is not described"),
        (200, "application/json", b"[]", "not of type 'object'"),
        (200, "application/json", b'{"items": [], "more": 1}', "'more' was unexpected"),
        (404, "application/problem+json", b"{}", "required"),
    ],
)
def test_a_response_that_is_not_as_described_is_noticed(empty, code, media_type, body, fault):
    with pytest.raises(AssertionError, match=fault):
        Description(empty.app.spec).check("GET", "/api/v1/problems", code, media_type, body)
