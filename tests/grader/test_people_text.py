"""Whatever people type stays text, in every page, table, PDF, chart, email and header."""

import csv
import io
import json
import re
import zipfile
from html import unescape
from html.parser import HTMLParser
from urllib.parse import quote

import openpyxl
import pytest
from defusedxml import ElementTree
from sqlalchemy import select

from gamegrader.grader.db.models import Course, Job
from gamegrader.grader.exports.gradebook_file import FORMATS
from gamegrader.grader.support import tables
from tests.grader.access.test_roles_of_routes import INSTRUCTOR, STRANGER, TA, Walker
from tests.grader.harness.browsing import post
from tests.grader.harness.doors import ANN, COURSE, JOSE, PDF, QUIZ, ZOE, run
from tests.grader.harness.spreadsheets import pages
from tests.grader.mail.test_mail import inbox  # noqa: F401

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

PAGES = "/courses/games/assignments/quiz"
NAMED = """
course title name section staff intro prompt statement choice model rubric explain declaration label
short number essay cell heading comment reason appeal reply filename
"""
FIELDS = NAMED.split()


def line(field):
    return f'=1+1 {field}: "\'><script>alert(1)</script><b onx=1> #read("x") {{{{7*7}}}}'


def text(field):
    return f"{line(field)}\nBcc: other@example.edu"


def as_csv(*rows):
    csv.writer(written := io.StringIO()).writerows(rows)
    return written.getvalue()


def assignment():
    figure = "\n```graph\nedges = [['<b onx>', 'B']]\nnotes = { B = '\"><b onx=1>' }\n```"
    maths = " $\\text{<b onx=1>}$ [a](x:\"onx=1 '\"onx=1')"
    written = {field: json.dumps(text(field)) for field in FIELDS}
    return """
slug = "quiz"
title = {title}
intro = {intro}
due = 2130-02-01T23:59:00
[[question]]
id = "game"
problem = "matrix.solve"
points = 6
prompt = {prompt}
explain = {{ points = 1, prompt = {explain} }}
[[question]]
id = "why"
problem = "general.essay"
points = 5
instance = {{ text = {statement}, answer = {model} }}
rubric = [{{ id = "good", text = {rubric}, points = 3 }}]
[[question]]
id = "word"
problem = "general.short"
points = 1
instance = {{ text = {label}, answer = "tempo" }}
[[question]]
id = "mc"
problem = "general.choice"
points = 1
instance = {{ text = "Which?", choices = [{choice}, "No"], answer = "A" }}
[[question]]
id = "honour"
problem = "general.declaration"
points = 0
instance = {{ text = {declaration} }}
""".format(**written | {"label": json.dumps(text("label") + maths + figure)})


@pytest.fixture
def filled(games):
    with games.site.write() as db:
        db.scalar(select(Course).filter_by(slug="games")).title = text("course")
    roster = as_csv(
        ["student_id", "name", "section", "username"],
        [ZOE, text("name"), text("section"), "zoe"],
        ["=2+2", "@A", "-B", "+c"],
    )
    games.post("instructor", f"{COURSE}/roster", data=roster)
    for person, role in ((TA, "ta"), (INSTRUCTOR, "instructor")):
        games.post(
            "instructor", f"{COURSE}/staff", json={"email": person, "role": role, "name": text("staff")}
        )
    run("course", "create", "other", "--title", text("course"))
    run("staff", "add", "other", STRANGER, "--role", "instructor")
    assert games.publish(assignment())["status"] == "done"
    file = games.post(INSTRUCTOR, f"{COURSE}/files?name={quote(line('filename'))}.svg", data=line("filename"))
    games.post(ZOE, f"{COURSE}/uploads", data=PDF)
    for student in (ZOE, JOSE):
        games.answer("why", student, essay=text("essay"))
        games.answer("word", student, answer=text("short"))
        games.answer("game", student, value=text("number"), explain=text("essay"))
    games.post(TA, "/api/v1/marking/1", json={"items": ["good"], "comment": text("comment")})
    games.adjust("override", student=ZOE, question="mc", points="1", reason=text("reason"))
    for question in ("why", "word"):
        games.post(ZOE, f"{QUIZ}/appeals", json={"question": question, "text": text("appeal")})
    games.post(TA, "/api/v1/appeals/1/reply", json={"reply": text("reply")})
    answers = as_csv(["student_id", text("heading")], [ANN, text("cell")], [text("cell"), text("cell")])
    games.post(TA, f"{QUIZ}/batches?map={quote(text('heading'))}=word.answer", data=answers)
    games.work()
    walker = Walker(games)
    walker.values |= {"digest": file["digest"]}
    return walker


class Page(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert not any(name.startswith("on") for name, _ in attributes), self.get_starttag_text()
        assert tag != "script" or dict(attributes).get("src", "").startswith("/static/")


def words_of(data, media_type):
    """The text that a reader sees, having checked that none of it would run."""
    if data.startswith(b"%PDF"):
        return " ".join(pages(data))
    if "spreadsheetml" in media_type:
        cells = [cell for row in openpyxl.load_workbook(io.BytesIO(data)).active for cell in row]
        assert [cell.value for cell in cells if cell.data_type == "f"] == []
        return " ".join(f"{cell.value} {cell.comment.text if cell.comment else ''}" for cell in cells)
    if "zip" in media_type:
        archive = zipfile.ZipFile(io.BytesIO(data))
        assert all(re.fullmatch(r"\w[\w.-]*", name) for name in archive.namelist()), archive.namelist()
        return " ".join(words_of(archive.read(name), "") for name in archive.namelist())
    content = tables.decode(data)
    if "csv" in media_type or "separated" in media_type:
        rows = list(csv.reader(io.StringIO(content), delimiter="," if "csv" in media_type else "\t"))
        assert [cell for row in rows for cell in row if re.match("[=+@-]", cell)] == []
        assert len(set(map(len, rows))) == 1
        return " ".join(cell for row in rows for cell in row)
    if "svg" in media_type:
        ElementTree.fromstring(content)
    if "html" in media_type or "svg" in media_type:
        Page().feed(content)
        return unescape(content)
    return content


def seen(response):
    assert response.status_code < 500, response.request.url
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    headers = dict(response.headers)
    assert all(isinstance(one, str) for one in json.loads(headers.pop("Gamegrader-Warnings", "[]")))
    assert not any(re.search(r"<script>|\n|Bcc", f"{name}{value}") for name, value in headers.items())
    if response.mimetype == "image/svg+xml" and "sandbox" in response.headers["Content-Security-Policy"]:
        assert response.headers["Content-Disposition"].startswith("attachment")
        return words_of(response.data, "image/svg+xml") if "insight" in response.request.url else ""
    return words_of(response.data, response.mimetype)


def intact(words):
    """The fields whose text is there in full. Print may break a line anywhere."""
    squeezed = "".join(words.split())
    return {field for field in FIELDS if "".join(line(field).split()) in squeezed}


def test_pages_and_headers(filled):
    def walk():
        routes = [rule for method, rule in filled.routes() if method == "GET" and rule.endpoint != "static"]
        for rule in routes:
            choices = [{}]
            if "<question>" in rule.rule:
                choices = [{"question": question} for question in ("game", "why", "word")]
            elif "insight/<name>" in rule.rule:
                choices = [{"name": name} for name in ("fairness", "results", "sharing")]
            elif numbers := ids.get(rule.rule.rpartition(":")[2]):
                choices = [{rule.rule.rpartition(":")[2][:-1]: number} for number in numbers]
            for values in choices:
                for person, query in ((ZOE, ""), (INSTRUCTOR, f"?student={ZOE}"), (INSTRUCTOR, "")):
                    response = filled.open(person, "GET", rule, query, **values)
                    if (words := seen(response)) and response.mimetype == "text/html":
                        yield words

    staff = filled.browsers[INSTRUCTOR]
    post(filled.browsers[ZOE], "/courses/games/practice", problem="matrix.solve")
    post(staff, "/courses/games/gallery", problem="matrix.solve")
    assert post(staff, "/courses/games/drafts/1/toml", source=assignment()).status_code == 303
    filled.games.work()
    with filled.games.site.read() as db:
        ids = {"job_id>": dict(db.execute(select(Job.kind, Job.id)).all()).values()}
    ids |= {"item_id>": range(1, 5), "member_id>": range(1, 8)}
    upload = (
        io.BytesIO(as_csv(["student_id", f"{text('heading')} 2"], [ANN, text("cell")]).encode()),
        line("filename"),
    )
    shown = [seen(post(staff, f"{PAGES}/batches", file=upload)), *walk()]
    filled.games.post(INSTRUCTOR, f"{QUIZ}/release", json={})
    shown.append(seen(filled.browsers[ZOE].get(PAGES)))
    assert intact(" ".join(shown)) == set(FIELDS)


def test_pages_that_refuse_a_form_or_a_query(filled):
    """Each field of each form is sent back filled with the text."""
    staff, sent = filled.browsers[INSTRUCTOR], ""
    post(staff, "/courses/games/gallery", problem="matrix.solve")
    for method, rule in filled.routes():
        if method != "GET" or rule.rule.startswith(("/api/", "/static/")):
            continue
        for person in (ZOE, INSTRUCTOR):
            page = filled.open(person, "GET", rule)
            fields = re.findall(r'<(?:input|textarea|select)[^>]* name="(?!csrf)([^"]+)"', str(page.data))
            typed = dict.fromkeys([*fields, "student", "next", "question"], text("cell"))
            query = "?" + "&".join(f"{name}={quote(value)}" for name, value in typed.items())
            sent += seen(filled.open(person, "GET", rule, query))
            for form in {"", *re.findall(r'name="form" value="(\w+)"', str(page.data))} - {"freeze"}:
                if "POST" in rule.methods and page.status_code == 200:
                    sent += seen(filled.open(person, "POST", rule, data=typed | {"form": form}))
    assert "cell" in intact(sent)


def test_tables_and_charts(filled):
    def fetched(path):
        return seen(filled.games.call(INSTRUCTOR, "GET", path))

    for form in set(FORMATS) - {"json"}:
        for by in ("assignment", "part"):
            column = f"{'quiz.mc.answer' if by == 'part' else 'quiz'}={line('title')}"
            named = f"&column={quote(column)}" if form == "blackboard" else ""
            words = fetched(f"{COURSE}/grades?format={form}&by={by}&blanks=true{named}")
            assert "<script>" in words and ("title" in intact(words)) == (form not in ("csv", "xlsx"))
    for form in ("csv", "xlsx"):
        assert intact(fetched(f"/api/v1/batches/1/refused?format={form}")) >= {"cell", "heading"}
    assert intact(fetched(f"{QUIZ}/template")) >= {"name", "section"}
    assert "'=2+2" in fetched(f"{QUIZ}/key")
    for name in ("fairness", "results", "sharing"):
        fetched(f"{QUIZ}/insight/{name}?format=svg")


def test_papers_and_feedback(filled):
    def printed(route, **asked):
        job = filled.games.post(TA, f"{QUIZ}/{route}", json={"students": [ZOE, "=2+2"], **asked})
        filled.games.work()
        download = filled.games.get(TA, f"/api/v1/jobs/{job['id']}")["result"]["download"]
        return intact(seen(filled.games.call(TA, "GET", f"/api/v1/downloads/{download}")))

    on_paper = {"title", "name", "intro", "prompt", "statement", "choice", "explain", "declaration"}
    assert printed("prints", each=True) >= on_paper
    assert printed("prints", solutions=True) >= {"name", "model", "rubric"}
    assert printed("feedback-files") >= {"name", "essay", "short", "rubric", "comment"}


def test_emails(filled, inbox):  # noqa: F811
    post(filled.browsers[INSTRUCTOR], "/courses/games/people", "/courses/games/invitations", form="mail")
    filled.games.work()
    assert {(one["Subject"], one["Bcc"], one.get_content_type()) for one in inbox} == {
        (text("course").replace("\n", " "), None, "text/plain")
    }
