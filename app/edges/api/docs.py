"""The OpenAPI document, and a page that shows it without reaching any other host."""

from functools import cache
from importlib.metadata import distribution
from typing import Any
from urllib.parse import quote

from flask import Blueprint, Response, current_app, request, send_from_directory

from app.edges.api.openapi import describe
from app.foundation import jsontext

blueprint = Blueprint("docs", __name__, static_folder="static", static_url_path="/docs/static")


@cache
def _document() -> dict[str, Any]:
    return describe(current_app)


@blueprint.get("/openapi.json")
def openapi() -> Response:
    servers = {"servers": [{"url": quote(request.script_root)}]} if request.script_root else {}
    return Response(jsontext.dumps(_document() | servers), mimetype="application/json")


@blueprint.get("/docs", strict_slashes=True)
def page() -> Response:
    response = blueprint.send_static_file("docs.html")
    response.headers["Content-Security-Policy"] = (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'"
    )
    return response


@blueprint.get("/docs/swagger/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>")
def swagger_file(name: str) -> Response:
    return send_from_directory(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")), name)
