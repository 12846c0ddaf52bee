"""Writing a subscription's next version, with the columns that repeat it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import msgspec
from psycopg2.errors import UniqueViolation
from sqlalchemy import Sequence, func, insert, literal, select, update
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.exc import IntegrityError

from app.domain.access.audit import audit_each
from app.domain.access.rights import Actor
from app.domain.alerts.models import Alert
from app.domain.subscriptions.credentials import Credentials
from app.domain.subscriptions.decryption import (
    OpenVersion,
    Unreadable,
    open_credentials,
)
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.revision import Revision
from app.domain.subscriptions.signals import signal_change
from app.domain.subscriptions.snapshot import Snapshot
from app.domain.subscriptions.status import why_off
from app.errors import Conflict
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.statements import run_in_session

_IDS = Sequence("webhook_ids")
_REPEATED_IN_COLUMNS = [name for name in Snapshot.__struct_fields__ if name in Subscription.__table__.columns]


class NewVersion(NamedTuple):
    row: Subscription
    revision: Revision
    action: str
    changed: list[str]


def draw_ids(count: int) -> list[int]:
    # A row is flushed only once it is complete, since half of a change could break its uniqueness.
    drawing = select(_IDS.next_value()).select_from(func.generate_series(1, count))
    return list(db.session.scalars(drawing, execution_options={"autoflush": False}))


@contextmanager
def saving(
    row: Subscription, actor: Actor, *, is_webhook: bool = True, others: Collection[Subscription] = ()
) -> Iterator[None]:
    """`is_webhook` decides how a duplicate is described. `others` are saved in the same transaction."""
    has_partner = row.partner_id is not None
    try:
        yield
        signal_change(row.id, *(other.id for other in others))
        db.session.commit()
    except IntegrityError as error:
        db.session.rollback()
        if not isinstance(error.orig, UniqueViolation):
            raise
        if error.orig.diag.constraint_name == "uq_webhook_subs_external":
            raise Conflict(Phrase("external_id_taken"), "external_id") from None
        if actor == Actor.PORTAL and not has_partner:
            raise Conflict(Phrase("cannot_be_saved")) from None
        if not is_webhook:
            raise Conflict(Phrase("destination_taken"), "destination") from None
        whose = " of this partner" if has_partner else ""
        raise Conflict(Phrase("url_taken", whose=whose), "webhook_url") from None
    db.session.expire(row)


def _point_at_version(new: NewVersion, version_id: int, actor: Actor) -> SubscriptionVersion:
    """Give the row the new version's values, and return that version. Neither is flushed."""
    row, revision, action, changed = new
    snapshot = revision.snapshot
    version = SubscriptionVersion(
        id=version_id,
        subscription_id=row.id,
        actor=actor,
        action=action,
        changed=changed,
        franchise_id=snapshot.franchise_id,
        settings=msgspec.to_builtins(snapshot),
        credentials_encrypted=revision.credentials.seal(),
    )
    row.version_id = version.id
    if row.subscriber_name not in (None, snapshot.subscriber_name):
        renaming = update(Alert).where(Alert.subscription_id == row.id).values(subscriber_name=snapshot.subscriber_name)
        db.session.execute(renaming, execution_options={"autoflush": False})
    for name in _REPEATED_IN_COLUMNS:
        setattr(row, name, getattr(snapshot, name))
    row.webhook_url, row.destination_key = snapshot.webhook_url or None, snapshot.destination_key
    row.is_pulled = snapshot.destination_type.is_pulled
    is_on = why_off(snapshot, is_partner_suspended=row.is_partner_suspended) is None
    row.switched_off_at = None if is_on else row.switched_off_at or func.now()
    return version


def add_versions(new_versions: Collection[NewVersion], actor: Actor) -> None:
    ids = draw_ids(len(new_versions))
    versions = [_point_at_version(new, number, actor) for new, number in zip(new_versions, ids, strict=True)]
    db.session.add_all(new.row for new in new_versions)
    db.session.flush()
    db.session.add_all(versions)
    alike = defaultdict(list)
    for new in new_versions:
        alike[new.action, tuple(new.changed)].append(Kind.SUBSCRIPTION.show(new.row.id))
    for (action, changed), target_ids in alike.items():
        audit_each(run_in_session, f"subscription.{action}", target_ids, dict.fromkeys(changed))


def add_version(row: Subscription, revision: Revision, actor: Actor, action: str, changed: list[str]) -> None:
    add_versions([NewVersion(row, revision, action, changed)], actor)


def repeat_versions(subscription_ids: list[int], actor: Actor, action: str) -> None:
    """Give each of these locked subscriptions a new version with the same settings, even if they are damaged.

    A worker that holds a lane then reads its lease again before it sends any later event, and at its next renewal,
    whether or not it hears the signal.
    """
    old = SubscriptionVersion
    kept = {
        name: getattr(old, name) for name in ("subscription_id", "franchise_id", "settings", "credentials_encrypted")
    }
    values = kept | {"actor": literal(actor.value), "action": literal(action), "changed": literal([], JSONB)}
    current = select(*values.values()).join(Subscription, Subscription.version_id == old.id)
    copying = insert(old).from_select(list(values), current.where(Subscription.id.in_(subscription_ids)))
    copies = copying.returning(old.id, old.subscription_id).cte()
    pointing = update(Subscription).where(Subscription.id == copies.c.subscription_id).values(version_id=copies.c.id)
    db.session.execute(pointing, execution_options={"synchronize_session": False})


def read_current(row: Subscription, **changes: Any) -> Revision:
    try:
        version = OpenVersion.of(row.version)
    except Unreadable as damage:
        raise Conflict(Phrase("needs_repair", cause=damage)) from None
    return Revision(msgspec.structs.replace(version.snapshot, **changes), version.credentials)


def salvage(row: Subscription, **changes: Any) -> Revision:
    """Return those of the subscription's settings and credentials that can still be read."""
    credentials = Credentials()
    with suppress(Unreadable):
        credentials = open_credentials(row.version.credentials_encrypted)
    return Revision(msgspec.structs.replace(row.snapshot, **changes), credentials)


def mark_deleted(row: Subscription, actor: Actor) -> None:
    revision = salvage(row, is_deleted=True)
    row.deleted_at = func.now()
    add_version(row, revision, actor, "deleted", [])
