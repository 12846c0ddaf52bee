"""Inviting, changing and deleting the console's users."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.exc import IntegrityError

from app.domain.access.audit import Changes, audit, compare_fields
from app.domain.access.models import Session, User
from app.domain.access.rights import Role
from app.domain.access.tokens import hash_token, new_token
from app.domain.subscriptions.values import Email
from app.errors import Conflict
from app.foundation.database import db, wait_for_lock
from app.foundation.fields import AnyCase, BlankIsNone, Name
from app.foundation.ids import Kind
from app.foundation.paging import Input, Page, PageQuery, read_page
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings

INVITATION_PATH = "/console/invitation"
INVITED_FOR = timedelta(days=7)

UserRole = Annotated[Literal["viewer", "support", "admin"], AnyCase]


class _OptionalFields(Input):
    name: Annotated[Name | None, BlankIsNone] = None
    is_active: bool = True


class NewUser(_OptionalFields):
    email: Annotated[Email, AnyCase]
    role: UserRole


class UserChange(_OptionalFields):
    email: Annotated[Email, AnyCase] = Field(default_factory=str)
    role: UserRole = "viewer"


class UserView(BaseModel):
    id: str
    email: str
    name: str | None
    role: Role
    is_active: bool
    signs_in_with: Literal["password", "sso"] | None = Field(description="Null until they take up their invitation.")
    invite_expires_at: datetime | None
    last_sign_in_at: datetime | None
    created_at: datetime


class InvitedUser(UserView):
    invite_url: str = Field(description="Where they choose a password. Shown this once.")


def show_user(row: User) -> UserView:
    derived = {
        "id": Kind.USER.show(row.id),
        "signs_in_with": "sso" if row.oidc_subject else "password" if row.password_hash else None,
    }
    return UserView(**{name: getattr(row, name) for name in UserView.model_fields if name not in derived}, **derived)


def get_user(user_id: int) -> User:
    row = db.session.get(User, user_id, populate_existing=True)
    if row is None:
        raise Kind.USER.missing()
    return row


def find_user(email: str) -> User | None:
    return db.session.scalar(select(User).where(func.lower(User.email) == func.lower(email.strip())))


def list_users(query: PageQuery) -> Page[UserView]:
    return read_page(select(User), query, (User.created_at, User.id), show_user)


def has_users() -> bool:
    return db.session.scalar(select(User.id).limit(1)) is not None


def lock_users() -> None:
    """Without this lock, two admins could each remove the other."""
    wait_for_lock("webhook_users")


def keep_another_admin(leaving: User) -> None:
    """Refuse to remove the last admin who can sign in. Call this after `lock_users`, and before the change."""
    if leaving.role != Role.ADMIN or not leaving.is_active or get_settings().console_password:
        return
    can_sign_in: ColumnElement[bool] = User.password_hash.is_not(None)
    settings = get_settings()
    if settings.oidc_issuer:
        has_groups = any((settings.oidc_admin_groups, settings.oidc_support_groups, settings.oidc_viewer_groups))
        can_sign_in |= User.oidc_subject.is_not(None) & (~User.is_admitted_by_group | has_groups)
    others = select(User.id).where(User.id != leaving.id, User.role == Role.ADMIN, User.is_active, can_sign_in)
    if db.session.scalar(others.limit(1)) is None:
        raise Conflict(Phrase("last_admin", email=leaving.email))


def end_sessions(row: User) -> None:
    db.session.execute(delete(Session).where(Session.user_id == row.id))


def find_changes(before: UserView, row: User) -> Changes:
    return compare_fields(before, show_user(row), ("email", "name", "role", "is_active", "signs_in_with"))


def _commit(row: User, action: str, changes: Changes) -> None:
    try:
        db.session.flush()
    except IntegrityError:
        db.session.rollback()
        raise Conflict(Phrase("email_taken"), "email") from None
    audit(f"user.{action}", Kind.USER.show(row.id), changes)
    db.session.commit()


def _invite(row: User, action: str, changes: Changes, base_url: str) -> InvitedUser:
    token = new_token()
    row.invite_hash, row.invite_expires_at = hash_token(token), func.now() + INVITED_FOR
    db.session.add(row)
    _commit(row, action, changes)
    return InvitedUser(**dict(show_user(row)), invite_url=f"{base_url.rstrip('/')}{INVITATION_PATH}?token={token}")


def create_user(fields: NewUser, base_url: str) -> InvitedUser:
    return _invite(User(**fields.model_dump()), "created", compare_fields(None, fields, ["role"]), base_url)


def invite_again(user_id: int, base_url: str) -> InvitedUser:
    """Invite a user who lost their password. The old password works until the new one is chosen."""
    row = get_user(user_id)
    if row.oidc_subject and get_settings().oidc_issuer:
        raise Conflict(Phrase("user_has_no_password"))
    if not row.is_active:
        raise Conflict(Phrase("user_deactivated", email=row.email))
    return _invite(row, "invited", {}, base_url)


def change_user(user_id: int, fields: UserChange) -> User:
    lock_users()
    row, changes = get_user(user_id), fields.model_dump(exclude_unset=True)
    if changes.get("role", Role.ADMIN) != Role.ADMIN or not fields.is_active:
        keep_another_admin(row)
    if not fields.is_active:
        end_sessions(row)
    before = show_user(row)
    for name, value in changes.items():
        setattr(row, name, value)
    if changes.keys() & {"role", "is_active"}:
        row.is_admitted_by_group = False
    _commit(row, "changed", find_changes(before, row))
    return row


def delete_user(user_id: int) -> None:
    lock_users()
    row = get_user(user_id)
    keep_another_admin(row)
    audit("user.deleted", Kind.USER.show(row.id))
    db.session.delete(row)
    db.session.commit()
