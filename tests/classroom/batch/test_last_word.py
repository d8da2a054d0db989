"""Overrides survive a rerun and show, and a new rubric needs no new run."""

import shutil

import pytest
from sample_batches import PROJECT, audit_batch, grades, under, write

from auditor.classroom.packets.shelf import find_folder, find_packet


@pytest.mark.slow
def test_the_grader_has_the_last_word(tmp_path, capsys):
    task, out = shutil.copytree(find_folder("slotmerge"), tmp_path / "task"), tmp_path / "out"
    export = write(tmp_path / "in", under("first", PROJECT) | {"second/work.rar": b"Rar!"})
    assert audit_batch(export, out, task=task) == 0
    assert [(row["verdict"], row["points"]) for row in grades(out).values()] == [("pass", "12"), ("error", "")]

    rubric = (task / "task.toml").read_text()
    (task / "task.toml").write_text(rubric.replace("points = 2", "points = 5", 1))
    assert audit_batch(export, out, task=task) == 0
    assert grades(out)["first"]["points"] == "15" and "1 had not changed" in capsys.readouterr().out

    (out / "overrides.toml").write_text('[First]\npoints = 4\ncomment = "Late <b>"\n[second]\npoints = 11\n')
    for more in ([], ["--anonymous"], []):
        assert audit_batch(export, out, *more, task=task) == 0
        assert {(row["verdict"], row["points"]) for row in grades(out).values()} == {("fail", "4"), ("pass", "11")}
    assert "Late &lt;b&gt;" in (out / "reports/first/candidate.html").read_text()
    assert "Overridden" in grades(out)["second"]["notes"] and (out / "reports/second/candidate.html").exists()

    (out / "overrides.toml").unlink()
    assert audit_batch(export, out, task=task) == 0
    assert [row["points"] for row in grades(out).values()] == ["15", ""]


@pytest.mark.slow
def test_open_points_show_until_they_are_given(tmp_path):
    packet, out = find_packet("ratelimit"), tmp_path / "out"
    export = write(tmp_path / "in", under("a", {**packet.reference, **packet.model}))
    assert audit_batch(export, out, task="ratelimit") == 0
    assert (grades(out)["a"]["points"], grades(out)["a"]["The design meets the brief (6)"]) == ("14", "open")
    assert "6 open" in (out / "index.html").read_text()

    (out / "overrides.toml").write_text("[a]\nrows.design = 5\n")
    assert audit_batch(export, out, task="ratelimit") == 0
    assert grades(out)["a"]["points"] == "19" and "open points" not in (out / "index.html").read_text()


def test_an_override_for_nobody_is_refused(tmp_path, capsys):
    write(tmp_path / "out", {"overrides.toml": "[frist]\npoints = 1\n"})
    assert audit_batch(write(tmp_path / "in", under("first", PROJECT)), tmp_path / "out") == 2
    assert "Did you mean 'first'?" in capsys.readouterr().err
