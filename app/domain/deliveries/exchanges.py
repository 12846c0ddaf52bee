"""The sealed requests and replies of a delivery. Staff see them as they were, and a partner within its grant."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar
from urllib.parse import urlsplit

from app.domain.deliveries.messages import Route
from app.domain.deliveries.models import Attempt, Delivery
from app.domain.deliveries.sharing import hidden_in_attempts, shared_with_partner
from app.domain.grants.hidden_fields import NOTHING_HIDDEN, HiddenFields
from app.domain.grants.sharing import Share
from app.domain.subscriptions.decryption import OpenVersion, Unreadable
from app.domain.subscriptions.models import SubscriptionVersion
from app.domain.subscriptions.queries import get_subscription
from app.foundation.content import HIDDEN, Content, PrivateUrl
from app.foundation.database import db
from app.foundation.expressions import ExpressionError
from app.foundation.ids import Kind
from app.wire.destinations.batches import BATCH_SIZE_HEADER
from app.wire.destinations.idempotency import IDEMPOTENCY_HEADER, idempotency_key
from app.wire.protocols.envelope import Envelope

Value = TypeVar("Value")


def _holds_hidden_field(envelope: Envelope, hidden: HiddenFields) -> bool:
    """Removal may also drop whitespace, so the two envelopes are compared without any."""
    whole, cut = (b"".join(each.encode().split()) for each in (envelope, hidden.remove_from(envelope)))
    return whole != cut


def batch_size_of(attempt: Attempt) -> int | None:
    size = (attempt.request_headers or {}).get(BATCH_SIZE_HEADER, "")
    return int(size) if size.isdecimal() else None


class Exchanges:
    """Nothing is read until the presenting layer opens a sealed value."""

    def __init__(self, delivery: Delivery, attempts: Sequence[Attempt]) -> None:
        self._delivery = delivery
        self._attempts = attempts

    def request_url(self, attempt: Attempt) -> Content[str]:
        if attempt.request_url is None:
            address = db.session.get_one(SubscriptionVersion, attempt.version_id).snapshot.address or ""
            return self._seal(lambda: address, lambda: address, address)
        url = PrivateUrl(attempt.request_url)
        unsigned = url.in_full().partition("?")[0]
        return self._seal(
            url.in_full, lambda: unsigned if self._signs_hidden_field(attempt) else url.in_full(), url.without_path()
        )

    def request_headers(self, attempt: Attempt) -> Content[dict[str, str]]:
        logged = attempt.request_headers or {}
        headers = self._with_idempotency_key(logged) if attempt.request_url else logged
        return self._seal(lambda: headers, lambda: {} if self._signs_hidden_field(attempt) else headers, {})

    def request_body(self, attempt: Attempt) -> Content[str]:
        return self._seal(
            lambda: self._rebuild_body(attempt, self._envelope_sent(attempt)),
            lambda: self._rebuild_body(attempt, self._share.hidden.remove_from(self._envelope_sent(attempt))),
            "",
        )

    def response_headers(self, attempt: Attempt) -> Content[dict[str, str]]:
        headers = attempt.response_headers or {}
        return self._seal(lambda: headers, lambda: {} if self._may_echo_hidden_field else headers, {})

    def response_body(self, attempt: Attempt) -> Content[str]:
        body = (attempt.response_body or b"").decode(errors="replace")
        return self._seal(lambda: body, lambda: HIDDEN if body and self._may_echo_hidden_field else body, "")

    def _seal(self, read: Callable[[], Value], read_for_partner: Callable[[], Value], blank: Value) -> Content[Value]:
        return Content(
            read,
            read_for_partner=lambda: blank if self._share.refusal else read_for_partner(),
            blank=blank,
            about=Kind.EVENT.show(self._delivery.event_id),
        )

    @cached_property
    def _share(self) -> Share:
        return shared_with_partner(self._delivery, get_subscription(self._delivery.subscription_id, deleted_too=True))

    @cached_property
    def _hidden_by_attempt(self) -> dict[int, HiddenFields]:
        return hidden_in_attempts(self._delivery)

    @cached_property
    def _may_echo_hidden_field(self) -> bool:
        """Whether some request held a value that the partner may not see. Any reply could then repeat that value."""
        return any(map(self._signs_hidden_field, self._attempts))

    def _signs_hidden_field(self, attempt: Attempt) -> bool:
        """Whether this request held such a value. The partner could then test guesses against the signature."""
        hidden = self._share.hidden
        if not hidden:
            return False
        is_shared = (batch_size_of(attempt) or 1) > 1
        if is_shared and set(hidden.paths) - set(self._hidden_when_sent(attempt).paths):
            return True  # Another member of the batch may have held the field that has been hidden since.
        return _holds_hidden_field(self._envelope_sent(attempt), hidden)

    def _with_idempotency_key(self, logged: dict[str, str]) -> dict[str, str]:
        """The log does not store Hooklane's header. It stores a subscription's own, which was then sent instead."""
        delivery, fingerprint = self._delivery, self._delivery.event.fingerprint
        if fingerprint is None or IDEMPOTENCY_HEADER in map(str.lower, logged):
            return logged
        return logged | {IDEMPOTENCY_HEADER: idempotency_key(delivery.subscription_id, delivery.event_id, fingerprint)}

    def _hidden_when_sent(self, attempt: Attempt) -> HiddenFields:
        return self._hidden_by_attempt.get(attempt.attempt_number, NOTHING_HIDDEN)

    def _envelope_sent(self, attempt: Attempt) -> Envelope:
        return self._hidden_when_sent(attempt).remove_from(self._delivery.event.envelope())

    def _rebuild_body(self, attempt: Attempt, envelope: Envelope) -> str:
        """The body is empty if the event was erased, or the settings of the attempt can no longer be read."""
        if self._delivery.event.erased_at:
            return ""
        try:
            version, keyed = (
                OpenVersion.of(db.session.get_one(SubscriptionVersion, number))
                for number in (attempt.version_id, attempt.keys_version_id)
            )
            route = Route.of(version, keyed)
            message = route.message(self._delivery.id, attempt.attempt_number, envelope, ())
        except Unreadable:
            return ""
        except ExpressionError:  # The transform needs a field that has been hidden since.
            return HIDDEN
        return route.protocol.body_as_sent(message, urlsplit(attempt.request_url or "").query).decode()
