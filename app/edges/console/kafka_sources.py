"""Kafka sources, and trying one on real records before it is saved."""

from collections import defaultdict
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from app.domain.access.rights import Right
from app.domain.sources.inputs import NewSource, SourceChange, SourceDraft
from app.domain.sources.queries import get_source, show_source
from app.domain.sources.routing import read_sources
from app.edges.console.access import blueprint
from app.edges.pages.areas import done
from app.edges.pages.forms import Form
from app.edges.presenting.times import typed_time
from app.edges.rights import needs
from app.errors import Invalid, Unavailable
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase
from app.foundation.statements import run_in_session
from app.wire.records import FORMATS
from app.workflows.management import sources as workflows
from app.workflows.monitoring.topics import survey_topics
from app.workflows.source_previews.trial import preview_source

_FORMAT_LABELS = {
    "json": "JSON",
    "cloudevents": "CloudEvents",
    "debezium": translatable("Debezium change events"),
    "debezium_outbox": translatable("Debezium outbox"),
}


def _read_type_map(text: str) -> dict[str, str]:
    type_map: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        found, sign, code = line.rpartition("=")
        if sign:
            if type_map.setdefault(found.strip(), code.strip()) != code.strip():
                raise Invalid(Phrase("type_map_line_repeats", line=number, found=found.strip()[:100]), "type_map")
        elif line.strip():
            raise Invalid(Phrase("bad_type_map_line", line=number), "type_map")
    return type_map


def _read_fields(texts: dict[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {name: texts[name] for name in NewSource.model_fields if name in texts}
    return fields | ({"type_map": _read_type_map(texts["type_map"])} if "type_map" in texts else {})


def _is_saving(form: Form) -> bool:
    return form.is_submitted() and "preview" not in request.form


def _render_form(form: Form, source_id: int | None) -> ResponseReturnValue:
    preview, outage = None, None
    if "preview" in request.form:
        with form.catching():
            try:
                preview = preview_source(validate(SourceDraft, _read_fields(form.values)), source_id=source_id)
            except Unavailable as error:
                outage = error.phrase
    return form.render(
        "console/kafka_source.html",
        id=source_id and Kind.KAFKA_SOURCE.show(source_id),
        formats={name: gettext(_FORMAT_LABELS.get(name, name)) for name in FORMATS},
        preview=preview,
        outage=outage,
    )


@blueprint.get("/kafka-sources")
@needs(Right.READ_ADMINISTRATION)
def kafka_sources() -> str:
    sources, topics = read_sources(run_in_session), survey_topics()
    by_source = defaultdict(list)
    for topic in topics.data:
        by_source[topic.source_name].append(topic)
    return render_template(
        "console/kafka_sources.html",
        sources=[(Kind.KAFKA_SOURCE.show(source.id), source, by_source[source.name]) for source in sources],
        unmatched=by_source[None],
        error=topics.error,
        formats=_FORMAT_LABELS,
    )


@blueprint.route("/kafka-sources/new", methods=["GET", "POST"])
@needs(Right.ADMINISTER)
def new_kafka_source() -> ResponseReturnValue:
    topic = request.args.get("topic", "")
    suggested = {"name": topic, "topic_pattern": topic.replace(".", r"\.")}
    form = Form({"format": "json", "require_franchise": True, "is_active": True} | suggested)
    if _is_saving(form):
        with form.catching():
            row = workflows.create_source(validate(NewSource, _read_fields(form.values)))
            return done(gettext("Created %(name)s.", name=row.name), url_for(".kafka_sources"))
    return _render_form(form, None)


@blueprint.route("/kafka-sources/<id>", methods=["GET", "POST"])
@needs(Right.READ_ADMINISTRATION, to_post=Right.ADMINISTER)
def kafka_source(id: str) -> ResponseReturnValue:
    row = get_source(Kind.KAFKA_SOURCE.require(id))
    values = show_source(row).model_dump(include=set(NewSource.model_fields))
    values["type_map"] = "\n".join(f"{found} = {code}" for found, code in row.type_map.items())
    if row.start_at:
        values["start_at"] = typed_time(row.start_at)
    form, source_id = Form(values), row.id
    if _is_saving(form):
        with form.catching():
            workflows.change_source(source_id, validate(SourceChange, _read_fields(form.changed())))
            return done(gettext("Saved. Bridges follow within 15 seconds."), url_for(".kafka_sources"))
    return _render_form(form, source_id)


@blueprint.post("/kafka-sources/<id>/delete")
@needs(Right.ADMINISTER)
def delete_kafka_source(id: str) -> ResponseReturnValue:
    workflows.delete_source(Kind.KAFKA_SOURCE.require(id))
    return done(gettext("The source is deleted."), url_for(".kafka_sources"))
