r"""LaTeX in TOML's double quotes, where `\frac` is a form feed and "rac", and `\alpha` is an error."""

import re
from collections.abc import Iterator

# Comments and single-quoted strings are matched only to be passed over.
_STRINGS = re.compile(
    r"""#[^\n]*|'''.*?'{3,5}|'[^'\n]*'|(?P<quoted>\"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*")""", re.S
)
_ESCAPES = re.compile(r"\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[a-zA-Z]+|[ \t\r]*\n|.)")
_VALID = re.compile(r'\\(?:[btnfr"\\]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[ \t\r]*\n)')
_SURELY_LATEX = re.compile(r"\\(?:[bf][a-zA-Z]+|times|theta)")
# Elsewhere these may well be a tab or a line break, and then a word.
_LATEX_IN_MATHS = re.compile(
    r"\\(?:t(?:o|op|au|anh?|ilde|frac|binom|herefore|ext\w*|riangle\w*)"
    r"|r(?:m|ho|ight\w*|angle|floor|ceil|brace|brack|[vV]ert)"
    r"|n(?:e|eq|eg|u|i|ot|otin|abla|mid|leq|geq|exists|subseteq|ewline))"
)


def lost_commands(toml: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each double-quoted string in which TOML would take a LaTeX command for an escape, with the command."""
    for string in _STRINGS.finditer(toml):
        if command := _first_command(string["quoted"] or ""):
            yield string, command


def escape_latex(toml: str) -> str:
    """Escape the backslashes of double-quoted LaTeX, so that it is read as it was typed."""

    def escaped(string: re.Match[str]) -> str:
        quoted = string["quoted"] or ""
        if not _first_command(quoted) and all(map(_VALID.match, _ESCAPES.findall(quoted))):
            return string[0]
        return re.sub(r'(\\\\[a-zA-Z]|\\")|\\', lambda match: match[1] or "\\\\", quoted)

    return _STRINGS.sub(escaped, toml)


def _first_command(quoted: str) -> str | None:
    dollars, counted_to = 0, 0
    for escape in _ESCAPES.finditer(quoted):
        dollars += len(re.findall(r"\$+", quoted[counted_to : escape.start()]))
        counted_to = escape.end()
        if _SURELY_LATEX.fullmatch(escape[0]) or (dollars % 2 and _LATEX_IN_MATHS.fullmatch(escape[0])):
            return escape[0]
    return None
