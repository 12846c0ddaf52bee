"""Sending a shipment as one webhook: a single delivery, or a batch."""

from collections.abc import Sequence
from dataclasses import replace
from http import HTTPStatus

from app.foundation.phrases import Phrase
from app.wire.destinations.base import Sender, Shipment
from app.wire.destinations.batches import BATCH_SIZE_HEADER, digest_of, encode_batch
from app.wire.destinations.outcomes import Outcome
from app.wire.destinations.webhook.exchanges import Exchange
from app.wire.destinations.webhook.sending import Endpoint, Webhook
from app.wire.outbound.client import Client
from app.wire.outbound.tokens import Tokens

_BATCH_EVENT_TYPE = "batch"
_SPLITTING_STATUSES = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)


def _build_batch(endpoint: Endpoint, shipment: Shipment, batch_id: str, user_agent: str) -> Webhook:
    """The protocol signs a batch as it would sign one message with that id and body."""
    parcels = shipment.parcels
    first = parcels[0].message
    message = replace(
        first,
        webhook_id=batch_id,
        attempt_number=max(parcel.message.attempt_number for parcel in parcels),
        envelope=replace(first.envelope, type=_BATCH_EVENT_TYPE),
        transformed=encode_batch(shipment.members),
    )
    idempotency_key = digest_of(parcel.idempotency_key for parcel in parcels)
    webhook = Webhook(endpoint, message, idempotency_key, traceparent=None, user_agent=user_agent)
    webhook.mark_as_batch({BATCH_SIZE_HEADER: str(len(parcels))})
    return webhook


def _keep_only_status(exchange: Exchange) -> None:
    """A reply may quote any member. In the log of the other members, no erasure or grant would reach the quote."""
    exchange.receipt = exchange.response_body = None
    if exchange.failure and exchange.failure.phrase.code == "redirected":
        exchange.failure = exchange.failure._replace(phrase=Phrase("http_status", status=exchange.response_status))


class WebhookSender(Sender[Endpoint]):
    def __init__(self, client: Client) -> None:
        self._client = client
        self._tokens = Tokens(client)

    def send(self, target: Endpoint, shipment: Shipment) -> Sequence[Outcome]:
        count = len(shipment.parcels)
        if shipment.batch_id:
            webhook = _build_batch(target, shipment, shipment.batch_id, self._client.user_agent)
        else:
            parcel = shipment.parcels[0]
            webhook = Webhook(
                target, parcel.message, parcel.idempotency_key, parcel.traceparent, self._client.user_agent
            )
            del parcel
        shipment.release_content()
        exchange = webhook.send(self._client, self._tokens, shipment.written_at)
        if count > 1:
            exchange.splits_batch = exchange.failure is not None and exchange.response_status in _SPLITTING_STATUSES
            for each in (*exchange.earlier, exchange):
                _keep_only_status(each)
        return [exchange] * count

    def close_idle(self) -> None:
        self._tokens.forget_expired()
