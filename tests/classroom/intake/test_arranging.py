"""Hand-ins as they come, as projects. Nothing is graded."""

import dataclasses

import msgspec
import pytest
from sample_batches import PROJECT, files_of, write
from sample_hand_ins import ASSERTS, BARE, CODE, FULL, FUNCTIONS, HAND_INS, TESTS_ALONE, notebook

from auditor.classroom.intake.draft import parse
from auditor.classroom.intake.imports import rename_modules
from auditor.classroom.intake.submission import open_submission
from auditor.classroom.packets.shelf import find_packet
from auditor.core.errors import InputError

PACKET = find_packet("slotmerge")
TESTS_ONLY = dataclasses.replace(PACKET, task=msgspec.structs.replace(PACKET.task, kind="tests-only"))
FLAT = dataclasses.replace(
    PACKET,
    task=msgspec.structs.replace(PACKET.task, public=["intervals:merge_intervals"]),
    **{part: {"intervals.py": CODE.encode()} for part in ("starter", "reference", "solution")},
)


@pytest.fixture
def arranged(tmp_path):
    """Batch grades what intake made, which takes it through intake again: that must change nothing."""

    def arrange(files, packet=PACKET):
        before = files_of(write(tmp_path / "in", files))
        with open_submission(tmp_path / "in", packet, tmp_path / "out") as hand_in:
            arrange.notes = " ".join(hand_in.notes)
        with open_submission(tmp_path / "out", packet) as again:
            assert (again.root, again.notes) == (tmp_path / "out", ())
        assert files_of(tmp_path / "in") == before
        return {path: data.decode() for path, data in files_of(tmp_path / "out").items()}

    return arrange


def suite_of(files):
    [text] = [text for path, text in files.items() if path.rpartition("/")[2].startswith("test_")]
    return text


@pytest.mark.parametrize(("packet", "module"), [(PACKET, "slotmerge.intervals"), (FLAT, "intervals")], ids=["", "flat"])
@pytest.mark.parametrize("name", HAND_INS)
def test_the_code_ends_up_where_the_task_and_the_tests_look_for_it(arranged, name, packet, module):
    files = arranged(HAND_INS[name], packet)

    code = files[module.replace(".", "/") + ".py"]
    assert "def merge_intervals" in code and "assert" not in code and "input" not in code
    assert f"from {module} import " in suite_of(files)
    assert suite_of(files).count("def test_") == 4


@pytest.mark.parametrize("name", [name for name in HAND_INS if name != "path_hack"])
def test_without_a_task_the_tests_import_the_code_beside_them(arranged, name):
    files = arranged(HAND_INS[name], None)

    [module] = [path.removesuffix(".py") for path, text in files.items() if "def merge_intervals" in text]
    assert f"from {module} import " in suite_of(files)
    assert suite_of(files).count("def test_") == 4


@pytest.mark.parametrize("packet", [PACKET, TESTS_ONLY], ids=["ordinary", "tests-only"])
@pytest.mark.parametrize(
    "files",
    [TESTS_ALONE, {"test_intervals.py": BARE.replace("from intervals", "from solution")}, {"intervals_test.py": FULL}],
)
def test_tests_alone_are_placed_and_get_no_solution(arranged, files, packet):
    assert arranged(files, packet) == {
        f"tests/{min(files)}": FULL,
        **{path: PACKET.starter[path].decode() for path in ("pyproject.toml", "tests/conftest.py")},
    }


def test_a_notebook_of_tests_alone(arranged):
    files = arranged({"w.ipynb": notebook("from intervals import merge_intervals", ASSERTS)}, TESTS_ONLY)

    assert "from slotmerge.intervals import merge_intervals" in files["tests/test_w.py"]
    assert "2 at 2, 3 at 5" in arranged.notes


def test_a_notebook_stands_in_for_the_untouched_starter(arranged):
    files = arranged({**PACKET.starter, "w.ipynb": notebook(CODE, ASSERTS)})

    assert CODE.split("def ")[1].strip() in files["slotmerge/intervals.py"]
    assert "from slotmerge.intervals import merge_intervals" in files["tests/test_w.py"]


@pytest.mark.parametrize(
    "more",
    [
        {"scratch.ipynb": "not even a notebook"},
        {"tests/test_intervals.py": CODE + FUNCTIONS},
        {"tests/test_intervals.py": BARE, "tests/intervals.py": CODE},
        {"tests/test_oracle.py": "from elsewhere.intervals import merge_intervals"},
        {"slotmerge/calendar.py": "def isleap(): ...", "tests/test_more.py": "from calendar import isleap"},
    ],
    ids=["notebook", "pasted copy", "copy beside the tests", "library", "standard library"],
)
def test_a_project_is_left_as_it_is(arranged, tmp_path, more):
    assert arranged(PROJECT | more).keys() == (PROJECT | more).keys()
    assert files_of(tmp_path / "out") == files_of(tmp_path / "in")


@pytest.mark.parametrize("task", ["ratelimit", "cachelab"])
def test_an_untouched_starter_without_code_is_left_for_grading_to_fail(tmp_path, task):
    packet = find_packet(task)

    with open_submission(write(tmp_path, packet.starter), packet) as hand_in:
        assert (hand_in.root, hand_in.notes) == (tmp_path, ())


def test_an_oracle_beside_tests_alone_is_no_solution(arranged):
    files = arranged({"oracle.py": CODE, "test_it.py": f"import oracle\n{FULL}"})

    assert "oracle.py" in files and "slotmerge/intervals.py" not in files


def test_a_module_named_like_the_package(arranged):
    files = arranged({"luhn.py": "def is_valid(): ...", "test_it.py": "import luhn"}, find_packet("luhn"))

    assert files["luhn/public.py"] == "def is_valid(): ..."
    assert files["tests/test_it.py"] == "import luhn.public as luhn"


def test_data_stays_within_reach_of_tests_that_move(arranged):
    tests = f"{FULL}\nCASES = open('cases.json')\n"

    assert {"cases.json", "tests/cases.json"} <= arranged(
        {"intervals.py": CODE, "test_it.py": tests, "cases.json": "1"}
    ).keys()


def test_tests_stay_where_their_junit_file_says_that_they_ran(arranged):
    files = arranged({**HAND_INS["bare"], "junit.xml": '<testcase classname="test_intervals" name="test_0"/>'})

    assert files["test_intervals.py"] == FULL and "pyproject.toml" not in files


def test_bom_and_crlf_survive_the_mending_of_imports(arranged):
    def saved(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    assert arranged({"intervals.py": CODE, "test_it.py": saved(BARE)})["tests/test_it.py"] == saved(FULL)


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"w.ipynb": "{"}, "w.ipynb is no readable notebook"),
        ({"w.ipynb": notebook(CODE, "def test_x(:\n  assert 1")}, "Cell 3 of w.ipynb is not Python at its line 1"),
        ({"w.ipynb": notebook(CODE, ASSERTS), "intervals.py": CODE}, "both in w.ipynb and in another file"),
        ({"a.ipynb": notebook(CODE, ASSERTS), "b.ipynb": notebook(CODE + "\nX = 1", ASSERTS)}, "both in b.ipynb"),
    ],
)
def test_doubt_is_explained(arranged, files, why):
    with pytest.raises(InputError, match=why):
        arranged(files)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import os, m; x = 'é'", "import os; from p import m; x = 'é'"),
        ("import m as n", "import p.m as n"),
        ("from m import (\n    a,  # why\n    b as c,\n)\nnext", "from p.m import a, b as c\n\n\n\nnext"),
        ("patch('m.a'); patch('p.m.a'); print('m.a')", "patch('p.m.a'); patch('p.m.a'); print('m.a')"),
        ("import_module('m'); [python, '-m', 'm']", "import_module('p.m'); [python, '-m', 'p.m']"),
        ("import q.n\nq.n.f(q.n.g)", "import n\nn.f(n.g)"),
        ("from q import n, other", "import n; from q import other"),
        ("import more, m2", "import more, m2"),
    ],
)
def test_renaming_modules(before, after):
    assert rename_modules(before, parse(before), "test_it.py", {"m": "p.m", "q.n": "n"}, has_moved=False) == after
