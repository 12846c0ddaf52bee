"""The routes for liveness and readiness."""

from flask import Blueprint
from pydantic import BaseModel

from app.domain.access.rights import Right
from app.edges.api.routing import route
from app.edges.rights import needs
from app.workflows.monitoring.readiness import check_readiness

blueprint = Blueprint("health", __name__)


class Ok(BaseModel):
    status: str = "ok"


@route(blueprint, "GET /healthz", Ok)
@needs(Right.NONE)
def healthz() -> Ok:
    """The process is up."""
    return Ok()


@route(blueprint, "GET /readyz", Ok)
@needs(Right.NONE)
def readyz() -> Ok:
    """Events can be accepted: PostgreSQL takes writes, has room, and has our schema. Redis is not needed."""
    check_readiness()
    return Ok()
