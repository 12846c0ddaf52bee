"""Asking a token server for an access token, by OAuth2's client credentials flow (RFC 6749, section 4.4)."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import requests

from app.foundation.phrases import Phrase
from app.wire.outbound.adapter import GuardedSession, RequestFailed
from app.wire.outbound.client import Client
from app.wire.outbound.echoes import basic_credentials, hide, spellings
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.reply_headers import read_retry_after
from app.wire.outbound.trust import OwnTls

_ASSUMED_LIFETIME_SECONDS = 3600
_MAX_LIFETIME_SECONDS = 86_400
_MAX_QUOTE_LENGTH = 200
_TOKEN = re.compile(r"[!-~]{1,16384}")


@dataclass(frozen=True, slots=True)
class ClientCredentials:
    """Everything that a request for a token is made from. Sends share a token only if these are equal."""

    subscription_id: int
    token_url: str
    client_id: str
    client_secret: str = field(repr=False)
    scope: str | None
    audience: str | None
    client_auth: str
    is_exempt: bool
    tls: OwnTls | None

    def as_basic(self) -> str:
        return basic_credentials(quote(self.client_id, safe=""), quote(self.client_secret, safe=""))


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    value: str = field(repr=False)
    requested_at: float
    lifetime: float
    spellings: list[str] = field(repr=False)
    """Every form in which a receiver might echo the token."""

    @property
    def renew_at(self) -> float:
        """A token is renewed when a quarter of its lifetime is left, or two minutes if that is less."""
        return self.requested_at + self.lifetime - min(self.lifetime / 4, 120)

    @property
    def usable_until(self) -> float:
        """A token is no longer sent when a tenth of its lifetime is left, or ten seconds if that is less."""
        return self.requested_at + self.lifetime - min(self.lifetime / 10, 10)


def _post(client: Client, credentials: ClientCredentials, seconds: float) -> requests.Response:
    headers = {"Accept": "application/json", "User-Agent": client.user_agent}
    form = {"grant_type": "client_credentials", "scope": credentials.scope, "audience": credentials.audience}
    if credentials.client_auth == "body":
        form |= {"client_id": credentials.client_id, "client_secret": credentials.client_secret}
    else:
        headers["Authorization"] = f"Basic {credentials.as_basic()}"
    given = {name: value for name, value in form.items() if value}
    with GuardedSession(client, is_exempt=credentials.is_exempt, tls=credentials.tls) as session:
        return session.post(credentials.token_url, given, headers=headers, timeout=seconds)


def _read_object(response: requests.Response) -> dict[str, Any]:
    response.encoding = "utf-8-sig"  # Some servers begin their JSON with a byte order mark.
    try:
        document = response.json()
    except (ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}


def _read_lifetime(expires_in: Any) -> float:
    """Some servers send `expires_in` as text, and some leave it out."""
    with suppress(TypeError, ValueError, OverflowError):
        if (seconds := float(expires_in)) > 0:
            return min(seconds, _MAX_LIFETIME_SECONDS)
    return _ASSUMED_LIFETIME_SECONDS


def _quote_error(answer: dict[str, Any], credentials: ClientCredentials) -> Phrase | None:
    said = ": ".join(text for name in ("error", "error_description") if isinstance(text := answer.get(name), str))
    masked = hide(said, spellings(credentials.client_secret, credentials.as_basic()))
    return Phrase("token_server_said", quote=masked[:_MAX_QUOTE_LENGTH]) if masked else None


def fetch_token(client: Client, credentials: ClientCredentials, seconds: float) -> Token | Failure:
    requested_at = time.monotonic()
    try:
        response = _post(client, credentials, seconds)
    except RequestFailed as error:
        return Failure(ErrorKind.AUTH, Phrase("token_server_unreachable", cause=error.failure.phrase))
    status, answer = response.status_code, _read_object(response)
    value = answer.get("access_token")
    if 200 <= status < 300 and isinstance(value, str) and _TOKEN.fullmatch(value):
        return Token(value, requested_at, _read_lifetime(answer.get("expires_in")), spellings(value))
    said = _quote_error(answer, credentials)
    if status < HTTPStatus.MULTIPLE_CHOICES:
        return Failure(ErrorKind.AUTH, Phrase("token_unusable", status=status, said=said))
    phrase = Phrase("token_refused", status=status, said=said)
    if retry_after := read_retry_after(response.headers):
        phrase = Phrase("token_server_asked_to_wait", refusal=phrase, seconds=round(retry_after))
    return Failure(ErrorKind.AUTH, phrase, retry_after, holds_all=retry_after > 0)
