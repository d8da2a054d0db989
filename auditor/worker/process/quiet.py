"""Keeping the warnings of our own work from the project, whose filters may make errors of them."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Iterator


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    with warnings.catch_warnings():  # Python 3.10 lacks its argument `action`.
        warnings.simplefilter("ignore")
        yield
