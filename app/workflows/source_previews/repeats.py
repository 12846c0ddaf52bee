"""Finding the records whose id an earlier record or a stored event already has. This reveals a wrong `id_path`."""

from typing import NamedTuple

from sqlalchemy import select

from app.domain.events.digests import Digest
from app.domain.events.incoming import Rejection
from app.domain.events.models import Event, EventDigest, Reason
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.workflows.intake.preparing import Candidate


class FirstEvent(NamedTuple):
    name: str
    position: str | None
    data: bytes
    is_erased: bool = False


def find_stored(digest: Digest) -> FirstEvent | None:
    is_its_event = (Event.id == EventDigest.event_id) & (Event.created_at == EventDigest.accepted_at)
    statement = select(Event).join(EventDigest, is_its_event).filter_by(**digest._asdict())
    event = db.session.scalar(statement)
    first = None
    if event is not None:
        name = f"event {Kind.EVENT.show(event.id)}"
        first = FirstEvent(name, event.source_position, event.data, is_erased=event.erased_at is not None)
    db.session.commit()
    return first


class Repeats:
    def __init__(self) -> None:
        self._firsts: dict[Digest, FirstEvent] = {}

    def judge(self, candidate: Candidate, name: str) -> Phrase | None:
        """Say why the record would not be a new event, or return None. Call this for the oldest record first.

        Raises Rejection if the id is known with other content.
        """
        item, digest = candidate.item, candidate.digest()
        if digest is None:
            return None
        first = self._firsts.get(digest) or find_stored(digest)
        if first is None:
            self._firsts[digest] = FirstEvent(name, item.source_position, item.data)
            return None
        if first.position == item.source_position:
            return Phrase("preview_read_already", first=first.name)
        if first.is_erased or candidate.is_id_of_content or first.data == item.data:
            return Phrase("preview_repeat", first=first.name)
        detail = Phrase("preview_id_conflict", first=first.name, id=item.source_event_id)
        raise Rejection(Reason.ID_CONFLICT, detail)
