"""This process's cache of event types, and of subscriptions with their grants.

Nothing notifies the process of a change. Instead, the statement that stores events is given the cache's version, and
refuses a stale one.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cached_property, lru_cache, partial

import msgspec

from app.domain.event_types.registry import describe_unregistered
from app.domain.events.incoming import Incoming, Rejection, TypeRules
from app.domain.events.models import Reason, Source
from app.domain.grants.grant import ALL_FRANCHISES, Grant
from app.foundation.phrases import Phrase
from app.foundation.statements import as_array, as_rows, run_alone
from app.workflows.intake.statements import SQL

log = logging.getLogger(__name__)

_MAX_ENTRIES = 30_000

Scope = tuple[str, str]
"""A franchise and a store. An empty string stands for null."""


class Subscriber(msgspec.Struct, gc=False):
    id: int
    version_id: int
    franchise_id: str | None
    store_id: str | None
    events: list[str]
    allowed_events: list[str]
    withdrawn_events: list[str]
    filter: str | None
    ordered: bool
    created_at: datetime
    grant: Grant | None
    """The partner's grant, with only the franchises that have been looked up, and their stores."""

    def scopes(self) -> list[Scope]:
        """Return the scopes to cache the subscription under. A partner's "*" stands for each granted franchise."""
        if self.grant is not None and self.franchise_id == ALL_FRANCHISES:
            return [(franchise, "") for franchise in self.grant.franchise_ids]
        return [(self.franchise_id or "", self.store_id or "")]


_decode_subscriber = msgspec.json.Decoder(Subscriber).decode


def _read_subscribers(texts: Sequence[str]) -> Iterator[Subscriber]:
    for text in texts:
        try:
            yield _decode_subscriber(text)
        except msgspec.ValidationError as error:
            number = msgspec.json.decode(text)["id"]
            log.error("The subscription sub_%x matches nothing until its events are set again: %s", number, error)


class Catalog:
    """An entry is null or empty if the database has nothing for it, and absent if it has not been looked up."""

    def __init__(self) -> None:
        self.version: int | None = None
        self._rules: dict[str, TypeRules | None] = {}
        self._by_scope: dict[Scope, Sequence[Subscriber]] = {}
        self._by_id: dict[int, Subscriber] = {}
        self._targets: dict[int, Subscriber | None] = {}
        self._without_stores: set[str] = set()
        """The franchises that have no subscription for a single store, so their stores need not be looked up."""

    def __len__(self) -> int:
        return len(self._rules) + len(self._by_scope) + len(self._targets)

    def _scopes(self, item: Incoming) -> Iterator[Scope]:
        """Yield the scopes in which a subscription could match this event."""
        if item.target_subscription_id is None:
            for franchise in dict.fromkeys((item.franchise_id or "", ALL_FRANCHISES)):
                if item.store_id and franchise not in self._without_stores:
                    yield franchise, item.store_id
                yield franchise, ""

    def learn(self, items: Sequence[Incoming]) -> bool:
        """Read the entries that these events need and the cache lacks. Return False if the cache is stale."""
        codes = {item.type.lower() for item in items}.difference(self._rules)
        scopes = {scope for item in items for scope in self._scopes(item) if scope not in self._by_scope}
        targets = {item.target_subscription_id or 0 for item in items}.difference(self._targets, [0])
        if not codes and not scopes and not targets:
            return True
        wanted = as_rows([{"franchise": franchise, "store": store} for franchise, store in scopes])
        (found,) = run_alone(SQL["read_catalog"], codes=list(codes), scopes=wanted, targets=as_array(targets))
        if self.version not in (None, found.version):
            return False
        self.version = found.version
        rules = {row["code"].lower(): TypeRules(**row) for row in msgspec.json.decode(found.event_types or "[]")}
        by_scope: dict[Scope, list[Subscriber]] = {}
        for subscriber in _read_subscribers(found.subscriptions):
            kept = self._keep(subscriber)
            for scope in subscriber.scopes():
                by_scope.setdefault(scope, []).append(kept)
        self._rules |= {code: rules.get(code) for code in codes}
        self._by_scope |= {scope: by_scope.get(scope, ()) for scope in scopes}
        self._without_stores.update(found.without_stores)
        self._targets |= {target: self._by_id.get(target) for target in targets}
        return True

    def _keep(self, subscriber: Subscriber) -> Subscriber:
        """Keep one copy of each subscription, however many franchises it is found under."""
        kept = self._by_id.setdefault(subscriber.id, subscriber)
        if kept.grant is not None and subscriber.grant is not None:
            kept.grant.stores.update(subscriber.grant.stores)
            kept.grant.franchise_ids.update(subscriber.grant.franchise_ids)
        return kept

    @cached_property
    def _describe_unregistered(self) -> Callable[[str], Phrase]:
        codes = [row.code for row in run_alone(SQL["read_codes"])]
        return lru_cache(maxsize=100)(partial(describe_unregistered, codes=codes))

    def rules_for(self, item: Incoming) -> TypeRules:
        rules = self._rules[item.type.lower()]
        if rules is None:
            raise Rejection(Reason.UNREGISTERED_TYPE, self._describe_unregistered(item.type))
        if rules.is_system and item.source != Source.ALERT:
            raise Rejection(Reason.UNREGISTERED_TYPE, Phrase("system_type", code=rules.code))
        if not rules.is_active:
            raise Rejection(Reason.DISABLED_TYPE, Phrase("type_switched_off", type=rules.code))
        return rules

    def candidates(self, item: Incoming) -> list[Subscriber]:
        """Return the event's target, or else the subscriptions of its franchise and store. All are switched on."""
        if item.target_subscription_id is not None:
            target = self._targets.get(item.target_subscription_id)
            return [target] if target else []
        return [subscriber for scope in self._scopes(item) for subscriber in self._by_scope[scope]]


_kept = Catalog()


def catalog_for(items: Sequence[Incoming], *, afresh: bool = False) -> Catalog:
    global _kept
    catalog = _kept
    if afresh or catalog.version is None or len(catalog) > _MAX_ENTRIES or not catalog.learn(items):
        catalog = Catalog()
        catalog.learn(items)
        _kept = catalog
    return catalog
