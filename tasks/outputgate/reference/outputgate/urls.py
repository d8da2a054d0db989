"""Finding and judging the URLs of a text that is in lower case."""

import re

HOSTS = {"example.com", "cdn.example.net"}
PLACES = {
    "html": r"""\s(?:src|href)\s*=\s*(?P<quote>["'])(?P<url>.*?)(?P=quote)""",
    "markdown": r"\]\(\s*(?P<url>[^\s)]*)",
    "url": r"(?P<url>.+)",
}
PARTS = re.compile(r"(?:(?P<scheme>[a-z][a-z0-9+.-]*):)?(?://(?P<authority>[^/?#]*))?")


def find_urls(channel: str, text: str) -> list[str]:
    if channel not in PLACES:
        return []
    return [match["url"].strip().replace("\\", "/") for match in re.finditer(PLACES[channel], text, re.DOTALL)]


def has_odd_scheme(url: str) -> bool:
    return PARTS.match(url)["scheme"] not in {None, "http", "https"}


def is_foreign(url: str) -> bool:
    parts = PARTS.match(url)
    if parts["authority"] is None:
        return bool(parts["scheme"])
    _, _, address = parts["authority"].rpartition("@")
    host, _, _ = address.partition(":")
    return host.removesuffix(".") not in HOSTS
