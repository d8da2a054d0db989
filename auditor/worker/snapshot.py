"""Noticing when anything changes among the objects that can be reached from some others.

A snapshot lists every mutable object that it can reach, with what each one refers to. It never runs the project's
code.
"""

from __future__ import annotations

import collections
import contextlib
import functools
import gc
import io
import random
import sys
import types
import weakref
import zlib
from collections.abc import Callable, Iterable
from itertools import chain
from operator import is_
from typing import Any, Literal

from .holdings import DictHoldings, Holdings
from .ownership import SHARED, Ownership
from .paths import is_within, module_file

# A `memo` is a change to a functools cache alone, which spares later tests a call and gives them the same result.
# An `own` change is one to objects that only the running test's file can reach.
Change = Literal["none", "memo", "own", "state"]

MOST_OBJECTS = 200_000
_MOST_PLAIN_CONTENTS = 1000
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
PLAIN_VALUES = (str, bytes, int, float, bool, type(None))
ATOMS = (*PLAIN_VALUES, complex, range, types.CodeType, types.EllipsisType)
DEFINITIONS = (type, types.ModuleType, types.FunctionType)
_CONTAINERS = (list, set, collections.deque, types.CellType, types.SimpleNamespace, BaseException)
_FROZEN = (tuple, frozenset, types.MappingProxyType, property, classmethod, staticmethod, slice)
_GLOBAL_RANDOM = random.getstate.__self__  # type: ignore[attr-defined]
_CACHED_FUNCTION = type(functools.cache(len))
_follow_weak: Callable[[Any], object] = weakref.ref.__call__
# Machinery whose insides change in every run and tell a test nothing.
_MACHINERY = {"_pytest", "pytest", "pluggy", "logging", "_frozen_importlib", "_frozen_importlib_external", "_abc"}
_MACHINERY |= {"hypothesis", "coverage", "typing", "typing_extensions", "__future__", __name__.split(".")[0]}
# Values that never change, although they fill in their own fields when first asked.
_LAZY_VALUES = {"pathlib", "ipaddress"}
_NOISY_MODULES = {"sys", "builtins", "warnings", "tempfile", *_MACHINERY}
_STATELESS_NATIVES = {"types", "datetime", "zoneinfo", "re", "_struct", "operator", "weakref", "_collections"}
_STATELESS_NAMES = {"Decimal", "getset_descriptor", "member_descriptor", "NotImplementedType", "_Feature"}
_STATELESS_NAMES |= {"_tuplegetter"}  # a named tuple's field, whose module has another name from Python 3.12 on
# Python fills these in by itself when first they are needed.
_LAZY_NAMES = {"__warningregistry__", "__slotnames__", "__annotations__", "__annotations_cache__", "__annotate_func__"}
_LAZY_NAMES |= {"_classSetupFailed", "_class_cleanups", "tearDown_exceptions", "__signature__"}


class Snapshot:
    def __init__(self, root: str, objects: Iterable[object] = ()) -> None:
        self.is_partial = False  # Some reachable state cannot be seen, such as a database connection's.
        self._root = root
        # Unseeded, the global generator tells a test nothing; seeded, it counts among the process's settings.
        self._seen: dict[int, object] = {id(_GLOBAL_RANDOM): _GLOBAL_RANDOM}
        self._dicts, self._others = DictHoldings(), Holdings()
        self._probes: list[Callable[[], object]] = []
        self._probed: list[object] = []
        self._ownership = Ownership()
        self._has_proxies = False  # What one refers to cannot be read.
        self._caches: list[Any] = []
        self._readings: list[object] = []
        self._cache_readings: list[object] = []
        self._foreign_namespaces: dict[int, dict[str, object]] = {}
        self._module_count = 0
        self.include(objects)

    def include(self, objects: Iterable[object]) -> None:
        if self._module_count != len(sys.modules):
            self._module_count = len(sys.modules)
            self._foreign_namespaces = {
                id(namespace := object.__getattribute__(module, "__dict__")): namespace
                for module in list(sys.modules.values())
                if issubclass(type(module), types.ModuleType) and not self._is_ours(module)
            }
        libraries: list[object] = []
        self._walk(list(objects), libraries)
        was_partial = self.is_partial
        self._walk(libraries.copy(), None)
        self._ownership.claim(libraries, SHARED)
        self.is_partial = was_partial or len(self._seen) > MOST_OBJECTS

    def divide(self, own_modules: dict[str, object], shared: Iterable[object]) -> None:
        """Works out who owns what. `own_modules` are the test modules, by file, that no other file names."""
        for module in own_modules.values():
            package = sys.modules.get(str(vars(module).get("__name__")).rpartition(".")[0])
            if type(package) is types.ModuleType:
                self._ownership.unlink(vars(package), module)
        libraries = map(dict.values, self._foreign_namespaces.values())
        self._ownership.claim(list(chain.from_iterable(libraries)), SHARED)
        self._ownership.claim(shared, SHARED)
        for file, module in own_modules.items():
            self._ownership.claim([module], file)

    def holders(self, thing: object) -> list[object]:
        if id(thing) not in self._seen:
            return []
        return [self._seen.get(holder) for holder in self._ownership.holders(thing)] or [None]

    def change(self, test_file: str | None = None) -> Change:
        """What has changed since the last call."""
        readings = [probe() for probe in self._probes]
        cache_readings = [cache.cache_info() for cache in self._caches]
        changed = [thing for thing, old, new in zip(self._probed, self._readings, readings, strict=True) if old != new]
        used_caches = [
            cache
            for cache, old, new in zip(self._caches, self._cache_readings, cache_readings, strict=True)
            if old != new
        ]
        found: list[tuple[object, list[object]]] = [(cache, _cached_values(cache)) for cache in used_caches]
        for mapping, old, new in self._dicts.changes():
            if not are_same(old, new):
                found.append((mapping, _without_lazy_names(new)))
                if not are_same(_without_lazy_names(old), found[-1][1]):
                    changed.append(mapping)
        for thing, old, new in self._others.changes():
            if not are_same(old, new) and not _is_same_set_of_code(thing, old, new):
                changed.append(thing)
                found.append((thing, new))
        self._readings, self._cache_readings = readings, cache_readings
        if found:
            self.include(member for _, held in found for member in held)
        for holder, held in found:
            self._ownership.link(holder, held)
            self._ownership.claim(held, self._ownership.owner(holder))
        if not changed:
            return "memo" if used_caches else "none"
        is_own = all(self._ownership.owner(thing) == test_file for thing in changed)
        return "own" if is_own and not used_caches and not self._has_proxies else "state"

    def _is_ours(self, module: object) -> bool:
        return is_within(module_file(module) or "", self._root)

    def _walk(self, pending: list[object], libraries: list[object] | None) -> None:
        """The globals of libraries that the project uses go to `libraries`; those that they use in turn are left."""
        while pending and len(self._seen) <= MOST_OBJECTS:
            thing = pending.pop()
            kind = type(thing)
            if kind is str or kind is int or id(thing) in self._seen or id(thing) in self._foreign_namespaces:
                continue
            self._seen[id(thing)], first_member = thing, len(pending)
            if issubclass(kind, types.ModuleType):
                self._visit_module(thing, pending, libraries)
            elif issubclass(kind, type):
                home = sys.modules.get(home_of(thing))
                if home is None or self._is_ours(home):
                    pending += gc.get_referents(thing)
                elif home_of(thing).split(".")[0] not in sys.stdlib_module_names:
                    pending.append(home)
            elif kind is types.FunctionType:
                pending += self._function_parts(thing)
            elif kind is types.FrameType:
                continue  # A generator's variables are reached through the generator.
            elif (package := home_of(kind).split(".")[0]) not in _MACHINERY and package not in _LAZY_VALUES:
                self._visit_instance(thing, pending)
            self._has_proxies |= kind in weakref.ProxyTypes
            weakly_held = [_follow_weak(thing)] if issubclass(kind, weakref.ref) else []
            self._ownership.link(thing, pending[first_member:] + weakly_held)

    def _function_parts(self, function: Any) -> list[object]:
        package = str(function.__globals__.get("__name__", "")).split(".")[0]
        if package in _MACHINERY:
            return [function.__dict__.get("__wrapped__")]
        parts = [function.__dict__, function.__defaults__, function.__kwdefaults__, function.__closure__]
        if package not in sys.stdlib_module_names:
            parts += [function.__globals__, sys.modules.get(function.__globals__.get("__name__"))]
        return parts

    def _visit_module(self, module: object, pending: list[object], libraries: list[object] | None) -> None:
        namespace = object.__getattribute__(module, "__dict__")
        package = str(namespace.get("__name__", "")).split(".")[0]
        if self._is_ours(module):
            pending.append(namespace)
        elif libraries is not None and package not in _NOISY_MODULES:
            self._watch_dict(namespace)
            if package not in sys.stdlib_module_names:
                libraries += namespace.values()

    def _visit_instance(self, thing: Any, pending: list[object]) -> None:
        kind = type(thing)
        native = _native_base(kind)
        if kind is _CACHED_FUNCTION:
            self._caches.append(thing)
            self._cache_readings.append(thing.cache_info())
            pending += [thing.__dict__, *_cached_values(thing)]
            return
        if probe := _probe_for(thing, native):
            self._probes.append(probe)
            self._probed.append(thing)
            self._readings.append(probe())
            if native is not types.GeneratorType:
                return
        elif not _is_transparent(native):
            self.is_partial = True
            return
        if kind is not native or native is functools.partial:
            with contextlib.suppress(AttributeError):
                pending.append(object.__getattribute__(thing, "__dict__"))  # Or making it later would be a change.
        if issubclass(kind, dict):
            pending += self._watch_dict(thing)
        if kind is not dict:
            referents = gc.get_referents(thing)
            pending += referents
            if referents if kind is not native else not issubclass(kind, ATOMS + _FROZEN):
                self._others.add(thing)

    def _watch_dict(self, mapping: dict[Any, Any]) -> list[object]:
        return _without_lazy_names(self._dicts.add(mapping), keep_modules=True)


def plain_contents(values: Iterable[object]) -> list[object] | None:
    """All that the values hold, short of classes, modules and functions. None where it is much, or partly hidden."""
    contents: list[Any] = list(values)
    seen = set()
    for thing in contents:
        kind = type(thing)
        if kind in ATOMS or id(thing) in seen or issubclass(kind, DEFINITIONS):
            continue
        if len(contents) > _MOST_PLAIN_CONTENTS or not _is_transparent(_native_base(kind)):
            return None
        seen.add(id(thing))
        contents += gc.get_referents(thing)
        contents += dict.keys(thing) if issubclass(kind, dict) else ()
        contents.append(None)  # Or a member that moved to the next container would go unseen.
    return contents


def are_same(old: list[object], new: list[object]) -> bool:
    if len(old) != len(new):
        return False
    return all(map(is_, old, new)) or all(
        one is other or (type(one) is type(other) and type(one) in (str, int, bytes) and one == other)
        for one, other in zip(old, new, strict=True)
    )


def _is_same_set_of_code(thing: object, old: list[object], new: list[object]) -> bool:
    """Swapping a mutant in and out changes the order of such a set."""
    is_of_code = type(thing) is set and all(type(member) is types.CodeType for member in new)
    return is_of_code and set(map(id, old)) == set(map(id, new))


def _without_lazy_names(copy: list[object], *, keep_modules: bool = False) -> list[object]:
    """From the keys and then the values of a dict. A package gains a name whenever a submodule is imported."""
    half = len(copy) // 2
    kept = [
        (key, value)
        for key, value in zip(copy[:half], copy[half:], strict=True)
        if not (type(key) is str and key in _LAZY_NAMES) and (keep_modules or type(value) is not types.ModuleType)
    ]
    return list(chain.from_iterable(kept))


def _cached_values(cache: Any) -> list[object]:
    tables = [part for part in gc.get_referents(cache) if type(part) is dict and part is not cache.__dict__]
    held = [part for part in gc.get_referents(cache) if type(part) is not dict or all(part is not t for t in tables)]
    return held + [value for table in tables for value in table.values() if type(value).__name__ != "_lru_list_elem"]


def home_of(kind: Any) -> str:
    try:
        return str(type.__dict__["__module__"].__get__(kind))
    except AttributeError:
        return ""


def _native_base(kind: type) -> type:
    """The nearest base that is written in C, and so may keep state where the garbage collector does not look."""
    for base in type.__dict__["__mro__"].__get__(kind):
        flags = type.__dict__["__flags__"].__get__(base)
        if (not flags & _HEAP_TYPE or flags & _IMMUTABLE_TYPE or home_of(base) == "_random") and home_of(
            base
        ) != "typing":
            return base  # type: ignore[no-any-return]
    return object


def _is_transparent(native: type) -> bool:
    if native is object or issubclass(native, (dict, *ATOMS, *_CONTAINERS, *_FROZEN)):
        return True
    is_callable = any("__call__" in vars(base) for base in native.__mro__)
    return is_callable or home_of(native) in _STATELESS_NATIVES or native.__name__ in _STATELESS_NAMES


def _probe_for(thing: Any, native: Any) -> Callable[[], object] | None:
    """A way to read the state of a common object that keeps it in C."""
    name = f"{home_of(native)}.{native.__name__}"
    if name == "_random.Random":
        return lambda: native.getstate(thing)
    if name in ("itertools.count", "_thread.lock", "_thread.RLock", "decimal.Context"):
        return lambda: native.__repr__(thing)
    if name == "_contextvars.ContextVar":
        return lambda: id(thing.get(None))
    if name == "_queue.SimpleQueue":
        return lambda: native.qsize(thing)
    if native is types.GeneratorType:
        return lambda: thing.gi_frame and thing.gi_frame.f_lasti
    if native in (io.StringIO, io.BytesIO):
        return lambda: thing.closed or (native.tell(thing), native.getvalue(thing))
    if native is io.TextIOWrapper and any(
        thing is stream for stream in (sys.__stdout__, sys.__stderr__, sys.__stdin__)
    ):
        return lambda: None
    if name.startswith("builtins.") and hasattr(native, "__length_hint__"):
        return lambda: native.__length_hint__(thing)
    if name in ("builtins.bytearray", "array.array", "numpy.ndarray"):
        return lambda: zlib.crc32(bytes(thing) if native is bytearray else native.tobytes(thing))
    return None
