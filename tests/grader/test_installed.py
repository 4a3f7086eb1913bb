"""The package away from the checkout, and the commands that Compose runs."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.grader.harness.doors import GAMEGRADER, STUDENTS, fetch, rows, served
from tests.grader.harness.servers import eventually
from tests.paths import ROOT


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A wheel is built from a git URL of the sources, and installed where no checkout is."""
    if not shutil.which("git"):
        pytest.skip("git was not found")
    folder = tmp_path_factory.mktemp("package")
    repository, target = folder / "repository", folder / "site"
    shutil.copytree(ROOT / "src", repository / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.edu"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test", "--no-gpg-sign"]):
        subprocess.run([*git, *command], check=True)
    pip, offline = [sys.executable, "-m", "pip", "-q"], ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *offline, "-w", folder, f"git+{repository.as_uri()}"], check=True)
    subprocess.run([*pip, "install", *offline, "--target", target, *folder.glob("*.whl")], check=True)
    shutil.rmtree(repository)
    return target


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_the_whole_loop_from_an_installed_package(mode, installed, tmp_path):
    options = {"env": os.environ | {"PYTHONPATH": str(installed)}, "cwd": tmp_path, "encoding": "utf-8"}
    where = subprocess.check_output([sys.executable, "-c", "import gamegrader; print(gamegrader)"], **options)
    assert str(installed) in where

    def run(*arguments):
        return subprocess.check_output([installed / "bin/gamegrader", *arguments], **options)

    run("course", "create", "games", "--timezone", "America/Denver")
    run("roster", "import", "games", ROOT / "examples/roster.csv")
    run("assignment", "publish", "games", ROOT / "examples/hw1.toml")
    answers = tmp_path / "answers.csv"
    answers.write_text(run("assignment", "key", "games", "hw1"), "utf-8")
    run("grade", "games", "hw1", answers)
    export = run("grades", "export", "games")
    assert [(row["student_id"], row["hw1"]) for row in rows(export)] == [
        (student, "20") for student in STUDENTS
    ]

    token = run("token", "create", "games", "--role", "ta").strip()
    with served(GAMEGRADER, PYTHONPATH=str(installed)) as (url, _):
        address = f"{url}/api/v1/courses/games/assignments/hw1/batches"
        again = f"student_id,nim.nimsum\n{STUDENTS[0]},0".encode()
        batch = f"{url}/api/v1/batches/{fetch(address, token, again, 'text/csv')['id']}"
        eventually(lambda: fetch(batch, token)["status"] == "done")
        assert [row["points"] for row in fetch(batch, token)["rows"]] == [0]
    assert rows(run("grades", "export", "games"))[0]["hw1"] == "18.8"


@pytest.mark.slow
def test_the_package_has_every_template_and_static_file(installed):
    def files(root):
        return {path.relative_to(root) for path in root.rglob("*.*") if "__pycache__" not in path.parts}

    assert files(installed / "gamegrader") == files(ROOT / "src/gamegrader")


def test_compose_has_health_checks_volumes_and_no_default_secret():
    text = (ROOT / "docker-compose.yml").read_text()
    services = yaml.safe_load(text)["services"]
    assert list(services) == ["web", "worker", "postgres", "redis"]
    assert all("healthcheck" in service for service in services.values())
    assert services["postgres"]["volumes"]
    assert text.count("_PASSWORD:?") == text.count("${")
    for command in (
        services["web"]["command"],
        services["worker"]["command"],
        services["worker"]["healthcheck"]["test"][1:],
    ):
        assert command[0] == "gamegrader"
        subprocess.run([*GAMEGRADER, *command[1:], "--help"], check=True, capture_output=True)
