"""Encrypting stored secrets again, under the current key."""

from collections.abc import Iterator

from sqlalchemy import select, text

from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.foundation import vault
from app.foundation.database import db

_BATCH = 200


def rekey() -> Iterator[int]:
    """Yields how many are done, after each batch. Safe beside running workers, and safe to run again."""
    done = 0
    for table, column in (
        (Subscription, Subscription.secret_encrypted),
        (SubscriptionVersion, SubscriptionVersion.credentials_encrypted),
    ):
        stale = select(table.id, column).where(~column.startswith(f"{vault.current_key_name()}:"))
        after = 0
        while rows := db.session.execute(
            stale.where(table.id > after).order_by(table.id).limit(_BATCH).with_for_update(key_share=True)
        ).all():
            # Plain SQL, so that `updated_at` stays: nothing that a user can see has changed.
            change = text(f"UPDATE {table.__tablename__} SET {column.key} = :sealed WHERE id = :id")
            db.session.execute(
                change, [{"id": row[0], "sealed": vault.seal(vault.unseal(str(row[1])))} for row in rows]
            )
            db.session.commit()
            after, done = rows[-1][0], done + len(rows)
            yield done
