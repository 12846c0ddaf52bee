"""The limits that apply to all of a partner's subscriptions."""

from typing import Any, Self

import msgspec

from app.domain.event_types.codes import covers
from app.domain.grants.hidden_fields import hidden_fields

ALL_FRANCHISES = "*"


class Grant(msgspec.Struct, gc=False):
    """The most that a partner's subscriptions may receive. Each limit is the partner's field of the same name."""

    franchise_ids: set[str]
    allowed_events: list[str]
    stores: dict[str, set[str]] = {}
    filter: str | None = None
    hidden_fields: list[str] = []
    is_suspended: bool = False
    partner_id: int | None = None
    """Whose grant this is. Without it, the grant allows no operational event."""

    @classmethod
    def of(cls, partner: Any, partner_id: int | None = None) -> Self:
        """Read the grant from a partner's row, or from the settings that one of its versions keeps."""
        grant = msgspec.convert(partner, cls, from_attributes=True)
        grant.partner_id = partner_id
        return grant

    def has_franchise(self, franchise_id: str | None) -> bool:
        return franchise_id in self.franchise_ids or ALL_FRANCHISES in self.franchise_ids

    def has_store(self, franchise_id: str | None, store_id: str | None) -> bool:
        """A franchise that `stores` does not name has all of its stores, and the events without a store."""
        return franchise_id not in self.stores or store_id in self.stores[franchise_id]

    @property
    def hides_data(self) -> bool:
        return bool(self.hidden_fields) and hidden_fields(self.hidden_fields).hides_data

    @property
    def depends_on_content(self) -> bool:
        """Whether an event's content must be read to know if the partner may get the event."""
        return self.filter is not None or self.hides_data

    def includes(self, other: "Grant") -> bool:
        """Whether this grant surely allows every event that `other` allows."""
        return (
            all(map(self.has_franchise, other.franchise_ids))
            and all(covers(self.allowed_events, entry) for entry in other.allowed_events)
            and all(name in other.stores and other.stores[name] <= stores for name, stores in self.stores.items())
            and self.filter in (None, other.filter)
            and (other.hides_data or not self.hides_data)
        )

    def has_any_of(self, franchise_id: str | None, store_id: str | None, events: list[str]) -> bool:
        """Whether a subscription with these settings can receive any event at all."""
        return self.has_any_of_scope(franchise_id, store_id) and bool(self.events_within(events))

    def has_any_of_scope(self, franchise_id: str | None, store_id: str | None) -> bool:
        """Whether some granted event fits a subscription with this franchise and store. Null takes every store."""
        if franchise_id == ALL_FRANCHISES and ALL_FRANCHISES not in self.franchise_ids:
            return any(self.has_any_of_scope(granted, store_id) for granted in self.franchise_ids)
        if not self.has_franchise(franchise_id):
            return False
        if franchise_id not in self.stores:
            return True
        return store_id in self.stores[franchise_id] if store_id else bool(self.stores[franchise_id])

    def events_within(self, entries: list[str]) -> list[str]:
        """Return codes and patterns for the event types that both the grant and `entries` cover."""
        granted = [entry for entry in entries if covers(self.allowed_events, entry)]
        asked_for = [entry for entry in self.allowed_events if covers(entries, entry)]
        return granted + [entry for entry in asked_for if not covers(granted, entry)]
