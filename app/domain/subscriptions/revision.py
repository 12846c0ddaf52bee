"""Applying what a user sent to a subscription's settings, with the checks between fields."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
from pydantic import ValidationError

from app.domain.access.rights import Actor
from app.domain.event_types.codes import covers
from app.domain.event_types.registry import resolve_entries
from app.domain.events.expressions import check_expressions
from app.domain.subscriptions.authentication import revise_authentication
from app.domain.subscriptions.chats import chat_digest, check_chat, prepare_chat
from app.domain.subscriptions.credentials import MASK, Credentials, Header
from app.domain.subscriptions.destinations import fit_to_type, revise_destination
from app.domain.subscriptions.integrators import check_integrators_type
from app.domain.subscriptions.snapshot import FIELDS, Snapshot
from app.domain.subscriptions.values import MAX_HEADERS
from app.errors import Invalid, phrase_of
from app.foundation.fields import describe_errors
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.wire.destinations import WEBHOOK
from app.wire.destinations.idempotency import IDEMPOTENCY_HEADER
from app.wire.outbound.guard import BlockedAddress, Guard, is_surely_public
from app.wire.outbound.urls import locate, origin_of
from app.wire.protocols import PROTOCOLS


@dataclass
class Revision:
    snapshot: Snapshot
    credentials: Credentials
    generated_keys: dict[str, str] = field(default_factory=dict, repr=False)


def check_address(url: str, name: str, *, exempt: bool) -> None:
    settings = get_settings()
    guard = Guard(settings.webhook_allowed_networks, settings.portal_allowed_networks)
    if settings.webhook_https_only and locate(url)[0].scheme != "https":
        raise Invalid(Phrase("must_be_https"), name)
    try:
        guard.check_early(locate(url)[0].host, exempt=exempt)
    except BlockedAddress as error:
        raise Invalid(
            Phrase("address_not_listed" if exempt else "address_refused", cause=phrase_of(error)), name
        ) from None


def is_public(url: str) -> bool:
    return is_surely_public(locate(url)[0].host)


def revise(
    old: Snapshot, credentials: Credentials, sent: dict[str, Any], actor: Actor, *, is_integrator: bool = False
) -> Revision:
    """`sent` holds the fields that the user sent, each already valid by itself, and from the portal allowed.

    An integrator sets the operator's fields, but its URLs and credentials are trusted only as far as a partner's.
    """
    trusted_as = Actor.PORTAL if is_integrator else actor
    if is_integrator:
        check_integrators_type(old, sent)
    if old.partner_id is not None and sent.get("partner_id", old.partner_id) != old.partner_id:
        raise Invalid(Phrase("set_already"), "partner_id")
    check_expressions(sent, stored=old)
    old, credentials, sent = fit_to_type(old, credentials, sent)
    sent = prepare_chat(old, sent, actor)
    values = {name: value for name, value in sent.items() if not FIELDS[name].is_secret}
    values |= _revise_events(old, sent, actor)
    if sent.get("is_active", old.is_active) != old.is_active:
        values["disabled_reason"] = values["disabled_reason_quote"] = None
    headers = credentials.headers
    is_moved = sent.get("webhook_url", old.webhook_url) != old.webhook_url
    if is_moved and is_integrator:
        values["operator_url"] = ""
    elif is_moved and actor != Actor.PORTAL:
        origin = values["operator_origin"] = origin_of(sent["webhook_url"])
        values["operator_url"] = sent["webhook_url"]
        headers = headers | {
            name: Header(headers[name].value, origin) for name in headers.keys() - old.partner_header_names
        }
    if "headers" in sent:
        headers = _revise_headers(headers, sent["headers"], origin_of(sent.get("webhook_url", old.webhook_url)))

    protocol = PROTOCOLS.get(sent.get("protocol", old.protocol))
    if protocol is None:
        raise Invalid(Phrase("stored_protocol_unknown", choices=", ".join(sorted(PROTOCOLS))), "protocol")
    stored = old.protocol_options | credentials.keys
    keeps_options = old.protocol == protocol.name or old.protocol not in PROTOCOLS
    kept = {name: stored[name] for name in protocol.options.model_fields if name in stored and keeps_options}
    given = kept | {name: value for name, value in sent.get("protocol_options", {}).items() if value != MASK}
    given = {name: value for name, value in given.items() if value is not None}
    try:
        options = protocol.options.model_validate(given).model_dump()
    except ValidationError as error:
        name, message = describe_errors(error)[0]
        raise Invalid(message, f"protocol_options.{name}" if name else "protocol_options") from None
    keys = {name: options.pop(name) for name in protocol.key_names if options[name] is not None}
    for name in protocol.own_headers(options):
        if name.lower() in map(str.lower, headers):
            raise Invalid(Phrase("header_carries_signature", name=name), "headers")

    values |= {"protocol_options": options, "header_names": list(headers)}
    values["partner_header_names"] = _name_partners_headers(old, headers, sent, actor)
    generated = {name: key for name, key in keys.items() if name not in given}
    credentials = msgspec.structs.replace(credentials, keys=keys, headers=headers)
    snapshot, credentials = revise_destination(msgspec.structs.replace(old, **values), credentials, sent)
    if snapshot.destination_type is WEBHOOK:
        snapshot, credentials = revise_authentication(snapshot, credentials, sent, trusted_as)
    if snapshot.ordered and sent.keys() & {"ordered", "destination"}:
        snapshot.destination_type.check_keeps_order(snapshot.destination)
    check_chat(snapshot, keys)
    return Revision(msgspec.structs.replace(snapshot, chat_digest=chat_digest(snapshot, keys)), credentials, generated)


def _revise_events(old: Snapshot, sent: dict[str, Any], actor: Actor) -> dict[str, Any]:
    events = resolve_entries(sent["events"], "events") if "events" in sent else old.events
    if actor == Actor.PORTAL:
        return {"events": events}
    if sent.get("allowed_events"):
        allowed = resolve_entries(sent["allowed_events"], "allowed_events")
    elif old.has_own_allowed_events and "allowed_events" not in sent:
        allowed = old.allowed_events
    else:
        allowed = events if sent.keys() & {"events", "allowed_events"} else old.allowed_events
        # For a partner's subscription, the grant is then the only cap.
        allowed = ["*"] if sent.get("partner_id") or old.partner_id else allowed
        return {"events": events, "allowed_events": allowed, "has_own_allowed_events": False, "withdrawn_events": []}
    added = set(events) - set(old.events)  # What the operator adds by name is no longer withdrawn.
    once_allowed = dict.fromkeys([*old.withdrawn_events, *old.allowed_events])
    withdrawn = [entry for entry in once_allowed if not covers(allowed, entry) and entry not in added]
    return {"events": events, "allowed_events": allowed, "has_own_allowed_events": True, "withdrawn_events": withdrawn}


def _name_partners_headers(old: Snapshot, headers: dict[str, Header], sent: dict[str, Any], actor: Actor) -> list[str]:
    """A header belongs to whoever last gave its value."""
    given = {name for name, value in (sent.get("headers") or {}).items() if value != MASK}
    return [name for name in headers if (actor == Actor.PORTAL if name in given else name in old.partner_header_names)]


def _revise_headers(old: dict[str, Header], sent: dict[str, str | None] | None, origin: str) -> dict[str, Header]:
    """A header that is left out or masked is kept, and a null one is removed. Sending none removes all."""
    headers = dict(old) if sent else {}
    for name, value in (sent or {}).items():
        known = next((other for other in headers if other.lower() == name.lower()), None)
        if value == MASK:
            if known is None:
                raise Invalid(Phrase("header_not_stored", name=name), "headers")
            continue
        if known:
            del headers[known]
        elif value is not None and name.lower() == IDEMPOTENCY_HEADER:
            # One value would make every event look like a repeat. A header that an earlier release stored may stay.
            raise Invalid(Phrase("reserved_header", name=name), "headers")
        if value is not None:
            headers[name] = Header(value, origin)
    if len(headers) > MAX_HEADERS:
        raise Invalid(Phrase("too_many_headers_in_all", limit=MAX_HEADERS), "headers")
    return headers
