"""Why survivors lived, in one project that has a function for each situation."""

from sample_trees import write_tree

import auditor
from auditor.core.observer import Observer
from auditor.execution.vetting import vet
from auditor.project.discovery import discover
from auditor.project.model import Options
from auditor.survivors.diagnosis.on_demand import look_closer

SOURCE = """\
import os
import time

LIMIT = 10
SEEN = []


def fits(size):
    return size <= LIMIT


def double(x):
    return x + x


def label(text, loud=False):
    return text.upper() if loud else text


def is_big(x):
    return double(x) > 100


def spread(x, y):
    return x - y


def is_apart(x, y):
    return bool(spread(x, y))


def stamp(x):
    return [time.time_ns(), id(object()), os.urandom(8), min(x.value(), x.cap)]


def remember(x):
    SEEN.append(x)


def greet(name):
    print(name)


def save(path, x):
    path.write_text(str(-x))


def parse(text):
    if text is None:
        return -text
    try:
        return int(text)
    except KeyError:
        return ~text


def unused(x):
    return -x


def ranked(weights):
    return weights[0] < weights[1]


class Box:
    depth = 3

    def __init__(self):
        self.__items = []

    def put(self, item):
        self.__items.append(item)

    def volume(self):
        return self.depth


async def ticks(x):
    yield -x


def deep(x):
    return -x
"""
SUITE = """\
import subprocess
import sys

import pytest

import shop


class Capped:
    cap = 99

    def value(self):
        return 5


class Weight:
    compared = 0

    def __lt__(self, other):
        Weight.compared += 1
        return True

    __le__ = __lt__


def test_fits():
    assert shop.fits(3)
    assert not shop.fits(40)


def test_big():
    assert shop.is_big(70)


def test_double():
    assert shop.double(4)
    assert shop.label("a")


def test_apart():
    assert shop.is_apart(5, 3) is True


def test_stamp():
    assert shop.stamp(Capped())[3] == 5


def test_greet():
    shop.greet("Ada")


def test_save(tmp_path):
    shop.save(tmp_path / "x", 4)


def test_parse():
    assert shop.parse("4") == 4


def test_box():
    shop.Box().put("pen")
    assert shop.Box().volume()


def test_ticks():
    with pytest.raises(StopIteration):
        shop.ticks(2).asend(None).send(None)


def test_deep():
    assert shop.deep(0) == 0
    subprocess.run([sys.executable, "-S", "-c", "import shop; shop.deep(7)"], check=True)


def test_ranked():
    Weight.compared = 0
    assert shop.ranked([Weight(), Weight()])
    assert Weight.compared == 1


def test_remember():
    shop.remember("key")
"""


def of_operator(result, function, operator):
    return next(m for m in result.mutants if (m.function, m.operator) == (function, operator))


# One test, so that parallel workers do not each repeat the audit.
def test_every_situation_gets_its_diagnosis(tmp_path):
    result = auditor.audit(write_tree(tmp_path, {"shop.py": SOURCE, "test_shop.py": SUITE}), jobs=1)
    expected = {
        ("fits", "le-to-lt"): ("missing-input", "1 test reaches `size <= LIMIT`, never with the two sides equal"),
        ("<module>", "integer-plus-one"): ("missing-input", "1 test uses this value"),
        ("is_big", "gt-to-ge"): ("missing-input", "every call returns, raises and leaves behind the same"),
        ("label", "flip-boolean"): ("missing-assertion", "`label('a')` returned 'a'; with the bug it returned 'A'"),
        # Had its operator been evaluated a second time, the test would have failed.
        ("ranked", "lt-to-le"): ("unknown", ""),
        # The helper returns 8 for 2, but its caller hides that from the test.
        ("spread", "swap-plus-minus"): ("missing-input", "every call returns"),
        ("remember", "empty-body"): ("missing-assertion", "left `SEEN` as ['key']; with the bug it left `SEEN` as []"),
        ("greet", "empty-body"): ("missing-assertion", "`greet('Ada')` printed 'Ada\\n'; with the bug it printed ''"),
        ("Box.put", "empty-body"): ("missing-assertion", "test_shop.py::test_box, `Box.put('pen')` left `self."),
        ("parse", "drop-sign"): ("not-reached", "`text is None` on line 49 is never true"),
        ("ticks", "drop-sign"): ("missing-assertion", "yielded -2; with the bug it yielded 2"),
        ("unused", "drop-sign"): ("not-reached", "No test calls `unused`"),
        # The clock, addresses and random bytes differ in every run.
        ("stamp", "drop-clamp"): ("unknown", ""),
        # What goes to a file, or happens in another process, is out of sight.
        ("save", "drop-sign"): ("unknown", ""),
        ("deep", "drop-sign"): ("unknown", ""),
    }
    found = {}
    for key, (_, words) in expected.items():
        mutant = of_operator(result, *key)
        found[key] = mutant.diagnosis or mutant.status, words if words in (mutant.explanation or "") else mutant
    assert found == expected
    assert all(m.explanation for m in result.mutants if m.status in ("survived", "no-coverage"))

    on_import = of_operator(result, "Box", "integer-plus-one")
    assert on_import.diagnosis == "unknown"
    project = discover(tmp_path, Options(jobs=1))
    look_closer(project, vet(project, [on_import]).candidates, Observer())
    assert "`Box.volume()` returned 3; with the bug it returned 4" in on_import.explanation
