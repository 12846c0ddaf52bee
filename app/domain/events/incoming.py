"""An event during intake, and the checks that need only the event and its type."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, NamedTuple, Self

import msgspec

from app.domain.event_types.schemas import find_mismatch
from app.domain.events.digests import Digest, digest_of
from app.domain.events.models import Reason, Source
from app.errors import Conflict, Invalid, Problem, TooLarge
from app.foundation import jsontext
from app.foundation.fields import id_from, scope_id
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.wire.protocols.envelope import Envelope, Format

_SOURCES_OF_JSON = (Source.HTTP, Source.INTEGRATOR)


class Rejection(Exception):
    def __init__(self, reason: Reason, detail: Phrase) -> None:
        super().__init__(detail)
        self.reason, self.detail = reason, detail
        self.rejected_event_id: int | None = None


def as_problem(rejection: Rejection, prefix: str = "") -> Problem:
    extra: dict[str, object] = {"reason": rejection.reason}
    if rejection.rejected_event_id:
        extra["rejected_event_id"] = Kind.REJECTED_EVENT.show(rejection.rejected_event_id)
    if rejection.reason == Reason.ID_CONFLICT:
        return Conflict(rejection.detail, f"{prefix}source_event_id", **extra)
    if rejection.reason in (Reason.UNREGISTERED_TYPE, Reason.DISABLED_TYPE):
        return Invalid(rejection.detail, f"{prefix}type", **extra)
    return (TooLarge if rejection.reason == Reason.TOO_LARGE else Invalid)(rejection.detail, f"{prefix}data", **extra)


class _Order(msgspec.Struct, gc=False):
    order_id: Any = None
    orderId: Any = None


_decode_order = msgspec.json.Decoder(_Order).decode


class TypeRules(NamedTuple):
    code: str
    schema: str | None
    max_content_length: int | None
    is_system: bool
    is_active: bool = True
    is_opt_in: bool = False


@dataclass(slots=True)
class Incoming:
    """The fields are the columns that the events, rejected events and outbox tables share."""

    type: str
    data: bytes
    source: str
    source_position: str | None = None
    source_event_id: str | None = None
    franchise_id: str | None = None
    store_id: str | None = None
    ordering_key: str | None = None
    occurred_at: datetime | None = None
    produced_at: datetime | None = None
    target_subscription_id: int | None = None
    callback_version: str | None = None
    notify_url: str | None = None
    id: int | None = None
    traceparent: str | None = None
    """Only an accepted event stores this field."""

    @classmethod
    def from_row(cls, row: Any) -> Self:
        """Read a row of the outbox, or of the rejected events."""
        item = cls(**{column: getattr(row, column) for column in _COLUMNS})
        item.data = bytes(item.data)
        # The SQL function stores ids as its caller typed them.
        item.franchise_id, item.store_id = scope_id(item.franchise_id), scope_id(item.store_id)
        item.source_event_id, item.ordering_key = id_from(item.source_event_id), id_from(item.ordering_key)
        return item

    def as_row(self) -> dict[str, Any]:
        return {column: getattr(self, column) for column in _COLUMNS}

    def digest(self, salt: bytes = b"") -> Digest | None:
        scope = self.type, self.franchise_id, self.store_id, self.target_subscription_id
        return None if self.source_event_id is None else digest_of(self.source_event_id, scope, salt)

    def order_id(self) -> str | None:
        """Return the order's id from the top level of the data, if the data is a JSON object."""
        try:
            found = _decode_order(self.data)
        except (ValueError, RecursionError):
            return None
        return id_from(found.order_id) or id_from(found.orderId)

    def stream(self) -> str:
        return stream_of(self.source_position)

    def envelope(self, format: str) -> Envelope:
        assert self.occurred_at is not None
        scope = self.franchise_id, self.store_id, self.ordering_key
        return Envelope(self.id or 0, self.type, self.occurred_at, *scope, self.data, format, self.callback_version)


_COLUMNS = [column.name for column in fields(Incoming) if column.name != "traceparent"]


def stream_of(source_position: str | None) -> str:
    """Events of one stream arrive in their true order. Each Kafka partition is a stream, and all else is one more."""
    return source_position.rsplit(":", 2)[0] if source_position else ""


def parse(item: Incoming, max_bytes: int) -> Format:
    """Return the content's format, or raise Rejection. A Kafka record has already been parsed by its source."""
    if len(item.data) > max_bytes and item.source != Source.ALERT:
        raise Rejection(Reason.TOO_LARGE, Phrase("event_too_large", size=len(item.data), limit=max_bytes))
    try:
        value = jsontext.loads(item.data)
    except jsontext.TooComplex as error:
        raise Rejection(Reason.TOO_LARGE, Phrase("event_too_complex", cause=str(error))) from None
    except ValueError as error:
        if item.source in _SOURCES_OF_JSON or isinstance(error, UnicodeError):
            raise Rejection(Reason.NOT_JSON, Phrase("event_not_json", quote=str(error))) from None
        return Format.TEXT
    is_string = isinstance(value, str) and item.source in (*_SOURCES_OF_JSON, Source.TEST)
    return Format.STRING if is_string else Format.JSON


def check_against(rules: TypeRules, data: bytes, format: Format) -> None:
    if rules.max_content_length is not None:
        length = len(jsontext.loads(data) if format == Format.STRING else data.decode())
        if length > rules.max_content_length:
            raise Rejection(
                Reason.TOO_LARGE,
                Phrase("event_too_long", length=length, type=rules.code, limit=rules.max_content_length),
            )
    if rules.schema is not None:
        value = data.decode() if format == Format.TEXT else jsontext.loads(data)
        if mismatch := find_mismatch(rules.schema, value):
            reason = Reason.NOT_JSON if format == Format.TEXT else Reason.SCHEMA_MISMATCH
            raise Rejection(
                reason, Phrase("event_misfits_schema", type=rules.code, rule=mismatch.rule, quote=mismatch.text)
            )
