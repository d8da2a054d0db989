"""Which statements of a file are the code, which are its tests, and which only show it off."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence, Set

from auditor.classroom.intake.statements import FUNCTIONS, Statement, is_main_block

_TEST_TOOLS = frozenset({"pytest", "unittest", "ipytest", "hypothesis", "doctest", "mock"})
_FOR_SHOW = frozenset({"display", "get_ipython", "input", "plt", "sns", "ipytest", "exit", "quit"})
_DOUBLE = re.compile(r"_?(?:Fake|Stub|Mock|Dummy|Spy)(?![a-z])")


class Roles:
    def __init__(self, statements: Sequence[Statement], public: Set[str] | None) -> None:
        self._all = _without_replaced(statements)
        self._replaced = [each for each in statements if each not in self._all]
        self._public = public
        definitions = [each for each in self._all if each.is_definition]
        tests = [
            each for each in self._all if (each.is_test or each.is_for_pytest) and not each.binds & (public or set())
        ]
        subject = self._subject([each for each in definitions if each not in tests])
        self._own = self._needed(subject, [each for each in self._all if each not in tests])
        self._helpers = {name for each in definitions if each not in self._own for name in each.binds}
        self._runners = {name for each in tests if each.is_test for name in each.binds}
        for each in definitions:
            self._runners |= each.binds if each.uses & self._runners and not each.asserts else set()

        rest = [each for each in self._all if each not in self._own]
        script = [each for each in rest if self._is_script(each) and each not in tests]
        self._checks = [each for each in script if self._is_check(each)]
        constants = self._constants(script)
        helpers = self._needed([*tests, *constants], [each for each in rest if each not in self._checks], greedy=True)
        self.checks = self._groups([each for each in script if each not in helpers])
        grouped = [each for group in self.checks for each in group]
        helpers |= self._needed(grouped, [each for each in rest if not self._is_script(each)]) - {*grouped}
        helpers |= self._needed(helpers, [each for each in rest if each not in grouped and each not in self._checks])
        # What the tests never reach is the author's code, as is a block that runs it as a program.
        spare = [each for each in definitions if each not in {*helpers, *self._own} and not self._is_for_tests(each)]
        spare += [each for each in rest if is_main_block(each.nodes[0]) and not self._runs_tests(each)]
        spare = [each for each in spare if subject and not each.uses & (_bound(helpers) - _bound(self._imports()))]
        self._own |= self._needed(spare, [each for each in rest if each not in helpers and each not in grouped])

        self.has_tests = bool(self.checks) or any(each.is_test for each in tests)
        self.code = self._with_imports(self._own | {each for each in statements[:1] if _is_text(each)})
        self.tests = self._with_imports(helpers, grouped)
        self._on_the_tests_side = [*helpers, *grouped]
        self.shared = _used(self._on_the_tests_side) & _bound(each for each in self._own if not each.is_import)

    def doubt(self) -> str:
        """Why the two would behave otherwise once they are apart."""
        if not self.has_tests:
            return ""
        own = [each for each in self._own if not each.is_import]
        tests = [each for each in self._on_the_tests_side if not each.is_import]
        set_by_tests = {name for each in tests for name in each.rebinds | each.binds} & _used(own) & _bound(own)
        set_by_code = {name for each in own for name in each.rebinds} & _used(tests)
        if names := sorted(set_by_tests | set_by_code):
            return f"both work on the global `{names[0]}`"
        if own and (ways := sorted(_used(tests) & {"globals", "__name__"})):
            return f"the tests reach into their own module through `{ways[0]}`"
        for old in self._replaced:
            new = next(each for each in reversed(self._all) if each.is_definition and each.binds == old.binds)
            is_checked = any(old.start < each.start < new.start and each.uses & old.binds for each in self._checks)
            if is_checked and ast.dump(old.nodes[0]) != ast.dump(new.nodes[0]):
                return f"`{min(old.binds)}` is defined anew after assertions on it"
        return ""

    def _subject(self, definitions: Sequence[Statement]) -> list[Statement]:
        if self._public is not None:
            return [each for each in self._all if each.binds & self._public and not each.is_import]
        return [each for each in definitions if not self._is_for_tests(each)]

    def _is_for_tests(self, definition: Statement) -> bool:
        tools = _bound(each for each in self._imports() if _TEST_TOOLS & _packages(each))
        tests = _bound(each for each in self._all if each.is_test)
        is_function = isinstance(definition.nodes[0], FUNCTIONS)
        only_asserts = is_function and definition.asserts and not definition.returns and not definition.changes
        is_called_by_tests = any(each.is_test and each.uses & definition.binds for each in self._all)
        is_validator = is_called_by_tests and not re.search("check|assert|expect|verify|test", min(definition.binds))
        is_double = any(map(_DOUBLE.match, definition.binds))
        return bool(definition.uses & (tools | tests)) or is_double or (only_asserts and not is_validator)

    def _imports(self) -> list[Statement]:
        return [each for each in self._all if each.is_import]

    def _is_script(self, statement: Statement) -> bool:
        return not statement.is_definition and not statement.is_import

    def _runs_tests(self, statement: Statement) -> bool:
        calls = {ast.unparse(node.func) for node in statement.walk() if isinstance(node, ast.Call)}
        is_runner = any(
            re.match(r"(?:unittest\.(?:main|Text)|pytest\.main|ipytest\.|doctest\.)", call) for call in calls
        )
        return is_runner or bool(statement.uses & self._runners)

    def _is_check(self, statement: Statement) -> bool:
        asserting = _bound(each for each in self._all if each.is_definition and each.asserts) & self._helpers
        return (statement.asserts or bool(statement.uses & asserting)) and not self._runs_tests(statement)

    def _changes(self, statement: Statement) -> set[str]:
        """Also through the functions that it calls."""
        called = [each for each in self._all if isinstance(each.nodes[0], FUNCTIONS) and each.binds & statement.uses]
        is_call = isinstance(statement.nodes[0], ast.Expr | ast.For) and "print" not in statement.uses
        return statement.changes.union(*(each.changes | each.rebinds for each in called if is_call))

    def _needed(
        self, seeds: Iterable[Statement], among: Sequence[Statement], *, greedy: bool = False
    ) -> set[Statement]:
        """With what they use, and what sets that up before anything is asserted. `greedy` takes paths and seeds too."""
        needed = set(seeds)
        needed |= {each for each in among if greedy and self._is_script(each) and _prepares_the_run(each)}
        imported = _bound(self._imports())
        while True:
            wanted = _used(needed) - imported
            first = {name: min((each.start for each in among if name in each.binds), default=-1) for name in wanted}
            asserted = [each.start for each in self._all if self._is_script(each) and each.asserts]
            found = {
                each
                for each in among
                if not each.is_import and not is_main_block(each.nodes[0])
                for name in wanted & (each.binds if each.is_definition else each.binds | self._changes(each))
                if each.is_definition
                or (first[name] >= 0 and not any(first[name] < line <= each.start for line in asserted))
            }
            if found <= needed:
                return needed
            needed |= found

    def _constants(self, script: Sequence[Statement]) -> list[Statement]:
        """Plain data that only assertions use. It stays outside, so that each of them can be a test."""
        others = [each for each in script if each not in self._checks and "print" not in each.uses]
        return [
            each
            for each in others
            if isinstance(each.nodes[0], ast.Assign)
            and not each.uses
            and sum(bool(check.uses & each.binds) for check in self._checks) > 1
            and not any(each.binds & (other.binds | other.uses) for other in others if other is not each)
            and not any(each.binds & (check.binds | check.changes) for check in self._checks)
        ]

    def _groups(self, script: Sequence[Statement]) -> list[list[Statement]]:
        """Each assertion with all that leads up to it. Those that share a variable stay together, in their order."""
        script = [each for each in script if each in self._checks or not self._is_for_show(each)]
        variables, own = _bound(script), _bound(self._own)
        groups: list[list[Statement]] = []
        for place, check in enumerate(script):
            if check not in self._checks:
                continue
            group, wanted = [check], check.uses & variables
            done = groups[-1][-1].start if groups else -1
            for earlier in reversed(script[:place]):
                sets_up_the_code = earlier.start > done and (self._changes(earlier) | earlier.binds) & own
                if (earlier.binds | earlier.uses) & wanted or sets_up_the_code:
                    group.append(earlier)
                    is_certain = isinstance(earlier.nodes[0], ast.Assign | ast.AnnAssign)
                    wanted = (wanted - earlier.binds if is_certain else wanted) | (earlier.uses & variables)
            while groups and groups[-1][-1].start >= min(each.start for each in group):
                group += groups.pop()
            groups.append(sorted(set(group), key=lambda each: each.start))
        return groups

    def _is_for_show(self, statement: Statement) -> bool:
        return bool(statement.uses & _FOR_SHOW) or self._runs_tests(statement) or is_main_block(statement.nodes[0])

    def _with_imports(self, chosen: Set[Statement], more: Sequence[Statement] = ()) -> list[Statement]:
        used = _used([*chosen, *more]) | {"*"}
        imports = {each for each in self._imports() if each.binds & used or "__future__" in _packages(each)}
        return sorted({*chosen, *imports}, key=lambda each: each.start)


def _without_replaced(statements: Sequence[Statement]) -> list[Statement]:
    """Of two plain definitions of one name the later counts, as it does after running all cells."""

    def is_plain(each: Statement) -> bool:
        return each.is_definition and not each.is_test and not getattr(each.nodes[0], "decorator_list", None)

    last = {min(each.binds): each for each in statements if is_plain(each)}
    extended = {name for name, each in last.items() if name in map(ast.unparse, getattr(each.nodes[0], "bases", ()))}
    return [each for each in statements if not is_plain(each) or each.binds & extended or last[min(each.binds)] is each]


def _packages(statement: Statement) -> set[str]:
    names = [node.module or "" for node in statement.nodes if isinstance(node, ast.ImportFrom)]
    names += [alias.name for node in statement.nodes if isinstance(node, ast.Import) for alias in node.names]
    return {name.partition(".")[0] for name in names}


def _prepares_the_run(statement: Statement) -> bool:
    return ast.unparse(statement.nodes[0]).startswith(("sys.path.", "random.seed("))


def _is_text(statement: Statement) -> bool:
    return isinstance(node := statement.nodes[0], ast.Expr) and isinstance(node.value, ast.Constant)


def _bound(statements: Iterable[Statement]) -> set[str]:
    return {name for each in statements for name in each.binds}


def _used(statements: Iterable[Statement]) -> set[str]:
    return {name for each in statements for name in each.uses}
