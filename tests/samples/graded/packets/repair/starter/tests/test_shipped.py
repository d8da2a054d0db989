from clamp import clamp


def test_above():
    assert clamp(9, 0, 5) == 5


def test_below():
    assert clamp(-1, 0, 5) == 0
