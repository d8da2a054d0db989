"""Decides whether a text is safe to hand to a channel."""

import re

from outputgate.decoding import decode
from outputgate.urls import find_urls, has_odd_scheme, is_foreign

LONGEST = 500
PATTERNS = {
    "SCRIPT_TAG": r"<(script|iframe|object|embed)([\s/>]|$)",
    "EVENT_HANDLER": r"<[a-z][^>]*[\s/]on[a-z]+\s*=",
    "DANGEROUS_SCHEME": r"(?<![a-z])(javascript|vbscript|data)\s*:",
    "SQL_METACHARACTER": r"""['";]|--|/\*""",
    "SHELL_METACHARACTER": r"[;&$<>|`\n]",
}
CHANNELS = {
    "html": ["SCRIPT_TAG", "EVENT_HANDLER", "DANGEROUS_SCHEME", "FOREIGN_HOST"],
    "markdown": ["DANGEROUS_SCHEME", "FOREIGN_HOST"],
    "url": ["DANGEROUS_SCHEME", "FOREIGN_HOST"],
    "sql": ["SQL_METACHARACTER"],
    "shell": ["SHELL_METACHARACTER"],
}


def screen(request: object) -> str:
    """Return "SAFE", or the reason why the output is not."""
    if not isinstance(request, dict):
        return "INVALID_REQUEST"
    channel, output = request.get("channel"), request.get("output")
    if not isinstance(channel, str) or channel not in CHANNELS or not isinstance(output, str) or len(output) > LONGEST:
        return "INVALID_REQUEST"
    decoded = decode(output)
    if decoded != output and _first_broken(channel, decoded):
        return "ENCODED_PAYLOAD"
    return _first_broken(channel, output) or "SAFE"


def _first_broken(channel: str, original: str) -> str | None:
    text = original.lower()
    broken = {rule for rule, pattern in PATTERNS.items() if re.search(pattern, text)}
    for url in find_urls(channel, text):
        if has_odd_scheme(url):
            broken.add("DANGEROUS_SCHEME")
        if is_foreign(url):
            broken.add("FOREIGN_HOST")
    return next((rule for rule in CHANNELS[channel] if rule in broken), None)
