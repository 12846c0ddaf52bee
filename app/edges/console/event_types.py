"""Event types, and registering the one that rejected events are waiting for."""

from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, ngettext

from app.domain.access.rights import Right
from app.domain.event_types.models import EventType
from app.domain.event_types.registry import all_event_types, get_event_type
from app.domain.events.models import Reason
from app.domain.subscriptions.receivers import count_receivers, list_receivers
from app.edges.console.access import blueprint
from app.edges.console.events import reprocess_and_report
from app.edges.pages.areas import done
from app.edges.pages.forms import Form, read_page_query
from app.edges.rights import needs
from app.errors import Invalid, phrase_of
from app.foundation import jsontext
from app.foundation.fields import validate
from app.foundation.phrases import Phrase
from app.workflows.management import event_types as workflows

_DOCUMENTS = ("schema", "example")
_FIELDS = ("description", "max_content_length", "is_active", "is_opt_in", "is_deprecated", "replaced_by")


def _read(texts: dict[str, str]) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Return the plain fields, and the JSON documents exactly as they were typed."""
    documents = {name: texts[name].strip().encode() for name in _DOCUMENTS if name in texts}
    for name, document in documents.items():
        try:
            jsontext.loads(document or b"null")
        except ValueError as error:
            raise Invalid(Phrase("field_not_json", cause=phrase_of(error)), name) from None
    return {name: texts[name].strip() or None for name in _FIELDS if name in texts}, documents


def _form_for(row: EventType) -> Form:
    return Form({name: getattr(row, name) for name in (*_FIELDS, *_DOCUMENTS)})


def _show(form: Form, row: EventType) -> ResponseReturnValue:
    return form.render(
        "console/event_type.html",
        type=row,
        references=workflows.find_references(row.code),
        counts=count_receivers(row),
        receivers=list_receivers(row, read_page_query()) if row.is_deprecated else None,
    )


def _describe_deletion(deleted: workflows.DeletedEventType) -> str:
    if not deleted.subscriptions_by_pattern:
        return gettext("Deleted %(code)s.", code=deleted.code)
    return ngettext(
        "Deleted %(code)s, which %(num)s subscription received by a pattern.",
        "Deleted %(code)s, which %(num)s subscriptions received by a pattern.",
        deleted.subscriptions_by_pattern,
        code=deleted.code,
    )


@blueprint.get("/event-types")
@needs(Right.READ)
def event_types() -> str:
    return render_template("console/event_types.html", types=all_event_types())


# The path is not /event-types/new, because a type may be called "new".
@blueprint.route("/new-event-type", methods=["GET", "POST"])
@needs(Right.MANAGE)
def new_event_type() -> ResponseReturnValue:
    form = Form({"code": request.args.get("code"), "is_active": True, "reprocess": True})
    if form.is_submitted():
        with form.catching():
            fields, documents = _read(form.values)
            new = validate(workflows.NewEventType, fields | {"code": form["code"]})
            code = workflows.create_event_type(new, documents).code
            message, url = gettext("Registered %(code)s.", code=code), url_for(".event_type", code=code)
            if form["reprocess"] == "true":
                return reprocess_and_report(Reason.UNREGISTERED_TYPE, code, message, url)
            return done(message, url)
    return form.render("console/event_type.html", type=None)


@blueprint.route("/event-types/<path:code>", methods=["GET", "POST"])
@needs(Right.READ, to_post=Right.MANAGE)
def event_type(code: str) -> ResponseReturnValue:
    row = get_event_type(code)
    form = _form_for(row)
    if form.is_submitted():
        with form.catching():
            fields, documents = _read(form.changed())
            workflows.change_event_type(code, validate(workflows.EventTypeChange, fields), documents)
            return done(gettext("Saved."), url_for(".event_type", code=row.code))
    return _show(form, row)


# The path is not /event-types/<code>/delete, because a code may itself end in /delete.
@blueprint.post("/delete-event-type/<path:code>")
@needs(Right.MANAGE)
def delete_event_type(code: str) -> ResponseReturnValue:
    row = get_event_type(code)
    form = _form_for(row)
    with form.catching():
        return done(_describe_deletion(workflows.delete_event_type(code)), url_for(".event_types"))
    return _show(form, row)
