"""The published schema is current, and results keep to it."""

import json

import jsonschema
import pytest
from sample_results import typical_result

from auditor.core.resources import data_folder
from auditor.reporting.json_report import render
from auditor.reporting.schema import schema_text
from auditor.results.model import Failure, Result

PUBLISHED = json.loads((data_folder("reports") / "result.schema.json").read_bytes())


def test_the_published_schema_is_current():
    assert json.loads(schema_text()) == PUBLISHED, "run `make schema`"


@pytest.mark.parametrize("result", [typical_result(), Result(verdict="error", error=Failure("cause", "remedy"))])
def test_results_validate(result):
    assert list(jsonschema.Draft202012Validator(PUBLISHED).iter_errors(json.loads(render(result)))) == []


@pytest.mark.parametrize("change", [{"schema": 2}, {"verdict": "maybe"}, {"score": "90"}, {"mutants": [{"id": "a"}]}])
def test_the_schema_refuses_what_is_no_result(change):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads(render(typical_result())) | change, PUBLISHED)
