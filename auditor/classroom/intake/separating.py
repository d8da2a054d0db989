"""Getting code and tests out of notebooks, and out of a file that has both, where the hand-in lacks either."""

from __future__ import annotations

import keyword
import posixpath
import re
import sys
from collections.abc import Set

from auditor.classroom.intake.draft import Draft, parsed
from auditor.classroom.intake.imports import imports_of
from auditor.classroom.intake.notebooks import read_notebook
from auditor.classroom.intake.placing import tests_folder
from auditor.classroom.intake.roots import SETTINGS
from auditor.classroom.intake.solution import defined, entry_points, is_in_place
from auditor.classroom.intake.splitting import APART, Split, split
from auditor.classroom.intake.statements import is_test
from auditor.classroom.packets.model import Packet, is_test_path, module_of
from auditor.core import InputError

_MAY_TEST = re.compile(r"assert|def test|raises")


def separate(draft: Draft, packet: Packet | None) -> None:
    _Separation(draft, packet).run()


class _Separation:
    def __init__(self, draft: Draft, packet: Packet | None) -> None:
        self._draft, self._packet = draft, packet
        self._starter = packet.starter if packet else {}
        self._public = {entry.partition(":")[2] for entry in packet.task.public} if packet else set()

    def run(self) -> None:
        draft = self._draft
        if any("python_files" in draft.text(name) for name in SETTINGS if name in draft.files):
            return  # Names then say nothing of which files are tests.
        if not draft.has_folders and list(filter(is_test_path, draft.ending(".py"))) == ["tests.py"]:
            draft.move("tests.py", "test_tests.py")  # unittest finds it under the first name, and pytest does not.
        if not (self._has_tests() and self._has_code()):
            for path in draft.ending(".ipynb"):
                self._take_notebook(path)
        own = [path for path in draft.ending(".py") if self._is_own(path) and not path.endswith("conftest.py")]
        had_code, had_tests = self._has_code(), self._has_tests()
        for path in own:
            if not is_test_path(path):
                if not had_tests and path != "setup.py" and _MAY_TEST.search(draft.text(path)):
                    self._take_file(path)
            elif (not had_code and self._holds_the_code(path)) or (not had_tests and self._is_script(path)):
                self._take_file(path, has_the_code=not had_code and self._holds_the_code(path))

    def _is_own(self, path: str) -> bool:
        return self._draft.read(path).split() != self._starter.get(path, b"").split()

    def _has_tests(self) -> bool:
        paths = [path for path in self._draft.ending(".py") if is_test_path(path) and self._is_own(path)]
        return any(not self._is_script(path) for path in paths if not path.endswith(("conftest.py", "__init__.py")))

    def _is_script(self, path: str) -> bool:
        """Whether it is a test file by its name alone, with assertions that run as it is imported."""
        tree, is_named = self._draft.tree(path), is_test_path(posixpath.basename(path))
        return is_named and not self._draft.has_folders and bool(tree.body) and not any(map(is_test, tree.body))

    def _has_code(self, *, is_own: bool = False) -> bool:
        draft, packet = self._draft, self._packet
        sources = [path for path in draft.sources if self._is_own(path) or not is_own]
        if packet and self._public:
            stems = {posixpath.basename(path) for path in entry_points(packet)} - {"__init__.py"}
            is_laid_out = bool(sources) and is_in_place(draft, packet)
            return is_laid_out or any(
                posixpath.basename(p) in stems or defined(draft.tree(p)) & self._public for p in sources
            )
        return any(draft.tree(path).body or draft.read(path).strip() for path in sources)

    def _holds_the_code(self, path: str) -> bool:
        """Tests that import their subject hold at most a copy of it."""
        tree = self._draft.tree(path)
        imports = imports_of(tree, path)
        if self._public:
            return bool(defined(tree) & self._public) and not any(names & self._public for names in imports.values())
        packages = {name.partition(".")[0] for name in imports}
        return packages <= {*sys.stdlib_module_names, "pytest", "hypothesis"} and len(self._draft.ending(".py")) == 1

    def _take_file(self, path: str, *, has_the_code: bool = True) -> None:
        draft = self._draft
        home = (
            self._new_module(path)
            if is_test_path(path) or not module_of(path).replace(".", "_").isidentifier()
            else path
        )
        parts = self._split(path, draft.text(path), home, has_the_code=has_the_code)
        if not parts.tests or (not parts.code and is_test_path(path) and any(map(is_test, draft.tree(path).body))):
            return
        if (
            not parts.code and draft.has_folders
        ):  # A project's own pytest overlooks these tests too, and the audit says so.
            return
        del draft.files[path]
        made = self._keep(parts, home, path if is_test_path(path) else self._new_test_file(path))
        draft.notes.append(f"{path} is read as {made}; its lines keep their numbers.")

    def _take_notebook(self, path: str) -> None:
        draft = self._draft
        script = read_notebook(path, draft.read(path))
        for name, text in script.files.items():
            if name not in draft.files or not self._is_own(name):
                draft.files[name] = text.encode(errors="replace")
        has_the_code = not self._has_code(is_own=True)
        if not has_the_code and not self._packet:  # It may bring code of its own beside what it imports.
            modules = set(map(module_of, draft.sources))
            has_the_code = modules.isdisjoint(imports_of(parsed(script.text), path))
        home = self._new_module(path)
        parts = self._split(path, script.text, home, has_the_code=has_the_code)
        if parts.tests and not has_the_code and self._holds_a_copy(script.text):
            raise InputError(
                f"The solution is both in {path} and in another file.", "Remove the one that does not count."
            )
        if parts.code and self._packet and is_in_place(draft, self._packet):  # It is still as in the starter.
            home = next(iter(entry_points(self._packet)))
            parts = self._split(path, script.text, home, has_the_code=True)
        if script.files:
            draft.notes.append(f"{path} writes {', '.join(script.files)}.")
        if parts.code or parts.tests:
            cells = ", ".join(f"{cell} at {line}" for cell, line in script.starts.items())
            made = self._keep(parts, home, self._new_test_file(path))
            draft.notes.append(f"{path} is read as {made}, where its cells start at these lines: {cells}.")
        if parts.code or parts.tests or script.files:
            del draft.files[path]

    def _holds_a_copy(self, text: str) -> bool:
        return bool(defined(parsed(text)) & self._public)

    def _split(self, path: str, text: str, home: str, *, has_the_code: bool) -> Split:
        public: Set[str] | None = set() if not has_the_code else self._public or None
        if public and not defined(parsed(text)) & public and home in self._draft.files and self._packet:
            public = None if module_of(home).partition(".")[0] in self._packet.packages else public
        try:
            return split(path, text, module_of(home), public)
        except RecursionError:
            raise InputError(f"{path} nests too deeply to tell its code from its tests.", APART) from None

    def _keep(self, parts: Split, home: str, tests: str) -> str:
        made = {
            path: text.encode(errors="replace") for path, text in ((home, parts.code), (tests, parts.tests)) if text
        }
        self._draft.files |= made
        return " and ".join(made)

    def _new_module(self, path: str) -> str:
        stem = _stem(path)
        is_usable = stem.isidentifier() and not keyword.iskeyword(stem) and stem not in sys.stdlib_module_names
        return self._free(stem if is_usable and not is_test_path(f"{stem}.py") else f"code_{stem}_")

    def _new_test_file(self, path: str) -> str:
        folder = tests_folder(self._packet) if self._packet else "tests"
        folder = folder if self._draft.has_folders and (self._packet or (self._draft.root / folder).is_dir()) else ""
        return self._free(posixpath.join(folder, f"test_{_stem(path)}"))

    def _free(self, stem: str) -> str:
        names = {posixpath.basename(path) for path in (*self._draft.files, *filter(is_test_path, self._starter))}
        stem = stem.rstrip("_") if not is_test_path(f"{stem.rstrip('_')}.py") else stem
        while f"{posixpath.basename(stem)}.py" in names:
            stem += "_2"
        return f"{stem}.py"


def _stem(path: str) -> str:
    name = posixpath.splitext(posixpath.basename(path))[0]
    return re.sub(r"^test_|_test$", "", re.sub(r"\W+", "_", name)).strip("_") or "work"
