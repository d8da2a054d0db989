from tierlimit import RateLimiter


def test_requests_over_the_limit_are_refused():
    limiter = RateLimiter(2, 10.0)
    assert [limiter.allow(now) for now in (1.0, 2.0, 3.0)] == [True, True, False]


def test_a_new_window_starts_afresh():
    limiter = RateLimiter(1, 10.0)
    assert [limiter.allow(now) for now in (1.0, 2.0, 15.0)] == [True, False, True]
