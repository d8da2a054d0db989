"""Letting a stranger's code connect to its own servers and to no others, where the kernel cannot tell them apart."""

from __future__ import annotations

import errno
import os
import struct
from _socket import AF_INET, AF_UNIX, SO_BINDTODEVICE, SO_REUSEADDR, SOCK_DGRAM, SOCK_STREAM, SOL_SOCKET

from . import family
from .kernel import AT_FDCWD, NUMBERS, call, read
from .listener import GO_ON, Request, as_int
from .places import Place, from_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .files import Files
    from .plan import Plan

_LONGEST_ADDRESS = 128
_ANY, _LOOPBACK = bytes(4), bytes([127, 0, 0, 1])
_LISTENING = b"0A"


class Sockets:
    def __init__(self, plan: Plan, writable: tuple[str, ...], files: Files) -> None:
        self._files = files
        self._plan = plan
        self._writable = writable
        self._own_host = bytes([127]) + (os.getpid() | 1 << 23).to_bytes(3, "big")

    def socket(self, request: Request) -> int:
        """For TCP on the machine's own network."""
        flags = request.arguments[1]
        return request.give(self._make(request, AF_INET, SOCK_STREAM | flags & os.O_NONBLOCK), flags)

    def bind(self, request: Request) -> int:
        """A fixed port may be taken by another submission. It is then served on another address of loopback."""
        try:
            address = _address(request)
        except OSError:
            return GO_ON
        if _family_of(address) == AF_UNIX and address[2:3].strip(b"\0"):
            return self._files.enter(request, _path_in(request, address), is_there=False)
        if self._plan["own_network"] or not self._plan["is_strict"]:
            return GO_ON
        if _family_of(address) != AF_INET or not any(port := address[2:4]) or address[4:8] not in (_ANY, _LOOPBACK):
            return GO_ON
        try:
            return self._use(request, "bind", _with_host(address, _LOOPBACK))
        except OSError as error:
            if error.errno != errno.EADDRINUSE or any(_listeners(port).values()):
                raise
        return self._use(request, "bind", _with_host(address, self._own_host))

    def connect(self, request: Request) -> int:
        address = _address(request)
        kind, name = _family_of(address), address[2:]
        if kind == AF_UNIX and name[:1] != b"\0":
            place = Place(request, _path_in(request, address))
            if not place.is_within(self._writable):
                raise OSError(errno.EACCES, "")
            address = address[:2] + place.handle.encode()
        elif self._plan["own_network"]:
            pass
        elif kind == AF_INET:
            address = _with_host(address, self._own_server(address[4:8], address[2:4]))
        elif kind != AF_UNIX or not _is_own_abstract(name):
            raise OSError(errno.ECONNREFUSED, "")
        return self._use(request, "connect", address)

    def _own_server(self, host: bytes, port: bytes) -> bytes:
        host = _LOOPBACK if host == _ANY else host
        if host[:1] != _LOOPBACK[:1]:
            raise OSError(errno.ENETUNREACH, "")
        listeners = _listeners(port)
        if host == _LOOPBACK and listeners.get(self._own_host):
            return self._own_host
        if listeners.get(host, listeners.get(_ANY)):
            return host
        raise OSError(errno.ECONNREFUSED, "")

    def _use(self, request: Request, function: str, address: bytes) -> int:
        number = as_int(request.arguments[0])
        if self._plan["borrows_sockets"]:
            owner = request.hold(os.pidfd_open(request.process))
            fd = request.hold(call("syscall", NUMBERS["pidfd_getfd"], owner, number, 0))
        else:  # Containers forbid that, so the caller's socket makes way for one of ours.
            flags = int(read(f"/proc/{request.thread}/fdinfo/{number}").partition(b"flags:")[2].split()[0], 8)
            is_udp = os.getxattr(f"/proc/{request.thread}/fd/{number}", "system.sockprotoname").startswith(b"UDP")
            fd = self._make(
                request, _family_of(address), (SOCK_DGRAM if is_udp else SOCK_STREAM) | flags & os.O_NONBLOCK
            )
            call("setsockopt", fd, SOL_SOCKET, SO_REUSEADDR, struct.pack("i", 1), 4)
            request.give(fd, flags, number)
        return call(function, fd, address, len(address))

    def _make(self, request: Request, domain: int, kind: int) -> int:
        fd = request.hold(call("socket", domain, kind, 0))
        if domain != AF_UNIX:  # Only privilege can undo this, so whatever it listens on, no other machine reaches it.
            call("setsockopt", fd, SOL_SOCKET, SO_BINDTODEVICE, b"lo", 2)
        return fd


def _address(request: Request) -> bytes:
    if not 2 <= (size := as_int(request.arguments[2])) <= _LONGEST_ADDRESS:
        raise OSError(errno.EINVAL, "")
    return request.data(request.arguments[1], size)


def _path_in(request: Request, address: bytes) -> str:
    return from_folder(request, AT_FDCWD, os.fsdecode(address[2:].partition(b"\0")[0]))


def _family_of(address: bytes) -> int:
    return int.from_bytes(address[:2], "little")


def _with_host(address: bytes, host: bytes) -> bytes:
    return address[:4] + host + address[8:]


def _listeners(port: bytes) -> dict[bytes, bool]:
    """For each address with a server on this port, whether all that serve there are the run's own."""
    own, found = set(family.open_files().values()), dict[bytes, bool]()
    for table in filter(os.path.exists, ("/proc/net/tcp", "/proc/net/tcp6")):
        with open(table, "rb") as rows:
            next(rows)
            for row in map(bytes.split, rows):
                if row[3] != _LISTENING:  # They come first.
                    break
                spelled, _, number = row[1].decode().partition(":")
                if bytes.fromhex(number) == port:
                    host = bytes.fromhex(spelled[-8:])[::-1]  # IPv6 serves IPv4 too, under an address that ends alike.
                    found[host] = found.get(host, True) and f"socket:[{int(row[9])}]" in own
    return found


def _is_own_abstract(name: bytes) -> bool:
    """The table shows a zero byte as `@`, so two names may look alike."""
    own, shown = set(family.open_files().values()), name.replace(b"\0", b"@")
    rows = (row.split(None, 7) for row in read("/proc/net/unix").split(b"\n"))
    holders = [f"socket:[{row[6].decode()}]" in own for row in rows if row[7:] == [shown] and int(row[3], 16)]
    return bool(holders) and all(holders)
