"""Parsing and formatting times in a course's time zone, and the clock."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from datetime import timezone as fixed_zone
from difflib import get_close_matches
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones, reset_tzpath

from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.tables.dates import is_serial

# The system's rules may be years old. With no path to them, those of the tzdata package are used.
reset_tzpath([])

YEARS = range(1970, 3000)

_DAY_CLOCK_ZONE = re.compile(
    r"(.{6,40}?)[ T](\d\d?:\d\d(?::\d\d)?)(?:\.\d+)? ?([AaPp][Mm])? ?([A-Z]{1,5}|(?:UTC|GMT)?[+-][\d:]{1,5})?"
)
_NAMED_MONTH_FORMATS = "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"
_DAY_FORMATS = ["%Y-%m-%d", "%Y/%m/%d", "%d-%b-%Y"]
_DAY_FORMATS += [weekday + day for weekday in ("", "%A ", "%a ") for day in _NAMED_MONTH_FORMATS]
_NUMERIC_DATE = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)\b")


def zone_names() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


def find_zone(name: str) -> str:
    zones = {zone.lower(): zone for zone in sorted(available_timezones())}
    if name.lower() in zones:
        return zones[name.lower()]
    cities = [zone for zone in zones if zone.endswith(f"/{name.lower()}")]
    meant = cities or get_close_matches(name.lower(), zones, n=1)
    hint = f"did you mean “{zones[meant[0]]}”?" if meant else "use a name such as America/Edmonton"
    raise Refusal(f"there is no time zone “{name}”; {hint}")


def resolve(moment: datetime, timezone: str) -> datetime:
    """The instant in UTC that `moment` means. Without an offset, it is a time on the clock in `timezone`."""
    if moment.year not in YEARS:
        raise ValueError(f"the year {moment.year} cannot be right")
    if moment.tzinfo:
        return moment.astimezone(UTC)
    first, second = (moment.replace(tzinfo=ZoneInfo(timezone), fold=fold).astimezone(UTC) for fold in (0, 1))
    if first != second:
        change = "skips" if first > second else "repeats"
        shown = f"{moment:%Y-%m-%d %H:%M}"
        raise ValueError(f"a clock change in {timezone} {change} {shown}; choose another time")
    return first


@lru_cache(maxsize=1024)
def days_later(moment: datetime, days: int, timezone: str) -> datetime:
    """The same clock time some days on. If a clock change skips or repeats it, the later instant."""
    later = moment.astimezone(ZoneInfo(timezone)) + timedelta(days=days)
    return max(later.replace(fold=fold).astimezone(UTC) for fold in (0, 1))


def parse(text: str, timezone: str, day_first: bool | None = None) -> datetime:
    """Parses ISO 8601, or a time as spreadsheets, Moodle and Google Forms write it.

    Raises ValueError where it would have to guess: the order of day and month, or a missing day or year.
    """
    if not (match := _DAY_CLOCK_ZONE.fullmatch(_normalised(text))):
        raise _not_a_time(text)
    day, clock, am_pm, zone = match.groups()
    seconds = ":%S" if clock.count(":") == 2 else ""
    clock_form = f"%I:%M{seconds}%p" if am_pm else f"%H:%M{seconds}"
    forms = [f"{form} {clock_form}" for form in _day_formats(day, day_first)]
    readings = set(filter(None, (_strptime(f"{day} {clock}{am_pm or ''}", form) for form in forms)))
    if len(readings) > 1:
        raise ValueError(f"“{text}” could have its day or its month first; write it as 2030-02-01 23:59")
    if not readings:
        raise _not_a_time(text)
    return resolve(_with_zone(readings.pop(), zone, timezone), timezone)


def _normalised(text: str) -> str:
    """Drops commas, Canvas's “at” before the clock, and the dots in “p.m.”."""
    words = (word for word in text.replace(",", " ").split() if word != "at")
    return re.sub(r"(?i)([ap])\. ?m\.", r"\1m", " ".join(words))


def has_day_first(texts: Iterable[str]) -> bool | None:
    """Whether a column of dates puts the day first, as 13/02/2030 shows. None if it cannot be told."""
    pairs = [(int(match[1]), int(match[2])) for text in texts if (match := _NUMERIC_DATE.match(text))]
    shown = {first > 12 for first, second in pairs if max(first, second) > 12}
    return shown.pop() if len(shown) == 1 else None


def _day_formats(day: str, day_first: bool | None) -> list[str]:
    if not (numbered := _NUMERIC_DATE.match(day)):
        return _DAY_FORMATS
    year, mark = "%Y" if len(numbered[3]) == 4 else "%y", day[len(numbered[1])]
    orders = {True: ("%d", "%m", year), False: ("%m", "%d", year)}
    # Only those who put the day first use dots.
    known = True if mark == "." else day_first
    return [mark.join(order) for first, order in orders.items() if known in (None, first)]


def _strptime(text: str, form: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, form)  # noqa: DTZ007
    return None


def _with_zone(moment: datetime, zone: str | None, timezone: str) -> datetime:
    if not zone:
        return moment
    if offset := re.fullmatch(r"Z|UTC|GMT|(?:UTC|GMT)?([+-])([01]?\d):?([0-5]\d)?", zone):
        shift = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return moment.replace(tzinfo=fixed_zone(-shift if offset[1] == "-" else shift))
    for candidate in (moment.replace(tzinfo=ZoneInfo(timezone), fold=fold) for fold in (0, 1)):
        if candidate.tzname() == zone:
            return candidate
    raise ValueError(f"{zone} is not the course's time zone on that day; give an offset, such as -07:00")


def _not_a_time(text: str) -> ValueError:
    if is_serial(text):
        return ValueError(f"“{text[:40]}” is a spreadsheet's number for a date; format the column as times")
    return ValueError(f"“{text[:40]}” is not a time such as 2030-02-01 23:59")


def local(moment: datetime, timezone: str, seconds: bool = False) -> str:
    return f"{moment.astimezone(ZoneInfo(timezone)):%a %d %b %Y, %H:%M{':%S' if seconds else ''} %Z}"


def now() -> datetime:
    return datetime.now(UTC)


def backoff(failures: int, first: timedelta, longest: timedelta) -> timedelta:
    """How long to wait before the next try. The wait doubles with each failure after the first."""
    return min(first * (1 << min(max(failures - 1, 0), 20)), longest)
