"""`audit batch --cluster`."""

import os
import pickle
import socket
import sys

import pytest
from sample_batches import (
    PROJECT,
    UNSOLVED,
    audit_batch,
    grades,
    result_in,
    start_batch,
    under,
    verdicts,
    wait_for,
    write,
)
from sample_cluster import cluster, kill_one_at_work
from sample_submissions import CAN_CONFINE, prepared

from auditor.classroom.batch import cluster_worker, fingerprints, parcel
from auditor.classroom.batch.orders import Terms, decode


@pytest.mark.slow
def test_every_grade_arrives_although_a_worker_is_killed(tmp_path, monkeypatch, capsys):
    export, out = tmp_path / "in", tmp_path / "out"
    write(export, {**under("a", PROJECT), "corrupt.zip": b"PK"})
    for name in "bcd":
        write(export / name, UNSOLVED)

    with cluster(tmp_path / "dask") as (address, workers):
        with start_batch(export, out, "--cluster", address) as batch:
            try:
                kill_one_at_work(batch, workers, tmp_path / "dask")
                assert batch.wait() == 0
            finally:
                batch.kill()
        wait_for(lambda: not list((tmp_path / "dask" / "worker-1").glob("audit-*")))

        with monkeypatch.context() as patch:
            patch.setattr(fingerprints, "of_tool", lambda: "another")
            assert audit_batch(export, out, "--cluster", address) == 3
        assert "another version of audit" in capsys.readouterr().err

        workers[1].terminate()
        workers[1].wait()
        monkeypatch.setattr("auditor.classroom.batch.cluster.SECONDS_WITHOUT_WORKERS", 0)
        assert audit_batch(export, out, "--cluster", address) == 3
        assert "no workers" in capsys.readouterr().err

    assert verdicts(out) == {"a": "pass", "b": "fail", "c": "fail", "corrupt": "error", "d": "fail"}
    assert grades(out)["a"]["points"] == "12"
    assert result_in(out, "a")["setup"]["confined"] == CAN_CONFINE
    assert audit_batch(export, out) == 0
    assert "4 had not changed" in capsys.readouterr().out


def test_a_late_worker_with_another_version_gives_no_grade():
    terms = pickle.dumps(Terms(prepared().packet, None, CAN_CONFINE, 60))

    result = decode(cluster_worker.grade("batch", "another", terms, pickle.dumps([])))

    assert (result.verdict, result.grade) == ("error", None)
    assert "another version of audit" in result.error.cause


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_parcel_carries_all_that_a_grade_depends_on(tmp_path):
    root = write(tmp_path / "here", {**PROJECT, "run.sh": "true"})
    (root / "run.sh").chmod(0o755)
    (root / "empty").mkdir()
    (root / "link.py").symlink_to("slotmerge/intervals.py")

    parcel.unpack(parcel.pack(root), tmp_path / "there")

    assert fingerprints.of_submission(tmp_path / "there") == fingerprints.of_submission(root)
    (root / "run.sh").chmod(0o644)
    assert fingerprints.of_submission(tmp_path / "there") != fingerprints.of_submission(root)


def test_an_address_without_a_scheduler(tmp_path, monkeypatch, capsys):
    pytest.importorskip("distributed")
    monkeypatch.setattr("auditor.classroom.batch.cluster.CONNECT_SECONDS", 0.2)
    write(tmp_path / "in", under("a", UNSOLVED))
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"

        assert audit_batch(tmp_path / "in", tmp_path / "out", "--cluster", address) == 3

    assert f"Cannot reach a Dask scheduler at {address}" in capsys.readouterr().err


def test_without_dask_the_extra_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    write(tmp_path / "in", under("a", UNSOLVED))

    assert audit_batch(tmp_path / "in", tmp_path / "out", "--cluster", "unused") == 3

    assert "extra `cluster`" in capsys.readouterr().err
