"""Whether a text is Python. Errors are `Unreadable`, and point into the text."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from gamegrader.generators.documents import printable
from gamegrader.generators.notation import Unreadable
from gamegrader.generators.sandbox.guest.modules import OFFERED
from gamegrader.generators.sandbox.runner import compiled

MAX_BRACKETS = 12
"""The deepest nesting allowed: Python's search for an error message can take time exponential in it."""

# `tokenize` gives up on text that is not yet Python, such as labelled fills, and differs between versions.
STRING = r"""'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"|'(?:\\.|[^\\'\n])*'|"(?:\\.|[^\\"\n])*\""""
_STRING_OR_COMMENT = re.compile(rf"#[^\n]*|{STRING}|['\"].*", re.DOTALL)
_SILENCING = Lock()


def check_program(source: str) -> None:
    """Refuse what the sandbox cannot compile. It is asked only when our own, older Python objects."""
    if stray := re.search("[\0\ud800-\udfff]", source):
        raise Unreadable("Python does not allow this character.", stray.start())
    try:
        tree = parse(source)
        with _reading(source):
            compile(tree, "<answer>", "exec", dont_inherit=True)
    except Unreadable:
        try:
            compiled(source)
        except SyntaxError as error:
            raise _not_python(source, error) from None


def check_imports(source: str) -> None:
    """Refuse a module that the sandbox lacks, where it is imported at the top level and so for certain."""
    for statement in statements(source):
        match statement:
            case ast.Import(names=aliases):
                names = [alias.name for alias in aliases]
            case ast.ImportFrom(module=module, level=level):
                names = ["." * level + (module or "")]
            case _:
                continue
        if lacking := [name for name in names if name not in OFFERED]:
            raise Unreadable(f"The module “{lacking[0][:80]}” is not available.", place(source, statement))


def parse(source: str) -> ast.Module:
    """The syntax tree, by this process's Python, which may be older than the sandbox's."""
    _check_nesting(source)
    with _reading(source):
        return ast.parse(source)


def statements(source: str) -> list[ast.stmt]:
    """The top-level statements, or none if only the sandbox can parse them."""
    try:
        return parse(source).body
    except Unreadable:
        return []


def place(source: str, node: ast.stmt | ast.expr) -> int:
    """The index at which a node starts. The tree counts columns in bytes."""
    start = _line_start(source, node.lineno)
    return start + len(source[start:].encode()[: node.col_offset].decode(errors="ignore"))


def masked(source: str) -> str:
    """The text with each string and comment overwritten, so that a search finds only code."""
    return _STRING_OR_COMMENT.sub(lambda match: (" " if match[0][0] == "#" else '"') * len(match[0]), source)


def depths(code: str) -> list[int]:
    """How many brackets surround each character of masked code. A bracket is outside its own pair."""
    levels, depth = [], 0
    for character in code:
        depth -= character in ")]}" and depth > 0
        levels.append(depth)
        depth += character in "([{"
    return levels


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        # The filters belong to the whole process, so two threads must not swap them at once.
        with _SILENCING, warnings.catch_warnings(action="ignore"):
            yield
    except SyntaxError as error:
        raise _not_python(source, error) from None
    except ValueError:
        raise Unreadable("The code holds a character that Python does not allow.") from None
    except (RecursionError, MemoryError):
        raise Unreadable("The code is nested too deeply.") from None


def _not_python(source: str, error: SyntaxError) -> Unreadable:
    at = _line_start(source, error.lineno or 1) + max((error.offset or 1) - 1, 0)
    cause = re.sub(r" (\(detected at|on) line \d+\)?", "", error.msg).rstrip(".?")
    return Unreadable(f"This is not Python: {printable(cause[:200])}.", min(at, len(source)))


def _line_start(source: str, line: int) -> int:
    return sum(len(before) + 1 for before in source.split("\n")[: line - 1])


def _check_nesting(source: str) -> None:
    if MAX_BRACKETS + 1 in (levels := depths(masked(source))):
        at = levels.index(MAX_BRACKETS + 1) - 1
        raise Unreadable(f"Brackets may be nested {MAX_BRACKETS} deep at most.", at)
    for match in _STRING_OR_COMMENT.finditer(source):
        is_formatted = re.search(r"(?i)fr?\Z", source[max(match.start() - 2, 0) : match.start()])
        if is_formatted and sum(map(match[0].count, "([{")) > MAX_BRACKETS:
            raise Unreadable(f"An f-string may open {MAX_BRACKETS} brackets at most.", match.start())
