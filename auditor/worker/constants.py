"""Which tests read each module-level constant, so that its mutants need no fresh import.

In the traced run the constant's key in its module is a string that notes every use. A lookup must compare keys, so
it is seen however it is spelled: as a global, an attribute, `getattr`, or in a doctest's copy of the namespace.
"""

from __future__ import annotations

import ast
import builtins
import dis
import functools
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType
from typing import Any

from .paths import absolute
from .protocol import BEFORE_TESTS, BUILDING, Setup, is_before_tests
from .tables import SPECIAL_NAMES, bound_by, tables_of
from .units import constant_name, read_source
from .untraced import untraced
from .uses import Uses, changeable_depth

Constant = tuple[str, int | str]  # its file, and its line or, in a table, its name

_HOOK, _BUILDING_HOOK = "__audit_bound__", "__audit_building__"
_IMPORT_FROM = dis.opmap["IMPORT_FROM"]
_NOWHERE = ast.Pass(lineno=-1, end_lineno=-1, col_offset=-1, end_col_offset=-1)
_frame = sys._getframe


class _Key(str):
    __slots__ = ("_on_use",)
    _on_use: Callable[[FrameType], None]

    def __eq__(self, other: object) -> bool:
        is_same = str.__eq__(self, other)
        if is_same is True:
            object.__getattribute__(self, "_on_use")(_frame(1))
        return is_same

    def __hash__(self) -> int:
        object.__getattribute__(self, "_on_use")(_frame(1))
        return str.__hash__(self)

    def __getattribute__(self, name: str) -> Any:
        object.__getattribute__(self, "_on_use")(_frame(1))
        return getattr(str.__str__(self), name)


class ConstantWatch:
    def __init__(self, setup: Setup, switch: Callable[[str], object] | None = None) -> None:
        """`switch` changes the context, this watch's too."""
        self.context = BEFORE_TESTS
        self._switch = switch
        self._files = {absolute(setup, path): path for path in setup["sources"]}
        self._readers: dict[Constant, set[str]] = {}
        self._writers: dict[Constant, set[str]] = defaultdict(set)  # those of them that may do more than read
        self._uses = Uses()
        self._homes: dict[Constant, list[tuple[str, str]]] = defaultdict(list)
        self._being_imported: list[tuple[int, str, Constant, str]] = []
        setattr(builtins, _HOOK, self._bound)
        setattr(builtins, _BUILDING_HOOK, self._building)
        get_code = SourceFileLoader.get_code

        def get_noting_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            code = get_code(loader, name)
            return untraced(lambda: self._with_hooks(loader.path)) if loader.path in self._files else code

        SourceFileLoader.get_code = get_noting_code  # type: ignore[assignment, method-assign]

    def findings(self) -> dict[str, dict[int, Any]]:
        """By file and line: the tests that read the constant, and its homes, unless more than tests read it."""
        return self._found(int)

    def table_findings(self) -> dict[str, dict[str, Any]]:
        """The same by file and name, for the names of tables. The table's own statements may read these too."""
        return self._found(str)

    def _found(self, kind: type) -> dict[str, dict[Any, Any]]:
        for _, _, constant, context in self._being_imported:
            self._readers[constant].add(context)
        found: dict[str, dict[Any, Any]] = defaultdict(dict)
        for (path, key), contexts in self._readers.items():
            readers = contexts - {BUILDING + path} if kind is str else contexts
            if type(key) is kind and all(map(str.isdigit, readers)):
                tests, writers = (sorted(map(int, each)) for each in (readers, readers & self._writers[path, key]))
                found[path][key] = {"tests": tests, "writers": writers, "homes": self._homes[path, key]}
        return found

    def _with_hooks(self, path: str) -> CodeType:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # The real compilation has given them.
            tree = ast.parse(read_source(path), path)
            tree.body = list(_hooked(tree, self._files[path]))
            return compile(tree, path, "exec", dont_inherit=True)

    def _building(self, path: str | None) -> None:
        """The statements of a file's tables begin, or end."""
        if self._switch and path and self.context == BEFORE_TESTS:
            self._switch(BUILDING + path)
        elif self._switch and not path and self.context.startswith(BUILDING):
            self._switch(BEFORE_TESTS)

    def _bound(self, defined: Constant | None, names: tuple[tuple[str, str], ...]) -> None:
        """A statement has just defined a constant, or imported names, some of which may be constants."""
        namespace = _frame(1).f_globals
        if defined:
            if names[0][0] in namespace:  # A loop over nothing binds no name.
                self._readers.setdefault(defined, set())
                self._watch(namespace, names[0][0], defined)
            return
        ours = [entry for entry in self._being_imported if entry[0] == id(namespace)]
        for entry in ours:
            for alias in (alias for name, alias in names if name == entry[1]):
                self._watch(namespace, alias, entry[2])
                if entry in self._being_imported:
                    self._being_imported.remove(entry)

    def _watch(self, namespace: dict[str, Any], name: str, constant: Constant) -> None:
        readers, writers = self._readers[constant], self._writers[constant]
        value = namespace.pop(name)
        depth = functools.cache(lambda: changeable_depth(value))  # A table may go on growing until the tests begin.

        def on_use(frame: FrameType) -> None:
            if (context := self.context) in writers:
                return
            code, offset = frame.f_code, frame.f_lasti
            may_write = context.isdigit() and self._uses.may_write(code, offset, depth=depth())
            if (context in readers and not may_write) or _is_machinery(frame, name):
                return
            if code.co_code[offset] == _IMPORT_FROM:
                self._being_imported.append((id(frame.f_globals), name, constant, context))
            else:
                readers.add(context)
            if may_write:
                writers.add(context)

        if is_before_tests(self.context):
            home = str(namespace.get("__name__"))
            if getattr(sys.modules.get(home), "__dict__", None) is not namespace:
                readers.add(BEFORE_TESTS)  # Nobody could find this module again to put the mutant in.
            self._homes[constant].append((home, name))
        else:
            readers.add(self.context)
        key = _Key(name)
        key._on_use = on_use
        namespace[key] = value


def _is_machinery(frame: FrameType, name: str) -> bool:
    """pytest searches a module for fixtures, and `from` checks that a name is there; neither minds the value."""
    package = frame.f_globals.get("__name__", "")
    if frame.f_code.co_name == "_handle_fromlist":
        return name != "__all__"
    if package == "inspect" and getattr(frame.f_locals.get("predicate"), "__module__", None) == "inspect":
        return True  # `getmembers` looks for functions, classes or modules, and no literal is one.
    if package == "inspect" and frame.f_back:
        return _is_machinery(frame.f_back, name)
    return package in ("_pytest.compat", "_pytest.fixtures", "_pytest.python", __name__)


def _hooked(tree: ast.Module, path: str) -> Iterator[ast.stmt]:
    tables = tables_of(tree)
    building = {each for table in tables for each in table.statements if not isinstance(each, ast.FunctionDef)}
    for previous, statement, following in zip([None, *tree.body], tree.body, [*tree.body[1:], None], strict=False):
        if statement in building and previous not in building:
            yield _hook_call(statement, _BUILDING_HOOK, path)
        yield statement
        if statement in building:
            # On a loop's line, these would make coverage take a `break` for the loop's running out.
            place = _NOWHERE if isinstance(statement, ast.For) else statement
            yield from (_hook_call(place, _HOOK, (path, name), ((name, name),)) for name in bound_by(statement))
            if following not in building:
                yield _hook_call(place, _BUILDING_HOOK, None)
        elif (name := constant_name(statement)) and name not in SPECIAL_NAMES:
            yield _hook_call(statement, _HOOK, (path, statement.lineno), ((name, name),))
        elif isinstance(statement, ast.ImportFrom) and statement.module != "__future__":
            names = tuple((alias.name, alias.asname or alias.name) for alias in statement.names)
            yield _hook_call(statement, _HOOK, None, names)


def _hook_call(statement: ast.stmt, hook: str, *arguments: object) -> ast.stmt:
    call = ast.parse(f"{hook}{arguments!r}").body[0]
    for part in ast.walk(call):
        ast.copy_location(part, statement)
    return call
