"""Keys that open the partner's API for one partner, or for one subscription. Only a hash of each key is stored."""

import re
from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import Select, select

from app.domain.access.audit import ACCESS_SQL, FieldChange, audit, compare_fields
from app.domain.access.models import PartnerKey
from app.domain.access.rights import Actor, Caller, Right
from app.domain.access.tokens import hash_token, new_token
from app.domain.partners.queries import get_partner
from app.domain.subscriptions.queries import get_subscription
from app.foundation.database import db
from app.foundation.fields import Name
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, read_page
from app.foundation.statements import run_alone
from app.workflows.access.keys import Expiring
from app.workflows.management.portal_links import Owner

_PREFIX = "hlp_"
_KEY = re.compile(rf"{_PREFIX}[A-Za-z0-9_-]{{43}}")
_READING = frozenset((Right.READ_OWN, Right.READ_CONTENT))


class NewPartnerKey(Expiring):
    name: Name
    read_only: bool = Field(default=False, description="A read-only key can change nothing, and cannot pull.")


class PartnerKeyView(BaseModel):
    id: str
    name: str
    read_only: bool
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None = Field(description="To within a minute.")


class CreatedPartnerKey(PartnerKeyView):
    key: str = Field(description="Shown this once. Send it to `/partner-api` as a bearer token.")


class KeyHolder(NamedTuple):
    caller: Caller
    owner: Owner
    account_id: int
    """The partner whose rate limits the key shares, or the subscription if that has no partner."""


def _show(row: PartnerKey) -> PartnerKeyView:
    stored = {name: getattr(row, name) for name in PartnerKeyView.model_fields}
    return PartnerKeyView(**stored | {"id": Kind.PARTNER_KEY.show(row.id)})


def _require(owner: Owner) -> str:
    """Return the owner's public id. Raises NotFound if the owner does not exist or was deleted."""
    if owner.partner_id is not None:
        return Kind.PARTNER.show(get_partner(owner.partner_id).id)
    return get_subscription(owner.subscription_id or 0).public_id


def _select_keys(owner: Owner) -> Select[PartnerKey]:
    _require(owner)
    return select(PartnerKey).filter_by(**owner._asdict())


def create_partner_key(owner: Owner, fields: NewPartnerKey) -> CreatedPartnerKey:
    owner_id, key = _require(owner), _PREFIX + new_token()
    row = PartnerKey(**owner._asdict(), **fields.model_dump(), key_hash=hash_token(key))
    db.session.add(row)
    db.session.flush()
    changes = {
        **compare_fields(None, fields, ("read_only", "expires_at")),
        "owner": FieldChange(old=None, new=owner_id),
    }
    audit("partner_key.created", Kind.PARTNER_KEY.show(row.id), changes)
    db.session.commit()
    return CreatedPartnerKey(**dict(_show(row)), key=key)


def list_partner_keys(owner: Owner, query: PageQuery) -> Page[PartnerKeyView]:
    return read_page(_select_keys(owner), query, (PartnerKey.created_at, PartnerKey.id), _show)


def revoke_partner_key(owner: Owner, key_id: int) -> None:
    row = db.session.scalar(_select_keys(owner).filter_by(id=key_id).with_for_update())
    if row is None:
        raise Kind.PARTNER_KEY.missing()
    audit("partner_key.revoked", Kind.PARTNER_KEY.show(row.id))
    db.session.delete(row)
    db.session.commit()


def find_key_holder(key: str) -> KeyHolder | None:
    """Nothing is cached, so a key stops working as soon as it is revoked or its owner is deleted.

    The holder acts as a portal user does, so every limit that the workflows put on the portal applies to a key too.
    """
    if not _KEY.fullmatch(key):
        return None
    for found in run_alone(ACCESS_SQL["use_partner_key"], hash=hash_token(key)):
        rights = _READING if found.read_only else _READING | {Right.USE_PORTAL}
        caller = Caller(Actor.PORTAL, rights, Kind.PARTNER_KEY.show(found.id), found.has_had_hidden_fields)
        return KeyHolder(caller, Owner(found.subscription_id, found.partner_id), found.account_id)
    return None
