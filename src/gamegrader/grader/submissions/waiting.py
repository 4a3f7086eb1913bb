"""Waiting for verdicts. One query at a time looks for all that a process is waiting for."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.db.models import Answer, Instance, Member, Submission
from gamegrader.grader.db.prepared import Prepared
from gamegrader.grader.db.site import Site
from gamegrader.grader.submissions.marking import UNMARKED

LONGEST_WAIT_SECONDS = 10
BRIEF_WAIT_SECONDS, LOOK_SECONDS = 1, 0.1
MOST_WAITING = 300
"""Each has one of the server's threads, and enough must be left for submissions."""

_STILL_UNMARKED = Prepared(
    select(Answer.submission_id, Member.course_id, Member.id)
    .join_from(Answer, Submission)
    .join(Instance)
    .join(Member)
    .where(*UNMARKED)
)


class _Waiter(NamedTuple):
    submission_id: int
    course_id: int
    member_id: int | None
    """None for staff, who may wait for anyone's in the course."""
    done: threading.Event


class VerdictWatcher:
    def __init__(self, site: Site) -> None:
        self._site, self._lock, self._is_watching = site, threading.Lock(), False
        self._waiting: set[_Waiter] = set()
        self.is_prompt = True
        """Whether the latest wait was brief. If not, a receipt should not be held back for its verdict."""

    def wait(self, who: Caller, submission_id: int, seconds: float) -> bool:
        """False if a worker has still to mark it after that time. Nobody waits for one that is not theirs."""
        member_id = who.member.id if who.member and not who.is_staff else None
        waiter = _Waiter(submission_id, who.course.id, member_id, threading.Event())
        began = time.monotonic()
        with self._lock:
            if has_room := len(self._waiting) < MOST_WAITING:
                self._waiting.add(waiter)
                if not self._is_watching:
                    threading.Thread(target=self._watch, daemon=True).start()
                    self._is_watching = True
        if has_room:
            waiter.done.wait(seconds)
            with self._lock:
                self._waiting.remove(waiter)
        else:
            self._look([waiter])
        self.is_prompt = waiter.done.is_set() and time.monotonic() - began < BRIEF_WAIT_SECONDS
        return waiter.done.is_set()

    def _watch(self) -> None:
        while True:
            with self._lock:
                if not (waiting := list(self._waiting)):
                    self._is_watching = False
                    return
            self._look(waiting)
            time.sleep(LOOK_SECONDS)

    def _look(self, waiting: Sequence[_Waiter]) -> None:
        with suppress(SQLAlchemyError), self._site.glance() as db:
            rows = _STILL_UNMARKED.rows(db, submissions=[waiter.submission_id for waiter in waiting])
            unmarked = {(its_id, course, who) for its_id, course, member in rows for who in (member, None)}
            for waiter in waiting:
                if waiter[:3] not in unmarked:
                    waiter.done.set()
