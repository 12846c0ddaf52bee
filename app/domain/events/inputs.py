"""The fields that a publisher sends, by HTTP or in Python."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from app.domain.events.incoming import Incoming
from app.domain.events.models import Source
from app.foundation.fields import ONE_WORD, BlankIsNone, Name, ProducerId, ScopeId, Trimmed
from app.foundation.paging import Input, SubscriptionId
from app.foundation.settings import Moment
from app.wire.outbound.urls import normalize_url

MAX_BATCH = 500

Url = Annotated[str, AfterValidator(normalize_url), Field(examples=["https://partner.example/hooks"])]


class EventInput(Input):
    type: Name = Field(examples=["order.paid"])
    data: Any = Field(description="Any JSON. It is delivered byte for byte.")
    franchise_id: Annotated[ScopeId | None, BlankIsNone] = None
    store_id: Annotated[ScopeId | None, BlankIsNone] = None
    source_event_id: Annotated[ProducerId | None, BlankIsNone] = None
    ordering_key: Annotated[ProducerId | None, BlankIsNone] = None
    occurred_at: Annotated[Moment | None, BlankIsNone] = None

    def incoming(self, data: bytes, source: Source, traceparent: str | None = None) -> Incoming:
        return Incoming(**self.model_dump(exclude={"data"}), data=data, source=source, traceparent=traceparent)


class CallbackInput(Input):
    subscription_id: SubscriptionId
    method: Annotated[str, Field(max_length=200, pattern=ONE_WORD), Trimmed]
    data: Any
    version: ProducerId = "1.0"
    notify_url: Annotated[Url | None, BlankIsNone] = None
    source_event_id: Annotated[ProducerId | None, BlankIsNone] = None

    def incoming(self, data: bytes, source: Source, traceparent: str | None = None) -> Incoming:
        return Incoming(
            type=self.method,
            data=data,
            source=source,
            source_event_id=self.source_event_id,
            target_subscription_id=self.subscription_id,
            callback_version=self.version,
            notify_url=self.notify_url,
            traceparent=traceparent,
        )
