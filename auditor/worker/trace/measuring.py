"""coverage.py, in the worker and in the Python processes that tests start."""

from __future__ import annotations

import atexit
import contextlib
import glob
import json
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NoReturn, cast

from ..process import paths
from ..process.quiet import quietly
from ..protocol.events import FileTrace, Summary
from ..protocol.orders import Setup
from .children import CONTEXT_VARIABLE, start_children_with
from .coverage_package import import_coverage
from .effects import Effects
from .gaps import GapWatch

Arc = tuple[int, int]
# The contexts that are no test; a test's context is its index.
BEFORE_TESTS, AFTER_TESTS = "before", "after"

_START_IN_CHILD = """\
import contextlib, importlib.util, json, sys
if sys.version_info >= (3, 10) and "_audit_worker" not in sys.modules:
    spec = importlib.util.spec_from_file_location("_audit_boot", {boot!a})
    boot = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(boot)
    with open({setup!a}, "rb") as setup, contextlib.suppress(Exception):  # It then counts as unmeasured.
        boot.load("trace.measuring").Measurement(json.load(setup)).report_as_child()
"""


class Measurement:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._folder = os.path.join(setup["temp"], "audit-coverage")
        self._effects: Effects | None = None
        self._parent = 0
        self.measured_children: Counter[str] = Counter()  # by context, those whose every doing is accounted for
        self._context = BEFORE_TESTS
        self._arcs: dict[str, dict[str, set[Arc]]] = defaultdict(lambda: defaultdict(set))  # by file and context
        self._files = {paths.absolute(setup, path): path for path in setup["sources"]}
        with paths.own_imports(setup), quietly():
            coverage = import_coverage(setup["coverage_package"])
            # It spells out the whole stack for a debugging aid, which takes longer than a small suite.
            vars(coverage.collector)["short_stack"] = str
            patterns = [re.sub(r"[][*?]", "?", path) for path in self._files]
            self._coverage = coverage.Coverage(data_file=None, config_file=False, branch=True, include=patterns)
            with contextlib.suppress(coverage.exceptions.ConfigError):  # Before 7.9, this core is the default.
                self._coverage.set_option("run:core", "ctrace")
            if not setup["honour_pragmas"]:
                self._coverage.clear_exclude()
            self._coverage.start()
            # Its database takes longer to store a test's arcs than most tests take to run.
            self._data = self._coverage.get_data()
            self._data.add_arcs = self._note_arcs
            self.switch(os.environ.get(CONTEXT_VARIABLE, BEFORE_TESTS))
        self.gaps = GapWatch()

    def switch(self, context: str) -> None:
        self._coverage.switch_context(context)  # This hands over the arcs so far.
        os.environ[CONTEXT_VARIABLE] = self._context = context

    def _note_arcs(self, arcs: Mapping[str, Iterable[Arc]], context: str | None = None) -> None:
        for path, found in arcs.items():
            if found:
                self._arcs[path][context or self._context].update(found)

    def follow_children(self) -> None:
        boot, setup = (
            os.path.join(os.path.dirname(os.path.dirname(__file__)), "boot.py"),
            os.path.join(self._folder, "setup"),
        )
        start_children_with(_START_IN_CHILD.format(boot=boot, setup=setup), self._folder)
        with open(setup, "w", encoding="ascii") as stream:
            json.dump(self._setup, stream)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.report_at_exit)

    def report_as_child(self) -> None:
        self._effects = Effects(self._setup)
        self._parent = os.getppid()
        self.report_at_exit()

    def report_at_exit(self) -> None:
        leave = os._exit

        def report_and_leave(status: int) -> NoReturn:
            self._report()
            leave(status)

        atexit.register(self._report)
        os._exit = report_and_leave

    def _report(self) -> None:
        # Whatever goes wrong here must not change how the child ends.
        with contextlib.suppress(Exception), quietly():
            seen = self._effects
            is_whole = seen and not (any(seen.take().values()) or seen.reached_outside or self.gaps.take())
            self.switch(self._context)
            arcs = {path: list(by_context[self._context]) for path, by_context in self._arcs.items()}
            with open(os.path.join(self._folder, f"{os.urandom(8).hex()}.json"), "w", encoding="ascii") as out:
                json.dump([self._context, arcs, self._parent if is_whole else 0], out)

    def finish(self) -> dict[str, FileTrace]:
        """For each file: the contexts that ran each line, and coverage.py's summary."""
        with paths.own_imports(self._setup), quietly():
            self.switch(self._context)
            self._coverage.stop()
            for name in glob.glob("*.json", root_dir=self._folder):
                with contextlib.suppress(ValueError), open(os.path.join(self._folder, name), "rb") as stream:
                    context, arcs, parent = json.load(stream)
                    self.measured_children[context] += parent == os.getpid()
                    self._note_arcs({path: list(map(tuple, found)) for path, found in arcs.items()}, context)
            del self._data.add_arcs
            self._data.add_arcs({path: set().union(*found.values()) for path, found in self._arcs.items()})
            summaries = {os.path.abspath(path): summary for path, summary in self._summaries().items()}
        return {relative: _by_line(self._arcs[path], summaries.get(path)) for path, relative in self._files.items()}

    def _summaries(self) -> dict[str, Summary]:
        report = os.path.join(self._folder, "report")
        os.makedirs(self._folder, exist_ok=True)
        os.chdir(self._setup["root"])
        try:
            self._coverage.json_report(list(self._files), outfile=report, ignore_errors=True)
        except sys.modules["coverage"].exceptions.NoDataError:
            return {}
        with open(report, "rb") as stream:
            files = json.load(stream)["files"]
        return {
            path: cast(Summary, {key: files[path].get(key, []) for key in Summary.__annotations__}) for path in files
        }


def _by_line(arcs: dict[str, set[Arc]], summary: Summary | None) -> FileTrace:
    contexts: dict[int, list[str]] = defaultdict(list)
    for context, found in arcs.items():
        for line in set(chain.from_iterable(found)):
            if line > 0:
                contexts[line].append(context)
    return {
        "tests": {str(line): f"{sum(1 << int(c) for c in found if c.isdigit()):x}" for line, found in contexts.items()},
        "before": [line for line, found in contexts.items() if BEFORE_TESTS in found],
        "after": [line for line, found in contexts.items() if AFTER_TESTS in found],
        "summary": summary,
    }
