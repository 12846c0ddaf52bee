"""Keeping the schemas and examples of the operational event types current. `hooklane migrate` does it."""

import json
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, func, inspect, update

from app.domain.access.rights import Actor
from app.domain.alerts.models import AlertKind
from app.domain.event_types import codes
from app.domain.event_types.models import EventType
from app.domain.operational_events.payloads import AlertPayload, ChangePayload, Payload, RecoveryPayload
from app.workflows.maintenance.announcements import CODES_OF_ALERTS

_MOMENT = datetime(2026, 1, 31, 9, 30, tzinfo=UTC)
_SUBSCRIPTION: dict[str, Any] = {
    "subscription_id": "sub_65a1c0ffee123",
    "subscription_external_id": "acme-live",
    "subscription_metadata": {"environment": "production"},
    "subscriber_name": "Example",
    "webhook_url": "https://partner.example/hooks",
    "partner_id": "ptn_65a1c0ffee122",
    "partner_external_id": "acme",
    "partner_metadata": {"plan": "pro"},
}
_WITHOUT_SUBSCRIPTION = (AlertKind.EVENT_REJECTED, AlertKind.WORK_STALLED, AlertKind.RECORDS_MISSED)


def _example_of_alert(kind: AlertKind) -> AlertPayload:
    return AlertPayload(
        **({} if kind in _WITHOUT_SUBSCRIPTION else _SUBSCRIPTION),
        id="alr_65a1c0ffee124",
        kind=kind,
        reason="example",
        summary="This is an example",
        last_error="This is an example.",
        last_error_code="example",
        last_error_params={},
        has_quote=False,
        count=1,
        created_at=_MOMENT,
        updated_at=_MOMENT,
    )


def _example_of_change(*changed: str) -> ChangePayload:
    return ChangePayload(
        **_SUBSCRIPTION,
        franchise_id="f-1",
        store_id=None,
        events=["order.*"],
        is_active=True,
        changed=list(changed),
        actor=Actor.API,
        actor_name="backend",
    )


def _examples() -> dict[str, Payload]:
    return {
        **{code: _example_of_alert(kind) for kind, code in CODES_OF_ALERTS.items()},
        codes.SUBSCRIPTION_CREATED: _example_of_change("franchise_id", "subscriber_name", "webhook_url", "events"),
        codes.SUBSCRIPTION_UPDATED: _example_of_change("webhook_url"),
        codes.SUBSCRIPTION_DELETED: _example_of_change(),
        codes.SUBSCRIPTION_RECOVERED: RecoveryPayload(**_SUBSCRIPTION, failing_since=_MOMENT),
    }


def _schema_of(example: Payload) -> str:
    schema = example.model_json_schema(mode="serialization")
    return json.dumps(schema | {"required": list(schema["properties"])})


def describe_operational_types(connection: Connection) -> None:
    """Nothing is changed if the types are current already, or if the database's schema is from before opt-in types."""
    inspector, table = inspect(connection), EventType.__tablename__
    if not inspector.has_table(table) or all(column["name"] != "is_opt_in" for column in inspector.get_columns(table)):
        return
    for code, example in _examples().items():
        values = {"schema": _schema_of(example), "example": example.model_dump_json(), "is_opt_in": True}
        is_outdated = EventType.schema.is_distinct_from(values["schema"]) | (EventType.example != values["example"])
        outdated = update(EventType).where(EventType.code == code, EventType.is_system, is_outdated)
        connection.execute(outdated.values(**values, updated_at=func.now()))
