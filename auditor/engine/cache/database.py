"""The cache on disk: one SQLite file for each project. Whatever goes wrong with it costs time, never an audit."""

from __future__ import annotations

import contextlib
import json
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from auditor.engine.cache.fingerprint import digest

FORMAT_VERSION = 2
_KEPT_CONTEXTS = 8
_SECONDS_BETWEEN_SAVES = 0.5
_SCHEMA = """
CREATE TABLE IF NOT EXISTS entries (
    context TEXT, key TEXT, saved REAL, value BLOB, PRIMARY KEY (context, key)
) WITHOUT ROWID
"""


def cache_folder() -> Path:
    if folder := os.environ.get("AUDIT_CACHE_DIR"):
        return Path(folder)
    import platformdirs

    return platformdirs.user_cache_path("audit", appauthor=False)


class Database:
    """Values by context and key. Threads may share it, and processes the file."""

    def __init__(self, root: Path) -> None:
        self._name = f"{digest(str(root))}.v{FORMAT_VERSION}.sqlite"
        self._lock = threading.Lock()
        self._unsaved: list[tuple[str, str, float, bytes]] = []
        self._last_save = time.monotonic()

    def load(self, context: str) -> dict[str, Any]:
        rows = []
        with self._connection() as connection:
            if connection:
                rows = connection.execute("SELECT key, value FROM entries WHERE context = ?", (context,)).fetchall()
        values = {}
        for key, packed in rows:
            with contextlib.suppress(zlib.error, TypeError, ValueError):  # zlib's checksum finds a damaged value.
                stored_context, stored_key, value = json.loads(zlib.decompress(packed))
                if (stored_context, stored_key) == (context, key):
                    values[key] = value
        return values

    def put(self, context: str, key: str, value: object) -> None:
        packed = zlib.compress(json.dumps([context, key, value]).encode(), 1)
        with self._lock:
            self._unsaved.append((context, key, time.time(), packed))
        if time.monotonic() - self._last_save > _SECONDS_BETWEEN_SAVES:
            self.save()

    def discard(self, contexts: list[str]) -> None:
        self.save()
        with self._connection() as connection:
            if connection:
                connection.executemany("DELETE FROM entries WHERE context = ?", [(context,) for context in contexts])

    def save(self, *, prune: bool = False) -> None:
        with self._lock:
            rows, self._unsaved, self._last_save = self._unsaved, [], time.monotonic()
        if not rows:
            return
        with self._connection() as connection:
            if connection:
                connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
                newest = "SELECT context FROM entries GROUP BY context ORDER BY max(saved) DESC LIMIT ?"
                if prune:
                    connection.execute(f"DELETE FROM entries WHERE context NOT IN ({newest})", (_KEPT_CONTEXTS,))

    @contextlib.contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection | None]:
        """One transaction. A damaged file is deleted, so that the next one starts afresh."""
        path = connection = None
        try:
            try:
                cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                path = cache_folder() / self._name
                connection = sqlite3.connect(path, timeout=5)
                connection.execute("PRAGMA synchronous = OFF")
                connection.execute(_SCHEMA)
            except (OSError, RuntimeError, sqlite3.Error) as error:
                _discard_if_damaged(path, error)
                yield None
                return
            try:
                with connection:
                    yield connection
            except sqlite3.Error as error:
                _discard_if_damaged(path, error)
        finally:
            if connection:
                connection.close()


def _discard_if_damaged(path: Path | None, error: Exception) -> None:
    is_busy = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))
    if path and isinstance(error, sqlite3.Error) and not is_busy:
        with contextlib.suppress(OSError):
            path.unlink()
