"""Bring a database up to date."""

import sqlite3
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, func, select

from gamegrader.grader.support.errors import Refusal

MIGRATIONS = Path(__file__).parents[2] / "migrations"
MIGRATION_LOCK = 0x67616D65
# For RETURNING and DROP COLUMN.
OLDEST_SQLITE = 3, 35


def migrate(reader: Engine, writer: Engine) -> None:
    if reader.dialect.name == "sqlite" and sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise Refusal(
            f"this Python has SQLite {sqlite3.sqlite_version}, and {'.'.join(map(str, OLDEST_SQLITE))} or "
            "later is needed; use a Python with a newer one, or set GAMEGRADER_DATABASE_URL to use PostgreSQL"
        )
    with reader.connect() as connection:
        current = revision(connection)
    if current == latest():
        return
    if current and not is_known(current):
        raise Refusal("this database was written by a newer gamegrader; upgrade before you use it")
    with writer.begin() as connection:
        lock(connection)
        upgrade(connection)


def revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def latest() -> str | None:
    return _scripts().get_current_head()


def is_known(name: str) -> bool:
    return name in {script.revision for script in _scripts().walk_revisions()}


def lock(connection: Connection) -> None:
    """Several processes may start at once. On SQLite the writer's transaction is itself the lock."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))


def upgrade(connection: Connection, to: str = "head") -> None:
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, to)


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(_config())
