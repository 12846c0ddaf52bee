"""What the API asks of a caller and of a new subscription."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.site import SUBSCRIPTIONS, unique

pytestmark = pytest.mark.in_process


@pytest.mark.parametrize(
    "path", [SUBSCRIPTIONS, "/internal/unknown", "/inner/eventTrigger/save", "/admin/eventPush/end", "/metrics"]
)
@pytest.mark.parametrize("token", [None, "", "wrong", "é"])
def test_closed_routes_need_the_token(site, path, token):
    assert site.request("POST", path, {}, headers={"X-Service-Token": token}).status_code == 401


@pytest.mark.parametrize(
    "path", ["/healthz", "/readyz", "/openapi.json", "/docs", "/docs/swagger/swagger-ui-bundle.js"]
)
def test_health_and_docs_are_open(site, path):
    assert site.request("GET", path, headers={"X-Service-Token": None}).status_code == 200


def test_only_one_active_subscription_has_a_franchise_store_and_url(site, receiver):
    fields = {"franchise_id": unique("f"), "subscriber_name": "P", "webhook_url": receiver.url, "events": ["*"]}
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: site.request("POST", SUBSCRIPTIONS, fields), range(4)))
    assert sorted(answer.status_code for answer in answers) == [201, 409, 409, 409]
    (first,) = site.get(SUBSCRIPTIONS, franchise_id=fields["franchise_id"])["data"]
    site.change(first, is_active=False)
    second = site.post(SUBSCRIPTIONS, fields | {"webhook_url": f" {receiver.url.replace('http', 'HTTP')} "})
    site.call("PATCH", f"{SUBSCRIPTIONS}/{first['id']}", {"is_active": True}, expect=409)
    site.call("DELETE", f"{SUBSCRIPTIONS}/{second['id']}", expect=204)
    assert site.change(first, is_active=True)["is_active"]
    site.call("GET", f"{SUBSCRIPTIONS}/{second['id']}", expect=404)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"colour": "red"}, "colour"),
        ({"events": []}, "events"),
        ({"events": ["order.payed"]}, "events"),
        ({"events": ["*.paid"]}, "events"),
        ({"webhook_url": "ftp://127.0.0.1/"}, "webhook_url"),
        ({"webhook_url": "http://127.0.0.2/"}, "webhook_url"),
        ({"secret": "not base64 at all!"}, "secret"),
        ({"protocol": "mdp"}, "protocol_options.app_key"),
        ({"filter": "data.total >"}, "filter"),
        ({"transform": "nosuch(data)"}, "transform"),
        ({"headers": {"Webhook-Signature": "x"}}, "headers"),
        ({"headers": {"X-A": "a\r\nX-B: b"}}, "headers"),
        ({"protocol": "hmac", "headers": {"x-webhook-signature": "x"}}, "headers"),
        ({"retry_backoff": "2 fortnights"}, "retry_backoff.0"),
        ({"contact_email": "nobody"}, "contact_email"),
        ({"subscriber_name": None}, "subscriber_name"),
    ],
)
def test_a_bad_field_is_named_in_a_problem_document(site, receiver, fields, named):
    good = {"franchise_id": "f", "subscriber_name": "P", "webhook_url": receiver.url, "events": ["*"]}
    response = site.request("POST", SUBSCRIPTIONS, good | fields)
    assert (response.status_code, response.headers["Content-Type"]) == (422, "application/problem+json")
    assert response.json()["field"] == named


def test_fields_are_read_as_people_type_them(site, receiver):
    typed = {"events": " Order.Paid; ORG:* ,", "protocol": " HMAC ", "retry_backoff": "2m, 5 min,6H", "store_id": 42}
    subscription = site.subscribe(receiver, **typed)
    assert [subscription[name] for name in typed] == [["order.paid", "org:*"], "hmac", [120, 300, 21600], "42"]
