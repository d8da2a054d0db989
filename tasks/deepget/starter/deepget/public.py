"""Nested dicts and lists, by dotted path."""

_MISSING = object()


def get(obj, path: str, default=None):
    """Return the value at the path, or the default."""
    if not path:
        return obj
    for segment in path.split("."):
        obj = _child(obj, segment)
        if obj is _MISSING or obj is None:
            return default
    return obj


def set_(obj, path: str, value):
    """Store the value at the path, and return the root."""
    if not path:
        return obj
    segments = path.split(".")
    node = obj
    for segment in segments[:-1]:
        is_new = isinstance(node, list) and int(segment) >= len(node)
        child = None if is_new else _child(node, segment)
        if not isinstance(child, dict | list):
            child = {}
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
        return node.get(int(segment) if segment.isdigit() else segment, _MISSING)
    if isinstance(node, list) and segment.removeprefix("-").isdigit():
        return node[int(segment)]
    return _MISSING


def _store(node, segment, value):
    if isinstance(node, dict):
        node[_key(node, segment)] = value
    else:
        index = int(segment)
        node.extend([None] * (index + 1 - len(node)))
        node[index] = value
