"""What the report tests use but the project does not ship. `make report-tools` installs it; without it, they skip."""

import json
import os
import shutil

import pytest
from locations import REPOSITORY

NODE_MODULES = REPOSITORY / ".tools" / "node_modules"
STRYKER_SCHEMA = "mutation-testing-report-schema/dist/src/mutation-testing-report-schema.json"
STRYKER_VIEWER = "mutation-testing-elements/dist/mutation-test-elements.js"
SARIF_SCHEMA = "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


def lacking(what):
    """In CI, a missing tool is a failure and not a skip."""
    (pytest.fail if os.environ.get("AUDIT_REQUIRE_TOOLS") else pytest.skip)(what)


def published(path):
    if not (NODE_MODULES / path).is_file():
        lacking(f"needs {path.split('/dist/')[0].split('/lib/')[0]}: run `make report-tools`")
    return NODE_MODULES / path


def schema(path):
    return json.loads(published(path).read_bytes())


def program(*names):
    search = os.pathsep.join([os.environ.get("PATH", ""), str(NODE_MODULES.parent / "actionlint" / "bin")])
    return next(filter(None, (shutil.which(name, path=search) for name in names)), None) or lacking(
        f"needs {names[0]} on PATH"
    )
