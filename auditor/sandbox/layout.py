"""Where an interpreter keeps its files. Run as a script, it describes the interpreter that runs it."""

from __future__ import annotations

import json
import os
import site
import sys
from typing import TypedDict


class Layout(TypedDict):
    prefixes: list[str]
    libraries: list[str]
    user_base: str | None
    cache_tag: str


def describe() -> Layout:
    """Not from `sys.path`, where .pth files and PYTHONPATH put working trees."""
    libraries = [os.path.dirname(os.__file__), *site.getsitepackages()]
    has_user_site = bool(site.ENABLE_USER_SITE) and os.path.isdir(site.getusersitepackages())
    return {
        "prefixes": sorted({sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix}),
        "libraries": [*libraries, site.getusersitepackages()] if has_user_site else libraries,
        "user_base": site.getuserbase() if has_user_site else None,
        "cache_tag": sys.implementation.cache_tag,
    }


if __name__ == "__main__":
    print("\n" + json.dumps(describe()))  # A .pth file may have printed first.
