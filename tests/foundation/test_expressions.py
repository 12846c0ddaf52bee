"""Filters and transforms."""

import pytest
from standardwebhooks import Webhook

from tests.support.site import DELIVERIES

CONTENT = '{"total":1290.50,"big":123456789012345678901234567890,"items":[{"p":0.1},{"p":0.2}],"zero":0,"name":"é"}'


def publish_content(site, subscription):
    document = f'{{"type":"order.paid","franchise_id":"{subscription["franchise_id"]}","data":{CONTENT}}}'
    return site.post("/internal/events", data=document.encode())["id"]


def test_a_filter_that_fails_on_an_event_raises_an_alert_that_quotes_no_content(new_site, receiver):
    site = new_site("web")
    subscription = site.subscribe(receiver, filter="abs(data.total) > `100`")
    site.publish(subscription, {"total": 5})
    event_id = site.publish(subscription, {"total": "a private word"})
    (alert,) = site.get("/internal/alerts", subscription_id=subscription["id"])["data"]
    assert (alert["kind"], alert["count"]) == ("faulty_expression", 1)
    assert event_id in alert["last_error"]
    assert "webhook_alerts" not in site.tables_holding("a private word")


def test_a_filter_chooses_and_a_transform_reshapes_with_exact_numbers(site, receiver):
    transform = "{kind: type, total: data.total, big: data.big, sum: sum(data.items[].p), text: to_string(data.total)}"
    subscription = site.subscribe(receiver, filter="data.total == `1290.5`", transform=transform)
    site.publish(subscription, {"total": 5})
    delivery = site.delivery(publish_content(site, subscription), state="delivered")
    (request,) = receiver.requests
    assert (
        request.body
        == b'{"kind":"order.paid","total":1290.50,"big":123456789012345678901234567890,"sum":0.3,"text":"1290.50"}'
    )
    Webhook(subscription["secret"]).verify(request.body, request.headers)
    assert (delivery["attempts"][0]["request"]["body"], len(site.deliveries(subscription))) == (
        request.body.decode(),
        1,
    )


@pytest.mark.parametrize(
    ("expression", "matches"),
    [
        ("data.zero", True),
        ("data.nothing", False),
        ("data.items[?p > `0.2`]", False),
        ("data.big > `123456789012345678901234567889`", True),
        ("data.name > `1` || data.total > `100`", True),
        ("[data.name < `1`, data.total >= '1', `true` > `0`] == `[null, null, null]`", True),
        ("data.name > 'a' && timestamp > '2020'", True),
        ("data.total == `1290.500000000000000001`", False),
        ("data.total < `1290.500000000000000001` && data.big == `123456789012345678901234567890.0`", True),
        ('data.items[?p > `0.19999999999999999999`] == `[{"p": 0.2}]` && data.big < `1e400`', True),
        ('`["\\`", 0.10000000000000000001]`[1] > data.items[0].p && data.name == `é`', True),
        ("contains(data.name, `1`) || contains([data.zero], `false`)", False),
        ("max(data.items[].p) == `0.2` && type(data.total) == 'number'", True),
        ("sort_by(data.items, &p)[0].p == `0.1` && avg(data.items[].p) == `0.15`", True),
        ("ceil(data.total) == `1291` && abs(data.total) == to_number('1290.5')", True),
    ],
)
def test_a_preview_judges_a_stored_event(site, expression, matches):
    event_id = publish_content(site, {"franchise_id": "nobody"})
    preview = site.post("/internal/preview", {"event_id": event_id, "filter": expression})
    assert (preview["matches"], preview["filter_error"]) == (matches, None)


def test_a_preview_transforms_a_types_example(site):
    response = site.request("POST", "/internal/preview", {"event_type": "order.paid", "transform": "[data.total]"})
    assert '"body":[1290.50]' in response.text


def test_an_expression_that_fails_at_run_time_affects_its_own_subscription_and_is_explained(site, new_receiver):
    receiver = new_receiver()
    healthy = site.subscribe(new_receiver())
    bad_filter = site.subscribe(new_receiver(), franchise_id=healthy["franchise_id"], filter="abs(data.name)")
    bad_transform = site.subscribe(receiver, franchise_id=healthy["franchise_id"], transform="abs(data.name)")
    event_id = publish_content(site, healthy)
    site.wait_for_counts(healthy, delivered=1)
    site.wait_for_counts(bad_transform, dead=1)
    verdicts = {v["subscription_id"]: v for v in site.get(f"/internal/events/{event_id}/explain")["data"]}
    for subscription, verdict in ((bad_filter, "filtered_out"), (bad_transform, "dead")):
        assert verdicts[subscription["id"]]["verdict"] == verdict
        assert "abs() needs number, not string" in verdicts[subscription["id"]]["detail"]

    delivery = site.delivery(verdicts[bad_transform["id"]]["delivery_id"])
    assert (delivery["error_kind"], delivery["attempts"][0]["request"], receiver.requests) == ("transform", None, [])
    site.change(bad_transform, transform="data.name")
    site.post(f"{DELIVERIES}/{delivery['id']}/retry", {"use_current_config": True})
    assert receiver.wait()[0].json == "é"


@pytest.mark.parametrize(
    ("expression", "is_the_cause"),
    [
        ("data.total > `100`", True),
        ("data.total == `150.5` && data.count == `2`", True),
        ("data.count == '2'", True),
        ("data.total > `200`", False),
        ("data.total > `100` && data.count == `3`", False),
    ],
)
def test_the_explanation_names_a_quoted_number_if_that_alone_kept_the_event_out(
    site, receiver, expression, is_the_cause
):
    subscription = site.subscribe(receiver, filter=expression)
    event_id = site.publish(subscription, {"total": "150.50", "count": 2})
    (verdict,) = site.get(f"/internal/events/{event_id}/explain", subscription_id=subscription["id"])["data"]
    assert (verdict["verdict"], "to_number" in verdict["detail"]) == ("filtered_out", is_the_cause)
