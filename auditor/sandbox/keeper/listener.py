"""Receiving the system calls that a seccomp filter hands over, and answering them."""

from __future__ import annotations

import _socket
import ctypes
import errno
import os
import struct

from .kernel import NUMBERS, PR_SET_NO_NEW_PRIVS, call, read

# A call that goes on reads its memory anew, which may have changed. So only what Landlock judges too may go on.
GO_ON = -1

_RECEIVE, _SEND, _ADD_FD, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40182103, 0x40082104
_SET_MODE_FILTER, _NEW_LISTENER, _WAIT_KILLABLY, _WAKE_AT_ONCE = 1, 8, 32, 1
_NOTIFICATION = struct.Struct("QIIiIQ6q")
_LONGEST_PATH = 4096
_NAMES = {number: name for name, number in NUMBERS.items()}


def install(steps: bytes, keeper: _socket.socket | None) -> None:
    """Filters this process for good, and sends the `keeper` the means to listen."""
    buffer = ctypes.create_string_buffer(steps)
    program = (ctypes.c_uint64 * 2)(len(steps) // 8, ctypes.addressof(buffer))
    call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    flags = _NEW_LISTENER if keeper else 0
    try:  # A signal then cannot cut short a call that the keeper has taken up, from Linux 5.19.
        fd = call("syscall", NUMBERS["seccomp"], _SET_MODE_FILTER, flags and flags | _WAIT_KILLABLY, program)
    except OSError:
        fd = call("syscall", NUMBERS["seccomp"], _SET_MODE_FILTER, flags, program)
    if keeper:
        keeper.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("i", fd))])
        os.close(fd)


def accept(child: _socket.socket) -> int | None:
    """None where the child has ended first."""
    if not (passed := child.recvmsg(1, _socket.CMSG_SPACE(4))[1]):
        return None
    listener: int = struct.unpack("i", passed[0][2])[0]
    try:  # noqa: SIM105 - contextlib is slow to import.
        call("ioctl", listener, _SET_FLAGS, _WAKE_AT_ONCE)
    except OSError:  # It is only quicker, from Linux 6.6.
        pass
    return listener


class Request:
    """A call whose thread waits for an answer. Making one raises OSError where that thread has given up."""

    def __init__(self, listener: int) -> None:
        call("ioctl", listener, _RECEIVE, buffer := ctypes.create_string_buffer(_NOTIFICATION.size))
        self._id, thread, _, number, _, _, *arguments = _NOTIFICATION.unpack(buffer.raw)
        self.thread: int = thread
        self.name = _NAMES[number]
        self.arguments: list[int] = arguments
        self._listener = listener
        self._held: list[int] = []

    @property
    def process(self) -> int:
        return int(read(f"/proc/{self.thread}/status").partition(b"\nTgid:")[2].split()[0])

    def data(self, address: int, size: int) -> bytes:
        if address <= 0:
            raise OSError(errno.EFAULT, "")
        return os.pread(self.hold(os.open(f"/proc/{self.thread}/mem", os.O_RDONLY)), size, address)

    def text(self, address: int) -> str:
        return os.fsdecode(self.data(address, _LONGEST_PATH).partition(b"\0")[0])

    def hold(self, fd: int) -> int:
        """It is closed with the answer."""
        self._held.append(fd)
        return fd

    def give(self, fd: int, flags: int, number: int | None = None) -> int:
        """Copies one of our descriptors to the caller, and returns its number there."""
        order = struct.pack("QIIII", self._id, number is not None, fd, number or 0, flags & os.O_CLOEXEC)
        return call("ioctl", self._listener, _ADD_FD, order)

    def answer(self, result: int | OSError) -> None:
        if isinstance(result, OSError):
            reply = 0, -(result.errno or errno.EPERM), 0
        else:
            reply = (0, 0, 1) if result == GO_ON else (result, 0, 0)
        for fd in self._held:
            os.close(fd)
        try:  # noqa: SIM105
            call("ioctl", self._listener, _SEND, struct.pack("QqiI", self._id, *reply))
        except OSError:  # A signal has come first.
            pass


def as_int(argument: int) -> int:
    """The kernel reads only the lower half of such a register."""
    return ctypes.c_int(argument).value
