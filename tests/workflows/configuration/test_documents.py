"""YAML and JSON as people write them."""

import json

import pytest
import yaml
from hypothesis import given, strategies

from app.errors import Invalid, TooLarge
from app.workflows.configuration import variables
from app.workflows.configuration.documents import (
    MAX_FILE_BYTES,
    as_text,
    from_json,
    read_document,
    to_json,
    write_document,
)

ODD_WORDS = ["007", "no", "on", "1e3", "1.10", "0x1f", "1_000", "12:30", "2026-01-31", "2026-01-31 09:30:00", "true"]


def bomb(first, repeat):
    return "\n".join(
        [f"a0: &a0 {first}", *(f"a{n + 1}: &a{n + 1} " + repeat.replace("@", f"*a{n}") for n in range(99))]
    )


def test_an_unquoted_value_stays_as_it_was_written():
    read = as_text(read_document("".join(f"{word}: {word}\n" for word in ODD_WORDS).encode()))
    assert read == {word: word for word in ODD_WORDS}


def test_an_example_has_jsons_types_and_keeps_its_digits():
    read = read_document(b'{total: 12.50, big: 12345678901234567890, id: 007, n: "1", a: True, b: no, c: ~}')
    assert to_json(read) == '{"total":12.50,"big":12345678901234567890,"id":"007","n":"1","a":true,"b":"no","c":null}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["---\r\nname: Café 😀\r\n---\r\n", '{\r\n\t"name": "Café \\ud83d\\ude00"\r\n}'])
def test_a_file_may_be_saved_on_windows(text, encoding):
    assert read_document(text.encode(encoding)) == {"name": "Café 😀"}


def test_a_merge_gives_way_to_the_entrys_own_fields_and_to_earlier_merges():
    text = "a: &a {x: a, y: a}\nb: &b {y: b, z: b}\nc: {x: c, <<: [*a, *b]}"
    assert read_document(text.encode())["c"] == yaml.safe_load(text)["c"] == {"x": "c", "y": "a", "z": "b"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: hunter2", "Line 3: a is given twice"),
        ('{"a": 1,\n"a": "hunter2"}', "Line 2: a is given twice"),
        ("a: 1\n---\nb: hunter2", "Line 3: a second document"),
        ("a: 1\nevents: [*]", 'Line 2: .* "\\*"'),
        ("a:\n\tsecret: hunter2", "Line 2: .* not tabs"),
        ("```yaml\na: 1\n```", "Remove the lines of ```"),
        ("a:\n  - b:\xa01\n    c: 2", "no-break spaces"),
        ('{\n  // Ours\n  "a": 1}', "Start a comment with #"),
        ('secret: "hunter2', "neither YAML nor JSON"),
        ("secret: *hunter2", "in quotes"),
        ("secret: &hunter2", "in quotes"),
        ("secret: !hunter2", "in quotes"),
        ("a: !!python/name:os.getcwd", "tags are not read"),
        ('{"example": {"total": NaN}}', "NaN, which is not a JSON number"),
        ("a: &a [*a]", "no anchor"),
        ("a: \x00\x01\x02 b", "control characters"),
        ("a: 1\nname: Caf\udce9", "Line 2: this is not UTF-8"),
        pytest.param("[" * 100_000, "nest", id="unclosed"),
        pytest.param("[" * 100 + "]" * 100, "nested more than 64", id="deep"),
        pytest.param(bomb("[x]", "[@]"), "nested more than 64", id="deep by aliases"),
        pytest.param(bomb("[x]", "[@, @, @, @]"), "aliases stand for more", id="aliases"),
        pytest.param(bomb("{x: y}", "{<<: [@, @, @, @]}"), "aliases stand for more", id="merges"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause_and_without_its_values(text, message):
    with pytest.raises(Invalid, match=message) as refusal:
        read_document(text.encode(errors="surrogateescape"))
    assert "hunter2" not in str(refusal.value)


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(TooLarge):
        read_document(b" " * (MAX_FILE_BYTES + 1))


WORDS = strategies.sampled_from([*ODD_WORDS, "", "null", "~", "<<", "*", "08", "-0"]) | strategies.text()
JSON = strategies.recursive(
    strategies.none() | strategies.booleans() | strategies.integers() | strategies.floats(-1e300, 1e300) | WORDS,
    lambda inner: strategies.lists(inner) | strategies.dictionaries(WORDS, inner),
    max_leaves=10,
)


@given(JSON)
def test_an_exported_example_is_read_back_the_same(value):
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    assert to_json(read_document(write_document({"example": from_json(text)}))["example"]) == text


@given(strategies.text("${}A", max_size=12))
def test_exported_text_never_reads_the_environment(text):
    assert variables.expand(variables.escape(text), "field") == text
