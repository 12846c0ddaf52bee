"""Cookies, CSRF tokens and the content security policy."""

import re
from datetime import timedelta
from typing import Any

from flask import Flask, Request, Response, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from flask_wtf.csrf import CSRFProtect
from itsdangerous import URLSafeTimedSerializer

from app.edges.proxies import own_url
from app.foundation import vault
from app.foundation.settings import get_settings

_AREAS = ("console", "portal")
_MAX_COOKIE_AGE = timedelta(days=30)
"""A session's or a link's own expiry usually comes first."""

LINK_PATTERN = "lnk_[0-9a-f]{1,15}"
IS_FRAMED = "framed"
"""The session's key that is set when a link was entered in a frame on another site."""

# Bootstrap draws its ticks and arrows with data: images.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)
_NOBODY = "'none'"
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cross-Origin-Opener-Policy": "same-origin"}

csrf = CSRFProtect()


def _area(of: Request) -> str:
    return of.path.lstrip("/").partition("/")[0]


def link_in_path() -> str | None:
    """Return the id of the portal link that the request's URL names."""
    found = re.match(rf"/portal/({LINK_PATTERN})(/|\Z)", request.path)
    return found[1] if found else None


def _is_framed() -> bool:
    return bool(session.get(IS_FRAMED))


class _CookieForEachArea(SecureCookieSessionInterface):
    """The console has one cookie, and the portal has one for each link. The API has none.

    A browser that blocks third-party cookies still keeps a partitioned one, apart for each site that frames us.
    """

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return super().open_session(app, request) if _area(request) in _AREAS else None

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        if _area(request) == "console" or "link" in session or link_in_path():
            super().save_session(app, session, response)

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer:
        # A new password signs every operator out.
        password = get_settings().console_password if _area(request) == "console" else ""
        return URLSafeTimedSerializer(
            vault.derive_key(f"{_area(request)} cookie {password}"), serializer=self.serializer
        )

    def get_cookie_name(self, app: Flask) -> str:
        # Browsers share cookies between ports, and two stacks may run on one host.
        name = "hooklane_console" if _area(request) == "console" else "portal_link"
        return f"{name}_{vault.current_key_name()}"

    def get_cookie_path(self, app: Flask) -> str:
        if _area(request) == "console":
            return f"{request.script_root}/console"
        return f"{request.script_root}/portal/{link_in_path() or session['link']}"

    def get_cookie_secure(self, app: Flask) -> bool:
        return _is_framed() or request.is_secure or own_url().startswith("https:")

    def get_cookie_samesite(self, app: Flask) -> str:
        return "None" if _is_framed() else "Lax"

    def get_cookie_partitioned(self, app: Flask) -> bool:
        return _is_framed()


def cookie_options(app: Flask) -> dict[str, Any]:
    """Return the attributes of the session's cookie, for any other cookie that a page sets."""
    cookies = app.session_interface
    return {
        "httponly": True,
        "secure": cookies.get_cookie_secure(app),
        "samesite": cookies.get_cookie_samesite(app),
        "partitioned": cookies.get_cookie_partitioned(app),
    }


def protect(app: Flask) -> None:
    app.secret_key = vault.derive_key("csrf")
    app.session_interface = _CookieForEachArea()
    app.config.update(
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=_MAX_COOKIE_AGE,
        WTF_CSRF_CHECK_DEFAULT=False,  # Each area asks for the check; the API has tokens instead.
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,  # The strict check uses the Host header, which a proxy may have replaced.
    )
    csrf.init_app(app)


def add_headers(response: Response) -> Response:
    ancestors = get_settings().portal_frame_ancestors if _area(request) == "portal" else []
    response.headers["Content-Security-Policy"] = f"{_POLICY}; frame-ancestors {' '.join(ancestors) or _NOBODY}"
    # A URL that holds a token must not become the Referer of anything that its page loads.
    response.headers["Referrer-Policy"] = "no-referrer" if "token" in request.args else "same-origin"
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
