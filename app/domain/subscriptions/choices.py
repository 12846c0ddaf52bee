"""The fields, events and franchises that a portal user may choose."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from app.domain.event_types.codes import covers, subscribes_to
from app.domain.event_types.registry import all_event_types, resolve_entries
from app.domain.grants.grant import ALL_FRANCHISES, Grant
from app.domain.subscriptions.declaration import Editor
from app.domain.subscriptions.matching import find_type_ban
from app.domain.subscriptions.snapshot import Snapshot, editable_by
from app.domain.subscriptions.warnings import looks_like_a_list
from app.errors import Forbidden, Invalid
from app.foundation.phrases import Phrase

SUBSCRIBER_FIELDS = frozenset(editable_by(Editor.SUBSCRIBER))
PARTNER_FIELDS = frozenset(editable_by(Editor.PARTNER))


def may_choose(entry: str, snapshot: Snapshot, grant: Grant | None) -> bool:
    return covers(snapshot.allowed_events, entry) and (grant is None or covers(grant.allowed_events, entry))


def may_receive(code: str, snapshot: Snapshot, grant: Grant | None) -> bool:
    """The operator may have set `events` beyond what the portal could choose."""
    return covers([*snapshot.allowed_events, *snapshot.events], code) and not find_type_ban(code, snapshot, grant)


def _taking_a_type(entries: Iterable[str]) -> list[str]:
    """Return those of the codes and patterns that take a type which is switched on."""
    types = [found for found in all_event_types() if found.is_active]
    return [
        entry
        for entry in dict.fromkeys(entries)
        if any(subscribes_to([entry], found.code, is_opt_in=found.is_opt_in) for found in types)
    ]


def offered_entries(entries: Iterable[str], snapshot: Snapshot, grant: Grant | None) -> list[str]:
    return _taking_a_type(entry for entry in entries if may_choose(entry, snapshot, grant))


def warn_of_ids(ids: Iterable[str | None]) -> Iterator[Phrase]:
    """Yield a warning for each id of a franchise or a store that was probably meant as a pattern or a list."""
    for text in ids:
        if not text or text == ALL_FRANCHISES:
            continue
        if "*" in text:
            yield Phrase("star_is_no_wildcard", id=text)
        elif re.search(r"\s", text):
            yield Phrase("space_makes_no_list", id=text)


def warn_of_choices(old: Snapshot, new: Snapshot) -> list[Phrase]:
    """Warn of new choices that would bring no events. Each is within the grant, so this tells of no type outside it."""
    added = [entry for entry in new.events if entry not in old.events]
    useful = _taking_a_type(added)
    warnings = [Phrase("entry_takes_nothing", entry=entry) for entry in added if entry not in useful]
    return [*warn_of_ids({new.franchise_id} - {old.franchise_id}), *warnings]


def check_fields(sent: dict[str, Any], permitted: frozenset[str]) -> None:
    if refused := sorted(sent.keys() - permitted):
        raise Forbidden(Phrase("operator_only_field"), refused[0])


def check_choices(old: Snapshot, sent: dict[str, Any], grant: Grant | None) -> None:
    for entry in resolve_entries(sent["events"], "events") if "events" in sent else ():
        if entry not in old.events and not may_choose(entry, old, grant):
            raise Forbidden(Phrase("event_not_allowed", entry=entry), "events")
    if sent.get("franchise_id") != old.franchise_id and looks_like_a_list(sent.get("franchise_id")):
        raise Invalid(Phrase("endpoint_of_several_franchises"), "franchise_id")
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
