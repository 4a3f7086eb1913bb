"""Logs are JSON Lines on standard error. They never hold an answer or a secret."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime

_SECRETS = re.compile(r"gg_[\w-]+|(?<=://)[^/@\s]*(?=@)")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": record.process,
            "source": record.name,
            "message": _SECRETS.sub("…", record.getMessage()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # The exception's message is left out, since it often quotes what was typed.
            frames = traceback.extract_tb(error.__traceback__)
            line["error"] = type(error).__name__
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line)


def cause(error: Exception) -> str:
    """The first line of an error's message. A database error's later lines quote SQL and values."""
    return str(getattr(error, "orig", None) or error).partition("\n")[0]


def begin(level: str) -> None:
    """Sends this process's logs and warnings to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("gamegrader").setLevel(level.upper())
    logging.captureWarnings(True)
