"""Checking the addresses that a subscription is given. This resolves host names, so no lock may be held meanwhile."""

from typing import Any

from app.domain.subscriptions.auth_inputs import OAuth2Auth
from app.domain.subscriptions.credentials import MASK
from app.domain.subscriptions.destinations import list_new_urls, revise_destination
from app.domain.subscriptions.integrators import check_integrators_type
from app.domain.subscriptions.revision import Revision, check_address, is_public
from app.domain.subscriptions.snapshot import Snapshot
from app.errors import Forbidden
from app.foundation.phrases import Phrase
from app.wire.outbound.urls import origin_of

_CREDENTIALS = ("headers", "auth", "tls")


def _list_urls(old: Revision, sent: dict[str, Any]) -> dict[str, str]:
    """Return the URLs that are not stored yet, by their field."""
    urls = {}
    if sent.get("webhook_url") not in (None, old.snapshot.webhook_url):
        urls["webhook_url"] = sent["webhook_url"]
    if "destination" in sent:
        new, _ = revise_destination(old.snapshot, old.credentials, {"destination": sent["destination"]})
        urls |= list_new_urls(old.snapshot, new)
    auth = sent.get("auth")
    if isinstance(auth, OAuth2Auth) and auth.token_url != (old.snapshot.auth or {}).get("token_url"):
        urls["auth.token_url"] = auth.token_url
    return urls


def _list_request_fields(old: Revision, sent: dict[str, Any]) -> list[str]:
    """Return the fields that would put the caller's own text into a request's path, query or headers."""
    names = [name for name in _CREDENTIALS if sent.get(name)]
    if sent.get("protocol", old.snapshot.protocol) != old.snapshot.protocol:
        names.append("protocol")
    is_moved = sent.get("webhook_url") not in (None, old.snapshot.webhook_url)
    stored = {} if is_moved else old.snapshot.protocol_options | old.credentials.keys
    if any(value not in (MASK, stored.get(name)) for name, value in sent.get("protocol_options", {}).items()):
        names.append("protocol_options")
    return names


def _check_untrusted(old: Revision, sent: dict[str, Any], urls: dict[str, str]) -> None:
    """Only an admin decides what is sent to a private address, even if an admin chose that address."""
    admins_url = old.snapshot.operator_url
    if admins_url and (sent.get("webhook_url") or old.snapshot.webhook_url) == admins_url:
        urls = urls | dict.fromkeys(_list_request_fields(old, sent), admins_url)
    for name, url in urls.items():
        check_address(url, name, exempt=False)


def is_other_internal_path(snapshot: Snapshot, url: str) -> bool:
    """Whether `url` is on the origin that an admin chose, is not public, and is not the URL that the admin chose."""
    is_new = url not in (snapshot.webhook_url, snapshot.operator_url)
    return is_new and origin_of(url) == snapshot.operator_origin and not is_public(url)


def check_admins_credentials_stay(old: Revision, url: str, field: str) -> None:
    """Refuse an integrator's URL that would take an admin's credentials to another path of an internal server."""
    origin, credentials = old.snapshot.operator_origin, old.credentials
    has_headers = not credentials.headers_for(origin).keys().isdisjoint(old.snapshot.operator_header_names)
    has_login = any(
        each and each.is_operators and each.origin == origin for each in (credentials.auth, credentials.tls)
    )
    if (has_headers or has_login) and is_other_internal_path(old.snapshot, url):
        raise Forbidden(Phrase("credentials_are_admins", origin=origin), field)


def check_addresses(old: Revision, sent: dict[str, Any], *, is_integrator: bool) -> None:
    """Check the addresses that an admin or an integrator gives."""
    if not is_integrator:
        for name, url in _list_urls(old, sent).items():
            check_address(url, name, exempt=True)
        return
    check_integrators_type(old.snapshot, sent)
    urls = _list_urls(old, sent)
    _check_untrusted(old, sent, urls)
    if "webhook_url" in urls:
        check_admins_credentials_stay(old, urls["webhook_url"], "webhook_url")


def check_partners_addresses(old: Revision, sent: dict[str, Any]) -> None:
    """A partner may always go back to the URL that an admin chose."""
    urls = _list_urls(old, sent)
    if urls.get("webhook_url") == old.snapshot.operator_url:
        del urls["webhook_url"]
    _check_untrusted(old, sent, urls)
