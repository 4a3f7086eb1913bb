"""Markdown with maths, as every renderer parses it."""

from functools import cache, lru_cache

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

LONGEST_REMEMBERED = 2000
"""The most characters in a paragraph whose rendering is kept."""


def markdown() -> MarkdownIt:
    """Raw HTML stays text, and `$5 and $10` is not maths."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False)


shared_markdown = cache(markdown)


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str | None:
    """Unsanitised MathML, or None for LaTeX that cannot be read."""
    try:
        return convert(latex, display="block" if display else "inline")
    except Exception:  # latex2mathml has no common base for its errors
        return None
