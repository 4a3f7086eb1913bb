"""A limit on Markdown tables, whose short rows are padded: 1,500 characters can make 60,000 cells."""

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table

from gamegrader.generators.documents.prose import markdown

MOST_CELLS = 10_000


def check_tables(text: str) -> None:
    most_columns, most_rows = text.count("|") + 1, text.count("\n") + text.count("\r") + 1
    if most_columns > 1 and most_columns * most_rows > MOST_CELLS:
        _counting_parser().parse(text, {"cells": 0})


@cache
def _counting_parser() -> MarkdownIt:
    parser = markdown().disable("inline")
    parser.block.ruler.at("table", _counted_table, {"alt": ["paragraph", "reference"]})
    return parser


def _counted_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    first = len(state.tokens)
    is_table = table(state, start, end, silent)
    state.env["cells"] += sum(token.type in ("th_open", "td_open") for token in state.tokens[first:])
    if state.env["cells"] > MOST_CELLS:
        raise ValueError(f"its tables have more than {MOST_CELLS:,} cells, counting empty ones")
    return is_table
