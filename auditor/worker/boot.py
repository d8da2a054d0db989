"""The script that starts a worker: `python boot.py MODE [SETUP_FILE ARGUMENT]`.

Its syntax is kept old, so that an interpreter that is too old can say so.
"""

import importlib
import importlib.util
import os
import sys

PRIVATE_NAME = "_audit_worker"
OLDEST_PYTHON = (3, 10)


def load(submodule: str) -> object:
    """Import a part of the worker without putting our own package on the path, where it could clash."""
    if PRIVATE_NAME not in sys.modules:
        spec = importlib.util.spec_from_file_location(
            PRIVATE_NAME, os.path.join(os.path.dirname(os.path.abspath(__file__)), "__init__.py")
        )
        assert spec and spec.loader
        sys.modules[PRIVATE_NAME] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[PRIVATE_NAME])
    return importlib.import_module(PRIVATE_NAME + "." + submodule)


def load_ahead() -> None:
    load("main").load_ahead()  # type: ignore[attr-defined]


def start(*arguments: str) -> None:
    load("main").main(*arguments)  # type: ignore[attr-defined]


if __name__ == "__main__":
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("It is Python " + sys.version.split()[0] + ", and audit needs 3.10 or later.")
    if not getattr(sys.flags, "safe_path", sys.flags.isolated):
        del sys.path[0]
    start(*sys.argv[1:])
