"""Limits on how fast one person may ask, across all web processes and machines.

A process counts in memory, and adds to the shared count in the database only after each `REPORTS`-th part of
a limit. So nobody who asks at a human pace causes a query.
"""

import threading
from collections import Counter
from contextlib import suppress
from datetime import datetime

from flask import current_app
from sqlalchemy.exc import OperationalError

from gamegrader.grader.db.database import upsert
from gamegrader.grader.db.models import RequestCount
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.errors import TooMany
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.times import now

REQUESTS, SUBMISSIONS = "requests", "submissions"
A_MINUTE = {REQUESTS: 3000, SUBMISSIONS: 120}
REPORTS = 15


class Rates:
    def __init__(self, site: Site) -> None:
        self._site, self._lock, self._minute = site, threading.Lock(), now()
        self._here, self._elsewhere = Counter[tuple[str, str]](), Counter[tuple[str, str]]()

    def count(self, kind: str, who: str) -> None:
        key, limit, minute = (kind, who), A_MINUTE[kind], now().replace(second=0, microsecond=0)
        with self._lock:
            if minute != self._minute:
                self._minute, self._here, self._elsewhere = minute, Counter(), Counter()
            self._here[key] += 1
            here, elsewhere = self._here[key], self._elsewhere
        step = max(limit // REPORTS, 1)
        if here % step == 0 and here + elsewhere[key] <= limit:
            # A full disk must not stop people reading.
            with suppress(OperationalError):
                elsewhere[key] = max(self._report(minute, digest(*key), step) - here, 0)
        if here + elsewhere[key] > limit:
            raise TooMany(f"you may send {limit:,} {kind} a minute; wait, and send this one again")

    def _report(self, minute: datetime, name: str, requests: int) -> int:
        """Returns the total that all processes have reported."""
        with self._site.write(repeatable=True) as db:
            first = upsert(db, RequestCount).values(minute=minute, digest=name, requests=requests)
            added = first.on_conflict_do_update(
                index_elements=["minute", "digest"], set_={"requests": RequestCount.requests + requests}
            )
            return db.scalars(added.returning(RequestCount.requests)).one()


def count_request(kind: str, who: str) -> None:
    current_app.extensions["rates"].count(kind, who)
