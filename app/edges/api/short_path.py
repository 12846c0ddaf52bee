"""Publishing one small event without Flask, whose contexts and hooks cost more than the publishing does.

The short path shares its rights, admission, parsing and errors with the route `POST /internal/events`. That route
serves any request that is not the usual kind, such as one with a large or chunked body, or with a wrong token.
"""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response

from app.domain.access.rights import Right
from app.domain.events.inputs import EventInput
from app.edges.admission import MAX_SMALL_BYTES, Admission
from app.edges.api.events import publish
from app.edges.api.routing import raw_members, read_body, trim_body
from app.edges.api.tokens import find_caller
from app.workflows.maintenance.watchdog import start_watchdog


class ShortPath:
    def __init__(self, app: Flask, admission: Admission) -> None:
        self._app, self._admission = app, admission
        self._serve_by_flask = app.wsgi_app

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/internal/events" and environ["REQUEST_METHOD"] == "POST":
            try:
                if length := _usual_length(environ):
                    return self._publish(environ, length, start_response)
            except Exception as error:
                return self._answer_failure(environ, error)(environ, start_response)
        return self._serve_by_flask(environ, start_response)

    def _publish(self, environ: WSGIEnvironment, length: int, start_response: StartResponse) -> list[bytes]:
        start_watchdog()
        with self._admission.admit_small_event(environ, length) as body:
            document = trim_body(body)
            receipt, status = publish(read_body(EventInput, document), raw_members(document)["data"], environ)
        answer = receipt.model_dump_json().encode()
        headers = [("Content-Type", "application/json"), ("Content-Length", str(len(answer)))]
        start_response(f"{status.value} {status.phrase}", headers)
        return [answer]

    def _answer_failure(self, environ: WSGIEnvironment, error: Exception) -> Response:
        """Answer by Flask's error handlers, in the order in which Flask tries them."""
        with self._app.request_context(environ):
            try:
                return self._app.make_response(self._app.handle_user_exception(error))
            except Exception as unexpected:
                return self._app.handle_exception(unexpected)


def _usual_length(environ: WSGIEnvironment) -> int | None:
    """Return the body's length, if it is declared and small and the caller may publish."""
    declared = environ.get("CONTENT_LENGTH", "")
    if not declared.isdecimal() or int(declared) > MAX_SMALL_BYTES:
        return None
    caller = find_caller(environ, Right.PUBLISH)
    return int(declared) if caller and caller.may(Right.PUBLISH) else None
