"""Bring a database up to date."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Engine, func, select

from gamegrader.grader.errors import Refusal

MIGRATIONS = Path(__file__).parent.parent / "migrations"
MIGRATION_LOCK = 0x67616D65


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def migrate(reader: Engine, writer: Engine) -> None:
    config = alembic_config()
    scripts = ScriptDirectory.from_config(config)
    with reader.connect() as connection:
        current = MigrationContext.configure(connection).get_current_revision()
    if current == scripts.get_current_head():
        return
    if current and current not in {script.revision for script in scripts.walk_revisions()}:
        raise Refusal("this database was written by a newer gamegrader; upgrade before you use it")
    # Several processes may start at once. On SQLite the writer's transaction is itself the lock.
    with writer.begin() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
