"""The connection to a parked process."""

from __future__ import annotations

import json
import socket
from typing import Generic, TypeVar

Sent = TypeVar("Sent")
Received = TypeVar("Received")

# Held here because tests patch `json`.
_encode, _decode = json.JSONEncoder(separators=(",", ":")).encode, json.JSONDecoder().decode


class Channel(Generic[Sent, Received]):
    """JSON lines over a Unix socket; a message can carry another socket along."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.passed_fds: list[int] = []
        self._buffer = b""

    @property
    def has_buffered(self) -> bool:
        return b"\n" in self._buffer

    def send(self, message: Sent, fd: int | None = None) -> None:
        data = _encode(message).encode() + b"\n"
        if fd is not None:
            data = data[socket.send_fds(self.connection, [data], [fd]) :]
        if data:
            self.connection.sendall(data)

    def receive(self) -> Received:
        """Raises EOFError once the other side has gone, and TimeoutError where the socket has a timeout."""
        while b"\n" not in self._buffer:
            try:
                data, fds, _, _ = socket.recv_fds(self.connection, 1 << 16, 1)
            except ConnectionError:
                raise EOFError from None
            if not data:
                raise EOFError
            self._buffer += data
            self.passed_fds += fds
        line, _, self._buffer = self._buffer.partition(b"\n")
        message: Received = _decode(line.decode())
        return message
