"""What the scheduler carries for a worker, and the scheduler's own types with those filled in."""

from dataclasses import dataclass

from app.domain.events.content import unpack
from app.domain.grants.hidden_fields import HiddenFields
from app.wire.protocols.envelope import Envelope
from app.workflows.lanes.rows import DeliveryRow, EventRow
from app.workflows.lanes.scheduling.lane import HeldLane
from app.workflows.lanes.scheduling.reads import Read
from app.workflows.lanes.scheduling.scheduler import Scheduler
from app.workflows.lanes.scheduling.starts import Start
from app.workflows.lanes.scheduling.values import Job
from app.workflows.lanes.subscriptions import OpenDestination, OpenSubscription


@dataclass(slots=True)
class DueDelivery:
    """Everything that a send needs to know of its delivery."""

    row: DeliveryRow
    event: EventRow | None
    """Null if the cleanup was moving the event when it was read."""
    destination: OpenDestination
    epoch: int

    def is_misdirected(self) -> bool:
        notify_url = self.event.notify_url if self.event and not self.event.erased_at else None
        return bool(notify_url) and self.destination.takes_notify_url and notify_url != self.destination.address

    def take_envelope(self, hidden: HiddenFields | None) -> Envelope:
        """Unpack the event without its hidden fields. This is the only way by which content reaches a destination.

        The event is then forgotten, so that a large body does not stay in memory until it is recorded.
        """
        event, self.event = self.event, None
        if event is None or event.content is None:
            raise LookupError("The event's content has not been read.")
        envelope = Envelope(
            number=self.row.event_id,
            type=event.type,
            occurred_at=event.occurred_at,
            franchise_id=event.franchise_id,
            store_id=event.store_id,
            ordering_key=event.ordering_key,
            data=unpack(event.content, event.size, event),
            format=event.format,
            callback_version=event.callback_version,
        )
        return envelope if hidden is None else hidden.remove_from(envelope)


DeliveryJob = Job[DueDelivery]
WorkerLane = HeldLane[OpenSubscription, DueDelivery]
WorkerRead = Read[OpenSubscription, DueDelivery]
WorkerStart = Start[OpenSubscription, DueDelivery]
WorkerScheduler = Scheduler[OpenSubscription, DueDelivery]
