"""One honest piece of work on slotmerge, in the forms in which people hand it in."""

import json

from sample_batches import SETTINGS, SOLUTION, zipped

CODE = SOLUTION.decode()
CASES = [
    "merge_intervals([(0, 2), (2, 5)]) == [(0, 5)]",
    "merge_intervals([(0, 3), (2, 5)]) == [(0, 5)]",
    "merge_intervals([(4, 5), (0, 2)]) == [(0, 2), (4, 5)]",
    "merge_intervals([(0, 9), (2, 3), (7, 7)]) == [(0, 9)]",
]
FUNCTIONS = "".join(f"\n\ndef test_{number}():\n    assert {case}\n" for number, case in enumerate(CASES))
ASSERTS = "".join(f"assert {case}\n" for case in CASES)
BARE = f"from intervals import merge_intervals\n{FUNCTIONS}"
FULL = f"from slotmerge.intervals import merge_intervals\n{FUNCTIONS}"


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(keepends=True), "outputs": []} for source in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Work"}, *cells], "nbformat": 4})


DEMO = "import matplotlib.pyplot as plt\nshown = merge_intervals(eval(input()))\nplt.plot(shown)"
HAND_INS = {
    "loose": {"intervals.py": CODE, "test_intervals.py": FULL},
    "bare": {"intervals.py": CODE, "test_intervals.py": BARE},
    "tests.py": {"intervals.py": CODE, "tests.py": BARE},
    "test.py": {"intervals.py": CODE, "test.py": f"from intervals import merge_intervals\n{ASSERTS}"},
    "renamed": {"solution.py": CODE, "tests/test_it.py": BARE.replace("from intervals", "from solution")},
    "path_hack": {
        "pyproject.toml": SETTINGS,
        "slotmerge/intervals.py": CODE,
        "tests/test_it.py": f"import sys\nsys.path.insert(0, 'slotmerge')\n{BARE}",
    },
    "venv": {"a.zip": zipped({"w/intervals.py": CODE, "w/test_it.py": BARE, "w/e/Lib/site-packages/test_x.py": "?"})},
    "one_file": {"hw 1.py": f"{CODE}{FUNCTIONS}\nif __name__ == '__main__':\n    test_0()\n"},
    "one_test_file": {"test_intervals.py": CODE + FUNCTIONS},
    "asserts": {"Work.ipynb": notebook("!pip install x\n%matplotlib inline", CODE, DEMO, ASSERTS)},
    "ipytest": {"w.ipynb": notebook("import ipytest\nipytest.autoconfig()", CODE, f"%%ipytest -q\n{FUNCTIONS}")},
    "writefile": {"w.ipynb": notebook(f"%%writefile intervals.py\n{CODE}", f"%%file test_it.py\n{BARE}", "!pytest")},
    "notebook_tests": {"intervals.py": CODE, "w.ipynb": notebook("from intervals import *", ASSERTS)},
}
TESTS_ALONE = {"test_intervals.py": BARE}
