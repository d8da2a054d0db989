"""Reviews one change to the production infrastructure."""

import re

SHAPE = {
    "workspace": str,
    "state": {"backend": str, "locked": bool},
    "provider_version": str,
    "approved": bool,
    "resource": {"type": str, "action": str, "labels": dict, "secret": str | None, "force_destroy": bool},
}
LABELS = {"owner": "platform", "env": "prod", "cost_centre": "cc-42"}
PINNED = re.compile(r"(= ?)?[0-9]+(\.[0-9]+){2}|~> ?[0-9]+(\.[0-9]+){1,2}")
SCHEME = "secret://"
STATEFUL = {"bucket", "database", "disk"}


def review(change: object) -> str:
    """Return the code of the first rule that the change breaks, or "APPROVE"."""
    if not _has_shape(change, SHAPE) or not _is_sensible(change["resource"]):
        return "INVALID_CHANGE"
    state, resource = change["state"], change["resource"]
    rules = {
        "WRONG_WORKSPACE": change["workspace"] != "prod",
        "UNSAFE_STATE": state["backend"] not in {"s3", "gcs", "azurerm"} or not state["locked"],
        "UNPINNED_PROVIDER": not PINNED.fullmatch(change["provider_version"]),
        "MISSING_LABELS": any(resource["labels"].get(name) != value for name, value in LABELS.items()),
        "PLAINTEXT_SECRET": resource["secret"] is not None and not _is_reference(resource["secret"]),
        "DELETE_NOT_APPROVED": _deletes_data(resource) and not change["approved"],
        "FORCE_DESTROY": resource["type"] == "bucket" and resource["force_destroy"],
    }
    return next((code for code, is_broken in rules.items() if is_broken), "APPROVE")


def _has_shape(value: object, shape: object) -> bool:
    if not isinstance(shape, dict):
        return isinstance(value, shape)
    return isinstance(value, dict) and all(key in value and _has_shape(value[key], shape[key]) for key in shape)


def _is_sensible(resource: dict) -> bool:
    has_text_labels = all(isinstance(value, str) for value in resource["labels"].values())
    return has_text_labels and resource["action"] in {"create", "update", "delete"}


def _is_reference(secret: str) -> bool:
    return secret.startswith(SCHEME) and len(secret) > len(SCHEME)


def _deletes_data(resource: dict) -> bool:
    return resource["action"] == "delete" and resource["type"] in STATEFUL
