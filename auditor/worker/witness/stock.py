"""Ready-made pieces of programs: stand-ins for callbacks, and ways to use what a call hands back."""

from __future__ import annotations

from .terms import Term, call, constant, name

COUNTER = call(
    name(
        "counting_function",
        "import itertools",
        "def counting_function():\n    calls = itertools.count()\n    return lambda *args, **kwargs: next(calls)",
    )
)
CALLBACKS = (COUNTER, name("lambda value: value"), name("len"), name("lambda *args: 1"), name("str"))

COPY = name("copy.copy", "import copy")
DEEP_COPY = name("copy.deepcopy", "import copy")
PICKLE = name("pickle.dumps", "import pickle")
UNPICKLE = name("pickle.loads", "import pickle")
AWAIT = name("asyncio.run", "import asyncio")
FIRST_ITEMS = name("itertools.islice", "import itertools")
COLLECT = name("collect", "async def collect(items):\n    return [item async for item in items]")
_RUN_MODULE = name(
    "run_module",
    "import runpy",
    "import sys",
    "def run_module(name, arguments):\n"
    '    """The exit status of `python -m name arguments`."""\n'
    "    usual, sys.argv = sys.argv, [name, *map(str, arguments)]\n"
    "    try:\n"
    '        runpy.run_module(name, run_name="__main__")\n'
    "    except SystemExit as stop:\n"
    "        return stop.code or 0\n"
    "    finally:\n"
    "        sys.argv = usual\n"
    "    return 0",
)


def run_module(module: str, arguments: Term) -> Term:
    """The module's name is no constant, or the search would vary it."""
    return call(_RUN_MODULE, name(constant(module).text), arguments)
