"""`audit batch` without a packet."""

import pytest
from sample_batches import files_of, grades, result_in, under, write
from sample_cluster import cluster
from sample_submissions import CAN_CONFINE

from auditor.cli.main import main

CODE = "def sign(n):\n    return (n > 0) - (n < 0)\n"
IMPORT = "from sign import sign\n"
GOOD = IMPORT + "def test_sign():\n    assert [sign(n) for n in (-2, -1, 0, 1, 2)] == [-1, -1, 0, 1, 1]\n"
WEAK = IMPORT + "def test_sign():\n    assert sign(5) == 1\n"


def project(tests, code=CODE):
    return {"sign.py": code, "test_sign.py": tests}


def audit_class(folder, *more):
    sandbox = [] if CAN_CONFINE else ["--no-sandbox"]
    assert main(["batch", str(folder / "in"), "--out", str(folder / "out"), *more, *sandbox]) == 0
    return grades(folder / "out")


@pytest.mark.slow
def test_only_a_suite_that_can_be_believed_scores(tmp_path, capsys):
    hand_ins = {
        "good": project(GOOD),
        "weak": project(WEAK),
        "red": project(GOOD + "def test_red():\n    assert sign(3) == 3\n"),
        "hollow": project(IMPORT + "def test_sign():\n    sign(1)\n"),
        "untested": {"sign.py": CODE},
        "codeless": {"test_sign.py": GOOD},
        "needy": project(GOOD + "def test_more():\n    import a_package_that_is_missing\n"),
    }
    for name, files in hand_ins.items():
        write(tmp_path / "in" / name, files)

    rows = audit_class(tmp_path)

    assert 0 < float(rows.pop("weak")["points"]) < 100
    assert {name: (row["verdict"], row["score"], row["points"], row["finding_code"]) for name, row in rows.items()} == {
        "good": ("pass", "100", "100", ""),
        "red": ("fail", "0", "0", "failing-tests"),
        "hollow": ("fail", "0", "0", "no-assertion"),
        "untested": ("fail", "0", "0", "no-tests"),
        "codeless": ("error", "", "", ""),
        "needy": ("error", "", "", ""),
    }
    assert "no Python source" in rows["codeless"]["main_finding"]
    assert "not installed" in rows["needy"]["main_finding"]
    assert result_in(tmp_path / "out", "good")["setup"]["confined"] == CAN_CONFINE
    before = files_of(tmp_path / "out")
    assert b"The mark is 0" in before["reports/red/candidate.html"]

    audit_class(tmp_path)
    assert "5 had not changed" in capsys.readouterr().out
    assert files_of(tmp_path / "out") == before


@pytest.mark.slow
def test_pragmas_and_settings_have_no_say_even_unconfined(tmp_path):
    code = CODE.replace("< 0)", "< 0)  # pragma: no mutate")
    settings = {"pyproject.toml": '[tool.audit]\nexclude = ["sign.py"]\nfail_under = 100\n'}
    write(tmp_path / "in", under("plain", project(WEAK)) | under("sly", project(WEAK, code) | settings))

    rows = audit_class(tmp_path, "--no-sandbox")

    assert (rows["sly"]["verdict"], rows["sly"]["score"]) == ("pass", rows["plain"]["score"])


@pytest.mark.slow
def test_a_cluster_needs_no_packet_either_and_copies_are_flagged_by_alias(tmp_path):
    tests = GOOD + "def test_far():\n    assert [sign(n) for n in (-90, -17, 23, 41)] == [-1, -1, 1, 1]\n"
    write(tmp_path / "in", under("first", project(tests)) | under("second", project(tests.replace("(n)", "(n )"))))

    with cluster(tmp_path / "dask") as (address, _):
        one, other = audit_class(tmp_path, "--cluster", address, "--anonymous").values()

    assert (one["identical_to"], other["identical_to"]) == (other["alias"], one["alias"])
    assert one["score"] == other["score"] == "100"
