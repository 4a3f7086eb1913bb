"""Recognising a cell that a spreadsheet has turned into a date, as it does with `1/2` or `3-4`."""

import re

FIRST_SERIAL = 10_959
"""A spreadsheet's number for the first day of 1930, which `1/30` becomes."""

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_WRITTEN = re.compile(
    rf"\d\d?[-. /]+{_MONTH}(?:[-. /]+\d{{2,4}})?|{_MONTH}[-. /]+\d{{1,4}}"
    r"|(?:\d\d?[-./]\d\d?[-./](?:19|20)\d\d|(?:19|20)\d\d[-/]\d\d?[-/]\d\d?)(?: 0?0:00(?::00)?)?",
    re.IGNORECASE,
)


def is_serial(cell: str) -> bool:
    """Whether a cell may be a date that has lost its format, such as 46085."""
    match = re.fullmatch(r"([0-9]{5})(?:[.,][0-9]+)?", cell)
    return bool(match and int(match[1]) >= FIRST_SERIAL)


def may_be_date(cell: str) -> bool:
    return is_serial(cell) or bool(_WRITTEN.fullmatch(cell))
