from flask import Blueprint
from pydantic import BaseModel

from app.edges.api.routing import route
from app.workflows.startup import check_schema

blueprint = Blueprint("health", __name__)


class Ok(BaseModel):
    status: str = "ok"


@route(blueprint, "GET /healthz", Ok)
def healthz() -> Ok:
    """The process is up."""
    return Ok()


@route(blueprint, "GET /readyz", Ok)
def readyz() -> Ok:
    """Events can be accepted: PostgreSQL answers, and its schema is up to date. Redis is not needed for that."""
    check_schema()
    return Ok()
