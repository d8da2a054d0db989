"""Ship the data folders below the package, where they cannot become import names."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class DataFolders(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # In an editable install, a copy in site-packages would hide the checkout's package.
        if version != "editable":
            for name in ("mutants", "reports", "tasks"):
                build_data["force_include"][name] = f"auditor/data/{name}"
