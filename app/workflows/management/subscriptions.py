"""Creating, changing and retiring subscriptions. Every change is a new version."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import func

from app.domain.access.authors import attribute_to
from app.domain.access.rights import HOOKLANE, Actor
from app.domain.alerts.models import AlertKind
from app.domain.alerts.writes import raise_alert
from app.domain.deliveries.resending import CONTENT_CHANGED, would_retarget_show_more
from app.domain.deliveries.statements import TRANSITIONS
from app.domain.lanes.changes import change_lanes
from app.domain.partners.models import Partner
from app.domain.partners.queries import get_partner
from app.domain.subscriptions.authentication import unsent_warnings
from app.domain.subscriptions.credentials import MASK, Credentials, new_secret, seal_secrets
from app.domain.subscriptions.decryption import find_damage
from app.domain.subscriptions.destinations import check_partner_may_touch
from app.domain.subscriptions.inputs import NewSubscription, Rotation, SubscriptionChange
from app.domain.subscriptions.integrators import check_integrators_type
from app.domain.subscriptions.left_behind import ask_for_credentials, unsent_header_warnings
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import get_subscription
from app.domain.subscriptions.retired import digest_of
from app.domain.subscriptions.revision import Revision, revise
from app.domain.subscriptions.snapshot import BLANK, Snapshot
from app.domain.subscriptions.warnings import find_warnings
from app.errors import Conflict, Forbidden, Invalid, NotFound
from app.foundation import queue
from app.foundation.database import db
from app.foundation.phrases import Phrase
from app.foundation.statements import as_array, run_in_session
from app.foundation.stored_phrases import as_columns
from app.wire.protocols import PROTOCOLS
from app.wire.protocols.base import Secret
from app.wire.protocols.chat import Chat
from app.workflows.management.addresses import check_addresses
from app.workflows.management.bulk_changes import settle_soon
from app.workflows.management.differences import changed_fields, check_secret, find_difference, readable_secrets
from app.workflows.management.moves import plan_moves
from app.workflows.management.versions import (
    NewVersion,
    add_version,
    draw_ids,
    mark_deleted,
    read_current,
    salvage,
    saving,
)
from app.workflows.management.writes import Write, transitions_for, write_all

UNIQUE_TOGETHER = ("franchise_id", "store_id", "partner_id", "destination_key")


@dataclass
class Saved:
    """A saved subscription, with the secrets that are shown only this once."""

    subscription: Subscription
    secret: str | None = field(default=None, repr=False)
    keys: dict[str, str] = field(default_factory=dict, repr=False)
    whsec_secret: str | None = field(default=None, repr=False)
    warnings: list[Phrase] = field(default_factory=list)


class Staged(NamedTuple):
    """A creation or a change that is ready to be written."""

    saved: Saved
    write: Write | None
    """This is None if nothing changes."""


def _with_secret(row: Subscription, revision: Revision, secret: Secret) -> Saved:
    if revision.snapshot.is_chat:  # Nothing is signed, and the user already has the token.
        return Saved(row)
    protocol, options = PROTOCOLS[revision.snapshot.protocol], revision.snapshot.protocol_options
    return Saved(
        row,
        secret=secret.shared,
        keys=revision.generated_keys,
        whsec_secret=protocol.whsec_form(options, secret.shared),
        warnings=protocol.secret_warnings(options, secret.shared),
    )


def _set_secrets(row: Subscription, snapshot: Snapshot, secrets: list[Secret]) -> None:
    check_secret(snapshot, secrets[0])
    row.secret_encrypted = seal_secrets(*secrets)
    row.public_key = PROTOCOLS[snapshot.protocol].public_key(snapshot.protocol_options, secrets[0])


def _note_retired_secret(row: Subscription, revision: Revision) -> None:
    """Call this before the row's signing secret is replaced."""
    if secrets := readable_secrets(row):
        digest = digest_of(secrets[0].shared)
        revision.credentials = msgspec.structs.replace(revision.credentials, retired_secret_digest=digest)


def _lock_partner(partner_id: int | None) -> Partner | None:
    """Lock the partner that a subscription is joining, so that its grant and suspension cannot change meanwhile."""
    try:
        return None if partner_id is None else get_partner(partner_id, lock=True)
    except NotFound as missing:
        raise Invalid(missing.phrase, "partner_id") from None


def create_subscription(fields: NewSubscription, actor: Actor, *, is_integrator: bool = False) -> Saved:
    check_addresses(Revision(BLANK, Credentials()), fields.sent(), is_integrator=is_integrator)
    revision = revise(BLANK, Credentials(), fields.sent(), actor, is_integrator=is_integrator)
    return save_new(revision, new_secret(None if fields.secret == MASK else fields.secret), actor)


def stage_new(subscription_id: int, revision: Revision, secret: Secret) -> Staged:
    row = Subscription(id=subscription_id, partner_id=revision.snapshot.partner_id)
    _set_secrets(row, revision.snapshot, [secret])
    changed = changed_fields(Revision(BLANK, Credentials()), revision)
    saved = _with_secret(row, revision, secret)
    saved.warnings += find_warnings(revision.snapshot, changed)
    return Staged(saved, Write(NewVersion(row, revision, "created", changed), {"create_lanes"}))


def _commit(staged: Staged, actor: Actor) -> None:
    if staged.write is None:
        db.session.commit()
        return
    version = staged.write.version
    with saving(version.row, actor, is_webhook=bool(version.revision.snapshot.webhook_url)):
        write_all([staged.write], actor)


def save_new(revision: Revision, secret: Secret, actor: Actor) -> Saved:
    staged = stage_new(draw_ids(1)[0], revision, secret)
    if partner := _lock_partner(revision.snapshot.partner_id):
        staged.saved.subscription.is_partner_suspended = partner.is_suspended
    _commit(staged, actor)
    return staged.saved


def change_subscription(
    subscription_id: int, fields: SubscriptionChange, actor: Actor, *, is_integrator: bool = False
) -> Saved:
    """Apply the operator's change. A change from the portal comes through `endpoints`."""
    sent, checked = fields.sent(), salvage(get_subscription(subscription_id))
    db.session.commit()
    check_addresses(checked, sent, is_integrator=is_integrator)
    partner = _lock_partner(sent.get("partner_id"))
    row = get_subscription(subscription_id, lock=True)
    old = salvage(row)
    new = revise(old.snapshot, old.credentials, sent, actor, is_integrator=is_integrator)
    if partner is not None:
        row.is_partner_suspended = partner.is_suspended
    saved = save_change(row, new, sent, actor, shares_url=keeps_sharing_url(row, new.snapshot))
    if fields.retarget:
        retarget_subscription(subscription_id, actor)
    return saved


def change_and_reveal(subscription_id: int, fields: SubscriptionChange, actor: Actor) -> Saved:
    """Apply a change from the console, which never shows an unused secret.

    If the change brings the secret into use, a new secret is made, so that it can be shown.
    """
    old = salvage(get_subscription(subscription_id))
    new = revise(old.snapshot, old.credentials, fields.sent(), actor)
    ask_for_credentials(old.snapshot, new, new.snapshot.header_names)
    if old.snapshot.signs_with_secret or not new.snapshot.signs_with_secret or fields.secret:
        return change_subscription(subscription_id, fields, actor)
    secret = new_secret()
    saved = change_subscription(subscription_id, fields.model_copy(update={"secret": secret.shared}), actor)
    return replace(_with_secret(saved.subscription, new, secret), warnings=saved.warnings)


def keeps_sharing_url(row: Subscription, new: Snapshot) -> bool:
    return row.shares_url and all(getattr(row, name) == getattr(new, name) for name in UNIQUE_TOGETHER)


def _check_may_repair(row: Subscription, actor: Actor) -> None:
    """A repair moves the waiting deliveries to the current settings."""
    if actor != Actor.PORTAL:
        return
    run_in_session(TRANSITIONS["lock_lanes"], lanes=as_array([row.id]))  # No replay may queue more after this check.
    if would_retarget_show_more(row):
        raise Forbidden(Phrase("retarget_shows_more", content_changed=CONTENT_CHANGED))


def stage_change(row: Subscription, new: Revision, sent: dict[str, Any], actor: Actor, *, shares_url: bool) -> Staged:
    old = salvage(row)
    changed, secrets, is_repair = find_difference(row, new, sent)
    if is_repair:
        _check_may_repair(row, actor)
    if "secret" in changed:
        _note_retired_secret(row, new)
        row.previous_secret_expires_at = None
    if not changed and new.snapshot == old.snapshot and not is_repair:
        return Staged(Saved(row, warnings=unsent_warnings(new.snapshot)), None)
    if secrets:
        _set_secrets(row, new.snapshot, secrets)
    row.shares_url = shares_url
    is_newly_used = bool(secrets and {"secret", "protocol", "protocol_options"}.intersection(changed))
    warnings = _with_secret(row, new, secrets[0]).warnings if is_newly_used else []
    warnings += unsent_warnings(new.snapshot) + unsent_header_warnings(new) + find_warnings(new.snapshot, changed)
    transitions = transitions_for(old.snapshot, new.snapshot, changed, is_repair=is_repair)
    write = Write(NewVersion(row, new, "changed", changed), transitions)
    return Staged(Saved(row, keys=new.generated_keys, warnings=warnings), write)


def save_change(row: Subscription, new: Revision, sent: dict[str, Any], actor: Actor, *, shares_url: bool) -> Saved:
    """`row` must be locked. `new` is the result of applying `sent` to it."""
    number, staged = row.id, stage_change(row, new, sent, actor, shares_url=shares_url)
    _commit(staged, actor)
    if staged.write:
        if staged.write.needs_settling:
            settle_soon(number)
        queue.wake([number])
    return staged.saved


def check_integrator_may_manage(subscription_id: int) -> None:
    check_integrators_type(get_subscription(subscription_id, deleted_too=True).snapshot, {})


def delete_subscription(subscription_id: int, actor: Actor) -> None:
    row = get_subscription(subscription_id, lock=True)
    with saving(row, actor):
        mark_deleted(row, actor)
    settle_soon(subscription_id)


def _lock_for(actor: Actor, subscription_id: int) -> Subscription:
    row = get_subscription(subscription_id, lock=True)
    if actor == Actor.PORTAL:
        check_partner_may_touch(row.snapshot)
    return row


def retarget_subscription(subscription_id: int, actor: Actor) -> Subscription:
    """Move every unfinished delivery to the current settings, due now. A partner moves them only to the current URL."""
    row = _lock_for(actor, subscription_id)
    current = read_current(row)
    with saving(row, actor):
        has_moves = actor == Actor.PORTAL and plan_moves(row, current)
        add_version(row, current, actor, "retargeted", [])
        # With moves, the lane must not send every earlier delivery by the current version.
        version_id = (row.lane.retargeted_version_id or 0) if has_moves else row.version_id
        change_lanes([row.id], "start_retargeting", version=version_id)
        change_lanes([row.id], "lift_hold")
        change_lanes([row.id], "clear_problem")
    settle_soon(subscription_id)
    return row


def rotate_secret(subscription_id: int, rotation: Rotation, actor: Actor) -> Saved:
    """Make a new secret, or new keys if the protocol has its own. Waiting deliveries use them too."""
    row = _lock_for(actor, subscription_id)
    current = read_current(row)
    protocol = PROTOCOLS[current.snapshot.protocol]
    if isinstance(protocol, Chat):
        raise Conflict(Phrase("chat_has_no_secret", service=protocol.service))
    key_names = protocol.key_names
    if rotation.secret and (key_names or actor == Actor.PORTAL):
        refusal = Invalid if key_names else Forbidden
        raise refusal(Phrase("secret_cannot_be_supplied"), "secret")
    revision, secret = current, None
    if key_names:
        options = {"protocol_options": dict.fromkeys(key_names)}
        revision = revise(current.snapshot, current.credentials, options, Actor.SYSTEM)
    else:
        secret = new_secret(rotation.secret)
        _note_retired_secret(row, revision)
        previous = readable_secrets(row)[:1] if rotation.overlap_seconds else []
        _set_secrets(row, current.snapshot, [secret, *previous])
        overlap = timedelta(seconds=rotation.overlap_seconds)
        row.previous_secret_expires_at = func.statement_timestamp() + overlap if overlap else None
    with saving(row, actor):
        add_version(row, revision, actor, "rotated", ["protocol_options" if key_names else "secret"])
        row.rotated_version_id = row.version_id
        change_lanes([row.id], "clear_problem")
    queue.wake([subscription_id])
    return _with_secret(row, revision, secret) if secret else Saved(row, keys=revision.generated_keys)


def disable_subscription(subscription_id: int, url: str | None, reason: Phrase) -> None:
    """Switch a subscription off because of a reply from `url`, unless its URL has changed since."""
    attribute_to(HOOKLANE)
    row = get_subscription(subscription_id, deleted_too=True, lock=True)
    if not row.is_on or row.webhook_url != url or find_damage(row):
        db.session.commit()
        return
    with saving(row, Actor.SYSTEM):
        revision = read_current(row, is_active=False, **as_columns("disabled_reason", reason))
        add_version(row, revision, Actor.SYSTEM, "disabled", ["is_active", "disabled_reason"])
        about = {"subscription_id": row.id, "subscriber_name": row.subscriber_name, "webhook_url": url}
        failures = max(1, row.lane.failure_streak)
        raise_alert(run_in_session, AlertKind.SUBSCRIPTION_DISABLED, row.id, reason, failures, **about)
