"""Precedence of Semantic Versioning 2.0 versions."""


def compare(a: str, b: str) -> int:
    """Return -1, 0 or 1 as a is lower than, level with or higher than b."""
    numbers_a, pre_a, build_a = _parse(a)
    numbers_b, pre_b, build_b = _parse(b)
    if numbers_a != numbers_b:
        return _order(numbers_a, numbers_b)
    for left, right in zip(pre_a, pre_b, strict=False):
        if left != right:
            return _order(left, right)
    return _order(build_a, build_b)


def _parse(version: str) -> tuple[list[int], list[str], str]:
    rest, _, build = version.partition("+")
    core, _, pre = rest.partition("-")
    return [int(part) for part in core.split(".")], pre.split(".") if pre else [], build


def _order(left, right) -> int:
    return (left > right) - (left < right)
