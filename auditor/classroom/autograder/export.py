"""The autograder's zip: two scripts, the packet, our own package, and the versions of what that needs."""

from __future__ import annotations

import io
import re
import stat
import sys
import tomllib
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from auditor.classroom.autograder.budget import MINUTES_FILE, USUAL_MINUTES
from auditor.classroom.packets.model import BRIEF_FILE, CHECKS_FILE, TASK_FILE, Packet
from auditor.core import PACKAGE, CannotAudit, InputError, data_folder, write_atomically

SCRIPTS = ("setup.sh", "run_autograder")

_REQUIREMENT = re.compile(r"(?P<name>[\w.-]+)[^;]*(?P<marker>;.*)?")


def export_autograder(packet: Packet, target: Path, minutes: int = USUAL_MINUTES) -> None:
    """`minutes` is the timeout that the assignment has on Gradescope."""
    files = {name: (data_folder("reports") / "gradescope" / name).read_bytes() for name in SCRIPTS}
    files = {name: script.replace(b"\r\n", b"\n") for name, script in files.items()}
    files["python-version"] = b"%d.%d\n" % sys.version_info[:2]
    files[MINUTES_FILE] = b"%d\n" % minutes
    files["requirements.txt"] = "".join(f"{line}\n" for line in _requirements()).encode()
    files |= {f"packet/{path}": content for path, content in _packet_files(packet)}
    files |= {f"auditor/{path}": content for path, content in _tree(PACKAGE) if not path.startswith("data/")}
    # The other packets stay behind: the candidate's tests can read what is installed.
    files["auditor/data/tasks/.keep"] = b""
    for folder in (data_folder("mutants"), data_folder("reports")):
        files |= {f"auditor/data/{folder.name}/{path}": content for path, content in _tree(folder)}
    try:
        write_atomically(target, _zipped(files))
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.", "Give a file that you can write to.") from None


def _packet_files(packet: Packet) -> Iterator[tuple[str, bytes]]:
    """What the packet was loaded from, and nothing else that lies in its folder."""
    yield from ((name, (packet.folder / name).read_bytes()) for name in (TASK_FILE, BRIEF_FILE))
    if packet.checks:
        yield CHECKS_FILE, packet.checks
    for part, files in (("starter", packet.starter), ("reference", packet.reference), ("model", packet.model)):
        yield from ((f"{part}/{path}", data) for path, data in files.items() if (packet.folder / part / path).is_file())


def _tree(root: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(root.rglob("*")):
        relative = path.relative_to(root)
        if path.is_file() and "__pycache__" not in relative.parts:
            yield relative.as_posix(), path.read_bytes()


def _requirements() -> Iterator[str]:
    """The versions installed here, so that Gradescope grades as this machine does."""
    for requirement in _declared_requirements():
        parts = _REQUIREMENT.fullmatch(requirement)
        if parts is None or "extra" in (parts["marker"] or ""):
            continue
        try:
            yield f"{parts['name']}=={metadata.version(parts['name'])}{parts['marker'] or ''}"
        except metadata.PackageNotFoundError:  # it is for another system than this one
            yield requirement


def _declared_requirements() -> list[str]:
    """In a checkout, the installed metadata may be older than the code."""
    if not (PACKAGE / "data").is_dir():
        return list(tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    try:
        return metadata.requires("audit") or []
    except metadata.PackageNotFoundError:
        raise CannotAudit("audit is not installed, so its requirements are unknown.", "Install it with pip.") from None


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, without which the modes do not count
            entry.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
