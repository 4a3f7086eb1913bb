"""Removing what deleted rows leave behind in SQLite's files."""

import sqlite3
import time
from contextlib import closing

from gamegrader.grader.database import SQLITE_WAIT_SECONDS
from gamegrader.grader.errors import Conflict
from gamegrader.grader.site import Site

RETRY_SECONDS = 0.1


def vacuum(site: Site) -> None:
    """Rewrites the database and empties its write-ahead log. PostgreSQL's files are the server's own."""
    if site.writer.dialect.name != "sqlite":
        return
    path, deadline = str(site.writer.url.database), time.monotonic() + SQLITE_WAIT_SECONDS
    try:
        with closing(sqlite3.connect(path, SQLITE_WAIT_SECONDS, isolation_level=None)) as connection:
            # `secure_delete` would miss earlier deletions, and the copies left by rows that change page.
            connection.execute("VACUUM")
            # A checkpoint that waited for readers would hold up writers meanwhile.
            connection.execute("PRAGMA busy_timeout = 0")
            while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                if time.monotonic() > deadline:
                    raise TimeoutError("another process keeps reading the database")
                time.sleep(RETRY_SECONDS)
    except (sqlite3.OperationalError, TimeoutError) as error:
        raise Conflict(
            f"deleted text is still in the database's files ({error}); run `gamegrader vacuum` later"
        ) from None
