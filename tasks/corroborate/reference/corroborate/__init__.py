"""Weighs the sources for a claim. All times come from the request."""

from datetime import datetime

TYPES = ["dns", "registry", "archive", "scan"]


def assess(request: object) -> dict:
    """Return the verdict, the confidence and the ids of the sources that justify them."""
    if not _is_valid(request):
        return _answer("invalid", "low", [])
    usable = [source for source in request["sources"] if _counts(source) and _is_fresh(source, request)]
    fresh = sorted(usable, key=lambda source: source["id"])
    against = [each for each in fresh if each["value"] != request["claim"] and each.get("authoritative") is True]
    if against:
        return _answer("contradicted", "low", against)
    by_origin = {}
    for source in fresh:
        if source["value"] == request["claim"]:
            by_origin.setdefault(source["origin"], source)
    chosen = list(by_origin.values())
    if len(chosen) < 2:
        return _answer("unverified", "low", [])
    types = {source["type"] for source in chosen}
    return _answer("corroborated", "high" if len(types) > 1 else "medium", chosen)


def _answer(verdict: str, confidence: str, sources: list[dict]) -> dict:
    return {"verdict": verdict, "confidence": confidence, "sources": [source["id"] for source in sources]}


def _is_valid(request: object) -> bool:
    return (
        isinstance(request, dict)
        and isinstance(request.get("claim"), str)
        and _is_timestamp(request.get("as_of"))
        and type(request.get("max_age_seconds")) in {int, float}
        and request["max_age_seconds"] >= 0
        and isinstance(request.get("sources"), list)
    )


def _counts(source: object) -> bool:
    return (
        isinstance(source, dict)
        and all(isinstance(source.get(key), str) for key in ["id", "origin", "value"])
        and _is_timestamp(source.get("observed_at"))
        and source.get("type") in TYPES
    )


def _is_timestamp(value: object) -> bool:
    try:
        return datetime.fromisoformat(value).tzinfo is not None
    except (TypeError, ValueError):
        return False


def _is_fresh(source: dict, request: dict) -> bool:
    age = datetime.fromisoformat(request["as_of"]) - datetime.fromisoformat(source["observed_at"])
    return 0 <= age.total_seconds() <= request["max_age_seconds"]
