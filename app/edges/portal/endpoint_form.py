"""The form for a subscription. A link to a partner shows more fields than a link to one subscription does."""

from typing import Any

from flask import g
from flask.typing import ResponseReturnValue

from app.domain.event_types.registry import all_codes
from app.domain.grants.grant import ALL_FRANCHISES, Grant
from app.domain.subscriptions.choices import offered_entries
from app.domain.subscriptions.left_behind import unsent_headers
from app.domain.subscriptions.snapshot import Snapshot
from app.edges.pages.authentication import authentication_values, read_authentication
from app.edges.pages.destinations import DestinationForm, with_destination
from app.edges.pages.forms import Form
from app.edges.pages.subscriptions import describe_choices, event_choices, read_headers, show_headers
from app.edges.pages.warnings import warn_about_franchise
from app.workflows.management.versions import salvage


def form_for(snapshot: Snapshot) -> Form:
    values: dict[str, object] = {name: getattr(snapshot, name) for name in ("webhook_url", "events", "contact_email")}
    if g.partner:
        values |= {"subscriber_name": snapshot.subscriber_name, "franchise_id": snapshot.franchise_id}
        values |= {"headers": show_headers(snapshot.partner_header_names)} | authentication_values(snapshot)
    if g.subscription:  # A type is chosen only for a new endpoint.
        return Form(values | {"retarget": True})
    return DestinationForm(values, snapshot, is_operator=False)


def read_fields(form: Form, *, is_new: bool) -> dict[str, Any]:
    """Return every posted field. Only the workflow decides which of them a partner may change."""
    texts = form.values if is_new else form.changed()
    fields = {
        name: text for name, text in texts.items() if not name.startswith(("auth.", "tls.", "retarget"))
    } | read_authentication(form)
    if g.partner and g.partner.franchise_ids == [ALL_FRANCHISES]:  # Any other partner picks its franchise from a menu.
        warn_about_franchise(texts.get("franchise_id", ""))
    if "headers" in fields:
        fields["headers"] = read_headers(form)
        if not fields["headers"]:
            del fields["headers"]
    return with_destination(fields, form, is_new=is_new)


def render_form(form: Form, snapshot: Snapshot, grant: Grant | None) -> ResponseReturnValue:
    entries = [*event_choices(all_codes()), *snapshot.allowed_events, *(grant.allowed_events if grant else ())]
    choices = describe_choices(offered_entries(entries, snapshot, grant))
    unsent = unsent_headers(salvage(g.subscription)) if g.subscription else []
    operators_headers = [name for name in snapshot.operator_header_names if name not in unsent]
    return form.render(
        "portal/settings.html",
        choices=choices,
        snapshot=snapshot,
        unsent_headers=unsent,
        operators_headers=operators_headers,
    )
