from flask import Blueprint

from app.domain.sources import queries
from app.domain.sources.inputs import NewSource, SourceChange
from app.domain.sources.queries import SourceView, show_source
from app.edges.api.routing import route
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery
from app.workflows.management import sources as workflows

blueprint = Blueprint("kafka_sources", __name__, url_prefix="/internal/kafka-sources")


@route(blueprint, "POST", SourceView, 201)
def create_kafka_source(body: NewSource) -> SourceView:
    """Say how the records of some topics become events. Bridges follow within 15 seconds."""
    return show_source(workflows.create_source(body))


@route(blueprint, "GET", Page[SourceView])
def list_kafka_sources(query: PageQuery) -> Page[SourceView]:
    """List sources, without the built-in one."""
    return queries.list_sources(query)


@route(blueprint, "GET /<id>", SourceView)
def read_kafka_source(id: str) -> SourceView:
    """Read a source."""
    return show_source(queries.get_source(Kind.KAFKA_SOURCE.require(id)))


@route(blueprint, "PATCH /<id>", SourceView)
def change_kafka_source(id: str, body: SourceChange) -> SourceView:
    """Change the fields that are sent."""
    return show_source(workflows.change_source(Kind.KAFKA_SOURCE.require(id), body))


@route(blueprint, "DELETE /<id>", None, 204)
def delete_kafka_source(id: str) -> None:
    """Delete a source. Its events and rejected records stay."""
    workflows.delete_source(Kind.KAFKA_SOURCE.require(id))
