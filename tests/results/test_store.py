"""Results come back from disk as they went, or with a clear error."""

import json

import pytest
from sample_results import mutant, result_of, typical_result

from auditor.core.errors import InputError
from auditor.reporting.json_report import render
from auditor.results.store import last_result_path, load_last_result, load_result, remember


@pytest.fixture(autouse=True)
def own_state(tmp_path, monkeypatch):
    monkeypatch.setenv("AUDIT_STATE_DIR", str(tmp_path / "state"))


@pytest.mark.parametrize("result", [typical_result(), result_of(mutant("1", file='caf\udce9\n"名".py'))])
def test_the_last_result_comes_back(result):
    assert remember(result)
    assert load_last_result() == result
    assert json.loads(last_result_path().read_text(encoding="utf-8"))["schema"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_saved_on_windows_is_read(tmp_path, encoding):
    (tmp_path / "result.json").write_text(render(typical_result()).decode(), encoding=encoding, newline="\r\n")
    assert load_result(tmp_path / "result.json") == typical_result()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"schema": 1, "verd', "damaged"),
        (b"\xff\x00\xfe", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b"[]", "not the result of an audit"),
        (b'{"schema": true, "verdict": "pass"}', "not the result of an audit"),
        (b'{"schema": 2, "verdict": "unheard of"}', "newer audit"),
        (b'{"schema": 1, "verdict": "pass", "mutants": [1]}', r"damaged.*mutants\[0\]"),
    ],
    ids=range(7),
)
def test_an_unusable_file_gets_a_cause(tmp_path, content, message):
    (tmp_path / "result.json").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_result(tmp_path / "result.json")
