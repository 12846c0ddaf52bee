"""The console's forms and buttons do what they say."""

import csv
import io
import json
import re

import pytest
from markupsafe import Markup

from tests.edges.pages.visitor import error_beside, routes_of, value_of
from tests.support.site import SUBSCRIPTIONS, unique
from tests.support.waiting import wait_for

pytestmark = pytest.mark.kafka


def test_the_overview_charts_deliveries_and_lists_trouble_until_it_is_acknowledged(site, operator, new_receiver):
    receiver = new_receiver(lambda request: 200 if request.data else 410)
    subscription = site.subscribe(receiver, subscriber_name=unique("Gone"), max_attempts=1)
    site.delivery(site.publish(subscription, {"n": 1}), state="delivered")
    site.publish(subscription)
    mine = {"subscription_id": subscription["id"], "kind": "subscription_disabled"}
    (alert,) = wait_for(lambda: site.get("/internal/alerts", **mine)["data"])
    for span in ("hour", "day", "month"):
        overview = operator.read("/", span=span)
        for series in ("Delivered", "Error replies", "To deliver"):
            assert re.search(rf"<title>[^<]+ {series}: \d", overview), (span, series)
    assert alert["summary"] in overview
    assert f">{subscription['subscriber_name']}</a>" in overview
    assert overview.count(">alive<") == 3

    assert alert["summary"] not in operator.post(f"/alerts/{alert['id']}/acknowledge", next="/console/").text
    assert site.get("/internal/alerts", **mine)["data"][0]["acknowledged_by"] == "console"


def test_an_edit_changes_only_what_was_touched(site, receiver, operator):
    headers = {"X-Kept": "kept-value", "X-Dropped": "b"}
    subscription = site.subscribe(receiver, headers=headers, protocol="hmac", protocol_options={"prefix": "v1 "})
    edit = f"/subscriptions/{subscription['id']}/edit"
    opened = operator.get(edit)
    assert "kept-value" not in opened.text
    shown = value_of(opened, "shown")
    site.change(subscription, webhook_url=receiver.url + "/meanwhile")

    typed = {"headers": "X-Kept: ********\r\nX-New: a: b", "retry_backoff": "2m, 1h", "ordered": ["false", "true"]}
    assert operator.post(edit, shown=shown, **json.loads(shown) | typed).ok
    change = site.get(f"{SUBSCRIPTIONS}/{subscription['id']}/changes")["data"][0]
    assert (change["actor"], set(change["changes"])) == ("console", set(typed))
    assert "none → 2m, 1h" in operator.read(f"/subscriptions/{subscription['id']}/history")
    operator.post(f"/subscriptions/{subscription['id']}/test")
    (request,) = receiver.wait()
    assert request.target == "/hooks/meanwhile"
    assert [request.headers.get(name) for name in ("x-kept", "x-new", "x-dropped")] == ["kept-value", "a: b", None]


@pytest.mark.parametrize(
    ("typed", "field", "error"),
    [
        ({"franchise_id": ""}, "franchise_id", "This is required."),
        ({"no_franchise": "true"}, "franchise_id", "Leave this empty"),
        ({"events": "order.payed"}, "events", "The nearest registered code is order.paid"),
        ({"headers": "no colon"}, "headers", "Line 1"),
        ({"retry_backoff": "soon"}, "retry_backoff", "is not a duration"),
        ({"max_attempts": "0"}, "max_attempts", "greater than or equal to 1"),
        ({"protocol": "mdp"}, "protocol_options.app_key", "This is required."),
        ({"preview": "yes", "event_id": "evt_1"}, "event_id", "There is no event"),
    ],
)
def test_an_error_stands_beside_its_field_and_nothing_is_created(site, receiver, operator, typed, field, error):
    name = unique("Typed")
    good = {"subscriber_name": name, "franchise_id": unique("f"), "webhook_url": receiver.url, "events": "order.*"}
    response = operator.post("/subscriptions/new", **good | typed)
    assert (response.status_code, value_of(response, "subscriber_name")) == (422, name)
    assert error in error_beside(response, field)
    assert not site.get(SUBSCRIPTIONS, q=name)["data"]


def test_a_preview_saves_nothing_and_a_new_protocols_keys_are_shown_once(site, receiver, operator):
    subscription = site.subscribe(receiver)
    edit = f"/subscriptions/{subscription['id']}/edit"
    preview = operator.post(edit, transform="{renamed: data.total}", preview="yes").text
    assert '"renamed": 1290.5' in Markup(preview).striptags()
    assert site.get(f"{SUBSCRIPTIONS}/{subscription['id']}")["transform"] is None

    token = value_of(operator.post(edit, protocol="mdp", **{"protocol_options.app_key": "a-1"}), "token")
    rotated = value_of(operator.post(f"/subscriptions/{subscription['id']}/rotate"), "token")
    later = "".join(operator.read(f"/subscriptions/{subscription['id']}{tab}") for tab in ("", "/edit", "/history"))
    assert len({token, rotated}) == 2
    assert token not in later
    assert rotated not in later


def test_the_next_steps_switch_a_subscription_on_and_send_the_one_missed_event(site, receiver, operator):
    subscription = site.subscribe(receiver, is_suspended=True)
    key = unique("o")
    wanted, _ = site.publish_many(site.event_for(subscription, ordering_key=name) for name in (key, unique("o")))
    assert "Switch on and send it" in operator.read("/search", q=key)
    operator.post(f"/subscriptions/{subscription['id']}/switch", is_active="true", is_suspended="false")
    assert "Send it now" in operator.read("/search", q=key)
    for _ in range(2):
        assert operator.post(f"/events/{wanted}/send", subscription_id=subscription["id"]).ok
    site.wait_for_counts(subscription, delivered=1)
    assert [request.json["id"] for request in receiver.requests] == [wanted]

    stranger = site.publish({"franchise_id": unique("f")})
    assert operator.post(f"/events/{stranger}/send", subscription_id=subscription["id"]).status_code == 409


def test_selected_deliveries_are_retried_and_a_replay_shows_its_progress(site, new_receiver, operator):
    receiver = new_receiver(500)
    subscription = site.subscribe(receiver, max_attempts=1)
    site.publish_many(site.event_for(subscription) for _ in range(3))
    site.wait_for_counts(subscription, dead=3)
    receiver.answer = 200
    operator.post("/deliveries/retry", ids=[row["id"] for row in site.deliveries(subscription)[:2]])
    site.wait_for_counts(subscription, dead=1, delivered=2)
    for code, state, count in (("ORDER.PAID", "", 3), ("order.paid", "dead", 1), ("order.ready", "", 0)):
        listed = operator.read("/deliveries", subscription_id=subscription["id"], event_type=code, state=state)
        assert listed.count('name="ids"') == count

    replays = f"/subscriptions/{subscription['id']}/replays"
    assert "before the start" in error_beside(operator.post(replays, since="2026-02-01", until="2026-01-01"), "until")
    operator.post(replays, include="dead")
    wait_for(lambda: "1 queued, 1 of 1 looked at" in operator.read(replays))
    site.wait_for_counts(subscription, delivered=3)

    download = operator.get("/reports", subscription_id=subscription["id"], group_by="event_type", format="csv")
    (row,) = csv.DictReader(io.StringIO(download.content.decode("utf-8-sig")))
    assert (row["event_type"], row["delivered"], row["attempts"]) == ("order.paid", "3", "6")


def test_a_schema_is_enforced_and_loosening_it_lets_a_rejected_event_in(site, receiver, operator):
    code = unique("kind") + ".made"
    assert "not usable JSON" in error_beside(operator.post("/new-event-type", code=code, schema="{"), "schema")
    assert operator.post("/new-event-type", code=code, schema='{"required": ["n"]}', example='{"n": 1.50}').ok
    subscription = site.subscribe(receiver, events=[code])
    rejected = site.post("/internal/events", site.event_for(subscription, type=code), expect=422)["rejected_event_id"]
    assert "It is still rejected" in operator.post(f"/rejected/{rejected}/reprocess").text

    assert '{"n": 1.50}' in operator.read(f"/event-types/{code}")
    operator.post(f"/event-types/{code}", schema="")
    assert "1 accepted" in operator.post("/rejected/reprocess", reason="schema_mismatch", type=code).text
    assert receiver.wait()[0].json["type"] == code
    assert operator.post(f"/delete-event-type/{code}").status_code == 409


def test_bad_input_is_explained_on_every_page(operator):
    assert "expected a time" in error_beside(operator.get("/deliveries", since="yesterday"), "since")
    assert "No event with this id was found" in operator.read("/search", q=unique("lost"))
    for method, rule in routes_of("console") - {("POST", "/sign-out")}:
        send = operator.get if method == "GET" else operator.post
        response = send(re.sub("<.*?>", "%00", rule), q="\0", cursor="\0", state="\0", ids="\0", shown="[")
        assert response.status_code < 500, rule
        assert response.headers["Content-Type"].startswith("text/html"), rule


def test_a_deleted_subscriptions_history_stays_readable(site, new_receiver, operator):
    subscription = site.subscribe(new_receiver(500), retry_backoff=[3600])
    delivery = site.delivery(site.publish(subscription), state="retrying")
    own = f"/subscriptions/{subscription['id']}"
    assert ">End</button>" in operator.read(f"/deliveries/{delivery['id']}")
    operator.post(f"{own}/delete")
    site.delivery(delivery, state="ended")
    for path in (own, f"{own}/history", f"{own}/replays", f"/deliveries/{delivery['id']}"):
        assert "deleted" in operator.read(path), path
    assert operator.get(f"{own}/edit").status_code == 404


def test_a_new_installation_says_what_to_do_on_each_empty_page(new_site, new_visitor):
    site = new_site()
    with_password, without = site.start("web") + site.start("web", CONSOLE_PASSWORD="")
    closed = new_visitor("console", without.url).get()
    assert (closed.status_code, "CONSOLE_PASSWORD is not set" in closed.text) == (503, True)

    operator = new_visitor("console", with_password.url)
    operator.sign_in(site.settings["CONSOLE_PASSWORD"])
    assert operator.read().count(">down<") == 2
    for path, advice in {
        "/": "Create the first subscription",
        "/subscriptions": "No subscriptions yet",
        "/deliveries": "No deliveries yet",
        "/events": "hooklane send",
        "/rejected": "Nothing is rejected",
        "/alerts": "No alerts",
        "/reports": "No deliveries in these days",
        "/search": "Paste an id",
    }.items():
        assert advice in operator.read(path), path
