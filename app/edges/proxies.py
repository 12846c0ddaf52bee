"""Behind a reverse proxy: the client's address and scheme, and the path that we are served under."""

import re
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, request
from werkzeug.middleware.proxy_fix import ProxyFix

from app.foundation.settings import get_settings

# A prefix begins every link, so it must not be able to end the path, or to name another host.
_UNFIT_FOR_LINKS = re.compile(r"[\x00-\x1f\\?#]")


def _read_prefix(text: str) -> str:
    """Return the prefix as WSGI writes paths: unquoted, with a character for each byte and no slash at the end."""
    path = unquote(text.strip(), "latin-1")
    if _UNFIT_FOR_LINKS.search(path):
        return ""
    return "".join(f"/{segment}" for segment in path.split("/") if segment)


def _first_segment(path: str) -> str:
    return path.lstrip("/").partition("/")[0]


class _UnderPrefix:
    """Sets SCRIPT_NAME, which Flask puts before every link, redirect and cookie path."""

    def __init__(self, app: Flask) -> None:
        settings = get_settings()
        public = urlsplit(settings.public_url or "")
        self._app = app
        self._serve = app.wsgi_app
        self._trusts_proxy = settings.trusted_proxies > 0
        self._public_host = public.netloc.lower()
        self._public_prefix = _read_prefix(public.path.encode().decode("latin-1"))

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not environ.get("SCRIPT_NAME") and (prefix := self._find_prefix(environ)):
            environ["SCRIPT_NAME"] = prefix
            if self._starts_with_prefix(environ["PATH_INFO"], prefix):
                environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix)
        return self._serve(environ, start_response)

    def _find_prefix(self, environ: WSGIEnvironment) -> str:
        """Return the path that the request was served under, which is empty if it came through no proxy."""
        header = environ.get("HTTP_X_FORWARDED_PREFIX")
        # Each proxy in a chain adds the prefix that it stripped.
        forwarded = "".join(map(_read_prefix, header.split(","))) if header else ""
        if forwarded and (self._trusts_proxy or forwarded == self._public_prefix):
            return forwarded
        if not self._public_prefix:
            return ""
        is_public_host = environ.get("HTTP_HOST", "").lower() == self._public_host
        is_public = is_public_host or self._starts_with_prefix(environ["PATH_INFO"], self._public_prefix)
        return self._public_prefix if is_public else ""

    def _starts_with_prefix(self, path: str, prefix: str) -> bool:
        """Some proxies strip the prefix. It may look like a route, such as /portal, so the next segment decides."""
        return path.startswith(f"{prefix}/") and _first_segment(path.removeprefix(prefix)) in self._own_segments

    @cached_property
    def _own_segments(self) -> set[str]:
        return {_first_segment(rule.rule) for rule in self._app.url_map.iter_rules()}


def own_url() -> str:
    """Return the URL at which this request's browser reaches us. PUBLIC_URL may name a host with only the portal."""
    public_url = get_settings().public_url
    return public_url if public_url and urlsplit(public_url).netloc == request.host else request.root_url.rstrip("/")


def follow_proxies(app: Flask) -> None:
    app.wsgi_app = _UnderPrefix(app)  # type: ignore[method-assign]
    if count := get_settings().trusted_proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=count, x_proto=count, x_host=count)  # type: ignore[method-assign]
