import pytest


@pytest.fixture(autouse=True)
def _private_state(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("AUDIT_STATE_DIR", str(tmp_path_factory.mktemp("state")))
