"""What a user namespace adds, where the machine allows one."""

from __future__ import annotations

import ctypes
import os
import struct
from _socket import AF_INET, SOCK_DGRAM

from .kernel import LANDLOCK_ADD_RULE, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .plan import Plan

_MOUNTS, _USER, _NETWORK = 0x20000, 0x10000000, 0x40000000
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1
_BIND_ALL_BELOW = 0x1000 | 0x4000
_PATH_BENEATH = 1


def enter_own_network() -> None:
    """It has loopback and nothing else."""
    _enter(_NETWORK)
    handle = call("socket", AF_INET, SOCK_DGRAM, 0)
    call("ioctl", handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    os.close(handle)


def shadow(plan: Plan) -> None:
    """Lays a layer over each of the shadowed folders, which takes the changes that were meant for it."""
    _enter(_MOUNTS)
    kept = {path: _handle(path) for path in sorted(plan["writable"])}
    layers = _handle(plan["layers"])
    for number, folder in enumerate(sorted(plan["shadowed"])):
        os.mkdir(upper := f"{layers}/upper{number}", os.stat(folder).st_mode)
        os.mkdir(work := f"{layers}/work{number}")
        options = f"lowerdir={_handle(folder)},upperdir={upper},workdir={work},userxattr"
        call("mount", b"overlay", os.fsencode(folder), b"overlay", 0, options.encode())
        if plan["ruleset"] >= 0:
            rule = (ctypes.c_uint64 * 2)(plan["write_rights"], os.open(folder, os.O_PATH))
            call("syscall", LANDLOCK_ADD_RULE, plan["ruleset"], _PATH_BENEATH, rule, 0)
    for path, handle in kept.items():
        if path.startswith(tuple(os.path.join(folder, "") for folder in plan["shadowed"])):
            call("mount", handle.encode(), os.fsencode(path), None, _BIND_ALL_BELOW, None)


def _handle(path: str) -> str:
    """A name that needs no quoting, and still leads there once the path is covered."""
    return f"/proc/self/fd/{os.open(path, os.O_PATH)}"


def _enter(kinds: int) -> None:
    user, group = os.geteuid(), os.getegid()
    call("unshare", _USER | kinds)
    for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
        with open(f"/proc/self/{name}", "wb") as file:
            file.write(text.encode())
