"""Making the copy of a view that one caller may see."""

from datetime import date, datetime
from enum import Enum, auto
from functools import cached_property
from typing import Any

from flask import request
from flask_babel import get_locale
from pydantic import BaseModel

from app.domain.access.rights import Actor, Caller, Right
from app.domain.deliveries.models import Attempt, Delivery
from app.domain.deliveries.queries import show_delivery
from app.domain.events.incoming import Incoming
from app.domain.events.models import Event, OutboxEntry, RejectedEvent
from app.domain.events.queries import show_event_detail, show_rejected_event
from app.domain.partners.queries import PartnerView
from app.domain.subscriptions.queries import SubscriptionView
from app.edges.presenting.times import local_time
from app.foundation.content import Content, PrivateUrl
from app.foundation.labels import Vocabulary
from app.foundation.languages import ENGLISH
from app.foundation.phrases import Phrase, Wording, in_utc
from app.foundation.settings import get_settings
from app.wire.protocols.envelope import Envelope
from app.workflows.access.readings import note_content_opened

_PLAIN_TYPES = frozenset((str, int, float, bool, type(None), datetime, date))


class Medium(Enum):
    API = auto()
    PAGE = auto()
    """A page shows local times, and has buttons in place of hints about the API's routes."""


def current_language() -> str:
    """Return the language of the page that is being made."""
    locale = get_locale()
    return locale.language if locale else ENGLISH


def current_vocabulary() -> Vocabulary:
    """Return the operator's words for the page that is being made."""
    return get_settings().vocabulary(for_partner=request.blueprint == "portal")


def present(value: Any, caller: Caller, medium: Medium) -> Any:
    """`value` as the caller may see it. If that includes content, the audit entry is committed first."""
    presenter = _Presenter(caller, medium)
    shown = presenter.show(value)
    if presenter.opened_ids:
        note_content_opened(caller, presenter.opened_ids)
    return shown


class _Presenter:
    def __init__(self, caller: Caller, medium: Medium) -> None:
        self._caller, self._medium = caller, medium
        self._is_partner = caller.actor == Actor.PORTAL
        self._may_read_content = caller.may(Right.READ_CONTENT)
        self.opened_ids: set[str | None] = set()

    @cached_property
    def _wording(self) -> Wording:
        """This is made on first use, because a publisher's receipt has no phrase and must stay cheap."""
        variants = ("partner",) if self._is_partner else ()
        shows_quotes = self._may_read_content and not self._caller.has_hidden_fields
        if self._medium == Medium.PAGE:
            return Wording(shows_quotes, (*variants, "page"), local_time, current_language(), current_vocabulary())
        # The API's fields are named after franchises and stores, so its sentences keep those words.
        product = get_settings().portal_name if self._is_partner else None
        return Wording(shows_quotes, variants, in_utc, vocabulary=Vocabulary(product=product))

    def show(self, value: Any) -> Any:
        """Whatever holds nothing to reveal or to word is returned as it is, and not copied."""
        if type(value) in _PLAIN_TYPES:
            return value
        match value:
            case Content():
                return self.show(self._open(value))
            case Phrase():
                return self._wording.say(value)
            case PrivateUrl():
                return value.in_full() if self._may_read_content else value.without_path()
            case SubscriptionView() | PartnerView() if self._is_partner and value.metadata:
                return self.show(value.model_copy(update={"metadata": {}}))
            case BaseModel():
                changes = self._changes(vars(value))
                return value.model_copy(update=changes) if changes else value
            case dict():
                changes = self._changes(value)
                return {**value, **changes} if changes else value
            case list() | tuple():
                return self._show_sequence(value)
        return self._show_row(value)

    def _open(self, content: Content[Any]) -> Any:
        if not self._may_read_content:
            return content.blank
        if self._is_partner:
            return content.read_for_partner() if content.read_for_partner else content.blank
        if content.is_audited:
            self.opened_ids.add(content.about)
        return content.read()

    def _changes(self, members: dict[Any, Any]) -> dict[Any, Any]:
        return {
            name: shown
            for name, member in members.items()
            if type(member) not in _PLAIN_TYPES and (shown := self.show(member)) is not member
        }

    def _show_sequence(self, items: list[Any] | tuple[Any, ...]) -> Any:
        shown = [self.show(item) for item in items]
        if all(new is old for new, old in zip(shown, items, strict=True)):
            return items
        return items._make(shown) if hasattr(items, "_make") else shown  # A named tuple keeps its names.

    def _show_row(self, value: Any) -> Any:
        """A row would give its content to whoever asked, so its view goes out in its place."""
        match value:
            case Event():
                return self.show(show_event_detail(value))
            case RejectedEvent():
                return self.show(show_rejected_event(value))
            case Delivery():
                return self.show(show_delivery(value))
            case Attempt() | OutboxEntry() | Envelope() | Incoming():
                raise TypeError(f"{type(value).__name__} holds content that is not sealed. Present a view of it.")
        return value
