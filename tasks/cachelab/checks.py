"""No check sleeps. Other threads are started from inside a loader, which is how they are known to meet a load.

While they start, the interpreter's switch interval is long, so each runs until it is done or blocked. That makes a
wrong solution fail every time. A right one passes however the threads are scheduled.
"""

import json
import sys
import threading

from audit_checks import call, equal, run_cli
from cachelab import public

PATIENCE = 4  # seconds; only a wrong solution uses them up


class LoaderError(Exception):
    pass


def let_run(thread):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1)
    try:
        thread.start()
    finally:
        sys.setswitchinterval(interval)


class Trial:
    def __init__(self, rng, stale=None):
        self.now, self.ttl, self.stale = float(rng.randint(0, 999)), rng.randint(2, 60), stale
        self.cache = public.Cache(clock=lambda: self.now)
        self.values = iter(rng.sample(range(1, 10**6), 100))
        self.story = [f"With ttl_seconds={self.ttl} and stale_seconds={stale or 0}"]

    def tell(self, text):
        self.story.append(text)
        return "; ".join(self.story)

    def wait(self, seconds):
        self.now += seconds
        self.tell(f"{seconds} s pass")

    def get(self, key, loader):
        return self.cache.get(key, loader, self.ttl, **({} if self.stale is None else {"stale_seconds": self.stale}))

    def loads(self, key, meanwhile=lambda: None):
        value, calls = next(self.values), []

        def loader():
            calls.append(threading.get_ident())
            meanwhile()
            return value

        self.tell(f"get({key!r}) should load {value}")
        equal(self.get(key, loader), value, self.tell("its result"))
        self.story.pop()
        assert calls == [threading.get_ident()], self.tell("the loader did not run once, in the calling thread")
        return value

    def serves(self, key, value):
        calls = []
        equal(self.get(key, lambda: calls.append(key) or "reloaded"), value, self.tell(f"get({key!r})"))
        assert not calls, self.tell("it called its loader")

    def fails(self, key, meanwhile=lambda: None):
        error = LoaderError(next(self.values))

        def loader():
            meanwhile()
            raise error

        self.tell(f"the loader of {key!r} raises")
        try:
            self.get(key, loader)
        except LoaderError as raised:
            assert raised is error, self.tell("get raised another exception")
        else:
            raise AssertionError(self.tell("get raised nothing"))

    def counts(self, hits, misses):
        stats = self.cache.stats()
        equal((stats.get("hits"), stats.get("misses")), (hits, misses), self.tell("(hits, misses)"))
        assert all(type(number) is int for number in stats.values()), f"stats() gave {stats}, expected integers"
        return stats


class Rival(threading.Thread):
    """A get in another thread. Its loader returns "own"."""

    def __init__(self, trial, key):
        super().__init__(daemon=True)
        self.trial, self.key, self.outcome, self.has_loaded = trial, key, None, False
        let_run(self)

    def run(self):
        try:
            self.outcome = self.trial.get(self.key, self.load)
        except LoaderError:
            self.outcome = "raised"

    def load(self):
        self.has_loaded = True
        return "own"

    def gets(self, *allowed):
        self.join(PATIENCE)
        story = self.trial.tell(f"meanwhile another thread's get({self.key!r})")
        assert not self.is_alive(), f"{story} does not return"
        assert self.outcome in allowed, f"{story} returned {self.outcome!r}, expected {allowed[0]!r}"
        assert self.outcome == "own" or not self.has_loaded, f"{story} called its loader too"


def stampede(trial, count):
    rivals = []
    value = trial.loads("a", lambda: rivals.extend(Rival(trial, "a") for _ in range(count)))
    for rival in rivals:
        rival.gets(value)


def check_hit(rng):
    for _ in range(3):
        t = Trial(rng)
        value = t.loads("a")
        t.serves("a", value)
        t.wait(t.ttl - 0.25)
        t.serves("a", value)
    for value in (None, 0, "", []):
        t = Trial(rng)
        t.get("a", lambda value=value: value)
        t.tell(f"get('a') loads {value!r}")
        t.serves("a", value)
    cache = public.Cache()
    equal([cache.get("a", lambda n=n: n, 3600) for n in (1, 2)], [1, 1], "With the real clock, what two gets return")


def check_miss(rng):
    for t in (Trial(rng), Trial(rng, stale=5)):
        for key in ("a", "A", "", f"key{rng.randint(0, 99)}"):
            t.loads(key)


def check_ttl_expiry(rng):
    for late in (0, 0.25, rng.randint(1, 99)):
        t = Trial(rng)
        value = t.loads("a")
        t.wait(1)
        t.serves("a", value)
        t.wait(t.ttl - 1 + late)
        t.serves("a", t.loads("a"))
    t = Trial(rng)
    t.serves("a", t.loads("a", lambda: t.wait(t.ttl + 1)))
    cache = public.Cache()
    equal([cache.get("a", lambda n=n: n, 0) for n in (1, 2)], [1, 2], "With ttl_seconds=0, what two gets return")


def check_stale(rng):
    stale = rng.randint(2, 30)
    for late in (0.25, stale - 0.25):
        t = Trial(rng, stale)
        old = t.loads("a")
        t.wait(t.ttl + late)
        t.serves("a", t.loads("a", lambda t=t, old=old: Rival(t, "a").gets(old)))
    for late in (stale, stale + rng.randint(1, 99)):
        t = Trial(rng, stale)
        t.loads("a")
        t.wait(t.ttl + late)
        stampede(t, 1)


def check_per_key_single_flight(rng):
    t = Trial(rng)
    stampede(t, rng.randint(3, 6))
    t.wait(t.ttl + 0.25)
    stampede(t, rng.randint(3, 6))


def check_independent_keys(rng):
    t = Trial(rng)
    cached = t.loads("c")

    def meanwhile():
        Rival(t, "b").gets("own")
        Rival(t, "c").gets(cached)

    t.serves("a", t.loads("a", meanwhile))
    t.serves("b", "own")


def check_invalidate(rng):
    for t in (Trial(rng), Trial(rng, stale=30)):
        call(t.cache.invalidate, "unknown").satisfies(lambda _: True, "no error")
        t.loads("a")
        other = t.loads("b")
        t.cache.invalidate("a")
        t.tell("invalidate('a')")
        stampede(t, 1)
        t.serves("b", other)


def check_loader_exception(rng):
    t, rivals = Trial(rng, stale=5), []
    t.fails("a")
    t.serves("a", t.loads("a"))
    t.wait(t.ttl + 1)
    t.fails("a")
    t.loads("a")
    t.fails("b", lambda: rivals.extend(Rival(t, "b") for _ in range(2)))
    for rival in rivals:
        rival.gets("own", "raised")

    def wait_and_invalidate():
        rivals.append(Rival(t, "a"))
        t.tell("another thread calls invalidate('a')")
        let_run(threading.Thread(target=t.cache.invalidate, args=["a"], daemon=True))

    t.wait(t.ttl + 9)
    t.fails("a", wait_and_invalidate)
    rivals[-1].gets("own", "raised")


def check_stats(rng):
    t, hits = Trial(rng), rng.randint(2, 5)
    first = t.counts(0, 0)
    value = t.loads("a")
    t.counts(0, 1)
    for _ in range(hits):
        t.serves("a", value)
    t.counts(hits, 1)
    t.fails("b")
    t.wait(t.ttl + 1)
    t.loads("a")
    t.counts(hits, 3)
    equal(first["misses"], 0, t.tell("the misses in the dict that stats() first returned"))


def check_fake_clock(rng):
    call(public.FakeClock()).returns(0.0)
    start, steps = rng.randint(1, 99) + 0.5, [rng.randint(1, 99) / 4 for _ in range(3)]
    clock = public.FakeClock(start=start)
    for step in steps:
        clock.advance(step)
    equal([clock(), clock()], [start + sum(steps)] * 2, f"FakeClock({start}), advanced by {steps} and read twice,")


def check_cli_simulate_json(rng, tmp_path):
    ttl, hits = rng.randint(2, 60), rng.randint(3, 9)
    a, b = ({"op": "get", "key": key, "ttl_seconds": ttl} for key in "ab")
    steps = [a, b, {"op": "advance", "seconds": ttl - 1}, *[a] * hits, {"op": "invalidate", "key": "b"}, b]
    steps += [{"op": "advance", "seconds": 2}, a]
    (tmp_path / "scenario.json").write_text(json.dumps({"steps": steps}))
    done = run_cli("cachelab", "simulate", tmp_path / "scenario.json")
    equal(done.returncode, 0, f"For {steps}, the exit status")
    stats = call(json.loads, done.stdout).value
    equal((stats.get("hits"), stats.get("misses")), (hits, 4), f"For {steps}, (hits, misses)")


def check_mixed(rng):
    t, stored, hits, misses = Trial(rng, stale=rng.randint(1, 9)), {}, 0, 0
    for action in rng.choices(["get", "get", "get", "wait", "invalidate"], k=40):
        key = rng.choice("ab")
        value, deadline = stored.get(key, (None, t.now))
        if action == "wait":
            t.wait(t.ttl / 2)
        elif action == "invalidate":
            t.cache.invalidate(key)
            t.tell(f"invalidate({key!r})")
            stored.pop(key, None)
        elif t.now < deadline:
            t.serves(key, value)
            hits += 1
        else:
            stored[key] = (t.loads(key), t.now + t.ttl)
            misses += 1
    t.counts(hits, misses)
