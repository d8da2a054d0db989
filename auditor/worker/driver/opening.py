"""pytest's start in a copy: nothing around the scratch folder has a say in it."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator

import pytest

from ..process import paths
from ..protocol.orders import Setup
from . import django, identity, internals
from .hooks import wrapper

# Git sets these for its hooks, and each would lead a test's git to the real repository.
_GIT_PLACES = ("DIR", "COMMON_DIR", "WORK_TREE", "INDEX_FILE", "OBJECT_DIRECTORY", "PREFIX")
_CEILINGS = "GIT_CEILING_DIRECTORIES"


class Opening:
    """A pytest plugin. Make it just before pytest starts."""

    def __init__(self, setup: Setup, on_failure: Callable[[Exception], object]) -> None:
        self._setup = setup
        self._on_failure = on_failure
        internals.seek_settings_only_in(setup["top"])
        for name in _GIT_PLACES:
            os.environ.pop(f"GIT_{name}", None)
        os.environ[_CEILINGS] = os.pathsep.join(filter(None, [setup["scratch"], os.environ.get(_CEILINGS)]))

    @wrapper()
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None, object, object]:
        setup, options = self._setup, early_config.known_args_namespace
        options.confcutdir = options.confcutdir or setup["top"]  # Before 7.4, pytest may go on to the very top.
        if paths.is_within(setup["root"], rootdir := str(early_config.rootpath)):
            identity.count_ids_from(os.path.relpath(setup["root"], rootdir).replace(os.sep, "/"))
        if setup["manage"]:
            django.require_plugin(early_config)
        try:
            if setup["manage"]:
                django.prepare_as_manage_py(paths.absolute(setup, setup["manage"]))
            return (yield)
        except Exception as failure:
            self._on_failure(failure)
            raise
