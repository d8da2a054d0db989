"""The result as JSON, which is also how it is stored."""

from auditor.results import to_json

render = to_json
