"""What a delivery's sends have hidden, and so what its partner may see of it or have sent again."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select

from app.domain.deliveries.models import Delivery
from app.domain.deliveries.statements import TRANSITIONS
from app.domain.deliveries.tables import attempts
from app.domain.events.models import Event
from app.domain.grants.hidden_fields import HiddenFields, hidden_fields
from app.domain.grants.sharing import Share, share_of
from app.domain.partners.queries import current_grant, grant_at
from app.domain.subscriptions.matching import Filters
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.database import db
from app.foundation.statements import as_rows, run_in_session


def hidden_in_attempts(delivery: Delivery) -> dict[int, HiddenFields]:
    """Return what each send left out, by its attempt number. A send that left nothing out is absent."""
    statement = select(attempts.c.attempt_number, attempts.c.hidden_fields).where(
        attempts.c.delivery_id == delivery.id,
        attempts.c.accepted_at == delivery.accepted_at,
        attempts.c.hidden_fields.is_not(None),
    )
    return {number: hidden_fields(paths) for number, paths in db.session.execute(statement)}


def hidden_when_accepted(event: Event, then: Snapshot) -> list[str]:
    """Return the paths that an immediate send would have hidden. `then` is the subscription at that time."""
    grant = grant_at(then, event.created_at)
    return grant.hidden_fields if grant else []


def hidden_at_first_send(delivery: Delivery, subscription: Subscription) -> list[str]:
    """For a delivery that has not been sent yet, an immediate send stands in for the first one."""
    if subscription.partner_id is None:
        return []
    if delivery.attempt_number == 0:
        return hidden_when_accepted(delivery.event, delivery.version.snapshot)
    first = hidden_in_attempts(delivery).get(1)
    return first.paths if first else []


def set_also_hidden(subscription: Subscription, resends: Iterable[tuple[Event, Sequence[str]]]) -> None:
    """Store what each event's queued resend must hide besides the grant's current list. The lane must be locked."""
    if subscription.partner_id is not None:
        rows = [{"event_id": event.id, "accepted_at": event.created_at, "paths": paths} for event, paths in resends]
        run_in_session(TRANSITIONS["set_also_hidden"], lane=subscription.id, resends=as_rows(rows))


def is_outside_grant(delivery: Delivery, subscription: Subscription) -> bool:
    """Whether the partner's grant keeps this delivery's event out now. Nobody can then have it sent again."""
    event = delivery.event
    return share_of(current_grant(subscription), event, Filters(event.envelope)).refusal is not None


def shared_with_partner(delivery: Delivery, subscription: Subscription) -> Share:
    """Say what the portal may show of this delivery's event."""
    event, also_hidden = delivery.event, hidden_at_first_send(delivery, subscription)
    return share_of(current_grant(subscription), event, Filters(event.envelope), also_hidden)
