"""How the working of a heap game is set out."""

from collections.abc import Iterable, Sequence

from gamegrader.generators.documents import Table
from gamegrader.solvers.impartial import Game, Heaps, grundy_values, value_of

_MOST_COLUMNS = 16
_MOST_OPTIONS_SHOWN = 30


def plus(left: Heaps) -> str:
    return "+".join(map(str, left)) or "0"


def either(numbers: Sequence[int]) -> str:
    *others, last = numbers
    return f"{', '.join(map(str, others))} or {last}" if others else str(last)


def xor_sum(numbers: Iterable[int]) -> str:
    return " ⊕ ".join(map(str, numbers))


def size_tables(rows: dict[str, Sequence[object]]) -> list[Table]:
    """Rows with an entry for each heap size from 0, in even pieces that fit across a page."""
    length = max(map(len, rows.values()))
    width = -(-length // -(-length // _MOST_COLUMNS))
    return [
        Table(
            header=["n", *map(str, range(length)[start : start + width])],
            rows=[[title, *map(str, row[start : start + width])] for title, row in rows.items()],
        )
        for start in range(0, length, width)
    ]


def slip_tables(given: Sequence[object], key: Sequence[object], slips: Sequence[int]) -> list[Table]:
    marks = ["slip" if n in slips else "" if given[n] == key[n] else "follows" for n in range(len(key))]
    return size_tables({"Yours": given, "Right": key, "Note": marks})


def worked_values(game: Game, upto: int) -> Table:
    values, rows = grundy_values(game, upto), []
    for heap, value in enumerate(values):
        options = game.options(heap)
        shown = [f"{plus(left)} ({value_of(left, values)})" for left in options[:_MOST_OPTIONS_SHOWN]]
        if len(options) > len(shown):
            shown.append("…")
        listed = ", ".join(shown) or "no move"
        reached = ", ".join(map(str, sorted({value_of(left, values) for left in options})))
        rows.append([str(heap), listed, f"mex {{{reached}}} = {value}"])
    return Table(header=["n", "What a move can leave (and its value)", "g(n)"], rows=rows)
