"""Driving pytest: parking it, running its tests, and reporting how they end."""

import pytest

if pytest.__version__.partition(".")[0] not in ("7", "8", "9"):
    raise ImportError(f"pytest {pytest.__version__} is installed")
