"""Going ahead in a child, to see whether a pytest that has loaded its settings and plugins can start every run."""

from __future__ import annotations

import gc
import os
from typing import NoReturn

from ..process import paths, reaping
from ..protocol.orders import Setup
from ..state.forkable import is_busy

_DECLINED = 97
_exit = os._exit


class Scout:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._first_listing = self._listing()

    def can_be_shared(self) -> bool:
        """What a plugin made in our folders is cleared away after the first run."""
        return not is_busy() and not paths.has_imported_project(self._setup) and self._listing() == self._first_listing

    def decline(self) -> NoReturn:
        _exit(_DECLINED)

    def _listing(self) -> set[str]:
        return {*os.listdir(self._setup["temp"]), *os.listdir(self._setup["root"]), *os.listdir(self._setup["top"])}


def go_ahead(setup: Setup) -> Scout | None:
    """Returns a scout in the child. This process ends with that, unless it declines: then None is returned here."""
    gc.freeze()
    reaping.adopt_orphans()
    if not (pid := os.fork()):
        return Scout(setup)
    if reaping.see_out(pid, None, set()) != _DECLINED:
        _exit(0)
    return None
