"""What was done with each of some deliveries, in order, without the requests and responses."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from app.domain.access.hiding import shown_error
from app.domain.deliveries.models import Attempt, DeliveryAction
from app.foundation.database import db
from app.foundation.ids import Kind


class Step(NamedTuple):
    at: datetime
    text: str
    succeeded: bool | None
    """None for what a person did."""


def timelines(delivery_ids: Iterable[str]) -> dict[str, list[Step]]:
    numbers = [Kind.DELIVERY.require(public_id) for public_id in delivery_ids]
    steps: dict[int, list[Step]] = defaultdict(list)
    columns = (Attempt.attempt_number, Attempt.error, Attempt.response_status, Attempt.duration_ms)
    attempts = select(Attempt.delivery_id, Attempt.created_at, *columns).where(Attempt.delivery_id.in_(numbers))
    for number, at, count, error, status, milliseconds in db.session.execute(attempts):
        failure = error and f"failed after {milliseconds:,} ms: {shown_error(error)}"
        outcome = failure or f"got HTTP {status} in {milliseconds:,} ms"
        steps[number].append(Step(at, f"Attempt {count} {outcome}", not error))
    for action in db.session.scalars(select(DeliveryAction).where(DeliveryAction.delivery_id.in_(numbers))):
        text = f"{action.action.capitalize()} from the {'API' if action.actor == 'api' else action.actor}"
        text += f" by {action.actor_name}" if action.actor_name else ""
        steps[action.delivery_id].append(Step(action.created_at, text, None))
    return {Kind.DELIVERY.show(number): sorted(steps[number], key=lambda step: step.at) for number in numbers}
