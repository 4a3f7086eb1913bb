"""Removing what deleted rows leave behind in SQLite's files."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from gamegrader.grader.db.database import SQLITE_WAIT_SECONDS
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.errors import Conflict

RETRY_SECONDS = 0.1
# Every writer waits during a rewrite, which at this size takes under a second.
LARGEST_QUICK_REWRITE = 30_000_000


def after_erasing(site: Site) -> bool:
    """Cleans SQLite's files as far as is quick, and returns whether a `vacuum` is still needed."""
    if site.writer.dialect.name != "sqlite":
        return False
    is_large = _path(site).stat().st_size > LARGEST_QUICK_REWRITE
    vacuum(site, rewrite=not is_large)
    return is_large


def vacuum(site: Site, rewrite: bool = True) -> None:
    """Rewrites the database, and empties its write-ahead log."""
    try:
        with closing(sqlite3.connect(_path(site), SQLITE_WAIT_SECONDS, isolation_level=None)) as connection:
            if rewrite:
                # `secure_delete` misses earlier deletions, and the copies left by rows that change page.
                connection.execute("VACUUM")
            # A checkpoint that waited for readers would hold up writers meanwhile.
            connection.execute("PRAGMA busy_timeout = 0")
            deadline = time.monotonic() + SQLITE_WAIT_SECONDS
            while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                if time.monotonic() > deadline:
                    raise TimeoutError("another process keeps reading the database")
                time.sleep(RETRY_SECONDS)
    except (sqlite3.OperationalError, TimeoutError) as error:
        remedy = "run `gamegrader vacuum` later"
        raise Conflict(f"deleted text is still in the database's files ({error}); {remedy}") from None


def _path(site: Site) -> Path:
    return Path(str(site.writer.url.database))
