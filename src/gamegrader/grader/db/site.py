"""One installation: its settings, its database and its way of waking workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from gamegrader.grader.db import models  # noqa: F401  (relationships are resolved by name)
from gamegrader.grader.db.database import Glance, WriteSession, open_engines
from gamegrader.grader.db.migrate import migrate
from gamegrader.grader.support.garbage_collection import collect_seldom
from gamegrader.grader.support.settings import Settings

if TYPE_CHECKING:
    from gamegrader.grader.db.broker import Broker


class Site:
    def __init__(self, settings: Settings) -> None:
        collect_seldom()
        self.settings = settings
        self.reader, self.writer, self._glancer = open_engines(settings)
        self._hasty = self.writer.execution_options(repeatable=True)
        migrate(self.reader, self.writer)

    @cached_property
    def broker(self) -> "Broker | None":
        if not self.settings.redis_url:
            return None
        # Only here, since Celery is slow to import.
        from gamegrader.grader.db.broker import Broker

        return Broker(self.settings.redis_url)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One moment of the database, which refuses to write."""
        # It ends in a commit, since psycopg forgets its prepared statements at a rollback.
        with self.reader.begin() as connection, Session(connection, autoflush=False) as db:
            yield db

    def glance(self) -> Session:
        """For a single query, which needs no transaction around it. Use it in a `with` statement."""
        return Glance(self._glancer, autoflush=False)

    @contextmanager
    def write(self, repeatable: bool = False) -> Iterator[Session]:
        """One transaction. Workers hear of its jobs only once it has committed.

        SQLite does not wait for the disk after a `repeatable` one: what a power cut undoes is done again.
        """
        engine = self._hasty if repeatable else self.writer
        with WriteSession(engine, expire_on_commit=False) as db, db.begin():
            yield db
        for queue in db.queues_added_to:
            self.wake(queue)

    def wake(self, queue: str, group: str | None = None) -> None:
        """Tell Celery's workers of new jobs. Without Redis, workers poll."""
        if self.broker:
            self.broker.wake(queue, group)

    def close(self) -> None:
        """It connects again if it is used again."""
        for engine in (self.reader, self.writer, self._glancer):
            engine.dispose()
