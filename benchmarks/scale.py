"""A generated project at two sizes, the second ten times the first: `python -m benchmarks.scale`

Exits with 1 where the time grows more than 12 times, or a process passes 600 MB.
"""

from __future__ import annotations

import random
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks import contenders, libraries
from benchmarks.contenders import Showing

_MODULES = (7, 70)
_FUNCTIONS_EACH = 8
_MOST_GROWTH = 12
_MOST_MEGABYTES = 600

_FUNCTION = """
def fee_{n}(amounts, limit):
    if not amounts or limit < {floor}:
        return 0
    total = 0
    for amount in sorted(amounts)[:limit]:
        total += amount * {factor} if amount >= {floor} else amount - 1
    return min(total, {cap})
"""
_TEST = """
@pytest.mark.parametrize("amounts, limit, expected", {cases})
def test_fee_{n}(amounts, limit, expected):
    assert fees.fee_{n}(amounts, limit) == expected
"""


def generate(root: Path, modules: int) -> None:
    chance = random.Random(0)
    for folder in ("shop", "tests"):
        (root / folder).mkdir(parents=True)
        (root / folder / "__init__.py").touch()
    for module in range(modules):
        source, tests = "", f"import pytest\n\nfrom shop import fees_{module} as fees\n"
        for n in range(_FUNCTIONS_EACH):
            text = _FUNCTION.format(n=n, floor=chance.randint(2, 4), factor=chance.randint(2, 9), cap=90 + n)
            names: dict[str, Any] = {}
            exec(text, names)
            inputs = [(chance.sample(range(12), size), chance.randint(1, 6)) for size in (0, 2, 4, 6)]
            cases = [(*given, names[f"fee_{n}"](*given)) for given in inputs]
            source, tests = f"{source}\n{text}", f"{tests}\n{_TEST.format(n=n, cases=cases)}"
        (root / "shop" / f"fees_{module}.py").write_text(source)
        (root / "tests" / f"test_fees_{module}.py").write_text(tests)


def run(modules: int) -> Showing:
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch, "work"), modules)
        showing = contenders.audit(libraries.Library("", "shop"), Path(scratch, "work"), libraries.python())
    print(f"{len(showing.claims):,} mutants: {showing.measured.seconds:.1f} s, {showing.measured.megabytes:.0f} MB")
    return showing


def main() -> int:
    small, large = (run(modules).measured for modules in _MODULES)
    print(f"The time grows {large.seconds / small.seconds:.1f} times (limit {_MOST_GROWTH}).")
    return int(large.seconds > _MOST_GROWTH * small.seconds or large.megabytes > _MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
