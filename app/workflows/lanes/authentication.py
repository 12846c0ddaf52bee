"""Sending with a subscription's `auth` and `tls`."""

import time
from dataclasses import replace
from http import HTTPStatus

from app.domain.deliveries.models import ErrorKind
from app.domain.subscriptions.credentials import Bound, Credentials
from app.wire.outbound.client import Client, Reply
from app.wire.outbound.echoes import basic_credentials, spellings
from app.wire.outbound.oauth2 import Grant, NoToken, Token, Tokens
from app.wire.outbound.trust import OwnTls
from app.wire.outbound.urls import origin_of


def _own_tls(subscription_id: int, tls: Bound) -> OwnTls:
    return OwnTls(subscription_id, **tls.values, trusts_usual_cas=not tls.values["ca_certificate"])


def _token_tls(subscription_id: int, auth: Bound, tls: Bound | None) -> OwnTls | None:
    """A gateway's token server often demands the same certificate, or has the same CA."""
    token_origin = origin_of(auth.values["token_url"])
    if tls is None or tls.origin != auth.origin or not token_origin.startswith("https:"):
        return None
    if token_origin == tls.origin:
        return _own_tls(subscription_id, tls)
    if tls.is_operators and not auth.is_operators:
        return None  # A partner must not have the operator's certificate presented where they choose.
    return replace(_own_tls(subscription_id, tls), trusts_usual_cas=True)


class Authentication:
    """The current `auth` and `tls`, as far as they were set for one origin."""

    def __init__(self, subscription_id: int, credentials: Credentials, origin: str) -> None:
        auth, tls = credentials.auth, credentials.tls
        self._tls = _own_tls(subscription_id, tls) if tls and tls.origin == origin else None
        self._basic: str | None = None
        self._grant: Grant | None = None
        self._secrets: list[str] = []
        self._token: Token | None = None
        self._token_spellings: list[str] = []
        if auth and auth.origin == origin:
            self._open(subscription_id, auth, tls)
        self.has_header = bool(self._basic or self._grant)

    def _open(self, subscription_id: int, auth: Bound, tls: Bound | None) -> None:
        values = dict(auth.values)
        if values.pop("type") == "basic":
            username, password = values["username"], values["password"]
            self._basic = basic_credentials(username, password)
            self._secrets = spellings(self._basic, f"{username}:{password}", password or username)
        else:
            token_tls = _token_tls(subscription_id, auth, tls)
            self._grant = Grant(subscription_id, **values, is_exempt=auth.is_operators, tls=token_tls)
            self._secrets = spellings(self._grant.client_secret, self._grant.credentials())

    def post(
        self,
        client: Client,
        tokens: Tokens,
        url: str,
        headers: dict[str, str],
        body: bytes,
        *,
        seconds: float,
        exempt: bool,
        written_at: list[float],
    ) -> tuple[Reply, list[str]]:
        """The reply, and what it might echo. `seconds` is for everything: the token, and a second try."""
        started_at, hidden = time.monotonic(), list(self._secrets)
        if self.has_header:  # A delivery's snapshot may have such a header from before.
            headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}

        def send(authorization: str | None) -> Reply:
            sent = headers | {"Authorization": authorization} if authorization else headers
            spent = time.monotonic() - started_at
            return client.post(
                url, sent, body, seconds=seconds, spent=spent, exempt=exempt, written_at=written_at, tls=self._tls
            )

        def send_with(token: Token) -> Reply:
            hidden[:0] = self._spell(token)
            return send(f"Bearer {token.value}")

        if self._grant is None:
            return send(self._basic and f"Basic {self._basic}"), hidden
        try:
            token = tokens.get(self._grant, seconds, started_at + seconds)
            reply = send_with(token)
            if reply.status == HTTPStatus.UNAUTHORIZED:
                reply = send_with(tokens.get(self._grant, seconds, started_at + seconds, refused=token))
        except NoToken as error:
            reply = Reply(error_kind=ErrorKind.AUTH, error=str(error))
        return reply, hidden

    def _spell(self, token: Token) -> list[str]:
        if token is not self._token:
            self._token, self._token_spellings = token, spellings(token.value)
        return self._token_spellings
