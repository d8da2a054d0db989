"""A real Dask scheduler with two workers, on loopback."""

import contextlib
import json
import os
import subprocess
import sys

import pytest
from sample_batches import wait_for

_QUIET = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def cluster(folder):
    """Its address, and the workers' processes. Each has a folder of its own, which is also its TMPDIR."""
    distributed = pytest.importorskip("distributed")
    with contextlib.ExitStack() as stack:

        def start(name, *arguments):
            (home := folder / name).mkdir(parents=True)
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *_QUIET],
                cwd=home,
                env={**os.environ, "TMPDIR": str(home)},
                stdout=stack.enter_context((home / "log").open("wb")),
                stderr=subprocess.STDOUT,
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        def address():
            assert scheduler.poll() is None
            with contextlib.suppress(OSError, ValueError):
                return json.loads((folder / "scheduler.json").read_text())["address"]

        scheduler = start("scheduler", "scheduler", "--port", 0, "--scheduler-file", folder / "scheduler.json")
        found = wait_for(address)
        workers = [start(f"worker-{number}", "worker", found, "--nthreads", 1, "--no-nanny") for number in range(2)]
        with distributed.Client(found, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=600)
        yield found, workers


def kill_one_at_work(batch, workers, folder):
    """Waits until the first worker has a submission in hand."""
    wait_for(lambda: batch.poll() is not None or list((folder / "worker-0").glob("audit-parcel-*")))
    assert batch.poll() is None
    workers[0].kill()
    workers[0].wait()
    assert list((folder / "worker-0").glob("audit-parcel-*")), "It finished first."
