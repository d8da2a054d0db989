"""Which files confined code may read."""

from __future__ import annotations

import glob
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from auditor.core import PACKAGE, CannotAudit, data_folder
from auditor.sandbox import editable, layout
from auditor.sandbox.guard import Guard
from auditor.sandbox.paths import is_within, real_paths

# Never a whole prefix: it may be a home or a project, and /usr/src often holds the application in a container.
_SYSTEM_PREFIXES = ("/", "/usr", "/usr/local")
_BELOW_A_PREFIX = (
    *("bin", "sbin", "lib", "lib32", "lib64", "libexec", "pyvenv.cfg", "Python", "Resources"),  # the last two on macOS
    *("ssl/cacert.pem", "ssl/openssl.cnf"),
    *("share/zoneinfo", "share/locale", "share/i18n", "share/terminfo", "share/ca-certificates", "share/git-core"),
)
_SYSTEM_FILES = (
    *("/etc/ld.so.cache", "/etc/ld-musl-*", "/etc/python3*", "/etc/os-release", "/etc/mime.types"),
    *("/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/hosts", "/etc/services", "/etc/protocols"),
    *("/etc/localtime", "/etc/timezone", "/etc/locale.alias", "/etc/terminfo"),
    *("/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf", "/etc/crypto-policies"),
    *("/etc/pki/tls/certs", "/etc/pki/tls/openssl.cnf", "/etc/pki/ca-trust/extracted"),
    *("/etc/httpd/conf/mime.types", "/etc/apache2/mime.types"),  # mimetypes fails on one that it cannot open
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/loadavg", "/proc/uptime", "/sys/devices/system/cpu"),
)


def layout_of(python: Path) -> layout.Layout:
    ours = Path(sys.executable)
    # The folder matters too: the links of two virtual environments lead to the same file.
    if python.parent == ours.parent and python.resolve() == ours.resolve():
        return layout.describe()
    try:
        probe = Guard().run([python, "-EB", "-c", Path(layout.__file__).read_text(encoding="utf-8")], b"", 60)
        probe.check_returncode()
        found: layout.Layout = json.loads(probe.stdout.splitlines()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError) as error:
        raise CannotAudit(
            f"Cannot find out where {python} keeps its libraries: {error}",
            "Give --python a working interpreter, version 3.10 or later.",
        ) from error
    return found


def library_path() -> list[str]:
    """Some interpreters do not start without LD_LIBRARY_PATH. A relative entry would lead into the submission."""
    return [entry for entry in os.environ.get("LD_LIBRARY_PATH", "").split(":") if os.path.isabs(entry)]


def needed_by(python: Path, found: layout.Layout) -> set[Path]:
    """The real paths that this interpreter, our worker and ordinary tests read."""
    paths = [os.path.join(prefix, part) for prefix in _prefixes(found) for part in _BELOW_A_PREFIX]
    paths += [match for pattern in _SYSTEM_FILES for match in glob.glob(pattern)]
    paths += [*found["libraries"], *library_path(), str(python), str(PACKAGE / "worker")]
    paths += map(str, editable.code(found))
    if coverage := importlib.util.find_spec("coverage"):
        paths += coverage.submodule_search_locations or ()
    private = real_paths([os.path.expanduser("~"), tempfile.gettempdir()])
    return {path for path in real_paths(paths) if not any(is_within(folder, path) for folder in private)}


def our_data(found: layout.Layout) -> set[Path]:
    """The packets and other data of this installation, and of any other that lies among the readable libraries."""
    folders = [data_folder("tasks"), data_folder("mutants"), data_folder("reports")]
    sites = list(found["libraries"])
    for prefix in _prefixes(found):
        sites += glob.glob(os.path.join(glob.escape(prefix), "lib*/python*/*-packages"))
    installed = [PACKAGE / "data", *(Path(site, "auditor", "data") for site in sites)]
    return real_paths([*folders, *(data for data in installed if os.path.isdir(data / "tasks"))])


def around(path: Path, hidden: set[Path]) -> Iterator[tuple[Path, bool]]:
    """Cover `path` but for the hidden folders: pairs of a path, and whether it may be read or only listed.

    Landlock can only allow, and a right on a folder holds for all below it. So the siblings are allowed instead.
    """
    inside = {folder for folder in hidden if is_within(folder, path)}
    if not inside:
        yield path, True
    elif path not in inside:
        yield path, False  # Imports list site-packages.
        for child in path.iterdir():
            if not child.is_symlink():  # A rule would hold for its target.
                yield from around(child, inside)


def _prefixes(found: layout.Layout) -> set[str]:
    return {*_SYSTEM_PREFIXES, *found["prefixes"]}
