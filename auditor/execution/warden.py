"""Bounding the processes, memory and disk of whole runs, which the kernel bounds only for each process and file."""

from __future__ import annotations

import contextlib
import math
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from auditor import sandbox


class Usage(NamedTuple):
    tasks: float
    memory: float
    disk: float

    def beyond(self, bound: Usage) -> int | None:
        return next((kind for kind, (used, most) in enumerate(zip(self, bound, strict=True)) if used > most), None)

    def describe(self, kind: int) -> str:
        amount = self[kind]
        gibibytes = f"{amount / 1024**3:.3g} GiB"
        return (f"{amount:,.0f} processes and threads", f"{gibibytes} of memory", f"{gibibytes} of disk")[kind]


# A keeper counts tasks more often; this count is for machines that have none.
OF_A_RUN = Usage(sandbox.MAX_TASKS + 64, 3 * 1024**3, 1024**3)
_RUNS_AT_THEIR_BOUND = 2
_FOR_EACH_LANE = Usage(8, 128 * 1024**2, 8 * 1024**2)  # so that no number of cores is too many
_SHORTEST_PAUSE = 0.2


class Overrun(NamedTuple):
    amount: str
    is_its_own: bool  # or else it was only the largest of too many


@dataclass(eq=False)
class Ward:
    """A lane, as the warden sees it. `look` gives its workers, and a means to stop the run that is then under way."""

    folder: Path | None  # None where the disk is not bounded
    look: Callable[[], tuple[list[int], Callable[[Overrun], None]]]
    copy_size: int = 0
    last_free: int = 0

    def disk(self, pids: list[int]) -> int:
        if not self.folder:
            return 0
        size, has_closed_part = sandbox.in_folder(self.folder, self.copy_size + OF_A_RUN.disk)
        free = shutil.disk_usage(self.folder).free
        if has_closed_part:  # Then all that has vanished from the disk meanwhile may be in there.
            size += max(0, self.last_free - free)
        else:
            self.last_free = free
        return size - self.copy_size + sandbox.in_nameless_files(pids)


_lock = threading.Lock()
_wards: set[Ward] = set()
_watchers: list[threading.Thread] = []


def watch(ward: Ward) -> None:
    """One warden serves the whole process, which audits or grades one tree at a time."""
    if ward.folder:
        ward.copy_size, ward.last_free = (
            sandbox.in_folder(ward.folder, math.inf)[0],
            shutil.disk_usage(ward.folder).free,
        )
    with _lock:
        _wards.add(ward)
        if not any(thread.is_alive() for thread in _watchers):
            _watchers[:] = [threading.Thread(target=_make_rounds, name="audit-warden", daemon=True)]
            _watchers[0].start()


def forget(ward: Ward) -> None:
    with _lock:
        _wards.discard(ward)


def _make_rounds() -> None:
    seconds = 0.0
    while True:
        time.sleep(max(_SHORTEST_PAUSE, min(4 * seconds, 1.0)))
        with _lock:
            if not (wards := list(_wards)):
                _watchers.clear()
                return
        began = time.monotonic()
        with contextlib.suppress(OSError):  # A lane has just been cleared away.
            if not _inspect(wards, is_exact=False):
                _inspect(wards, is_exact=True)
        seconds = time.monotonic() - began


def _inspect(wards: list[Ward], *, is_exact: bool) -> bool:
    """False where only an exact measure of memory can tell."""
    found = []
    for ward in wards:
        workers, stop = ward.look()
        pids = [*workers, *(pid for worker in workers for pid in sandbox.descendants(worker))]
        found.append((Usage(*sandbox.tasks_and_memory(pids, is_exact=is_exact), ward.disk(pids)), stop))
    of_all = Usage(*(_RUNS_AT_THEIR_BOUND * a + len(wards) * b for a, b in zip(OF_A_RUN, _FOR_EACH_LANE, strict=True)))
    culprits = [(kind, OF_A_RUN, stop) for usage, stop in found if (kind := usage.beyond(OF_A_RUN)) is not None]
    crowded = Usage(*map(sum, zip(*(usage for usage, _ in found), strict=True))).beyond(of_all)
    if not culprits and crowded is not None:
        culprits = [(crowded, of_all, max(found, key=lambda pair: pair[0][crowded])[1])]
    if not is_exact and any(Usage._fields[kind] == "memory" for kind, _, _ in culprits):
        return False
    for kind, bound, stop in culprits:
        stop(Overrun(bound.describe(kind), is_its_own=bound is OF_A_RUN))
    return True
