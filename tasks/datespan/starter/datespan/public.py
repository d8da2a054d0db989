"""Arithmetic in business days, which are Monday to Friday."""

from datetime import date, timedelta

_DAY = timedelta(days=1)
_SATURDAY = 5


def add_business_days(start: date, n: int) -> date:
    """Return the date `n` business days after `start`, or before it if `n` is negative."""
    day = start
    step = -_DAY if n < 0 else _DAY
    for _ in range(abs(n)):
        day += step
        if day.weekday() >= _SATURDAY:
            day += (7 - day.weekday()) * _DAY
    return day


def business_days_between(a: date, b: date) -> int:
    """Count the business days after `a`, up to and including `b`."""
    first, last = sorted((a, b))
    days = [last - back * _DAY for back in range((last - first).days)]
    return sum(day.weekday() < _SATURDAY for day in days)
