"""Checking a whole file against the installation, and finding what would change. Nothing is written."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from difflib import get_close_matches
from typing import Any

from pydantic import TypeAdapter, ValidationError

from app.domain.event_types.registry import assuming_codes
from app.domain.subscriptions.revision import check_address
from app.errors import Invalid, Problem
from app.foundation.database import db
from app.foundation.fields import ProducerId, describe_errors
from app.foundation.phrases import Phrase
from app.wire.outbound.urls import origin_of
from app.workflows.configuration.documents import read_document
from app.workflows.configuration.event_types import EventTypes
from app.workflows.configuration.partners import Partners
from app.workflows.configuration.sources import Sources
from app.workflows.configuration.steps import Entry, Section, Step
from app.workflows.configuration.subscriptions import Subscriptions

Progress = Callable[[str, int, int], None]
"""The callback takes the activity, the number of entries done, and the total."""
Plan = dict[str, Step]
"""A plan holds the steps in the order of saving, each under a label such as `subscription acme-live`."""

_LISTS = [section.name for section in (EventTypes, Sources, Partners, Subscriptions)]
_IGNORED_PREFIX = "x-"
_LOOKUPS_AT_ONCE = 8
_read_key = TypeAdapter(ProducerId).validate_python


class FaultyFile(Invalid):
    def __init__(self, faults: list[str]) -> None:
        super().__init__(Phrase("faulty_file", first=faults[0]))
        self.faults = faults


def read_sections(*, exports_urls: bool = False) -> tuple[EventTypes, Sources, Partners, Subscriptions]:
    """Read all sections in one snapshot. A section's entries may refer to those of the sections before it."""
    db.session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
    event_types, sources, partners = EventTypes(), Sources(), Partners()
    sections = event_types, sources, partners, Subscriptions(partners, exports_urls=exports_urls)
    db.session.close()
    return sections


def _name_field(field: str | None, entry: Any) -> str | None:
    """The API's `events.0` becomes `events, item 1`, since entries are counted from 1 too."""
    name, _, index = (field or "").partition(".")
    is_item = index.isdecimal() and isinstance(entry, dict) and not isinstance(entry.get(name), dict)
    return f"{name}, item {int(index) + 1}" if is_item else field


def describe_problem(label: str, problem: Problem, entry: Any = None) -> list[str]:
    faults = ((label, _name_field(field, entry), phrase.in_full()) for field, phrase in problem.field_faults)
    return [": ".join(filter(None, fault)) for fault in faults]


def check_list_name(name: str) -> None:
    if name not in _LISTS:
        nearest = get_close_matches(name[:60].lower(), _LISTS, n=1) or _LISTS
        raise Invalid(Phrase("unknown_list", name=name[:60], choices=" or ".join(nearest)))


def _read_lists(content: bytes) -> dict[str, list[Any]]:
    document = read_document(content)
    if not isinstance(document, dict) or not document:
        raise Invalid(Phrase("file_without_lists", choices=", ".join(_LISTS)))
    lists = {name: value for name, value in document.items() if not name.startswith(_IGNORED_PREFIX)}
    for name, entries in lists.items():
        check_list_name(name)
        if entries is not None and not isinstance(entries, list):
            raise Invalid(Phrase("not_a_list", name=name))
    return {name: lists.get(name) or [] for name in _LISTS}


def _key_in(entry: Entry, section: Section) -> str:
    if not isinstance(entry, dict):
        raise Invalid(Phrase("entry_not_mapping", key=section.key))
    if entry.get(section.key) is None:
        raise Invalid(Phrase("entry_key_missing"), section.key)
    try:
        return _read_key(entry[section.key])
    except ValidationError as error:
        raise Invalid(describe_errors(error)[0][1], section.key) from None


def _plan_section(section: Section, entries: list[Any], plan: Plan, progress: Progress) -> list[str]:
    """Add the section's steps to `plan`, and return its faults."""
    faults, positions = [], dict[str, int]()
    for position, entry in enumerate(entries, 1):
        place = f"{section.name}, entry {position}"
        try:
            key = _key_in(entry, section)
            place += f" ({key})"
            first = positions.setdefault(key.lower() if section.is_key_caseless else key, position)
            if first != position:
                raise Invalid(Phrase("duplicate_entry", first=first), section.key)
            step = plan[f"{section.noun} {key}"] = section.plan(key, entry)
            step.place = place
        except Problem as problem:
            faults += describe_problem(place, problem, entry)
        db.session.rollback()  # Checking an entry may read the history, and no transaction may last the whole file.
        progress(f"Checking {section.name}", position, len(entries))
    return faults


def _find_refusal(url: str) -> str | None:
    try:
        check_address(url, "url", exempt=True)
    except Invalid as problem:
        return problem.detail
    return None


def _check_addresses(plan: Plan, progress: Progress) -> list[str]:
    """Look up each origin once, and several at a time, since thousands of sequential lookups would take minutes."""
    uses = [(step.place, field, origin_of(url)) for step in plan.values() for field, url in step.new_urls.items()]
    origins = list({origin for *_, origin in uses})
    refusals = {}
    with ThreadPoolExecutor(_LOOKUPS_AT_ONCE) as pool:
        for origin, refusal in zip(origins, pool.map(_find_refusal, origins), strict=True):
            refusals[origin] = refusal
            progress("Looking up hosts", len(refusals), len(origins))
    return [f"{place}: {field}: {refusals[origin]}" for place, field, origin in uses if refusals[origin]]


def plan_file(content: bytes, progress: Progress) -> Plan:
    """Raises FaultyFile, with every entry that is at fault."""
    lists, plan = _read_lists(content), Plan()
    sections, faults = read_sections(), []
    event_types = sections[0]
    event_types.expect(lists[event_types.name])
    with assuming_codes(event_types.codes):
        for section in sections:
            faults += _plan_section(section, lists[section.name], plan, progress)
    faults += _check_addresses(plan, progress)
    if faults:
        raise FaultyFile(faults)
    return plan
