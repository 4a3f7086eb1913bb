"""Times as a course's people write and read them."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

YEARS = range(1970, 3000)


def resolve(moment: datetime, timezone: str) -> datetime:
    """The instant that a clock in `timezone` shows as `moment`, unless it has an offset of its own."""
    if moment.year not in YEARS:
        raise ValueError(f"the year {moment.year} cannot be right")
    if moment.tzinfo:
        return moment.astimezone(UTC)
    first, second = (moment.replace(tzinfo=ZoneInfo(timezone), fold=fold).astimezone(UTC) for fold in (0, 1))
    if first != second:
        change = "skips" if first > second else "repeats"
        raise ValueError(
            f"a clock change in {timezone} {change} {moment:%Y-%m-%d %H:%M}; choose another time"
        )
    return first


def local(moment: datetime, timezone: str) -> str:
    return f"{moment.astimezone(ZoneInfo(timezone)):%a %d %b %Y, %H:%M %Z}"
