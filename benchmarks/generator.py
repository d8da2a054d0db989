"""Small green projects whose tests share state, each made from a seed."""

from __future__ import annotations

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.sharing import HABITS, PARTS, PLACES, SPELLINGS

_SCOPES = ("function", "class", "module", "package", "session")
_CHECK = re.compile(r"assert CHECK\((\d+), (.*)\)$", re.MULTILINE)
# The expected values come from one run of the same suite, in which each check notes what it sees.
_RECORDER = """\
import atexit, builtins, json
seen = {}
builtins.CHECK = lambda number, value: not seen.setdefault(number, []).append(repr(value))
atexit.register(lambda: print(json.dumps(seen)))
"""


def generate(root: Path, seed: int) -> Path:
    draft = _Draft(random.Random(seed))
    files = draft.files()
    with tempfile.TemporaryDirectory() as scratch:
        _write(Path(scratch), {**files, "recorder.py": _RECORDER})
        command = [sys.executable, "-m", "pytest", "-q", "-p", "recorder"]
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONHASHSEED": "0"}
        run = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True, check=True)
    seen = json.loads(run.stdout.splitlines()[-1])

    def assertion(check: re.Match[str]) -> str:
        values = list(dict.fromkeys(seen.get(check[1], ())))
        # A weak check runs the code, and so moves state, but notices little.
        if not values or "<" in values[0] or draft.chance.random() < 0.35:
            return f"assert {check[2]} != 'never'"
        return (
            f"assert {check[2]} == {values[0]}" if len(values) == 1 else f"assert {check[2]} in [{', '.join(values)}]"
        )

    return _write(root, {name: _CHECK.sub(assertion, text) for name, text in files.items()})


class _Draft:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self._imports: set[str] = set()
        self._uses: list[str] = []
        self._checks = 0
        self._fixtures = chance.sample(_SCOPES, chance.choice([0, 0, 1, 2]))
        # Most of the faster steps apply only to plainly written tests, so some projects have no others.
        self._oddness = chance.choice([0, 0.1, 0.4])

    def files(self) -> dict[str, str]:
        parts = [self._stateful(0), self._stateful(1) if self.chance.random() < 0.4 else self._stateless(1)]
        imports = "".join(f"import {name}\n" for name in sorted(self._imports - {""}))
        head = f"{imports}import pytest\n\nimport alias\nimport lib\n"
        return {
            "lib.py": "\n\n".join([imports, *parts]) + "\n",
            "tests/__init__.py": "",
            "alias.py": "import lib\nfrom lib import *\n",
            "tests/conftest.py": "\n\n".join([head, *self._at_collection(), *map(self._fixture, self._fixtures)]),
            **{f"tests/test_{name}.py": self._test_file(head) for name in "ab"},
        }

    def _numbers(self, n: int) -> dict[str, int]:
        return {"n": n, "a": self.chance.randint(1, 3), "b": self.chance.randint(2, 4)}

    def _stateless(self, n: int) -> str:
        part, numbers = self.chance.choice(PARTS), self._numbers(n)
        self._uses += [use.format(**numbers, x="{x}") for use in part.uses]
        return part.source.format(**numbers)

    def _stateful(self, n: int) -> str:
        place, habit, numbers = self.chance.choice(PLACES), self.chance.choice(HABITS), self._numbers(n)
        store, read = place.storing.format(n=n), place.reading.format(n=n, lib="")
        self._imports.add(place.imports)
        self._uses += [use.format(**numbers, x="{x}") for use in habit.uses]
        self._uses += [f"lib.get{n}()", place.reading.format(n=n, lib="lib.")]
        code = habit.source.format(**numbers, store=store, read=read)
        return f"{place.definition.format(n=n)}\n\n{code}\n\ndef get{n}():\n    return {read}"

    def _use(self) -> str:
        def respelled(name: re.Match[str]) -> str:
            is_odd = self.chance.random() < self._oddness
            return self.chance.choice(SPELLINGS).format(name=name[1]) if is_odd else name[0]

        use = self.chance.choice(self._uses).replace("{x}", str(self.chance.randint(0, 4)))
        return re.sub(r"\blib\.(\w+)", respelled, use)

    def _check(self, expression: str) -> str:
        self._checks += 1
        return f"assert CHECK({self._checks}, {expression})"

    def _at_collection(self) -> list[str]:
        return [f"EARLY = {self._use()}\n"] if self.chance.random() < self._oddness else []

    def _fixture(self, scope: str) -> str:
        ending = self._check(self._use()) if self.chance.random() < 0.5 else "pass"
        options = f"scope={scope!r}, autouse={self.chance.random() < 0.2}"
        return f"@pytest.fixture({options})\ndef per_{scope}():\n    yield {self._use()}\n    {ending}\n"

    def _test_file(self, head: str) -> str:
        early = self._at_collection()
        tests = [self._test(number, bool(early)) for number in range(self.chance.randint(4, 6))]
        return "\n\n".join([head, *early, *tests])

    def _test(self, number: int, has_early: bool) -> str:
        mark, arguments, expression, roll = "", [], self._use(), self.chance.random()
        if self._fixtures and roll < 0.3:
            arguments = [f"per_{self.chance.choice(self._fixtures)}"]
        elif roll < 0.3 + self._oddness / 3 and roll > 0.3:
            mark, arguments = f"@pytest.mark.parametrize('case', [{self._use()}, 9], ids='ab')\n", ["case"]
        if arguments or (has_early and roll > 0.7):
            expression = f"[{arguments[0] if arguments else 'EARLY'}, {expression}]"
        body = self._check(expression)
        if self.chance.random() < 0.2:
            test = f"{mark}def test({', '.join(['self', *arguments])}):\n    {body}"
            return f"class Test{number}:\n    " + test.replace("\n", "\n    ") + "\n"
        return f"{mark}def test_{number}({', '.join(arguments)}):\n    {body}\n"


def _write(root: Path, files: dict[str, str]) -> Path:
    (root / "tests").mkdir(parents=True)
    for name, text in files.items():
        (root / name).write_text(text)
    return root
