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
from app.workflows.access.single_sign_on import Identity, are_roles_from_groups

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 10
_SCOPES = "openid email profile"
_GOOGLE = ("https://accounts.google.com", "accounts.google.com")
_CAUSES = {
    "access_denied": Phrase("sso_denied"),
    "mismatching_state": Phrase("sso_too_slow"),
    "invalid_scope": Phrase("sso_scope_refused"),
}


@contextmanager
def _provider() -> Iterator[Any]:
    """Make a new client, which reads the provider's settings and keys again. Sign-ins are too rare to need a cache."""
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
        raise Forbidden(_CAUSES.get(code, Phrase("sso_failed", error=code))) from None


def _choose_scopes(provider: Any) -> str:
    if chosen := get_settings().oidc_scopes:
        return " ".join(dict.fromkeys(["openid", *chosen]))
    has_groups_scope = "groups" in provider.load_server_metadata().get("scopes_supported", ())
    return f"{_SCOPES} groups" if has_groups_scope and are_roles_from_groups() else _SCOPES


def redirect_to_provider(callback_url: str) -> Response:
    for abandoned in [name for name in session if name.startswith("_state_")][:-1]:
        del session[abandoned]  # Each abandoned sign-in fills a tenth of the cookie.
    with _provider() as provider:
        response: Response = provider.authorize_redirect(callback_url, scope=_choose_scopes(provider))
        return response


def is_email_verified(claims: Mapping[str, Any]) -> bool:
    """Microsoft Entra sends no `email_verified`, but its optional claim `xms_edov` has the same use."""
    if not claims.get("email") or claims.get("email_verified", claims.get("xms_edov")) not in (True, "true"):
        return False
    # Google verifies an address that it does not host only once, and that address may since have changed hands.
    return claims["iss"] not in _GOOGLE or "hd" in claims or str(claims["email"]).lower().endswith("@gmail.com")


def _as_identity(claims: Mapping[str, Any]) -> Identity:
    groups_claim = get_settings().oidc_groups_claim
    groups = claims.get(groups_claim) or []
    email = claims.get("email") or claims.get("preferred_username")
    if not isinstance(email, str):
        raise Forbidden(Phrase("sso_no_email"))
    return Identity(
        subject=storable(f"{claims['iss']} {claims['sub']}"),
        email=storable(email.strip().lower())[:250],
        is_email_verified=is_email_verified(claims),
        name=storable(str(claims.get("name") or ""))[:255] or None,
        groups=[storable(str(group)) for group in (groups if isinstance(groups, list) else [groups])],
        has_too_many_groups=not groups and groups_claim in (claims.get("_claim_names") or ()),
    )


def _lacks_claims(claims: Mapping[str, Any]) -> bool:
    lacks_groups = are_roles_from_groups() and get_settings().oidc_groups_claim not in claims
    return lacks_groups or "email" not in claims or claims.keys().isdisjoint(("email_verified", "xms_edov"))


def _add_user_info(claims: Mapping[str, Any], user_info: Mapping[str, Any]) -> Mapping[str, Any]:
    """The ID token's claims win. What the user info says about another address must not verify the token's."""
    if user_info.get("sub") != claims["sub"]:
        return claims
    added = dict(user_info)
    if "email" in claims and claims["email"] != added.get("email"):
        added.pop("email_verified", None)
    return {**added, **claims}


def read_identity() -> Identity:
    """Read the user's identity from the request with which the provider sent the browser back."""
    with _provider() as provider:
        if "code" not in request.args and "error" not in request.args:
            raise Forbidden(Phrase("sso_no_code"))
        token = provider.authorize_access_token()
        claims = token.get("userinfo")
        if not claims:
            raise Forbidden(Phrase("sso_no_id_token"))
        if _lacks_claims(claims) and provider.server_metadata.get("userinfo_endpoint"):
            claims = _add_user_info(claims, provider.userinfo(token=token))
        return _as_identity(claims)
