"""The two promises: programs keep working, and what was stored still opens."""

import json
from contextlib import closing
from zipfile import ZipFile

import pytest

from gamegrader.generators import registry
from gamegrader.grader.db import migrate
from gamegrader.grader.db.site import Site
from gamegrader.grader.server.app import create_app
from gamegrader.grader.support.settings import Settings
from tests import public
from tests.grader.harness.browsing import post
from tests.grader.harness.doors import COURSE, JOSE, PDF, SOREN, ZOE, Games, run
from tests.grader.harness.stored_course import EVERY, PASSWORD, PROF, STORED, grades, instances

BACKUPS = sorted(STORED.glob("*.zip"))


def expected_of(backup):
    return json.loads(backup.with_suffix(".json").read_text("utf-8"))


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_the_public_names_are_those_of_the_snapshot(site):
    """If they should differ, run `python -m tests.public`. A name that goes needs an upgrade step."""
    assert public.snapshot(create_app(site)).splitlines() == public.SNAPSHOT.read_text("utf-8").splitlines()


def test_a_course_is_stored_with_todays_schema_and_every_type():
    advice = "run `python -m tests.grader.harness.stored_course`"
    schemas = set()
    for backup in BACKUPS:
        with ZipFile(backup) as archive:
            schemas.add(json.loads(archive.read("manifest.json"))["schema"])
    assert migrate.latest() in schemas, advice
    stored = {one["problem"] for backup in BACKUPS for one in expected_of(backup)["instances"].values()}
    assert stored == {kind.name for kind in registry.built_in()}, advice


class Restored(Games):
    def __init__(self, site, tokens):
        self.site, self.app, self.token = site, create_app(site), tokens.get


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "backup"),
    # The oldest goes through every migration, and the newest has every table.
    [*(("default", backup) for backup in BACKUPS), ("scaled", BACKUPS[0]), ("scaled", BACKUPS[-1])],
    indirect=["mode"],
    ids=lambda value: getattr(value, "stem", value),
)
def test_a_stored_course_opens_with_the_same_instances_and_grades(mode, clock, backup):
    then = expected_of(backup)
    clock(then["at"])
    run("restore", backup)
    with closing(Site(Settings.from_environment())) as site:
        games, today = Restored(site, then["tokens"]), instances(site)
        # A type may gain fields.
        assert {name: {field: today[name][field] for field in then["instances"][name]} for name in today} == (
            then["instances"]
        )
        games.work()
        assert grades() == then["grades"]
        for slug in then["files"]:
            assert run("adjust", "regrade", "games", slug, "--reason", "a test", "--yes").stdout == ""
            defined = run("assignment", "download", "games", slug).stdout
            assert "Changed" not in run("assignment", "publish", "games", "-", input=defined).stderr
        assert (
            "Changed" not in run("assignment", "publish", "games", "-", input=then["files"]["every"]).stderr
        )
        assert grades() == then["grades"]
        batch = games.post("ta", f"{EVERY}/batches?dry_run=true", data=then["key"])
        games.work()
        marked = games.get("ta", f"/api/v1/batches/{batch['id']}")["rows"]
        verdicts = {row["student"]: {part["status"] for part in row["parts"].values()} for row in marked}
        # The fourth student's row was entered then, so it is skipped.
        assert [verdicts[student] for student in (ZOE, JOSE, SOREN)] == [{"correct"}] * 3

        assert games.call(ZOE, "GET", f"{COURSE}/files/{then['upload']}").data == PDF
        assert len(games.get(JOSE, EVERY)["questions"]) == then["files"]["every"].count("[[question]]")
        (student := games.app.test_client()).set_cookie("gamegrader", then["cookie"])
        post(prof := games.app.test_client(), "/signin", login=PROF, password=PASSWORD)
        for browser, paths in (
            (student, ["assignments/every", "assignments/quiz/questions/why/attempts", "practice/1"]),
            (prof, ["drafts/1", "assignments/quiz/actions", f"assignments/every/history?student={JOSE}"]),
        ):
            for path in paths:
                assert browser.get(f"/courses/games/{path}").status_code == 200, path
