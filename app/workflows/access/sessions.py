"""Signing in to the console and out of it. Each way in gives the token of a new session."""

import hmac
from collections.abc import Collection
from datetime import timedelta
from typing import Annotated, NamedTuple

from pydantic import Field
from sqlalchemy import delete, func, select

from app.domain.access.audit import audit
from app.domain.access.authors import attribute_to
from app.domain.access.models import Session, User
from app.domain.access.passwords import hash_password, is_password
from app.domain.access.rights import Actor, Caller, Role
from app.domain.access.tokens import hash_token, new_token
from app.errors import Forbidden
from app.foundation.database import db
from app.foundation.fields import Storable, Trimmed, storable
from app.foundation.ids import Kind
from app.foundation.paging import Input
from app.foundation.settings import get_settings
from app.workflows.access.users import end_sessions, find_user, keep_another_admin, lock_users

SIGNED_IN_FOR = timedelta(hours=12)
SHORTEST_PASSWORD = 12


class NewPassword(Input):
    password: Annotated[str, Field(min_length=SHORTEST_PASSWORD, max_length=256, repr=False), Trimmed, Storable]


class Identity(NamedTuple):
    """What the provider says of someone."""

    subject: str
    email: str
    is_email_verified: bool
    name: str | None
    groups: Collection[str]


def _as_caller(user: User | None) -> Caller:
    return Caller.in_role(Actor.CONSOLE, user.role if user else Role.ADMIN, user.email if user else None)


def _start(user: User | None) -> str:
    token = new_token()
    if user is not None:
        user.last_sign_in_at = func.now()
        db.session.flush()
    user_id = user.id if user else None
    db.session.execute(delete(Session).where(Session.expires_at < func.now()))
    db.session.add(Session(token_hash=hash_token(token), user_id=user_id, expires_at=func.now() + SIGNED_IN_FOR))
    attribute_to(_as_caller(user))
    audit("user.signed_in", Kind.USER.show(user_id) if user_id else None)
    db.session.commit()
    return token


def sign_in_with_shared_password(password: str) -> str | None:
    shared = get_settings().console_password
    return _start(None) if shared and hmac.compare_digest(password.strip().encode(), shared.encode()) else None


def sign_in_with_password(email: str, password: str) -> str | None:
    user = find_user(storable(email))
    db.session.commit()
    is_known = is_password(password.strip(), user.password_hash if user else None)
    return _start(user) if user and user.is_active and is_known else None


def find_invited(token: str) -> User | None:
    is_open = (User.invite_hash == hash_token(token)) & (User.invite_expires_at > func.now()) & User.is_active
    return db.session.scalar(select(User).where(is_open))


def accept_invitation(token: str, fields: NewPassword) -> str | None:
    db.session.commit()
    password_hash = hash_password(fields.password)
    lock_users()
    user = find_invited(token)
    if user is None:
        return None
    user.password_hash, user.oidc_subject = password_hash, None
    user.invite_hash = user.invite_expires_at = None
    end_sessions(user)
    attribute_to(_as_caller(user))
    audit("user.chose_password", Kind.USER.show(user.id))
    return _start(user)


def _role_of(groups: Collection[str]) -> Role | None:
    settings = get_settings()
    by_rank = {
        Role.ADMIN: settings.oidc_admin_groups,
        Role.SUPPORT: settings.oidc_support_groups,
        Role.VIEWER: settings.oidc_viewer_groups,
    }
    return next((role for role, listed in by_rank.items() if not set(listed).isdisjoint(groups)), None)


def _refuse(identity: Identity, user: User | None, why: str) -> Forbidden:
    if user is not None:
        end_sessions(user)
    attribute_to(Caller(Actor.CONSOLE, name=identity.email))
    audit("user.refused", Kind.USER.show(user.id) if user else None)
    db.session.commit()
    return Forbidden(why)


def _adopt(identity: Identity, role: Role) -> User:
    """A new user, or the one of that email, for whom the provider decides from now on."""
    user = find_user(identity.email)
    if user is None:
        user = User(email=identity.email, role=role, is_active=True)
        db.session.add(user)
        return user
    issuer = identity.subject.partition(" ")[0]
    if not identity.is_email_verified or (user.oidc_subject or "").startswith(f"{issuer} "):
        raise _refuse(identity, None, f"Another user here has the email {identity.email}. Ask an admin.")
    if role != Role.ADMIN:
        keep_another_admin(user)
    return user


def sign_in_with_identity(identity: Identity) -> str:
    lock_users()
    user, role = db.session.scalar(select(User).filter_by(oidc_subject=identity.subject)), _role_of(identity.groups)
    if role is None:
        raise _refuse(identity, user, f"{identity.email} is in no group that may use Hooklane. Ask an admin.")
    user = user or _adopt(identity, role)
    if not user.is_active:
        raise _refuse(identity, user, f"{identity.email} has been deactivated here. Ask an admin.")
    if identity.is_email_verified and find_user(identity.email) is None:
        user.email = identity.email
    user.oidc_subject, user.role, user.name = identity.subject, role, identity.name or user.name
    user.password_hash = user.invite_hash = user.invite_expires_at = None
    return _start(user)


def caller_of_session(token: str) -> Caller | None:
    """Read for each request, so that a change to the user applies to the next."""
    found = select(Session.id, User).outerjoin(User, User.id == Session.user_id)
    is_open = (Session.token_hash == hash_token(token)) & (Session.expires_at > func.now())
    row = db.session.execute(found.where(is_open, User.is_active.is_not(False))).first()
    return _as_caller(row.User) if row else None


def sign_out(token: str) -> None:
    ended = delete(Session).where(Session.token_hash == hash_token(token)).returning(Session.user_id)
    for user_id in db.session.scalars(ended).all():
        audit("user.signed_out", Kind.USER.show(user_id) if user_id else None)
    db.session.commit()
