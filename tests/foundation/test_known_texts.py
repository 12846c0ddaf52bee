"""The list of known texts stays in step with the code that makes those texts."""

import re
from pathlib import Path

import pytest

import app
from app.domain.access.rights import Right
from app.foundation.ids import Kind
from app.foundation.known_texts import read_known_texts
from app.foundation.phrases import read_catalogue
from app.workflows.monitoring.stalls import Work

SOURCE = Path(app.__file__).parent


def unknown(parameter, texts):
    return [text for text in texts if not any(known.pattern.fullmatch(text) for known in read_known_texts()[parameter])]


def test_every_listed_parameter_is_in_a_template_of_its_phrase():
    parameters = [parameter.split(".") for parameter in read_known_texts()]
    templates = {code: " ".join(entry.values()) for code, entry in read_catalogue().items()}
    assert [code for code, name in parameters if f"{{{name}}}" not in templates[code]] == []


def test_every_kind_right_and_kind_of_work_is_known():
    assert unknown("not_found.name", [kind.missing().phrase.params["name"] for kind in Kind]) == []
    assert unknown("role_may_not.right", set(Right) - {Right.NONE}) == []
    assert unknown("alert_work_stalled.subject", Work) == []


@pytest.mark.in_process
def test_the_description_of_every_operational_event_type_is_known(site):
    descriptions = [row["description"] for row in site.sql("SELECT * FROM webhook_event_types WHERE is_system")]
    assert descriptions
    assert unknown("type_description.text", descriptions) == []


@pytest.mark.parametrize("parameter", ["uncoded.text", "bad_schema.cause", "event_note.quote", "preview_repeat.first"])
def test_the_source_still_has_the_words_of_each_known_sentence(parameter):
    paths = [*SOURCE.rglob("*.py"), *(SOURCE / "foundation" / "catalogue").glob("*.toml")]
    source = "".join(path.read_text() for path in paths).replace("\\'", "'")
    texts = [known.template for known in read_known_texts()[parameter] if "Kafka refuses" not in known.template]
    assert [text for text in texts if any(piece not in source for piece in re.split(r"\{\w+\}", text))] == []
