"""Small projects around one function, each with a suite in another style."""

import textwrap

from auditor.checks.stage import examine
from auditor.execution.bench import open_bench
from auditor.project.discovery import discover
from auditor.project.model import Options

SUBJECT = ["spans.core.merge"]
IMPORT = "import pytest\nfrom spans import core\nfrom spans.core import merge\n"

CORE = '''\
"""Half-open spans."""
import json
import sys

LIMIT = 100


def merge(spans):
    """
    >>> merge([(0, 2), (2, 5)])
    [(0, 5)]
    """
    out = []
    for start, end in sorted(spans):
        if end < start:
            raise ValueError("backwards")
        if out and start <= out[-1][1]:
            out[-1] = (out[-1][0], max(end, out[-1][1]))
        else:
            out.append((start, end))
    return out


def total(spans):
    return sum(end - start for start, end in merge(spans))


class Point:
    def __init__(self, x):
        self.x = x

    def __eq__(self, other):
        return self.x == other.x

    def double(self):
        return 2 * self.x


if __name__ == "__main__":
    print(json.dumps(merge(json.loads(sys.argv[1]))))
'''


def write_project(root, tests, files=None):
    everything = {
        "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = [".", "tests"]\ntestpaths = ["tests"]\n',
        "spans/__init__.py": "",
        "spans/core.py": CORE,
        "tests/test_it.py": IMPORT + textwrap.dedent(tests),
        **{path: textwrap.dedent(text) for path, text in (files or {}).items()},
    }
    for path, text in everything.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root


def evidence_of(root, **arguments):
    with open_bench(discover(root, Options(jobs=2))) as bench:
        return examine(bench, **arguments)


def name_of(evidence, index):
    return evidence.cases[index].id.rpartition("::")[2]


def flaws_of(evidence):
    return {name_of(evidence, index): flaw.code for index, flaw in evidence.unsound.items()}


def codes_of(evidence, severity=None):
    return {finding.code for finding in evidence.findings if severity in (None, finding.severity)}
