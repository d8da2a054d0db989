"""Building a Landlock ruleset. All use of py-landlock is here; import this module on Linux only."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from pathlib import Path

import py_landlock
from py_landlock import AccessFs, Scope

_FIRST_RIGHTS = (1 << 13) - 1
# What later versions add: the version, its rights to files, and its scopes.
FEATURES = {
    "moves": (2, int(AccessFs.REFER), 0),
    "truncation": (3, int(AccessFs.TRUNCATE), 0),
    "devices": (5, int(AccessFs.IOCTL_DEV), 0),
    "signals": (6, 0, int(Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)),
    "socket files": (9, 1 << 16, 0),  # No rule grants it: those that confined code makes itself need none.
}
_FOR_FILES = AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.IOCTL_DEV

LIST = int(AccessFs.READ_DIR)
READ = int(AccessFs.READ_DIR | AccessFs.READ_FILE | AccessFs.EXECUTE)
WRITE = sum(AccessFs) - int(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.IOCTL_DEV)
USE_DEVICE = int(_FOR_FILES & ~AccessFs.EXECUTE)


def version() -> int:
    """Raises OSError where there is no Landlock."""
    try:
        return py_landlock.get_abi_version()
    except py_landlock.LandlockError as error:
        raise OSError(str(error)) from error


def features(newest: int) -> frozenset[str]:
    """Those that the kernel accepts, which on some are fewer than its version promises."""
    found = set()
    for name in (name for name, (since, _, _) in FEATURES.items() if since <= newest):
        try:
            os.close(ruleset([name], [], is_strict=True))
        except OSError:
            continue
        found.add(name)
    return frozenset(found)


def handled(names: Iterable[str], *, is_strict: bool) -> int:
    rights = _FIRST_RIGHTS | sum(FEATURES[name][1] for name in names)
    return rights if is_strict else rights & (WRITE & ~READ | int(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK))


def ruleset(names: Iterable[str], rules: Iterable[tuple[Path, int]], *, is_strict: bool) -> int:
    """A file descriptor for rules that forbid whatever they do not name, or any such change. Raises OSError."""
    rights = handled(names, is_strict=is_strict)
    scopes = sum(FEATURES[name][2] for name in names) if is_strict else 0
    try:
        made = py_landlock.create_ruleset(py_landlock.RulesetAttr(rights, 0, scopes))
        try:
            for path, granted in rules:
                _allow(made, path, granted & rights)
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
