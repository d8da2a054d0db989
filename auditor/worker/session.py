"""Driving pytest through one job: parking on the way, choosing the tests, and stopping at the first failure."""

from __future__ import annotations

import functools
import importlib
import os
import random
import sys
import threading
import traceback
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any, NoReturn

import pytest

from . import forking, head_start, identity, internals, paths, swapping, warming
from .callers import CallerWatch
from .calls import CallRecord
from .describing import Describer
from .events import Events
from .lean import LeanRunner
from .narrowing import Narrowing
from .plugins import OneOrderlyProcess
from .protocol import Job, Setup, Stage
from .quick_protocol import QuickProtocol
from .scouting import Scout
from .series import Series
from .state import SharedState
from .tracing import Tracer
from .untraced import untraced
from .watching import StateWatch

if not 8 <= pytest.version_tuple[0] <= 9:  # type: ignore[operator]
    raise ImportError(f"pytest {pytest.__version__} is installed")

_exit, _seed_random = os._exit, random.seed  # Held here because tests patch them.


class Driver:
    """A pytest plugin. In a parked process, `reach` returns once in each fork, with `job` replaced."""

    def __init__(self, setup: Setup, events: Events) -> None:
        self.job: Job = {}
        self.channel_fd = -1
        self._setup = setup
        self._events = events
        self._config: pytest.Config | None = None
        self._items: list[pytest.Item] = []
        self._kept: list[pytest.Item] = []
        self._indexes: dict[int, int] = {}
        self._position = -1
        self._step_counts: list[Callable[[], int]] = []
        self._has_failed = False
        self._scout: Scout | None = None
        self._describer: Describer | None = None
        self._tracer: Tracer | None = None
        self._lean: LeanRunner | None = None
        self._swapper: swapping.Swapper | None = None
        self._swaps: swapping.Swaps = []
        self._state: SharedState | None = None
        self._session: pytest.Session | None = None
        self._files_of_pytest: set[tuple[int, int]] = set()

    def run(self, job: Job) -> int:
        self.job = job
        return self._finish(self._run_pytest([self, OneOrderlyProcess(), *self._equipment()]))

    def serve_once_configured(self, scout: Scout) -> int:
        """Spares each run the loading of pytest's settings and plugins. Returns in a fork that has had its job."""
        self._scout = scout
        code = self._run_pytest([self, OneOrderlyProcess()])
        if self._scout:  # pytest ended before it came that far.
            scout.decline()
        return self._finish(code)

    def _equipment(self) -> list[object]:
        """The plugins that the job asks for."""
        job = self.job
        plugins: list[object] = []
        if self._setup["record_calls"] and not job.get("report") and not job.get("probes"):
            self._events.entered = CallRecord(self._setup).entered
            forking.before_being_stopped(lambda: self._events.leave("stopped"))
        try:
            if job.get("report"):
                self._describer = Describer(self._setup, self._events, self._indexes)
                plugins.append(self._describer)
            if job.get("trace"):
                self._tracer = Tracer(self._setup, self._events, self._indexes)
                plugins += self._tracer.plugins
            if job.get("quick"):
                plugins.append(QuickProtocol())
            for name, options in job.get("probes", {}).items():
                plugins.append(self._probe(name, options))
        except Exception:
            self._events.fault()
        return plugins

    def _probe(self, name: str, options: dict[str, Any]) -> Any:
        with paths.own_imports(self._setup):
            probe = importlib.import_module(f"{__package__}.probes.{name}").Probe
        return probe(self._setup, self._events, self._indexes, options)

    def _finish(self, code: int) -> int:
        try:
            if self._tracer:
                self._tracer.finish()
        except Exception:
            self._events.fault()
        self._events.emit("ended", code=code)
        return code

    def _run_pytest(self, plugins: list[object]) -> int:
        temp = self._setup["temp"]
        arguments = ["-q", "--tb=line", "--no-header", "--color=no", f"--basetemp={os.path.join(temp, 'pytest')}"]
        arguments += ["-o", f"cache_dir={os.path.join(temp, 'cache')}", *self._setup["pytest_args"]]
        sys.argv = [os.path.join(os.path.dirname(pytest.__file__), "__main__.py"), *self._setup["pytest_args"]]
        try:
            return int(pytest.main(arguments, plugins))
        except SystemExit as stop:
            return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        except BaseException as error:
            self._disown(error)
            traceback.print_exc()
            return 1

    def reach(self, stage: Stage) -> None:
        if self._tracer:
            self._tracer.note_stage(stage)
        while self.job.get("park") == stage:
            self._park(stage)

    def _park(self, stage: Stage) -> None:
        standing = self.job.copy()
        del standing["park"]
        warming.preload(standing.pop("preload", {}))
        if stage == "collected":
            self._get_ready_to_swap()
        if self._events.entered:
            self._events.entered()  # Each fork then finds the paths worked out.
        job, fd = forking.serve(self.channel_fd, self._prepare)
        self.job = standing | job
        self.channel_fd = fd or -1
        self._events.claim()

    def _prepare(self, job: Job) -> dict[str, Any] | None:
        if self._config:
            internals.discard_captured_output(self._config)
        self._swaps = []
        if job.get("redo") and self._swapper:
            self._swaps = self._swapper.redo(job["swap"], self._events)
        elif "swap" in job and self._swapper:
            swaps = self._swapper.swaps(job["swap"], job.get("homes", []), job.get("table", {}))
            if swaps is None:
                return {"refused": True}
            self._swaps = swaps
        return None

    def _get_ready_to_swap(self) -> None:
        holds_files = bool(forking.files_open_to_read() - self._files_of_pytest)
        forkable = threading.active_count() == 1 and not forking.has_children() and not holds_files
        self._events.emit("parked", tests=identity.keys(self._items), forkable=forkable)
        self._swapper = swapping.Swapper(self._setup, lambda code: self._state.holders(code) if self._state else [])
        for item in self._kept:
            self._lean_runner().accepts(item)
        self._state = SharedState(self._setup, map(identity.parameters, self._items))
        self._state.change()

    def _lean_runner(self) -> LeanRunner:
        assert self._config
        self._lean = self._lean or LeanRunner(self._config)
        return self._lean

    @pytest.hookimpl(wrapper=True, specname="pytest_load_initial_conftests")
    def pytest_leave_on_a_broken_conftest(self) -> Generator[None, object, object]:
        try:
            return (yield)
        except Exception as failure:
            if self._describer:
                self._describer.conftest_failed(failure)
            if self.job.get("lean") and isinstance(failure, internals.ConftestFailure):
                # Nobody reads the traceback, which costs more than the import.
                self._disown(failure)
                self._events.emit("ended", code=int(pytest.ExitCode.USAGE_ERROR))
                _exit(pytest.ExitCode.USAGE_ERROR)
            raise

    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> None:
        self._config = early_config
        head_start.give_back()
        if self._scout:
            if not self._scout.can_be_shared():
                self._scout.decline()
            self._scout, self.job = None, {"park": "conftest"}
            self._park("conftest")
            for plugin in self._equipment():
                early_config.pluginmanager.register(plugin)
        if self.job.get("park") == "collected":
            self._files_of_pytest = forking.files_open_to_read()
        self.reach("conftest")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, object, object]:
        self.reach("collection")
        if "tests" in self.job:
            wanted = (self.job["known"][index]["group"] for index in self.job["tests"])
            session.config.pluginmanager.register(Narrowing(wanted, self.job.get("names", ())))
        if self.job.get("report"):
            session.config.option.continue_on_collection_errors = True
        with warming.fewer_collections():
            return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        if collector.nodeid in self.job.get("ignore", ()):
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        return None

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and not self.job.get("report"):
            self._events.leave("failed", id=report.nodeid)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        self._session = session
        self._items = list(session.items)
        self._indexes.update({id(item): index for index, item in enumerate(self._items)})
        if describer := self._describer:
            untraced(lambda: describer.collected(self._items))
        places = identity.places(self._items)
        skipped = {*self.job.get("skip_ids", ()), *map(tuple, self.job.get("skip_places", ()))}
        self._kept = [
            item for item, place in zip(self._items, places, strict=True) if not skipped & {item.nodeid, place}
        ]
        if len(self._kept) < len(self._items):
            session.items[:] = self._kept
            session.testscollected = len(self._kept)
        self.reach("collected")
        if "take_over" in self.job:
            self._probe(*self.job["take_over"]).take_over(session, self._items, self._swapper)
        if "series" in self.job:
            self._run_series(session)
        try:
            for swap in self._swaps:
                swap()
        except BaseException:  # Such as a constant that divides by zero: only a real import can say what that does.
            self._events.leave("unsure", refused=True)
        if self._state and "watch" in self.job and any(map(swapping.changes_data, self._swaps)):
            self._state.change()  # That change was ours.
        if "tests" not in self.job:
            return self._run_tests(session, self._kept) if self.job.get("lean") else None
        if self._swapper:
            self._run_and_leave(session, [self._items[index] for index in self.job["tests"]])
        by_place = dict(zip(places, self._items, strict=True))
        wanted = [(key["group"], key["nth"]) for key in map(self.job["known"].__getitem__, self.job["tests"])]
        if not all(place in by_place and by_place[place] in self._kept for place in wanted):
            self._events.leave("unsure")
        self._run_and_leave(session, [by_place[place] for place in wanted])
        return True

    def _run_series(self, session: pytest.Session) -> NoReturn:
        assert self._swapper and self._state
        try:
            series = Series(self._setup, self._events, self._items, self._lean_runner(), self._swapper, self._state)
            session.config.pluginmanager.register(series)
            series.run(self.job["series"], self.job["hooked"], functools.partial(self._run_or_leave, session))
        finally:
            _exit(0)  # What it has not reported by now is left to other runs.

    def _run_or_leave(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        self.job["keep_going"] = False
        self._run_tests(session, items)
        self.job["keep_going"] = True

    def _run_and_leave(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        """The end of the session belongs to a run of the whole suite, not to a part of it."""
        self._run_tests(session, items)
        if any(not thread.daemon for thread in threading.enumerate()[1:]):
            threading._shutdown()  # type: ignore[attr-defined]
        self._events.emit("ended", code=0, steps=[count() for count in self._step_counts])
        _exit(0)

    def _run_tests(self, session: pytest.Session, items: list[pytest.Item]) -> bool:
        hooked = set(self.job.get("hooked", ()))
        watch = None
        if "watch" in self.job and self._state:
            watch = StateWatch(self._setup, self._events, self._state, self.job["watch"], self.job["watch_own"])
        callers = None
        if "callers" in self.job and self._swapper:
            callers = CallerWatch(self._events, self._swapper.modules_of(self.job["callers"]))
        for item, following in zip(items, [*items[1:], None], strict=False):
            if callers:
                callers.before(self._position + 1)
            if watch:
                watch.before(self._indexes[id(item)], str(item.path))
            if "seed" in self.job:
                _seed_random(f"{self.job['seed']} {item.nodeid}")
            is_hooked = bool(hooked) and identity.group_of(item) in hooked
            if self.job.get("lean") and not is_hooked and self._lean_runner().accepts(item):
                self._start_test()
                outcome = self._lean_runner().run(item, following, functools.partial(self._fail, item.nodeid))
                if outcome == "unsure":
                    self._events.leave("unsure", group=identity.group_of(item))
                if outcome == "failed":
                    self._fail(item.nodeid, in_teardown=True)
            else:
                session.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            if self._has_failed:
                _exit(1)
            if session.shouldfail or session.shouldstop:
                self._events.leave("unsure")
        if watch:
            watch.check()
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._start_test()
        return (yield)

    def _start_test(self) -> None:
        self._position += 1
        self._events.started(self._position)
        if steps := self.job.get("steps"):
            allowed = steps[min(self._position, len(steps) - 1)]
            self._step_counts.append(swapping.allow_steps(allowed, lambda: self._events.leave("endless")))

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed and not hasattr(report, "wasxfail") and not self.job.get("report"):
            self._fail(report.nodeid, in_teardown=report.when == "teardown")
            if self._session and self._has_failed:
                self._session.shouldfail = "a test failed"

    def _fail(self, test_id: str, *, in_teardown: bool = False) -> bool:
        if self.job.get("keep_going"):
            self._events.emit("failed", id=test_id, position=self._position)
            return False
        if not self._has_failed:
            self._has_failed = True
            self._events.emit("failed", id=test_id, in_teardown=in_teardown)
        if not self.job.get("tidy"):
            _exit(1)
        return True

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._disown(excinfo.value)

    def _disown(self, error: BaseException) -> None:
        """An exception that began in our own code must never count as the tests' doing."""
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        ours = Path(__file__).parent
        for frame in reversed(frames):
            file = frame.f_code.co_filename
            if paths.is_within(file, self._setup["root"]) or "_pytest" in Path(file).parts:
                return
            if ours in Path(file).parents:
                self._events.leave("fault", message="".join(traceback.format_exception(error)))
