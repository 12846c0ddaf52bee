"""Fields and their values in the words of the forms, for the pages that list them by their names in the API."""

from typing import Any

from flask_babel import gettext, pgettext

from app.domain.events.models import Reason
from app.edges.pages.durations import show_waits
from app.edges.pages.formatting import plain
from app.edges.pages.forms import say
from app.edges.pages.names import named
from app.foundation.phrases import label_of

_KEYED_BY_USERS = ("headers", "metadata", "stores", "type_map", "header_names", "schema", "example")
"""The names of these objects' members are users' own text."""


def field_label(name: str) -> str:
    return say(label_of(name))


def reason_words(reason: str) -> str:
    return say(Reason(reason).phrase)


def field_value(value: Any, name: str = "") -> str:
    """Return the value of the field `name`. Without a name, `value` holds several fields."""
    if name == "retry_backoff" and value and isinstance(value, list):
        return show_waits(value)
    if name == "role" and value:
        return named(value)
    if not value or not isinstance(value, dict) or name in _KEYED_BY_USERS:
        return plain(value)
    members = {member: item for member, item in value.items() if item is not None}
    pairs = (
        gettext("%(label)s: %(value)s", label=field_label(member), value=field_value(item, member))
        for member, item in members.items()
    )
    return str(pgettext("between fields", "; ").join(pairs))
