"""Other people's pytest plugins: turning off what is no test, and knowing which ones can change an outcome."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator

import pytest

from ..process.hearing import WORKER
from .hooks import is_wrapper, wrapper

# Plugins whose run hooks touch only tests that carry one of MARKS_WITH_HOOKS, or are coroutines.
_BYSTANDERS = {"xdist", "anyio", "pytest_asyncio", "_hypothesis_pytestplugin", "pytest_cov", WORKER}
MARKS_WITH_HOOKS = {"skip", "skipif", "xfail", "filterwarnings", "asyncio", "anyio", "hypothesis", "timeout"}


def bystanders(config: pytest.Config) -> set[str]:
    found = {"_pytest", *_BYSTANDERS}
    if not config.getoption("randomly_reset_seed", False) or reseeding_hooks(config):
        found.add("pytest_randomly")
    if not config.getoption("benchmark_skip", False) and not config.getoption("benchmark_only", False):
        found.add("pytest_benchmark")
    if hasattr(config.option, "timeout_method") and not _has_timeout(config):
        found.add("pytest_timeout")
    return found


def reseeding_hooks(config: pytest.Config) -> dict[str, Callable[[pytest.Item], object]]:
    """By phase. pytest-randomly reseeds before each, in plain functions that can be called without pytest."""
    found: dict[str, Callable[[pytest.Item], object]] = {}
    for phase in ("setup", "call", "teardown") if config.getoption("randomly_reset_seed", False) else ():
        for hook in getattr(config.hook, f"pytest_runtest_{phase}").get_hookimpls():
            if getattr(hook.function, "__module__", None) == "pytest_randomly":
                if is_wrapper(hook) or hook.argnames != ("item",):
                    return {}
                found[phase] = hook.function
    return found


def has_own_loop(config: pytest.Config) -> bool:
    """Whether something other than pytest and us decides how the tests are run."""
    hooks = (hook for hook in config.hook.pytest_runtestloop.get_hookimpls() if not is_wrapper(hook))
    return any(
        str(getattr(hook.function, "__module__", "")).partition(".")[0] not in ("_pytest", WORKER) for hook in hooks
    )


def counts_warnings(config: pytest.Config) -> bool:
    if not hasattr(config.option, "max_warnings"):  # an older pytest
        return False
    return config.option.max_warnings is not None or config.getini("max_warnings") not in ("", None)


def _has_timeout(config: pytest.Config) -> bool:
    return bool(config.getoption("timeout", None) or config.getini("timeout") or os.environ.get("PYTEST_TIMEOUT"))


class OneOrderlyProcess:
    """The project's settings stay in force, except those that measure, distribute, shuffle or wait for a person."""

    @wrapper(tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None, object, object]:
        early_config.known_args_namespace.cov_source = []  # A coverage threshold is not a test.
        return (yield)

    @wrapper(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, object, object]:
        chosen: dict[str, object] = {"numprocesses": 0, "dist": "no", "distload": False, "tx": [], "looponfail": False}
        chosen |= {"cov_source": [], "usepdb": False, "trace": False, "stepwise": False, "maxfail": 0}
        chosen |= {"xmlpath": None, "pastebin": None, "durations": None}
        # An order with a fixed seed is the project's order. Any other would differ from run to run.
        if not isinstance(config.getoption("randomly_seed", 0), int):
            chosen |= {"randomly_seed": 0, "randomly_reorganize": False}
        if str(config.getoption("random_order_seed", "")).startswith("default:"):
            chosen |= {"random_order_enabled": False, "random_order_bucket": "none"}
        for name, value in chosen.items():
            if hasattr(config.option, name):
                setattr(config.option, name, value)
        return (yield)
