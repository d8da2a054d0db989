"""Batch grades equal single grades for every sample, locally and on Dask. Slow: set AUDIT_TEST_ALL=1."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from sample_batches import SUBMISSIONS, audit_batch, grades, result_in, start_batch, substance, verdicts, wait_for
from sample_cluster import cluster, kill_one_at_work
from sample_submissions import SHARED, grade

from auditor.reporting.kinds import render_report

pytestmark = pytest.mark.skipif(os.environ.get("AUDIT_TEST_ALL") != "1", reason="set AUDIT_TEST_ALL=1")


@pytest.fixture(scope="module")
def single_grades():
    with ThreadPoolExecutor(2) as threads:
        results = threads.map(grade, [SUBMISSIONS / name for name in SHARED])
    return {
        name: substance(json.loads(render_report("json", result))) for name, result in zip(SHARED, results, strict=True)
    }


def assert_agreement(out, single_grades):
    assert verdicts(out) == {name: expected["verdict"] for name, expected in SHARED.items()}
    for name in grades(out):
        assert substance(result_in(out, name)) == single_grades[name], name


def test_locally(tmp_path, single_grades):
    assert audit_batch(SUBMISSIONS, tmp_path / "out") == 0

    assert_agreement(tmp_path / "out", single_grades)


def test_on_dask_with_a_worker_killed_part_way(tmp_path, single_grades):
    out = tmp_path / "out"
    with cluster(tmp_path / "dask") as (address, workers), start_batch(SUBMISSIONS, out, "--cluster", address) as batch:
        try:
            wait_for(lambda: len(list(out.glob("reports/*"))) >= len(SHARED) // 2)
            kill_one_at_work(batch, workers, tmp_path / "dask")
            assert batch.wait() == 0
        finally:
            batch.kill()

    assert_agreement(out, single_grades)
