"""Arithmetic in business days, which are Monday to Friday."""

from datetime import date, timedelta

_DAY = timedelta(days=1)
_SATURDAY = 5


def add_business_days(start: date, n: int) -> date:
    """Return the date `n` business days after `start`, or before it if `n` is negative."""
    day = _off_the_weekend(start, _DAY)
    for _ in range(n):
        day = _off_the_weekend(day + _DAY, _DAY)
    for _ in range(-n):
        day = _off_the_weekend(day - _DAY, -_DAY)
    return day


def business_days_between(a: date, b: date) -> int:
    """Count the business days after `a`, up to and including `b`."""
    return _business_days_until(b) - _business_days_until(a)


def _off_the_weekend(day: date, step: timedelta) -> date:
    return next(each for each in (day, day + step, day + 2 * step) if each.weekday() < _SATURDAY)


def _business_days_until(day: date) -> int:
    """Since the calendar's first day, which is a Monday, and including `day`."""
    weeks, days = divmod(day.toordinal(), 7)
    return 5 * weeks + min(days, 5)
