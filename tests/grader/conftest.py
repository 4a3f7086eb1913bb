import shutil
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

import psycopg
import pytest
import redis
import time_machine
from jinja2 import FileSystemBytecodeCache
from playwright.sync_api import expect, sync_playwright

from gamegrader.grader.db.site import Site
from gamegrader.grader.server.app import App
from gamegrader.grader.support.settings import Settings
from tests.grader.harness import servers, warm_start
from tests.grader.harness.doors import QUIZ_FILE, ROSTER, Games, run
from tests.grader.harness.lti_launches import Linked

database_numbers = count()


@pytest.fixture(scope="session")
def scaled_servers():
    with servers.postgresql() as postgresql, servers.redis_server() as broker:
        yield postgresql.url, broker.url, broker.process


@pytest.fixture(scope="session", autouse=True)
def compiled_once(tmp_path_factory):
    """Each test has an app of its own, which would compile every template, route and statement again."""
    App.jinja_options = {"bytecode_cache": FileSystemBytecodeCache(str(tmp_path_factory.mktemp("jinja")))}
    with pytest.MonkeyPatch.context() as patch:
        warm_start.share_compiled_routes(patch)
        warm_start.share_compiled_sql(patch)
        yield


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    """A database with its tables. Copying it is much quicker than migrating."""
    Site(Settings(home=(home := tmp_path_factory.mktemp("migrated")))).close()
    return home


@pytest.fixture(scope="session")
def migrated_postgresql(scaled_servers, tmp_path_factory):
    run_sql(scaled_servers[0], "CREATE DATABASE migrated")
    Site(Settings(home=tmp_path_factory.mktemp("home"), database_url=f"{scaled_servers[0]}/migrated")).close()
    return "migrated"


def run_sql(postgresql_url, statement):
    with psycopg.connect(f"{postgresql_url}/postgres", autocommit=True) as connection:
        connection.execute(statement)


@pytest.fixture(params=["default", "scaled"])
def mode(request, tmp_path, monkeypatch):
    """An empty installation, named by the environment. It has its tables if the test has a `site`."""
    monkeypatch.setenv("GAMEGRADER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GAMEGRADER_WORKERS", "1")
    has_site = "site" in request.fixturenames
    if request.param == "default":
        if has_site:
            shutil.copytree(request.getfixturevalue("migrated_sqlite"), tmp_path / "home")
        yield request.param
        return
    postgresql_url, redis_url, _ = request.getfixturevalue("scaled_servers")
    name = f"test{next(database_numbers)}"
    template = request.getfixturevalue("migrated_postgresql") if has_site else "template1"
    run_sql(postgresql_url, f"CREATE DATABASE {name} TEMPLATE {template}")
    redis.from_url(redis_url).flushall()
    monkeypatch.setenv("GAMEGRADER_DATABASE_URL", f"{postgresql_url}/{name}")
    monkeypatch.setenv("GAMEGRADER_REDIS_URL", redis_url)
    yield request.param
    run_sql(postgresql_url, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def site(mode):
    site = Site(Settings.from_environment())
    yield site
    site.close()


@pytest.fixture
def empty(site):
    return Games(site)


@pytest.fixture
def games(empty):
    run("roster", "import", "games", "-", input=ROSTER)
    return empty


@pytest.fixture
def alone(empty):
    """A class of one, in which no instance is shared."""
    run("roster", "import", "games", "-", input="\n".join(ROSTER.splitlines()[:2]))
    return empty


@pytest.fixture
def quiz(games):
    assert games.publish(QUIZ_FILE)["status"] == "done"
    return games


@pytest.fixture
def clock():
    """Sets the time, as the course's clocks show it unless it has an offset."""

    def set_to(text):
        moment = datetime.fromisoformat(text)
        traveller.move_to(moment.replace(tzinfo=moment.tzinfo or ZoneInfo("America/Denver")).timestamp())

    with time_machine.travel(datetime(2030, 1, 1, tzinfo=UTC).timestamp(), tick=False) as traveller:
        yield set_to


@pytest.fixture
def platform(clock, quiz):
    with Linked(quiz, clock).hosted() as linked:
        linked.set_up()
        yield linked


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
        path = next(filter(None, found), playwright.chromium.executable_path)
        if not Path(path).exists():
            servers.missing("Chromium")
        # As Safari does, it refuses cookies in another site's frame.
        options = ["--disable-background-networking", "--test-third-party-cookie-phaseout"]
        launched = playwright.chromium.launch(executable_path=path, args=options)
        expect.set_options(timeout=30_000)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    return browser.new_page()
