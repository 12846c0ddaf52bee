"""What of an event a partner may get. Intake, narrowing, resends, replays, explanations and pages all ask here."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from app.domain.event_types.codes import covers
from app.domain.events.models import Source
from app.domain.grants.grant import Grant
from app.domain.grants.hidden_fields import NOTHING_HIDDEN, HiddenFields, hidden_fields, is_json_object
from app.foundation.ids import Kind
from app.wire.protocols.envelope import Envelope


class Refusal(StrEnum):
    """Why a partner may not get an event. Each value is the name of the field of the grant that keeps it out."""

    FRANCHISE = "franchise_ids"
    STORE = "stores"
    EVENT_TYPE = "allowed_events"
    FILTER = "filter"
    NOT_AN_OBJECT = "hidden_fields"
    ABOUT_OTHERS = "partner_id"


class Share(NamedTuple):
    refusal: Refusal | None
    """Set if the partner may get nothing of the event."""
    hidden: HiddenFields
    """What must be removed from the event before the partner gets it."""


class Addressed(Protocol):
    """An event that is stored, or on its way in."""

    @property
    def type(self) -> str: ...
    @property
    def source(self) -> str: ...
    @property
    def franchise_id(self) -> str | None: ...
    @property
    def store_id(self) -> str | None: ...
    @property
    def target_subscription_id(self) -> int | None: ...


class Content(Protocol):
    """An event's content, which is read only if a limit depends on it."""

    def envelope(self) -> Envelope: ...
    def passes(self, expression: str) -> bool: ...


_WHOLE_EVENT = Share(None, NOTHING_HIDDEN)


def is_callback(event: Addressed) -> bool:
    return event.target_subscription_id is not None and event.source != Source.TEST


def share_of(grant: Grant | None, event: Addressed, content: Content, also_hidden: Sequence[str] = ()) -> Share:
    """Say what of this event the partner with this grant may get. A subscription without a partner has no grant.

    `also_hidden` holds the paths that an earlier send hid, for the partner's own resends and pages.
    """
    if grant is None:
        return _WHOLE_EVENT
    refusal = _find_refusal(grant, event, content)
    if grant.hidden_fields or also_hidden:
        return Share(refusal, hidden_fields([*grant.hidden_fields, *also_hidden]))
    return Share(refusal, NOTHING_HIDDEN) if refusal else _WHOLE_EVENT


def _is_about(partner_id: int | None, operational_event: Envelope) -> bool:
    """An operational event names a subscriber and may quote its errors, so no other partner may get the event."""
    if partner_id is None or not is_json_object(operational_event):
        return False
    return bool(operational_event.document()["data"].get("partner_id") == Kind.PARTNER.show(partner_id))


def _find_refusal(grant: Grant, event: Addressed, content: Content) -> Refusal | None:
    if is_callback(event):  # Its method is not an event type.
        return _find_unhideable(grant, content)
    if event.target_subscription_id is not None:  # A test event holds an example rather than a franchise's data.
        return None if covers(grant.allowed_events, event.type) else Refusal.EVENT_TYPE
    if not grant.has_franchise(event.franchise_id):
        return Refusal.FRANCHISE
    if grant.stores and not grant.has_store(event.franchise_id, event.store_id):
        return Refusal.STORE
    if not covers(grant.allowed_events, event.type):
        return Refusal.EVENT_TYPE
    if event.source == Source.ALERT and not _is_about(grant.partner_id, content.envelope()):
        return Refusal.ABOUT_OTHERS
    if grant.filter and not content.passes(grant.filter):
        return Refusal.FILTER
    return _find_unhideable(grant, content)


def _find_unhideable(grant: Grant, content: Content) -> Refusal | None:
    if grant.hidden_fields and grant.hides_data and not is_json_object(content.envelope()):
        return Refusal.NOT_AN_OBJECT
    return None
