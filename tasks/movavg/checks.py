from fractions import Fraction

import movavg
from audit_checks import call, recorded
from movavg import public


def fed(size, samples):
    window = recorded(public.Window, size)
    for sample in samples:
        call(window.add, sample).returns(None)
    return window


def stream(rng, count):
    """Distinct multiples of 60, so that the mean of up to six is whole."""
    return [60 * number for number in rng.sample(range(1, 99), count)]


def has_mean(window, held):
    call(window.mean).returns(float(sum(map(Fraction, held)) / len(held)), within=1e-9)


def has_extremes(window, held):
    ordered = sorted(held)
    call(window.min).returns(ordered[0])
    call(window.max).returns(ordered[-1])


def has_length(window, length):
    call(window.__len__).returns(length)


def follows(size, samples, *views):
    window = fed(size, [])
    for count, sample in enumerate(samples, start=1):
        call(window.add, sample).returns(None)
        for view in views:
            view(window, samples[:count][-size:])


def check_basic_full_mean(rng):
    for size in (2, 3, 5):
        samples = stream(rng, size)
        has_mean(fed(size, samples), samples)


def check_basic_min_max(rng):
    for size in (2, 3, 4, 5, 6):
        samples = stream(rng, size)
        has_extremes(fed(size, samples), samples)


def check_len_tracks_count(rng):
    size = rng.randint(3, 6)
    for count in range(size + 1):
        has_length(fed(size, stream(rng, count)), count)


def check_evicts_to_size(rng):
    for size in (2, 3, 6):
        for extra in (1, rng.randint(2, 9)):
            has_length(fed(size, stream(rng, size + extra)), size)


def check_rolling_mean_window(rng):
    for size in (2, 3, 5):
        samples = stream(rng, size + rng.randint(1, 6))
        has_mean(fed(size, samples), samples[-size:])


def check_partial_mean_two(rng):
    for size in (3, 5, 20):
        samples = stream(rng, 2)
        has_mean(fed(size, samples), samples)


def check_partial_mean_one(rng):
    for size in (2, 5):
        samples = stream(rng, 1)
        has_mean(fed(size, samples), samples)


def check_partial_then_full(rng):
    for size in (3, 6):
        follows(size, stream(rng, size), has_mean)


def check_min_recovers_after_evict(rng):
    for size in (2, 3, 5):
        samples = stream(rng, size)
        call(fed(size, [1, *samples]).min).returns(min(samples))


def check_max_recovers_after_evict(rng):
    for size in (2, 3, 5):
        samples = stream(rng, size)
        call(fed(size, [99999, *samples]).max).returns(max(samples))


def check_extreme_tracks_window(rng):
    for size in (2, 4):
        follows(size, stream(rng, 20), has_extremes)


def check_fractional_mean(rng):
    a, b, c = stream(rng, 3)
    for samples in ([1, 2], [a, b, c + 1], [rng.random(), rng.random()]):
        has_mean(fed(len(samples), samples), samples)


def check_fractional_mean_float(rng):
    for size in (1, 2, 3):
        call(fed(size, stream(rng, size)).mean).satisfies(lambda mean: isinstance(mean, float), "a float")


def check_negative_values(rng):
    a, b, c = stream(rng, 3)
    for samples in ([-a, -b, -c], [a, -b, c], [0, -a], [a, 0]):
        window = fed(len(samples), samples)
        has_extremes(window, samples)
        has_mean(window, samples)


def check_repeated_values(rng):
    a, b = stream(rng, 2)
    window = fed(3, [a, b, a])
    has_length(window, 3)
    has_mean(window, [a, b, a])


def check_size_one_window(rng):
    follows(1, stream(rng, 5), has_mean, has_extremes)


def check_size_must_be_positive(rng):
    for size in (0, -1, -rng.randint(2, 99)):
        call(public.Window, size).raises(ValueError)


def check_empty_raises(rng):
    window = fed(rng.randint(2, 9), [])
    for method in (window.mean, window.min, window.max):
        call(method).raises(ValueError)


def check_mixed(rng):
    for size in (1, 2, 3, 4, 7):
        follows(size, rng.choices([-3, -1, -0.5, 0, 1, 2.25, 8], k=16), has_mean, has_extremes)


def check_import_paths():
    for module in (movavg, public):
        for name in ["Window"]:
            assert hasattr(module, name), f"{module.__name__} has no {name}"
