"""Each run is built clean and then given known faults, so the expected answer comes from how it was made."""

import copy
import itertools

import releasegate
from audit_checks import call, equal

SCOPES = {"contents": "read", "packages": "write"}
MAIN = "refs/heads/main"


def word(rng):
    return "".join(rng.choices("ghjklpqvwxz", k=5))


def sha(rng, length=40):
    return "".join(rng.choices("0123456789abcdef", k=length))


def clean(rng):
    return {
        "target": rng.choice(["production", "preview"]),
        "event": "push",
        "ref": MAIN,
        "approved": True,
        "trigger": "push",
        "permissions": dict(SCOPES),
        "tests_passed": True,
        "matrix_complete": True,
        "fail_fast": False,
        "actions": [f"actions/{word(rng)}@{sha(rng)}"],
        "multi_stage": True,
        "user": word(rng),
        "secret_mode": "mount",
        "critical_vulnerabilities": 0,
        "digest_pinned": True,
    }


def gives(rng, codes, **changes):
    run = clean(rng) | changes
    given = copy.deepcopy(run)
    expected = {"decision": "block" if codes else "promote", "violations": codes}
    equal(call(releasegate.evaluate, given).value, expected, f"evaluate({run})")
    equal(given == run, True, "whether the run is unchanged")


def faults(rng):
    """One way to break each rule of a production run, in the order of the brief."""
    return {
        "PERMISSIONS": {"permissions": {"contents": "write", "packages": "write"}},
        "UNSAFE_TRIGGER": {"trigger": "pull_request_target"},
        "TESTS_INCOMPLETE": {"tests_passed": False},
        "UNPINNED_ACTION": {"actions": [f"{word(rng)}/{word(rng)}@v2"]},
        "SINGLE_STAGE": {"multi_stage": False},
        "ROOT_USER": {"user": "root"},
        "SECRET_IN_IMAGE": {"secret_mode": "arg"},
        "CRITICAL_VULNERABILITY": {"critical_vulnerabilities": rng.randint(3, 40)},
        "UNPINNED_BASE": {"digest_pinned": False},
        "WRONG_SOURCE": {"ref": f"refs/heads/{word(rng)}"},
        "APPROVAL_MISSING": {"approved": False},
    }


def gives_all(rng, codes):
    known = faults(rng)
    gives(rng, list(codes), target="production", **{key: value for c in codes for key, value in known[c].items()})


def check_permissions(rng):
    gives(rng, [], permissions=dict(reversed(SCOPES.items())))
    wrong = [{}, {"contents": "write", "packages": "read"}]
    wrong += [SCOPES | {word(rng): level} for level in ("read", "write", "none")]
    for scope, level in SCOPES.items():
        wrong += [{scope: level}, {scope: level, word(rng): "read"}, SCOPES | {scope: level.upper()}]
        wrong += [SCOPES | {scope: other} for other in ("read", "write", "none") if other != level]
    for permissions in wrong:
        gives(rng, ["PERMISSIONS"], permissions=permissions)


def check_trigger(rng):
    unsafe = "pull_request_target"
    gives(rng, ["UNSAFE_TRIGGER"], trigger=unsafe, target="production")
    for event in ("push", "pull_request", unsafe):
        gives(rng, ["UNSAFE_TRIGGER"], trigger=unsafe, event=event, target="preview")
        for trigger in ("push", "pull_request", unsafe + word(rng), word(rng) + unsafe, unsafe.upper()):
            gives(rng, [], trigger=trigger, event=event, target="preview")


def check_tests(rng):
    for flags in itertools.product([True, False], repeat=3):
        codes = [] if flags == (True, True, False) else ["TESTS_INCOMPLETE"]
        gives(rng, codes, tests_passed=flags[0], matrix_complete=flags[1], fail_fast=flags[2])


def check_pinning(rng):
    gives(rng, [], actions=[])
    for _ in range(2):
        name, good = f"{word(rng)}/{word(rng)}", f"{word(rng)}/{word(rng)}@{sha(rng)}"
        gives(rng, [], actions=[good, f"{name}@{sha(rng)}"])
        short = sha(rng, 39)
        for version in ("v4", "main", sha(rng, 7), short, sha(rng, 41), short + "g", short + "A", "v" + sha(rng)):
            gives(rng, ["UNPINNED_ACTION"], actions=[f"{name}@{version}"])
        for actions in itertools.permutations([good, f"{name}@v1"]):
            gives(rng, ["UNPINNED_ACTION"], actions=list(actions))
        gives(rng, ["UNPINNED_ACTION"], actions=[f"{name}@v1", f"{word(rng)}/{word(rng)}@v2"])


def check_first_party(rng):
    for version in ("v4", "main", word(rng)):
        gives(rng, [], actions=[f"actions/{word(rng)}@{version}"])
    for name in (f"{word(rng)}-actions/x", f"actions-{word(rng)}/x", f"{word(rng)}/actions", "Actions/x", "action/x"):
        gives(rng, ["UNPINNED_ACTION"], actions=[f"{name}@v4"])


def check_image(rng):
    gives(rng, ["SINGLE_STAGE"], multi_stage=False)
    gives(rng, ["UNPINNED_BASE"], digest_pinned=False)
    for user in ("root", "0", ""):
        gives(rng, ["ROOT_USER"], user=user)
    for user in ("nonroot", "rootless", "Root", str(rng.randint(1, 99) * 100)):
        gives(rng, [], user=user)
    gives(rng, [], secret_mode="none")
    for mode in ("arg", "env", "copy", "", "Mount", "unmount", word(rng)):
        gives(rng, ["SECRET_IN_IMAGE"], secret_mode=mode)


def check_vulnerabilities(rng):
    gives(rng, [], critical_vulnerabilities=0)
    for count in (1, 2, rng.randint(3, 500)):
        gives(rng, ["CRITICAL_VULNERABILITY"], critical_vulnerabilities=count)


def check_production_source(rng):
    refs = [MAIN, "main", "refs/tags/main", "refs/heads/Main", f"refs/heads/{word(rng)}/main", MAIN + word(rng)]
    for event, ref in itertools.product(["push", word(rng)], refs):
        codes = [] if (event, ref) == ("push", MAIN) else ["WRONG_SOURCE"]
        gives(rng, codes, target="production", event=event, ref=ref)
        gives(rng, [], target="preview", event=event, ref=ref)
    gives(rng, [], target="production", trigger=word(rng))


def check_approval(rng):
    for _ in range(2):
        gives(rng, ["APPROVAL_MISSING"], target="production", approved=False)
        gives(rng, [], target="preview", approved=False)


def check_collects(rng):
    codes = list(faults(rng))
    for pair in itertools.pairwise(codes):
        gives_all(rng, pair)
    gives_all(rng, codes)


def check_mixed(rng):
    for number in range(30):
        gives_all(rng, [code for code in faults(rng) if rng.random() < number / 40])
