"""What grading needs of a packet, worked out once for any number of submissions."""

from __future__ import annotations

import marshal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from auditor.classroom.packets.model import Files, Packet, module_of
from auditor.core import CannotAudit, InputError
from auditor.project import choose_interpreter

Modules = Mapping[str, tuple[bool, bytes]]  # by name: whether it is a package, and its marshalled code

INSIDE = Path(__file__).with_name("inside")

_COMPILE = """\
import marshal, sys
sources = marshal.load(sys.stdin.buffer)
sys.stdout.buffer.write(marshal.dumps([marshal.dumps(compile(text, "<reference>", "exec")) for text in sources], 2))
"""


@dataclass(frozen=True)
class PreparedTask:
    """Plain data, which threads may share and which can be sent to another process."""

    packet: Packet
    python: Path
    python_reason: str
    sandbox: bool
    stand_in: bytes  # inside/stand_in.py, compiled
    reference: Modules
    bugs: Mapping[str, Modules]  # the whole reference, with each named bug


def prepare(packet: Packet, *, python: str | None = None, sandbox: bool = True) -> PreparedTask:
    if not sandbox and (foreign := [name for name, bug in packet.bugs.items() if bug.untrusted]):
        raise InputError(
            f"The bug `{foreign[0]}` of {packet.name} is a student's code, which runs only confined.",
            "Run it confined, without --no-sandbox, or take that bug out of the packet.",
        )
    interpreter, reason = choose_interpreter(packet.folder, python, None, sandbox=True)
    stand_in = (INSIDE / "stand_in.py").read_bytes()
    changed = [text for files in packet.bug_files.values() for text in files.values()]
    sources = list(dict.fromkeys([stand_in, b"", *packet.solution.values(), *changed]))
    compiled = dict(zip(sources, _compile(sources, interpreter), strict=True))

    def modules(files: Files) -> Modules:
        found = {module_of(path): (path.endswith("/__init__.py"), compiled[text]) for path, text in files.items()}
        parents = {name.rsplit(".", depth)[0] for name in found for depth in range(1, name.count(".") + 1)}
        return dict.fromkeys(sorted(parents), (True, compiled[b""])) | found

    bugs = {name: modules({**packet.solution, **files}) for name, files in packet.bug_files.items()}
    return PreparedTask(packet, interpreter, reason, sandbox, compiled[stand_in], modules(packet.solution), bugs)


def _compile(sources: list[bytes], python: Path) -> list[bytes]:
    """Bytecode suits only the Python that made it."""
    try:
        if python == Path(sys.executable):
            return [marshal.dumps(compile(text, "<reference>", "exec", dont_inherit=True)) for text in sources]
        command = [str(python), "-I", "-S", "-c", _COMPILE]
        reply = subprocess.run(command, input=marshal.dumps(sources, 2), capture_output=True, check=True, timeout=120)
        compiled: list[bytes] = marshal.loads(reply.stdout)
    except (OSError, SyntaxError, ValueError, EOFError, subprocess.SubprocessError):
        # The compiler's own words would quote the reference.
        raise CannotAudit(
            f"{python} cannot compile the task's reference solution.",
            "Choose a working Python 3.10 or later with --python, and check the packet with `audit task verify`.",
        ) from None
    return compiled
