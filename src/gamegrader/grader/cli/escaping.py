"""Showing control characters as text, so that what people typed cannot command a terminal.

Each is written as `\\u001b`, a form that keeps JSON valid.
"""

import codecs
import io
import re
from typing import IO, TextIO

# All controls but the tab and the ends of lines.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
# Right-to-left text has honest uses for these, so they stay in data.
_REORDERING = re.compile(r"[\u202a-\u202e\u2066-\u2069]")


class EscapedText(io.TextIOWrapper):
    """Text may reach a terminal through `head` or `cat`, so it is escaped wherever it goes."""

    def write(self, text: str, /) -> int:
        super().write(_CONTROL.sub(_shown, text))
        return len(text)


class EscapedBytes(io.BufferedIOBase):
    """A terminal, which gets not even the bytes of a file as they are."""

    def __init__(self, terminal: IO[bytes]) -> None:
        self._terminal, self._decoder = terminal, codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        text = self._decoder.decode(data)
        self._terminal.write(_REORDERING.sub(_shown, _CONTROL.sub(_shown, text)).encode())
        self._terminal.flush()
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return True


def escaped(stream: TextIO) -> TextIO:
    """The same stream, in UTF-8, since names and feedback are not ASCII, whatever the locale says."""
    binary = EscapedBytes(stream.buffer) if stream.isatty() else stream.buffer
    return EscapedText(binary, "utf-8", "backslashreplace", line_buffering=True)  # type: ignore[arg-type]


def _shown(control: re.Match[str]) -> str:
    return f"\\u{ord(control[0]):04x}"
