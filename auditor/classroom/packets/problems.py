"""What is wrong with a packet, before the loader adds where the packet is."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable


class PacketProblem(Exception):
    pass


def require_known(names: Iterable[str], known: Collection[str], user: str, what: str) -> None:
    for name in names:
        if name not in known:
            nearest = difflib.get_close_matches(name, known, n=1)
            guess = f" Did you mean `{nearest[0]}`?" if nearest else ""
            raise PacketProblem(f"{user} names the {what} `{name}`, which is not declared.{guess}")
