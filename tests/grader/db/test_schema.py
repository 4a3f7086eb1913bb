import sqlite3
import subprocess

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from gamegrader.grader.db.database import Base
from gamegrader.grader.db.models import Member
from tests.grader.harness.doors import GAMEGRADER, rows, run
from tests.grader.harness.servers import free_port


def test_the_migrations_build_what_the_models_describe(site):
    with site.reader.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_foreign_keys_are_enforced(site):
    with pytest.raises(IntegrityError), site.write() as db:
        db.add(Member(course_id=1, role="ta"))


def test_processes_that_start_together_migrate_once(mode):
    started = [subprocess.Popen([*GAMEGRADER, "course", "create", f"c{number}"]) for number in range(3)]
    assert [process.wait() for process in started] == [0, 0, 0]
    assert len(rows(run("course", "list").stdout)) == 3


def test_a_database_from_the_future_is_left_alone(site):
    with site.write() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert "newer gamegrader" in run("course", "list", status=1).stderr


def test_an_old_sqlite_is_refused_before_anything_is_written(monkeypatch, tmp_path):
    monkeypatch.setenv("GAMEGRADER_HOME", str(tmp_path))
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    assert "SQLite 3.34.1, and 3.35 or later is needed" in run("course", "list", status=1).stderr
    assert list(tmp_path.glob("*.sqlite3")) == []


def test_bad_settings_get_a_message(monkeypatch, tmp_path):
    (tmp_path / "gamegrader.sqlite3").write_text("not a database")
    monkeypatch.setenv("GAMEGRADER_HOME", str(tmp_path))
    assert "not a database" in run("course", "list", status=1).stderr
    monkeypatch.setenv("GAMEGRADER_DATABASE_URL", f"postgresql://127.0.0.1:{free_port()}/none")
    assert "the database failed" in run("course", "list", status=1).stderr
    monkeypatch.setenv("GAMEGRADER_WORKERS", "many")
    assert "GAMEGRADER_WORKERS" in run("course", "list", status=1).stderr
