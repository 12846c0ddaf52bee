"""The events that a subscription missed while it was off. Pages remind of them until they are sent or dismissed."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import array, insert

from app.domain.access.audit import audit
from app.domain.access.rights import Actor
from app.domain.partners.models import PartnerVersion
from app.domain.partners.queries import grant_at
from app.domain.replays.models import ClosedGap, Include, Replay, ReplayState
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.status import why_off
from app.foundation.database import db
from app.workflows.replay.requests import NewReplay, ReplayCount, count_replay

_SWITCHES = ("is_active", "is_suspended")
_COMMIT_TIME = timedelta(seconds=20)
"""A change's timestamp is taken before its commit, so an event that was accepted a little later may be missed too."""
_COUNTING_SECONDS = 0.5


class Gap(NamedTuple):
    """From the first time that the subscription was switched off, to the last time that it was switched on."""

    since: datetime
    switched_on_at: datetime

    @property
    def until(self) -> datetime:
        return self.switched_on_at + _COMMIT_TIME


@dataclass
class MissedEvents:
    gap: Gap
    count: ReplayCount


def _was_created_off(subscription: Subscription) -> bool:
    versions = select(SubscriptionVersion).filter_by(subscription_id=subscription.id)
    first = db.session.scalars(versions.order_by(SubscriptionVersion.created_at).limit(1)).one().snapshot
    grant = grant_at(first, subscription.created_at)
    return why_off(first, is_partner_suspended=bool(grant and grant.is_suspended)) is not None


def _find_gap(subscription: Subscription, actor: Actor) -> Gap | None:
    """Read the gap from the histories of the subscription and its partner, leaving out what has been closed."""
    until = func.greatest(ClosedGap.until, ClosedGap.partners_until) if actor == Actor.PORTAL else ClosedGap.until
    closed_until = db.session.scalar(select(until).where(ClosedGap.subscription_id == subscription.id))
    times: list[datetime] = []
    for table, is_own in (
        (SubscriptionVersion, SubscriptionVersion.subscription_id == subscription.id),
        (PartnerVersion, PartnerVersion.partner_id == subscription.partner_id),
    ):
        switched = select(func.min(table.created_at), func.max(table.created_at))
        switched = switched.where(is_own, table.changed.has_any(array(_SWITCHES)))
        switched = switched.where(table.created_at > (closed_until or subscription.created_at))
        times += filter(None, db.session.execute(switched).one())
    if not times:
        return None
    is_off_from_start = closed_until is None and _was_created_off(subscription)
    return Gap(subscription.created_at if is_off_from_start else min(times), max(times))


def _find_replay_of(gap: Gap, subscription_id: int, actor: Actor) -> Replay | None:
    """A partner's replay leaves out what came during a suspension, so it does not count for the operator."""
    covering = select(Replay).where(
        Replay.subscription_id == subscription_id,
        Replay.state != ReplayState.CANCELLED,
        Replay.include.contains([Include.MISSING]),
        Replay.event_type.is_(None),
        func.coalesce(Replay.since, gap.since) <= gap.since,
        Replay.until >= gap.switched_on_at,
    )
    if actor != Actor.PORTAL:
        covering = covering.where(Replay.actor != Actor.PORTAL)
    return db.session.scalar(covering.limit(1))


def _close_gap(subscription_id: int, until: datetime, actor: Actor) -> None:
    column = ClosedGap.partners_until if actor == Actor.PORTAL else ClosedGap.until
    statement = insert(ClosedGap).values({"subscription_id": subscription_id, column.key: until})
    latest = {column.key: func.greatest(column, until)}
    db.session.execute(statement.on_conflict_do_update(index_elements=["subscription_id"], set_=latest))
    db.session.commit()


def find_missed_events(subscription: Subscription, actor: Actor, may_count: Callable[[], bool]) -> MissedEvents | None:
    """Count what `actor` could still send. A gap with nothing left in it is closed, so that it is not read again.

    `may_count` is asked only if there is something to count.
    """
    gap = _find_gap(subscription, actor) if subscription.is_on else None
    if gap is None:
        return None
    replay = _find_replay_of(gap, subscription.id, actor)
    if replay is None:
        fields = NewReplay.model_construct(include=[Include.MISSING], since=gap.since, until=gap.until)
        count = (
            count_replay(subscription.id, fields, actor, seconds=_COUNTING_SECONDS) if may_count() else ReplayCount()
        )
        if count.missing or not count.is_whole:
            return MissedEvents(gap, count)
    if actor != Actor.PORTAL and (replay is None or replay.state == ReplayState.DONE):
        _close_gap(subscription.id, gap.switched_on_at, actor)
    return None


def dismiss_missed_events(subscription: Subscription, switched_on_at: datetime, actor: Actor) -> None:
    """Stop the reminder for the gap that the user saw. A later gap still gets one, and a partner stops only its own."""
    gap = _find_gap(subscription, actor)
    if gap is not None:
        audit("subscription.missed_events_dismissed", subscription.public_id)
        _close_gap(subscription.id, min(switched_on_at, gap.switched_on_at), actor)
