"""The command line around the audit, which is stood in for by a prepared result."""

import json
import os

import pytest
from sample_results import typical_result

from auditor import __version__, api
from auditor.cli import progress
from auditor.cli.commands import COMMANDS
from auditor.cli.main import main
from auditor.core.errors import CannotAudit, InputError
from auditor.project.model import Options


class StandIn:
    def __init__(self):
        self.outcome = typical_result()
        self.calls = []

    def __call__(self, path, options, observer):
        self.calls.append((path, options))
        observer.chosen(typical_result().setup)
        observer.stage("Judging")
        observer.advance(1, 4)
        if isinstance(self.outcome, BaseException):
            raise self.outcome
        return self.outcome


@pytest.fixture(autouse=True)
def audit(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AUDIT_STATE_DIR", str(tmp_path / "state"))
    for name in ("AUDIT_DEBUG", "FORCE_COLOR", "NO_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(api, "discover_and_audit", stand_in := StandIn())
    return stand_in


@pytest.fixture
def run(capsys):
    return lambda *args: (main(list(args)), *capsys.readouterr())


def test_version(run):
    assert run("--version") == (0, f"audit {__version__}\n", "")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_has_help(run, name):
    assert f"\n  {name} " in run("--help")[1]
    code, out, _ = run(name, "-h")
    assert code == 0 and out.startswith(f"Usage: audit {name}")


def test_every_option_reaches_the_audit(run, audit):
    args = "mutate here --source a --source b --python py --jobs 3 --catalog mutmut --engine plain --fail-under 7.5"
    run(*args.split(), "--sandbox", "--no-cache", "--", "-k", "x", "--jobs", "--")
    assert audit.calls == [
        ("here", Options(("a", "b"), "py", 3, ("mutmut",), "plain", 7.5, ("-k", "x", "--jobs", "--"), True))
    ]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("", "Usage: audit"),
        ("mutat .", "Did you mean `audit mutate`?"),
        ("mutate", "PATH"),
        ("mutate . tests", "extra argument"),
        ("mutate . --jobs many", "--jobs"),
        ("mutate . --report result.json", "no known kind"),
        ("mutate . --report json", "gives no path"),
        ("mutate . --report json:.", "folder"),
        ("mutate . --report json:out/", "folder"),
        ("mutate . --report json:file/result.json", "Cannot write the report"),
        ("mutate . --report json:- --report json:-", "both go to standard output"),
        ("mutate . --report json:a --report json:./a", "both go to"),
        ("show", "either"),
        ("show aa", "No audit has been stored"),
        ("show aa --result gone.json", "Cannot read gone.json"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(run, audit, tmp_path, args, message):
    (tmp_path / "file").touch()
    code, out, err = run(*args.split())
    assert (code, out, audit.calls) == (2, "", [])
    assert message in err
    assert os.listdir(tmp_path) == ["file"]


@pytest.mark.parametrize(("verdict", "exit_code"), [("pass", 0), ("fail", 1), ("error", 3)])
def test_the_verdict_is_the_exit_code_and_the_report_is_written(run, audit, tmp_path, verdict, exit_code):
    audit.outcome = typical_result(verdict=verdict)
    code, out, err = run("mutate", ".", "--report", "json:new/result.json")
    assert code == exit_code
    assert json.loads((tmp_path / "new/result.json").read_bytes())["verdict"] == verdict
    assert os.listdir(tmp_path / "new") == ["result.json"]
    assert "aa110000" in out
    assert "/usr/bin/python3" in err and "Judging..." in err


def test_a_report_on_standard_output_is_alone_there(run):
    _, out, err = run("mutate", ".", "--report", "json:-")
    assert json.loads(out)["score"] == 50
    assert "Summary" in err


@pytest.mark.parametrize(
    "error", [CannotAudit("It broke.", "Mend it."), KeyError("It broke."), BrokenPipeError("It broke.")]
)
def test_a_failure_of_ours_is_exit_3_with_json_and_no_traceback(run, audit, error):
    audit.outcome = error
    code, out, err = run("mutate", ".", "--report", "json:-")
    report = json.loads(out)
    assert (code, report["verdict"], report["score"], report["setup"]["engine"]) == (3, "error", None, "fast")
    assert "It broke." in report["error"]["cause"]
    assert report["error"]["remedy"] in err and "Traceback" not in err


def test_debugging_shows_the_traceback(run, audit, monkeypatch):
    audit.outcome = KeyError("lost")
    monkeypatch.setenv("AUDIT_DEBUG", "1")
    assert "raise self.outcome" in run("mutate", ".")[2]


@pytest.mark.parametrize(("error", "exit_code"), [(InputError("No.", "Do."), 2), (KeyboardInterrupt(), 130)])
def test_without_an_audit_an_old_report_is_left_alone(run, audit, tmp_path, error, exit_code):
    audit.outcome = error
    (tmp_path / "result.json").write_text("old")
    assert run("mutate", ".", "--report", "json:result.json")[0] == exit_code
    assert (tmp_path / "result.json").read_text() == "old"


@pytest.mark.skipif(os.name != "posix", reason="needs symlinks and pipes")
def test_a_report_goes_through_a_link_or_a_pipe_without_replacing_it(run, tmp_path):
    (tmp_path / "link").symlink_to("real.json")
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert run("mutate", ".", "--report", "json:link", "--report", "json:pipe")[0] == 0
        assert reader.read() == (tmp_path / "real.json").read_bytes()
    assert (tmp_path / "link").is_symlink() and (tmp_path / "pipe").is_fifo()


def test_a_report_that_fails_late_costs_no_other(run, audit, monkeypatch, tmp_path):
    monkeypatch.setattr(api, "discover_and_audit", lambda *_: (tmp_path / "a").mkdir() or audit.outcome)
    code, out, err = run("mutate", ".", "--report", "json:a", "--report", "json:b")
    assert (code, (tmp_path / "b").is_file()) == (3, True)
    assert "Cannot write the report a" in err and "Summary" in out


def test_an_unusable_state_folder_does_not_fail_the_audit(run, tmp_path):
    (tmp_path / "state").touch()
    code, out, err = run("mutate", ".")
    assert code == 0 and "audit show" not in out and "AUDIT_STATE_DIR" in err


def test_a_log_gets_occasional_progress_lines(run, monkeypatch):
    assert "1 of 4" not in run("mutate", ".")[2]
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    assert "1 of 4 (25%)" in run("mutate", ".")[2]


def test_no_color_outranks_force_color(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in run("mutate", ".")[1]
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in run("mutate", ".")[1]


@pytest.mark.parametrize(
    ("args", "exit_code", "message"),
    [
        ("aa110000", 0, "Test with both sides equal."),
        ("AA2", 0, "test_cart.py::test_fee"),
        ("ee --result result.json", 0, "the worker died"),
        ("--all", 0, "cc000000"),
        ("aa", 2, "2 ids start with aa: aa110000, aa220000"),
        ("99", 2, "has no mutant 99"),
    ],
)
def test_show(run, args, exit_code, message):
    run("mutate", ".", "--report", "json:result.json")
    code, out, err = run("show", *args.split())
    assert code == exit_code
    assert message in (err if code else out)
