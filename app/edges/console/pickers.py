"""Fields in which a partner or a subscription is chosen by name. Such a field holds a name, an id, or `name (id)`."""

import re

from flask import render_template, request

from app.domain.access.rights import Right
from app.domain.partners.naming import find_by_part, find_by_whole
from app.domain.partners.queries import get_partner
from app.edges.console.access import blueprint
from app.edges.pages.forms import Form
from app.edges.rights import needs
from app.errors import Invalid
from app.foundation.fields import storable
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase

_MAX_SUGGESTED = 20
_MAX_TYPED_CHARACTERS = 300
_KINDS = {"partner_id": Kind.PARTNER, "subscription_id": Kind.SUBSCRIPTION}
_LAST_BRACKETS = re.compile(r"\((\w+)\)$")


def _clean(text: str) -> str:
    return storable(text).strip()[-_MAX_TYPED_CHARACTERS:]


def id_in(field: str, text: str) -> str | None:
    """Return the id that the text is, or that it ends with in brackets."""
    kind, bracketed = _KINDS[field], _LAST_BRACKETS.search(_clean(text))
    number = kind.read(bracketed[1] if bracketed else text)
    return None if number is None else kind.show(number)


def read_choice(field: str, text: str) -> str:
    """Return the id of what the field names. A blank field stays blank."""
    if not text.strip():
        return ""
    if known := id_in(field, text):
        return known
    found = find_by_whole(_KINDS[field], _clean(text), limit=2)
    if len(found) != 1:
        raise Invalid(Phrase("name_is_shared" if found else "name_is_unknown"), field)
    return found[0].id


def read_filters(form: Form, *fields: str) -> dict[str, str]:
    """Return the form's values, with an id in each of these fields."""
    return form.values | {field: read_choice(field, form[field]) for field in fields}


def show_partner_choice(partner_id: int | None) -> str:
    if partner_id is None:
        return ""
    return f"{get_partner(partner_id, deleted_too=True).name} ({Kind.PARTNER.show(partner_id)})"


@blueprint.get("/suggestions")
@needs(Right.READ)
def suggestions() -> str:
    """Answer the options that suggestions.js offers for what has been typed into a field."""
    kind = _KINDS.get(request.args.get("field", ""), Kind.PARTNER)
    found = find_by_part(kind, _clean(request.args.get("q", "")), _MAX_SUGGESTED)
    return render_template("console/suggestions.html", found=found)
