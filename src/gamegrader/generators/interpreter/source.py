"""From text to a syntax tree. Length and nesting are bounded before Python's parser sees it."""

import ast
import re
import warnings
from threading import Lock

from gamegrader.generators.notation.typed import Unreadable

MAX_SOURCE = 20_000
MAX_BRACKETS = 12
"""The parser's search for an error message can take time exponential in this."""

STRING = r"""'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"|'(?:\\.|[^\\'\n])*'|"(?:\\.|[^\\"\n])*\""""
_STRING_OR_COMMENT = re.compile(rf"#[^\n]*|{STRING}|['\"].*", re.DOTALL)
_SILENCING = Lock()


def parse(source: str) -> ast.Module:
    if len(source) > MAX_SOURCE:
        raise Unreadable(f"The code may have {MAX_SOURCE:,} characters at most.", MAX_SOURCE)
    _check_nesting(source)
    try:
        # The filters belong to the whole process, so two threads must not swap them at once.
        with _SILENCING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except SyntaxError as error:
        at = _line_start(source, error.lineno or 1) + max((error.offset or 1) - 1, 0)
        cause = re.sub(r" (\(detected at|on) line \d+\)?", "", error.msg).rstrip(".?")
        raise Unreadable(f"This is not Python: {cause}.", min(at, len(source))) from None
    except ValueError:
        raise Unreadable("The code holds a character that Python does not allow.") from None
    except (RecursionError, MemoryError):
        raise Unreadable("The code is nested too deeply.") from None


def place(source: str, node: ast.AST) -> int:
    """The index at which a node starts. The tree counts columns in bytes."""
    start = _line_start(source, getattr(node, "lineno", 1))
    return start + len(source[start:].encode()[: getattr(node, "col_offset", 0)].decode(errors="ignore"))


def masked(source: str) -> str:
    """The text with each string and comment overwritten, so that a search finds only code."""
    return _STRING_OR_COMMENT.sub(lambda found: (" " if found[0][0] == "#" else '"') * len(found[0]), source)


def _line_start(source: str, line: int) -> int:
    return sum(len(before) + 1 for before in source.split("\n")[: line - 1])


def _check_nesting(source: str) -> None:
    depth = 0
    for bracket in re.finditer(r"[(\[{]|([)\]}])", masked(source)):
        depth = max(depth - 1, 0) if bracket[1] else depth + 1
        if depth > MAX_BRACKETS:
            raise Unreadable(f"Brackets may be nested {MAX_BRACKETS} deep at most.", bracket.start())
    for found in _STRING_OR_COMMENT.finditer(source):
        is_formatted = re.search(r"(?i)fr?\Z", source[max(found.start() - 2, 0) : found.start()])
        if is_formatted and sum(map(found[0].count, "([{")) > MAX_BRACKETS:
            raise Unreadable(f"An f-string may open {MAX_BRACKETS} brackets at most.", found.start())
