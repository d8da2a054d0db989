"""How much source we take on. Time and memory go by tokens, so long strings and comments cost nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from auditor.core import InputError
from auditor.project import SourceFile

MAX_FILE_TOKENS = 200_000  # libcst holds a whole file at once, at about 1.3 kB a token
MAX_TOKENS = 3_000_000
MAX_MUTANTS = 150_000  # for each shard; judging takes about 10 kB for each

# Near enough, and ten times as fast as `tokenize`.
_TOKEN = re.compile(
    r"""#[^\r\n]*|(?s:'''.*?'''|\"\"\".*?\"\"\")|'[^'\r\n]*'|"[^"\r\n]*"|\w+|\S""",
)
_WAYS_OUT = "with `exclude` in [tool.audit], or name the code to audit with --source."


def require_plantable(sources: Sequence[SourceFile], remedy: str = "") -> None:
    """Raises InputError, within a second or two, where there is too much."""
    may_be_too_many, total = sum(len(source.text) for source in sources) > MAX_TOKENS, 0
    for source in sources:
        if may_be_too_many or len(source.text) > MAX_FILE_TOKENS:
            total += (tokens := _tokens(source))
            if tokens > MAX_FILE_TOKENS:
                raise InputError(
                    f"{source.path} is too large to audit: it has more than {MAX_FILE_TOKENS:,} tokens of code.",
                    remedy or f"Split it, or leave it out {_WAYS_OUT}",
                )
            if total > MAX_TOKENS:
                raise InputError(
                    f"The source is too large for one audit: it has more than {MAX_TOKENS:,} tokens of code.",
                    remedy or f"Leave a part of it out {_WAYS_OUT}",
                )


def require_few_mutants(count: int, shards: int) -> None:
    if count > MAX_MUTANTS * shards:
        raise InputError(
            f"The source is too large for one audit: it has more than {MAX_MUTANTS * shards:,} mutants.",
            f"Use more shards (--shard), or leave a part of it out {_WAYS_OUT}",
        )


def few_enough(sources: Iterable[SourceFile]) -> list[SourceFile]:
    """The smallest, for as long as they cost no more together than the largest file may."""
    taken, total = [], 0
    for source in sorted(sources, key=lambda source: source.text.count("\n")):
        if (total := total + _tokens(source)) > MAX_FILE_TOKENS:
            break
        taken.append(source)
    return taken


def _tokens(source: SourceFile) -> int:
    """It stops counting just past the limit."""
    return sum(1 for _ in islice(_TOKEN.finditer(source.text), MAX_FILE_TOKENS + 1))
