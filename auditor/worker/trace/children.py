"""Getting a line of ours to run first in each Python that a test starts, in the traced run only."""

from __future__ import annotations

import os
import re
import subprocess
from typing import Any

from ..process import paths

CONTEXT_VARIABLE = "_AUDIT_CONTEXT"  # tells a child process which test started it
_SITECUSTOMIZE = """\
import importlib, os, sys
sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
exec({start!a}, {{}})
ours = sys.modules.pop("sitecustomize")
try:
    importlib.import_module("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = ours
"""
# With -I, -S or -E, Python reads no sitecustomize of ours, so this stands in for its command line.
_STAND_IN = """\
exec({start!a}, {{}})
import os, runpy, sys
del sys.argv[0]
if sys.argv[0] == "-c":
    exec(sys.argv.pop(1), {{"__name__": "__main__"}})
elif sys.argv[0] == "-m":
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
else:
    if not getattr(sys.flags, "safe_path", sys.flags.isolated):
        sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="__main__")
"""
_PLAIN_FLAGS = re.compile(r"-[ISEBsuPbq]+")


def start_children_with(start: str, folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, "sitecustomize.py"), "w", encoding="ascii") as script:
        script.write(_SITECUSTOMIZE.format(start=start))
    paths.pass_to_children(folder, CONTEXT_VARIABLE)
    original = subprocess.Popen.__init__

    def start_isolated_ones_too(self: Any, args: Any, *more: Any, **keywords: Any) -> None:
        original(self, _with_stand_in(args, start) or args, *more, **keywords)
        self.args = args

    start_isolated_ones_too.__dict__.update(original.__dict__)
    subprocess.Popen.__init__ = start_isolated_ones_too  # type: ignore[method-assign]


def _with_stand_in(command: object, start: str) -> list[str] | None:
    if not isinstance(command, list | tuple) or not all(isinstance(word, str | os.PathLike) for word in command):
        return None
    program, *words = map(os.fsdecode, command or [""])
    count = next((place for place, word in enumerate(words) if not _PLAIN_FLAGS.fullmatch(word)), len(words))
    flags, rest = words[:count], words[count:]
    is_isolated = os.path.basename(program).startswith("python") and set("ISE") & set("".join(flags))
    if not is_isolated or not rest or (rest[0].startswith("-") and rest[0] not in ("-c", "-m")):
        return None
    return [program, *flags, "-c", _STAND_IN.format(start=start), *rest]
