"""The routes for Kafka sources."""

from flask import Blueprint
from pydantic import Field

from app.domain.access.rights import Right
from app.domain.sources import queries
from app.domain.sources.inputs import NewSource, SourceChange, SourceDraft
from app.domain.sources.queries import SourceView, show_source
from app.edges.api.routing import route
from app.edges.rights import needs
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, Query
from app.workflows.management import sources as workflows
from app.workflows.monitoring.topics import Topics, survey_topics
from app.workflows.source_previews.trial import USUAL_RECORDS, preview_source
from app.workflows.source_previews.views import SourcePreview

blueprint = Blueprint("kafka_sources", __name__, url_prefix="/internal/kafka-sources")


class SampleQuery(Query):
    limit: int = Field(default=USUAL_RECORDS, ge=1, le=100)


@route(blueprint, "POST", SourceView, 201)
@needs(Right.ADMINISTER)
def create_kafka_source(body: NewSource) -> SourceView:
    """Say how the records of some topics become events. Bridges follow within 15 seconds."""
    return show_source(workflows.create_source(body))


@route(blueprint, "GET", Page[SourceView])
@needs(Right.READ_ADMINISTRATION)
def list_kafka_sources(query: PageQuery) -> Page[SourceView]:
    """List sources, without the built-in one."""
    return queries.list_sources(query)


@route(blueprint, "POST /preview", SourcePreview)
@needs(Right.ADMINISTER)
def preview_kafka_source(body: SourceDraft, query: SampleQuery) -> SourcePreview:
    """Try a source's fields on the newest records of its topics. Nothing is stored or committed."""
    return preview_source(body, query.limit)


@route(blueprint, "GET /topics", Topics)
@needs(Right.READ_ADMINISTRATION)
def list_kafka_topics() -> Topics:
    """List the broker's topics, each with its source, lag and counts."""
    return survey_topics()


@route(blueprint, "GET /<id>", SourceView)
@needs(Right.READ_ADMINISTRATION)
def read_kafka_source(id: str) -> SourceView:
    """Read a source."""
    return show_source(queries.get_source(Kind.KAFKA_SOURCE.require(id)))


@route(blueprint, "PATCH /<id>", SourceView)
@needs(Right.ADMINISTER)
def change_kafka_source(id: str, body: SourceChange) -> SourceView:
    """Change the fields that are sent."""
    return show_source(workflows.change_source(Kind.KAFKA_SOURCE.require(id), body))


@route(blueprint, "DELETE /<id>", None, 204)
@needs(Right.ADMINISTER)
def delete_kafka_source(id: str) -> None:
    """Delete a source. Its events and rejected records stay."""
    workflows.delete_source(Kind.KAFKA_SOURCE.require(id))
