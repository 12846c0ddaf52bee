"""Events for one subscription alone: callbacks and test events."""

from sqlalchemy import select

from app.domain.access.audit import audit
from app.domain.access.rights import Actor
from app.domain.deliveries.models import Delivery
from app.domain.deliveries.queries import is_of_event
from app.domain.event_types.models import EventType
from app.domain.event_types.registry import event_types_in, resolve_entries
from app.domain.events.incoming import Incoming
from app.domain.events.inputs import CallbackInput
from app.domain.events.models import Source
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.choices import may_receive
from app.domain.subscriptions.matching import find_type_ban
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import get_subscription
from app.domain.subscriptions.revision import check_address
from app.domain.subscriptions.snapshot import ALL_FRANCHISES
from app.errors import Conflict, Forbidden, Invalid
from app.foundation.database import db
from app.foundation.fields import Name
from app.foundation.ids import Kind
from app.foundation.paging import Input
from app.workflows.intake.requests import accept


class TestEvent(Input):
    event_type: Name | None = None


def require_switched_on(subscription: Subscription) -> None:
    if subscription.is_suspended:
        raise Conflict("The subscription is suspended, so nothing can be sent to it.")
    if subscription.is_partner_suspended:
        raise Conflict("The subscription's partner is suspended, so nothing can be sent to it.")
    if not subscription.is_active:
        raise Conflict("The subscription is not active, so nothing can be sent to it.")


def _send(subscription: Subscription, item: Incoming) -> tuple[Delivery, bool]:
    require_switched_on(subscription)
    db.session.commit()
    accepted = accept(item)
    delivery = db.session.scalar(select(Delivery).where(is_of_event(accepted.event_id)))
    if delivery is None:
        raise Conflict("The subscription was switched off when this was accepted; replay what it is missing.")
    return delivery, accepted.is_repeat


def send_callback(fields: CallbackInput, data: bytes, traceparent: str | None) -> tuple[Delivery, bool]:
    """The delivery, and whether the callback was a repeat."""
    if fields.notify_url:
        check_address(fields.notify_url, "notify_url", exempt=True)
    subscription = get_subscription(fields.subscription_id)
    if subscription.snapshot.protocol == "mdp" and not isinstance(fields.data, dict):
        raise Invalid("An mdp callback's data must be a JSON object.", "data")
    grant = current_grant(subscription)
    if grant and grant.hides_data and not isinstance(fields.data, dict):
        raise Invalid("The partner has hidden fields, so a callback's data must be a JSON object.", "data")
    return _send(subscription, fields.incoming(data, Source.HTTP, traceparent))


def example_event(event_type: EventType, subscription: Subscription | None) -> Incoming:
    franchise = subscription.franchise_id if subscription else None
    return Incoming(
        type=event_type.code,
        data=(event_type.example or "{}").encode(),
        source=Source.TEST,
        franchise_id=None if franchise == ALL_FRANCHISES else franchise,
        store_id=subscription.store_id if subscription else None,
        target_subscription_id=subscription.id if subscription else None,
    )


def send_test_event(subscription_id: int, code: str | None, actor: Actor) -> Delivery:
    """The example of the type `code`, or else of the first type that the subscription takes."""
    subscription = get_subscription(subscription_id)
    snapshot, grant = subscription.snapshot, current_grant(subscription)
    if grant and not grant.has_any_of_scope(snapshot.franchise_id, snapshot.store_id):
        raise Conflict("The subscription receives nothing: its franchise or store is outside the partner's grant.")
    if not code and subscription.receives_nothing:
        raise Conflict("The subscription receives nothing: its event types are outside the partner's grant.")
    if code and actor == Actor.PORTAL and not may_receive(code, snapshot, grant):
        raise Forbidden("This subscription may not receive that event type.", "event_type")
    entries = resolve_entries([code], "event_type") if code else snapshot.events
    types = [found for entry in entries for found in event_types_in([entry])]
    if not code or actor == Actor.PORTAL:
        types = [found for found in types if not find_type_ban(found.code, snapshot, grant)]
    if not types:
        raise Invalid("No registered event type matches; name one.", "event_type")
    audit("subscription.tested", Kind.SUBSCRIPTION.show(subscription_id))
    return _send(subscription, example_event(types[0], subscription))[0]
