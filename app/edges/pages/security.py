"""Cookies, CSRF tokens and the content security policy."""

from datetime import timedelta

from flask import Flask, Request, Response, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask_wtf.csrf import CSRFProtect
from itsdangerous import URLSafeTimedSerializer

from app.edges.proxies import own_url
from app.foundation import vault
from app.foundation.settings import get_settings

_AREAS = ("console", "portal")
_MAX_COOKIE_AGE = timedelta(days=30)
"""A session's or a link's own expiry usually comes first."""

_HEADERS = {
    # Bootstrap draws its ticks and arrows with data: images.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}

csrf = CSRFProtect()


def _area(of: Request) -> str:
    return of.path.lstrip("/").partition("/")[0]


class _CookieForEachArea(SecureCookieSessionInterface):
    """The console and the portal each have a cookie and a key of their own. The API has none."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return super().open_session(app, request) if _area(request) in _AREAS else None

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer:
        # A new password signs every operator out.
        password = get_settings().console_password if _area(request) == "console" else ""
        return URLSafeTimedSerializer(
            vault.derive_key(f"{_area(request)} cookie {password}"), serializer=self.serializer
        )

    def get_cookie_name(self, app: Flask) -> str:
        # Browsers share cookies between ports, and two stacks may run on one host.
        return f"hooklane_{_area(request)}_{vault.current_key_name()}"

    def get_cookie_path(self, app: Flask) -> str:
        return f"{request.script_root}/{_area(request)}"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure or own_url().startswith("https:")


def protect(app: Flask) -> None:
    app.secret_key = vault.derive_key("csrf")
    app.session_interface = _CookieForEachArea()
    app.config.update(
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=_MAX_COOKIE_AGE,
        WTF_CSRF_CHECK_DEFAULT=False,  # Each area asks for the check; the API has tokens instead.
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,  # The strict check uses the Host header, which a proxy may have replaced.
    )
    csrf.init_app(app)


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
