"""The credentials that are not sent once a subscription's URL has moved to another origin."""

from collections.abc import Collection

from app.domain.subscriptions.revision import Revision
from app.domain.subscriptions.snapshot import Snapshot
from app.errors import FieldFault, Invalid
from app.foundation.phrases import Phrase
from app.wire.outbound.urls import origin_of

_SECRET_FIELDS = {"basic": "auth.password", "oauth2": "auth.client_secret"}


def unsent_headers(revision: Revision) -> list[str]:
    snapshot = revision.snapshot
    try:
        sent = revision.credentials.headers_for(origin_of(snapshot.webhook_url))
    except ValueError:  # The subscription is damaged, or is not a webhook.
        return []
    return [name for name in snapshot.header_names if name not in sent]


def unsent_header_warnings(revision: Revision) -> list[Phrase]:
    names = unsent_headers(revision)
    return [Phrase("headers_not_sent", names=", ".join(names))] if names else []


def ask_for_credentials(old: Snapshot, new: Revision, header_names: Collection[str]) -> None:
    """Raise Invalid, naming each credential that a move to another origin would leave behind.

    `header_names` are the headers that the user is able to give again.
    """
    snapshot = new.snapshot
    if not (old.webhook_url and snapshot.webhook_url):
        return
    origin, faults = origin_of(snapshot.webhook_url), []
    if origin == origin_of(old.webhook_url):
        return
    if names := [name for name in unsent_headers(new) if name in header_names]:
        faults.append(FieldFault("headers", Phrase("headers_needed_again", names=", ".join(names), origin=origin)))
    if snapshot.auth and snapshot.auth_origin != origin:
        faults.append(
            FieldFault(_SECRET_FIELDS[str(snapshot.auth["type"])], Phrase("auth_needed_again", origin=origin))
        )
    if snapshot.tls and snapshot.tls_origin != origin:
        member = next(name for name, value in snapshot.tls.items() if value)
        faults.append(FieldFault(f"tls.{member}", Phrase("tls_needed_again", origin=origin)))
    if faults:
        raise Invalid(faults[0].phrase, faults[0].field, faults)
