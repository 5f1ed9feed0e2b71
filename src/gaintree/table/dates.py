"""Dates and times as people write them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from gaintree.table.schema import DateOrder

DAY = 86_400_000_000
"""In microseconds."""

_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], "sept" if number == 9 else name)
}
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:[0-5]\d)?)?", re.ASCII)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_DATES = (
    r"(?P<year>\d{4})(?P<gap>[-/.]) ?(?P<month>\d\d?|[a-z]{3,9})(?P=gap) ?(?P<day>\d\d?)",
    r"(?P<year>\d{4}) ?年 ?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号號]?",
    r"(?P<first>\d\d?)(?P<gap>[-/.]) ?(?P<second>\d\d?)(?P=gap) ?(?P<year>\d{4})",
    r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<year>\d\d)",
    # With dots or dashes and a short year, only padding tells a date from a version such as 1.2.10.
    r"(?P<first>\d\d)(?P<gap>[-.])(?P<second>\d\d)(?P=gap)(?P<year>\d\d)",
    rf"{_DAY}\.?[- /]?{_MONTH},?[- /]?{_YEAR}",
    rf"{_MONTH}[- ]{_DAY}(?:, ?|[- ]){_YEAR}",
    r"(?P<year>(?:19|20)\d\d)(?:-(?=\d\d)|年(?=.*月))(?P<month>\d\d?)月?",
    rf"{_MONTH}[- ](?P<year>(?:19|20)\d\d)",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = (
    r"(?P<early_half>[上下]午)? ?(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<seconds>\d\d)(?:[.,](?P<fraction>\d+))?)? ?(?P<half>[ap]\.?m\.?)?"
    r" ?(?:Z|UTC|GMT)?(?:(?P<zone_sign>[+-])(?P<zone_hours>[01]\d)(?::?(?P<zone_minutes>[0-5]\d))?)?"
)
_CLOCK = r"((?:[上下]午 ?)?)(\d{1,5})(:[\d:.]+)((?: ?[ap]\.?m\.?)?)"
_START_OF_TIME = re.compile(r"(?:T|,? |(?<=日))(?=(?:[上下]午 ?)?[0-9][0-9]?:)")
_FLAGS = re.IGNORECASE | re.ASCII
_REMEMBERED = 1 << 17
"""A long column has few different days and times of day, so each is parsed once."""


def _day_and_time(cell: str) -> list[str]:
    return _START_OF_TIME.split(cell, 1) if ":" in cell else [cell]


@lru_cache(_REMEMBERED)
def _fields(day: str) -> dict[str, str] | None:
    if not 6 <= len(day) <= 40 or sum(map(str.isdigit, day)) < 3:
        return None
    found = next(filter(None, (re.fullmatch(_WEEKDAY + pattern, day, _FLAGS) for pattern in _DATES)), None)
    return found.groupdict("") if found else None


def microseconds(moment: datetime) -> int:
    """From the start of 1970. A moment with a time zone is counted in UTC."""
    return (moment - (_EPOCH.replace(tzinfo=UTC) if moment.tzinfo else _EPOCH)) // _MICROSECOND


def parse_date(cell: str, order: DateOrder | None = None) -> int | None:
    """The microseconds of a clean cell. None if it is no date, or if it needs an order and has none."""
    try:
        if _ISO.fullmatch(cell):
            return microseconds(datetime.fromisoformat(cell))
        day, *time = _day_and_time(cell)
        midnight = _midnight(day, order)
        return midnight + _time_of_day(time[0]) if time and midnight is not None else midnight
    except ValueError:
        return None


@lru_cache(_REMEMBERED)
def _midnight(text: str, order: DateOrder | None) -> int | None:
    fields = _fields(text)
    if fields is None or ("first" in fields and order is None):
        return None
    year = fields["year"]
    if "first" not in fields:
        month, day = fields["month"], fields.get("day", "1")
    elif order == "ymd":
        year, month, day = fields["first"], fields["second"], year
    elif order == "dmy":
        day, month = fields["first"], fields["second"]
    else:
        month, day = fields["first"], fields["second"]
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000  # As POSIX has it.
    return microseconds(datetime(century + int(year), _MONTHS.get(month.lower()) or int(month), int(day)))


@lru_cache(_REMEMBERED)
def _time_of_day(text: str) -> int:
    found = re.fullmatch(_TIME, text, _FLAGS)
    if not found:
        raise ValueError("no time")
    fields = found.groupdict("")
    hour, minute, seconds = (int(fields[name] or 0) for name in ("hour", "minute", "seconds"))
    half = (fields["half"] or fields["early_half"]).lower()
    if hour > (12 if half else 23) or minute > 59 or seconds > 59:
        raise ValueError("no such time")
    if half:
        hour = hour % 12 + (12 if half[0] in "p下" else 0)
    zone = int(fields["zone_hours"] or 0) * 60 + int(fields["zone_minutes"] or 0)
    minute += zone if fields["zone_sign"] == "-" else -zone
    return ((hour * 60 + minute) * 60 + seconds) * 1_000_000 + int(fields["fraction"][:6].ljust(6, "0"))


def clock_seconds(cell: str) -> float | None:
    """The seconds in a time of day with no date or zone, or in a length of time such as 25:10:00."""
    if len(cell) > 24 or not (found := re.fullmatch(_CLOCK, cell, _FLAGS)):
        return None
    n_days, hour = divmod(int(found[2]), 24)
    if n_days and (found[1] or found[4]):
        return None
    try:
        count = n_days * DAY + _time_of_day(f"{found[1]}{hour}{found[3]}{found[4]}")
    except ValueError:
        return None
    return count / 1e6 if count % 1_000_000 else count // 1_000_000


def word_clock(seconds: float, *, has_seconds: bool = False) -> str:
    """As `clock_seconds` reads it. Whole minutes go without their seconds, unless it `has_seconds`."""
    minutes, rest = divmod(round(seconds * 1e6), 60_000_000)
    tail = f":{rest / 1e6:09.6f}".rstrip("0").removesuffix(".") if rest or has_seconds else ""
    return f"{minutes // 60:02}:{minutes % 60:02}{tail}"


def has_offset(cell: str) -> bool:
    """Whether a moment ends in its distance from UTC."""
    return bool(re.search(r":\d\d.*[+-]\d\d(?::?\d\d)?$", cell))


def has_zone(cell: str) -> bool:
    return has_offset(cell) or cell.upper().endswith(("Z", "UTC", "GMT"))


def needs_order(cell: str) -> bool:
    """Whether a cell is laid out as 01/02/2024 is, with nothing to say which number is the day."""
    return not _ISO.fullmatch(cell) and "first" in (_fields(_day_and_time(cell)[0]) or ())


def is_date(cell: str) -> bool:
    """Whether a cell is a date in some order."""
    if parse_date(cell, "dmy") is not None:
        return True
    return needs_order(cell) and any(parse_date(cell, order) is not None for order in ("mdy", "ymd"))


def fitting_orders(cells: Iterable[str]) -> list[DateOrder]:
    """The orders under which all these cells are dates, one for each different outcome."""
    cells = list(dict.fromkeys(_day_and_time(cell)[0] for cell in cells))
    readings: dict[DateOrder, list[int]] = {}
    for order in ("dmy", "mdy", "ymd"):
        moments = [moment for cell in cells if (moment := parse_date(cell, order)) is not None]
        if len(moments) == len(cells) and moments not in readings.values():
            readings[order] = moments
    if "dmy" in readings and all("." in cell[:3] for cell in cells):
        readings.pop("mdy", None)  # Those who write dots put the day first.
    if "ymd" in readings and len(readings) > 1:
        # Nearly any short date can be read year first, so that counts only if it brings the dates closer.
        spans = {order: max(moments) - min(moments) for order, moments in readings.items()}
        if spans.pop("ymd") >= min(spans.values()):
            del readings["ymd"]
    return list(readings)
