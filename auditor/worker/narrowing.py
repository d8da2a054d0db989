"""Collecting only the tests that are wanted, since collection is most of the cost of an import-time mutant."""

from __future__ import annotations

import re
import unittest
from collections.abc import Iterable
from pathlib import Path

import pytest

# A line at module level that does more than define or import a name.
_ACTION = re.compile(rb"^(?!(?:def|async|class|import|from) |if __name__ ==|\w+ *(?::.*)?= )[A-Za-z_]", re.MULTILINE)
_TEST_SUFFIXES = (".py", ".rst", ".md", ".txt")


def acts_at_import(path: Path) -> bool:
    return bool(_ACTION.search(path.read_bytes()))


class Narrowing:
    def __init__(self, groups: Iterable[str], only_names: Iterable[str] = ()) -> None:
        """`only_names` are those of all the files and folders that matter, where the caller knows them."""
        self._only_names = set(only_names)
        self._wanted: set[str] = set()
        self._wanted_names = {"__init__.py"}
        for group in groups:
            parts = group.split("::")
            self._wanted_names.add(parts[0].rpartition("/")[2])
            self._wanted.update("::".join(parts[:count]) for count in range(1, len(parts) + 1))

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Spares pytest making a collector for each file that the next hook would leave empty."""
        if self._only_names:
            return None if collection_path.name in self._only_names else True
        if collection_path.suffix not in _TEST_SUFFIXES or collection_path.name in self._wanted_names:
            return None
        if not collection_path.is_file():
            return None
        return None if collection_path.suffix == ".py" and acts_at_import(collection_path) else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        if not isinstance(collector, pytest.File) or collector.nodeid in self._wanted:
            return None
        if isinstance(collector, pytest.Module) and acts_at_import(collector.path):
            try:
                collector.obj  # noqa: B018 - Importing this file may change what the wanted tests see.
            except BaseException as error:
                is_fatal = isinstance(error, Exception) and not isinstance(error, unittest.SkipTest)
                if is_fatal and not collector.config.getoption("doctest_ignore_import_errors", False):
                    return pytest.CollectReport(collector.nodeid, "failed", repr(error), [])
                return None  # pytest will meet this too, and knows what it means.
        return pytest.CollectReport(collector.nodeid, "passed", None, [])

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str) -> list[pytest.Item] | None:
        return None if f"{collector.nodeid}::{name}" in self._wanted else []
