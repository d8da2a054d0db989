"""Decides whether a CI run may promote its container image."""

import re

SCOPES = {"contents": "read", "packages": "write"}
COMMIT = re.compile(r"[0-9a-f]{40}")


def evaluate(run: dict) -> dict:
    """Return the decision, and the code of every rule that the run breaks."""
    is_production = run["target"] == "production"
    is_from_main = run["event"] == "push" and run["ref"] == "refs/heads/main"
    rules = {
        "PERMISSIONS": run["permissions"] != SCOPES,
        "UNSAFE_TRIGGER": run["trigger"] == "pull_request_target",
        "TESTS_INCOMPLETE": not run["tests_passed"] or not run["matrix_complete"] or run["fail_fast"],
        "UNPINNED_ACTION": not all(_is_trusted(action) for action in run["actions"]),
        "SINGLE_STAGE": not run["multi_stage"],
        "ROOT_USER": run["user"] in {"root", "0", ""},
        "SECRET_IN_IMAGE": run["secret_mode"] not in {"none", "mount"},
        "CRITICAL_VULNERABILITY": run["critical_vulnerabilities"] > 0,
        "UNPINNED_BASE": not run["digest_pinned"],
        "WRONG_SOURCE": is_production and not is_from_main,
        "APPROVAL_MISSING": is_production and not run["approved"],
    }
    violations = [code for code, is_broken in rules.items() if is_broken]
    return {"decision": "block" if violations else "promote", "violations": violations}


def _is_trusted(action: str) -> bool:
    owner, _, rest = action.partition("/")
    _, _, version = rest.partition("@")
    return owner == "actions" or bool(COMMIT.fullmatch(version))
