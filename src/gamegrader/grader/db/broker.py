"""Celery over Redis. A message only names a queue that has work, and any of them may be lost."""

import logging
import time
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode

from celery import Celery

log = logging.getLogger(__name__)

TASK = "gamegrader.run_queue"
SOCKET_SECONDS = 1
REST_SECONDS = 3
UNREAD_SECONDS = 60


def celery_app(redis_url: str) -> Celery:
    app = Celery("gamegrader", broker=_checking_tls(redis_url), set_as_current=False)
    app.conf.update(task_ignore_result=True, worker_prefetch_multiplier=1, worker_enable_remote_control=False)
    return app


def _checking_tls(redis_url: str) -> str:
    """Unless its address says otherwise, Celery takes any certificate from a `rediss://` server."""
    if not redis_url.startswith("rediss://"):
        return redis_url
    address, _, query = redis_url.partition("?")
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(query))
    if options["ssl_cert_reqs"] not in ("none", "CERT_NONE"):
        options.setdefault("ssl_check_hostname", "true")
    return f"{address}?{urlencode(options)}"


class Broker:
    def __init__(self, redis_url: str) -> None:
        self._app = celery_app(redis_url)
        # With Celery's defaults, sending to a frozen Redis blocks for over a minute.
        self._app.conf.update(
            task_publish_retry=False,
            broker_transport_options={
                "max_retries": 0,
                "socket_timeout": SOCKET_SECONDS,
                "socket_connect_timeout": SOCKET_SECONDS,
            },
        )
        self._resting_until = 0.0

    def wake(self, queue: str, group: str | None = None) -> None:
        """Have a worker look at a queue. Never fails: the job is stored, and workers look each second."""
        if time.monotonic() < self._resting_until:
            return
        name = queue_name(queue, group)
        try:
            # A message that is still unread will do for this job too.
            if not self._redis.llen(name):
                self._app.send_task(TASK, args=[queue], queue=name)
                self._redis.expire(name, UNREAD_SECONDS)
        except Exception as error:
            log.warning("Redis did not take a message for the %s queue: %s", queue, error)
            self._resting_until = time.monotonic() + REST_SECONDS

    @cached_property
    def _redis(self) -> Any:
        return self._app.connection_for_write().default_channel.client

    def answers(self) -> bool:
        return self.fault() is None

    def fault(self) -> str | None:
        """Why Redis cannot be used now, if it cannot."""
        try:
            with self._app.connection_for_write() as connection:
                connection.default_channel.client.ping()
        except Exception as error:
            return str(error)
        return None


def queue_name(queue: str, group: str | None = None) -> str:
    """Every worker of a queue reads its common list in Redis, and that of its own group."""
    return f"gamegrader.{queue}.{group}" if group else f"gamegrader.{queue}"
