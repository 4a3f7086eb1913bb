"""One test of a program, any calls that follow it, and the report of how each ended."""

import ast
import io
import json
import linecache
import marshal
import sys
import traceback
from types import ModuleType

from . import isolation, watching
from .encoding import encode

PROGRAM, TEST = "program.py", "<test>"
LONGEST_TEXT, MOST_FRAMES = 2_000, 8


class MissingFunction(Exception):
    pass


class Execution:
    def __init__(self, source: str, code: str, prelude: str, test: str) -> None:
        """`code` and `prelude` are compiled already."""
        self.printed = io.BytesIO()
        self.error: BaseException | None = None
        self.remarks: dict[str, object] = {}
        isolation.cut_off(self.printed)
        sys.argv = [PROGRAM]
        for name, text in (PROGRAM, source), (TEST, test):
            linecache.cache[name] = len(text), None, [f"{line}\n" for line in text.split("\n")], name
        # Not `__main__`, so that a program's own trials under `if __name__ == "__main__":` stay out of it.
        self.names = vars(sys.modules.setdefault("program", ModuleType("program")))
        exec(marshal.loads(bytes.fromhex(prelude)), self.names)
        self.program = marshal.loads(bytes.fromhex(code))
        *statements, last = ast.parse(test).body
        assert isinstance(last, ast.Expr)
        self.setup = compile(ast.Module(statements, []), TEST, "exec")
        self.test = compile(ast.Expression(last.value), TEST, "eval")

    def run(self) -> bool:
        """Whether the test gave a value."""
        try:
            try:
                exec(self.program, self.names)
            except (SystemExit, EOFError):
                # A script may end with `exit()` or `input()`. What it has defined by then can be tested.
                self._evaluate()
            else:
                self._evaluate()
        except BaseException as error:
            self.error = error
        return self.error is None

    def call(self, name: str, arguments: list[object]) -> bool:
        """Whether a function of the program, which has been run, gave a value."""
        before = repr(arguments)
        if not self.printed.closed:
            self.printed.seek(0)
            self.printed.truncate()
        try:
            if not callable(function := self.names.get(name)):
                raise MissingFunction(name)
            with watching.returns_of(function) as lines:
                self.value = function(*arguments)
            self.remarks = {
                "line": min(lines, default=None),
                "changed": _shown(arguments) != before[:LONGEST_TEXT],
            }
        except BaseException as error:
            self.error = error
        return self.error is None

    def report(self) -> str:
        printed = (
            "" if self.printed.closed else self.printed.getvalue()[:LONGEST_TEXT].decode(errors="ignore")
        )
        if self.error is None:
            returned = {"value": encode(self.value), "shown": _shown(self.value), "printed": printed}
            return json.dumps(returned | self.remarks)
        if limit := _limit_met(self.error):
            return json.dumps({"limit": limit})
        return json.dumps({**_described(self.error), "printed": printed})

    def _evaluate(self) -> None:
        exec(self.setup, self.names)
        self.value = eval(self.test, self.names)


def _shown(value: object) -> str:
    try:
        return repr(value)[:LONGEST_TEXT]
    except Exception:
        return f"<{type(value).__name__}>"


def _limit_met(error: BaseException) -> str | None:
    """An error that Python on the student's own machine might not raise."""
    match error:
        case MemoryError():
            return "memory"
        case ModuleNotFoundError() | ImportError(name="unittest"):
            return "module"
        case RecursionError() if "Stack overflow" in str(error):
            return "stack"
        case OverflowError() if any(words in str(error) for words in ("to C ", "index-sized", "too long")):
            return "size"
    return None


def _described(error: BaseException) -> dict[str, object]:
    whole = traceback.TracebackException.from_exception(error, limit=-MOST_FRAMES)
    link: traceback.TracebackException | None = whole
    while link:
        link.stack[:] = [
            frame for frame in link.stack if frame.filename not in (__file__, isolation.__file__)
        ]
        link = link.__cause__ or link.__context__
    lines = "".join(whole.format()).split("\n")
    return {
        "line": next((frame.lineno for frame in reversed(whole.stack) if frame.filename == PROGRAM), None),
        "error": type(error).__name__[:LONGEST_TEXT],
        "summary": "".join(whole.format_exception_only()).strip()[:LONGEST_TEXT],
        "traceback": "\n".join(line[:200] for line in lines)[-LONGEST_TEXT:].strip("\n"),
    }
