"""Building a Landlock ruleset. All use of py-landlock is here; import this module on Linux only."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path

import py_landlock
from py_landlock import AccessFs, AccessNet, Scope

assert sys.platform == "linux"

SIGNALS_ABI = 6  # Linux 6.12
SOCKET_FILES_ABI = 9  # Linux 7.1

_RESOLVE_UNIX = 1 << 16  # newer than py-landlock
_KNOWN = sum(AccessFs)
_FOR_FILES = AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.IOCTL_DEV

LIST = int(AccessFs.READ_DIR)
READ = int(AccessFs.READ_DIR | AccessFs.READ_FILE | AccessFs.EXECUTE)
WRITE = _KNOWN - int(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.IOCTL_DEV)
USE_DEVICE = int(_FOR_FILES & ~AccessFs.EXECUTE)


def abi() -> int:
    """Raises OSError where there is no Landlock."""
    try:
        return py_landlock.get_abi_version()
    except py_landlock.LandlockError as error:
        raise OSError(str(error)) from error


def ruleset(rules: Iterable[tuple[Path, int]]) -> int:
    """A file descriptor for rules that forbid whatever they do not name. Raises OSError."""
    # No rule grants the right to socket files: those that confined code makes itself need none.
    handled = _KNOWN | (_RESOLVE_UNIX if abi() >= SOCKET_FILES_ABI else 0)
    tcp = AccessNet.BIND_TCP | AccessNet.CONNECT_TCP
    try:
        made = py_landlock.create_ruleset(
            py_landlock.RulesetAttr(handled, tcp, Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
        )
        try:
            for path, rights in rules:
                _allow(made, path, rights)
        except BaseException:
            os.close(made)
            raise
    except py_landlock.LandlockError as error:
        raise OSError(str(error)) from error
    return made


def _allow(made: py_landlock.RulesetFd, path: Path, rights: int) -> None:
    try:
        target = os.open(path, os.O_PATH | os.O_NOFOLLOW)  # Paths come resolved.
    except (FileNotFoundError, PermissionError):
        return
    try:
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            rights &= int(_FOR_FILES)
        py_landlock.add_rule(made, py_landlock.PathBeneathAttr(rights, target))
    finally:
        os.close(target)
