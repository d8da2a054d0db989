"""Each check but the last keeps to its own rule, so that a failure says which rule is broken."""

from itertools import pairwise

from audit_checks import call, smallest_first
from slotmerge import intervals


def rising(rng, count, step=1):
    points = [rng.randint(-20, 20)]
    while len(points) < count:
        points.append(points[-1] + rng.choice([step, step, step + 1, step + 6]))
    return points


def gives(spans, expected):
    call(intervals.merge_intervals, list(spans)).returns(expected)


def far_apart(rng, count):
    points = rising(rng, 2 * count, step=3)
    return list(zip(points[::2], points[1::2], strict=True))


def check_touching(rng):
    gives([(0, 2), (2, 5)], [(0, 5)])
    for count in (3, 3, 3, 3, 4, 4, 5, 7):
        points = rising(rng, count, step=2)
        gives(pairwise(points), [(points[0], points[-1])])
        gives(reversed(list(pairwise(points))), [(points[0], points[-1])])


def check_overlapping(rng):
    gives([(0, 3), (2, 5)], [(0, 5)])
    for _ in range(8):
        a, b, c, d, e, f = rising(rng, 6)
        gives([(a, c), (b, d)], [(a, d)])
        gives([(a, c), (b, e), (d, f)], [(a, f)])


def check_nested(rng):
    gives([(0, 10), (2, 3)], [(0, 10)])
    for _ in range(6):
        a, b, c, d, e, f = rising(rng, 6)
        gives([(a, f), (b, c), (d, e)], [(a, f)])
        gives([(a, d), (b, d)], [(a, d)])
        gives([(a, b), (a, b)], [(a, b)])


def check_apart(rng):
    gives([(0, 2), (3, 5)], [(0, 2), (3, 5)])
    for count in (2, 4, 4, 4, 6, 6, 8, 12):
        points = rising(rng, count)
        spans = list(zip(points[::2], points[1::2], strict=True))
        gives(spans, spans)


def check_empty(rng):
    gives([], [])
    for _ in range(6):
        (a, b), (c, d) = far_apart(rng, 2)
        gives([(a, a)], [])
        gives([(b, a)], [])
        gives([(a, a), (c, d)], [(c, d)])
        gives([(a, b), (d, c)], [(a, b)])


def check_order(rng):
    for count in (2, 2, 3, 3, 4, 6):
        spans = far_apart(rng, count)
        gives(reversed(spans), spans)
        gives(rng.sample(spans, count), spans)


def check_mixed(rng):
    def any_spans(count):
        starts = [int(rng.random() * 20) - 6 for _ in range(count)]
        return [(start, start + int(rng.random() * 8) - 2) for start in starts]

    for spans in smallest_first(any_spans(2 + number % 6) for number in range(90)):
        busy = {point for start, end in spans for point in range(start, end)}
        starts = sorted(point for point in busy if point - 1 not in busy)
        ends = sorted(point + 1 for point in busy if point + 1 not in busy)
        gives(spans, list(zip(starts, ends, strict=True)))
