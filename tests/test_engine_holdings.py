"""What the project holds: changes to it are all seen, and a code object among it is replaced only in a set."""

import random

import pytest
from auditor.worker.holdings import DictHoldings, Holdings
from judged_edits import IN_SERIES, needs_fork, verdicts


@pytest.mark.parametrize("kind", [Holdings, DictHoldings])
def test_exactly_the_changed_holders_are_reported_once(kind):
    chance, holdings = random.Random(0), kind()
    holders = [{} if kind is DictHoldings else [] for _ in range(8)]
    for holder in holders:
        holdings.add(holder)

    def members(holder):
        return kind().add(holder)

    for _ in range(200):
        before = list(map(members, holders))
        for holder in chance.sample(holders, chance.randrange(4)):
            values = chance.choices(range(3), k=chance.randrange(3))
            holder.clear()
            holder.update(zip("ab", values, strict=False)) if kind is DictHoldings else holder.extend(values)
        expected = [(id(each), old, members(each)) for each, old in zip(holders, before, strict=True)]

        assert [(id(each), *rest) for each, *rest in holdings.changes()] == [e for e in expected if e[1] != e[2]]


def test_a_member_that_moves_to_the_next_holder_changes_both():
    holdings, first, second = Holdings(), ["member"], []
    holdings.add(first)
    holdings.add(second)
    second.append(first.pop())

    assert list(holdings.changes()) == [(first, ["member"], []), (second, [], ["member"])]


@needs_fork
def test_a_kept_code_object_is_replaced_in_a_set_and_imported_anew_elsewhere(tmp_path):
    source = """
        import sys
        def is_known():
            return sys._getframe(1).f_code in IN_SET or sys._getframe(1).f_code in IN_DICT
        def first(x):
            return is_known() and x + 11
        def second(x):
            return is_known() and x + 12
        IN_SET = {first.__code__}
        IN_DICT = {second.__code__: True}
    """
    tests = """
        import lib
        def test_first(): assert lib.first(0) == 11
        def test_second(): assert lib.second(0) == 12
    """
    edits = [("11", "0"), ("x + 11", "11 - x"), ("11", "1"), ("x + 12", "12 - x")]

    found = verdicts(tmp_path, {"lib.py": source, "test_lib.py": tests}, *edits)

    assert found == [IN_SERIES, "survived warm", IN_SERIES, "survived cold"]
