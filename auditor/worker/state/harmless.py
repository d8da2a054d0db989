"""What is known to keep no state out of a footprint's sight. Whatever is not listed here may keep some."""

from __future__ import annotations

import abc
import collections
import datetime
import functools
import re
import sys
import types

import pytest

from ..process.hearing import WORKER
from ..process.values import ATOMS

# The code of these packages is not followed, so a test may use no more of them than is listed below.
UNFOLLOWED = frozenset({*sys.stdlib_module_names, "_pytest", "pytest", "pluggy", "pytest_randomly", WORKER})

# The functions and classes of these modules change nothing but their arguments, and fetch nothing by a given name.
_MODULES = {"abc", "base64", "binascii", "bisect", "cmath", "collections", "collections.abc", "contextlib", "copy"}
_MODULES |= {"dataclasses", "datetime", "enum", "fractions", "functools", "heapq", "itertools", "json", "math"}
_MODULES |= {"numbers", "operator", "re", "reprlib", "string", "struct", "textwrap", "types", "typing", "unicodedata"}
_MODULES |= {"unittest.case"}
_EXCEPT = {"attrgetter", "methodcaller", "Formatter", "chdir", "redirect_stdout", "redirect_stderr", "overload"}
_EXCEPT |= {"clear_overloads", "addModuleCleanup", "enterModuleContext", "doModuleCleanups"}
_FUNCTIONS = {
    "builtins": {"abs", "aiter", "all", "anext", "any", "ascii", "bin", "callable", "chr", "delattr", "divmod"}
    | {"format", "hasattr", "hash", "hex", "id", "isinstance", "issubclass", "iter", "len", "max", "min", "next"}
    | {"oct", "ord", "pow", "repr", "round", "setattr", "sorted", "sum"},
    "time": {"time", "time_ns", "monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns", "sleep"},
}
_PYTESTS = (pytest.approx, pytest.fail, pytest.raises, pytest.skip, pytest.xfail)
HARMLESS_OBJECTS = frozenset(map(id, (*_PYTESTS, NotImplemented, Ellipsis)))

# Instances of these never change in a way that a test could see.
FIXED_TYPES = frozenset(
    {*ATOMS, re.Pattern, datetime.date, datetime.timedelta, datetime.timezone, types.MemberDescriptorType}
    | {type(vars(abc.ABC)["_abc_impl"]), type(vars(collections.namedtuple("Sample", "field"))["field"])}
    | {pytest.Mark, pytest.MarkDecorator}
)
# Of these, the garbage collector sees all that can change.
TRANSPARENT_TYPES = frozenset(
    {object, tuple, list, dict, set, frozenset, slice, property, classmethod, staticmethod, functools.partial}
    | {collections.deque, collections.OrderedDict, collections.defaultdict, datetime.datetime, datetime.time}
    | {types.CellType, types.MethodType, types.MappingProxyType, types.SimpleNamespace, types.GenericAlias}
    | {types.UnionType, *FIXED_TYPES}
)

# Most special attributes lead to objects that no name in the code stands for.
_SPECIAL = {name for kind in (int, float, str, list, dict, set, BaseException) for name in dir(kind) if "__" in name}
_SPECIAL |= {"__name__", "__qualname__", "__module__", "__version__", "__call__", "__enter__", "__exit__", "__next__"}
_SPECIAL |= {"__missing__", "__post_init__", "__wrapped__", "__get__", "__set__", "__copy__", "__deepcopy__"}
_SPECIAL -= {"__dict__", "__getattribute__", "__getstate__", "__reduce__", "__reduce_ex__", "__traceback__"}
# These lead to frames, to pytest's own objects, or to state that a harmless class keeps elsewhere.
_ATTRIBUTES = {"gi_frame", "cr_frame", "ag_frame", "tb", "traceback", "getrepr", "pytestmark", "_outcome", "register"}
_ATTRIBUTES |= {"_excinfo", "assertLogs", "assertNoLogs", "assertWarns", "assertWarnsRegex"}
# Python calls these at a time of its own choosing, or remembers their answers out of sight.
UNTIMELY_METHODS = frozenset({"__del__", "__subclasshook__", "__subclasscheck__"})


def is_harmless(module: str, name: str, *, is_class: bool = False) -> bool:
    if module == "builtins" and is_class:
        return True
    return (module.removeprefix("_") in _MODULES and name not in _EXCEPT) or name in _FUNCTIONS.get(module, ())


def is_harmless_attribute(name: str) -> bool:
    return name in _SPECIAL if name.startswith("__") and name.endswith("__") else name not in _ATTRIBUTES
