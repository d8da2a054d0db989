"""Hand-ins that are identical apart from names, comments and layout."""

from dataclasses import replace

import pytest
from sample_batches import SOLUTION, SUBMISSIONS, write
from sample_submissions import prepared

from auditor.classroom.batch.likeness import Likeness, identical

PACKET = prepared().packet
CODE = """\
class Basket:
    def __init__(self):
        self.prices = []

    def add(self, price):
        self.prices.append(price)

    def cheapest(self):
        return min(self.prices, key=abs)
"""
TESTS = """\
import pytest
from shop import Basket

@pytest.mark.parametrize("prices, lowest", [([3, 1, 2], 1), ([7], 7), ([5, 5, 9], 5)])
def test_cheapest(prices, lowest):
    basket = Basket()
    for price in prices:
        basket.add(price=price)
    assert basket.cheapest() == lowest

def test_empty():
    with pytest.raises(ValueError):
        Basket().cheapest()
"""
ORIGINAL = {"shop.py": CODE, "tests/test_shop.py": TESTS}
DISGUISED = {
    "store/cart.py": '''\
class Cart:
    """Mine."""
    def least(this): return min(this.items, key=abs)  # quick
    def __init__(this) -> None:
        this.items = [
        ]
    def put(this, id: int):
        this.items.append(id)
'''.replace("\n", "\r\n"),
    "store/__init__.py": "",
    "cart_test.py": """\
from store.cart import Cart as C
import pytest
def test_nothing():
    with pytest.raises(ValueError): C().least()
@pytest.mark.parametrize(('xs', 'want'), [([3,1,2],1), ([7],7), ([5,5,9],5)], ids=['a', 'b', 'c'])
def test_least(xs, want):
    c = C()
    for x in xs: c.put(id=x)
    assert (c.least() == want), 'wrong'
""",
}


@pytest.fixture
def flagged(tmp_path):
    def groups(packet=None, **hand_ins):
        likeness = Likeness(packet)
        return identical({name: likeness.pieces_of(write(tmp_path / name, files)) for name, files in hand_ins.items()})

    return groups


def test_names_comments_and_layout_hide_nothing(flagged):
    assert flagged(a=ORIGINAL, b=DISGUISED, c={"shop.py": CODE}, d=ORIGINAL) == [["a", "b", "d"]]


@pytest.mark.parametrize(("old", "new"), [("[7], 7", "[8], 8"), ("min", "max"), ("append", "extend"), ("==", "<=")])
def test_what_the_code_does_tells_them_apart(flagged, old, new):
    assert flagged(a=ORIGINAL, b={path: text.replace(old, new) for path, text in ORIGINAL.items()}) == []


def test_a_natural_answer_is_not_flagged(flagged):
    tiny = {
        "add.py": "def add(a, b):\n    return a + b\n",
        "test_add.py": "def test_add():\n    assert add(1, 2) == 3\n",
    }

    usual = {"merge.py": SOLUTION, "test_merge.py": "def test_it():\n    assert merge([(1, 2), (2, 3)]) == [(1, 3)]\n"}

    assert flagged(a=tiny, b=tiny, c=usual, d=usual) == []


def test_the_starter_counts_neither_for_nor_against(flagged):
    packet = replace(PACKET, starter={"tests/test_given.py": TESTS.encode()})
    own = {"tests/test_own.py": TESTS.replace("7", "8")}

    assert flagged(packet, a=packet.starter, b=packet.starter, c={**packet.starter, **own}, d=own) == [["c", "d"]]


def test_without_a_packet_what_most_have_is_taken_for_the_starter(flagged):
    extended = {f"more{n}": {**ORIGINAL, "tests/test_own.py": TESTS.replace("7", f"1{n}")} for n in range(2)}

    assert flagged(a=ORIGINAL, b=ORIGINAL, copy=extended["more0"], **extended) == [["copy", "more0"]]


def test_code_that_python_refuses_or_barely_takes_does_no_harm(flagged):
    odd = {"a.py": "def (", "b.py": b"\xff\0", "c.py": "x = " + "1+" * 900 + "1", "d.py": "x = 0x" + "f" * 9000}

    assert flagged(a=ORIGINAL | odd, b=DISGUISED | odd, c=ORIGINAL | odd | {"a.py": "def ["}) == [["a", "b"]]


def test_no_two_samples_are_alike():
    likeness = Likeness(PACKET)

    assert identical({path.name: likeness.pieces_of(path) for path in SUBMISSIONS.iterdir() if path.is_dir()}) == []
