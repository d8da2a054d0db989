"""What Django's own runner would do: start the project through manage.py, and keep its tests in an order."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import os
import runpy
import sys
from typing import NoReturn

import pytest


class _HandedOver(BaseException):
    """The script has done all that it does before Django takes over."""


def require_plugin(config: pytest.Config) -> None:
    if not config.pluginmanager.has_plugin("django") or not importlib.util.find_spec("django"):
        raise pytest.UsageError("Missing required plugins: pytest-django")


def in_a_valid_order(config: pytest.Config, items: list[pytest.Item]) -> list[pytest.Item]:
    """Tests that empty the database come last, as under `manage.py test --reverse`. The sort is stable."""
    plugin = config.pluginmanager.get_plugin("django")
    for hook in config.hook.pytest_collection_modifyitems.get_hookimpls():
        if hook.plugin is plugin and hook.argnames == ("items",):
            hook.function(items)
    return items


def prepare_as_manage_py(script: str) -> None:
    """It is run and not read, since it may compute the settings' name, load variables or extend the import path."""

    def stop(_utility: object) -> NoReturn:
        raise _HandedOver

    utility = importlib.import_module("django.core.management").ManagementUtility
    usual, utility.execute = utility.execute, stop
    sys.path.insert(0, os.path.dirname(script))
    sys.argv = [script, "test"]  # Settings often look for this word.
    try:
        with contextlib.suppress(_HandedOver):
            runpy.run_path(script, run_name="__main__")
    finally:
        utility.execute = usual
