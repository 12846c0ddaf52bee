"""The question that both subscription forms ask about a new address: should the waiting deliveries move too?"""

from typing import Any

from flask_babel import gettext

from app.edges.pages.forms import Form, say
from app.foundation.phrases import Phrase

_ADDRESS_FIELDS = ("webhook_url", "protocol_options.token", "protocol_options.chat_id")


def _has_new_address(form: Form) -> bool:
    return any(name in _ADDRESS_FIELDS or name.startswith("destination.") for name in form.changed())


def with_retarget(fields: dict[str, Any], form: Form) -> dict[str, Any]:
    """The form's switch counts only if the address was changed."""
    return fields | {"retarget": _has_new_address(form) and form["retarget"] == "true"}


def say_saved(form: Form, warnings: list[Phrase]) -> str:
    if not _has_new_address(form):
        saved = gettext("Saved.")
    elif form["retarget"] == "true":
        saved = gettext("Saved. Waiting deliveries now go to the new address. Dead ones need a replay.")
    else:
        saved = gettext("Saved. Waiting deliveries keep the old address until you retarget them.")
    return " ".join([saved, *map(say, warnings)])
