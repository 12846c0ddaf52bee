"""The page that leads a partner from an endpoint's secret to a test event that their receiver has verified."""

from http import HTTPStatus

from babel.lists import format_list
from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.access.rights import Actor, Right
from app.domain.deliveries.queries import DeliveryView, get_delivery, show_delivery
from app.domain.event_types.codes import subscribes_to
from app.edges.pages.forms import read_posted
from app.edges.partner_limits import Cost, costs
from app.edges.portal.access import own, subscription_route
from app.edges.portal.guides import own_event_types
from app.edges.portal.samples import LANGUAGES, has_sample, write_sample
from app.edges.presenting import current_language
from app.edges.rights import needs
from app.foundation.ids import Kind
from app.workflows.management import targeted


def _chosen_language() -> str:
    """The query's `language` is the page's own, so the programming language is named `code`."""
    wanted = request.args.get("code", "")
    return wanted if wanted in LANGUAGES else "python"


def _chosen_codes() -> list[str]:
    return [row.code for row in own_event_types() if subscribes_to(own().events, row.code, is_opt_in=row.is_opt_in)]


def _find_test() -> DeliveryView | None:
    if "test" not in request.args:
        return None
    return show_delivery(get_delivery(Kind.DELIVERY.require(request.args["test"]), subscription_id=own().id))


@subscription_route("/verify", "GET", "POST")
@needs(Right.READ_OWN, to_post=Right.USE_PORTAL)
@costs(Cost.READ, to_post=Cost.TEST)
def verify() -> ResponseReturnValue:
    language, snapshot = _chosen_language(), own().snapshot
    if request.method == "POST":
        sent = targeted.send_test_event(own().id, read_posted(targeted.TestEvent).event_type, Actor.PORTAL)
        onward = url_for(".verify", code=language, test=Kind.DELIVERY.show(sent.id), _anchor="test")
        return redirect(onward, HTTPStatus.SEE_OTHER)
    statuses = snapshot.success_statuses or ["200" if snapshot.protocol == "mdp" else "2xx"]
    return render_template(
        "portal/verify.html",
        sample=write_sample(own(), language) if has_sample(own()) else None,
        languages={key: each.name for key, each in LANGUAGES.items()},
        language=language,
        codes=_chosen_codes(),
        test=_find_test(),
        statuses=format_list(statuses, "or", locale=current_language()),
        timeout_ms=snapshot.timeout(snapshot.protocol),
    )
