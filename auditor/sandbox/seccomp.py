"""A system call filter for the ways out that Landlock leaves open."""

from __future__ import annotations

import errno
import os
import struct

# For each machine: its column below, and the kernel's name for its calling convention.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_SOCKET = (41, 198)
_PRLIMIT = (302, 261)
_REFUSED = {
    "io_uring_setup": (425, 425),  # It makes sockets without the system call.
    # The user's keys, and System V and POSIX queues and memory, which outlive a run and are shared between runs.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "shmget": (29, 194),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semget": (64, 190),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "semctl": (66, 191),
    "msgget": (68, 186),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
}
_AF_UNIX = 1
_FIRST_X32_CALL = 0x40000000

# Classic BPF, over the kernel's `struct seccomp_data`.
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _CONVENTION, _FIRST_ARGUMENT = 0, 4, 16


def program(*, unix_sockets: bool) -> bytes:
    """Without `unix_sockets`, only connected pairs of sockets can be made."""
    column, convention = MACHINES[os.uname().machine]
    allow, refuse = _step(_RETURN, 0x7FFF0000), _step(_RETURN, 0x00050000 | errno.EACCES)

    def only_with(first_argument: int) -> bytes:
        return _step(_LOAD, _FIRST_ARGUMENT) + _when(_IF_EQUAL, first_argument, allow) + refuse

    return b"".join(
        [
            # Calls have other numbers in the 32-bit conventions.
            _step(_LOAD, _CONVENTION) + _step(_IF_EQUAL, convention, skip_if_true=1) + refuse,
            _step(_LOAD, _NUMBER) + _when(_IF_AT_LEAST, _FIRST_X32_CALL, refuse),
            *(_when(_IF_EQUAL, numbers[column], refuse) for numbers in _REFUSED.values()),
            # Landlock's TCP rules leave out UDP and multipath TCP.
            _when(_IF_EQUAL, _SOCKET[column], only_with(_AF_UNIX) if unix_sockets else refuse),
            # Lowering another process's limits would kill it without a signal. Zero means the caller.
            _when(_IF_EQUAL, _PRLIMIT[column], only_with(0)),
            allow,
        ]
    )


def _when(test: int, value: int, steps: bytes) -> bytes:
    return _step(test, value, skip_if_false=len(steps) // 8) + steps


def _step(code: int, value: int, *, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)
