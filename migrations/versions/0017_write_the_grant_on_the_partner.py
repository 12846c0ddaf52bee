"""Write a partner's limits on the partner, and record what each send has hidden.

A filter, a transform or `allowed_events` that all of a partner's subscriptions share is copied to the partner. The
subscriptions keep their own.
"""

import json
from collections import defaultdict
from typing import Any

from alembic import op
from sqlalchemy import text

from app.errors import SetupError

revision = "0017"
down_revision = "0016"
processes_can_stay = False
"""A process of the previous release would ignore the new limits."""

_COLUMNS = """
    ALTER TABLE webhook_partners
        ADD stores jsonb NOT NULL DEFAULT '{}',
        ADD filter text,
        ADD hidden_fields jsonb NOT NULL DEFAULT '[]',
        ADD endpoint_defaults jsonb NOT NULL DEFAULT '{}';
    UPDATE webhook_partner_versions
    SET settings = settings || '{"stores": {}, "filter": null, "hidden_fields": [], "endpoint_defaults": {}}';
    ALTER TABLE webhook_queue ADD also_hidden text[];
    ALTER TABLE webhook_attempts ADD hidden_fields text[]"""

_SUBSCRIPTIONS = """
    SELECT p.id, p.allowed_events, v.settings FROM webhook_partners p
    JOIN webhook_subscriptions s ON s.partner_id = p.id AND s.deleted_at IS NULL
    LEFT JOIN webhook_subscription_versions v ON v.id = s.version_id
    WHERE p.deleted_at IS NULL"""

_CHANGE_PARTNER = """
    WITH latest AS (
        SELECT settings || CAST(:change AS jsonb) AS settings FROM webhook_partner_versions
        WHERE partner_id = :id ORDER BY created_at DESC, id DESC LIMIT 1
    ), changed AS (
        UPDATE webhook_partners
        SET filter = settings ->> 'filter', endpoint_defaults = settings -> 'endpoint_defaults',
            allowed_events = settings -> 'allowed_events'
        FROM latest WHERE id = :id
    )
    INSERT INTO webhook_partner_versions (partner_id, actor, action, changed, settings)
    SELECT :id, 'system', 'changed', CAST(:names AS jsonb), settings FROM latest"""


def _covers(entries: list[str], code: str) -> bool:
    """No pattern covers the code of an alert. Treating every code under `webhook.` as one errs on the narrow side."""
    code = code.lower()
    is_alert = code.startswith("webhook.") and not code.endswith("*")
    patterns = [entry.lower()[:-1] for entry in entries if entry.endswith("*") and not is_alert]
    return code in map(str.lower, entries) or any(map(code.startswith, patterns))


def _shared_text(subscriptions: list[dict[str, Any]], name: str) -> str | None:
    first = subscriptions[0].get(name)
    return first if isinstance(first, str) and all(other.get(name) == first for other in subscriptions) else None


def _codes(settings: dict[str, Any], name: str) -> list[str]:
    value = settings.get(name)
    return [entry for entry in value if isinstance(entry, str)] if isinstance(value, list) else []


def _shared_events(subscriptions: list[dict[str, Any]], granted: list[str]) -> list[str] | None:
    """Return the part of the grant that the shared `allowed_events` cover, unless that would stop any delivery."""
    shared = _codes(subscriptions[0], "allowed_events")
    if all(_covers(shared, entry) for entry in granted):
        return None
    for settings in subscriptions:
        if not settings.get("has_own_allowed_events") or set(_codes(settings, "allowed_events")) != set(shared):
            return None
        # The operator may have set `events` beyond `allowed_events`. Those are delivered unless they were withdrawn.
        known = [*shared, *_codes(settings, "withdrawn_events")]
        if not all(_covers(known, entry) for entry in _codes(settings, "events")):
            return None
    narrower = [entry for entry in shared if _covers(granted, entry)]
    return narrower + [entry for entry in granted if _covers(shared, entry) and not _covers(narrower, entry)]


def _shared_limits(subscriptions: list[dict[str, Any]], granted: list[str]) -> dict[str, Any]:
    transform = _shared_text(subscriptions, "transform")
    limits = {
        "allowed_events": _shared_events(subscriptions, granted),
        "filter": _shared_text(subscriptions, "filter"),
        "endpoint_defaults": transform and {"transform": transform},
    }
    return {name: value for name, value in limits.items() if value}


def upgrade() -> None:
    connection = op.get_bind()
    connection.exec_driver_sql(_COLUMNS, execution_options={"no_parameters": True})
    granted: dict[int, list[str]] = {}
    subscriptions: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for partner_id, allowed_events, settings in connection.execute(text(_SUBSCRIPTIONS)):
        granted[partner_id] = allowed_events
        subscriptions[partner_id].append(settings if isinstance(settings, dict) else {})
    for partner_id, own in subscriptions.items():
        if change := _shared_limits(own, granted[partner_id]):
            values = {"id": partner_id, "change": json.dumps(change), "names": json.dumps(list(change))}
            connection.execute(text(_CHANGE_PARTNER), values)


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
