"""From a partner to the text of its form, and from that text to what the workflows take."""

from typing import Any

from app.domain.partners.endpoint_defaults import DEFAULTABLE_FIELDS
from app.domain.partners.inputs import NewPartner, PartnerChange
from app.domain.partners.queries import PartnerView
from app.domain.subscriptions.metadata import as_typed
from app.edges.pages.durations import check_waits, show_waits
from app.edges.pages.forms import Form, as_text
from app.errors import Invalid
from app.foundation.phrases import Phrase

_DEFAULTS = "endpoint_defaults."
_TYPED = [name for name in NewPartner.model_fields if name not in ("is_suspended", "endpoint_defaults")]


def _as_lines(members: dict[str, Any]) -> str:
    return "\n".join(f"{name}: {as_text(value)}" for name, value in members.items())


def _read_options(text: str) -> dict[str, str]:
    lines = [line.partition(":") for line in text.splitlines() if line.strip()]
    if not all(colon for _, colon, _ in lines):
        raise Invalid(Phrase("bad_option_line"), f"{_DEFAULTS}protocol_options")
    return {name.strip(): value.strip() for name, _, value in lines}


def form_for(partner: PartnerView | None) -> Form:
    """Without a partner, the form is for a new one."""
    values = {name: getattr(partner, name, None) for name in _TYPED}
    values["max_subscriptions"] = (partner or PartnerChange()).max_subscriptions
    values["metadata"] = as_typed(partner.metadata if partner else {})
    values["stores"] = _as_lines(partner.stores if partner else {})
    defaults = partner.endpoint_defaults if partner else {}
    for name, setting in DEFAULTABLE_FIELDS.items():
        value = defaults.get(name, False if setting.default is False else None)
        values[_DEFAULTS + name] = _as_lines(value) if isinstance(value, dict) else value
    values[f"{_DEFAULTS}retry_backoff"] = show_waits(defaults.get("retry_backoff"))
    return Form(values)


def read_fields(texts: dict[str, str], stored_defaults: dict[str, Any]) -> dict[str, Any]:
    """`texts` are the form's fields that were filled in or changed. An empty default is removed."""
    fields: dict[str, Any] = {name: text for name, text in texts.items() if not name.startswith(_DEFAULTS)}
    typed = {name.removeprefix(_DEFAULTS): text.strip() for name, text in texts.items() if name not in fields}
    if not typed:
        return fields
    check_waits(typed.get("retry_backoff", ""), f"{_DEFAULTS}retry_backoff")
    defaults = {name: value for name, value in (stored_defaults | typed).items() if value not in ("", "false")}
    if typed.get("protocol_options"):
        defaults["protocol_options"] = _read_options(typed["protocol_options"])
    return fields | {"endpoint_defaults": defaults}
