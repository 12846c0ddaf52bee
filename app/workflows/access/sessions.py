"""Signing in to the console and out of it. Each way of signing in returns the token of a new session."""

import hmac
from datetime import timedelta
from typing import Annotated

from pydantic import Field
from sqlalchemy import delete, func, select

from app.domain.access.audit import audit
from app.domain.access.authors import attribute_to
from app.domain.access.models import Session, User
from app.domain.access.passwords import hash_password, is_password
from app.domain.access.rights import Actor, Caller, Role
from app.domain.access.tokens import hash_token, new_token
from app.foundation.database import db
from app.foundation.fields import Storable, Trimmed, storable
from app.foundation.ids import Kind
from app.foundation.paging import Input
from app.foundation.settings import get_settings
from app.workflows.access.users import end_sessions, find_user, lock_users

SIGNED_IN_FOR = timedelta(hours=12)
MIN_PASSWORD_LENGTH = 12


class NewPassword(Input):
    password: Annotated[str, Field(min_length=MIN_PASSWORD_LENGTH, max_length=256, repr=False), Trimmed, Storable]


def _as_caller(user: User | None) -> Caller:
    return Caller.in_role(Actor.CONSOLE, user.role if user else Role.ADMIN, user.email if user else None)


def start_session(user: User | None) -> str:
    """Commit a new session, and return its token. The user is None for the shared password."""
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
    return start_session(None) if shared and hmac.compare_digest(password.strip().encode(), shared.encode()) else None


def sign_in_with_password(email: str, password: str) -> str | None:
    user = find_user(storable(email))
    db.session.commit()
    is_known = is_password(password.strip(), user.password_hash if user else None)
    return start_session(user) if user and user.is_active and is_known else None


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
    return start_session(user)


def caller_of_session(token: str) -> Caller | None:
    """The user is read for each request, so that a deactivation or a new role applies at once."""
    found = select(Session.id, User).outerjoin(User, User.id == Session.user_id)
    is_open = (Session.token_hash == hash_token(token)) & (Session.expires_at > func.now())
    row = db.session.execute(found.where(is_open, User.is_active.is_not(False))).first()
    return _as_caller(row.User) if row else None


def sign_out(token: str) -> None:
    ended = delete(Session).where(Session.token_hash == hash_token(token)).returning(Session.user_id)
    for user_id in db.session.scalars(ended).all():
        audit("user.signed_out", Kind.USER.show(user_id) if user_id else None)
    db.session.commit()
