import os
import runpy
import shutil
import subprocess
import sys
from functools import cache
from itertools import product

import pytest

from .doors import ROOT, STUDENTS, rows

PLUGIN = ROOT / "examples/plugin"


@pytest.mark.slow
def test_the_example_plugin_installs_conforms_and_is_published_and_graded(tmp_path):
    source, site = shutil.copytree(PLUGIN, tmp_path / "plugin"), tmp_path / "site"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run(
        [sys.executable, "-m", "pip", "-q", "install", *offline, "--target", site, source], check=True
    )
    settings = {"PYTHONPATH": str(site), "GAMEGRADER_HOME": str(tmp_path / "home")}

    def run(*arguments, **options):
        command = [sys.executable, "-m", "gamegrader", *arguments]
        return subprocess.check_output(command, env=os.environ | settings, encoding="utf-8", **options)

    assert run("selftest", "wythoff.winning-move").startswith("wythoff.winning-move: passes")
    run("course", "create", "games")
    run("roster", "import", "games", ROOT / "examples/roster.csv")
    run("assignment", "publish", "games", PLUGIN / "wythoff.toml")
    run("grade", "games", "wythoff", "-", input=run("assignment", "key", "games", "wythoff"))
    assert [row["wythoff"] for row in rows(run("grades", "export", "games"))] == ["3"] * len(STUDENTS)


def test_its_solver_agrees_with_plain_search():
    plugin = runpy.run_path(str(PLUGIN / "gamegrader_wythoff.py"))

    @cache
    def winners(position):
        return [after for after in plugin["moves"](position) if not winners(after)]

    assert all(
        plugin["winning_moves"](position) == winners(position) for position in product(range(30), repeat=2)
    )
