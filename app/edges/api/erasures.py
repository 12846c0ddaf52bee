"""The routes for erasures."""

from flask import Blueprint

from app.domain.access.rights import Right
from app.edges.api.routing import route
from app.edges.rights import needs
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery
from app.workflows.erasure import requests as workflows
from app.workflows.erasure.requests import ErasureView, NewErasure, StartedErasure, show_erasure

blueprint = Blueprint("erasures", __name__, url_prefix="/internal/erasures")


@route(blueprint, "POST", StartedErasure, 202)
@needs(Right.ADMINISTER)
def start_erasure(body: NewErasure) -> StartedErasure:
    """Erase the content of some events, or with `dry_run` count them and show a sample. It cannot be undone."""
    return StartedErasure(**dict(show_erasure(workflows.start_erasure(body))), filter=body.filter)


@route(blueprint, "GET", Page[ErasureView])
@needs(Right.READ_ADMINISTRATION)
def list_erasures(query: PageQuery) -> Page[ErasureView]:
    """List erasures, without dry runs."""
    return workflows.list_erasures(query)


@route(blueprint, "GET /<id>", ErasureView)
@needs(Right.READ_ADMINISTRATION)
def read_erasure(id: str) -> ErasureView:
    """Follow an erasure."""
    return show_erasure(workflows.get_erasure(Kind.ERASURE.require(id)))
