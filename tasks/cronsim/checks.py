"""Expected runs come from plain calendar facts. The last check compares with a scan of the wall clock."""

import calendar
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from audit_checks import call, equal, run_cli
from cronsim import public

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
NEW_YORK = "America/New_York"
BOUNDS = {"minute": (0, 59), "hour": (0, 23), "day_of_month": (1, 31), "month": (1, 12), "day_of_week": (0, 7)}


def iso(instant):
    return instant.astimezone(UTC).isoformat().replace("+00:00", "Z")


def first_of(year, month):
    return datetime(year, month, 1, tzinfo=UTC)


def any_month(rng):
    return first_of(rng.randint(2020, 2035), rng.randint(1, 12))


def sunday(year, month, nth=1):
    first = first_of(year, month)
    return first + (6 - first.weekday() + 7 * (nth - 1)) * DAY


def fires(expr, start, runs, *zone):
    call(public.next_runs, expr, iso(start), len(runs), *zone).returns([iso(run) for run in runs])


def with_field(name, text):
    return " ".join(text if each == name else "*" for each in BOUNDS)


def allows(name, text, values):
    expr = with_field(name, text)
    equal(call(public.parse_cron, expr).value.get(name), list(values), f"parse_cron({expr!r})[{name!r}]")


def check_ranges_steps_lists(rng):
    everything = {name: list(range(low, high + 1)) for name, (low, high) in BOUNDS.items()}
    call(public.parse_cron, "*  * *   * *").returns(everything | {"day_of_week": list(range(7))})
    for name in ("minute", "hour", "day_of_month", "month"):
        values, step = everything[name], rng.randint(2, 5)
        allows(name, f"*/{step}", values[::step])
        allows(name, f"{values[0]}-{values[-1]}", values)
        allows(name, f"{step}-{step}", [step])
    day, hour = any_month(rng), rng.randint(1, 20)
    runs = [day + each * HOUR + minute * MINUTE for each in (hour, hour + 1, hour + 24) for minute in (0, 25, 50)]
    fires(f"*/25 {hour}-{hour + 1} * * *", day, runs)


def check_lists(rng):
    a, b, c = sorted(rng.sample(range(2, 29), 3))
    allows("minute", f"{c},{a},{b},{a}", [a, b, c])
    allows("minute", f"{c + 30},{a}", [a, c + 30])
    first = any_month(rng)
    fires(f"{b},{a} 0 {c},{a} * *", first, [first + (day - 1) * DAY + m * MINUTE for day in (a, c) for m in (a, b)])


def check_stepped_range(rng):
    allows("minute", "1-10/2", [1, 3, 5, 7, 9])
    for step in (1, 3, 7, 10):
        low = rng.randint(1, 25)
        allows("minute", f"{low}-{low + 2 * step}/{step}", [low, low + step, low + 2 * step])
    hour = any_month(rng)
    fires("7-30/10 0 * * *", hour, [hour + 7 * MINUTE, hour + 17 * MINUTE, hour + 27 * MINUTE, hour + DAY + 7 * MINUTE])


def check_invalid(rng):
    number = rng.randint(2, 6)
    invalid = ["", "* * * *", "* * * * * *", with_field("day_of_week", "MON")]
    for name, (low, high) in BOUNDS.items():
        invalid += [with_field(name, text) for text in (f"{low - 1}", f"{high + 1}", f"{low}-{high + 1}")]
    for text in (f"{number}-1", "*/0", "*/-1", "*/", f"{number}/2", f"{number},", "1,,2", "1-", "1-2-3", "1.5", "1x"):
        invalid.append(with_field("minute", text))
    for expr in invalid:
        call(public.parse_cron, expr).raises(ValueError)
    for expr in ("* * * *", "61 * * * *"):
        call(public.next_runs, expr, "2027-01-01T00:00:00Z", 1).raises(ValueError)
        call(public.should_run, expr, "2027-01-01T00:00:00Z").raises(ValueError)


def check_leap_year(rng):
    for year in (rng.randint(2021, 2040), 2097):
        leap = next(filter(calendar.isleap, range(year, year + 9)))
        fires("0 0 29 2 *", first_of(year, 1), [first_of(leap, 3) - DAY])


def check_real_dates(rng):
    year = rng.randint(2020, 2035)
    fires("0 0 31 * *", first_of(year, 2), [first_of(year, 4) - DAY, first_of(year, 6) - DAY])
    fires("0 0 31 12 *", first_of(year, 12), [first_of(year + 1, 1) - DAY])
    fires("0 0 1 1 *", first_of(year, 12), [first_of(year + 1, 1)])
    for expr in ("0 0 30 2 *", f"0 0 31 {rng.choice([4, 6, 9, 11])} *"):
        call(public.next_runs, expr, iso(first_of(year, 1)), 1).raises(ValueError)


def check_dst_spring(rng):
    change = sunday(rng.randint(2010, 2026), 3, nth=2)
    fires("0 12 * * *", change - 18 * HOUR, [change - 7 * HOUR, change + 16 * HOUR, change + 40 * HOUR], NEW_YORK)
    fires("0 2 * * *", change - 18 * HOUR, [change - 17 * HOUR, change + 30 * HOUR], NEW_YORK)


def check_dst_fall(rng):
    change = sunday(rng.randint(2010, 2025), 11)
    fires("0 12 * * *", change - 18 * HOUR, [change - 8 * HOUR, change + 17 * HOUR, change + 41 * HOUR], NEW_YORK)
    runs = [change + 5 * HOUR + minutes * MINUTE for minutes in (0, 30, 60, 90, 25 * 60)]
    fires("0,30 1 * * *", change - 6 * HOUR, runs, NEW_YORK)
    fires("0,30 1 * * *", runs[1] + MINUTE, runs[2:], NEW_YORK)


def check_weekday_numbering(rng):
    start = sunday(rng.randint(2020, 2035), rng.randint(1, 12))
    for number in range(8):
        fires(f"0 0 * * {number}", start - MINUTE, [start + number % 7 * DAY, start + (number % 7 + 7) * DAY])
    allows("day_of_week", "7", [0])
    allows("day_of_week", "*/3", [0, 3, 6])
    allows("day_of_week", "0,7", [0])
    allows("day_of_week", "5-7", [0, 5, 6])


def check_dom_dow_or(rng):
    first = first_of(rng.randint(2020, 2035), 2)
    days = [first + number * DAY for number in range(28)]
    weekday, number = rng.randint(1, 6), rng.randint(2, 27)
    for text, dates in ((f"{number},{number + 1}", {number, number + 1}), ("*/9", {1, 10, 19, 28}), ("30", set())):
        runs = [day for day in days if day.day in dates or day.isoweekday() == weekday]
        fires(f"0 0 {text} 2 {weekday}", first - 9 * DAY + HOUR, runs)
    fires(f"0 0 1-31 * {weekday}", first - HOUR, days[:3])


def check_should_run_consistency(rng):
    for zone, offset in (((), 0 * HOUR), (("Asia/Kolkata",), 5.5 * HOUR), (("Pacific/Honolulu",), -10 * HOUR)):
        clock = any_month(rng) + rng.randint(0, 27) * DAY + rng.randint(0, 23) * HOUR + rng.randint(0, 59) * MINUTE
        expr, run = f"{clock.minute} {clock.hour} {clock.day} {clock.month} *", clock - offset
        call(public.should_run, expr, iso(run), *zone).returns(True)
        call(public.should_run, expr, (run + MINUTE * 59 / 60).astimezone(timezone(HOUR)).isoformat(), *zone).returns(
            True
        )
        for shift in (MINUTE, -MINUTE / 60, HOUR, DAY, 61 * DAY):
            call(public.should_run, expr, iso(run + shift), *zone).returns(False)


def check_determinism(rng):
    expr, start = f"{rng.randint(1, 59)} 3,15 * * *", iso(any_month(rng))
    for function, arguments in ((public.next_runs, (expr, start, 3)), (public.parse_cron, (expr,))):
        first = call(function, *arguments).value
        spelled = repr(first)
        (first["minute"] if isinstance(first, dict) else first).clear()
        call(function, *arguments).satisfies(lambda again, spelled=spelled: repr(again) == spelled, spelled)


def check_count_and_order(rng):
    day = any_month(rng)
    for count in (0, 1, 2, rng.randint(5, 12)):
        fires("0 0,8,16 * * *", day, [day + 8 * HOUR * (number + 1) for number in range(count)])
    fires("0,1 0 * * *", day - MINUTE / 2, [day])
    fires("0,1 0 * * *", day + MINUTE / 2, [day + MINUTE])


def check_time_zones(rng):
    day = any_month(rng)
    fires("0 22 * * *", day, [day + 8 * HOUR, day + 32 * HOUR], "Pacific/Honolulu")
    fires("0 2 1 * *", day - 5 * HOUR, [day - 3.5 * HOUR], "Asia/Kolkata")
    call(public.next_runs, "0 23 * * *", (day - 2 * HOUR).astimezone(timezone(9 * HOUR)).isoformat(), 1).returns(
        [iso(day - HOUR)]
    )


def check_cli_next(rng):
    day, hour = any_month(rng), rng.randint(1, 12)
    for options, shift in (([], 0), (["--timezone", "Pacific/Honolulu"], 10)):
        arguments = ["next", f"0 {hour} * * *", "--start", iso(day), "--count", "2", *options]
        done = run_cli("cronsim", *arguments)
        expected = [iso(day + (hour + shift) * HOUR + days * DAY) for days in (0, 1)]
        equal((done.returncode, done.stdout.splitlines()), (0, expected), f"For {arguments}, the status and output")


def check_cli_invalid(rng):
    expr = f"{rng.randint(60, 99)} * * * *"
    done = run_cli("cronsim", "next", expr, "--start", "2027-01-01T00:00:00Z", "--count", "1")
    assert done.returncode != 0, f"The command exits with 0 for {expr!r}"
    equal(done.stdout, "", f"For {expr!r}, standard output")
    assert done.stderr.strip(), f"The command prints no message for {expr!r}"


def check_mixed(rng):
    for zone, start in (
        (NEW_YORK, sunday(2024, 11)),
        ("Europe/Paris", sunday(2024, 3, nth=5)),
        ("UTC", any_month(rng)),
    ):
        minutes, hours = rng.sample([0, 30], rng.randint(1, 2)), {1, 2, rng.randint(3, 23)}
        date, weekday = (start + DAY).day, rng.choice([0, 6, 7])
        expr = f"{','.join(map(str, minutes))} 1-2,{max(hours)} {date} * {weekday}"
        clocks = [(start + step * 30 * MINUTE).astimezone(ZoneInfo(zone)) for step in range(-47, 100)]
        days = [clock for clock in clocks if clock.day == date or int(clock.strftime("%w")) == weekday % 7]
        runs = [clock for clock in days if clock.minute in minutes and clock.hour in hours]
        fires(expr, start - DAY, runs, zone)
        for clock in rng.sample(clocks, 3) + runs[:3]:
            call(public.should_run, expr, iso(clock), zone).returns(clock in runs)
