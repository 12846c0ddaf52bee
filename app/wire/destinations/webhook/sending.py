"""Building one webhook's request and sending it."""

import time
from dataclasses import dataclass
from http import HTTPStatus

from app.foundation import tracing
from app.wire.destinations.base import Target
from app.wire.destinations.idempotency import IDEMPOTENCY_HEADER
from app.wire.destinations.webhook.authentication import Authentication
from app.wire.destinations.webhook.exchanges import Exchange
from app.wire.destinations.webhook.judging import SuccessRule, judge
from app.wire.outbound.client import Client, Reply
from app.wire.outbound.echoes import MASK, spellings
from app.wire.outbound.failures import Failure
from app.wire.outbound.oauth2 import Token
from app.wire.outbound.request_head import USER_AGENT
from app.wire.outbound.tokens import SharedToken, Tokens
from app.wire.outbound.transport import Request
from app.wire.outbound.urls import with_query
from app.wire.protocols.base import Message, common_headers


@dataclass(slots=True, repr=False, eq=False)
class Endpoint(Target):
    """Where a webhook goes, and how. It is given the signing keys as `secret_spellings`, and adds its other secrets."""

    url: str
    is_exempt: bool
    success_rule: SuccessRule
    custom_headers: dict[str, str]
    authentication: Authentication
    header_names: frozenset[str] = frozenset()
    """The names, in lower case, that the protocol and the subscription use. The first webhook fills them in."""

    def __post_init__(self) -> None:
        keys, values = self.secret_spellings, self.custom_headers.values()
        without_schemes = (value.rpartition(" ")[2] for value in values)  # A bearer token may be echoed alone.
        self.secret_spellings = spellings(*keys, *values, *without_schemes, *self.authentication.secrets)


class Webhook:
    """One signed request. It keeps no reference to its message, so a large event is not held in memory twice."""

    def __init__(
        self, endpoint: Endpoint, message: Message, idempotency_key: str, traceparent: str | None, user_agent: str
    ) -> None:
        self._endpoint = endpoint
        timestamp = int(time.time())
        self._body, self._headers, query = endpoint.protocol.build(message, timestamp)
        url = with_query(endpoint.url, query)
        self._logged_query = url[len(endpoint.url) :]
        self._url = endpoint.protocol.add_credentials(url, message.options, timestamp)
        self._usual_headers: dict[str, str] | None = common_headers(message)
        if user_agent == USER_AGENT:  # The log keeps any other name, and shows it in place of the usual one.
            self._usual_headers["User-Agent"] = USER_AGENT
        if not endpoint.header_names:
            endpoint.header_names = frozenset(map(str.lower, (*endpoint.custom_headers, *self._headers)))
        taken_names = endpoint.header_names
        if "user-agent" not in taken_names:
            self._headers["User-Agent"] = user_agent
        # The log does not store this header, because the event gives the key again.
        self._unlogged_headers = {} if IDEMPOTENCY_HEADER in taken_names else {IDEMPOTENCY_HEADER: idempotency_key}
        if traceparent:
            self._headers[tracing.HEADER] = traceparent
        self._secrets = endpoint.secret_spellings
        self._attempt_header = endpoint.protocol.attempt_header(message.options)
        self._attempt_number = message.attempt_number
        self._started_at = time.monotonic()
        self._exchanges: list[Exchange] = []

    def mark_as_batch(self, headers: dict[str, str]) -> None:
        """Add these headers. The log then keeps every header, since no one member gives them again."""
        self._headers |= headers | self._unlogged_headers
        self._usual_headers = None

    def send(self, client: Client, tokens: Tokens, written_at: list[float]) -> Exchange:
        """Return the last send's exchange, which decides whether the webhook was delivered.

        The request is sent again at once if a kept connection closed, or if the receiver refused an OAuth2 token.
        """
        authentication = self._endpoint.authentication
        if authentication.oauth2:
            self._send_with_token(client, tokens.shared_by(authentication.oauth2), written_at)
        else:
            self._send(client, authentication.basic_header, written_at)
        last = self._exchanges.pop()
        last.earlier = self._exchanges
        return last

    def _send_with_token(self, client: Client, shared: SharedToken, written_at: list[float]) -> None:
        token = self._get_token(shared)
        if token is None:
            return
        self._send(client, f"Bearer {token.value}", written_at)
        if not self._was_unauthorized() or not shared.discard(token):
            return
        if replacement := self._get_token(shared):
            self._send(client, f"Bearer {replacement.value}", written_at)
            if self._exchanges[-1].response_status not in (None, HTTPStatus.UNAUTHORIZED):
                shared.note_replacement_helped()

    def _was_unauthorized(self) -> bool:
        last = self._exchanges[-1]
        return last.failure is not None and last.response_status == HTTPStatus.UNAUTHORIZED

    def _get_token(self, shared: SharedToken) -> Token | None:
        """If no token can be had, the failure is logged as an exchange without a reply."""
        seconds = self._endpoint.timeout_seconds
        token = shared.get(seconds, self._started_at + seconds)
        if isinstance(token, Failure):
            self._log(Reply(failure=token), has_authorization=True)
            return None
        self._secrets = token.spellings + self._secrets
        return token

    def _send(self, client: Client, authorization: str | None, written_at: list[float]) -> None:
        endpoint = self._endpoint
        for needs_new_connection in (False, True):
            headers = {**endpoint.custom_headers, **self._headers, **self._unlogged_headers}
            if authorization:
                # A delivery may still have a custom header of this name, from before `auth` was set.
                headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}
                headers["Authorization"] = authorization
            tls = endpoint.authentication.tls
            request = Request("POST", self._url, headers, self._body, endpoint.is_exempt, tls, needs_new_connection)
            spent = time.monotonic() - self._started_at
            reply = client.request(request, seconds=endpoint.timeout_seconds, written_at=written_at, spent=spent)
            self._log(reply, has_authorization=authorization is not None)
            if not reply.was_lost_with_kept_connection:
                return

    def _log(self, reply: Reply, has_authorization: bool) -> None:
        endpoint = self._endpoint
        exchange = Exchange(ended_at=time.monotonic(), query=self._logged_query)
        masked_headers = self._headers.copy()
        for name in endpoint.custom_headers:
            masked_headers[name] = MASK
        if has_authorization:
            masked_headers["Authorization"] = MASK
        exchange.keep_request_headers(masked_headers, self._usual_headers)
        if reply.status is not None:
            exchange.keep_reply(reply, self._secrets)
        self._exchanges.append(exchange)
        if failure := judge(reply, endpoint.protocol, endpoint.success_rule):
            exchange.keep_failure(failure, self._secrets)
            self._count_send()

    def _count_send(self) -> None:
        """Give the next send, if there is one, the next number. No protocol signs this header."""
        self._attempt_number += 1
        for headers in (self._headers, self._usual_headers):
            if headers and self._attempt_header in headers:
                headers[self._attempt_header] = str(self._attempt_number)
