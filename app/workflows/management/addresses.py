"""Checking the addresses that the operator gives a subscription against the address guard."""

from typing import Any

from app.domain.subscriptions.auth_inputs import OAuth2Auth
from app.domain.subscriptions.destinations import list_new_urls, revise_destination
from app.domain.subscriptions.integrators import check_integrators_type
from app.domain.subscriptions.revision import Revision, check_address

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


def check_addresses(old: Revision, sent: dict[str, Any], *, is_integrator: bool) -> None:
    """This resolves host names, so it must run before any lock is taken."""
    if is_integrator:
        check_integrators_type(old.snapshot, sent)
    urls = _list_urls(old, sent)
    if is_integrator and old.snapshot.webhook_url and "webhook_url" not in urls and old.snapshot.is_exempt:
        # Like a partner's, an integrator's credentials never go to a private address that an admin chose.
        urls |= {name: old.snapshot.webhook_url for name in _CREDENTIALS if sent.get(name)}
    for name, url in urls.items():
        check_address(url, name, exempt=not is_integrator)
