import pytest
from deepget import get, set_

DATA = {"a": [{"b": 1}, 2], "none": None, "zero": 0, "2024": "year", 7: "seven", "8": "text", 8: "number"}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("a.0.b", 1),
        ("a.1", 2),
        ("none", None),
        ("zero", 0),
        ("2024", "year"),
        ("7", "seven"),
        ("8", "text"),
        ("", DATA),
    ],
)
def test_get_finds(path, expected):
    assert get(DATA, path, "?") == expected


@pytest.mark.parametrize("path", ["x", "x.a", "9", "a.2", "a.9", "a.-1", "a.b", "a.1.b", "2024.0", "none.a"])
def test_get_misses(path):
    default = object()
    assert get(DATA, path, default) is default


@pytest.mark.parametrize(
    ("obj", "path", "expected"),
    [
        ({}, "a.b.c", {"a": {"b": {"c": "v"}}}),
        ({}, "a.1.b", {"a": [None, {"b": "v"}]}),
        ([1], "3", [1, None, None, "v"]),
        ([1, 2], "0", ["v", 2]),
        ({"a": [1]}, "a.1", {"a": [1, "v"]}),
        ({"a": {"b": 1}}, "a.0", {"a": {"b": 1, "0": "v"}}),
        ({3: "old"}, "3", {3: "v"}),
        ({"a": 5}, "a.b", {"a": {"b": "v"}}),
        ({"a": 5}, "", {"a": 5}),
    ],
)
def test_set(obj, path, expected):
    assert set_(obj, path, "v") is obj
    assert obj == expected
