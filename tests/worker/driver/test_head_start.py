"""What a worker reads ahead of its forks changes nothing that a project can see."""

from sample_batches import write

from auditor import audit

SUITE = """
from importlib import metadata

from doubling import double


def test_double(from_own_plugin):
    assert "entry_points" not in vars(metadata.PathDistribution)
    assert double(from_own_plugin) == 6
"""


def test_a_plugin_in_the_projects_own_metadata_loads_and_the_standard_library_is_untouched(tmp_path):
    files = {
        "doubling.py": "def double(number):\n    return 2 * number\n",
        "tests/test_doubling.py": SUITE,
        "own_plugin.py": "import pytest\n\n@pytest.fixture\ndef from_own_plugin():\n    return 3\n",
        "own-1.dist-info/METADATA": "Name: own\nVersion: 1\n",
        "own-1.dist-info/entry_points.txt": "[pytest11]\nown = own_plugin\n",
    }

    result = audit(write(tmp_path, files), source=["doubling.py"], jobs=1)

    assert (result.verdict, result.tests.passed) == ("pass", 1)
