from flask import Blueprint
from pydantic import BaseModel

from app.edges.api.routing import route
from app.workflows.monitoring.readiness import check_readiness

blueprint = Blueprint("health", __name__)


class Ok(BaseModel):
    status: str = "ok"


@route(blueprint, "GET /healthz", Ok)
def healthz() -> Ok:
    """The process is up."""
    return Ok()


@route(blueprint, "GET /readyz", Ok)
def readyz() -> Ok:
    """Events can be accepted: PostgreSQL takes writes, has room, and has our schema. Redis is not needed."""
    check_readiness()
    return Ok()
