"""Collecting only the tests that are wanted, since collection is most of the cost of an import-time mutant."""

from __future__ import annotations

import re
from collections.abc import Iterable

import pytest

# A line at module level that does more than define or import a name.
_ACTION = re.compile(rb"^(?!(?:def|async|class|import|from) |if __name__ ==|\w+ *(?::.*)?= )[A-Za-z_]", re.MULTILINE)


class Narrowing:
    def __init__(self, groups: Iterable[str]) -> None:
        self._wanted: set[str] = set()
        for group in groups:
            parts = group.split("::")
            self._wanted.update("::".join(parts[:count]) for count in range(1, len(parts) + 1))

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        if not isinstance(collector, pytest.File) or collector.nodeid in self._wanted:
            return None
        if isinstance(collector, pytest.Module) and _ACTION.search(collector.path.read_bytes()):
            try:
                collector.obj  # noqa: B018 - Importing this file may change what the wanted tests see.
            except BaseException:
                return None  # pytest will meet this too, and report it properly.
        return pytest.CollectReport(collector.nodeid, "passed", None, [])

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str) -> list[pytest.Item] | None:
        return None if f"{collector.nodeid}::{name}" in self._wanted else []
