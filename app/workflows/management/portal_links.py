"""Links that open the portal for one subscription. Only a hash of each token is stored."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, func, select, update

from app.domain.subscriptions.models import Actor, PortalLink, Subscription
from app.domain.subscriptions.queries import get_subscription
from app.foundation.database import db
from app.foundation.fields import Seconds
from app.foundation.ids import Kind
from app.foundation.paging import Input, Page, PageQuery, read_page
from app.foundation.settings import get_settings

ENTRY_PATH = "/portal/enter"


class NewPortalLink(Input):
    expires_in_seconds: Annotated[Seconds, Field(ge=1)] = 7 * 86_400


class PortalLinkView(BaseModel):
    id: str
    actor: Actor
    created_at: datetime
    expires_at: datetime
    revoked_at: datetime | None


class CreatedPortalLink(PortalLinkView):
    url: str = Field(description="Shown this once.")


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _show(link: PortalLink) -> PortalLinkView:
    fields = {name: getattr(link, name) for name in PortalLinkView.model_fields}
    return PortalLinkView(**fields | {"id": Kind.PORTAL_LINK.show(link.id)})


def create_portal_link(subscription_id: int, fields: NewPortalLink, actor: Actor, own_url: str) -> CreatedPortalLink:
    """`own_url` is the web server's, which serves when PUBLIC_URL is not set."""
    token = secrets.token_urlsafe(32)
    link = PortalLink(
        subscription_id=get_subscription(subscription_id).id,
        token_hash=_hash(token),
        actor=actor,
        expires_at=func.now() + timedelta(seconds=fields.expires_in_seconds),
    )
    db.session.add(link)
    db.session.commit()
    base = get_settings().public_url or own_url.rstrip("/")
    return CreatedPortalLink(**dict(_show(link)), url=f"{base}{ENTRY_PATH}?token={token}")


def list_portal_links(subscription_id: int, query: PageQuery) -> Page[PortalLinkView]:
    statement = select(PortalLink).where(PortalLink.subscription_id == get_subscription(subscription_id).id)
    return read_page(statement, query, (PortalLink.created_at, PortalLink.id), _show)


def revoke_portal_links(subscription_id: int, link_id: int | None = None) -> None:
    """One link, or all of the subscription's. Whoever came in by one is signed out."""
    statement = update(PortalLink).where(PortalLink.subscription_id == get_subscription(subscription_id).id)
    if link_id is not None:
        statement = statement.where(PortalLink.id == link_id)
    revoked = statement.values(revoked_at=func.coalesce(PortalLink.revoked_at, func.now())).returning(PortalLink.id)
    if not db.session.scalars(revoked).all() and link_id is not None:
        raise Kind.PORTAL_LINK.missing()
    db.session.commit()


def _find_open(condition: ColumnElement[bool]) -> PortalLink | None:
    return db.session.scalar(
        select(PortalLink)
        .join(Subscription)
        .where(condition, PortalLink.revoked_at.is_(None), PortalLink.expires_at > func.now())
        .where(Subscription.deleted_at.is_(None))
    )


def open_link_by_token(token: str) -> PortalLink | None:
    return _find_open(PortalLink.token_hash == _hash(token.strip()))


def open_link_by_id(link_id: int) -> PortalLink | None:
    return _find_open(PortalLink.id == link_id)
