from datetime import UTC, datetime

import pytest
from auditlog import AuditLog, Tampered


def hour(number):
    return datetime(2024, 5, 1, number, tzinfo=UTC)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "audit.log"


@pytest.fixture
def log(path):
    log = AuditLog(path, clock=map(hour, range(1, 24)).__next__)
    log.record("admin", "grant", "user:1", role="editor")
    log.record("job", "delete", "user:1")
    log.record("admin", "revoke", "user:2")
    return log


def test_an_entry_reads_back_whole(log):
    expected = {"at": hour(1), "actor": "admin", "action": "grant", "target": "user:1", "context": {"role": "editor"}}
    assert log.query()[0] == expected


def test_a_new_log_is_empty(path):
    assert AuditLog(path).query() == []


@pytest.mark.parametrize(
    ("filters", "actions"),
    [
        ({"actor": "admin"}, ["grant", "revoke"]),
        ({"actor": ""}, []),
        ({"target": "user:2"}, ["revoke"]),
        ({"target": ""}, []),
        ({"actor": "admin", "target": "user:1"}, ["grant"]),
        ({"since": hour(2)}, ["delete", "revoke"]),
        ({"until": hour(2)}, ["grant"]),
    ],
)
def test_filters(log, filters, actions):
    assert [entry["action"] for entry in log.query(**filters)] == actions


@pytest.mark.parametrize("parts", [("", "b", "c"), ("a", "", "c"), ("a", "b", "")])
def test_an_incomplete_entry_is_refused(log, parts):
    with pytest.raises(ValueError):
        log.record(*parts)
    assert len(log.query()) == 3


def test_secrets_never_reach_the_file(log, path):
    log.record("user", "login", "site", attempts=[{"API_Token": "abc123!", "count": 2}])
    assert log.query(actor="user")[0]["context"] == {"attempts": [{"API_Token": "[redacted]", "count": 2}]}
    assert "abc123!" not in path.read_text()


def test_a_reopened_log_goes_on(log, path):
    again = AuditLog(path)
    again.record("admin", "close", "user:2")
    assert [entry["action"] for entry in again.query(target="user:2")] == ["revoke", "close"]


def test_an_edit_is_found(log, path):
    path.write_text(path.read_text().replace("job", "nobody"))
    with pytest.raises(Tampered, match="Line 2 "):
        log.query()


@pytest.mark.parametrize("line", [0, 1, 2])
def test_a_lost_line_is_found(log, path, line):
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:line] + lines[line + 1 :]))
    with pytest.raises(Tampered):
        log.query()
