"""Changing `destination` and `batch`. A stored secret never follows a destination to another server."""

from typing import Any

import msgspec
from pydantic import ValidationError

from app.domain.subscriptions.credentials import MASK, Bound, Credentials
from app.domain.subscriptions.destination_inputs import BatchLimits
from app.domain.subscriptions.snapshot import BLANK, FIELDS, Snapshot
from app.errors import Forbidden, Invalid
from app.foundation.content import PrivateUrl
from app.foundation.fields import describe_errors
from app.foundation.phrases import Phrase
from app.wire.destinations import DESTINATIONS, WEBHOOK
from app.wire.destinations.base import Batching, Destination

_PLAIN_PROTOCOLS = ("standard", "hmac")
"""These protocols sign a body that they leave as it is. Any other one is the language of some HTTP service."""
_WEBHOOK_FIELDS = [name for name, setting in FIELDS.items() if setting.is_for_webhooks]
_WEBHOOK_ATTRIBUTES = (
    *("webhook_url", "operator_url", "operator_origin", "header_names", "partner_header_names"),
    *("success_statuses", "success_when", "auth", "auth_origin", "tls", "tls_origin", "certificates"),
)


def type_after(old: Snapshot, sent: dict[str, Any]) -> Destination:
    name = sent.get("destination", {}).get("type", old.destination.get("type"))
    if name not in DESTINATIONS:
        raise Invalid(Phrase("not_one_of", choices=", ".join(sorted(DESTINATIONS))), "destination.type")
    return DESTINATIONS[name]


def fit_to_type(
    old: Snapshot, credentials: Credentials, sent: dict[str, Any]
) -> tuple[Snapshot, Credentials, dict[str, Any]]:
    """Refuse a field that the destination's type has no use for, and drop what is stored of such fields."""
    kind = type_after(old, sent)
    if kind is WEBHOOK:
        if not sent.get("webhook_url", old.webhook_url):
            raise Invalid(Phrase("required"), "webhook_url")
        return old, credentials, sent
    for name in _WEBHOOK_FIELDS:
        if sent.get(name):
            raise Invalid(Phrase("only_for_webhooks", type=kind.name), name)
    if sent.get("protocol", BLANK.protocol) not in _PLAIN_PROTOCOLS:
        raise Invalid(Phrase("protocol_only_for_webhooks"), "protocol")
    sent = {name: value for name, value in sent.items() if name not in _WEBHOOK_FIELDS}
    if old.protocol not in _PLAIN_PROTOCOLS:
        sent.setdefault("protocol", BLANK.protocol)
    old = msgspec.structs.replace(old, **{name: getattr(BLANK, name) for name in _WEBHOOK_ATTRIBUTES})
    return old, msgspec.structs.replace(credentials, headers={}, auth=None, tls=None), sent


def revise_destination(
    snapshot: Snapshot, credentials: Credentials, sent: dict[str, Any]
) -> tuple[Snapshot, Credentials]:
    """Call this while `snapshot` and `credentials` still have the old destination."""
    kind, shown, secrets = type_after(snapshot, sent), snapshot.destination, credentials.destination
    if "destination" in sent:
        is_same_type = shown.get("type") == kind.name
        shown, secrets = _revise_options(kind, *((shown, secrets) if is_same_type else ({}, None)), sent["destination"])
    return (
        msgspec.structs.replace(snapshot, destination=shown, batch=_revise_batch(kind, snapshot, sent)),
        msgspec.structs.replace(credentials, destination=secrets),
    )


def _revise_options(
    kind: Destination, shown: dict[str, Any], secrets: Bound | None, given: dict[str, Any]
) -> tuple[dict[str, Any], Bound | None]:
    """A member that is left out or masked is kept, and a null one gets its default."""
    stored = secrets.values if secrets else {}
    for name in kind.secret_names:
        if given.get(name) == MASK and name not in stored:
            raise Invalid(Phrase("none_is_stored"), f"destination.{name}")
    changes = {name: value for name, value in given.items() if value != MASK}
    merged = {name: value for name, value in shown.items() if name not in kind.secret_names} | stored | changes
    try:
        model = kind.options.model_validate({n: v for n, v in merged.items() if v is not None and n != "type"})
    except ValidationError as error:
        name, message = describe_errors(error)[0]
        raise Invalid(message, f"destination.{name}" if name else "destination") from None
    options = model.model_dump(mode="json")
    origin = kind.origin(options)
    values = {name: options[name] for name in kind.secret_names if options[name]}
    if secrets and (kept := sorted(values.keys() - changes.keys())):
        if secrets.origin != origin:
            raise Invalid(Phrase("stored_for_other_origin", origin=secrets.origin), f"destination.{kept[0]}")
        if kind.exposes_secrets(shown, options):
            raise Invalid(Phrase("needed_without_encryption"), f"destination.{kept[0]}")
    masks = {name: MASK if name in values else None for name in kind.secret_names}
    return {"type": kind.name, **options, **masks}, Bound(values, origin, is_operators=True) if values else None


def _revise_batch(kind: Destination, snapshot: Snapshot, sent: dict[str, Any]) -> dict[str, Any] | None:
    if kind.batching is Batching.NEVER:
        if sent.get("batch"):
            raise Invalid(Phrase("type_has_no_batches", type=kind.name), "batch")
        return None
    if kind.batching is Batching.ALWAYS:
        return snapshot.batch or dict(BatchLimits())
    # The batches of a type that always has them say nothing of what a webhook's receiver can read.
    is_inherited = "batch" not in sent and snapshot.destination_type.batching is Batching.ALWAYS
    batch = None if is_inherited else snapshot.batch
    if batch and snapshot.protocol not in _PLAIN_PROTOCOLS:
        raise Invalid(Phrase("protocol_has_no_batches"), "batch")
    return batch


def check_partner_may_touch(snapshot: Snapshot) -> None:
    if not snapshot.destination_type.is_for_partners:
        raise Forbidden(Phrase("destination_is_operators", type=snapshot.destination_type.name))


def check_partners_type(old: Snapshot | None, sent: dict[str, Any]) -> None:
    """`old` is None for a new endpoint. A partner chooses among the types that are for partners, and only once."""
    if old is not None:
        check_partner_may_touch(old)
    kind = type_after(old or BLANK, sent)
    if old is not None and kind is not old.destination_type:
        raise Forbidden(Phrase("destination_type_is_fixed"), "destination")
    if not kind.is_for_partners:
        raise Forbidden(Phrase("destination_is_operators", type=kind.name), "destination")


def list_new_urls(old: Snapshot, new: Snapshot) -> dict[str, str]:
    """Return the destination's URLs that must pass the address guard before `new` is saved, by their field."""
    known = old.destination_type.urls(old.destination).values()
    urls = new.destination_type.urls(new.destination)
    return {f"destination.{name}": url for name, url in urls.items() if url not in known}


def list_private_urls(snapshot: Snapshot) -> dict[str, str]:
    """Return the destination's URLs whose path may hold a token. A URL that is part of the address holds none."""
    kind, members = snapshot.destination_type, snapshot.destination
    return {name: members[name] for name in kind.url_names if name not in kind.address_names and members.get(name)}


def seal_destination(snapshot: Snapshot) -> dict[str, Any]:
    return snapshot.destination | {name: PrivateUrl(url) for name, url in list_private_urls(snapshot).items()}


def labelled_options(snapshot: Snapshot, members: dict[str, Any]) -> list[tuple[str, Any]]:
    """Return the label and the value of each option that is set in `members`, a view's `destination`."""
    declared = snapshot.destination_type.options.model_fields
    shown = [(field.title or name, members.get(name)) for name, field in declared.items()]
    return [(label, value) for label, value in shown if value not in (None, "")]
