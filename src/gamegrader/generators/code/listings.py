"""Showing code, and what it gave, in a document. It stays text, and is never read as Markdown."""

import re

from gamegrader.generators.documents import printable

LONGEST_CELL, LONGEST_OUTPUT, MOST_OUTPUT_LINES = 300, 2_000, 40


def code_block(code: str) -> str:
    """Markdown that shows the text as it is."""
    fence = "```" + max(re.findall("`+", code), key=len, default="")
    return f"{fence}python\n{code}\n{fence}"


def output_block(text: str) -> str:
    """A code block of what a program wrote, without the middle of it if it is long."""
    lines = text[:LONGEST_OUTPUT].rstrip().split("\n")
    if len(lines) > MOST_OUTPUT_LINES:
        lines[MOST_OUTPUT_LINES // 2 : -MOST_OUTPUT_LINES // 2] = ["…"]
    return code_block("\n".join(map(printable, lines)))


def cell_text(text: str) -> str:
    """The text on one line, and short enough for a table."""
    return printable(text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…")
