"""Limits on how fast one person may ask. They stop a runaway script, so each web process counts alone."""

import time
from collections import Counter

from flask import current_app

from gamegrader.grader.support.errors import TooMany

REQUESTS, SUBMISSIONS = "requests", "submissions"
A_MINUTE = {REQUESTS: 3000, SUBMISSIONS: 120}


class Rates:
    def __init__(self) -> None:
        self._minute, self._counts = 0, Counter[tuple[str, object]]()

    def count(self, kind: str, who: object) -> None:
        if (minute := int(time.monotonic() // 60)) != self._minute:
            self._minute, self._counts = minute, Counter()
        self._counts[kind, who] += 1
        if self._counts[kind, who] > A_MINUTE[kind]:
            raise TooMany(f"you may send {A_MINUTE[kind]:,} {kind} a minute; wait, and send this one again")


def count_request(kind: str, who: object) -> None:
    current_app.extensions["rates"].count(kind, who)
