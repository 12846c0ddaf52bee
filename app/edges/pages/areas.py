"""An area is the console or the portal: a blueprint with its own assets, error pages and guard."""

import hashlib
import logging
import re
from collections.abc import Callable
from functools import cache
from http import HTTPStatus
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit, urlunsplit

from flask import (
    Blueprint,
    Flask,
    Response,
    before_render_template,
    current_app,
    flash,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from flask_wtf.csrf import CSRFError
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, NotFound

from app.domain.access.rights import Right
from app.domain.access.tokens import new_token
from app.edges.pages import formatting, languages, once, questions, security
from app.edges.pages.durations import exact_duration, show_waits
from app.edges.pages.forms import say
from app.edges.pages.labels import field_label, field_value, reason_words
from app.edges.pages.pulling import pull_loop
from app.edges.pages.subscriptions import held_by
from app.edges.presenting import Medium, present
from app.edges.rights import current_caller, needs, require, right_needed
from app.errors import Problem, SetupError
from app.foundation.database import DATABASE_UNAVAILABLE
from app.foundation.languages import translatable
from app.foundation.logs import first_line
from app.workflows.lanes.scheduling.health import BREAKER_FAILURES

log = logging.getLogger(__name__)

_YEAR_SECONDS = 365 * 86_400
_ERROR_TITLES = {
    400: translatable("Bad request"),
    401: translatable("This link does not work"),
    403: translatable("Not allowed"),
    404: translatable("Not found"),
    429: translatable("Too many requests"),
    503: translatable("Service unavailable"),
}
_HTTP_ERROR_DETAILS = {
    404: translatable("There is no such page."),
    413: translatable("What was sent is too large."),
}


@cache
def _assets() -> dict[str, Path]:
    bootstrap = Path(str(distribution("bootstrap-flask").locate_file("flask_bootstrap/static/bootstrap5")))
    own = (Path(__file__).parent / "static").iterdir()
    return {path.name: path for path in (bootstrap / "css/bootstrap.min.css", bootstrap / "js/bootstrap.min.js", *own)}


@cache
def _fingerprint(name: str) -> str:
    return hashlib.sha256(_assets()[name].read_bytes()).hexdigest()[:10]


def asset_url(name: str) -> str:
    return url_for(".asset", name=name, v=_fingerprint(name))


@needs(Right.NONE)
def asset(name: str) -> Response:
    if name not in _assets():
        raise NotFound
    return send_file(_assets()[name], max_age=_YEAR_SECONDS)


@needs(Right.NONE)
def unknown(rest: str) -> Response:
    raise NotFound


def local_path(path: str | None) -> str | None:
    """Return `path` if it is a page of this area, since a redirect may lead nowhere else."""
    area = re.escape(f"{request.script_root}/{request.blueprint}")
    return path if path and re.fullmatch(rf"{area}([/?][!-\[\]-~]*)?", path) else None


def previous_page() -> str | None:
    """Return the page of this area that holds the form which was posted, if it is known."""
    referrer = urlsplit(request.referrer or "")
    came_from = urlunsplit(("", "", referrer.path, referrer.query, ""))
    return local_path(request.form.get("next")) or local_path(came_from)


def may(url: str, method: str = "GET") -> bool:
    """Whether this caller has the right that a link or a button needs."""
    path = unquote(urlsplit(url).path).removeprefix(request.script_root)
    try:
        endpoint, _ = current_app.url_map.bind("").match(path, method)
    except HTTPException:
        return False
    return current_caller().may(right_needed(endpoint, method))


def done(message: str, url: str, kind: str = "success") -> ResponseReturnValue:
    """Show the message on the page that the form asked to return to, or else at `url`."""
    flash(message[:500], kind)  # The message is kept in the cookie, which is small.
    return redirect(local_path(request.form.get("next")) or url, HTTPStatus.SEE_OTHER)


def _describe(error: HTTPException) -> str:
    """Werkzeug's own descriptions are only in English, so ours replace them."""
    if error.description and error.description != type(error).description:
        return error.description
    known = _HTTP_ERROR_DETAILS.get(error.code or 0)
    return str(gettext(known) if known else gettext("The server could not answer this request."))


def _explain_error(error: Exception) -> ResponseReturnValue:
    headers: list[tuple[str, str]] = []
    if isinstance(error, Problem):
        status, detail = error.status, say(error.phrase)
        headers = list(error.headers.items())
        if error.field and error.phrase.is_predicate():
            detail = f"{field_label(error.field)}: {detail}"
    elif isinstance(error, CSRFError):
        status = 400
        detail = gettext("This form has expired, so nothing was changed. Go back, reload the page and try again.")
    elif isinstance(error, HTTPException):
        status, detail = error.code or 500, _describe(error)
        headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
    else:
        log.warning("Answering 503: %s", first_line(error))
        is_for_operator = isinstance(error, SetupError) and request.blueprint == "console"
        status = 503
        detail = (
            gettext(str(error)) if is_for_operator else gettext("This is not available just now. Try again shortly.")
        )
    title = gettext(_ERROR_TITLES[status]) if status in _ERROR_TITLES else gettext("That could not be done")
    back = previous_page() if isinstance(error, Problem) and request.method == "POST" else None
    return render_template("pages/error.html", title=title, detail=detail, back=back), status, headers


def new_area(name: str, import_name: str, admit: Callable[[], ResponseReturnValue | None]) -> Blueprint:
    """`admit` runs before every view but the assets, so a new page is closed unless it says otherwise."""
    blueprint = Blueprint(name, import_name, url_prefix=f"/{name}", template_folder="templates")
    blueprint.add_url_rule("/assets/<name>", view_func=asset)
    blueprint.add_url_rule("/<path:rest>", view_func=unknown)
    blueprint.after_request(security.add_headers)
    blueprint.after_request(once.remember_answer)
    blueprint.register_error_handler(questions.Question, questions.ask)
    for kind in (Problem, HTTPException, SetupError, *DATABASE_UNAVAILABLE):
        blueprint.register_error_handler(kind, _explain_error)

    @blueprint.before_request
    def guard() -> ResponseReturnValue | None:
        if request.endpoint == f"{name}.asset":
            return None
        if (same_page := languages.remember_choice()) is not None:
            return same_page
        if (refusal := admit()) is not None:
            return refusal
        require(right_needed(request.endpoint, request.method))
        security.csrf.protect()
        return once.answer_if_repeated()

    return blueprint


def _present_context(_app: Flask, context: dict[str, Any], **_: object) -> None:
    """No template is given anything that has not passed the presenting layer."""
    context.update(present(context, current_caller(), Medium.PAGE))


def _sees_content() -> bool:
    """A page asks this only to explain why a part of it is empty. The presenting layer does the hiding."""
    return current_caller().may(Right.READ_CONTENT)


def register(app: Flask) -> None:
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    security.protect(app)
    languages.register(app)
    before_render_template.connect(_present_context, app)
    app.jinja_env.filters.update(formatting.FILTERS, held_by=held_by, exact_duration=exact_duration, waits=show_waits)
    app.jinja_env.filters.update(field_label=field_label, field_value=field_value, reason_words=reason_words)
    app.jinja_env.tests.update(formatting.TESTS)
    app.jinja_env.globals.update(formatting.GLOBALS, asset_url=asset_url, may=may, previous_page=previous_page)
    app.jinja_env.globals.update(pull_loop=pull_loop, breaker_failures=BREAKER_FAILURES)
    app.jinja_env.globals.update(current_caller=current_caller, sees_content=_sees_content, new_token=new_token)
    app.register_blueprint(Blueprint("pages", __name__, template_folder="templates"))
