"""The masks that an export has in place of secrets. In a file that is applied, a mask keeps what is stored."""

from contextlib import suppress
from typing import Any

from app.domain.subscriptions.credentials import MASK
from app.domain.subscriptions.snapshot import Snapshot
from app.errors import Invalid
from app.foundation.phrases import Phrase
from app.wire.destinations import DESTINATIONS
from app.wire.outbound.urls import locate, normalize_url, split_login
from app.workflows.configuration.steps import Entry

_MASKED_PATH = f"/{MASK}"
_URL_NAMES = sorted({name for kind in DESTINATIONS.values() for name in kind.url_names})


def _masked(members: Any) -> list[str]:
    return [name for name, value in members.items() if value == MASK] if isinstance(members, dict) else []


def drop_unbacked_masks(values: Entry, stored: Snapshot) -> list[str]:
    """Remove from `values` each masked secret that has no stored value, and return the names of those fields."""
    dropped = []
    if _masked(values.get("auth")) and stored.auth is None:
        del values["auth"]
        dropped.append("auth")
    for field, kept in (("headers", stored.header_names), ("tls", _masked(stored.tls))):
        unbacked = [name for name in _masked(values.get(field)) if name.lower() not in map(str.lower, kept)]
        for name in unbacked:
            del values[field][name]
            dropped.append(f"{field}.{name}")
        if unbacked and not values[field]:  # An empty mapping would remove every stored member.
            del values[field]
    return dropped


def _mask_url(url: str) -> str:
    try:
        origin, target = locate(url)
    except ValueError:  # A damaged subscription is exported too.
        return url and MASK
    return url if target == "/" else f"{origin.scheme}://{origin.host_header()}{_MASKED_PATH}"


def _urls_in(destination: Any) -> list[str]:
    """Return the names of the members that hold a URL. A file may leave out the type, or have any value here."""
    return [name for name in _URL_NAMES if isinstance(destination, dict) and destination.get(name)]


def mask_urls(shown: Entry) -> Entry:
    """Return a subscription's fields with each URL's path and query masked, since these often hold a token."""
    auth = shown["auth"]
    if auth and "token_url" in auth:
        auth = auth | {"token_url": _mask_url(auth["token_url"])}
    destination = shown["destination"]
    destination = destination | {name: _mask_url(destination[name]) for name in _urls_in(destination)}
    webhook_url = shown["webhook_url"] and _mask_url(shown["webhook_url"])
    return shown | {"webhook_url": webhook_url, "auth": auth, "destination": destination}


def _unmask_url(url: Any, stored: str | None, field: str) -> Any:
    if not isinstance(url, str) or MASK not in url or url == stored:
        return url
    with suppress(ValueError):
        bare_url, login = split_login(url)
        if (
            stored
            and _mask_url(stored) == _mask_url(normalize_url(bare_url))
            and bare_url.strip().endswith(_MASKED_PATH)
        ):
            # A login before the host stays, because it sets `auth`.
            return url.strip().removesuffix(_MASKED_PATH) + locate(stored)[1] if login else stored
    raise Invalid(Phrase("url_is_masked"), field)


def unmask_urls(values: Entry, stored: Snapshot) -> None:
    """Replace each masked URL in `values` by the stored one. A stored path never follows a URL to another origin."""
    if "webhook_url" in values:
        values["webhook_url"] = _unmask_url(values["webhook_url"], stored.webhook_url, "webhook_url")
    if isinstance(auth := values.get("auth"), dict) and "token_url" in auth:
        auth["token_url"] = _unmask_url(auth["token_url"], (stored.auth or {}).get("token_url"), "auth.token_url")
    for name in _urls_in(values.get("destination")):
        members = values["destination"]
        members[name] = _unmask_url(members[name], stored.destination.get(name), f"destination.{name}")
