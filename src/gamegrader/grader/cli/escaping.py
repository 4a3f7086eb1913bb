"""Showing control characters as text, so that what people typed cannot command a terminal."""

import codecs
import io
import re
from typing import IO, TextIO

# All controls but the tab and the ends of lines, and those that reorder the text which follows them.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


class Escaping(io.BufferedIOBase):
    """Writes each control character to `stream` as `\\u001b`, a form that keeps JSON valid."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._decoder = stream, codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        text = self._decoder.decode(data)
        self._stream.write(_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text).encode())
        self._stream.flush()
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream.isatty()


def escaped(stream: TextIO) -> TextIO:
    """The same stream, escaping both the text and the bytes that are written to it."""
    return io.TextIOWrapper(Escaping(stream.buffer), "utf-8", "backslashreplace", write_through=True)  # type: ignore[type-var]
