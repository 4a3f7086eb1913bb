"""What a problem type does when a search that it can do without runs out of budget."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import ParamSpec, TypeVar

from gamegrader.generators.documents import Block, Document
from gamegrader.solvers import OverBudget

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Default = TypeVar("Default")


def within_budget(search: Callable[[], Result], default: Default) -> Result | Default:
    """The result of `search`, or `default` if it runs out of budget."""
    try:
        return search()
    except OverBudget:
        return default


def until_over_budget(
    *ending: Block,
) -> Callable[[Callable[Arguments, Iterable[Block]]], Callable[Arguments, Document]]:
    """Make a document of the blocks that a function yields. If it runs out of budget, `ending` comes last."""

    def decorate(write: Callable[Arguments, Iterable[Block]]) -> Callable[Arguments, Document]:
        @wraps(write)
        def collect(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Document:
            blocks: list[Block] = []
            try:
                for block in write(*args, **kwargs):
                    blocks.append(block)
            except OverBudget:
                blocks += ending
            return blocks

        return collect

    return decorate
