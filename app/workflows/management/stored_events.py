"""Running filters on many stored events, one after another."""

from sqlalchemy import inspect

from app.domain.events.models import Event
from app.domain.subscriptions.matching import Filters
from app.foundation.database import db
from app.foundation.runtime import let_others_run
from app.wire.protocols.envelope import Envelope


def filters_outside_transaction(event: Event) -> Filters:
    """Reading the content commits the session, so that no transaction is open while a filter runs."""

    def read_envelope() -> Envelope:
        let_others_run()
        if "content" not in inspect(event).unloaded:
            return event.envelope()
        envelope = event.envelope()
        db.session.expire(event, ["content"])  # The session would otherwise keep every content in memory.
        db.session.commit()
        return envelope

    return Filters(read_envelope)
