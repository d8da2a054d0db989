"""A system call filter for what Landlock leaves open: it refuses a call, or hands it to the keeper. Linux only."""

from __future__ import annotations

import errno
import os
import struct
from collections.abc import Collection, Iterable, Mapping
from socket import AF_INET, AF_INET6, AF_UNIX, IPPROTO_TCP, SOCK_SEQPACKET, SOCK_STREAM

from auditor.sandbox.keeper import attributes, family, files
from auditor.sandbox.keeper.kernel import CONVENTIONS, NUMBERS

_REFUSED = (
    "io_uring_setup",  # It makes sockets without the system call.
    # The user's keys, and System V and POSIX queues and memory, which outlive a run and are shared between runs.
    *("add_key", "request_key", "keyctl", "mq_open", "mq_unlink", "shmget", "shmat", "shmctl"),
    *("semget", "semop", "semtimedop", "semctl", "msgget", "msgsnd", "msgrcv", "msgctl"),
)
# Lowering another process's limits would kill it without a signal. Zero means the caller.
_ONLY_ON_ITSELF = ("prlimit64", "sched_setaffinity", "sched_setparam", "sched_setscheduler", "sched_setattr")
_FLAGS_OF_OPENING = {"open": 1, "openat": 2}
_FLAGS_OF_SENDING = {"sendto": 3, "sendmsg": 2, "sendmmsg": 3}
_FIRST_X32_CALL = 0x40000000
_MSG_FASTOPEN = 0x20000000  # It connects.
_PR_SET_DUMPABLE = 4  # It would hide a process's files from those who count them.
_F_SETOWN, _F_SETOWN_EX, _FIOSETOWN, _SIOCSPGRP = 8, 15, 0x8901, 0x8902  # They have the kernel send signals.
_SET_FILE_FLAGS = (0x40086602, 0x40046602, 0x401C5820)  # They need no right to write.

# Classic BPF, over the kernel's `struct seccomp_data`.
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
_NUMBER, _CONVENTION, _ARGUMENTS = 0, 4, 16


def _step(code: int, value: int, *, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def _failing(code: int) -> bytes:
    return _step(_RETURN, 0x00050000 | code)


_ALLOW, _ASK, _REFUSE = _step(_RETURN, 0x7FFF0000), _step(_RETURN, 0x7FC00000), _failing(errno.EACCES)


def for_the_guard() -> bytes:
    """Every change to a file goes to the keeper."""
    actions = dict.fromkeys((*files.CALLS, *attributes.CALLS, "bind"), _ASK)
    actions |= {name: _if_any(place, files.WRITING, _ASK) + _ALLOW for name, place in _FLAGS_OF_OPENING.items()}
    return _program(actions, _ALLOW)


def for_a_stranger(landlock: Collection[str], *, is_supervised: bool, own_network: bool) -> bytes:
    """`landlock` names the features that the ruleset has."""
    actions = dict.fromkeys(_REFUSED, _REFUSE) | dict.fromkeys(attributes.CALLS, _ASK if is_supervised else _REFUSE)
    actions |= dict.fromkeys((*files.CALLS, "bind"), _ASK if is_supervised else _ALLOW)
    actions |= dict.fromkeys(_ONLY_ON_ITSELF, _if_in(0, [0], _ALLOW) + _REFUSE)
    actions["setpriority"] = _if_in(0, [0], _if_in(1, [0], _ALLOW)) + _REFUSE
    actions["ioprio_set"] = _if_in(0, [1], _if_in(1, [0], _ALLOW)) + _REFUSE
    actions["prctl"] = _if_in(0, [_PR_SET_DUMPABLE], _REFUSE) + _ALLOW
    actions["ioctl"] = _if_in(1, [*_SET_FILE_FLAGS, _FIOSETOWN, _SIOCSPGRP], _REFUSE) + _ALLOW
    actions["fallocate"] = _failing(errno.EOPNOTSUPP)  # It would fill a disk between two looks at it.
    if "truncation" not in landlock:
        actions["openat2"] = _failing(errno.ENOSYS)
        for name, place in _FLAGS_OF_OPENING.items():  # Without the right to write, O_TRUNC still empties a file.
            unwriting = [os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE]
            actions[name] = _if_in(place, unwriting, _REFUSE, os.O_TRUNC | os.O_ACCMODE) + actions[name]
    if "signals" not in landlock:
        actions |= dict.fromkeys(family.SIGNALS, _ASK) | {"pidfd_send_signal": _failing(errno.ENOSYS)}
        actions["fcntl"] = _if_in(1, [_F_SETOWN, _F_SETOWN_EX], _REFUSE) + _ALLOW
    # Calls have other numbers in the 32-bit conventions.
    return _program(actions | _for_sockets("socket files" in landlock, is_supervised, own_network), _REFUSE)


def _for_sockets(guards_socket_files: bool, is_supervised: bool, own_network: bool) -> dict[str, bytes]:
    """Socket files such as the session bus run any program on request. A datagram needs no `connect` to get there."""
    unix = _ALLOW if guards_socket_files else _if_in(1, [SOCK_STREAM, SOCK_SEQPACKET], _ALLOW, 0xF) + _REFUSE
    sockets = _if_in(0, [AF_UNIX], unix) if guards_socket_files or is_supervised else b""
    actions = {"socketpair": _if_in(0, [AF_UNIX], unix) + _REFUSE}
    if own_network:
        sockets += _if_in(0, [AF_INET, AF_INET6], _ALLOW)
    elif is_supervised:
        sockets += _if_in(0, [AF_INET], _if_in(1, [SOCK_STREAM], _if_in(2, [0, IPPROTO_TCP], _ASK), 0xF))
        actions |= {name: _if_any(place, _MSG_FASTOPEN, _REFUSE) + _ALLOW for name, place in _FLAGS_OF_SENDING.items()}
    if is_supervised and not (own_network and guards_socket_files):
        actions["connect"] = _ASK
    return actions | {"socket": sockets + _failing(errno.EAFNOSUPPORT)}


def _program(actions: Mapping[str, bytes], otherwise: bytes) -> bytes:
    return b"".join(
        [
            _step(_LOAD, _CONVENTION) + _step(_IF_EQUAL, CONVENTIONS[os.uname().machine], skip_if_true=1) + otherwise,
            _step(_LOAD, _NUMBER) + _when(_IF_AT_LEAST, _FIRST_X32_CALL, otherwise),
            *(_when(_IF_EQUAL, NUMBERS[name], steps) for name, steps in actions.items() if name in NUMBERS),
            _ALLOW,
        ]
    )


def _if_in(argument: int, values: Iterable[int], steps: bytes, mask: int = 0xFFFFFFFF) -> bytes:
    load = _step(_LOAD, _ARGUMENTS + 8 * argument) + _step(_AND, mask)
    return b"".join(load + _when(_IF_EQUAL, value, steps) for value in values)


def _if_any(argument: int, bits: int, steps: bytes) -> bytes:
    return _step(_LOAD, _ARGUMENTS + 8 * argument) + _when(_IF_ANY_BIT, bits, steps)


def _when(test: int, value: int, steps: bytes) -> bytes:
    return _step(test, value, skip_if_false=len(steps) // 8) + steps
