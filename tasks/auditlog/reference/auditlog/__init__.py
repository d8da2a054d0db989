"""An append-only log in a file of JSON lines. Each line is chained to the one before it by a hash."""

import hashlib
import json
from datetime import UTC, datetime
from pathlib import Path

SENSITIVE = {"password", "secret", "token"}
REDACTED = "[redacted]"


class Tampered(Exception):
    """The file is not as it was written."""


class AuditLog:
    def __init__(self, path, clock=lambda: datetime.now(UTC)):
        self._path = Path(path)
        self._clock = clock
        self._path.touch()
        self._last_hash = ""
        for _, digest in self._read():
            self._last_hash = digest

    def record(self, actor, action, target, **context):
        if not actor or not action or not target:
            raise ValueError("An entry needs an actor, an action and a target.")
        entry = {"at": self._clock().isoformat(), "actor": actor, "action": action, "target": target}
        text = json.dumps(entry | {"context": _redact(context)})
        digest = _hash(self._last_hash, text)
        with self._path.open("a") as file:
            file.write(f"{digest} {text}\n")
        self._last_hash = digest

    def query(self, *, actor=None, target=None, since=None, until=None):
        """The entries that match every filter, oldest first. `since` is included, and `until` is not."""
        found, last_hash = [], ""
        for entry, digest in self._read():
            last_hash = digest
            at = datetime.fromisoformat(entry["at"])
            if actor is not None and entry["actor"] != actor:
                continue
            if target is not None and entry["target"] != target:
                continue
            if (since and at < since) or (until and at >= until):
                continue
            found.append(entry | {"at": at})
        if last_hash != self._last_hash:
            raise Tampered("The log does not end with the entry that was written last.")
        return found

    def _read(self):
        previous = ""
        for number, line in enumerate(self._path.read_text().splitlines(), start=1):
            digest, _, text = line.partition(" ")
            if digest != _hash(previous, text):
                raise Tampered(f"Line {number} does not follow from the lines before it.")
            previous = digest
            yield json.loads(text), digest


def _hash(previous, text):
    return hashlib.sha256(f"{previous}{text}".encode()).hexdigest()


def _redact(value):
    if isinstance(value, dict):
        return {key: REDACTED if _is_sensitive(key) else _redact(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_redact(each) for each in value]
    return value


def _is_sensitive(key):
    return any(word in str(key).lower() for word in SENSITIVE)
