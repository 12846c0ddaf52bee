"""The file's `subscriptions`."""

import logging
from dataclasses import replace
from typing import Any
from unicodedata import normalize

import msgspec
from sqlalchemy import func, select
from sqlalchemy.orm import raiseload

from app.domain.access.rights import Actor
from app.domain.event_types.codes import covers
from app.domain.subscriptions.auth_inputs import OAuth2Auth
from app.domain.subscriptions.authentication import unsent_warnings
from app.domain.subscriptions.chats import move_token_to_options
from app.domain.subscriptions.credentials import MASK, Credentials, new_secret
from app.domain.subscriptions.destinations import list_new_urls
from app.domain.subscriptions.inputs import NewSubscription, SettingsChange
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import show_settings
from app.domain.subscriptions.revision import Revision, revise
from app.domain.subscriptions.snapshot import BLANK, FIELDS, Snapshot
from app.errors import Conflict, Invalid
from app.foundation.database import db
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.wire.protocols import PROTOCOLS
from app.wire.protocols.base import Secret
from app.workflows.configuration import variables
from app.workflows.configuration.documents import as_text
from app.workflows.configuration.masks import drop_unbacked_masks, mask_urls, unmask_urls
from app.workflows.configuration.partners import Partners
from app.workflows.configuration.safeguards import keep_disabled, keep_retired
from app.workflows.configuration.steps import BulkSave, Change, Entry, Section, Step, by_key, fill_blanks, key_of
from app.workflows.management import subscriptions as workflows
from app.workflows.management.bulk_saving import Creation, Revised
from app.workflows.management.differences import changed_fields, check_secret, find_difference, readable_secrets
from app.workflows.management.versions import salvage

log = logging.getLogger(__name__)

_WITH_SECRETS = ["webhook_url", *(name for name, setting in FIELDS.items() if setting.is_secret)]
_KEY_NAMES = {name for protocol in PROTOCOLS.values() for name in protocol.key_names}
_NOTHING = Revision(BLANK, Credentials())


def _read_values(entry: Entry) -> Entry:
    values: Entry = fill_blanks(as_text(entry), NewSubscription)
    values |= {name: variables.expand(values[name], name) for name in _WITH_SECRETS if name in values}
    if isinstance(options := values.get("protocol_options"), dict):
        # In the API a null key asks for a new one. In a file it keeps the key, or every run would generate another.
        options |= {name: MASK for name in _KEY_NAMES & options.keys() if options[name] is None}
    return values


def _new_urls(old: Snapshot, fields: NewSubscription | SettingsChange) -> dict[str, str]:
    urls = {}
    if fields.webhook_url not in (None, old.webhook_url):
        urls["webhook_url"] = fields.webhook_url
    if isinstance(fields.auth, OAuth2Auth) and fields.auth.token_url != (old.auth or {}).get("token_url"):
        urls["auth.token_url"] = fields.auth.token_url
    return urls


def _secret_warnings(snapshot: Snapshot, secret: Secret) -> list[str]:
    check_secret(snapshot, secret)
    return list(map(str, PROTOCOLS[snapshot.protocol].secret_warnings(snapshot.protocol_options, secret.shared)))


def _simplify(key: str) -> str:
    """Drop the differences that are easy to type by mistake: case, punctuation and full-width letters."""
    return "".join(filter(str.isalnum, normalize("NFKC", key).casefold()))


def _place_of(settings: Snapshot | Subscription) -> tuple[Any, ...]:
    return tuple(getattr(settings, name) for name in workflows.UNIQUE_TOGETHER)


def _has_withdrawn_events(snapshot: Snapshot) -> bool:
    is_beyond = not all(covers(snapshot.allowed_events, entry) for entry in snapshot.events)
    return is_beyond and bool(snapshot.withdrawn_events)


class Subscriptions(Section):
    name, noun, key = "subscriptions", "subscription", "external_id"

    def __init__(self, partners: Partners, *, exports_urls: bool) -> None:
        current = select(Subscription).where(Subscription.deleted_at.is_(None)).order_by(Subscription.id)
        self._rows = db.session.scalars(current.options(raiseload(Subscription.lane))).all()
        self._by_key = by_key(self._rows, Kind.SUBSCRIPTION)
        deleted = select(Subscription.external_id, func.array_agg(Subscription.id)).group_by(Subscription.external_id)
        deleted = deleted.where(Subscription.deleted_at.is_not(None), Subscription.external_id.is_not(None))
        self._deleted_ids = dict(db.session.execute(deleted).all())
        """Deleted subscriptions by external id. Their rotated secrets stay retired if they are created again."""
        self._partners = partners
        self._exports_urls = exports_urls
        unique = (row for row in self._rows if row.is_active and not row.shares_url)
        self._holders = {_place_of(row): key_of(row, Kind.SUBSCRIPTION) for row in unique}
        """This mirrors the table's unique index, as it will be after the entries that are planned so far."""

    def plan(self, key: str, entry: Entry) -> Step:
        row, values = self._by_key.get(key), _read_values(entry)
        old = salvage(row) if row else _NOTHING
        dropped = drop_unbacked_masks(values, old.snapshot)
        unmask_urls(values, old.snapshot)
        partner = self._take_partner(values)
        fields: NewSubscription | SettingsChange
        if row:
            del values[self.key]
            fields = validate(SettingsChange, values)
        else:
            fields = validate(NewSubscription, values)
        if fields.partner_id is not None and fields.partner_id not in self._partners.keys:
            raise Invalid(Kind.PARTNER.missing().phrase, "partner_id")
        sent = move_token_to_options(old.snapshot, fields.sent() | partner)
        left = keep_disabled(sent, old.snapshot)
        new = revise(old.snapshot, old.credentials, sent, Actor.API)
        history = [*self._deleted_ids.get(key, ()), *([row.id] if row else ())]
        if retired := keep_retired(sent, old, new, readable_secrets(row) if row else [], history):
            new = revise(old.snapshot, old.credentials, sent, Actor.API)
        step = self._plan_change(row, new, sent) if row else self._plan_creation(new, sent)
        self._take_place(key, row, new.snapshot)
        step.new_urls = _new_urls(old.snapshot, fields) | list_new_urls(old.snapshot, new.snapshot)
        step.warnings += left + retired
        step.warnings += [f"{name} is masked and none is stored, so it is left out." for name in dropped]
        return step

    def _take_partner(self, values: Entry) -> dict[str, int | None]:
        if "partner" not in values:
            return {}
        if "partner_id" in values:
            raise Invalid(Phrase("partner_given_twice"), "partner")
        named = values.pop("partner")
        number = None if named is None else self._partners.ids.get(str(named).strip())
        if named is not None and number is None:
            raise Invalid(self._describe_unknown_partner(str(named)), "partner")
        return {"partner_id": number}

    def _describe_unknown_partner(self, named: str) -> Phrase:
        by_simple_key = {_simplify(key): key for key in self._partners.keys.values()}
        nearest = by_simple_key.get(_simplify(named))
        return Phrase("unknown_partner_like", nearest=nearest) if nearest else Phrase("unknown_partner")

    def _take_place(self, key: str, row: Subscription | None, new: Snapshot) -> None:
        place = _place_of(new)
        if row and place == _place_of(row) and (row.shares_url or row.is_active == new.is_active):
            return
        if row and row.is_active and not row.shares_url:
            self._holders.pop(_place_of(row), None)
        if new.is_active and new.destination_key and (holder := self._holders.setdefault(place, key)) != key:
            if not new.webhook_url:
                raise Conflict(Phrase("destination_taken_by", holder=holder), "destination")
            advice = "If the file moves that one or switches it off, put its entry first."
            raise Conflict(Phrase("url_taken_by", holder=holder, advice=advice), "webhook_url")

    def _with_saved_partner(self, new: Revision) -> Revision:
        """A partner that the file creates has its real id only once it is saved."""
        planned = new.snapshot.partner_id
        partner_id = None if planned is None else self._partners.ids[self._partners.keys[planned]]
        return replace(new, snapshot=msgspec.structs.replace(new.snapshot, partner_id=partner_id))

    def _show(self, snapshot: Snapshot) -> Entry:
        partner = None if snapshot.partner_id is None else self._partners.keys[snapshot.partner_id]
        return show_settings(snapshot) | {"partner": partner}

    def _changes(self, old: Snapshot, new: Snapshot, names: list[str]) -> dict[str, Change]:
        before, after = mask_urls(self._show(old)), mask_urls(self._show(new))
        names = ["partner" if name == "partner_id" else name for name in names]
        return {name: Change(before.get(name, MASK), after.get(name, MASK)) for name in names}

    def _plan_creation(self, new: Revision, sent: dict[str, Any]) -> Step:
        given = None if sent.get("secret") == MASK else sent.get("secret")
        secret = new_secret(given)

        made = new.generated_keys if given or new.snapshot.is_chat else {"secret": secret.shared} | new.generated_keys
        save = BulkSave(lambda: Creation(self._with_saved_partner(new), secret), made)
        changes = self._changes(BLANK, new.snapshot, [name for name in changed_fields(_NOTHING, new) if name in sent])
        changes["secret"] = Change(None, MASK if given else "(to be made up)")
        return Step(True, changes, save, _secret_warnings(new.snapshot, secret))

    def _plan_change(self, row: Subscription, new: Revision, sent: dict[str, Any]) -> Step:
        changed, secrets, is_repair = find_difference(row, new, sent)
        warnings = _secret_warnings(new.snapshot, secrets[0]) if secrets and changed else []

        save = BulkSave(lambda: Revised(self._with_saved_partner(new), sent, row.version), new.generated_keys)
        changes = self._changes(row.snapshot, new.snapshot, changed)
        if is_repair:
            changes["health"] = Change("damaged", "repaired")
        return Step(False, changes, save, [*warnings, *map(str, unsent_warnings(new.snapshot))])

    def export(self) -> list[Entry]:
        return [self._describe(key_of(row, Kind.SUBSCRIPTION), row.snapshot) for row in self._rows]

    def _describe(self, key: str, snapshot: Snapshot) -> Entry:
        if _has_withdrawn_events(snapshot):
            log.warning("Narrow the events of subscription %s: elsewhere, those withdrawn from it would match.", key)
        shown = self._show(snapshot) | {self.key: key}
        shown = shown if self._exports_urls else mask_urls(shown)
        names = dict.fromkeys((self.key, "partner", "subscriber_name", *shown))
        entry = {name: shown[name] for name in names if name in NewSubscription.model_fields or name == "partner"}
        del entry["partner_id"]
        by_default = ["*"] if snapshot.partner_id else snapshot.events
        if not snapshot.has_own_allowed_events and snapshot.allowed_events == by_default:
            entry["allowed_events"] = None
        escaped = (name for name in _WITH_SECRETS if name in entry)
        return entry | {name: variables.escape(entry[name]) for name in escaped}
