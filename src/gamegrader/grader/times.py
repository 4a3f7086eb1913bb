"""Times as a course's people write and read them."""

from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

from gamegrader.grader.errors import Refusal

YEARS = range(1970, 3000)


def find_zone(name: str) -> str:
    zones = {zone.lower(): zone for zone in sorted(available_timezones())}
    if name.lower() in zones:
        return zones[name.lower()]
    cities = [zone for zone in zones if zone.endswith(f"/{name.lower()}")]
    meant = cities or get_close_matches(name.lower(), zones, n=1)
    hint = f"did you mean “{zones[meant[0]]}”?" if meant else "use a name such as America/Edmonton"
    raise Refusal(f"there is no time zone “{name}”; {hint}")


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


@lru_cache(maxsize=1024)
def days_later(moment: datetime, days: int, timezone: str) -> datetime:
    """The same time on the clock. If a clock change skips or repeats it, the later of the two instants."""
    later = moment.astimezone(ZoneInfo(timezone)) + timedelta(days=days)
    return max(later.replace(fold=fold).astimezone(UTC) for fold in (0, 1))


def parse(text: str, timezone: str) -> datetime:
    try:
        if ":" not in text:
            raise ValueError
        written = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f"“{text[:40]}” is not a time such as 2030-02-01 23:59") from None
    return resolve(written, timezone)


def local(moment: datetime, timezone: str, seconds: bool = False) -> str:
    return f"{moment.astimezone(ZoneInfo(timezone)):%a %d %b %Y, %H:%M{':%S' if seconds else ''} %Z}"
