"""Column types and engines that behave alike on SQLite and PostgreSQL."""

import re
import sqlite3
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from sqlalchemy import (
    JSON,
    URL,
    Connection,
    DateTime,
    Dialect,
    Engine,
    MetaData,
    Text,
    TypeDecorator,
    create_engine,
    event,
    make_url,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DisconnectionError, OperationalError
from sqlalchemy.orm import DeclarativeBase, Session, make_transient_to_detached
from sqlalchemy.pool import ConnectionPoolEntry

from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.settings import Settings

SQLITE_WAIT_SECONDS, SQLITE_RETRY_SECONDS = 60, 0.002
PING_AFTER_SECONDS = 0.25
LARGEST_ID = 2**31 - 1
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class StorableText(TypeDecorator[str]):
    """PostgreSQL refuses NUL, and neither database takes half a surrogate pair."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _UNSTORABLE.sub("\ufffd", value)


class Moment(TypeDecorator[datetime]):
    """SQLite drops time zones, so both databases hold bare UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        # `replace` is much slower.
        return value and datetime.combine(value, value.time(), UTC)


# Nearly every score is one of a few, and parsing them is slow.
_fraction = lru_cache(maxsize=4096)(Fraction)


class Exact(TypeDecorator[Fraction]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Fraction | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Fraction | None:
        return None if value is None else _fraction(value)


class Base(DeclarativeBase):
    # A migration can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: StorableText,
        datetime: Moment,
        Fraction: Exact,
        dict[str, Any]: JSON(none_as_null=True),
        list[Any]: JSON(none_as_null=True),
    }


Model = TypeVar("Model", bound=Base)


class WriteSession(Session):
    """A transaction that may write."""

    @cached_property
    def queues_added_to(self) -> set[str]:
        """Their workers are told once it commits."""
        return set()


class Glance(Session):
    """Queries that need no transaction around them."""


def is_sqlite(db: Session) -> bool:
    return db.get_bind().dialect.name == "sqlite"


def assign(row: Base, columns: dict[str, Any]) -> None:
    for name, value in columns.items():
        setattr(row, name, value)


def detached(model: type[Model], values: Iterator[Any], **related: Base) -> Model:
    """An object from the next values of a row that selected its table. It skips the ORM's slow loading."""
    row: Model = model.__mapper__.class_manager.new_instance()
    vars(row).update(zip(model.__table__.columns.keys(), values, strict=False), **related)
    make_transient_to_detached(row)
    return row


def upsert(db: Session, model: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can say what to do on a conflict."""
    return sqlite.insert(model) if is_sqlite(db) else postgresql.insert(model)


def insert_if_absent(db: Session, model: type[Base], rows: list[dict[str, Any]]) -> None:
    if rows:
        db.execute(upsert(db, model).on_conflict_do_nothing(), rows)


class Engines(NamedTuple):
    reader: Engine
    """Each of its transactions sees one moment of the database."""
    writer: Engine
    glancer: Engine
    """It reads with no transaction."""


def open_engines(settings: Settings) -> Engines:
    try:
        return _postgresql(settings.database_url) if settings.database_url else _sqlite(settings.home)
    except (OSError, ArgumentError, ValueError) as error:
        raise Refusal(f"the database cannot be opened: {error}") from None


def _postgresql(address: str) -> Engines:
    url = make_url(address).set(drivername="postgresql+psycopg")
    connect = partial(create_engine, url, hide_parameters=True, connect_args={"connect_timeout": 10})
    writer, glancer = connect(), connect(isolation_level="AUTOCOMMIT", pool_reset_on_return=None)
    for engine in (writer, glancer):
        event.listen(engine, "checkout", _ping_if_idle)
    reader = writer.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
    return Engines(reader, writer, glancer)


def _sqlite(home: Path) -> Engines:
    home.expanduser().mkdir(mode=0o700, parents=True, exist_ok=True)
    url = URL.create("sqlite", database=str(home.expanduser().absolute() / "gamegrader.sqlite3"))
    options = {"timeout": SQLITE_WAIT_SECONDS, "isolation_level": None}
    reader, writer, glancer = (
        create_engine(url, hide_parameters=True, connect_args=options) for _ in range(3)
    )
    for engine in (reader, writer, glancer):
        event.listen(engine, "connect", _prepare_sqlite)
    for engine in (reader, glancer):
        event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA query_only = ON"))
    for engine in (reader, writer):
        event.listen(engine, "begin", _begin_sqlite)
    return Engines(reader, writer.execution_options(writes=True), glancer)


def _ping_if_idle(connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
    """Have the pool replace a connection that has died. `pool_pre_ping` costs a round trip at every use."""
    used_at, entry.info["used_at"] = entry.info.get("used_at"), time.monotonic()
    if connection.closed:
        raise DisconnectionError
    if used_at and time.monotonic() - used_at > PING_AFTER_SECONDS:
        try:
            usual, connection.autocommit = connection.autocommit, True
            connection.execute("SELECT 1")
            connection.autocommit = usual
        except Exception as error:
            raise DisconnectionError from error


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    # Most builds would leave an erased student's text in the file's free pages.
    connection.execute("PRAGMA secure_delete = ON")
    _when_free(connection, "PRAGMA journal_mode = WAL")


def _begin_sqlite(connection: Connection) -> None:
    """A writer takes the lock before it reads, or two of them could both act on the same old value."""
    options, driver = connection.get_execution_options(), connection.connection.driver_connection
    assert driver
    try:
        if options.get("writes"):
            driver.execute(f"PRAGMA synchronous = {'NORMAL' if options.get('repeatable') else 'FULL'}")
            _when_free(driver, "BEGIN IMMEDIATE")
        else:
            driver.execute("BEGIN")
    except sqlite3.OperationalError as error:
        raise OperationalError("BEGIN", None, error) from None


def _when_free(connection: sqlite3.Connection, statement: str) -> None:
    """SQLite's own waiting backs off to a tenth of a second, and so starves whoever has waited longest."""
    connection.execute("PRAGMA busy_timeout = 0")
    deadline = time.monotonic() + SQLITE_WAIT_SECONDS
    try:
        while True:
            try:
                connection.execute(statement)
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
                time.sleep(SQLITE_RETRY_SECONDS)
    finally:
        connection.execute(f"PRAGMA busy_timeout = {1000 * SQLITE_WAIT_SECONDS}")
