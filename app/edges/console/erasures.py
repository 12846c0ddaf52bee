"""Erasing content: first a count, then a confirmation, then its progress."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from app.domain.access.rights import Right
from app.edges.console.access import blueprint
from app.edges.pages.areas import done
from app.edges.pages.forms import Form, read_page_query, read_posted
from app.edges.rights import needs
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.erasure import requests as workflows
from app.workflows.erasure.requests import NewErasure, show_erasure


@blueprint.route("/erasures", methods=["GET", "POST"])
@needs(Right.READ_ADMINISTRATION, to_post=Right.ADMINISTER)
def erasures() -> ResponseReturnValue:
    """The typed filter may name a person, so it is posted and never put in a URL."""
    form = Form({name: request.args.get(name) for name in ("event_ids", "ordering_key")})
    if form.is_submitted():
        with form.catching():
            typed = {name: text for name, text in form.filled().items() if name != "preview"}
            counted = workflows.start_erasure(validate(NewErasure, typed | {"dry_run": True}))
            return render_template("console/erasure_count.html", counted=show_erasure(counted), typed=typed)
    return form.render("console/erasures.html", page=workflows.list_erasures(read_page_query()))


@blueprint.get("/erasures/<id>")
@needs(Right.ADMINISTER)
def erasure_count(id: str) -> str:
    """Show the dry run's progress, which the erasure page polls."""
    counted = show_erasure(workflows.get_erasure(Kind.ERASURE.require(id)))
    return render_template("console/erasure_count.html", counted=counted, typed={})


@blueprint.post("/erasures/start")
@needs(Right.ADMINISTER)
def start_erasure() -> ResponseReturnValue:
    erasure = workflows.start_erasure(read_posted(NewErasure))
    message = gettext("The content is erased.") if erasure.finished_at else gettext("The erasure has started.")
    return done(message, url_for(".erasures"))
