"""Sources are made from their age, so the expected answer needs no parsing. The years lie on both sides of today."""

import copy
import itertools
from datetime import UTC, datetime, timedelta, timezone

import corroborate
from audit_checks import call, equal

TYPES = ("dns", "registry", "archive", "scan")
UNVERIFIED = ("unverified", "low", "")


def word(rng):
    return "".join(rng.choices("ghjklpqvwxz", k=4))


def without(mapping, key):
    return {name: value for name, value in mapping.items() if name != key}


def answers(request, verdict, confidence, ids):
    given = copy.deepcopy(request)
    expected = {"verdict": verdict, "confidence": confidence, "sources": list(ids)}
    equal(call(corroborate.assess, given).value, expected, f"assess({request!r})")
    equal(given == request, True, "whether the request is unchanged")


class Scene:
    def __init__(self, rng, window=None):
        self.now = datetime(rng.randint(1990, 2090), 6, 1, tzinfo=UTC) + timedelta(seconds=rng.randint(0, 10**7))
        self.claim = word(rng)
        self.window = rng.randint(100, 900) if window is None else window

    def source(self, name, age=10, hours=0, **changes):
        seen = (self.now - timedelta(seconds=age)).astimezone(timezone(timedelta(hours=hours)))
        usual = {"id": name, "origin": f"o-{name}", "type": "dns", "value": self.claim, "observed_at": seen.isoformat()}
        return usual | changes

    def denial(self, name, **changes):
        return self.source(name, **{"value": "other", "authoritative": True} | changes)

    def request(self, sources):
        as_of = self.now.isoformat().replace("+00:00", "Z")
        return {"claim": self.claim, "as_of": as_of, "max_age_seconds": self.window, "sources": list(sources)}

    def gives(self, sources, verdict, confidence, ids):
        answers(self.request(sources), verdict, confidence, ids)


def check_envelope(rng):
    scene = Scene(rng)
    good = scene.request([scene.denial("a")])
    values = {
        "claim": [None, 7, [word(rng)]],
        "as_of": [None, 1700000000, word(rng), "2024-05-01T12:00:00", "2024-13-01T12:00:00Z"],
        "max_age_seconds": [None, "60", True, False, -1, -0.5],
        "sources": [None, {}, word(rng)],
    }
    wrong = [None, word(rng), [], *(without(good, key) for key in good)]
    for request in wrong + [good | {key: value} for key in values for value in values[key]]:
        answers(request, "invalid", "low", "")
    for changes in ({}, {"claim": ""}, {"max_age_seconds": 0}, {"max_age_seconds": 0.5}, {word(rng): None}):
        answers(scene.request([]) | changes, *UNVERIFIED)


def check_invalid_sources(rng):
    scene = Scene(rng)
    pair = [scene.source("a"), scene.source("b")]
    for source in (scene.source("c"), scene.denial("c")):
        keys = ["id", "origin", "value", "observed_at", "type"]
        wrong = [None, word(rng), *(without(source, key) for key in keys)]
        wrong += [source | {key: rng.choice([None, 5])} for key in keys]
        wrong += [source | {"type": value} for value in (word(rng), "DNS", "", [])]
        wrong += [source | {"observed_at": text} for text in (word(rng), source["observed_at"][:19])]
        for each in wrong:
            scene.gives([each, *pair], "corroborated", "medium", "ab")
    scene.gives([scene.source("", origin="", extra=1), *pair], "corroborated", "medium", ["", "a", "b"])


def check_freshness(rng):
    for window in (0, rng.randint(2, 900), rng.randint(2, 900) + 0.5, 86400 * 3):
        scene = Scene(rng, window)
        for age in (0, window, window + 0.25, window + 1, -1, -0.25, 86400 * 4):
            expected = ("corroborated", "medium", "ab") if 0 <= age <= window else UNVERIFIED
            scene.gives([scene.source("a", age=0), scene.source("b", age=age)], *expected)


def check_offsets(rng):
    for hours in (rng.randint(1, 12), -rng.randint(1, 11), 5.5):
        scene = Scene(rng)
        scene.gives([scene.source("a"), scene.source("b", hours=hours)], "corroborated", "medium", "ab")
        scene.gives([scene.source("a"), scene.source("b", hours=hours, age=hours * 3600 + 10)], *UNVERIFIED)
        as_of = scene.now.astimezone(timezone(timedelta(hours=hours))).isoformat()
        answers(scene.request(map(scene.source, "ab")) | {"as_of": as_of}, "corroborated", "medium", "ab")


def check_contradiction(rng):
    scene = Scene(rng)
    for value in (word(rng) + "!", scene.claim.upper(), "x" + scene.claim, scene.claim[:-1], ""):
        scene.gives([scene.denial("c", value=value)], "contradicted", "low", "c")
    harmless = [scene.denial("c", authoritative=value) for value in (False, None, 1, "true")]
    harmless += [scene.source("c", value="other"), scene.denial("c", age=5000), scene.denial("c", age=-5000)]
    for source in [*harmless, scene.denial("c", value=scene.claim)]:
        scene.gives([source], *UNVERIFIED)
    denials = [scene.denial("a", origin="o"), scene.denial("b", origin="o"), scene.source("c", value="other")]
    scene.gives(denials, "contradicted", "low", "ab")


def check_precedence(rng):
    scene = Scene(rng)
    for sources in itertools.permutations([scene.source("a"), scene.source("b", type="scan"), scene.denial("c")]):
        scene.gives(sources, "contradicted", "low", "c")


def check_support(rng):
    scene = Scene(rng)
    scene.gives([scene.source("a")], *UNVERIFIED)
    for ids in ("ab", "abc", "abcde"):
        scene.gives(map(scene.source, ids), "corroborated", "medium", ids)
    for value in (scene.claim.upper(), word(rng) + scene.claim, scene.claim + word(rng), ""):
        scene.gives([scene.source("a"), scene.source("b", value=value)], *UNVERIFIED)


def check_origins(rng):
    scene, origin = Scene(rng), word(rng)
    scene.gives(
        [scene.source(name, origin=origin, type=kind) for name, kind in zip("abcd", TYPES, strict=True)], *UNVERIFIED
    )
    sources = [scene.source("s10", origin=origin), scene.source("s9", origin=origin), scene.source("t")]
    for ordered in itertools.permutations(sources[:2]):
        scene.gives([*ordered, sources[2]], "corroborated", "medium", ["s10", "t"])
    for changes in ({"age": 5000}, {"value": "other"}):
        sources = [scene.source("a", origin=origin, **changes), scene.source("b", origin=origin), scene.source("c")]
        scene.gives(sources, "corroborated", "medium", "bc")


def check_confidence(rng):
    scene = Scene(rng)
    for first, second in itertools.combinations_with_replacement(TYPES, 2):
        sources = [scene.source("a", type=first), scene.source("b", type=second)]
        scene.gives(sources, "corroborated", "medium" if first == second else "high", "ab")
    pair = [scene.source("a"), scene.source("b")]
    scene.gives([*pair, scene.source("c", type="scan")], "corroborated", "high", "abc")
    for changes in ({"origin": "o-a"}, {"value": "other"}):
        scene.gives([*pair, scene.source("c", type="scan", **changes)], "corroborated", "medium", "ab")


def check_sorted_ids(rng):
    scene, ids = Scene(rng), ["Z", "s10", "s9"]
    for given in itertools.permutations(ids):
        origins = rng.sample("xyz", 3)
        for make, *answer in ((scene.source, "corroborated", "medium"), (scene.denial, "contradicted", "low")):
            scene.gives([make(name, origin=o) for name, o in zip(given, origins, strict=True)], *answer, ids)


def check_mixed(rng):
    for number in range(40):
        scene = Scene(rng)
        # Each row: id, origin, type, whether it is fresh, whether it agrees, whether it is authoritative.
        rows = [
            (name, rng.choice("xyz"), rng.choice(TYPES[:2]), *(rng.random() < odds for odds in (0.8, 0.8, 0.4)))
            for name in rng.sample("abcdefg", 2 + number // 10)
        ]
        sources = [
            scene.source(n, 5 if fresh else 5000, origin=o, type=t, authoritative=a)
            | ({} if agrees else {"value": "?"})
            for n, o, t, fresh, agrees, a in rows
        ]
        against = sorted(row[0] for row in rows if row[3:] == (True, False, True))
        backing = [row for row in rows if row[3] and row[4]]
        chosen = sorted(row for row in backing if not any(other[1] == row[1] and other < row for other in backing))
        if against:
            scene.gives(sources, "contradicted", "low", against)
        elif chosen[1:]:
            confidence = "medium" if all(row[2] == chosen[0][2] for row in chosen) else "high"
            scene.gives(sources, "corroborated", confidence, [row[0] for row in chosen])
        else:
            scene.gives(sources, *UNVERIFIED)
