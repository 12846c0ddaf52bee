"""The fields, events and franchises that a portal user may choose."""

from collections.abc import Iterable
from typing import Any

from app.domain.event_types.codes import covers, subscribes_to
from app.domain.event_types.registry import all_event_types, resolve_entries
from app.domain.grants.grant import ALL_FRANCHISES, Grant
from app.domain.subscriptions.declaration import Editor
from app.domain.subscriptions.matching import find_type_ban
from app.domain.subscriptions.snapshot import Snapshot, editable_by
from app.errors import Forbidden
from app.foundation.phrases import Phrase

SUBSCRIBER_FIELDS = frozenset(editable_by(Editor.SUBSCRIBER))
PARTNER_FIELDS = frozenset(editable_by(Editor.PARTNER))


def may_choose(entry: str, snapshot: Snapshot, grant: Grant | None) -> bool:
    return covers(snapshot.allowed_events, entry) and (grant is None or covers(grant.allowed_events, entry))


def may_receive(code: str, snapshot: Snapshot, grant: Grant | None) -> bool:
    """The operator may have set `events` beyond what the portal could choose."""
    return covers([*snapshot.allowed_events, *snapshot.events], code) and not find_type_ban(code, snapshot, grant)


def offered_entries(entries: Iterable[str], snapshot: Snapshot, grant: Grant | None) -> list[str]:
    """Return those of the codes and patterns that may be chosen, and that take a type which is switched on."""
    types = [found for found in all_event_types() if found.is_active]
    return [
        entry
        for entry in dict.fromkeys(entries)
        if may_choose(entry, snapshot, grant)
        and any(subscribes_to([entry], found.code, is_opt_in=found.is_opt_in) for found in types)
    ]


def check_fields(sent: dict[str, Any], permitted: frozenset[str]) -> None:
    if refused := sorted(sent.keys() - permitted):
        raise Forbidden(Phrase("operator_only_field"), refused[0])


def check_choices(old: Snapshot, sent: dict[str, Any], grant: Grant | None) -> None:
    for entry in resolve_entries(sent["events"], "events") if "events" in sent else ():
        if entry not in old.events and not may_choose(entry, old, grant):
            raise Forbidden(Phrase("event_not_allowed", entry=entry), "events")
    is_new_franchise = "franchise_id" in sent and sent["franchise_id"] != ALL_FRANCHISES
    if is_new_franchise and not (grant and grant.has_franchise(sent["franchise_id"])):
        raise Forbidden(Phrase("franchise_not_allowed"), "franchise_id")
    _check_headers(old, sent)


def _check_headers(old: Snapshot, sent: dict[str, Any]) -> None:
    named = {name.lower() for name in sent.get("headers") or ()}
    removes_all = "headers" in sent and not named
    for name in old.operator_header_names:
        if removes_all or name.lower() in named:
            raise Forbidden(Phrase("header_set_by_operator", name=name), "headers")


def is_widened(old: Snapshot, new: Snapshot) -> bool:
    has_franchise = old.franchise_id in (ALL_FRANCHISES, new.franchise_id)
    return not has_franchise or not all(covers(old.events, entry) for entry in new.events)
