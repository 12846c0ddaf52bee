"""The schema that a partner is shown lacks its hidden fields, and fits what the partner receives."""

import json

import jsonschema
import pytest

from app.domain.grants.hidden_fields import hidden_fields
from app.domain.grants.schemas import schema_without

PERSON = {"properties": {"name": {}, "phone": {"examples": ["+15550100"]}}, "required": ["name", "phone"]}
ADA = {"name": "Ada", "phone": "1"}


def shown(schema, *paths):
    return json.loads(schema_without(hidden_fields(paths), json.dumps(schema)))


def fits(value, schema):
    return jsonschema.Draft202012Validator(schema).is_valid(value)


@pytest.mark.parametrize(
    ("customer", "rest"),
    [
        ({"$ref": "#/$defs/person"}, {"$defs": {"person": PERSON}}),
        (
            {"items": {"$ref": "#/definitions/person"}, "$ref": "#/definitions/person"},
            {"definitions": {"person": PERSON}},
        ),
        ({"$ref": "#person"}, {"$defs": {"a": {"$anchor": "person", **PERSON}}}),
        ({"$ref": "person"}, {"$id": "https://a.test/order", "$defs": {"a": {"$id": "person", **PERSON}}}),
        ({"$ref": "#/$defs/a"}, {"$defs": {"a": {"allOf": [{"$ref": "#/$defs/b"}]}, "b": PERSON}}),
        ({"$ref": "#/$defs/a"}, {"$defs": {"a": {"items": {"$ref": "#/$defs/a"}, **PERSON}}}),
        ({"if": {"required": ["name"]}, "then": PERSON, "else": PERSON}, {}),
    ],
    ids=["$defs", "definitions", "anchor", "$id", "chain", "recursion", "condition"],
)
def test_a_hidden_field_is_removed_wherever_the_schema_describes_it(customer, rest):
    schema = shown({"properties": {"customer": customer}, **rest}, "customer.phone")
    assert "phone" not in json.dumps(schema)
    assert [fits({"customer": value}, schema) for value in ({"name": "Ada"}, {})] == [True, False]


@pytest.mark.parametrize("courier", ["#/$defs/person", "#/properties/customer"])
def test_a_definition_stays_whole_where_nothing_of_it_is_hidden(courier):
    properties = {"customer": {"$ref": "#/$defs/person"}, "courier": {"$ref": courier}}
    schema = shown({"properties": properties, "$defs": {"person": PERSON}}, "customer.phone")
    events = [{"customer": {"name": "Ada"}, "courier": value} for value in (ADA, {"name": "Ada"})]
    assert [fits(event, schema) for event in events] == [True, False]


def test_a_definition_that_only_a_hidden_field_used_is_removed():
    schema = {"properties": {"customer": {"$ref": "#/$defs/person"}}, "$defs": {"person": PERSON}}
    assert shown(schema, "customer") == {"properties": {}}


def test_a_field_is_hidden_in_a_member_of_a_map():
    schema = shown({"additionalProperties": PERSON}, "customer.phone")
    assert [fits({name: {"name": "Ada"}}, schema) for name in ("customer", "courier")] == [True, False]
