"""Cron expressions, and when they fire."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, product
from zoneinfo import ZoneInfo

_BOUNDS = {"minute": (0, 59), "hour": (0, 23), "day_of_month": (1, 31), "month": (1, 12), "day_of_week": (0, 7)}
_ITEM = re.compile(r"([0-9]+)|(?:\*|([0-9]+)-([0-9]+))(?:/(0*[1-9][0-9]*))?")
_LEAP_YEAR = 2000
_LONGEST_WAIT = 3000  # days; leap days can be eight years apart


def parse_cron(expr: str) -> dict[str, list[int]]:
    fields = {}
    for name, text in _split(expr).items():
        values = {value for item in text.split(",") for value in _expand(item, *_BOUNDS[name])}
        if name == "day_of_week":
            values = {value % 7 for value in values}
        fields[name] = sorted(values)
    return fields


def next_runs(expr: str, start_iso: str, count: int, timezone: str = "UTC") -> list[str]:
    runs = _Schedule(expr).runs_after(datetime.fromisoformat(start_iso), ZoneInfo(timezone), count * _LONGEST_WAIT)
    return [run.strftime("%Y-%m-%dT%H:%M:%SZ") for run in islice(runs, count)]


def should_run(expr: str, instant_iso: str, timezone: str = "UTC") -> bool:
    return _Schedule(expr).matches(datetime.fromisoformat(instant_iso).astimezone(ZoneInfo(timezone)))


def _split(expr: str) -> dict[str, str]:
    """Raises ValueError unless there are five fields."""
    return dict(zip(_BOUNDS, expr.split(), strict=True))


def _expand(item: str, low: int, high: int) -> range:
    match = _ITEM.fullmatch(item)
    if not match:
        raise ValueError(f"cannot read {item!r}")
    only, start, end, step = match.groups()
    first, last = int(only or start or low), int(only or end or high)
    if not low <= first <= last <= high:
        raise ValueError(f"{item} is no range within {low}-{high}")
    return range(first, last + 1, int(step or 1))


class _Schedule:
    def __init__(self, expr: str) -> None:
        self._minutes, self._hours, self._days, self._months, self._weekdays = parse_cron(expr).values()
        texts = _split(expr)
        self._either_day = "*" not in (texts["day_of_month"], texts["day_of_week"])

    def matches(self, clock: datetime) -> bool:
        return clock.minute in self._minutes and clock.hour in self._hours and self._fires_on(clock)

    def runs_after(self, start: datetime, zone: ZoneInfo, most_days: int) -> Iterator[datetime]:
        if not any(map(self._fires_on, _days_from(date(_LEAP_YEAR, 1, 1), 366))):
            raise ValueError("the expression names no real date")
        days = filter(self._fires_on, _days_from(start.astimezone(zone).date(), most_days))
        return (run for day in days for run in sorted(set(self._runs_on(day, zone))) if run > start)

    def _fires_on(self, day: date) -> bool:
        by_date, by_weekday = day.day in self._days, day.isoweekday() % 7 in self._weekdays
        return day.month in self._months and (by_date or by_weekday if self._either_day else by_date and by_weekday)

    def _runs_on(self, day: date, zone: ZoneInfo) -> Iterator[datetime]:
        for hour, minute, fold in product(self._hours, self._minutes, (0, 1)):
            clock = datetime.combine(day, time(hour, minute, fold=fold), zone)
            run = clock.astimezone(UTC)
            if run.astimezone(zone) == clock:  # A skipped time comes back as another.
                yield run


def _days_from(first: date, count: int) -> Iterator[date]:
    return (first + timedelta(days) for days in range(count))
