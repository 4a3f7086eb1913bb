"""Finding the table in a CSV or xlsx file of a roster, answers, marks or extensions."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from gamegrader.generators.registry import nearest
from gamegrader.grader.support.errors import Refusal, bad_line
from gamegrader.grader.support.tables import text, workbooks
from gamegrader.grader.support.tables.rows import MOST_ROWS, Row, SizeLimit, check_width, too_many_rows

DELIMITERS = ",;\t"
MOST_TITLE_ROWS = 20
IGNORED = "ignore"

IsHeader = Callable[[list[str]], bool]


class Table(NamedTuple):
    header: Row
    names: list[str]
    """The header as it is to be understood: a column that was mapped has its target's name."""
    rows: list[Row]
    """Each has a cell for every heading, and more only if the file does."""
    delimiter: str = ""
    width: int = 0
    """How many cells most rows have, which is more than the header if each ends with a delimiter."""

    @classmethod
    def of(cls, header: Row, rows: Iterable[Row], mapping: Mapping[str, str], delimiter: str = "") -> "Table":
        check_width(header.line, header.cells)
        seen: set[str] = set()
        for title in filter(None, header.cells):
            if title.casefold() in seen and title != IGNORED:
                raise bad_line(header.line, f"the column “{title}” is there twice")
            seen.add(title.casefold())
        padded, limit = list[Row](), SizeLimit()
        for line, cells in rows:
            padded.append(Row(line, cells + [""] * (len(header.cells) - len(cells))))
            limit.add(*padded[-1])
            if len(padded) > MOST_ROWS:
                raise too_many_rows(line)
        widths = Counter(len(row.cells) for row in padded)
        width = max(sorted(widths), key=widths.__getitem__, default=0)
        return cls(header, _renamed(header.cells, mapping), padded, delimiter, width)

    def check_mapping(self, mapping: Mapping[str, str], targets: Iterable[str]) -> None:
        """Refuses a mapping that names a column or a target that does not exist."""
        known, titles = [*targets, IGNORED], set(map(_key, self.header.cells))
        for title, target in mapping.items():
            if _key(title) not in titles:
                meant = nearest(title, filter(None, self.header.cells))
                raise bad_line(self.header.line, f"there is no column “{title}” to map{meant}")
            if (target or IGNORED).lower() not in map(str.lower, known):
                raise bad_line(self.header.line, f"“{title}” cannot mean “{target}”{nearest(target, known)}")


def read(data: bytes, is_header: IsHeader, expected: str, mapping: Mapping[str, str]) -> Table:
    """The table under a row that `is_header` accepts, once mapped. `expected` describes that row."""

    def header_of(rows: Iterable[Row]) -> Row | None:
        matches = [row for row in islice(rows, MOST_TITLE_ROWS) if is_header(_renamed(row.cells, mapping))]
        pairs = zip_longest(matches, matches[1:])
        return next((row for row, following in pairs if not _is_title(row, following)), None)

    no_header = bad_line(1, f"there is no header row with {expected}; a column of another name can be mapped")
    if workbooks.is_workbook(data):
        with workbooks.sheets(data) as sheets:
            tops = {name: list(islice(rows, MOST_TITLE_ROWS)) for name, rows in sheets.items()}
            headers = {name: row for name, top in tops.items() if (row := header_of(top))}
            if len(headers) > 1:
                raise bad_line(1, f"the sheets {' and '.join(headers)} each have a table; send one at a time")
            for name, header in headers.items():
                below = (row for row in tops[name] if row.line > header.line)
                return Table.of(header, chain(below, sheets[name]), mapping)
        raise no_header
    if not (content := text.decode(data)).strip():
        raise bad_line(1, "the file is empty")
    by_delimiter = {mark: header_of(text.rows(content, mark, strict=False)) for mark in DELIMITERS}
    if not (candidates := [(row, mark) for mark, row in by_delimiter.items() if row]):
        raise no_header
    header, delimiter = max(candidates, key=lambda candidate: _filled(candidate[0]))
    rows = islice(text.rows(content, delimiter, strict=True, skip=header.line - 1), 1, None)
    return Table.of(header, rows, mapping, delimiter)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_title(row: Row, following: Row | None) -> bool:
    """Whether a row that could be the header is only a title, such as `Email, ta@example.edu`."""
    is_above_a_wider = following and following.line == row.line + 1 and _filled(following) > _filled(row)
    return bool(is_above_a_wider) or any(re.fullmatch(r"[^\s@]+@\S+\.\w+", cell) for cell in row.cells)


def mapping_of(settings: Iterable[str]) -> dict[str, str]:
    """Parses settings of the form `HEADING=MEANING`. A heading may contain an equals sign."""
    mapping = {}
    for title, equals, target in (setting.rpartition("=") for setting in settings):
        if not equals:
            raise Refusal(f"the mapping “{target}” should be HEADING=MEANING")
        mapping[title.strip()] = target.strip()
    return mapping


def _renamed(titles: list[str], mapping: Mapping[str, str]) -> list[str]:
    targets = {_key(title): target or IGNORED for title, target in mapping.items()}
    return [targets.get(_key(title), title) for title in titles]


def misshapen(table: Table, row: Row) -> str | None:
    """Why a row's cells cannot be trusted to be under their headings."""
    count, wanted = len(row.cells), len(table.header.cells)
    # A stray quote swallows the following rows into one cell.
    if table.delimiter and any(cell.count("\n") and _holds_a_row(cell, table) for cell in row.cells):
        return "a quoted cell runs on over what look like other rows; is there a stray quote?"
    if not table.delimiter:
        return "a cell is filled in under no heading" if any(row.cells[wanted:]) else None
    # An unquoted comma moves the later cells along, even when the last of them is blank.
    if any(row.cells[wanted:]) or count > table.width:
        return f"the row has {count} cells and the header {wanted}; put quotes round a cell that has a comma"
    return None


def _holds_a_row(cell: str, table: Table) -> bool:
    starts = re.findall(rf"\n([\w.@+-]++){table.delimiter}", cell)
    return any(re.search(r"(\d{3}|@)", start.rpartition("+")[2]) for start in starts)


def _key(title: str) -> str:
    return " ".join(title.casefold().split())
