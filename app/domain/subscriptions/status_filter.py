"""Selecting the subscriptions that have one status. The order of the cases is that of `status_of`."""

from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, any_, case, func, literal
from sqlalchemy.dialects.postgresql import ARRAY

from app.domain.grants.grant import Grant
from app.domain.grants.models import StoredGrant
from app.domain.subscriptions.models import Lane, Subscription, SubscriptionVersion
from app.domain.subscriptions.status import SubscriptionStatus as Status
from app.domain.subscriptions.status import select_attempted
from app.foundation.database import db

_STATUSES_WHILE_ON = (Status.HELD, Status.FAILING, Status.UNTRIED, Status.HEALTHY)


def _status_within_grant() -> ColumnElement[Any]:
    """A subscription counts as unreadable here once a worker has found it so. A query cannot decrypt it to see."""
    is_disabled = SubscriptionVersion.settings["disabled_reason"].astext.is_not(None)
    return case(
        (Lane.problem.is_not(None), Status.UNREADABLE),
        (Subscription.is_suspended | Subscription.is_partner_suspended, Status.SUSPENDED),
        (~Subscription.is_active & is_disabled, Status.DISABLED),
        (~Subscription.is_active, Status.PAUSED),
        (Lane.held_until > func.now(), Status.HELD),
        (Lane.failure_streak > 0, Status.FAILING),
        (Lane.progress_at.is_not(None) | select_attempted(Subscription.id).exists(), Status.HEALTHY),
        else_=Status.UNTRIED,
    )


def _is_outside_grant(candidates: Select[Any]) -> ColumnElement[bool]:
    """The grant's rule is written only in Python, so it is applied to the few columns that it needs."""
    rows = candidates.join(Subscription.stored_grant).with_only_columns(
        *(Subscription.id, Subscription.franchise_id, Subscription.store_id, Subscription.events),
        *(StoredGrant.franchise_ids, StoredGrant.stores, StoredGrant.allowed_events),
    )
    outside = [
        row.id
        for row in db.session.execute(rows)
        if not Grant.of(row._asdict()).has_any_of(row.franchise_id, row.store_id, row.events)
    ]
    return Subscription.id == any_(literal(outside, ARRAY(BigInteger)))


def having_status(subscriptions: Select[Any], status: Status) -> Select[Any]:
    """Narrow a statement that selects subscriptions which are not deleted."""
    statement = subscriptions.join(Subscription.lane).join(Subscription.version)
    if status == Status.RECEIVES_NOTHING:
        statement = statement.where(Subscription.is_on, Lane.problem.is_(None))
        return statement.where(_is_outside_grant(statement))
    statement = statement.where(_status_within_grant() == status)
    return statement.where(~_is_outside_grant(statement)) if status in _STATUSES_WHILE_ON else statement
