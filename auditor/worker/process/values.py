"""What the worker takes for a plain value."""

# Exactly these types: they never change, hold nothing, and run none of the project's code.
ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes, range})
_ATOM_IDS = frozenset(map(id, ATOMS))


def is_atom(value: object) -> bool:
    return id(type(value)) in _ATOM_IDS  # Hashing or comparing the type could run its metaclass.
