"""Choosing which of a subscription's `auth` and `tls` may be shown to an origin."""

from dataclasses import replace

from app.domain.subscriptions.credentials import Bound, Credentials
from app.wire.destinations.webhook.authentication import Authentication
from app.wire.outbound.oauth2 import ClientCredentials
from app.wire.outbound.trust import OwnTls
from app.wire.outbound.urls import origin_of


def _own_tls(subscription_id: int, tls: Bound) -> OwnTls:
    return OwnTls(subscription_id, **tls.values, trusts_usual_cas=not tls.values["ca_certificate"])


def _token_server_tls(subscription_id: int, auth: Bound, tls: Bound | None) -> OwnTls | None:
    """A gateway's token server often demands the same certificate as the receiver, or has the same CA."""
    token_origin = origin_of(auth.values["token_url"])
    if tls is None or tls.origin != auth.origin or not token_origin.startswith("https:"):
        return None
    if token_origin == tls.origin:
        return _own_tls(subscription_id, tls)
    if tls.is_operators and not auth.is_operators:
        return None  # The operator's certificate is never presented to a server that a partner chose.
    return replace(_own_tls(subscription_id, tls), trusts_usual_cas=True)


def authentication_for(origin: str, subscription_id: int, credentials: Credentials) -> Authentication:
    """`auth` and `tls` each apply only to the origin that they were set for."""
    auth, tls = credentials.auth, credentials.tls
    own_tls = _own_tls(subscription_id, tls) if tls and tls.origin == origin else None
    if auth is None or auth.origin != origin:
        return Authentication(tls=own_tls)
    values = dict(auth.values)
    if values.pop("type") == "basic":
        return Authentication(login=(values["username"], values["password"]), tls=own_tls)
    token_server_tls = _token_server_tls(subscription_id, auth, tls)
    oauth2 = ClientCredentials(subscription_id, **values, is_exempt=auth.is_operators, tls=token_server_tls)
    return Authentication(oauth2=oauth2, tls=own_tls)
