"""The OpenAPI document, and a page that shows it without reaching any other host."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import quote

from flask import Blueprint, Response, current_app, request, send_from_directory

from app.domain.access.rights import Right
from app.edges.api.openapi import OPERATORS, describe
from app.edges.rights import needs
from app.foundation import jsontext

blueprint = Blueprint("docs", __name__)


@cache
def _document() -> dict[str, Any]:
    return describe(current_app, OPERATORS)


def reply_with_document(document: dict[str, Any]) -> Response:
    servers = {"servers": [{"url": quote(request.script_root)}]} if request.script_root else {}
    return Response(jsontext.dumps(document | servers), mimetype="application/json")


@blueprint.get("/openapi.json")
@needs(Right.NONE)
def openapi() -> Response:
    return reply_with_document(_document())


@needs(Right.NONE)
def static_file(name: str) -> Response:
    return send_from_directory(Path(__file__).with_name("static"), name)


def _reply_with_page(style: str) -> Response:
    page = Path(__file__).with_name("static").joinpath("docs.html").read_text()
    policy = {"Content-Security-Policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'"}
    return Response(page.replace("</head>", f"<style>{style}</style></head>"), headers=policy)


@needs(Right.NONE)
def swagger_file(name: str) -> Response:
    return send_from_directory(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")), name)


def add_page(to: Blueprint, write_style: Callable[[], str] = str) -> None:
    """Serve `docs` beside the blueprint's `openapi.json`, which the page reads. `write_style` adds CSS to the page."""

    @needs(Right.NONE)
    def page() -> Response:
        return _reply_with_page(write_style())

    to.add_url_rule("/docs", view_func=page, strict_slashes=True)
    to.add_url_rule("/docs/static/<name>", view_func=static_file)
    to.add_url_rule("/docs/swagger/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>", view_func=swagger_file)


add_page(blueprint)
