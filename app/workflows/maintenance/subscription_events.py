"""Publishing that a subscription was created, updated, deleted or has recovered. These events raise no alert or email.

Only the sweep publishes them, a limited number at a time, so thousands of changes at once arrive at an even pace.
"""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from sqlalchemy import delete, select

from app.domain.event_types import codes
from app.domain.events.models import OutboxEntry, Source
from app.domain.operational_events.models import UnannouncedChange
from app.domain.operational_events.payloads import ChangePayload, Payload, RecoveryPayload, identify
from app.domain.partners.models import Partner
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.foundation.database import db, try_lock
from app.foundation.statements import as_array, read_statements, run_in_session

_SQL = read_statements(Path(__file__).with_name("subscription_events.sql"))
_MAX_PER_SWEEP = 500
_FAILURES_IN_AN_OUTAGE = 3
_CODES_BY_ACTION = {"created": codes.SUBSCRIPTION_CREATED, "deleted": codes.SUBSCRIPTION_DELETED}


def _find_wanted(*candidates: str) -> dict[str, datetime]:
    """For each code that a subscription names, return when the oldest such subscription was created."""
    return {row.code: row.since for row in run_in_session(_SQL["find_wanted"], codes=list(candidates))}


def _publish(code: str, payload: Payload, occurred_at: datetime | None = None) -> None:
    data, key = payload.model_dump_json().encode(), payload.subscription_id
    db.session.add(OutboxEntry(type=code, data=data, source=Source.ALERT, ordering_key=key, occurred_at=occurred_at))


def _find_reason(version: SubscriptionVersion, partner: Partner | None) -> str | None:
    if version.action == "disabled" and (cause := version.snapshot.why_disabled):
        return cause.code
    is_deleted_with_partner = partner and partner.deleted_at and partner.deleted_at <= version.created_at
    return "partner_deleted" if version.action == "deleted" and is_deleted_with_partner else None


def _describe_change(version: SubscriptionVersion, partner: Partner | None) -> ChangePayload:
    snapshot = version.snapshot
    return ChangePayload(
        **identify(version.subscription_id, snapshot, partner),
        reason=_find_reason(version, partner),
        franchise_id=snapshot.franchise_id,
        store_id=snapshot.store_id,
        events=snapshot.events,
        is_active=snapshot.is_active,
        changed=version.changed,
        actor=version.actor,
        actor_name=version.actor_name,
    )


def announce_changes() -> int:
    if not db.session.scalar(select(select(UnannouncedChange).exists())) or not try_lock("webhook_changes"):
        return 0
    wanted = _find_wanted(codes.SUBSCRIPTION_CREATED, codes.SUBSCRIPTION_UPDATED, codes.SUBSCRIPTION_DELETED)
    if not wanted:
        db.session.execute(delete(UnannouncedChange))
        return 0
    oldest = (
        select(SubscriptionVersion, Partner)
        .join(UnannouncedChange)
        .join(Subscription, Subscription.id == SubscriptionVersion.subscription_id)
        .outerjoin(Partner, Partner.id == Subscription.partner_id)
        .order_by(UnannouncedChange.version_id)
    )
    changes = db.session.execute(oldest.limit(_MAX_PER_SWEEP)).all()
    for version, partner in changes:
        code = _CODES_BY_ACTION.get(version.action, codes.SUBSCRIPTION_UPDATED)
        if code in wanted and wanted[code] < version.created_at:
            _publish(code, _describe_change(version, partner), version.created_at)
    version_ids = [version.id for version, _ in changes]
    db.session.execute(delete(UnannouncedChange).where(UnannouncedChange.version_id.in_(version_ids)))
    return len(changes)


def note_outages(alert_ids: Sequence[int]) -> None:
    """Remember the subscriptions of these alerts, so that their recovery is announced."""
    run_in_session(_SQL["note_alerted"], alerts=as_array(alert_ids))


def announce_recoveries() -> int:
    if not try_lock("webhook_alerts"):
        return 0
    run_in_session(_SQL["note_failing"], failures=_FAILURES_IN_AN_OUTAGE)
    ended = run_in_session(_SQL["end_outages"], system_codes=list(codes.SYSTEM_CODES), most=_MAX_PER_SWEEP)
    if ended and _find_wanted(codes.SUBSCRIPTION_RECOVERED):
        since = {row.subscription_id: row.since for row in ended}
        recovered = select(Subscription, Partner).outerjoin(Partner).where(Subscription.id.in_(since))
        for row, partner in db.session.execute(recovered).all():
            payload = RecoveryPayload(**identify(row.id, row.snapshot, partner), failing_since=since[row.id])
            _publish(codes.SUBSCRIPTION_RECOVERED, payload)
    return len(ended)
