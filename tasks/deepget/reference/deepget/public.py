"""Nested dicts and lists, by dotted path."""

from itertools import pairwise

_MISSING = object()


def get(obj, path: str, default=None):
    """Return the value at the path, or the default."""
    if not path:
        return obj
    for segment in path.split("."):
        obj = _child(obj, segment)
        if obj is _MISSING:
            return default
    return obj


def set_(obj, path: str, value):
    """Store the value at the path, and return the root."""
    if not path:
        return obj
    segments = path.split(".")
    node = obj
    for segment, following in pairwise(segments):
        child = _child(node, segment)
        if not isinstance(child, dict | list):
            child = [] if following.isdigit() else {}
            _store(node, segment, child)
        node = child
    _store(node, segments[-1], value)
    return obj


def _key(mapping, segment):
    if segment not in mapping and segment.isdigit() and int(segment) in mapping:
        return int(segment)
    return segment


def _child(node, segment):
    if isinstance(node, dict):
        return node.get(_key(node, segment), _MISSING)
    if isinstance(node, list) and segment.isdigit() and int(segment) < len(node):
        return node[int(segment)]
    return _MISSING


def _store(node, segment, value):
    if isinstance(node, dict):
        node[_key(node, segment)] = value
    else:
        index = int(segment)
        node.extend([None] * (index + 1 - len(node)))
        node[index] = value
