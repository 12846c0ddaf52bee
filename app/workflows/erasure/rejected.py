"""Whether an erasure by ordering key, by filter or of a whole franchise covers a rejected event."""

import json
from dataclasses import replace
from typing import Any

from app.domain.erasures.models import Erasure
from app.domain.events.incoming import Incoming
from app.foundation import expressions
from app.wire.protocols.envelope import Format
from app.workflows.erasure.holdings import Holdings

IMPERSONAL_FIELDS = ("type", "timestamp", "franchise_id", "store_id")
"""A filter that looks only at these fields of the envelope names nobody."""
_FIELDS_BESIDE_DATA = (*IMPERSONAL_FIELDS, "id", "ordering_key")


def _passes(condition: str, item: Incoming, payloads: list[Any]) -> bool:
    envelope = replace(item, data=b"null").envelope(Format.JSON).document()

    def passes_with(data: Any) -> bool:
        try:
            return expressions.holds(condition, envelope | {"data": data})
        except expressions.ExpressionError:
            return False

    if expressions.reads_only(condition, _FIELDS_BESIDE_DATA):
        return passes_with(None)
    if passes_with({}):
        # A condition such as `data.country != 'DE'` is true of any object that is not the event's data.
        return bool(payloads) and all(map(passes_with, payloads))
    return any(map(passes_with, payloads))


def _names_the_person(condition: str, holdings: Holdings, franchise_id: str | None) -> bool:
    """Return whether the values that the filter looks for stand anywhere in the rejected event."""
    ids = {text for item in holdings.readings for text in (item.type, item.franchise_id, item.store_id)}
    ids |= {franchise_id, *holdings.ordering_keys()}
    return expressions.finds_its_values(
        condition, lambda value: value in ids or holdings.mentions(value), IMPERSONAL_FIELDS
    )


def _passes_by_a_value(condition: str, item: Incoming, payloads: list[Any]) -> bool:
    """Return whether the filter passes by finding a value, and not by a type, a range or a negation alone."""
    text = json.dumps([item.type, item.franchise_id, item.store_id, item.ordering_key, payloads], default=str)
    return _passes(condition, item, payloads) and expressions.finds_its_values(
        condition, lambda value: json.dumps(value)[1:-1] in text, IMPERSONAL_FIELDS
    )


def covers(erasure: Erasure, holdings: Holdings) -> bool:
    franchise_id, franchises = erasure.franchise_id, holdings.franchise_ids()
    if franchise_id and franchises and franchise_id not in franchises:
        return False
    if key := erasure.ordering_key:
        return key in holdings.ordering_keys() or (not holdings.is_understood and holdings.mentions(key))
    condition = erasure.filter
    if condition is None:  # The whole franchise is erased. An event of no known franchise may be another's.
        return franchise_id in franchises
    if not holdings.is_understood and _names_the_person(condition, holdings, franchise_id):
        return True
    # An event of no known franchise may belong to any, so within one franchise it must name the person.
    passes = _passes_by_a_value if franchise_id and not franchises else _passes
    readings = [replace(item, franchise_id=item.franchise_id or franchise_id) for item in holdings.readings]
    return any(passes(condition, item, holdings.payloads) for item in readings)
