"""Encrypting stored secrets again, under the current key."""

import logging
from collections.abc import Iterator

from sqlalchemy import select, text

from app.domain.access.audit import audit
from app.domain.events.key_hashes import HashSecret
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.errors import SetupError
from app.foundation import vault
from app.foundation.database import db

log = logging.getLogger(__name__)

_BATCH = 200


def rekey() -> Iterator[int]:
    """Yield the count so far after each batch. This is safe while workers run, and safe to run again."""
    done = 0
    audit("secrets.rekeyed")
    db.session.commit()
    for table, column in (
        (Subscription, Subscription.secret_encrypted),
        (SubscriptionVersion, SubscriptionVersion.credentials_encrypted),
        (HashSecret, HashSecret.secret_encrypted),
    ):
        stale = select(table.id, column).where(~column.startswith(f"{vault.current_key_name()}:"))
        after = 0
        while rows := db.session.execute(
            stale.where(table.id > after).order_by(table.id).limit(_BATCH).with_for_update(key_share=True)
        ).all():
            # Plain SQL leaves `updated_at` alone, since nothing that a user can see has changed.
            change = text(f"UPDATE {table.__tablename__} SET {column.key} = :sealed WHERE id = :id")
            for number, sealed in rows:
                try:
                    db.session.execute(change, {"id": number, "sealed": vault.seal(vault.unseal(str(sealed)))})
                    done += 1
                except (ValueError, SetupError) as error:
                    log.warning("Left the row %d of %s as it is: %s", number, table.__tablename__, error)
            db.session.commit()
            after = rows[-1][0]
            yield done
