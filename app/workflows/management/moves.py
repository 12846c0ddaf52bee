"""A partner's move of its waiting deliveries to the current URL. Each delivery keeps its own protocol and payload.

A delivery is sent by one version of its subscription. So a move adds a version for each payload that deliveries wait
with, which joins that payload to the current URL. `bulk_changes` then points the deliveries at those versions.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec.structs import replace
from sqlalchemy import select

from app.domain.access.rights import Actor
from app.domain.deliveries.statements import TRANSITIONS
from app.domain.deliveries.tables import queue
from app.domain.subscriptions.decryption import Unreadable, open_credentials
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.queries import MOVED
from app.domain.subscriptions.revision import Revision
from app.domain.subscriptions.snapshot import FIELDS
from app.foundation.database import db
from app.foundation.statements import as_array, run_in_session

_ADDRESS = ("webhook_url", "headers", "destination")
_PAYLOAD = [name for name, setting in FIELDS.items() if setting.is_kept_by_delivery and name not in _ADDRESS]


def _join(current: Revision, earlier: SubscriptionVersion, row: Subscription) -> Revision:
    """Return the current settings with the payload of `earlier`.

    The current protocol is used if the earlier one cannot work at the current URL: a chat's token belongs to its
    URL, and keys that were rotated away must not come back.
    """
    now, then = current.snapshot, earlier.snapshot
    payload = {name: getattr(then, name) for name in _PAYLOAD}
    if then.protocol == now.protocol:
        if now.is_chat:
            payload["protocol_options"] = now.protocol_options | {"text": then.protocol_options["text"]}
        return Revision(replace(now, **payload), current.credentials)
    were_keys_rotated = then.key_names and (row.rotated_version_id or 0) > earlier.id
    if not (then.is_chat or now.is_chat or were_keys_rotated):
        with suppress(Unreadable):
            keys = open_credentials(earlier.credentials_encrypted).keys
            return Revision(replace(now, **payload), replace(current.credentials, keys=keys))
    return Revision(replace(now, transform=then.transform, payload_format=then.payload_format), current.credentials)


def _version_ids_in_use(row: Subscription) -> set[int]:
    is_waiting = (queue.c.subscription_id == row.id) & queue.c.finished_at.is_(None)
    stored = db.session.scalars(select(queue.c.version_id).where(is_waiting).distinct())
    return {row.version_id, *(max(number, row.lane.retargeted_version_id or 0) for number in stored)}


def plan_moves(row: Subscription, current: Revision) -> bool:
    """Add the versions that a move needs. Return False if it needs none, as every delivery has the current payload."""
    run_in_session(TRANSITIONS["lock_lanes"], lanes=as_array([row.id]))  # No replay may queue more meanwhile.
    revisions: dict[bytes, Revision] = {}
    version_ids = defaultdict(list)
    for version in db.session.scalars(select(SubscriptionVersion).filter_by(subscription_id=row.id)):
        joined = _join(current, version, row)
        key = msgspec.json.encode([joined.snapshot, joined.credentials.keys], order="sorted")
        revisions[key] = joined
        version_ids[key].append(version.id)
    in_use = _version_ids_in_use(row)
    needed = [key for key in revisions if in_use.intersection(version_ids[key])]
    if len(needed) == 1:
        return False
    for key in needed:
        snapshot = replace(revisions[key].snapshot, moved_version_ids=version_ids[key])
        version = SubscriptionVersion(
            subscription_id=row.id,
            actor=Actor.PORTAL,
            action=MOVED,
            changed=[],
            franchise_id=snapshot.franchise_id,
            settings=msgspec.to_builtins(snapshot),
            credentials_encrypted=revisions[key].credentials.seal(),
        )
        db.session.add(version)
    db.session.flush()
    return True


def list_moves(subscription_id: int) -> Sequence[tuple[int, list[int]]]:
    """Return each version that a move added, newest first, with the versions whose deliveries it takes over."""
    moves = select(SubscriptionVersion.id, SubscriptionVersion.settings["moved_version_ids"])
    moves = moves.where(SubscriptionVersion.subscription_id == subscription_id, SubscriptionVersion.action == MOVED)
    return [(number, taken) for number, taken in db.session.execute(moves.order_by(SubscriptionVersion.id.desc()))]
