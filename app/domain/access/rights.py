"""Roles, the rights that they give, and who is calling."""

from enum import StrEnum
from typing import NamedTuple, Self


class Actor(StrEnum):
    API = "api"
    CONSOLE = "console"
    PORTAL = "portal"
    """A partner or subscriber, whether it came by a portal link or by a key of the partner's API."""
    SYSTEM = "system"


class Role(StrEnum):
    VIEWER = "viewer"
    SUPPORT = "support"
    ADMIN = "admin"
    INTEGRATOR = "integrator"
    PUBLISHER = "publisher"


class Right(StrEnum):
    """Each value completes "may not …"."""

    NONE = "do what anyone may"
    READ = "read"
    READ_METRICS = "read metrics"
    READ_CONTENT = "read the content of events"
    OPERATE = "retry, end, replay, reprocess, test or acknowledge"
    MANAGE = "change partners, subscriptions or event types"
    READ_ADMINISTRATION = "read staff, keys, the audit, Kafka sources or erasures"
    ADMINISTER = "manage staff, keys or Kafka sources, or erase"
    PUBLISH = "publish"
    READ_OWN = "read a partner's own endpoints and deliveries"
    USE_PORTAL = "use the portal"


_VIEWING = frozenset((Right.READ, Right.READ_METRICS, Right.READ_ADMINISTRATION))
_SUPPORTING = _VIEWING | {Right.READ_CONTENT, Right.OPERATE}
RIGHTS = {
    Role.VIEWER: _VIEWING,
    Role.SUPPORT: _SUPPORTING,
    Role.ADMIN: _SUPPORTING | {Right.MANAGE, Right.ADMINISTER, Right.PUBLISH},
    Role.INTEGRATOR: frozenset((Right.READ, Right.READ_CONTENT, Right.OPERATE, Right.MANAGE, Right.PUBLISH)),
    Role.PUBLISHER: frozenset((Right.PUBLISH,)),
}


class Caller(NamedTuple):
    actor: Actor
    rights: frozenset[Right] = frozenset()
    name: str | None = None
    """A user's email, a key's name, the id of a link or a partner's key, or a command. Null for a shared secret."""
    has_hidden_fields: bool = False
    """Set for a partner that has, or has had, hidden fields. An error's quote of a reply could repeat one of them."""

    @classmethod
    def in_role(cls, actor: Actor, role: str, name: str | None = None) -> Self:
        return cls(actor, RIGHTS[Role(role)], name)

    @property
    def is_integrator(self) -> bool:
        """Whoever manages subscriptions without being an admin may relay a customer's URL, which is never trusted."""
        return Right.MANAGE in self.rights and Right.ADMINISTER not in self.rights

    def may(self, right: Right | None) -> bool:
        """`right` is None for a route that declares no right, and nobody may use such a route."""
        return right == Right.NONE or right in self.rights


HOOKLANE = Caller(Actor.SYSTEM)
"""Hooklane's own background work. It presents nothing, so it needs no right."""
