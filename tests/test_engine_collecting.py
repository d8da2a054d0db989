"""Code that runs early only because one test file is collected, and cold runs that collect only some files."""

from pathlib import Path

import pytest
from auditor.execution.reach import Trace
from auditor.worker.narrowing import Narrowing
from judged_edits import IN_SERIES, baseline_of, needs_fork, verdicts

pytestmark = needs_fork


def functions(*names):
    return "".join(f"def {name}(x):\n    return x + {number}\n" for number, name in enumerate(names, 11))


def test_what_one_file_works_out_at_import_is_its_own_affair_unless_it_is_kept(tmp_path):
    source = functions("checked", "echoed", "noted", "cached", "exported")
    source += "import functools\nNOTES = []\nremembered = functools.cache(cached)\n"
    files = {
        "lib.py": source,
        "test_a.py": """
            import lib
            VALUES = [lib.checked(0), lib.echoed(0)]
            def test(): assert [lib.checked(0), lib.echoed(0)] == VALUES
        """,
        "test_b.py": "import lib\n_ = lib.NOTES.append(lib.noted(0))",
        "test_c.py": "import lib\n_ = lib.remembered(0)",
        "test_d.py": "import os, lib\n_ = os.environ.update(EXPORTED=str(lib.exported(0)))",
        "test_z.py": """
            import os, lib
            def test_checked(): assert lib.checked(0) == 11
            def test_noted(): assert lib.NOTES == [lib.noted(0)]
            def test_exported(): assert os.environ["EXPORTED"] == str(lib.exported(0))
            def test_cached(): assert lib.remembered(0) == lib.cached(0)
        """,
    }

    found = verdicts(tmp_path, files, *((str(number), "0") for number in range(11, 16)))

    assert found == [IN_SERIES, *["survived cold"] * 4]


def test_what_a_shared_module_works_out_is_everybodys_whichever_file_comes_first(tmp_path):
    conftest = """
        import lib
        CASES = []
        def pytest_generate_tests(metafunc):
            if "case" in metafunc.fixturenames:
                CASES[:] = CASES or [lib.generated(0)]
                metafunc.parametrize("case", CASES)
    """
    files = {
        "lib.py": functions("helped", "borrowed", "generated"),
        "conftest.py": conftest,
        "helper.py": "import lib\nHELPED = lib.helped(0)",
        "test_a.py": "import helper\ndef test(): assert helper",
        "test_b.py": "import test_y\ndef test(): assert test_y",
        "test_c.py": "def test(case): assert case is not None",
        "test_y.py": "import lib\nBORROWED = lib.borrowed(0)\ndef test(): assert lib.borrowed(0) == BORROWED",
        "test_z.py": """
            import helper, lib
            def test_helped(): assert lib.helped(0) == helper.HELPED
            def test_generated(case): assert lib.generated(0) == case
        """,
    }

    assert verdicts(tmp_path, files, ("11", "0"), ("12", "0"), ("13", "0")) == ["survived cold"] * 3


def test_a_cold_run_enters_only_what_leads_to_its_tests_or_acts_at_import(tmp_path):
    test = "def test(): assert True"
    files = {"lib.py": "X = 1", "one/test_a.py": test, "two/test_b.py": test, "three/conftest.py": ""}
    files |= {"three/test_c.py": test, "four/test_d.py": "import os\nos.environ['MODE'] = 'd'"}

    with baseline_of(tmp_path, files) as (bench, baseline):
        assert baseline.cases[0].id == "one/test_a.py::test"
        names = Trace(bench.project, baseline).early.names_on_the_way([0])

    assert names == ["conftest.py", "four", "one", "test_a.py", "test_d.py", "three"]


@pytest.mark.parametrize(("path", "is_ignored"), [("one", None), ("one/test_a.py", None), ("two", True)])
def test_all_but_the_names_on_the_way_is_ignored(path, is_ignored):
    narrowing = Narrowing(["one/test_a.py::test"], ["one", "test_a.py"])

    assert narrowing.pytest_ignore_collect(Path(path)) is is_ignored
