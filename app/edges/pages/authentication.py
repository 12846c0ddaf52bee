"""The text of the form part in `pages/authentication.html`, and what the workflows take from it."""

from typing import Any

from app.domain.subscriptions.auth_inputs import BasicAuth, OAuth2Auth, Tls
from app.domain.subscriptions.credentials import MASK
from app.domain.subscriptions.snapshot import Snapshot
from app.edges.pages.forms import Form

_AUTH_FIELDS = {"basic": list(BasicAuth.model_fields), "oauth2": list(OAuth2Auth.model_fields)}
_SECRETS = ("password", "client_secret")


def authentication_values(snapshot: Snapshot) -> dict[str, object]:
    """Return the initial values of the form's authentication fields."""
    auth, tls = {"client_auth": "basic"} | (snapshot.auth or {}), snapshot.tls or {}
    names = [name for names in _AUTH_FIELDS.values() for name in names]
    values: dict[str, object] = {f"auth.{name}": None if name in _SECRETS else auth.get(name) for name in names}
    return values | {f"tls.{name}": tls.get(name) for name in Tls.model_fields}


def read_authentication(form: Form) -> dict[str, Any]:
    """Return `auth` and `tls`, each only if the user changed it."""
    changed = form.changed()
    fields: dict[str, Any] = {}
    names = _AUTH_FIELDS.get(form["auth.type"], ["type"])
    if any(f"auth.{name}" in changed for name in names):
        fields["auth"] = _read_auth(form, names) if form["auth.type"] else None
    if tls := {name: changed[f"tls.{name}"] for name in Tls.model_fields if f"tls.{name}" in changed}:
        fields["tls"] = tls
    return fields


def _read_auth(form: Form, names: list[str]) -> dict[str, str]:
    auth = {name: form[f"auth.{name}"] for name in names}
    has_stored_secret = form.shown.get("auth.type") == auth["type"]
    is_replacing_key = form.shown.get("auth.username") == MASK and auth.get("username", MASK) != MASK
    if has_stored_secret and not is_replacing_key:
        auth |= {name: MASK for name in _SECRETS if auth.get(name) == ""}
    return auth
