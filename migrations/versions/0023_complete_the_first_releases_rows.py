"""Fill in what the first release did not store, so that no code needs to know which release wrote a row."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import jmespath
from alembic import op
from sqlalchemy import text

from app.errors import SetupError

revision = "0023"
down_revision = "0022"
processes_can_stay = True

_EVENTS_AT_ONCE = 200

# The first release kept a rejected record's key only as its ordering key, and no headers.
_COMPLETE_RECORDS = """
    UPDATE webhook_rejected_events SET record_key = convert_to(nullif(ordering_key, ''), 'UTF8'), record_headers = '[]'
    WHERE source_position IS NOT NULL AND record_headers IS NULL AND erased_at IS NULL"""

_VERSIONS_WITHOUT_OPERATOR_URL = """
    SELECT id, settings->>'webhook_url' AS url, (
        SELECT settings->>'webhook_url' FROM webhook_subscription_versions earlier
        WHERE subscription_id = v.subscription_id AND id <= v.id AND actor <> 'portal' AND changed ? 'webhook_url'
        ORDER BY id DESC LIMIT 1) AS operator_url
    FROM webhook_subscription_versions v
    WHERE jsonb_typeof(settings) = 'object' AND settings->>'operator_url' IS NULL"""

_SET_OPERATOR_URLS = """
    UPDATE webhook_subscription_versions v SET settings = settings || jsonb_build_object('operator_url', found.url)
    FROM unnest(CAST(:ids AS bigint[]), CAST(:urls AS text[])) AS found (id, url) WHERE v.id = found.id"""

# Migration 0006 put the subscription 0 into `expired_for` where the first release's cleanup may have removed a
# delivery. It stored the content of these events uncompressed.
_MARKED_EVENTS = """
    SELECT id, type, franchise_id, store_id, ordering_key, format, content,
        to_char(occurred_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS timestamp
    FROM webhook_events WHERE 0 = ANY (expired_for) AND id > :after ORDER BY id LIMIT :most"""

# Each subscription that was on for the event's franchise and store at that time, and has no delivery of it now.
# Deliveries are indexed by the time of their event, so without that time each batch would read the whole history.
_CANDIDATES = """
    SELECT e.id AS event_id, s.id AS subscription_id, v.settings, e.target_subscription_id IS NOT NULL AS is_target
    FROM webhook_events e
    JOIN webhook_subscriptions s ON s.created_at <= e.created_at AND s.id = coalesce(e.target_subscription_id, s.id)
    CROSS JOIN LATERAL (
        SELECT settings FROM webhook_subscription_versions
        WHERE subscription_id = s.id AND created_at < e.created_at ORDER BY created_at DESC, id DESC LIMIT 1) v
    WHERE e.id = ANY (CAST(:ids AS bigint[]))
      AND coalesce(e.produced_at >= s.created_at - interval '1 hour', true)
      AND NOT (v.settings @> '{"is_active": false}' OR v.settings @> '{"is_suspended": true}'
          OR v.settings @> '{"is_deleted": true}')
      AND (e.target_subscription_id IS NOT NULL OR (
          (v.settings->>'franchise_id' = '*' OR v.settings->>'franchise_id' IS NOT DISTINCT FROM e.franchise_id)
          AND (v.settings->>'store_id' IS NULL OR v.settings->>'store_id' = e.store_id)))
      AND (SELECT true FROM webhook_deliveries
           WHERE accepted_at = e.created_at AND event_id = e.id AND subscription_id = s.id LIMIT 1) IS NULL"""

_SET_EXPIRED = """
    UPDATE webhook_events SET expired_for = array_remove(expired_for, 0) || CAST(:subscriptions AS bigint[])
    WHERE id = :id"""


def _origin(url: str | None) -> tuple[object, ...] | None:
    with suppress(ValueError):
        parts = urlsplit(url or "")
        return parts.scheme, parts.hostname, parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    return None


def _store_operator_urls() -> None:
    """The first release exempted every path of the operator's origin from the address guard.

    A path that a partner chose there must still get its sends, so it now counts as the operator's URL.
    """
    connection = op.get_bind()
    urls = {
        row.id: row.url if _origin(row.url) == _origin(row.operator_url) else row.operator_url
        for row in connection.execute(text(_VERSIONS_WITHOUT_OPERATOR_URL))
    }
    connection.execute(text(_SET_OPERATOR_URLS), {"ids": list(urls), "urls": [url or "" for url in urls.values()]})


def _is_subscribed(entries: list[str], code: str) -> bool:
    code = code.lower()
    takes_patterns = not code.startswith("webhook.")
    return any(
        entry == code or (takes_patterns and entry.endswith("*") and code.startswith(entry[:-1]))
        for entry in map(str.lower, entries)
    )


def _passes(expression: str | None, event: Any) -> bool:
    """A filter cannot be run on erased content, and such an event is never sent again anyway."""
    if not expression or not event.content:
        return not expression
    envelope = {
        name: getattr(event, name) for name in ("type", "timestamp", "franchise_id", "store_id", "ordering_key")
    }
    try:
        content = bytes(event.content).decode()
        envelope |= {"id": f"evt_{event.id:x}", "data": content if event.format == "text" else json.loads(content)}
        result = jmespath.search(expression, envelope)
    except (ValueError, TypeError, RecursionError):
        return False
    return not (result is None or result is False or result in ("", [], {}))


def _name_expired_subscriptions() -> None:
    connection, after = op.get_bind(), 0
    while rows := connection.execute(text(_MARKED_EVENTS), {"after": after, "most": _EVENTS_AT_ONCE}).all():
        events, expired = {row.id: row for row in rows}, defaultdict(list)
        for found in connection.execute(text(_CANDIDATES), {"ids": list(events)}):
            event, settings = events[found.event_id], found.settings
            is_wanted = _is_subscribed(settings.get("events", []), event.type)
            if found.is_target or (is_wanted and _passes(settings.get("filter"), event)):
                expired[event.id].append(found.subscription_id)
        connection.execute(text(_SET_EXPIRED), [{"id": number, "subscriptions": expired[number]} for number in events])
        after = rows[-1].id


def upgrade() -> None:
    op.execute(_COMPLETE_RECORDS)
    _store_operator_urls()
    _name_expired_subscriptions()


def downgrade() -> None:
    raise SetupError("This migration cannot be undone; restore the backup from before it.")
