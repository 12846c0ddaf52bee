"""Creating, changing and deleting partners. Every change is a new version."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import BigInteger, Select, case, delete, func, insert, literal, select, update
from sqlalchemy.exc import IntegrityError

from app.domain.access.audit import audit
from app.domain.access.rights import Actor
from app.domain.event_types.codes import SYSTEM_CODES
from app.domain.event_types.registry import resolve_entries
from app.domain.events.expressions import check_expressions
from app.domain.grants.grant import ALL_FRANCHISES
from app.domain.lanes.changes import change_lanes
from app.domain.operational_events.payloads import METADATA_PATHS
from app.domain.partners.endpoint_defaults import as_stored, check_default_transform
from app.domain.partners.inputs import NewPartner, PartnerChange
from app.domain.partners.limits import LimitKind, find_limits
from app.domain.partners.models import GrantedFranchise, Partner, PartnerVersion
from app.domain.partners.queries import get_partner, select_subscriptions, settings_of, subscriptions_of
from app.domain.subscriptions.integrators import check_integrators_type
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.signals import signal_change
from app.errors import Conflict, Invalid
from app.foundation.database import db
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.workflows.management.bulk_changes import settle_soon
from app.workflows.management.narrowing import start_narrowing
from app.workflows.management.versions import mark_deleted, repeat_versions


def _read_values(row: Partner, fields: NewPartner | PartnerChange, names: Collection[str]) -> dict[str, Any]:
    """Return these fields as they are stored."""
    values = fields.model_dump(include=set(names))
    if "allowed_events" in values:
        values["allowed_events"] = resolve_entries(fields.allowed_events, "allowed_events")
    if "endpoint_defaults" in values:
        values["endpoint_defaults"] = as_stored(fields.endpoint_defaults)
    if any(code in SYSTEM_CODES for code in values.get("allowed_events", row.allowed_events or ())):
        hidden = values.get("hidden_fields", row.hidden_fields or ())
        values["hidden_fields"] = list(dict.fromkeys([*hidden, *METADATA_PATHS]))
    return values


def _check_values(row: Partner, values: dict[str, Any]) -> None:
    """An unchanged expression is not checked, since the upgrade may have copied a faulty one from a subscription."""
    check_expressions(values, row)
    check_default_transform(values.get("endpoint_defaults", {}), row.endpoint_defaults or {})
    _check_stores(row, values)


def _check_stores(row: Partner, changes: dict[str, Any]) -> None:
    """Refuse stores of a franchise that is not granted: a mistyped id would leave the real franchise unlimited.

    A withdrawn franchise keeps its entry, so that granting it again does not grant all of its stores.
    """
    known = {*changes.get("franchise_ids", row.franchise_ids), *(row.stores or ())}
    unknown = [franchise for franchise in changes.get("stores", ()) if franchise not in known]
    if unknown and ALL_FRANCHISES not in known:
        raise Invalid(Phrase("franchise_not_partners", unknown=unknown[0]), "stores")


def _add_version(row: Partner, values: dict[str, Any], actor: Actor, action: str) -> None:
    for name, value in values.items():
        row.set_field(name, value)
    settings = settings_of(row)
    row.updated_at = func.statement_timestamp()
    db.session.add(row)
    try:
        db.session.flush()
    except IntegrityError:
        db.session.rollback()
        raise Conflict(Phrase("partner_external_id_taken"), "external_id") from None
    changed = [name for name, value in values.items() if value not in (None, [], {}) or action != "created"]
    db.session.add(PartnerVersion(partner_id=row.id, actor=actor, action=action, changed=changed, settings=settings))
    audit(f"partner.{action}", Kind.PARTNER.show(row.id), {} if action == "deleted" else dict.fromkeys(changed))


def _index_franchises(partner_id: int, old: set[str], new: set[str]) -> None:
    table = GrantedFranchise
    if removed := old - new:
        db.session.execute(delete(table).where(table.partner_id == partner_id, table.franchise_id.in_(removed)))
    if added := new - old:
        db.session.execute(insert(table).from_select(["franchise_id", "partner_id"], _each_with(added, partner_id)))


def _each_with(franchise_ids: set[str], partner_id: int) -> Select[str, int]:
    return select(func.unnest(sorted(franchise_ids)), literal(partner_id, BigInteger))


def _lock_subscriptions(partner_id: int) -> Sequence[Subscription]:
    locked = select_subscriptions(partner_id).with_for_update(key_share=True)
    return db.session.scalars(locked, execution_options={"populate_existing": True}).all()


def _pass_on_suspension(ids: list[int], is_suspended: bool) -> None:
    is_on = Subscription.is_active & ~Subscription.is_suspended & (not is_suspended)
    off_since = case((~is_on, func.coalesce(Subscription.switched_off_at, func.now())))
    own = update(Subscription).where(Subscription.id.in_(ids))
    db.session.execute(own.values(is_partner_suspended=is_suspended, switched_off_at=off_since))
    change_lanes(ids, "reset_health")


def create_partner(fields: NewPartner, actor: Actor) -> Partner:
    row = Partner()
    values = _read_values(row, fields, NewPartner.model_fields)
    _check_values(row, values)
    _add_version(row, values, actor, "created")
    _index_franchises(row.id, set(), set(row.franchise_ids))
    db.session.commit()
    return row


def find_partner_changes(row: Partner, fields: NewPartner | PartnerChange) -> dict[str, Any]:
    """Return the fields that were sent and that differ from what is stored."""
    sent = _read_values(row, fields, fields.model_fields_set)
    _check_values(row, sent)
    return {name: value for name, value in sent.items() if value != row.get_field(name)}


def change_partner(partner_id: int, fields: PartnerChange, actor: Actor) -> Partner:
    row = get_partner(partner_id, lock=True)
    old, changes = row.grant, find_partner_changes(row, fields)
    if not changes:
        db.session.commit()
        return row
    ids = [subscription.id for subscription in _lock_subscriptions(partner_id)]
    _add_version(row, changes, actor, "changed")
    _index_franchises(partner_id, old.franchise_ids, row.grant.franchise_ids)
    is_narrowed = not row.grant.includes(old)
    if "is_suspended" in changes:
        _pass_on_suspension(ids, row.is_suspended)
    if is_narrowed:
        start_narrowing(ids)
    if "hidden_fields" in changes:
        repeat_versions(ids, actor, "grant_changed")
    affected = ids if is_narrowed or changes.keys() & {"is_suspended", "hidden_fields"} else []
    for number in affected:
        signal_change(number)
    db.session.commit()
    settle_soon(*affected)
    return row


def move_limit(partner_id: int, subscription_id: int, kind: LimitKind, actor: Actor) -> Partner:
    """Write a limit of one subscription on its partner, so that it applies to every endpoint."""
    row = get_partner(partner_id, lock=True)
    for limit in find_limits(row, subscriptions_of(partner_id)):
        is_meant = limit.kind == kind and any(limited.id == subscription_id for limited in limit.subscriptions)
        if is_meant and limit.partner_change:
            return change_partner(partner_id, validate(PartnerChange, limit.partner_change), actor)
    raise Conflict(Phrase("no_limit_to_move"))


def delete_partner(partner_id: int, actor: Actor, *, is_integrator: bool = False) -> None:
    """Delete the partner together with its subscriptions. Its portal links stop working."""
    row = get_partner(partner_id, lock=True)
    subscriptions = _lock_subscriptions(partner_id)
    for subscription in subscriptions:
        if is_integrator:
            check_integrators_type(subscription.snapshot, {})
        mark_deleted(subscription, actor)
        signal_change(subscription.id)
    row.deleted_at = func.now()
    _add_version(row, {}, actor, "deleted")
    _index_franchises(partner_id, set(row.franchise_ids), set())
    db.session.commit()
    settle_soon(*(subscription.id for subscription in subscriptions))
