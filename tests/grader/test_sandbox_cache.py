"""Building the sandbox, in real processes. Other tests share the one in the user's cache."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gamegrader.generators.games.general.helpers.examples import MEX
from gamegrader.generators.sandbox.cache import cached_guest, ensure_guest
from tests.grader.harness.doors import GAMEGRADER, QUIZ_FILE, run, served
from tests.grader.harness.servers import eventually
from tests.grader.submissions.test_code_questions import FILE

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("mode", ["default"], indirect=True)]

BUILDING = "Building the sandbox"
# Where objects lie decides the order of a set of them, and the fuel.
PROBE = """
from gamegrader.generators.sandbox.runner import run
print(run("import random", "id(object()), id(random), list({'a', 'b', 'c'}), random.random()", 1000))
"""


def probe(**environment):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", PROBE], env=os.environ | environment, **options)


def test_a_build_replaces_a_damaged_one_serves_all_who_wait_and_is_the_same(games, tmp_path, monkeypatch):
    usual, _ = probe().communicate()
    shared = ensure_guest()
    games.publish(FILE)

    # The user's cache cannot be written, and a killed build and a damaged guest lie in the next place.
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    folder = Path(os.environ["GAMEGRADER_HOME"], *shared.parts[-3:-1])
    (folder / "scratch/sources/guest").mkdir(parents=True)
    with Path(shutil.copy(shared, folder)).open("r+b") as damaged:
        damaged.seek(2**20)
        damaged.write(b"damage")
    assert "code questions need it" in run("doctor").stdout

    waiting = [probe(), probe()]
    eventually(lambda: (folder / "scratch/sources/startup.zip").exists())
    with served():
        assert cached_guest(), "it was built before anything was served"
    assert [one.communicate()[0] for one in waiting] == [usual, usual] and "Returned" in usual
    assert {path.name for path in folder.iterdir()} - {"lock"} == {ensure_guest().name}
    assert BUILDING not in probe().communicate()[1]
    assert "sandbox        built" in run("doctor").stdout


def test_a_course_with_no_code_builds_nothing(games, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    games.publish(QUIZ_FILE)
    with served():
        assert "no question needs it" in run("doctor").stdout
    assert not list(tmp_path.rglob("gamegrader-sandbox"))


def test_where_the_sandbox_has_no_wheel_code_goes_to_staff_with_the_reason(mode, tmp_path):
    # Every package of this installation but one.
    packages = Path(pytest.__file__).parent.parent
    for package in packages.iterdir():
        if not package.name.startswith("componentize_py"):
            (tmp_path / package.name).symlink_to(package)
    path = os.pathsep.join(str(tmp_path) if Path(one) == packages else one for one in sys.path)
    line = {"problem": "general.code-blanks", "instance": MEX, "answers": {"fills": "return 0"}}
    options = {"env": os.environ | {"PYTHONPATH": path}, "input": json.dumps(line), "text": True}
    checked = subprocess.check_output([sys.executable, "-S", *GAMEGRADER[1:], "check"], **options)
    (outcome,) = json.loads(checked)["parts"].values()
    assert outcome["status"] == "review" and "componentize-py is not installed" in outcome["feedback"]
