"""From a subscription to the text of its form, and from that text to what the workflows take."""

from typing import Any

from flask_babel import gettext

from app.domain.subscriptions.declaration import Editor, FormSection, Setting
from app.domain.subscriptions.metadata import as_typed
from app.domain.subscriptions.queries import show_settings
from app.domain.subscriptions.snapshot import BLANK, FIELDS, Snapshot, editable_by
from app.edges.console.pickers import read_choice, show_partner_choice
from app.edges.console.protocol_form import option_values, read_options
from app.edges.pages.authentication import authentication_values, read_authentication
from app.edges.pages.destinations import DestinationForm, with_destination
from app.edges.pages.durations import check_waits, show_waits
from app.edges.pages.formatting import plain
from app.edges.pages.forms import Form
from app.edges.pages.subscriptions import check_one_franchise, read_headers, show_headers
from app.errors import Invalid
from app.foundation.phrases import Phrase
from app.wire.protocols import PROTOCOLS

_NOT_TYPED = ("is_active", "is_suspended", "protocol_options", "auth", "tls", "destination", "batch")
_FIELDS = {name: setting for name, setting in editable_by(Editor.OPERATOR).items() if name not in _NOT_TYPED}
_NULL_IF_BLANK = [name for name, setting in _FIELDS.items() if setting.default is None]


def form_sections() -> dict[FormSection, list[Setting]]:
    """Return the fields that declare a control, by the section that shows them."""
    return {
        section: [setting for setting in FIELDS.values() if setting.control and setting.control.section == section]
        for section in FormSection
    }


def declared_facts(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Return the label and the value of each field that the subscription's page lists by its declaration."""
    shown = show_settings(snapshot)
    listed = [(setting.fact, shown[name]) for name, setting in FIELDS.items() if setting.fact]
    return [(gettext(label), plain(value)) for label, value in listed if value is not None]


def form_for(snapshot: Snapshot) -> Form:
    settings = show_settings(snapshot)
    values = {name: settings.get(name) for name in _FIELDS} | {
        "partner_id": show_partner_choice(snapshot.partner_id),
        "no_franchise": snapshot.franchise_id is None and snapshot is not BLANK,
        "allowed_events": snapshot.allowed_events if snapshot.has_own_allowed_events else None,
        "metadata": as_typed(snapshot.metadata),
        "retry_backoff": show_waits(snapshot.retry_backoff),
        "headers": show_headers(snapshot.header_names),
        "retarget": True,
    }
    values |= option_values(snapshot)
    return DestinationForm(values | authentication_values(snapshot), snapshot, is_operator=True)


def read_fields(form: Form, *, is_new: bool) -> dict[str, Any]:
    """Return every field of a new subscription, or only the changed fields of an existing one."""
    texts = form.values if is_new else form.changed()
    fields: dict[str, Any] = {name: texts[name] for name in _FIELDS if name in texts}
    fields |= {name: None for name in _NULL_IF_BLANK if name in texts and not texts[name].strip()}
    if texts.keys() & {"franchise_id", "no_franchise"}:
        if form["no_franchise"] == "true" and form["franchise_id"].strip():
            raise Invalid(Phrase("franchise_with_no_franchise"), "franchise_id")
        fields["franchise_id"] = None if form["no_franchise"] == "true" else form["franchise_id"]
    if texts.get("store_id", "").strip() == "*":
        fields["store_id"] = None
    check_one_franchise(fields)
    check_waits(texts.get("retry_backoff", ""), "retry_backoff")
    if form["protocol"] in PROTOCOLS and PROTOCOLS[form["protocol"]].key_names:
        fields.pop("secret", None)  # The form hides this field for a protocol that has keys of its own.
    if fields.get("partner_id"):
        fields["partner_id"] = read_choice("partner_id", fields["partner_id"])
    if "headers" in texts:
        fields["headers"] = read_headers(form)
    options = read_options(form, texts)
    fields |= read_authentication(form) | ({"protocol_options": options} if options else {})
    return with_destination(fields, form, is_new=is_new)
