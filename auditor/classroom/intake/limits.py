"""How large an archive may turn out to be, and the refusals that the rest of intake shares."""

from __future__ import annotations

from dataclasses import dataclass, replace

from auditor.project import MAX_BYTES, MAX_DEPTH, MAX_ENTRIES

REPACK = "Pack the project's folder again as a plain zip or tar.gz, with regular files only."
SLIM_DOWN = "Pack the project again without environments, build output and bulky data."


class Refusal(Exception):
    """What is wrong with an archive, worded to follow its name."""

    def __init__(self, fault: str, remedy: str = REPACK) -> None:
        super().__init__(fault)
        self.fault = fault
        self.remedy = remedy


@dataclass(frozen=True)
class Limits:
    entries: int = MAX_ENTRIES
    depth: int = MAX_DEPTH
    size: int = MAX_BYTES
    # Source code packs to about a fifth, and a bomb to a thousandth or less.
    growth: int = 200
    size_at_any_growth: int = 64 * 1024**2

    def check_entries(self, count: int) -> None:
        if count > self.entries:
            raise Refusal(f"holds more than {self.entries:,} files and folders", SLIM_DOWN)

    def for_listing(self) -> Limits:
        """An environment that was packed along has to be listed before it can be left out."""
        return replace(self, entries=3 * self.entries)

    def check_depth(self, depth: int) -> None:
        if depth > self.depth:
            raise Refusal(f"has folders that nest more than {self.depth} deep", SLIM_DOWN)

    def check_size(self, unpacked: int, packed: int) -> None:
        if unpacked > self.size:
            raise Refusal(f"unpacks to more than {self.size / 1024**2:,g} MiB", SLIM_DOWN)
        if unpacked > max(self.size_at_any_growth, self.growth * packed):
            raise Refusal(f"unpacks to more than {self.growth} times its size", SLIM_DOWN)
