"""A backup is a zip with a manifest, and each table as JSON Lines, so either database can read it.

Tables are reflected, not taken from the models: a backup is loaded into the schema that it was made from, and
then migrated like any other database.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy import JSON, Connection, DateTime, LargeBinary, MetaData, Table, func, select
from sqlalchemy.exc import DataError, IntegrityError

from gamegrader.grader.db import migrate
from gamegrader.grader.db.database import open_engines
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.errors import Conflict, Refusal
from gamegrader.grader.support.logs import cause
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.support.times import now

FORMAT, MANIFEST = 1, "manifest.json"
ROWS_AT_ONCE = 500
_VERSIONS = "alembic_version"
_IN_USE = "course", "account", "lti_platform"
_DAMAGE = BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, DataError, IntegrityError


def back_up(site: Site, file: IO[bytes]) -> dict[str, int]:
    """Writes a backup, and returns each table's count of rows. One transaction reads it all."""
    counts = {}
    with site.reader.connect() as connection, connection.begin(), ZipFile(file, "w", ZIP_DEFLATED) as archive:
        revision = migrate.revision(connection)
        for table in _tables(connection):
            query = select(table).order_by(*table.primary_key).execution_options(yield_per=_batch_size(table))
            counts[table.name] = 0
            with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as lines:
                for row in connection.execute(query).mappings():
                    lines.write(json.dumps(dict(row), default=_as_text).encode() + b"\n")
                    counts[table.name] += 1
        manifest = {"format": FORMAT, "schema": revision, "made_at": now().isoformat(), "rows": counts}
        archive.writestr(MANIFEST, json.dumps(manifest, indent=2))
    return counts


def restore(settings: Settings, file: IO[bytes]) -> dict[str, int]:
    """Loads a backup into an empty installation, whole or not at all."""
    writer = open_engines(settings).writer
    try:
        with ZipFile(file) as archive, writer.begin() as connection:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] != FORMAT or not migrate.is_known(manifest["schema"]):
                raise Refusal("this backup was made by a newer gamegrader; upgrade before you restore it")
            migrate.lock(connection)
            _clear(connection)
            migrate.upgrade(connection, manifest["schema"])
            for table in _tables(connection):
                if _load(connection, table, archive) != manifest["rows"][table.name]:
                    raise ValueError(f"rows of {table.name} are missing")
            migrate.upgrade(connection)
            return dict(manifest["rows"])
    except _DAMAGE as error:
        why = cause(error)
        raise Refusal(f"this is not a whole gamegrader backup ({why}); nothing was changed") from None
    finally:
        writer.dispose()


def _tables(connection: Connection) -> list[Table]:
    """The database's tables, each after those that it refers to."""
    schema = MetaData()
    schema.reflect(connection)
    for column in (column for table in schema.tables.values() for column in table.columns):
        if isinstance(column.type, JSON):
            column.type = JSON(none_as_null=True)
    return [table for table in schema.sorted_tables if table.name != _VERSIONS]


def _clear(connection: Connection) -> None:
    """Drops the tables, if nobody has used them. Any command makes them, so they may well exist."""
    schema = MetaData()
    schema.reflect(connection)
    is_foreign = schema.tables and _VERSIONS not in schema.tables
    used = (schema.tables[name] for name in _IN_USE if name in schema.tables)
    if is_foreign or any(connection.execute(select(table).limit(1)).first() for table in used):
        raise Conflict("this database is not empty; restore into a new GAMEGRADER_HOME or a new database")
    schema.drop_all(connection)


def _load(connection: Connection, table: Table, archive: ZipFile) -> int:
    rows, count = _rows(table, archive), 0
    while batch := list(islice(rows, _batch_size(table))):
        connection.execute(table.insert(), batch)
        count += len(batch)
    if connection.dialect.name == "postgresql" and (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.coalesce(func.max(column), 0) + 1, False)))
    return count


def _rows(table: Table, archive: ZipFile) -> Iterator[dict[str, Any]]:
    readers: dict[str, Callable[[str], object]] = {}
    for column in table.columns:
        if isinstance(column.type, DateTime | LargeBinary):
            readers[column.name] = datetime.fromisoformat if isinstance(column.type, DateTime) else b64decode
    with archive.open(f"{table.name}.jsonl") as file:
        for row in map(json.loads, file):
            yield row | {name: read(row[name]) for name, read in readers.items() if row[name] is not None}


def _as_text(value: datetime | bytes) -> str:
    return value.isoformat() if isinstance(value, datetime) else b64encode(value).decode()


def _batch_size(table: Table) -> int:
    return 1 if any(isinstance(column.type, LargeBinary) for column in table.columns) else ROWS_AT_ONCE
