"""What may be sent again from the portal, and by which settings. It never shows more than the first send did."""

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import array

from app.domain.deliveries.models import Delivery, State
from app.domain.deliveries.tables import queue
from app.domain.events.models import Event
from app.domain.grants.grant import Grant
from app.domain.grants.sharing import is_callback
from app.domain.subscriptions.choices import may_receive
from app.domain.subscriptions.matching import Filters, is_forbidden
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.snapshot import FIELDS
from app.foundation.database import db
from app.foundation.paging import MAX_COUNTED
from app.foundation.phrases import Phrase

KEPT_SETTINGS = frozenset(name for name, setting in FIELDS.items() if setting.is_kept_by_delivery)
CONTENT_CHANGED = Phrase("resend_content_changed")


def is_withheld(event: Event, subscription: Subscription, grant: Grant | None, filters: Filters | None = None) -> bool:
    """Whether the event is outside of what the subscription's portal may choose now."""
    now = subscription.snapshot
    if is_callback(event):
        return is_forbidden(event, now, grant, filters)
    return is_forbidden(event, now, grant, filters) or not may_receive(event.type, now, grant)


def version_to_resend_by(first: SubscriptionVersion, subscription: Subscription) -> int | None:
    """The current one, since a partner who retries has usually just fixed it; but `first` if that shows less.

    Null if `first` goes to a URL that the subscription has left.
    """
    if not subscription.snapshot.may_show_more_than(first.snapshot):
        return subscription.version_id
    return first.id if first.snapshot.destination_key == subscription.destination_key else None


def version_to_replay_by(first: SubscriptionVersion, subscription: Subscription) -> int | None:
    """Like `version_to_resend_by`, for a delivery that will wait in the queue again.

    The lane sends a waiting delivery by the version of its last retarget, if that is later than the delivery's own.
    So the result is also null if that version would show more than `first`.
    """
    version_id, retargeted_id = version_to_resend_by(first, subscription), subscription.lane.retargeted_version_id
    if version_id is None or retargeted_id is None or version_id >= retargeted_id:
        return version_id
    retargeted = db.session.get_one(SubscriptionVersion, retargeted_id)
    return None if retargeted.snapshot.may_show_more_than(first.snapshot) else version_id


def find_refusal(delivery: Delivery, subscription: Subscription, grant: Grant | None) -> Phrase | None:
    """Why a partner may not have this delivery sent again, if they may not."""
    if delivery.event.erased_at:
        return Phrase("resend_erased")
    if not (kind := subscription.snapshot.destination_type).is_for_partners:
        return Phrase("destination_is_operators", type=kind.name)
    if subscription.is_suspended or subscription.is_partner_suspended:
        return Phrase("resend_suspended")
    if is_withheld(delivery.event, subscription, grant):
        return Phrase("resend_not_allowed")
    if delivery.state == State.ENDED:
        return Phrase("resend_ended")
    if delivery.accepted_at < subscription.created_at:
        return Phrase("resend_too_old")
    return None if version_to_resend_by(delivery.version, subscription) else CONTENT_CHANGED


def would_retarget_show_more(subscription: Subscription) -> bool:
    """Whether some waiting delivery keeps settings that may hide what the current ones send."""
    is_waiting = (queue.c.subscription_id == subscription.id) & queue.c.finished_at.is_(None)
    versions = db.session.scalars(
        select(SubscriptionVersion).where(SubscriptionVersion.subscription_id == subscription.id)
    )
    hiding = [version.id for version in versions if subscription.snapshot.may_show_more_than(version.snapshot)]
    return bool(
        hiding and db.session.scalar(select(queue.c.id).where(is_waiting, queue.c.version_id.in_(hiding)).limit(1))
    )


def count_outdated(subscription: Subscription) -> int:
    """The waiting deliveries that keep a setting which has been changed since, up to one more than MAX_COUNTED."""
    table = SubscriptionVersion
    changes = select(func.max(table.id)).filter_by(subscription_id=subscription.id, action="changed")
    latest = db.session.scalar(changes.where(table.changed.has_any(array(sorted(KEPT_SETTINGS)))))
    if latest is None or latest <= (subscription.lane.retargeted_version_id or 0):
        return 0
    is_outdated = queue.c.finished_at.is_(None) & (queue.c.version_id < latest)
    some = select(queue.c.id).where(queue.c.subscription_id == subscription.id, is_outdated).limit(MAX_COUNTED + 1)
    return db.session.execute(select(func.count()).select_from(some.subquery())).scalar_one()
