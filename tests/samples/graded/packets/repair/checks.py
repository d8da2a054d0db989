import clamp
from audit_checks import call


def check_above(rng):
    call(clamp.clamp, rng.randint(7, 99), 1, 6).returns(6)


def check_below(rng):
    call(clamp.clamp, rng.randint(-99, 0), 1, 6).returns(1)


def check_inside(rng):
    value = rng.randint(2, 5)
    assert clamp.clamp(value, 1, 6) == value
