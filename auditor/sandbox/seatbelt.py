"""Confinement on macOS, through `sandbox-exec`. Of two rules that match, the later holds."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

PROGRAM = "/usr/bin/sandbox-exec"

_DEVICES = '(literal "/dev/null" "/dev/zero" "/dev/tty" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd")'
_TERMINALS = '(regex #"^/dev/ttys[0-9]+$")'
_SYSTEM: tuple[str, ...] = (
    "/System/Library",
    "/System/Cryptexes",
    "/System/Volumes/Preboot/Cryptexes",
    "/Library/Apple",
)
_SYSTEM += ("/private/var/db/dyld", "/private/var/db/timezone", "/private/var/select", "/usr/share")
# Homebrew's Python links to libraries all over its cellar.
_SYSTEM += ("/opt/homebrew/Cellar", "/opt/homebrew/opt", "/usr/local/Cellar", "/usr/local/opt")
_GUARD = ("(allow default)", "(deny file-write*)", f"(allow file-write* {_DEVICES} {_TERMINALS})")
_STRICT = (
    "(deny default)",
    "(allow process-fork process-exec file-read-metadata file-map-executable pseudo-tty ipc-posix-sem ipc-posix-shm)",
    "(allow signal process-info* (target same-sandbox))",
    '(allow sysctl-read (sysctl-name-prefix "hw." "machdep." "vm." "kern."))',
    '(deny sysctl-read (sysctl-name-prefix "kern.proc"))',  # other processes' arguments and variables
    '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',  # the names of users
    '(allow file-read* (literal "/" "/dev/random" "/dev/urandom"))',
    f"(allow file-read* file-write-data file-ioctl {_DEVICES})",
    f'(allow file-read* file-write* file-ioctl (require-all {_TERMINALS} (extension "com.apple.sandbox.pty")))',
    "(allow system-socket (socket-domain AF_UNIX))",
)


def command(
    writable: Collection[Path],
    readable: Collection[Path] | None,
    hidden: Iterable[Path] = (),
    listable: Iterable[Path] = (),
) -> list[str]:
    """What goes before a command. Without `readable`, only changes to files are confined."""
    names: dict[str, str] = {}  # Paths are parameters, so that none can be taken for a part of the profile.

    def each(template: str, paths: Iterable[Path | str], extent: str = "subpath") -> list[str]:
        places = (names.setdefault(str(path), f"P{len(names)}") for path in sorted(map(str, paths)))
        return [template.format(f'({extent} (param "{name}"))') for name in places]

    rules = ["(version 1)", *(_GUARD if readable is None else _STRICT)]
    rules += each("(allow file-read* file-write* {})", writable)
    if readable is not None:
        rules += each("(allow file-read* {})", [*readable, *_SYSTEM])
        rules += each("(allow file-read* {})", listable, "literal")
        rules += each("(allow network-bind network-inbound (local unix-socket {}))", writable)
        rules += each("(allow network-outbound (remote unix-socket {}))", writable)
        rules += each("(deny file-read* file-write* {})", hidden)
    # The controller clears these out, so none may be swapped for a link.
    rules += each("(deny file-write-unlink {})", writable, "literal")
    return [PROGRAM, "-p", "\n".join(rules), *(f"-D{name}={path}" for path, name in names.items()), "--"]


def trouble(*, is_strict: bool) -> str:
    """Why that level does not work here, found by trying it; empty where it does."""
    with tempfile.TemporaryDirectory() as folder:
        inside, outside = Path(os.path.realpath(folder), "inside"), Path(os.path.realpath(folder), "outside")
        inside.mkdir()
        outside.write_text("unread")
        readable = [Path("/bin"), Path("/usr/lib")] if is_strict else None
        script = 'echo > "$0/made"; /bin/cat "$1"; echo > "$1"'
        try:
            argv = [*command([inside], readable), "/bin/sh", "-c", script, str(inside), str(outside)]
            done = subprocess.run(argv, cwd=inside, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
        except (OSError, subprocess.SubprocessError) as error:
            return str(error)
        if not (inside / "made").exists():
            return done.stderr.decode(errors="replace").strip() or "it starts no program"
        has_held = outside.read_text() == "unread" and (b"unread" in done.stdout) != is_strict
        return "" if has_held else "it lets through what it should stop"
