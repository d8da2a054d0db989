import pytest

from tally import NothingToUndo, Tally


def test_undo():
    tally = Tally()
    tally.add(2)
    assert tally.add(5) == 7
    assert tally.undo() == 2


def test_nothing_to_undo():
    with pytest.raises(NothingToUndo):
        Tally().undo()
