"""Waiting for verdicts. One query at a time looks for all that a process is waiting for."""

import threading
import time
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from gamegrader.grader.db.models import Answer
from gamegrader.grader.db.site import Site
from gamegrader.grader.submissions.marking import UNMARKED

LONGEST_WAIT_SECONDS = 10
LOOK_SECONDS = 0.1
MOST_WAITING = 300
"""Each has one of the server's threads, and enough must be left for submissions."""

_STILL_UNMARKED = select(Answer.submission_id).where(*UNMARKED)


class VerdictWatcher:
    def __init__(self, site: Site) -> None:
        self._site, self._lock, self._is_watching = site, threading.Lock(), False
        self._waiting: dict[threading.Event, int] = {}

    def wait(self, submission_id: int, seconds: float) -> bool:
        """Whether a worker has finished with the submission, by the end of that time."""
        marked = threading.Event()
        with self._lock:
            if has_room := len(self._waiting) < MOST_WAITING:
                self._waiting[marked] = submission_id
                if not self._is_watching:
                    threading.Thread(target=self._watch, daemon=True).start()
                    self._is_watching = True
        if not has_room:
            return bool(self._marked({submission_id}))
        marked.wait(seconds)
        with self._lock:
            del self._waiting[marked]
        return marked.is_set()

    def _watch(self) -> None:
        while True:
            with self._lock:
                if not (waiting := dict(self._waiting)):
                    self._is_watching = False
                    return
            finished = self._marked(set(waiting.values()))
            for marked, submission_id in waiting.items():
                if submission_id in finished:
                    marked.set()
            time.sleep(LOOK_SECONDS)

    def _marked(self, submission_ids: set[int]) -> set[int]:
        """None of them while the database is down."""
        with suppress(SQLAlchemyError), self._site.glance() as db:
            unmarked = db.connection().scalars(_STILL_UNMARKED, {"submissions": list(submission_ids)})
            return submission_ids - set(unmarked)
        return set()
