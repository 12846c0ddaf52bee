"""Saving many checked subscriptions in one short transaction, for `hooklane apply`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import select

from app.domain.access.rights import Actor
from app.domain.partners.models import Partner
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.revision import Revision
from app.errors import Conflict, Invalid
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.wire.protocols.base import Secret
from app.workflows.management.bulk_changes import settle_many
from app.workflows.management.subscriptions import Staged, keeps_sharing_url, stage_change, stage_new
from app.workflows.management.versions import draw_ids, saving
from app.workflows.management.writes import write_all


class Creation(NamedTuple):
    revision: Revision
    secret: Secret


class Revised(NamedTuple):
    """`revision` is the result of applying `sent` to the version `checked`."""

    revision: Revision
    sent: dict[str, Any]
    checked: SubscriptionVersion


def _lock_partners(entries: Sequence[Creation | Revised]) -> dict[int | None, bool]:
    """Return whether each entry's partner is suspended."""
    ids = {entry.revision.snapshot.partner_id for entry in entries} - {None}
    partners = select(Partner.id, Partner.is_suspended).where(Partner.id.in_(ids), Partner.deleted_at.is_(None))
    found = db.session.execute(partners.order_by(Partner.id).with_for_update(key_share=True)).all()
    if len(found) < len(ids):
        raise Invalid(Kind.PARTNER.missing().phrase, "partner_id")
    return {None: False, **dict(found)}


def _content_of(version: SubscriptionVersion) -> tuple[dict[str, Any], str | None]:
    """A change to its partner's grant, as from the same file, gives a subscription a new version of equal content."""
    return version.settings, version.credentials_encrypted


def _lock_rows(entries: Sequence[Creation | Revised]) -> dict[int, Subscription]:
    checked = {
        entry.checked.subscription_id: _content_of(entry.checked) for entry in entries if isinstance(entry, Revised)
    }
    locking = select(Subscription).where(Subscription.id.in_(checked)).order_by(Subscription.id)
    rows = db.session.scalars(locking.with_for_update(key_share=True), execution_options={"populate_existing": True})
    locked = {row.id: row for row in rows}
    if {number: _content_of(row.version) for number, row in locked.items()} != checked:
        raise Conflict(Phrase("changed_since_check"))
    return locked


def save_together(entries: Sequence[Creation | Revised], actor: Actor) -> None:
    """Save all or none. A refusal does not say which entry caused it, unless there is only one."""
    is_suspended, rows = _lock_partners(entries), _lock_rows(entries)
    new_ids = iter(draw_ids(len(entries) - len(rows)))
    staged: list[Staged] = []
    for entry in entries:
        if isinstance(entry, Creation):
            staged.append(stage_new(next(new_ids), entry.revision, entry.secret))
        else:
            row = rows[entry.checked.subscription_id]
            shares_url = keeps_sharing_url(row, entry.revision.snapshot)
            staged.append(stage_change(row, entry.revision, entry.sent, actor, shares_url=shares_url))
        staged[-1].saved.subscription.is_partner_suspended = is_suspended[entry.revision.snapshot.partner_id]
    writes = [one.write for one in staged if one.write]
    unsettled = [write.version.row.id for write in writes if write.needs_settling]
    written = [one.saved.subscription for one in staged]
    with saving(written[0], actor, is_webhook=bool(entries[0].revision.snapshot.webhook_url), others=written[1:]):
        write_all(writes, actor)
    settle_many(list(rows), unsettled)
