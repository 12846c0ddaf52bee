"""The timeline of a delivery: its attempts and the actions of staff, without requests or responses."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from app.domain.access.rights import Actor
from app.domain.deliveries.models import Attempt, DeliveryAction
from app.domain.deliveries.pulls import AWAITS_ACKNOWLEDGEMENT
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.stored_phrases import read_phrase


class Step(NamedTuple):
    at: datetime
    text: Phrase
    succeeded: bool | None
    """Whether the attempt succeeded. It is None for a person's action, and for a pull that may yet be acknowledged."""


def _describe_action(action: DeliveryAction) -> Phrase:
    return Phrase(
        "step_by_person" if action.actor_name else "step_by_hand",
        action=action.action.capitalize(),
        place="API" if action.actor == Actor.API else action.actor,
        name=action.actor_name,
    )


def timelines(delivery_ids: Iterable[str]) -> dict[str, list[Step]]:
    numbers = [Kind.DELIVERY.require(public_id) for public_id in delivery_ids]
    steps: dict[int, list[Step]] = defaultdict(list)
    columns = (
        Attempt.attempt_number,
        Attempt.error_phrase,
        Attempt.error_quote,
        Attempt.response_status,
        Attempt.duration_ms,
    )
    attempts = select(Attempt.delivery_id, Attempt.created_at, *columns).where(Attempt.delivery_id.in_(numbers))
    for number, at, count, error, quote, status, milliseconds in db.session.execute(attempts):
        if error and error["code"] == AWAITS_ACKNOWLEDGEMENT:
            steps[number].append(Step(at, Phrase("step_pulled", attempt=count), None))
            continue
        if error:
            text = Phrase("step_failed", attempt=count, ms=milliseconds, error=read_phrase(error, quote))
        else:
            text = Phrase(
                "step_succeeded" if status else "step_accepted", attempt=count, ms=milliseconds, status=status
            )
        steps[number].append(Step(at, text, not error))
    for action in db.session.scalars(select(DeliveryAction).where(DeliveryAction.delivery_id.in_(numbers))):
        steps[action.delivery_id].append(Step(action.created_at, _describe_action(action), None))
    return {Kind.DELIVERY.show(number): sorted(steps[number], key=lambda step: step.at) for number in numbers}
