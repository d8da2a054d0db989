"""Hook wrappers for every pluggy that pytest 7 accepts. Before 1.1, a wrapper was handed an outcome object."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Generator
from typing import Any, TypeVar, cast

import pytest

Hook = TypeVar("Hook", bound=Callable[..., Generator[None, Any, Any]])

_HAS_WRAPPERS = "wrapper" in inspect.signature(pytest.hookimpl).parameters


def wrapper(*, tryfirst: bool = False, trylast: bool = False) -> Callable[[Hook], Hook]:
    """As `pytest.hookimpl(wrapper=True)`."""
    if _HAS_WRAPPERS:
        return pytest.hookimpl(wrapper=True, tryfirst=tryfirst, trylast=trylast)
    return lambda hook: pytest.hookimpl(hookwrapper=True, tryfirst=tryfirst, trylast=trylast)(_in_the_old_style(hook))


def is_wrapper(implementation: Any) -> bool:
    return bool(implementation.hookwrapper or getattr(implementation, "wrapper", False))


def _in_the_old_style(hook: Hook) -> Hook:
    @functools.wraps(hook)
    def old(*arguments: object) -> Generator[None, Any, None]:
        steps = hook(*arguments)
        next(steps)
        outcome = yield
        error = outcome.excinfo[1] if outcome.excinfo else None
        try:
            steps.throw(error) if error is not None else steps.send(outcome.get_result())
        except StopIteration as end:
            outcome.force_result(end.value)
        except BaseException as raised:
            if raised is not error:  # pluggy raises that one itself, once the outer wrappers have had their turn.
                raise

    vars(old)["__signature__"] = inspect.signature(hook)  # pluggy chooses the arguments by their names.
    return cast(Hook, old)
