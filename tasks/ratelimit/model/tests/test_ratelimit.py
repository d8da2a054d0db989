from concurrent.futures import ThreadPoolExecutor

import pytest
from ratelimit import Limiter, simulate


def test_each_decision_explains_itself():
    assert simulate(2, 10, [1, 2, 4]) == [
        (True, 1, 0, "request 1 of 2"),
        (True, 0, 0, "request 2 of 2"),
        (False, 0, 7, "all 2 requests per 10 s are used"),
    ]


@pytest.mark.parametrize(
    ("limit", "window", "times", "allowed"),
    [
        (1, 0.5, [0, 0.25, 0.5], [True, False, True]),
        (2, 10, [9, 9, 11, 11], [True, True, False, False]),
        (2, 10, [0, 5, 10, 11, 15], [True, True, True, False, True]),
        (2, 10, [0, 0, 50, 50, 50], [True, True, True, True, False]),
        (1, 10, [10, 0, 9], [True, False, True]),
    ],
)
def test_the_window_slides(limit, window, times, allowed):
    assert [bool(decision) for decision in simulate(limit, window, times)] == allowed


def test_callers_are_independent():
    limiter = Limiter(1, 10, clock=lambda: 0)
    assert [limiter.check(caller).allowed for caller in "aab"] == [True, False, True]


def test_threads_share_one_limit():
    limiter = Limiter(5, 10, clock=lambda: 0)
    with ThreadPoolExecutor(4) as pool:
        assert sum(decision.allowed for decision in pool.map(limiter.check, "a" * 20)) == 5


@pytest.mark.parametrize(("limit", "window"), [(0, 10), (1, 0)])
def test_senseless_limits_are_refused(limit, window):
    with pytest.raises(ValueError):
        Limiter(limit, window)


def test_only_idle_callers_are_forgotten():
    limiter = Limiter(3, 10, clock=iter([0, 0, 0, 5, 10, 10, 10]).__next__)
    for caller in "abbb":
        limiter.check(caller)
    assert [limiter.forget_idle(), limiter.forget_idle()] == [1, 0]
    assert limiter.check("b").remaining == 1
