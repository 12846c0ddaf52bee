"""Removing hidden fields from an event's data, and reading the lists of a grant as people type them."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.grants.hidden_fields import hidden_fields
from app.domain.partners.inputs import PartnerChange
from app.errors import Invalid
from app.foundation.fields import validate
from app.wire.protocols.envelope import Envelope

NAMES = st.sampled_from("abc")
VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\{}[],: é', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner),
)


def without(paths, data, format="json"):
    envelope = Envelope(1, "order.paid", datetime.now(UTC), "f-1", None, "key", data.encode(), format)
    return hidden_fields(paths).remove_from(envelope).data_as_json().decode()


@pytest.mark.parametrize(
    ("path", "data", "left"),
    [
        (
            "a.b",
            '{"z":1.10,"a":{"b":1,"n":1E+400,"s":"\\ud83d"},"y":-0}',
            '{"z":1.10,"a":{"n":1E+400,"s":"\\ud83d"},"y":-0}',
        ),
        ("a[].b", '{"a":[{"b":1,"c":2},7,[{"b":3}],null]}', '{"a":[{"c":2},7,[{}],null]}'),
        ("a.b", '{"a":[{"b":1}]}', '{"a":[{}]}'),
        ("a[].b", '{"a":{"b":1}}', '{"a":{}}'),
        ("a.b", '{"a":{"b":1,"b":2},"a":{"\\u0062":3,"c":4}}', '{"a":{},"a":{"c":4}}'),
        ('"a.b".c', '{"a.b":{"c":1},"a":{"b":{"c":2}}}', '{"a.b":{},"a":{"b":{"c":2}}}'),
        ("data.a", '{"a":1,"data":{"a":2},"b":3}', '{"data":{},"b":3}'),
        ('"data".a', '{"a":1,"data":{"a":2}}', '{"a":1,"data":{}}'),
        ('"a[].b"', '{"a[].b":1,"a":[{"b":2,"c":3}]}', '{"a":[{"c":3}]}'),
        ('a."0"', '{"a":{"0":1,"1":2}}', '{"a":{"1":2}}'),
        ("$ordering_key", "[1, 2]", "[1, 2]"),
    ],
)
def test_only_the_named_members_are_removed_and_the_rest_keeps_its_text(path, data, left):
    assert without([path], data) == left


@pytest.mark.parametrize(("data", "format"), [('[{"a":1}]', "json"), ('"{\\"a\\":1}"', "string"), ('{"a":1', "text")])
def test_content_that_is_not_an_object_is_withheld(data, format):
    assert without(["a"], data, format) == "null"


@pytest.mark.parametrize("typed", ["$ordering_key", '"$ordering_key"', "ordering_key"])
def test_the_ordering_key_is_hidden_however_it_is_written(typed):
    assert hidden_fields(validate(PartnerChange, {"hidden_fields": typed}).hidden_fields).hides_ordering_key


def remove(value, names):
    for item in value if isinstance(value, list) else []:
        remove(item, names)
    if isinstance(value, dict) and names[1:]:
        remove(value.get(names[0]), names[1:])
    elif isinstance(value, dict):
        value.pop(names[0], None)


@given(st.dictionaries(NAMES, VALUES), st.lists(st.lists(NAMES, min_size=1, max_size=3), min_size=1), st.booleans())
def test_cutting_the_text_agrees_with_removing_from_the_parsed_value(value, paths, is_indented):
    text = json.dumps(value, indent=2 if is_indented else None)
    for names in paths:
        remove(value, names)
    assert json.dumps(json.loads(without(map(".".join, paths), text))) == json.dumps(value)


@pytest.mark.parametrize(
    ("field", "typed", "read"),
    [
        (
            "hidden_fields",
            ' a.b,\n$.items[*].cost; $Ordering_Key "x y".z a.b',
            ["a.b", "items[].cost", "$ordering_key", '"x y".z'],
        ),
        ("hidden_fields", "@type unit-price.v2 \u7535\u8bdd", ["@type", "unit-price.v2", "\u7535\u8bdd"]),
        ("hidden_fields", '["a.b", " "]', ["a.b"]),
        (
            "stores",
            "f-1: s-1, s-3\n\nurn:f:2: urn:s:1\nf-1:s-4;s-1\nf-3:",
            {"f-1": ["s-1", "s-3", "s-4"], "urn:f:2": ["urn:s:1"], "f-3": []},
        ),
        ("stores", {" 7 ": [1, " 2 "], "8": "a, b", "9": 3}, {"7": ["1", "2"], "8": ["a", "b"], "9": ["3"]}),
        ("stores", "", {}),
    ],
)
def test_the_lists_of_a_grant_are_read_as_people_type_them(field, typed, read):
    assert getattr(validate(PartnerChange, {field: typed}), field) == read


@pytest.mark.parametrize(
    ("field", "typed", "words"),
    [
        *(("hidden_fields", [path], "not a path") for path in ("items[0].cost", "a.*", "a..b", "a b", '"\\x"', "$key")),
        *(("hidden_fields", path, "not a path") for path in ("/a/b", "items.0.cost", "a->b", "a.{b}", "\u201ca\u201d")),
        ("hidden_fields", "a.b\uff0cc", "not a path"),
        ("hidden_fields", [f"a{n}" for n in range(101)], "at most 100"),
        ("stores", {"*": ["s-1"]}, "not by *"),
        ("stores", {"f-1": ["*"]}, "leave it out"),
        ("stores", "s-1, s-2", "one franchise on each line"),
    ],
)
def test_a_list_that_would_not_limit_what_was_meant_is_refused(field, typed, words):
    with pytest.raises(Invalid) as refusal:
        validate(PartnerChange, {field: typed})
    assert (refusal.value.field, words in refusal.value.detail) == (field, True)
