"""Deciding which user an OpenID Connect identity signs in as, and with which role.

If any groups are listed in the settings, the provider's groups decide who may sign in. Otherwise only invited users
may, and each has the role that an admin gave them here. A role that a group gave is not valid without the groups.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from textwrap import shorten
from typing import NamedTuple

from sqlalchemy import select

from app.domain.access.audit import audit
from app.domain.access.authors import attribute_to
from app.domain.access.models import User
from app.domain.access.rights import Actor, Caller, Role
from app.errors import Forbidden
from app.foundation.database import db
from app.foundation.fields import fold_uuid
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.workflows.access.sessions import find_invited, start_session
from app.workflows.access.users import end_sessions, find_changes, find_user, keep_another_admin, lock_users, show_user

_MAX_GROUPS_LENGTH = 500


class Identity(NamedTuple):
    """What the provider says of a person."""

    subject: str
    email: str
    is_email_verified: bool
    name: str | None
    groups: Sequence[str]
    has_too_many_groups: bool
    """The provider left the groups out because the token would be too large."""


def _groups_by_role() -> dict[Role, list[str]]:
    """The highest role comes first."""
    settings = get_settings()
    return {
        Role.ADMIN: settings.oidc_admin_groups,
        Role.SUPPORT: settings.oidc_support_groups,
        Role.VIEWER: settings.oidc_viewer_groups,
    }


def are_roles_from_groups() -> bool:
    return any(_groups_by_role().values())


def _refuse(identity: Identity, user: User | None, why: Phrase) -> Forbidden:
    if user is not None:
        end_sessions(user)
    attribute_to(Caller(Actor.CONSOLE, name=identity.email))
    audit("user.refused", Kind.USER.show(user.id) if user else None)
    db.session.commit()
    return Forbidden(why)


def _explain_no_role(identity: Identity) -> Phrase:
    if identity.has_too_many_groups:
        return Phrase("sso_too_many_groups", email=identity.email)
    if not identity.groups:
        return Phrase("sso_no_groups", email=identity.email, claim=get_settings().oidc_groups_claim)
    return Phrase("sso_no_role", email=identity.email, groups=shorten(", ".join(identity.groups), _MAX_GROUPS_LENGTH))


def _role_from_groups(identity: Identity, user: User | None) -> Role:
    # Keycloak sends paths, so /platform is the group platform. The subgroup /sales/platform is another group.
    names = {fold_uuid(name) for group in identity.groups for name in (group, group.removeprefix("/"))}
    for role, listed in _groups_by_role().items():
        if not names.isdisjoint(map(fold_uuid, listed)):
            return role
    if user is not None:
        user.is_admitted_by_group = True
    raise _refuse(identity, user, _explain_no_role(identity))


def _find_by_invitation(identity: Identity, invitation: str, linked: User | None) -> User:
    """The invitation's token proves who the person is, so their email at the provider does not matter."""
    user = find_invited(invitation)
    if user is None:
        raise _refuse(identity, None, Phrase("sso_invitation_closed"))
    if linked not in (None, user):
        raise _refuse(identity, None, Phrase("sso_linked_to_another", email=identity.email))
    return user


def _find_by_email(identity: Identity) -> User | None:
    """Return the user who has this email. Some providers let people choose any email, so it must be verified."""
    user = find_user(identity.email)
    if user is None:
        return None
    issuer = identity.subject.partition(" ")[0]
    if (user.oidc_subject or "").startswith(f"{issuer} "):
        raise _refuse(identity, None, Phrase("sso_email_taken", email=identity.email))
    if not identity.is_email_verified:
        raise _refuse(identity, None, Phrase("sso_email_unverified", email=identity.email))
    return user


def _is_invited(user: User) -> bool:
    has_open_invitation = user.invite_expires_at is not None and user.invite_expires_at > datetime.now(UTC)
    return bool(has_open_invitation or user.password_hash or user.oidc_subject)


def _link(user: User, identity: Identity, role: Role | None) -> None:
    db.session.flush()
    before = show_user(user)
    if identity.is_email_verified and find_user(identity.email) is None:
        user.email = identity.email
    user.oidc_subject, user.role, user.name = identity.subject, role or user.role, identity.name or user.name
    user.is_admitted_by_group = role is not None
    user.password_hash = user.invite_hash = user.invite_expires_at = None
    db.session.flush()
    if changes := find_changes(before, user):
        attribute_to(Caller(Actor.CONSOLE, name=user.email))
        audit("user.changed", Kind.USER.show(user.id), changes)


def sign_in_with_identity(identity: Identity, invitation: str | None) -> str:
    """Return the token of a new session. From now on, the user signs in only through the provider."""
    lock_users()
    linked = db.session.scalar(select(User).filter_by(oidc_subject=identity.subject))
    role = _role_from_groups(identity, linked) if are_roles_from_groups() else None
    user = _find_by_invitation(identity, invitation, linked) if invitation else linked or _find_by_email(identity)
    if user is None and role is not None:
        user = User(email=identity.email, role=role, is_active=True)
        db.session.add(user)
    elif user is None or (role is None and not _is_invited(user)):
        raise _refuse(identity, None, Phrase("sso_not_invited", email=identity.email))
    elif role is None and user.oidc_subject and user.is_admitted_by_group and not invitation:
        raise _refuse(identity, user, Phrase("sso_groups_unlisted", email=identity.email))
    if not user.is_active:
        raise _refuse(identity, user, Phrase("sso_deactivated", email=identity.email))
    if linked is None and role not in (None, Role.ADMIN):
        keep_another_admin(user)
    if invitation:
        end_sessions(user)
    _link(user, identity, role)
    return start_session(user)
