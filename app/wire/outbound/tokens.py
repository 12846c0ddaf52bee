"""Sharing one OAuth2 token among a subscription's sends, and deciding when to ask for another."""

import time
from typing import Any

import gevent

from app.foundation.phrases import Phrase
from app.wire.outbound.client import Client
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.oauth2 import ClientCredentials, Token, fetch_token

_REQUEST_INTERVAL_SECONDS = 0.25
"""A subscription's token requests are this far apart, so that a backlog does not flood a server that refuses them."""
_FIRST_REPLACEMENT_PAUSE_SECONDS = 60
_MAX_REPLACEMENT_PAUSE_SECONDS = 3600
_FORGET_AFTER_SECONDS = 120


class SharedToken:
    """The token for one set of credentials. At most one request for it is under way at a time."""

    def __init__(self, client: Client, credentials: ClientCredentials) -> None:
        self._client = client
        self._credentials = credentials
        self._token: Token | None = None
        self._request: gevent.Greenlet[Any, Token | Failure] | None = None
        self._requested_at = 0.0
        self._refusal: Failure | None = None
        """The token server's last refusal. It is given again, without a request, until its `Retry-After` is over."""
        self._refused_until = 0.0
        self._replacement_pause = _FIRST_REPLACEMENT_PAUSE_SECONDS
        self._no_replacement_until = 0.0

    def get(self, seconds: float, deadline: float) -> Token | Failure:
        """A request for a token may take `seconds`, but this call waits for it only until `deadline`."""
        token, now = self._token, time.monotonic()
        if token and now < token.usable_until:
            if now >= token.renew_at and now >= self._refused_until:
                self._start_request(seconds)
            return token
        if self._refusal and now < self._refused_until:
            return self._refusal._replace(retry_after=self._refused_until - now)
        request = self._start_request(seconds)
        request.join(max(0, deadline - now))
        if not request.ready() or time.monotonic() >= deadline:
            return Failure(ErrorKind.AUTH, Phrase("token_server_slow", ms=round(seconds * 1000)))
        return request.get()

    def discard(self, refused: Token) -> bool:
        """Note that the receiver answered 401 to a token, and return whether `get` will now give another.

        A receiver may answer 401 for another reason than the token. So one replacement starts a pause in which no
        other token is replaced, and each pause is twice as long as the last, until a replacement has helped.
        """
        if refused is not self._token:
            return True  # Another send has already replaced it.
        now = time.monotonic()
        if now < self._no_replacement_until:
            return False
        self._token = None
        self._no_replacement_until = now + self._replacement_pause
        self._replacement_pause = min(2 * self._replacement_pause, _MAX_REPLACEMENT_PAUSE_SECONDS)
        return True

    def note_replacement_helped(self) -> None:
        """The receiver accepted with a new token the same request that it had refused with the old token."""
        self._replacement_pause = _FIRST_REPLACEMENT_PAUSE_SECONDS
        self._no_replacement_until = 0

    def can_be_forgotten(self, now: float) -> bool:
        usable_until = self._token.usable_until if self._token else 0
        remembered_until = max(self._refused_until, self._no_replacement_until)
        return now > max(usable_until, remembered_until, self._requested_at + _FORGET_AFTER_SECONDS)

    def _start_request(self, seconds: float) -> "gevent.Greenlet[Any, Token | Failure]":
        if self._request is None:
            now = time.monotonic()
            self._requested_at = max(now, self._requested_at + min(_REQUEST_INTERVAL_SECONDS, seconds / 4))
            self._request = gevent.spawn(self._fetch, self._requested_at - now, seconds)
        return self._request

    def _fetch(self, delay: float, seconds: float) -> Token | Failure:
        try:
            gevent.sleep(delay)
            outcome = fetch_token(self._client, self._credentials, seconds)
        finally:
            self._request = None
        if isinstance(outcome, Token):
            self._token = outcome
        elif outcome.retry_after:
            self._refusal = outcome
            self._refused_until = time.monotonic() + outcome.retry_after
        return outcome


class Tokens:
    """A worker's tokens, in memory only. They share no lock, so a slow server delays only the sends that need it."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._by_credentials: dict[ClientCredentials, SharedToken] = {}

    def shared_by(self, credentials: ClientCredentials) -> SharedToken:
        shared = self._by_credentials.get(credentials)
        if shared is None:
            shared = self._by_credentials[credentials] = SharedToken(self._client, credentials)
        return shared

    def forget_expired(self) -> None:
        now = time.monotonic()
        self._by_credentials = {
            credentials: shared
            for credentials, shared in self._by_credentials.items()
            if not shared.can_be_forgotten(now)
        }
