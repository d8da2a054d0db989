import pytest
from judged_edits import project_of, verdicts


@pytest.fixture
def verdict(tmp_path):
    """Of `lib.py` with the last `old` changed to `new`: its status and its route."""

    def verdict(source, tests, old, new, more=None, **settings):
        return verdicts(tmp_path / "work", project_of(source, tests, more), (old, new), **settings)[0]

    return verdict


@pytest.fixture
def status(verdict):
    return lambda *arguments, **settings: verdict(*arguments, **settings).split()[0]
