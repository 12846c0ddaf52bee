"""What the database knows that one batch needs: the time, fresh ids, its types and its subscriptions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache, cached_property

import msgspec

from app.domain.event_types.codes import covers
from app.domain.event_types.registry import all_codes, describe_unregistered
from app.domain.events.incoming import Incoming, Rejection, TypeRules
from app.domain.events.models import Reason, Source
from app.domain.subscriptions.matching import is_too_old, passes_filter
from app.domain.subscriptions.snapshot import ALL_FRANCHISES
from app.foundation.database import as_rows, db
from app.foundation.prepared import run_prepared
from app.workflows.intake import queries


class Subscriber(msgspec.Struct, array_like=True):
    id: int
    version_id: int
    franchise_id: str | None
    store_id: str | None
    events: list[str]
    filter: str | None
    ordered: bool
    created_at: datetime


_decode_subscribers = msgspec.json.Decoder(list[Subscriber]).decode
_decode_rules = msgspec.json.Decoder(list[TypeRules]).decode


def _scopes(item: Incoming) -> set[tuple[str, str]]:
    """Each (franchise, store) under which a subscription takes this event. Empty text stands for null."""
    return {
        (franchise, store)
        for franchise in (item.franchise_id or "", ALL_FRANCHISES)
        for store in (item.store_id or "", "")
    }


class Context:
    def __init__(self, items: Sequence[Incoming]) -> None:
        scopes = {scope for item in items if item.target_subscription_id is None for scope in _scopes(item)}
        parameters = {
            "count": len(items),
            "codes": list({item.type.lower() for item in items}),
            "scopes": as_rows([{"franchise": franchise, "store": store} for franchise, store in scopes]),
            "targets": list({item.target_subscription_id for item in items} - {None}),
        }
        now, ids, rules, subscribers = run_prepared(db.session.connection(), queries.CONTEXT, parameters).one()
        self.now: datetime = now
        self.ids: list[int] = ids
        self._rules = {found.code.lower(): found for found in _decode_rules(rules or "[]")}
        self._by_id = {found.id: found for found in _decode_subscribers(subscribers or "[]")}
        self._by_scope: dict[tuple[str, str], list[Subscriber]] = defaultdict(list)
        for found in self._by_id.values():
            self._by_scope[found.franchise_id or "", found.store_id or ""].append(found)
        self._unregistered: dict[str, str] = {}

    @cached_property
    def _codes(self) -> Sequence[str]:
        return all_codes()

    def rules_for(self, item: Incoming) -> TypeRules:
        rules = self._rules.get(item.type.lower())
        if rules is None:
            if item.type not in self._unregistered:
                self._unregistered[item.type] = describe_unregistered(item.type, self._codes)
            raise Rejection(Reason.UNREGISTERED_TYPE, self._unregistered[item.type])
        if rules.is_system and item.source != Source.ALERT:
            raise Rejection(Reason.UNREGISTERED_TYPE, f"Only Hooklane itself can publish {rules.code}.")
        return rules

    def subscribers_of(self, item: Incoming, format: str) -> Iterator[Subscriber]:
        if item.target_subscription_id is not None:
            if target := self._by_id.get(item.target_subscription_id):
                yield target
            return
        document = None
        for scope in _scopes(item):
            for subscriber in self._by_scope.get(scope, ()):
                if not covers(subscriber.events, item.type) or is_too_old(item.produced_at, subscriber.created_at):
                    continue
                if subscriber.filter:
                    document = document or cache(item.envelope(format).document)
                    if not passes_filter(subscriber.filter, document).passes:
                        continue
                yield subscriber
