"""Creating, changing and retiring subscriptions. Every change is a new version."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import msgspec
from psycopg2.errors import UniqueViolation
from sqlalchemy import Sequence, func, update
from sqlalchemy.exc import IntegrityError

from app.domain.alerts.models import AlertKind
from app.domain.alerts.writes import raise_alert
from app.domain.subscriptions.authentication import unsent_warnings
from app.domain.subscriptions.credentials import MASK, Credentials, new_secret, seal_secrets
from app.domain.subscriptions.inputs import NewSubscription, Rotation, SubscriptionChange
from app.domain.subscriptions.models import Actor, Lane, Subscription, SubscriptionVersion
from app.domain.subscriptions.opening import (
    OpenVersion,
    Unreadable,
    find_damage,
    lost_fields,
    open_credentials,
    open_secrets,
)
from app.domain.subscriptions.queries import get_subscription, show_settings
from app.domain.subscriptions.revision import Revision, check_address, revise
from app.domain.subscriptions.signals import signal_change
from app.domain.subscriptions.snapshot import BLANK, Snapshot
from app.errors import Conflict, Forbidden, Invalid
from app.foundation import queue
from app.foundation.database import db
from app.foundation.statements import run_in_session
from app.wire.outbound.urls import origin_of
from app.wire.protocols import PROTOCOLS
from app.wire.protocols.base import Secret
from app.workflows.management.bulk_changes import settle_soon
from app.workflows.management.token_urls import check_token_url

_IDS = Sequence("webhook_ids")
_REPEATED_IN_COLUMNS = (
    *("franchise_id", "store_id", "subscriber_name", "webhook_url", "events", "filter", "ordered"),
    *("is_active", "is_suspended"),
)
_CLEAN_RECORD = {"failure_streak": 0, "failing_since": None, "held_until": None, "is_slow": False}


@dataclass
class Saved:
    """A subscription, with whatever must be shown now because it never will be again."""

    subscription: Subscription
    secret: str | None = field(default=None, repr=False)
    keys: dict[str, str] = field(default_factory=dict, repr=False)
    whsec_secret: str | None = field(default=None, repr=False)
    warnings: list[str] = field(default_factory=list)


def _with_secret(row: Subscription, revision: Revision, secret: Secret) -> Saved:
    protocol, options = PROTOCOLS[revision.snapshot.protocol], revision.snapshot.protocol_options
    return Saved(
        row,
        secret=secret.shared,
        keys=revision.generated_keys,
        whsec_secret=protocol.whsec_form(options, secret.shared),
        warnings=protocol.secret_warnings(options, secret.shared),
    )


@contextmanager
def _saving(row: Subscription) -> Iterator[None]:
    try:
        yield
        signal_change(row.id)
        db.session.commit()
    except IntegrityError as error:
        db.session.rollback()
        if not isinstance(error.orig, UniqueViolation):
            raise
        raise Conflict("An active subscription has the same franchise, store and URL.", "webhook_url") from None
    db.session.expire(row)


def _add_version(row: Subscription, revision: Revision, actor: Actor, action: str, changed: list[str]) -> None:
    snapshot = revision.snapshot
    version = SubscriptionVersion(
        id=db.session.scalar(_IDS),
        subscription_id=row.id,
        actor=actor,
        action=action,
        changed=changed,
        franchise_id=snapshot.franchise_id,
        settings=msgspec.to_builtins(snapshot),
        credentials_encrypted=revision.credentials.seal(),
    )
    row.version_id = version.id
    for name in _REPEATED_IN_COLUMNS:
        setattr(row, name, getattr(snapshot, name))
    row.switched_off_at = None if snapshot.is_on else row.switched_off_at or func.now()
    db.session.add(row)
    db.session.flush()
    db.session.add(version)


def _set_secrets(row: Subscription, snapshot: Snapshot, secrets: list[Secret]) -> None:
    protocol = PROTOCOLS[snapshot.protocol]
    try:
        protocol.check_secret(secrets[0].shared)
    except ValueError as error:
        raise Invalid(f"{error}.", "secret") from None
    row.secret_encrypted = seal_secrets(*secrets)
    row.public_key = protocol.public_key(snapshot.protocol_options, secrets[0])


def _set_lane(row: Subscription, **values: Any) -> None:
    db.session.execute(update(Lane).where(Lane.subscription_id == row.id).values(values))


def _current(row: Subscription, **changes: Any) -> Revision:
    try:
        version = OpenVersion.of(row.version)
    except Unreadable as damage:
        raise Conflict(f"The subscription must be repaired first. {damage}") from None
    return Revision(msgspec.structs.replace(version.snapshot, **changes), version.credentials)


def _salvage(row: Subscription, **changes: Any) -> Revision:
    """What can still be read of it."""
    credentials = Credentials()
    with suppress(Unreadable):
        credentials = open_credentials(row.version.credentials_encrypted)
    return Revision(msgspec.structs.replace(row.snapshot, **changes), credentials)


def _readable_secrets(row: Subscription) -> list[Secret]:
    try:
        return open_secrets(row.secret_encrypted)
    except Unreadable:
        return []


def _has_damaged_version(row: Subscription, sent: dict[str, Any]) -> bool:
    """Raises Invalid if it has, and `sent` does not make good all that was lost."""
    try:
        OpenVersion.of(row.version)
    except Unreadable:
        for name in lost_fields(row.version):
            if name in SubscriptionChange.model_fields and name not in sent:
                raise Invalid("Its stored value is damaged; send it again.", name) from None
        return True
    return False


def _changed_fields(old: Revision, new: Revision) -> list[str]:
    before, after = show_settings(old.snapshot), show_settings(new.snapshot)
    for settings, credentials in ((before, old.credentials), (after, new.credentials)):
        settings |= {"headers": credentials.headers, "auth": credentials.auth, "tls": credentials.tls}
        settings["protocol_options"] |= credentials.keys
    return [name for name in after if after[name] != before[name]]


def create_subscription(fields: NewSubscription, actor: Actor) -> Saved:
    check_address(fields.webhook_url, "webhook_url", exempt=True)
    check_token_url(fields.auth, actor)
    revision = revise(BLANK, Credentials(), _sent(fields), actor)
    secret = new_secret(None if fields.secret == MASK else fields.secret)
    row = Subscription(id=db.session.scalar(_IDS))
    _set_secrets(row, revision.snapshot, [secret])
    with _saving(row):
        _add_version(row, revision, actor, "created", _changed_fields(Revision(BLANK, Credentials()), revision))
        db.session.add(Lane(subscription_id=row.id))
    return _with_secret(row, revision, secret)


def _sent(fields: NewSubscription | SubscriptionChange) -> dict[str, Any]:
    sent = {name: getattr(fields, name) for name in fields.model_fields_set}
    if sent.get("rate_limit") and sent["rate_limit"].is_integer():
        sent["rate_limit"] = int(sent["rate_limit"])
    return sent


def _check_new_url(subscription_id: int, url: str, actor: Actor) -> None:
    """This looks the name up, so it comes before any lock is taken."""
    snapshot = get_subscription(subscription_id).snapshot
    db.session.commit()
    if url != snapshot.webhook_url:
        check_address(url, "webhook_url", exempt=actor != Actor.PORTAL or origin_of(url) == snapshot.operator_origin)


def change_subscription(subscription_id: int, fields: SubscriptionChange, actor: Actor) -> Saved:
    sent = _sent(fields)
    if "webhook_url" in sent:
        _check_new_url(subscription_id, fields.webhook_url, actor)
    check_token_url(fields.auth, actor, subscription_id)
    row = get_subscription(subscription_id, lock=True)
    is_repair, old = _has_damaged_version(row, sent), _salvage(row)
    new = revise(old.snapshot, old.credentials, sent, actor)
    changed = _changed_fields(old, new)
    secrets = _readable_secrets(row)
    if fields.secret and fields.secret not in (MASK, secrets and secrets[0].shared):
        secrets = [Secret(fields.secret, secrets[0].seed) if secrets else new_secret(fields.secret)]
        row.previous_secret_expires_at = None
        changed.append("secret")
    if not changed and new.snapshot == old.snapshot and not is_repair:
        db.session.commit()
        return Saved(row, warnings=unsent_warnings(new.snapshot))
    if secrets:
        _set_secrets(row, new.snapshot, secrets)
    is_unparking = old.snapshot.ordered and not new.snapshot.ordered
    with _saving(row):
        _add_version(row, new, actor, "changed", changed)
        if "webhook_url" in changed or (new.snapshot.is_on and not old.snapshot.is_on):
            _set_lane(row, **_CLEAN_RECORD, excused_until=func.now())
        elif old.snapshot.circuit_breaker and not new.snapshot.circuit_breaker:
            _set_lane(row, held_until=None)
        _set_lane(row, problem=None, is_unparking=Lane.is_unparking | is_unparking)
        if is_repair:  # What waits has the damaged version.
            _set_lane(row, retargeted_version_id=row.version_id, is_retargeting=True)
    if is_unparking or is_repair:
        settle_soon(subscription_id)
    queue.wake([subscription_id])
    is_newly_used = bool(secrets and {"secret", "protocol", "protocol_options"}.intersection(changed))
    warnings = _with_secret(row, new, secrets[0]).warnings if is_newly_used else []
    return Saved(row, keys=new.generated_keys, warnings=warnings + unsent_warnings(new.snapshot))


def delete_subscription(subscription_id: int, actor: Actor) -> None:
    row = get_subscription(subscription_id, lock=True)
    with _saving(row):
        revision = _salvage(row, is_deleted=True)
        row.deleted_at = func.now()
        _add_version(row, revision, actor, "deleted", [])
    settle_soon(subscription_id)


def retarget_subscription(subscription_id: int, actor: Actor) -> Subscription:
    """Move every unfinished delivery to the current settings, due now."""
    row = get_subscription(subscription_id, lock=True)
    with _saving(row):
        _add_version(row, _current(row), actor, "retargeted", [])
        _set_lane(row, retargeted_version_id=row.version_id, is_retargeting=True, held_until=None, problem=None)
    settle_soon(subscription_id)
    return row


def rotate_secret(subscription_id: int, rotation: Rotation, actor: Actor) -> Saved:
    """A new secret, or new keys if the protocol has its own. Waiting deliveries use them too."""
    row = get_subscription(subscription_id, lock=True)
    current = _current(row)
    key_names = PROTOCOLS[current.snapshot.protocol].key_names
    if rotation.secret and (key_names or actor == Actor.PORTAL):
        refusal = Invalid if key_names else Forbidden
        raise refusal("A secret cannot be supplied here.", "secret")
    revision, secret = current, None
    if key_names:
        options = {"protocol_options": dict.fromkeys(key_names)}
        revision = revise(current.snapshot, current.credentials, options, Actor.SYSTEM)
    else:
        secret = new_secret(rotation.secret)
        previous = _readable_secrets(row)[:1] if rotation.overlap_seconds else []
        _set_secrets(row, current.snapshot, [secret, *previous])
        overlap = timedelta(seconds=rotation.overlap_seconds)
        row.previous_secret_expires_at = func.statement_timestamp() + overlap if overlap else None
    with _saving(row):
        _add_version(row, revision, actor, "rotated", ["protocol_options" if key_names else "secret"])
        row.rotated_version_id = row.version_id
        _set_lane(row, problem=None)
    queue.wake([subscription_id])
    return _with_secret(row, revision, secret) if secret else Saved(row, keys=revision.generated_keys)


def disable_subscription(subscription_id: int, url: str, reason: str) -> None:
    """Switch a subscription off for what `url` answered, unless it has moved on from that URL."""
    row = get_subscription(subscription_id, deleted_too=True, lock=True)
    if not row.is_on or row.webhook_url != url or find_damage(row):
        db.session.commit()
        return
    with _saving(row):
        revision = _current(row, is_active=False, disabled_reason=reason)
        _add_version(row, revision, Actor.SYSTEM, "disabled", ["is_active", "disabled_reason"])
        about = {"subscription_id": row.id, "subscriber_name": row.subscriber_name, "webhook_url": url}
        failures = max(1, row.lane.failure_streak)
        raise_alert(run_in_session, AlertKind.SUBSCRIPTION_DISABLED, row.id, reason, failures, **about)
