"""The example plug-ins, installed as their readers would, and what becomes of faulty and deleted ones."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from functools import cache
from itertools import product
from pathlib import Path

import pytest
from playwright.sync_api import expect

import gamegrader
from gamegrader.generators import registry
from gamegrader.grader.web import gallery
from tests.grader.harness.browsing import audit, click, enter, watch
from tests.grader.harness.doors import STUDENTS, ZOE, rows, served
from tests.paths import ROOT

PLUGIN, CHOMP = ROOT / "examples/plugin", ROOT / "examples/plugin-chomp"


@pytest.fixture
def site_packages(tmp_path, monkeypatch):
    """A folder that new processes import from, and an empty installation."""
    (folder := tmp_path / "site").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("GAMEGRADER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GAMEGRADER_WORKERS", "1")
    return folder


def install(plugin, folder):
    source = shutil.copytree(plugin, folder.parent / "plugin")
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run(
        [sys.executable, "-m", "pip", "-q", "install", *offline, "--target", folder, source], check=True
    )


def run(*arguments, **options):
    command = [sys.executable, "-m", "gamegrader", *arguments]
    return subprocess.check_output(command, encoding="utf-8", **options)


def python(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


@pytest.mark.slow
def test_the_example_plugin_installs_conforms_and_is_published_and_graded(site_packages):
    install(PLUGIN, site_packages)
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


@pytest.mark.slow
def test_chomp_conforms_and_is_answered_and_played_by_clicking(site_packages, page):
    install(CHOMP, site_packages)
    assert run("selftest", "chomp.winning-bite").startswith("chomp.winning-bite: passes")
    run("course", "create", "games")
    run("roster", "import", "games", "-", input=f"student_id\n{ZOE}")
    errors = watch(page)
    with served() as (url, _):
        enter(page, url, ZOE)
        page.goto(f"{url}/courses/games/practice")
        picture = page.locator("[value='chomp.winning-bite'] img")
        expect(picture).to_have_js_property("naturalWidth", 295)
        audit(page, "chomp-gallery")

        click(page, "Chomp")
        result, moves = page.get_by_text(re.compile("The solver wins|You win")), page.get_by_text("Moves: ")
        page.locator(".spot").last.click()
        expect(moves).to_contain_text(",")
        expect(page.locator(".spot").first.or_(result)).to_be_visible()
        audit(page, "chomp-game")
        while not result.count():
            before = moves.inner_text()
            page.locator(".spot").first.click()
            expect(moves).not_to_have_text(before)
            expect(page.locator(".spot").first.or_(result)).to_be_visible()

        run("assignment", "publish", "games", CHOMP / "chomp.toml")
        (key,) = rows(run("assignment", "key", "games", "chomp"))
        page.goto(f"{url}/courses/games/assignments/chomp/questions/square")
        expect(page.get_by_role("img", name="rows of 3, 3, 3")).to_be_visible()
        page.goto(f"{url}/courses/games/assignments/chomp/questions/bar")
        page.locator("#answer-bar--count").fill(key["bar.count"])
        page.get_by_role("button", name=key["bar.bite"], exact=True).click()
        expect(page.locator("#answer-bar--bite")).to_have_value(key["bar.bite"])
        bitten = page.get_by_role("button", name=f"{key['bar.bite']}, eaten")
        expect(bitten).to_have_css("background-color", "rgb(91, 58, 30)")
        page.locator("#q-bar").get_by_role("button", name="Submit").click()
        expect(page.locator("#q-bar .verdict.good")).to_have_count(2)
        expect(bitten).to_be_visible()
        audit(page, "chomp-question")
    assert [row["chomp"] for row in rows(run("grades", "export", "games"))] == ["5"]
    assert errors == []


def test_chomps_solver_agrees_with_what_is_known():
    """A square is won only by b2, and two equal rows only by biting the corner."""
    rules = runpy.run_path(str(CHOMP / "gamegrader_chomp/rules.py"))
    for side in range(2, 7):
        assert rules["winning_bites"]((side,) * side) == ("b2",)
        assert rules["winning_bites"]((side, side)) == (f"{'abcdef'[side - 1]}2",)


FAULTY = {
    "crashes/__init__.py": "",
    "crashes/inner.py": "import json\n\njson.loads('{')",
    "misspelt.py": "\ndef f(:",
    "figure_thief.py": "from gamegrader.generators.documents import Piles\nclass P(Piles, kind='hex'): pass",
    "thief/__init__.py": "from gamegrader.generators import Problem\nclass P(Problem): name = 'hex.pairing'",
    "thief/static/pick.js": "",
}
WHAT_IS_LOADED = """
import json
from gamegrader.generators import registry
from gamegrader.generators.documents import parse_markdown
from gamegrader.generators.documents.blocks import from_json
from gamegrader.grader.web import widgets

figures = *from_json([{"kind": "hex", "size": 2}]), *parse_markdown("```hex\\nsize = 2\\n```")
classes = *map(type, figures), registry.problem_type("hex.pairing")
print(json.dumps([*(kind.__module__ for kind in classes), str(widgets.files()["pick.js"])]))
"""


def test_a_faulty_plugin_is_named_by_file_and_line_and_replaces_nothing(site_packages):
    names = "crashes", "misspelt", "figure_thief", "thief"
    entry_points = "[gamegrader.problems]\n" + "".join(f"{name} = {name}\n" for name in names)
    about = {
        "x-1.dist-info/METADATA": "Name: x\nVersion: 1\n",
        "x-1.dist-info/entry_points.txt": entry_points,
    }
    for name, text in (FAULTY | about).items():
        (site_packages / name).parent.mkdir(parents=True, exist_ok=True)
        (site_packages / name).write_text(text, "utf-8")
    (*modules, script), warnings = python(WHAT_IS_LOADED)
    assert all(module.startswith("gamegrader.generators.games.hex.") for module in modules)
    assert Path(script).is_relative_to(Path(gamegrader.__file__).parent)
    assert "inner.py, line 3: JSONDecodeError" in warnings
    assert "misspelt.py, line 2: SyntaxError" in warnings
    assert "figure_thief.py, line 2: TypeError: the figure kind “hex” is taken" in warnings
    assert "__init__.py, line 2: the name is taken" in warnings
    assert "pick.js: the name is taken" in warnings


WHAT_IS_LEFT = """
import json
from gamegrader.generators import marking, registry
from gamegrader.grader import cli
from gamegrader.grader.server import app
from gamegrader.grader.web import gallery, widgets

kind = registry.problem_type("y.reduce")
problem = registry.generate(kind, kind.Options(), "seed")
answers = {name: marking.model_answer(problem, name) for name in problem.weights}
print(json.dumps({
    "types": [card.name for cards in gallery.cards(False).values() for card in cards],
    "games": sorted(registry.practice_games()),
    "files": list(widgets.files()),
    "marks": [marking.mark(problem, name, answers).status for name in answers],
}))
"""


def test_deleting_the_folder_of_hex_deletes_hex_and_nothing_else(site_packages):
    package = shutil.copytree(Path(gamegrader.__file__).parent, site_packages / "gamegrader")
    shutil.rmtree(package / "generators/games/hex")
    left, warnings = python(WHAT_IS_LEFT)
    assert set(left["types"]) == {name for name in registry.problem_types() if not name.startswith("hex.")}
    assert left["games"] == ["nim.winning-moves", "tictactoe.best-move"]
    assert "sets.js" not in left["files"] and "tiles.js" in left["files"]
    assert set(left["marks"]) == {"correct"} and warnings == ""


@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_the_gallery_draws_its_pictures(empty):
    sections, client = gallery.cards(only_generated=False), empty.app.test_client()
    assert list(sections)[:2] == ["Nim and impartial games", "Hex and Y"] and "Others" not in sections
    pictured = [card.name for cards in sections.values() for card in cards if card.has_picture]
    assert set(pictured) == {
        name for kind in registry.problem_types() for name in gallery.entry(kind).pictures
    }
    for name in pictured:
        picture = client.get(address := f"/static/gallery/{name}.svg")
        assert (picture.mimetype, picture.text[:4]) == ("image/svg+xml", "<svg")
        assert client.get(address, headers={"If-None-Match": picture.headers["ETag"]}).status_code == 304
    assert client.get("/static/gallery/unknown.svg").status_code == 404
    assert client.get("/static/widgets/../../widgets.py").status_code == 404
