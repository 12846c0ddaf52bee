"""A refusal has a code and parameters beside its words, and a form words it from the same code."""

import pytest
from flask import Flask
from pydantic import BaseModel, Field

from app.edges.pages.forms import Form
from app.foundation.fields import ONE_WORD, validate
from app.foundation.labels import USUAL_VOCABULARY
from tests.support.site import SUBSCRIPTIONS


def test_the_api_gives_each_faults_code_and_parameters_beside_its_words(site):
    fields = {"franchise_id": "f", "events": ["order.*"], "webhook_url": "ftp://example.com", "max_attempts": 101}
    problem = site.post(SUBSCRIPTIONS, fields, expect=422)
    faults = {fault.pop("field"): fault for fault in problem["errors"]}
    assert {field: fault["code"] for field, fault in faults.items()} == {
        "subscriber_name": "input_missing",
        "webhook_url": "bad_scheme",
        "max_attempts": "input_less_than_equal",
    }
    assert faults["max_attempts"]["params"]["le"] == 100
    assert faults["max_attempts"]["detail"] == "Input should be less than or equal to 100"
    first = faults[problem["field"]]
    assert (problem["code"], problem["detail"]) == (first["code"], f"{problem['field']}: {first['detail']}")


def test_a_refusal_that_concerns_no_field_has_a_code_too(site):
    problem = site.call("GET", f"{SUBSCRIPTIONS}/sub_1", expect=404)
    assert (problem["code"], problem["params"], problem["errors"]) == ("not_found", {"name": "subscription"}, [])


class Typed(BaseModel):
    count: int = Field(default=1, le=100)
    rate: float = Field(default=1, gt=0.5)
    word: str = Field(default="a", pattern=ONE_WORD)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("count", "101", "This must be less than or equal to 100."),
        ("count", "many", "This must be a valid integer."),
        ("count", " ", "This is required."),
        ("rate", "0", "This must be greater than 0.5."),
        ("word", "a b", "This must be ASCII letters, digits and punctuation, without spaces."),
    ],
)
def test_a_form_words_a_fault_as_a_sentence_about_its_field(monkeypatch, name, text, words):
    monkeypatch.setattr("app.edges.pages.forms.current_vocabulary", lambda: USUAL_VOCABULARY)
    form = Form({name: text})
    with Flask(__name__).app_context(), form.catching():
        validate(Typed, form.values)
    assert form.error(name) == words
