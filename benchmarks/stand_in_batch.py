"""`audit batch` whose grades are copies of real ones: python -m benchmarks.stand_in_batch GRADED batch ...

GRADED is the output of a real batch. All that the controller does is as ever, and nothing else runs.
"""

from __future__ import annotations

import itertools
import sys
from pathlib import Path
from unittest import mock

from auditor.classroom.batch.grader_process import GraderPool
from auditor.cli.main import main

if __name__ == "__main__":
    results = itertools.cycle(sorted(Path(sys.argv[1]).glob("reports/*/result.json")))
    with mock.patch.object(GraderPool, "grade", lambda *_: next(results).read_bytes()):
        sys.exit(main(sys.argv[2:]))
