"""Celery over Redis. Messages carry a job's id and nothing else, and any of them may be lost."""

import logging
import time
from urllib.parse import parse_qsl, urlencode

from celery import Celery

log = logging.getLogger(__name__)

TASK = "gamegrader.run_job"
SOCKET_SECONDS = 1
REST_SECONDS = 3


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

    def send(self, job_id: int, queue: str) -> bool:
        """Never fails: the job is already stored, and the sweeper will send it again."""
        if time.monotonic() < self._resting_until:
            return False
        try:
            self._app.send_task(TASK, args=[job_id], queue=queue_name(queue))
        except Exception as error:
            log.warning("Redis did not take job %s: %s", job_id, error)
            self._resting_until = time.monotonic() + REST_SECONDS
            return False
        return True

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


def queue_name(queue: str) -> str:
    return f"gamegrader.{queue}"
