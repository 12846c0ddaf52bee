"""OAuth2's client credentials grant (RFC 6749, 4.4), with one token for all of a subscription's sends."""

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

import gevent

from app.wire.outbound.client import Client, Reply
from app.wire.outbound.echoes import basic_credentials, hide, spellings
from app.wire.outbound.trust import OwnTls

_ASSUMED_LIFETIME_SECONDS = 3600
_LONGEST_LIFETIME_SECONDS = 86_400
_RENEWAL = (0.25, 120)
"""A token is renewed when this part of its life is left, or this many seconds if that is less."""
_MARGIN = (0.1, 10)
"""Likewise, when it is too near its end to be sent."""
_PAUSE_SECONDS = 0.25
"""Between a subscription's requests for a token, so that a backlog does not flood a server that refuses them."""
_KEPT_AFTER_REQUEST_SECONDS = 120
_TOKEN = re.compile(r"[!-~]{1,16384}")
_MAX_CAUSE_LENGTH = 200


class NoToken(Exception):
    """Its text says why, and holds no secret."""


@dataclass(frozen=True, slots=True)
class Grant:
    """All that a request for a token is made from. Sends share a token only if theirs are equal."""

    subscription_id: int
    token_url: str
    client_id: str
    client_secret: str = field(repr=False)
    scope: str | None
    audience: str | None
    client_auth: str
    is_exempt: bool
    tls: OwnTls | None

    def credentials(self) -> str:
        return basic_credentials(quote(self.client_id, safe=""), quote(self.client_secret, safe=""))


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    value: str = field(repr=False)
    renew_at: float
    usable_until: float


def _build_request(grant: Grant) -> tuple[dict[str, str], bytes]:
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"}
    form = {"grant_type": "client_credentials", "scope": grant.scope, "audience": grant.audience}
    if grant.client_auth == "body":
        form |= {"client_id": grant.client_id, "client_secret": grant.client_secret}
    else:
        headers["Authorization"] = f"Basic {grant.credentials()}"
    return headers, urlencode({name: value for name, value in form.items() if value}).encode()


def _read_object(body: bytes) -> dict[str, Any]:
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _read_lifetime(expires_in: Any) -> float:
    """Some servers send it as text, and some not at all."""
    with suppress(TypeError, ValueError, OverflowError):
        if (seconds := float(expires_in)) > 0:
            return min(seconds, _LONGEST_LIFETIME_SECONDS)
    return _ASSUMED_LIFETIME_SECONDS


def _read_token(grant: Grant, reply: Reply, asked_at: float) -> Token | str:
    """The token, or else why there is none."""
    if reply.status is None:
        return f"The token server could not be reached: {reply.error}"
    answer, is_success = _read_object(reply.body), 200 <= reply.status < 300
    value = answer.get("access_token")
    if is_success and isinstance(value, str) and _TOKEN.fullmatch(value):
        life = _read_lifetime(answer.get("expires_in"))
        renew_at, usable_until = (asked_at + life - min(part * life, most) for part, most in (_RENEWAL, _MARGIN))
        return Token(value, renew_at, usable_until)
    said = ": ".join(text for name in ("error", "error_description") if isinstance(text := answer.get(name), str))
    cause = hide(said, spellings(grant.client_secret, grant.credentials()))[:_MAX_CAUSE_LENGTH]
    lack = " without a usable access_token" if is_success else ""
    return f"The token server answered HTTP {reply.status}{lack}" + (f" ({cause})" if cause else "")


class _Holder:
    """One grant's token, and the one request for it that may be under way."""

    def __init__(self, client: Client, grant: Grant) -> None:
        self._client, self._grant = client, grant
        self._request: gevent.Greenlet[Any, Token | str] | None = None
        self.token: Token | None = None
        self.asked_at = 0.0

    def renew(self, seconds: float) -> "gevent.Greenlet[Any, Token | str]":
        if self._request is None:
            now = time.monotonic()
            self.asked_at = max(now, self.asked_at + min(_PAUSE_SECONDS, seconds / 4))
            self._request = gevent.spawn(self._ask, self.asked_at - now, seconds)
        return self._request

    def _ask(self, pause: float, seconds: float) -> Token | str:
        grant = self._grant
        headers, body = _build_request(grant)
        try:
            gevent.sleep(pause)
            reply = self._client.post(
                grant.token_url, headers, body, seconds=seconds, exempt=grant.is_exempt, written_at=[], tls=grant.tls
            )
        finally:
            self._request = None
        outcome = _read_token(grant, reply, self.asked_at)
        if isinstance(outcome, Token):
            self.token = outcome
        return outcome

    def is_spent(self, now: float) -> bool:
        has_token = self.token is not None and now < self.token.usable_until
        return not has_token and now > self.asked_at + _KEPT_AFTER_REQUEST_SECONDS


class Tokens:
    """Kept in memory alone. No lock is shared, so a slow server delays only the sends that need its token."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._holders: dict[Grant, _Holder] = {}

    def get(self, grant: Grant, seconds: float, deadline: float, refused: Token | None = None) -> Token:
        """Raises NoToken. A request may take `seconds`, and is waited for until `deadline`."""
        holder = self._holders.get(grant) or self._holders.setdefault(grant, _Holder(self._client, grant))
        if holder.token is refused:
            holder.token = None
        token, now = holder.token, time.monotonic()
        if token and now < token.usable_until:
            if now >= token.renew_at:
                holder.renew(seconds)
            return token
        request = holder.renew(seconds)
        request.join(max(0, deadline - now))
        if not request.ready() or time.monotonic() >= deadline:
            raise NoToken(f"The token server gave no token within the attempt's {seconds * 1000:.0f} ms")
        outcome = request.get()
        if isinstance(outcome, str):
            raise NoToken(outcome)
        return outcome

    def forget_spent(self) -> None:
        now = time.monotonic()
        for grant in [grant for grant, holder in self._holders.items() if holder.is_spent(now)]:
            del self._holders[grant]
