"""Access tokens for SASL's OAUTHBEARER, obtained with OAuth2's client credentials grant."""

import re
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import requests
from kafka.errors import KafkaConnectionError
from kafka.net.sasl.oauth import AbstractTokenProvider

from app.foundation.settings import get_settings

_TIMEOUT_SECONDS = 4
"""The request blocks the client's heartbeats, so connecting and reading must together fit in the group's session."""
_RETRY_SECONDS = 2
_MAX_RETRY_SECONDS = 3600
_SHARE_OF_LIFE_IN_USE = 0.75
_MAX_REUSE_SECONDS = 300
"""A token that the broker has stopped accepting is replaced after this long, whatever its lifetime."""
_USUAL_LIFE_SECONDS = 60
"""This is assumed when the token server states no lifetime."""
_BEARER_TOKEN = re.compile(r"[!-~]+")
_CHECK_CREDENTIALS = "Check KAFKA_OAUTH_CLIENT_ID and KAFKA_OAUTH_CLIENT_SECRET."
_REMEDIES = {
    "invalid_client": _CHECK_CREDENTIALS,
    "invalid_grant": _CHECK_CREDENTIALS,
    "access_denied": _CHECK_CREDENTIALS,
    "unauthorized_client": f"{_CHECK_CREDENTIALS} The client must be allowed the client credentials grant.",
    "unsupported_grant_type": "Allow the client credentials grant.",
    "invalid_scope": "Check KAFKA_OAUTH_SCOPE.",
    "invalid_request": "Check KAFKA_OAUTH_SCOPE and KAFKA_OAUTH_AUDIENCE.",
}
"""Only these error codes are repeated. Any other text of a reply might echo the secret."""


class NoToken(KafkaConnectionError):
    """The library treats this as a failed connection, and tries again. The message has no secret in it."""

    def __init__(self, failure: str, retry_after: float = 0) -> None:
        super().__init__(failure)
        self.failure, self.retry_after = failure, retry_after

    def __str__(self) -> str:
        return f"The token server at KAFKA_OAUTH_TOKEN_URL {self.failure}"


@dataclass(frozen=True, slots=True)
class _Token:
    value: str = field(default="", repr=False)
    renew_at: float = 0
    expires_at: float = 0


def _members_of(reply: requests.Response) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(members := reply.json(), dict):
            return members
    return {}


def _read_seconds(value: object) -> float:
    """Anything but a number of seconds counts as 0."""
    return float(str(value)) if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", str(value)) else 0


def _describe_refusal(reply: requests.Response) -> str:
    code = str(_members_of(reply).get("error"))
    if code in _REMEDIES:
        return f"answers {reply.status_code} ({code}). {_REMEDIES[code]}"
    if reply.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return f"answers {reply.status_code}. {_CHECK_CREDENTIALS}"
    return f"answers {reply.status_code}."


def _read_token(reply: requests.Response) -> tuple[str, float]:
    """Give the token and its lifetime in seconds. Raises NoToken."""
    if reply.status_code != HTTPStatus.OK:
        raise NoToken(_describe_refusal(reply), _read_seconds(reply.headers.get("Retry-After")))
    members = _members_of(reply)
    value = members.get("access_token")
    if not isinstance(value, str) or not _BEARER_TOKEN.fullmatch(value):
        raise NoToken("answers without an access_token.")
    return value, _read_seconds(members.get("expires_in")) or _USUAL_LIFE_SECONDS


class TokenProvider(AbstractTokenProvider):
    """All of a process's connections share one token, which is renewed when a connection needs it."""

    def __init__(
        self, url: str, client_id: str, client_secret: str, form: Mapping[str, str], extensions: Mapping[str, str]
    ) -> None:
        self._url = url
        self._login = quote(client_id, safe=""), quote(client_secret, safe="")  # RFC 6749 asks for this encoding.
        self._form = {"grant_type": "client_credentials", **form}
        self._extensions = dict(extensions)
        self._lock = threading.Lock()
        self._token = _Token()
        self._failure = "gives a token that has already expired."
        self._retry_at = 0.0

    def extensions(self) -> dict[str, str]:
        return self._extensions

    def token(self) -> str:
        """While the token server fails, the last token serves until it expires. Raises NoToken after that."""
        with self._lock:
            if time.monotonic() >= max(self._token.renew_at, self._retry_at):
                self._renew()
            if time.monotonic() >= self._token.expires_at:
                raise NoToken(self._failure)
            return self._token.value

    def _renew(self) -> None:
        asked_at = time.monotonic()
        try:
            value, life = _read_token(self._ask())
        except NoToken as error:
            self._failure = error.failure
            self._retry_at = time.monotonic() + min(max(error.retry_after, _RETRY_SECONDS), _MAX_RETRY_SECONDS)
            return
        self._token = _Token(value, asked_at + min(_SHARE_OF_LIFE_IN_USE * life, _MAX_REUSE_SECONDS), asked_at + life)

    def _ask(self) -> requests.Response:
        try:
            with requests.Session() as session:
                return session.post(
                    self._url, self._form, auth=self._login, timeout=_TIMEOUT_SECONDS, allow_redirects=False
                )
        except requests.exceptions.SSLError:
            raise NoToken("fails the TLS handshake. If its CA is private, name it in REQUESTS_CA_BUNDLE.") from None
        except OSError as error:
            raise NoToken(f"cannot be reached ({type(error).__name__}).") from None


@cache
def get_token_provider() -> TokenProvider:
    """Raises SetupError if a setting is missing."""
    settings = get_settings()
    for name in ("kafka_oauth_token_url", "kafka_oauth_client_id", "kafka_oauth_client_secret"):
        settings.require(name, "OAUTHBEARER")
    form = {"scope": " ".join(settings.kafka_oauth_scope), "audience": settings.kafka_oauth_audience}
    return TokenProvider(
        str(settings.kafka_oauth_token_url),
        str(settings.kafka_oauth_client_id),
        str(settings.kafka_oauth_client_secret),
        {name: value for name, value in form.items() if value},
        settings.kafka_oauth_extensions,
    )
