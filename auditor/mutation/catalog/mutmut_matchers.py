"""The little of `libcst.matchers` that mutmut's operators use. The real one takes as long to import as libcst."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import libcst as cst


class Matcher:
    def __init__(self, kinds: tuple[type, ...], fields: dict[str, Any]) -> None:
        self.kinds = kinds
        self.fields = fields

    def __or__(self, other: Matcher) -> Matcher:
        if self.fields or other.fields:
            return NotImplemented
        return Matcher(self.kinds + other.kinds, {})


def _matcher_for(kind: type) -> Callable[..., Matcher]:
    return lambda **fields: Matcher((kind,), fields)


def Name(value: str) -> Matcher:
    return Matcher((cst.Name,), {"value": value})


def DoNotCare() -> Matcher:
    return Matcher((object,), {})


Attribute = _matcher_for(cst.Attribute)
AugAssign = _matcher_for(cst.AugAssign)
BinaryOperation = _matcher_for(cst.BinaryOperation)
BooleanOperation = _matcher_for(cst.BooleanOperation)
ComparisonTarget = _matcher_for(cst.ComparisonTarget)
Lambda = _matcher_for(cst.Lambda)
UnaryOperation = _matcher_for(cst.UnaryOperation)


def matches(node: object, matcher: object) -> bool:
    if not isinstance(matcher, Matcher):
        return node == matcher
    return isinstance(node, matcher.kinds) and all(
        matches(getattr(node, name), wanted) for name, wanted in matcher.fields.items()
    )
