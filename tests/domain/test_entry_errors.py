"""An error in a list or a map names the entry at fault, and never quotes a header's value."""

import pytest

from app.domain.subscriptions.inputs import SubscriptionChange
from app.edges.pages.forms import Form
from app.edges.pages.subscriptions import read_headers
from app.errors import Invalid
from app.foundation.fields import validate


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"headers": {"X-Good": "1", "X-Bad": "hunter2-é"}}, "X-Bad"),
        ({"headers": {"X-Good": "1", "X-Bad": "hunter2" * 1000}}, "X-Bad"),
        ({"headers": {"X-Good": "1", "Authorization: Bearer hunter2": ""}}, "header 2 (Authorization…)"),
        ({"headers": {"X-Key": "1", " x-key": "hunter2"}}, "x-key is given twice"),
        ({"events": ["order.paid", "", "order." + "x" * 300]}, "'order.xxx"),
        ({"events": ["order.paid", {"order": "ready"}]}, "{'order': 'ready'}"),
        ({"retry_backoff": "10s, 45d, 2m"}, "'45d'"),
        ({"retry_backoff": [1, -2]}, "-2"),
    ],
)
def test_the_detail_names_the_entry(fields, named):
    with pytest.raises(Invalid) as refusal:
        validate(SubscriptionChange, fields)
    assert named in refusal.value.detail
    assert "hunter2" not in refusal.value.detail


def test_a_header_can_be_respelt_in_one_request():
    headers = {"x-key": None, "X-Key": "1"}
    assert validate(SubscriptionChange, {"headers": headers}).headers == headers


def test_a_form_refuses_a_header_that_is_typed_twice():
    with pytest.raises(Invalid) as refusal:
        read_headers(Form({"headers": "X-Key: 1\nX-Other: 2\nX-Key: 3"}))
    assert refusal.value.detail == "Line 3 repeats the header X-Key."
