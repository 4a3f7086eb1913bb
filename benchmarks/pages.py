"""Each page's queries and time with 100 and with 1,000 invented students, who have answered ten assignments.

It fails if a page makes more queries for the larger class. With `--release PATH_TO_SRC`, the last release
then serves the insight pages from the same database.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from gradebook import HW1, POLICY, build, timed
from sqlalchemy import Engine, event, text

from gamegrader.grader.access import credentials
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Role
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import class_cache
from gamegrader.grader.server.app import create_app
from gamegrader.grader.support.settings import Settings

INSTRUCTOR, HW = "prof@example.edu", "/courses/games/assignments/hw0"
STUDENTS_PAGES = [
    "/courses/games",
    HW,
    f"{HW}/questions/nim",
    f"{HW}/questions/nim/attempts",
    "/courses/games/practice",
]
STAFF_PAGES = [
    *(
        f"/courses/games{page}"
        for page in (
            "",
            "/gradebook",
            "/gradebook?search=12",
            "/gradebook?sort=total",
            "/people",
            "/export",
            "/activity",
        )
    ),
    *(
        f"{HW}/{page}"
        for page in ("overview", "marking", "appeals", "appeals/1", "release", "actions", "batches", "print")
    ),
    *(
        f"{HW}/{page}"
        for page in ("history?student=STUDENT", "insight/fairness", "insight/results", "insight/sharing")
    ),
]
KEPT, AFRESH = ("results", "sharing"), ", afresh"
RELEASE = """
import json, sys
from statistics import median
from timeit import repeat
from gamegrader.grader.app import create_app
from gamegrader.grader.settings import Settings
from gamegrader.grader.site import Site

home, cookie, *pages = sys.argv[1:]
browser = create_app(Site(Settings(home=home))).test_client()
browser.set_cookie("gamegrader", cookie)
def get(page):
    assert browser.get(page).status_code == 200, page
times = {page: repeat(lambda: get(page), "import gc; gc.enable()", number=1, repeat=3) for page in pages}
print(json.dumps({page: median(seconds) for page, seconds in times.items()}))
"""


def signed_in(app, site, course, person):
    with site.write() as db:
        path = credentials.create_link(db, course, "benchmark", person, "")
    browser = app.test_client()
    browser.post(path, data={"csrf_token": re.search(r'token" value="(.*?)"', browser.get(path).text)[1]})
    return browser


def in_release(source, site, browser):
    """The time of each insight page. What later migrations have added is not in the release's way."""
    revision = max(Path(source).glob("gamegrader/migrations/versions/[0-9]*.py")).name.partition("_")[0]
    with site.write() as db:
        db.execute(text("UPDATE alembic_version SET version_num = :revision"), {"revision": revision})
    pages = [page for page in STAFF_PAGES if "insight" in page]
    arguments = [sys.executable, "-c", RELEASE, site.settings.home, browser.get_cookie("gamegrader").value]
    return json.loads(subprocess.check_output([*arguments, *pages], env=os.environ | {"PYTHONPATH": source}))


def measure(size, release=None):
    with tempfile.TemporaryDirectory() as home:
        site, queries, found = Site(Settings(home=home)), [], {}
        course, _ = build(site, size, POLICY + HW1)
        with site.write() as db:
            courses.add_staff(db, course, "benchmark", INSTRUCTOR, Role.INSTRUCTOR)
            students, first = db.scalars(courses.students(course)).all(), assignments.find(db, course, "hw0")
            for student in students[::20]:
                asked = appeals.NewAppeal(question="hex", text="Please look again.")
                appeals.open_appeal(db, first, student, student.handle, asked)
        app = create_app(site)
        event.listen(Engine, "before_cursor_execute", lambda *_: queries.append(1))
        visits = [("nobody", app.test_client(), ["/healthz"])]
        visits.append(("student", signed_in(app, site, course, students[0].handle), STUDENTS_PAGES))
        visits.append(("staff", signed_in(app, site, course, INSTRUCTOR), STAFF_PAGES))
        for role, browser, pages in visits:
            for page in pages:
                path = page.replace("STUDENT", students[0].handle)
                for is_kept in (False, True) if page.endswith(KEPT) else (True,):
                    times = []
                    for _ in range(9 if is_kept else 3):
                        queries.clear()
                        if not is_kept:
                            class_cache._cache.clear()
                        response, seconds = timed(lambda browser=browser, path=path: browser.get(path))
                        assert response.status_code == 200, page
                        times.append(seconds)
                    found[role, page if is_kept else page + AFRESH] = len(queries), median(times)
        released = in_release(release, site, browser) if release else {}
        site.close()
    return found, released


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", metavar="PATH_TO_SRC")
    release = parser.parse_args().release
    (small, _), (large, released) = measure(100), measure(1000, release)
    bare = large["nobody", "/healthz"][1]
    for (role, page), (queries, seconds) in large.items():
        few, quick = small[role, page]
        print(f"{role:<8}{page:<62}{few:>3} → {queries:>3} queries,", end=" ")
        print(f"{quick * 1000:4.0f} → {seconds * 1000:4.0f} ms, {seconds / bare:4.0f} times /healthz")
    for page, theirs in released.items():
        ours = large["staff", page + AFRESH * page.endswith(KEPT)][1]
        print(f"{page:<58}{ours * 1000:4.0f} ms, {ours / theirs:.2f} of the release's {theirs * 1000:.0f} ms")
    sys.exit(any(large[page][0] > small[page][0] for page in large))
