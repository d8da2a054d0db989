import itertools

import pytest
from infragate import review

LABELS = {"owner": "platform", "env": "prod", "cost_centre": "cc-42"}


def change(**given):
    state = {"backend": "gcs", "locked": True}
    resource = {"type": "bucket", "action": "create", "labels": LABELS, "secret": None, "force_destroy": False}
    whole = {"workspace": "prod", "state": state, "provider_version": "5.1.0", "approved": False, "resource": resource}
    for part in (state, resource, whole):
        part.update({key: value for key, value in given.items() if key in part})
    return whole


FAULTS = {
    "INVALID_CHANGE": [{"locked": 1}, {"state": None}, {"state": {}}, {"action": "move"}, {"labels": {"owner": 1}}],
    "WRONG_WORKSPACE": [{"workspace": "non-prod"}, {"workspace": "production"}],
    "UNSAFE_STATE": [{"backend": "local"}, {"locked": False}],
    "UNPINNED_PROVIDER": [{"provider_version": text} for text in ("latest", "5.1", "5.1.0.2", ">= 5.1.0", "~> 5")],
    "MISSING_LABELS": [{"labels": {"owner": "platform"}}, {"labels": LABELS | {"env": "test"}}],
    "PLAINTEXT_SECRET": [{"secret": text} for text in ("plain text here", "", "secret://")],
    "DELETE_NOT_APPROVED": [{"action": "delete", "type": kind} for kind in ("bucket", "database", "disk")],
    "FORCE_DESTROY": [{"force_destroy": True}, {"force_destroy": True, "approved": True}],
}


@pytest.mark.parametrize(("code", "fault"), [(code, fault) for code in FAULTS for fault in FAULTS[code]])
def test_one_fault(code, fault):
    assert review(change(**fault)) == code


@pytest.mark.parametrize(("first", "second"), list(itertools.pairwise(FAULTS)))
def test_the_earlier_rule_answers(first, second):
    assert review(change(**FAULTS[first][0] | FAULTS[second][0])) == first


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"provider_version": "= 5.1.0"},
        {"provider_version": "~> 5.1"},
        {"labels": LABELS | {"team": "data"}},
        {"secret": "secret://a"},
        {"action": "delete", "approved": True},
        {"action": "delete", "type": "queue"},
        {"type": "disk", "force_destroy": True},
    ],
)
def test_approved(given):
    assert review(change(**given)) == "APPROVE"
