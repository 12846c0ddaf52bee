"""Recognizing a partner's key, and finding what it opens."""

from flask import Blueprint, g, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from app.domain.access.rights import Actor, Caller, Right
from app.domain.subscriptions.models import Subscription
from app.edges.partner_limits import limit_request
from app.edges.rights import act_as, right_needed
from app.errors import Forbidden
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.workflows.access.partner_keys import KeyHolder, find_key_holder
from app.workflows.management.owned import get_own_subscription
from app.workflows.management.portal_links import Owner

_PREFIX = "partner-api"

blueprint = Blueprint("partner_api", __name__, url_prefix=f"/{_PREFIX}")


def recognize_key() -> KeyHolder:
    holder = find_key_holder((request.authorization and request.authorization.token) or "")
    if holder is None:
        raise Unauthorized(
            "Send your key as `Authorization: Bearer hlp_…`. If you did, the key has expired or was revoked.",
            www_authenticate=WWWAuthenticate("bearer"),
        )
    return holder


def check_key() -> None:
    """Guard every path under the prefix. The app runs this before it reads a body or gives the request a slot."""
    if request.path.lstrip("/").partition("/")[0] != _PREFIX:
        return
    act_as(Caller(Actor.PORTAL))
    right = right_needed(request.endpoint, request.method)
    if right == Right.NONE:
        return
    holder = recognize_key()
    act_as(holder.caller)
    g.owner = holder.owner
    limit_request(str(holder.caller.name), holder.account_id)
    if request.endpoint is not None and not holder.caller.may(right):
        raise Forbidden(Phrase("key_is_read_only"))


def current_owner() -> Owner:
    """Return the partner or the subscription that the request's key belongs to."""
    owner: Owner = g.owner
    return owner


def own_endpoint(id: str) -> Subscription:
    """Return the subscription with this public id. Raises NotFound unless the request's key opens it."""
    return get_own_subscription(current_owner(), Kind.SUBSCRIPTION.require(id))
