"""Reports and JUnit files read the same from every editor and shell."""

import subprocess
import sys

import pytest

from auditor.checks.decoding import decode

TEXTS = [
    "",
    "12 passed",
    "na\xefve: 3 passed",
    "All 12 tests pass \u2013 see the caf\xe9\u2019s report.\r\n",
    "\x1b[32m5 passed\x1b[0m in 0.1s\n",
    '<testsuite tests="1"><testcase name="test_gr\xf6\xdfe[\xe9]"/></testsuite>',
    "5 passed\n" * 30_000 + "Voil\xe0.\n",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_comes_back_as_it_was_written(encoding):
    assert [text[:20] for text in TEXTS if decode(text.encode(encoding)) != text] == []


def test_what_is_no_text_is_still_searched():
    assert "5 passed" in decode(b"5 passed \x00 x")


def test_the_detector_is_loaded_only_when_needed():
    code = "import sys, auditor.pipeline; sys.exit('chardet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
