"""Adding, changing and deleting subscriptions from the portal, whose users are not trusted."""

from dataclasses import replace

import msgspec
from sqlalchemy import func, select

from app.domain.access.rights import Actor
from app.domain.partners.limits import check_may_change, check_may_delete, find_refusal_to_add
from app.domain.partners.models import Partner
from app.domain.partners.queries import get_partner, select_subscriptions, subscriptions_of
from app.domain.subscriptions.chats import move_token_to_options
from app.domain.subscriptions.choices import (
    PARTNER_FIELDS,
    SUBSCRIBER_FIELDS,
    check_choices,
    check_fields,
    warn_of_choices,
)
from app.domain.subscriptions.credentials import Credentials, new_secret
from app.domain.subscriptions.destinations import check_partner_may_touch, check_partners_type
from app.domain.subscriptions.inputs import NewSubscription, SubscriptionChange
from app.domain.subscriptions.left_behind import ask_for_credentials
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.domain.subscriptions.queries import get_subscription
from app.domain.subscriptions.revision import Revision, revise
from app.domain.subscriptions.snapshot import BLANK
from app.errors import Conflict, Forbidden
from app.foundation.database import db
from app.foundation.phrases import Phrase
from app.workflows.management import subscriptions
from app.workflows.management.addresses import check_partners_addresses, is_other_internal_path
from app.workflows.management.subscriptions import Saved
from app.workflows.management.versions import salvage


def _lock_partner(partner_id: int) -> Partner:
    partner = get_partner(partner_id, lock=True)
    if partner.is_suspended:
        raise Forbidden(Phrase("account_suspended"))
    return partner


def count_own_endpoints(partner_id: int) -> int:
    """Count the endpoints that the partner added itself, and that are not deleted."""
    own = select_subscriptions(partner_id).join(
        SubscriptionVersion, SubscriptionVersion.subscription_id == Subscription.id
    )
    own = own.where(SubscriptionVersion.action == "created", SubscriptionVersion.actor == Actor.PORTAL)
    return db.session.execute(select(func.count()).select_from(own.subquery())).scalar_one()


def add_endpoint(partner_id: int, fields: NewSubscription) -> Saved:
    sent = fields.sent()
    check_fields(sent, PARTNER_FIELDS)
    check_partners_type(None, sent)
    db.session.commit()
    check_partners_addresses(Revision(BLANK, Credentials()), sent)
    partner = _lock_partner(partner_id)
    if count_own_endpoints(partner_id) >= partner.max_subscriptions:
        raise Conflict(Phrase("too_many_endpoints", limit=partner.max_subscriptions))
    if refusal := find_refusal_to_add(partner, subscriptions_of(partner_id)):
        raise Forbidden(refusal)
    start = msgspec.structs.replace(BLANK, partner_id=partner_id, allowed_events=["*"], **partner.endpoint_defaults)
    check_choices(start, sent, partner.grant)
    new = revise(start, Credentials(), sent, Actor.PORTAL)
    saved = subscriptions.save_new(new, new_secret(), Actor.PORTAL)
    # Any other warning is about the operator's defaults.
    return replace(saved, warnings=warn_of_choices(start, new.snapshot))


def delete_endpoint(partner_id: int, subscription_id: int) -> None:
    partner = _lock_partner(partner_id)
    row = get_subscription(subscription_id, lock=True)
    check_partner_may_touch(row.snapshot)
    check_may_delete(row, partner, subscriptions_of(partner_id))
    subscriptions.delete_subscription(subscription_id, Actor.PORTAL)


def _withhold_operators_credentials(revision: Revision, is_withheld: bool) -> None:
    """Leave out the operator's headers while the URL is on another internal path.

    The operator's `auth` and `tls` cannot be left out, since no send could succeed. So they make this a refusal.
    """
    for bound in (revision.credentials.auth, revision.credentials.tls):
        if is_withheld and bound and bound.is_operators and bound.origin == revision.snapshot.operator_origin:
            raise Forbidden(Phrase("authentication_is_operators"), "webhook_url")
    headers = dict(revision.credentials.headers)
    for name in revision.snapshot.operator_header_names:
        headers[name] = msgspec.structs.replace(headers[name], is_withheld=is_withheld)
    revision.credentials = msgspec.structs.replace(revision.credentials, headers=headers)


def _is_url_taken(row: Subscription, url: str) -> bool:
    same = select(Subscription.id).where(Subscription.id != row.id, Subscription.webhook_url == url)
    same = same.filter_by(franchise_id=row.franchise_id, store_id=row.store_id, partner_id=None, deleted_at=None)
    return db.session.scalar(same.limit(1)) is not None


def change_endpoint(
    subscription_id: int, fields: SubscriptionChange, *, is_by_partner: bool, is_form: bool = False
) -> Saved:
    """`is_by_partner` is true if the link or key opens the whole partner, and not only this subscription.

    A form asks again for the credentials that a new URL would leave behind. The API only warns of them.
    """
    sent = fields.sent()
    check_fields(sent, PARTNER_FIELDS if is_by_partner else SUBSCRIBER_FIELDS)
    row = get_subscription(subscription_id)
    check_partners_type(row.snapshot, sent)
    sent = move_token_to_options(row.snapshot, sent)
    checked_version_id, old = row.version_id, salvage(row)
    db.session.commit()
    check_partners_addresses(old, sent)
    is_internal_path = bool(sent.get("webhook_url")) and is_other_internal_path(old.snapshot, sent["webhook_url"])
    partner = get_partner(row.partner_id, lock=True) if row.partner_id else None
    row = get_subscription(subscription_id, lock=True)
    if row.version_id != checked_version_id:
        raise Conflict(Phrase("changed_just_now"))
    check_choices(old.snapshot, sent, partner.grant if partner else None)
    new = revise(old.snapshot, old.credentials, sent, Actor.PORTAL)
    if partner and sent.keys() & {"events", "franchise_id"}:
        check_may_change(row, new.snapshot, partner, subscriptions_of(partner.id))
    url = new.snapshot.webhook_url
    if url != old.snapshot.webhook_url:
        _withhold_operators_credentials(new, is_internal_path)
    if is_form and is_by_partner:
        ask_for_credentials(old.snapshot, new, new.snapshot.partner_header_names)
    shares_url = row.partner_id is None and url != old.snapshot.operator_url and _is_url_taken(row, url)
    saved = subscriptions.save_change(row, new, sent, Actor.PORTAL, shares_url=shares_url)
    if fields.retarget:
        subscriptions.retarget_subscription(subscription_id, Actor.PORTAL)
    return replace(saved, warnings=[*saved.warnings, *warn_of_choices(old.snapshot, new.snapshot)])
