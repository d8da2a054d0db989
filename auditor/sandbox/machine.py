"""The means of confinement that this machine has, found by trying each."""

from __future__ import annotations

import functools
import marshal
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from auditor.core import InputError
from auditor.sandbox.hosts import BOOT

MEANS = ("landlock", "filter", "supervisor", "namespaces", "borrowing", "seatbelt", "strict-seatbelt")
CONTAINER = (
    'docker run --rm -v CLONE_OF_AUDIT:/audit:ro -v "$PWD:/work" -w /work python:3.13 '
    'sh -c "pip install /audit && audit grade ..."'
)


@dataclass(frozen=True)
class Machine:
    troubles: Mapping[str, str]  # for each of the means that this kind of system can have, why it fails, if it does
    landlock_version: int = 0
    landlock: frozenset[str] = frozenset()  # its features

    def has(self, means: str) -> bool:
        return self.troubles.get(means) == ""

    @property
    def guards_with_landlock(self) -> bool:
        """Its first version alone would forbid honest moves between two folders."""
        return self.has("landlock") and ("moves" in self.landlock or self.has("supervisor"))

    @property
    def guards_in_the_kernel(self) -> bool:
        return self.guards_with_landlock or self.has("supervisor") or self.has("seatbelt")

    @property
    def why_not_strict(self) -> str | None:
        """As a sentence; None where a stranger's code can be confined."""
        if trouble := self.troubles.get("strict-seatbelt"):
            return f"Seatbelt does not work here: {trouble}."
        if self.has("strict-seatbelt"):
            return None
        if not self.troubles:
            return "This system has no means to confine a stranger's code."
        if not self.has("landlock"):
            return f"Confinement needs Landlock (Linux 5.13), which does not work here: {self.troubles['landlock']}."
        if not self.has("filter"):
            return f"Confinement needs a seccomp filter, which does not work here: {self.troubles['filter']}."
        if "signals" not in self.landlock and not self.has("supervisor"):
            trouble = self.troubles["supervisor"]
            return f"This Landlock cannot stop signals, and no seccomp supervisor can stand in for it: {trouble}."
        return None

    @property
    def withheld(self) -> dict[str, str]:
        """What honest tests may want and cannot safely be given when confined strictly, each with the reason."""
        if self.has("strict-seatbelt"):
            return {"a server on loopback": "Seatbelt cannot tell the tests' own servers from others"}
        found = {}
        if not self.has("namespaces"):
            what = "UDP or IPv6 on loopback" if self.has("supervisor") else "a server on loopback"
            found[what] = f"user namespaces are refused ({self.troubles.get('namespaces')})"
        if not self.has("supervisor"):
            what = "a terminal, /proc/self, semaphores, socket files or a change of a file's mode or times"
            found[what] = f"no seccomp supervisor works ({self.troubles.get('supervisor')})"
        elif "socket files" not in self.landlock:
            found["Unix datagram sockets"] = "Landlock guards socket files only from Linux 7.1"
        return found


def this_machine() -> Machine:
    user = os.geteuid() if hasattr(os, "geteuid") else 0  # Root may have means that it loses with its privileges.
    return _probe(os.environ.get("AUDIT_LANDLOCK_ABI", ""), os.environ.get("AUDIT_CONFINE_WITHOUT", ""), user)


def unavailable() -> str | None:
    return this_machine().why_not_strict


@functools.cache
def _probe(newest: str, without: str, _user: int) -> Machine:
    """The first two arguments make it the machine of somebody with less."""
    dropped = dict.fromkeys(without.replace(",", " ").split(), "AUDIT_CONFINE_WITHOUT names it")
    if (newest and not newest.isdecimal()) or not set(dropped) <= set(MEANS):
        raise InputError(
            "AUDIT_LANDLOCK_ABI or AUDIT_CONFINE_WITHOUT has a value that means nothing.",
            f"The first takes a number, and the second any of {', '.join(MEANS)}.",
        )
    found = Machine({})
    if sys.platform == "linux":
        found = _probe_linux(int(newest or sys.maxsize))
    elif sys.platform == "darwin":
        from auditor.sandbox.seatbelt import trouble

        found = Machine({"seatbelt": trouble(is_strict=False), "strict-seatbelt": trouble(is_strict=True)})
    troubles = {means: trouble or dropped.get(means, "") for means, trouble in found.troubles.items()}
    return Machine(troubles, found.landlock_version, found.landlock)


def _probe_linux(newest: int) -> Machine:
    troubles, version, features, rulesets = {}, 0, frozenset[str](), []
    try:
        from auditor.sandbox import landlock

        if not (version := min(landlock.version(), newest)):
            raise OSError("AUDIT_LANDLOCK_ABI is 0")
        features = landlock.features(version)
        rulesets.append(landlock.ruleset(features, [], is_strict=True))
    except (ImportError, OSError) as error:
        troubles["landlock"] = str(error)
    try:
        from auditor.sandbox import seccomp
        from auditor.sandbox.keeper.kernel import NUMBERS

        if not NUMBERS:
            troubles |= dict.fromkeys(("filter", "supervisor"), "it needs a 64-bit Python on x86-64 or ARM")
        arguments = [seccomp.for_the_guard().hex() if NUMBERS else "", str(rulesets[0] if rulesets else -1)]
        command = [sys.executable, "-I", "-S", str(BOOT), "probe", *arguments]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, pass_fds=rulesets, timeout=60)
        tried: dict[str, str] = marshal.loads(done.stdout)
    except (ImportError, OSError, EOFError, subprocess.SubprocessError) as error:
        tried = dict.fromkeys(MEANS[:5], f"it could not be tried ({error})")
    finally:
        for ruleset in rulesets:
            os.close(ruleset)
    return Machine(tried | troubles, version, features)
