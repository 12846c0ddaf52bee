"""Links that open the portal for one subscription, or for a partner. Only a hash of each token is stored."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, Field, HttpUrl, UrlConstraints
from sqlalchemy import ColumnElement, func, select, update

from app.domain.access.audit import audit, audit_each
from app.domain.access.rights import Actor, Caller, Right
from app.domain.access.tokens import hash_token, new_token
from app.domain.partners.models import Partner
from app.domain.partners.queries import get_partner, has_had_hidden_fields
from app.domain.subscriptions.models import PortalLink, Subscription
from app.domain.subscriptions.queries import get_subscription
from app.foundation.database import db
from app.foundation.fields import BlankIsNone, Name, Seconds
from app.foundation.ids import Kind
from app.foundation.paging import Input, Page, PageQuery, read_page
from app.foundation.settings import get_settings
from app.foundation.statements import run_in_session

ENTRY_PATH = "/portal/enter"


class Owner(NamedTuple):
    """The subscription or the partner whose portal a link opens. Exactly one of the two is set."""

    subscription_id: int | None = None
    partner_id: int | None = None


def _language_of(tag: Any) -> Any:
    """Applications know their users' locales as tags such as `ru-RU` or `zh_CN`."""
    return re.split("[-_]", tag.strip().lower())[0] or None if isinstance(tag, str) else tag


ReturnUrl = Annotated[HttpUrl, UrlConstraints(max_length=2048)]


class NewPortalLink(Input):
    expires_in_seconds: Annotated[Seconds, Field(ge=1)] = 7 * 86_400
    read_only: bool = Field(default=False, description="The holder sees every page, and changes nothing.")
    locale: Annotated[Literal["en", "ru", "zh"] | None, BeforeValidator(_language_of)] = Field(
        default=None, description="The pages' language. Null leaves the choice to the browser."
    )
    user: Annotated[Name | None, BlankIsNone] = Field(default=None, description="The holder's name in the audit.")
    return_url: Annotated[ReturnUrl | None, BlankIsNone] = Field(
        default=None, description="Where the holder is sent once the link has ended."
    )


class PortalLinkView(BaseModel):
    id: str
    actor: Actor
    created_at: datetime
    expires_at: datetime
    revoked_at: datetime | None
    read_only: bool
    locale: str | None
    user: str | None
    return_url: str | None


class CreatedPortalLink(PortalLinkView):
    url: str = Field(description="Shown this once.")


def _show(link: PortalLink) -> PortalLinkView:
    fields = {name: getattr(link, name) for name in PortalLinkView.model_fields}
    return PortalLinkView(**fields | {"id": Kind.PORTAL_LINK.show(link.id)})


def _require(owner: Owner) -> Owner:
    if owner.partner_id is not None:
        return Owner(partner_id=get_partner(owner.partner_id).id)
    return Owner(get_subscription(owner.subscription_id or 0).id)


def _is_of(owner: Owner) -> ColumnElement[bool]:
    subscription_id, partner_id = _require(owner)
    return (PortalLink.subscription_id == subscription_id) & (PortalLink.partner_id == partner_id)


def create_portal_link(owner: Owner, fields: NewPortalLink, actor: Actor, own_url: str) -> CreatedPortalLink:
    """`own_url` is the web server's own address, which is used when PUBLIC_URL is not set."""
    token = new_token()
    link = PortalLink(
        **_require(owner)._asdict(),
        token_hash=hash_token(token),
        actor=actor,
        **fields.model_dump(mode="json", exclude={"expires_in_seconds"}),
        expires_at=func.now() + timedelta(seconds=fields.expires_in_seconds),
    )
    db.session.add(link)
    db.session.flush()
    audit("portal_link.created", Kind.PORTAL_LINK.show(link.id))
    db.session.commit()
    base = get_settings().public_url or own_url.rstrip("/")
    return CreatedPortalLink(**dict(_show(link)), url=f"{base}{ENTRY_PATH}?token={token}")


def list_portal_links(owner: Owner, query: PageQuery) -> Page[PortalLinkView]:
    statement = select(PortalLink).where(_is_of(owner))
    return read_page(statement, query, (PortalLink.created_at, PortalLink.id), _show)


def revoke_portal_links(owner: Owner, link_id: int | None = None) -> None:
    """Revoke one link, or all of the owner's. Everyone who signed in with a revoked link is signed out."""
    statement = update(PortalLink).where(_is_of(owner))
    if link_id is not None:
        statement = statement.where(PortalLink.id == link_id)
    revoked = statement.values(revoked_at=func.coalesce(PortalLink.revoked_at, func.now())).returning(PortalLink.id)
    ids = [Kind.PORTAL_LINK.show(number) for number in db.session.scalars(revoked)]
    if not ids and link_id is not None:
        raise Kind.PORTAL_LINK.missing()
    audit_each(run_in_session, "portal_link.revoked", ids)
    db.session.commit()


def _find_open(condition: ColumnElement[bool]) -> Sequence[PortalLink]:
    return db.session.scalars(
        select(PortalLink)
        .outerjoin(Subscription, Subscription.id == PortalLink.subscription_id)
        .outerjoin(Partner, Partner.id == PortalLink.partner_id)
        .where(condition, PortalLink.revoked_at.is_(None), PortalLink.expires_at > func.now())
        .where(Subscription.deleted_at.is_(None), Partner.deleted_at.is_(None))
    ).all()


def caller_with_link(link: PortalLink) -> Caller:
    partner_id = link.partner_id or get_subscription(link.subscription_id or 0, deleted_too=True).partner_id
    rights = frozenset((Right.READ_OWN, Right.READ_CONTENT, *(() if link.read_only else (Right.USE_PORTAL,))))
    return Caller(Actor.PORTAL, rights, link.user or Kind.PORTAL_LINK.show(link.id), has_had_hidden_fields(partner_id))


def find_open_link(token: str) -> PortalLink | None:
    return next(iter(_find_open(PortalLink.token_hash == hash_token(token))), None)


def note_entry(link: PortalLink) -> None:
    owner = Kind.PARTNER if link.partner_id else Kind.SUBSCRIPTION
    audit("portal_link.signed_in", owner.show(link.partner_id or link.subscription_id or 0))
    db.session.commit()


def open_links_by_id(link_ids: Sequence[int]) -> Sequence[PortalLink]:
    return _find_open(PortalLink.id.in_(link_ids))


def find_link(link_id: int) -> PortalLink | None:
    """Find a link even if it has ended."""
    return db.session.get(PortalLink, link_id)


def find_link_by_token(token: str) -> PortalLink | None:
    """Find a link even if it has ended."""
    return db.session.scalar(select(PortalLink).where(PortalLink.token_hash == hash_token(token)))
