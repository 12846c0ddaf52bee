"""Asking an OpenID Connect provider who someone is: the code flow with PKCE, by Authlib."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from flask import Response, current_app, request, session
from requests import RequestException

from app.errors import Forbidden, NotFound, Unavailable
from app.foundation.database import db
from app.foundation.fields import storable
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.workflows.access.sessions import Identity

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 10
_SCOPES = "openid email profile"


@contextmanager
def _provider() -> Iterator[Any]:
    """A new client each time, which reads the provider's settings and keys afresh. Sign-ins are few."""
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.flask_client import OAuth
    from joserfc.errors import JoseError

    settings = get_settings()
    if not settings.oidc_issuer:
        raise NotFound(Phrase("sso_not_set_up"))
    settings.require("oidc_client_id", "single sign-on")
    db.session.commit()
    try:
        yield OAuth(current_app).register(
            "oidc",
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret,
            server_metadata_url=f"{settings.oidc_issuer}/.well-known/openid-configuration",
            client_kwargs={"scope": _SCOPES, "code_challenge_method": "S256", "default_timeout": _TIMEOUT_SECONDS},
        )
    except RequestException as error:
        log.warning("The provider at OIDC_ISSUER does not answer (%s)", type(error).__name__)
        raise Unavailable(Phrase("sso_unreachable")) from None
    except (AuthlibBaseError, JoseError) as error:
        code = storable(str(error.error))[:50]
        log.warning("A single sign-on failed: %s", code)
        causes = {"access_denied": "The provider refused the sign-in.", "mismatching_state": "It took too long."}
        raise Forbidden(f"You are not signed in. {causes.get(code, f'The provider answered: {code}.')}") from None


def redirect_to_provider(callback_url: str) -> Response:
    for abandoned in [name for name in session if name.startswith("_state_")][:-1]:
        del session[abandoned]  # Each takes a tenth of what a cookie holds.
    with _provider() as provider:
        has_groups_scope = "groups" in provider.load_server_metadata().get("scopes_supported", ())
        response: Response = provider.authorize_redirect(callback_url, scope=_SCOPES + " groups" * has_groups_scope)
        return response


def _as_identity(claims: Mapping[str, Any]) -> Identity:
    groups = claims.get(get_settings().oidc_groups_claim) or []
    email = claims.get("email") or claims.get("preferred_username")
    if not isinstance(email, str):
        raise Forbidden(Phrase("sso_no_email"))
    return Identity(
        subject=storable(f"{claims['iss']} {claims['sub']}"),
        email=storable(email.strip().lower())[:250],
        is_email_verified="email" in claims and claims.get("email_verified", True) in (True, "true"),
        name=storable(str(claims.get("name") or ""))[:255] or None,
        groups=list(map(str, groups)) if isinstance(groups, list) else [str(groups)],
    )


def read_identity() -> Identity:
    """From the request that the provider sent the browser back with."""
    with _provider() as provider:
        if "code" not in request.args and "error" not in request.args:
            raise Forbidden(Phrase("sso_no_code"))
        token = provider.authorize_access_token()
        claims = token.get("userinfo")
        if not claims:
            raise Forbidden(Phrase("sso_no_id_token"))
        is_whole = {"email", get_settings().oidc_groups_claim} <= claims.keys()
        if not is_whole and provider.server_metadata.get("userinfo_endpoint"):
            more = provider.userinfo(token=token)
            claims = {**more, **claims} if more.get("sub") == claims["sub"] else claims
        return _as_identity(claims)
