"""Events for one subscription alone: callbacks and test events."""

from sqlalchemy import select

from app.domain.access.audit import audit
from app.domain.access.rights import Actor, Caller
from app.domain.deliveries.models import Delivery
from app.domain.deliveries.queries import is_of_event
from app.domain.event_types.models import EventType
from app.domain.event_types.registry import resolve_entries, subscribed_types
from app.domain.events.incoming import Incoming
from app.domain.events.inputs import CallbackInput
from app.domain.events.models import Source
from app.domain.grants.grant import ALL_FRANCHISES
from app.domain.partners.queries import current_grant
from app.domain.subscriptions.choices import may_receive
from app.domain.subscriptions.destinations import check_partner_may_touch
from app.domain.subscriptions.matching import find_type_ban
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import get_subscription
from app.domain.subscriptions.revision import check_address
from app.errors import Conflict, Forbidden, Invalid
from app.foundation.database import db
from app.foundation.fields import Name
from app.foundation.ids import Kind
from app.foundation.paging import Input
from app.foundation.phrases import Phrase
from app.workflows.intake.requests import accept
from app.workflows.management.addresses import check_admins_credentials_stay
from app.workflows.management.versions import salvage


class TestEvent(Input):
    event_type: Name | None = None


def require_switched_on(subscription: Subscription) -> None:
    if subscription.is_suspended:
        raise Conflict(Phrase("subscription_suspended"))
    if subscription.is_partner_suspended:
        raise Conflict(Phrase("partner_suspended"))
    if not subscription.is_active:
        raise Conflict(Phrase("subscription_inactive"))


def _send(subscription: Subscription, item: Incoming) -> tuple[Delivery, bool]:
    require_switched_on(subscription)
    db.session.commit()
    accepted = accept(item)
    delivery = db.session.scalar(select(Delivery).where(is_of_event(accepted.event_id)))
    if delivery is None:
        raise Conflict(Phrase("off_when_accepted"))
    return delivery, accepted.is_repeat


def send_callback(fields: CallbackInput, data: bytes, traceparent: str | None, caller: Caller) -> tuple[Delivery, bool]:
    """Return the delivery, and whether the callback was a repeat."""
    if fields.notify_url:
        check_address(fields.notify_url, "notify_url", exempt=not caller.is_integrator)
    subscription = get_subscription(fields.subscription_id)
    if fields.notify_url and not subscription.webhook_url:
        raise Invalid(Phrase("only_for_webhooks", type=subscription.snapshot.destination_type.name), "notify_url")
    if fields.notify_url and subscription.snapshot.is_chat:
        raise Invalid(Phrase("chat_has_no_notify_url"), "notify_url")
    if subscription.snapshot.protocol == "mdp" and not isinstance(fields.data, dict):
        raise Invalid(Phrase("callback_not_object"), "data")
    grant = current_grant(subscription)
    if grant and grant.hides_data and not isinstance(fields.data, dict):
        raise Invalid(Phrase("callback_cannot_be_hidden"), "data")
    source = Source.HTTP
    if fields.notify_url and caller.is_integrator:
        source, settings = Source.INTEGRATOR, salvage(subscription)
        db.session.commit()
        check_admins_credentials_stay(settings, fields.notify_url, "notify_url")
    return _send(subscription, fields.incoming(data, source, traceparent))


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
    """Send the example of the type `code`, or else of the first type that the subscription takes."""
    subscription = get_subscription(subscription_id)
    snapshot, grant = subscription.snapshot, current_grant(subscription)
    if actor == Actor.PORTAL:
        check_partner_may_touch(snapshot)
    if grant and not grant.has_any_of_scope(snapshot.franchise_id, snapshot.store_id):
        raise Conflict(Phrase("scope_outside_grant"))
    if not code and subscription.receives_nothing:
        raise Conflict(Phrase("types_outside_grant"))
    if code and actor == Actor.PORTAL and not may_receive(code, snapshot, grant):
        raise Forbidden(Phrase("type_not_allowed"), "event_type")
    entries = resolve_entries([code], "event_type") if code else snapshot.events
    types = [found for entry in entries for found in subscribed_types([entry])]
    if not code or actor == Actor.PORTAL:
        types = [found for found in types if found.is_active and not find_type_ban(found.code, snapshot, grant)]
    if not types:
        raise Invalid(Phrase("no_type_to_test"), "event_type")
    audit("subscription.tested", Kind.SUBSCRIPTION.show(subscription_id))
    return _send(subscription, example_event(types[0], subscription))[0]
