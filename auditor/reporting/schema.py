"""The JSON Schema of a result. `make schema` writes it to reports/result.schema.json."""

from __future__ import annotations

import json
import sys

import msgspec

from auditor.results import SCHEMA_VERSION, Result

# The types give these defaults for the sake of the code that builds a result; a report always has them.
_ALWAYS_WRITTEN = {
    "Result": ["schema", "tests", "coverage", "score", "findings", "mutants"],
    "Mutant": ["status", "killed_by"],
}


def schema_text() -> str:
    schema = msgspec.json.schema(Result)
    types = schema["$defs"]
    for name, fields in _ALWAYS_WRITTEN.items():
        types[name]["required"] += fields
    types["Result"]["properties"]["schema"] = {"const": SCHEMA_VERSION}
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "The result of an audit"}
    return json.dumps(header | schema, indent=2) + "\n"


if __name__ == "__main__":
    sys.stdout.write(schema_text())
