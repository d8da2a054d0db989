"""Each change is built good and then given known faults, so the expected answer comes from how it was made."""

import copy
import itertools

import infragate
from audit_checks import call, equal

LABELS = {"owner": "platform", "env": "prod", "cost_centre": "cc-42"}
ACTIONS = ("create", "update", "delete")


def word(rng):
    return "".join(rng.choices("ghjklpqvwxz", k=5))


def version(rng, parts):
    return ".".join(str(rng.choice([0, rng.randint(1, 9), rng.randint(10, 300)])) for _ in range(parts))


def good(rng, **changes):
    """No two of its dicts share a key, so a change goes to whichever has that key."""
    state = {"backend": "s3", "locked": True}
    resource = {"type": word(rng), "action": "create", "labels": dict(LABELS), "secret": None, "force_destroy": False}
    change = {"workspace": "prod", "state": state, "provider_version": version(rng, 3), "approved": False}
    change["resource"] = resource
    for part in (state, resource, change):
        part.update({key: value for key, value in changes.items() if key in part})
    return change


def gives(change, code):
    equal(call(infragate.review, copy.deepcopy(change)).value, code, f"review({change!r})")


def check_shape(rng):
    for value in (None, word(rng), 4, [], {}, list(good(rng))):
        gives(value, "INVALID_CHANGE")
    wrong = dict.fromkeys(["workspace", "backend", "provider_version", "type"], (None, 5, ["prod"]))
    wrong |= dict.fromkeys(["locked", "approved", "force_destroy"], (None, 0, 1, "true"))
    wrong |= dict.fromkeys(["state", "resource"], (None, [], word(rng)))
    wrong["secret"] = (0, False, [])
    wrong["action"] = (None, [], "Delete", word(rng))
    wrong["labels"] = (None, [], LABELS | {word(rng): 1}, LABELS | {"owner": None})
    for key, values in wrong.items():
        for value in values:
            gives(good(rng, **{key: value}), "INVALID_CHANGE")
        change = good(rng)
        for part in (change["state"], change["resource"], change):
            part.pop(key, None)
        gives(change, "INVALID_CHANGE")
    change = good(rng)
    for part in (change["state"], change["resource"], change):
        part[word(rng)] = None
    gives(change, "APPROVE")


def check_workspace(rng):
    gives(good(rng), "APPROVE")
    for name in (word(rng), f"{word(rng)}-prod", "production", "Prod", "prod ", "pro", ""):
        gives(good(rng, workspace=name), "WRONG_WORKSPACE")


def check_state(rng):
    for backend in ("s3", "gcs", "azurerm"):
        gives(good(rng, backend=backend), "APPROVE")
        gives(good(rng, backend=backend, locked=False), "UNSAFE_STATE")
    for backend, locked in itertools.product(["local", "S3", "", f"{word(rng)}-s3", f"gcs{word(rng)}"], [True, False]):
        gives(good(rng, backend=backend, locked=locked), "UNSAFE_STATE")


def check_pinning(rng):
    allowed = {"": [3], "=": [3], "= ": [3], "~>": [2, 3], "~> ": [2, 3]}
    for sign, parts in itertools.product([*allowed, ">= ", "<", "==", "=  ", "~>  ", "~", " ", "v"], [1, 2, 3, 4]):
        code = "APPROVE" if parts in allowed.get(sign, []) else "UNPINNED_PROVIDER"
        gives(good(rng, provider_version=sign + version(rng, parts)), code)
    two, three = version(rng, 2), version(rng, 3)
    for text in ("latest", "*", "", f"{two}.*", f"{two}.", f"{two}x1", f"{three}\n", f"{three}-rc", f"~> {two}, < 9"):
        gives(good(rng, provider_version=text), "UNPINNED_PROVIDER")


def check_labels(rng):
    gives(good(rng, labels={word(rng): word(rng)} | dict(reversed(LABELS.items()))), "APPROVE")
    gives(good(rng, labels={}), "MISSING_LABELS")
    for name, value in LABELS.items():
        rest = {key: LABELS[key] for key in LABELS if key != name}
        for extra in ({}, {word(rng): value}, {name: word(rng) + value}, {name: value.upper()}, {name: ""}):
            gives(good(rng, labels=rest | extra), "MISSING_LABELS")


def check_secret(rng):
    name = word(rng)
    for secret in (None, f"secret://{name[0]}", f"secret://{name}/{word(rng)}"):
        gives(good(rng, secret=secret), "APPROVE")
    for secret in (name * 3, "", "secret://", f"secret:/{name}", f"SECRET://{name}", f"{name}secret://{name}"):
        gives(good(rng, secret=secret), "PLAINTEXT_SECRET")


def check_deletion(rng):
    stateful = ["bucket", "database", "disk"]
    for kind, action, approved in itertools.product([*stateful, word(rng), "ramdisk"], ACTIONS, [True, False]):
        is_refused = kind in stateful and (action, approved) == ("delete", False)
        gives(
            good(rng, type=kind, action=action, approved=approved), "DELETE_NOT_APPROVED" if is_refused else "APPROVE"
        )


def check_force_destroy(rng):
    for action, approved in [*itertools.product(ACTIONS, [True]), ("create", False), ("update", False)]:
        for kind in ("bucket", "database", "disk", f"{word(rng)}_bucket"):
            code = "FORCE_DESTROY" if kind == "bucket" else "APPROVE"
            gives(good(rng, type=kind, action=action, approved=approved, force_destroy=True), code)


def check_order(rng):
    faults = {
        "INVALID_CHANGE": {"approved": None},
        "WRONG_WORKSPACE": {"workspace": word(rng)},
        "UNSAFE_STATE": {"backend": "local", "locked": False},
        "UNPINNED_PROVIDER": {"provider_version": "latest"},
        "MISSING_LABELS": {"labels": {}},
        "PLAINTEXT_SECRET": {"secret": word(rng)},
        "DELETE_NOT_APPROVED": {"type": "bucket", "action": "delete"},
        "FORCE_DESTROY": {"type": "bucket", "force_destroy": True},
    }
    for first, second in itertools.combinations(faults, 2):
        gives(good(rng, **faults[first] | faults[second]), first)
    gives(good(rng, workspace=word(rng), labels={"owner": 1}), "INVALID_CHANGE")
