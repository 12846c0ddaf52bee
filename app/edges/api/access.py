"""The routes for staff, API keys and the audit."""

from flask import Blueprint, Response, request

from app.domain.access.audit import AuditQuery, AuditView, list_audit
from app.domain.access.rights import Right
from app.edges.api.routing import reply_once, route
from app.edges.rights import needs
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery
from app.foundation.settings import get_settings
from app.workflows.access import keys, users

blueprint = Blueprint("access", __name__, url_prefix="/internal")


def _base_url() -> str:
    return get_settings().public_url or request.root_url


@route(blueprint, "POST /users", users.InvitedUser, 201)
@needs(Right.ADMINISTER)
def create_user(body: users.NewUser) -> Response:
    """Invite someone to the console. The invitation's URL is shown this once."""
    return reply_once(users.create_user(body, _base_url()), 201)


@route(blueprint, "GET /users", Page[users.UserView])
@needs(Right.READ_ADMINISTRATION)
def list_users(query: PageQuery) -> Page[users.UserView]:
    """List the console's users, those of single sign-on too."""
    return users.list_users(query)


@route(blueprint, "GET /users/<id>", users.UserView)
@needs(Right.READ_ADMINISTRATION)
def read_user(id: str) -> users.UserView:
    """Read a user."""
    return users.show_user(users.get_user(Kind.USER.require(id)))


@route(blueprint, "PATCH /users/<id>", users.UserView)
@needs(Right.ADMINISTER)
def change_user(id: str, body: users.UserChange) -> users.UserView:
    """Change the fields that are sent. They apply to the user's next request."""
    return users.show_user(users.change_user(Kind.USER.require(id), body))


@route(blueprint, "POST /users/<id>/invite", users.InvitedUser)
@needs(Right.ADMINISTER)
def invite_user_again(id: str) -> Response:
    """Make a new invitation, at which the user chooses a new password."""
    return reply_once(users.invite_again(Kind.USER.require(id), _base_url()))


@route(blueprint, "DELETE /users/<id>", None, 204)
@needs(Right.ADMINISTER)
def delete_user(id: str) -> None:
    """Delete a user. The audit keeps their email."""
    users.delete_user(Kind.USER.require(id))


@route(blueprint, "POST /api-keys", keys.CreatedApiKey, 201)
@needs(Right.ADMINISTER)
def create_api_key(body: keys.NewApiKey) -> Response:
    """Make a key for a service. It is shown this once."""
    return reply_once(keys.create_key(body), 201)


@route(blueprint, "GET /api-keys", Page[keys.ApiKeyView])
@needs(Right.READ_ADMINISTRATION)
def list_api_keys(query: PageQuery) -> Page[keys.ApiKeyView]:
    """List API keys."""
    return keys.list_keys(query)


@route(blueprint, "GET /api-keys/<id>", keys.ApiKeyView)
@needs(Right.READ_ADMINISTRATION)
def read_api_key(id: str) -> keys.ApiKeyView:
    """Read what is known of a key."""
    return keys.show_key(keys.get_key(Kind.API_KEY.require(id)))


@route(blueprint, "PATCH /api-keys/<id>", keys.ApiKeyView)
@needs(Right.ADMINISTER)
def change_api_key(id: str, body: keys.ApiKeyChange) -> keys.ApiKeyView:
    """Change the fields that are sent. Every web server follows within 5 seconds."""
    return keys.show_key(keys.change_key(Kind.API_KEY.require(id), body))


@route(blueprint, "DELETE /api-keys/<id>", None, 204)
@needs(Right.ADMINISTER)
def revoke_api_key(id: str) -> None:
    """Revoke a key. Every web server follows within 5 seconds."""
    keys.revoke_key(Kind.API_KEY.require(id))


@route(blueprint, "GET /audit", Page[AuditView])
@needs(Right.READ_ADMINISTRATION)
def list_audit_entries(query: AuditQuery) -> Page[AuditView]:
    """List who did what."""
    return list_audit(query)
