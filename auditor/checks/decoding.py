"""Text from a stranger, in whatever encoding their editor or shell chose."""

from __future__ import annotations

# Among all encodings, a short text with one accent is often taken for another language's.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def decode(data: bytes) -> str:
    import chardet  # Most audits read no such text, and should not wait for it.

    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"]
    return data.decode(encoding or "utf-8", "replace")  # What is no text has no encoding.
