"""The program that the portal and the console show for an endpoint that pulls."""

from flask import current_app, request
from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from app.foundation.settings import get_settings


def pull_loop(endpoint_id: str) -> Markup:
    """The address is the public one, since staff pass this program on to the partner."""
    base = get_settings().public_url or request.root_url.rstrip("/")
    code = current_app.jinja_env.get_template("pages/pull_loop.txt").render(
        url=f"{base}/partner-api/endpoints/{endpoint_id}"
    )
    return Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)))
