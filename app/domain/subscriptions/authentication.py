"""Changing `auth` and `tls`. A stored secret never follows a URL to another origin, so it must be sent again."""

import ssl
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from app.domain.access.rights import Actor
from app.domain.subscriptions.auth_inputs import BasicAuth, OAuth2Auth, Tls
from app.domain.subscriptions.credentials import MASK, Bound, Credentials
from app.domain.subscriptions.queries import SubscriptionView
from app.domain.subscriptions.snapshot import Snapshot
from app.errors import Invalid, phrase_of
from app.foundation.fields import storable
from app.foundation.phrases import Phrase
from app.wire.outbound.certificates import lead_with_owner, name_of, read_certificates
from app.wire.outbound.trust import OwnTls, load_own
from app.wire.outbound.urls import origin_of
from app.wire.protocols import PROTOCOLS

_SECRET_OF = {"basic": "password", "oauth2": "client_secret"}
_CERTIFICATES = ("client_certificate", "ca_certificate")
_CLOCK_SKEW = timedelta(minutes=5)


def revise_authentication(
    snapshot: Snapshot, credentials: Credentials, sent: dict[str, Any], actor: Actor
) -> tuple[Snapshot, Credentials]:
    """Call this after all other fields are revised, while `credentials` still has the old `auth` and `tls`."""
    auth, tls, certificates = credentials.auth, credentials.tls, snapshot.certificates
    origin, is_operator = origin_of(snapshot.webhook_url), actor != Actor.PORTAL
    if "auth" in sent:
        auth = _revise_auth(auth, sent["auth"], origin, is_operator) if sent["auth"] else None
    if "tls" in sent:
        is_given = sent["tls"] and sent["tls"].model_fields_set
        tls = _revise_tls(tls, sent["tls"], origin, is_operator) if is_given else None
        if tls is None or tls != credentials.tls:
            certificates = _describe_certificates(tls)
    if auth and auth.origin == origin:
        _check_header_is_free(snapshot, credentials, origin, "auth" if "auth" in sent else "headers")
    shown = msgspec.structs.replace(
        snapshot,
        auth=_show_auth(auth) if auth else None,
        auth_origin=auth.origin if auth else None,
        tls={name: value and MASK for name, value in tls.values.items()} if tls else None,
        tls_origin=tls.origin if tls else None,
        certificates=certificates,
    )
    return shown, msgspec.structs.replace(credentials, auth=auth, tls=tls)


def unsent_warnings(snapshot: Snapshot | SubscriptionView) -> list[Phrase]:
    """Warn of an `auth` or a `tls` that is no longer used because the URL has moved to another origin."""
    return [
        Phrase("set_for_other_origin", field=name, origin=origin)
        for name, origin in (("auth", snapshot.auth_origin), ("tls", snapshot.tls_origin))
        if origin and not _is_at(snapshot.webhook_url or "", origin)
    ]


def _is_at(url: str, origin: str) -> bool:
    try:
        return origin_of(url) == origin
    except ValueError:  # A damaged subscription is shown too.
        return False


def _show_auth(auth: Bound) -> dict[str, str | None]:
    is_key_in_username = auth.values.get("password") == ""
    return auth.values | {_SECRET_OF[auth.values["type"]]: MASK} | ({"username": MASK} if is_key_in_username else {})


def _check_header_is_free(snapshot: Snapshot, credentials: Credentials, origin: str, field: str) -> None:
    taken = [*credentials.headers_for(origin), *PROTOCOLS[snapshot.protocol].own_headers(snapshot.protocol_options)]
    if "authorization" in map(str.lower, taken):
        raise Invalid(Phrase("authorization_header_taken"), field)


def _revise_auth(old: Bound | None, given: BasicAuth | OAuth2Auth, origin: str, is_operator: bool) -> Bound:
    values, secret = given.model_dump(), _SECRET_OF[given.type]
    if values[secret] == MASK:
        if old is None or old.values["type"] != given.type:
            raise Invalid(Phrase("none_is_stored"), f"auth.{secret}")
        values |= {name: old.values[name] for name in (secret, "username") if values.get(name) == MASK}
        if values == old.values:
            return old
        _check_secret_may_stay(old, values, origin, is_operator)
    elif values.get("username") == MASK:
        raise Invalid(Phrase("needed_with_new_password"), "auth.username")
    elif not values[secret] and not values.get("username"):
        raise Invalid(Phrase("empty"), f"auth.{secret}")
    # Whoever chose the token URL decides whether it is exempt, until a partner takes its tokens elsewhere.
    if old and old.values.get("token_url") == values.get("token_url") and (is_operator or old.origin == origin):
        return Bound(values, origin, old.is_operators)
    return Bound(values, origin, is_operator)


def _check_secret_may_stay(old: Bound, values: dict[str, Any], origin: str, is_operator: bool) -> None:
    field = f"auth.{_SECRET_OF[values['type']]}"
    if old.origin != origin:
        raise Invalid(Phrase("stored_for_other_origin", origin=old.origin), field)
    if "token_url" in values and origin_of(values["token_url"]) != origin_of(old.values["token_url"]):
        raise Invalid(Phrase("stored_for_other_token_server"), field)
    if not is_operator:  # The stored secret may be the operator's, who also chose its scope and destination.
        raise Invalid(Phrase("needed_with_new_authentication"), field)


def _revise_tls(old: Bound | None, given: Tls, origin: str, is_operator: bool) -> Bound | None:
    stored: dict[str, Any] = old.values if old else dict.fromkeys(Tls.model_fields)
    values = {name: stored[name] if value == MASK else value for name, value in given}
    for name in sorted(given.model_fields_set):
        if getattr(given, name) == MASK and not stored[name]:
            raise Invalid(Phrase("nothing_to_keep"), f"tls.{name}")
    if not any(values.values()):
        return None
    _pair_certificate_and_key(values)
    kept = [name for name, value in given if value == MASK and stored[name]]
    if old and values == stored and (kept or old.origin == origin):
        return old
    if old and kept and old.origin != origin:
        raise Invalid(Phrase("stored_for_other_origin", origin=old.origin), f"tls.{kept[0]}")
    if not origin.startswith("https:"):
        raise Invalid(Phrase("certificates_need_https"), "tls")
    for name in _CERTIFICATES:
        if values[name] and values[name] != stored[name]:
            _check_dates(name, values[name])
    try:
        load_own(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), OwnTls(0, **values))
    except ssl.SSLError as error:
        raise Invalid(Phrase("certificates_unusable", reason=error.reason), "tls") from None
    has_operators_key = bool(old and old.is_operators and "client_key" in kept)
    return Bound(values, origin, is_operator or has_operators_key)


def _pair_certificate_and_key(values: dict[str, Any]) -> None:
    chain, key = values["client_certificate"], values["client_key"]
    if chain and not key:
        raise Invalid(Phrase("needed_with_certificate"), "tls.client_key")
    if key and not chain:
        raise Invalid(Phrase("needed_with_key"), "tls.client_certificate")
    if chain:
        try:
            values["client_certificate"] = lead_with_owner(chain, key)
        except ValueError as error:
            raise Invalid(phrase_of(error), "tls.client_key") from None


def _check_dates(name: str, pem: str) -> None:
    """Check the validity period. In a bundle of CAs, one valid certificate is enough."""
    now, certificates = datetime.now(UTC), read_certificates(pem)
    needed = certificates[:1] if name == "client_certificate" else certificates
    if any(each.not_valid_before_utc - _CLOCK_SKEW <= now < each.not_valid_after_utc for each in needed):
        return
    if needed[0].not_valid_after_utc <= now:
        raise Invalid(
            Phrase("certificate_expired", at=f"{needed[0].not_valid_after_utc:%Y-%m-%d %H:%M}"), f"tls.{name}"
        )
    raise Invalid(
        Phrase("certificate_not_yet_valid", at=f"{needed[0].not_valid_before_utc:%Y-%m-%d %H:%M}"), f"tls.{name}"
    )


def _describe_certificates(tls: Bound | None) -> list[dict[str, str]]:
    """Describe the certificate that expires next in each chain or bundle."""
    now, described = datetime.now(UTC), []
    for name in _CERTIFICATES:
        if tls and tls.values[name]:
            certificates = sorted(read_certificates(tls.values[name]), key=lambda each: each.not_valid_after_utc)
            first = next((each for each in certificates if each.not_valid_after_utc > now), certificates[-1])
            expires_at = f"{first.not_valid_after_utc:%Y-%m-%dT%H:%M:%SZ}"
            described.append({"field": name, "subject": storable(name_of(first)), "expires_at": expires_at})
    return described
