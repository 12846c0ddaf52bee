"""Asking before a form saves something valid that would cut a receiver off, or that is probably a mistake."""

import difflib
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from flask_babel import gettext

from app.domain.event_types.codes import covers, is_pattern
from app.domain.event_types.registry import all_codes
from app.domain.partners.queries import PartnerView
from app.domain.subscriptions.choices import warn_of_ids
from app.domain.subscriptions.credentials import MASK
from app.domain.subscriptions.snapshot import BLANK, Snapshot
from app.domain.subscriptions.warnings import looks_like_a_list
from app.edges.pages.forms import say
from app.edges.pages.questions import Question, is_confirmed
from app.edges.pages.subscriptions import event_choices

_MAX_WARNINGS = 5


def _about_ids(ids: Iterable[str | None]) -> Iterator[str]:
    return map(say, warn_of_ids(ids))


def _about_patterns(entries: Iterable[str], stored: Collection[str]) -> Iterator[str]:
    """A pattern for types that are yet to be registered is valid, and so is a misspelt one."""
    codes = all_codes()
    for pattern in dict.fromkeys(map(str.lower, entries)):
        if pattern in stored or not is_pattern(pattern) or any(covers([pattern], code) for code in codes):
            continue
        yield gettext("The pattern %(pattern)s matches no registered event type.", pattern=pattern)
        for nearest in difflib.get_close_matches(pattern, list(filter(is_pattern, event_choices(codes))), n=1):
            yield gettext("Did you mean %(pattern)s?", pattern=nearest)


def _replaces_signing_secret(sent: Mapping[str, Any], old: Snapshot) -> bool:
    options = sent.get("protocol_options", {})
    typed = [options.get(name) for name in old.key_names] + [sent.get("secret") if old.signs_with_secret else None]
    return old is not BLANK and not old.is_chat and any(value not in (None, MASK) for value in typed)


def _ask(warnings: list[str]) -> None:
    """All the warnings go into one question, because one answer confirms the whole form."""
    if warnings and not is_confirmed():
        raise Question(" ".join(warnings[:_MAX_WARNINGS]), gettext("Save all the same"))


def warn_about_subscription(sent: Mapping[str, Any], old: Snapshot) -> None:
    """`sent` holds the valid fields that the form would set. For a new subscription, `old` is BLANK."""
    warnings = []
    if _replaces_signing_secret(sent, old):
        warnings.append(
            gettext(
                "The secret in use stops working at once. Until the receiver has the new one, it will refuse every "
                "request."
            )
        )
    warnings += _about_ids([sent.get("franchise_id"), sent.get("store_id")])
    entries = [*sent.get("events", ()), *(sent.get("allowed_events") or ())]
    warnings += _about_patterns(entries, [*old.events, *old.allowed_events])
    _ask(warnings)


def warn_about_franchise(typed: str) -> None:
    """For a partner's form. A warning about patterns would name event types that are outside of the grant."""
    if not looks_like_a_list(typed):  # A list is refused, so there is nothing to ask.
        _ask(list(_about_ids([typed.strip()])))


def warn_about_partner(sent: Mapping[str, Any], old: PartnerView | None) -> None:
    warnings = []
    if old and old.franchise_ids and sent.get("franchise_ids") == []:
        warnings.append(gettext("Without a franchise the partner receives nothing, and its waiting deliveries end."))
    stored_ids = set(old.franchise_ids if old else ())
    warnings += _about_ids(franchise for franchise in sent.get("franchise_ids", ()) if franchise not in stored_ids)
    for franchise, stores in sent.get("stores", {}).items():
        warnings += _about_ids([franchise, *stores])
    warnings += _about_patterns(sent.get("allowed_events", ()), old.allowed_events if old else ())
    _ask(warnings)
