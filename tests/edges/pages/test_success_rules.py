"""`success_statuses` and `success_when`, from the places where they are set to the deliveries that they judge."""

import json

import pytest
import yaml
from playwright.sync_api import expect

from tests.support.site import DELIVERIES, number, path_of, unique

ERRCODE = "body.errcode == `0`"


def test_a_receiver_that_always_redirects_is_delivered_to_and_not_followed(site, new_receiver):
    elsewhere = new_receiver()
    subscription = site.subscribe(new_receiver((302, b"", {"Location": elsewhere.url})), retry_backoff=["1h"])
    event = site.publish(subscription)
    waiting = site.delivery(event, state="retrying")
    assert "success_statuses" in json.dumps(site.get(f"/internal/events/{event}/explain"))

    site.change(subscription, success_statuses=["2xx", "302"])
    site.post(f"{DELIVERIES}/{waiting['id']}/retry")
    site.delivery(waiting, state="delivered")
    assert elsewhere.requests == []


def test_a_200_that_reports_an_error_is_retried_until_it_reports_success(site, new_receiver):
    receiver = new_receiver((200, b'{"errcode": 310000}'))
    subscription = site.subscribe(receiver, success_when=ERRCODE, retry_backoff=["1h"])
    event = site.publish(subscription)
    waiting = site.delivery(event, state="retrying", error_kind="bad_reply")
    assert "correct success_when" in json.dumps(site.get(f"/internal/events/{event}/explain"))
    assert site.sql("SELECT error FROM webhook_deliveries WHERE id = %s", [number(waiting["id"])]) == [
        {"error": "HTTP 200, but the reply does not meet success_when"}
    ]

    receiver.answer = 200, b'{"errcode": 0}'
    site.post(f"{DELIVERIES}/{waiting['id']}/retry")
    site.delivery(waiting, state="delivered")


def test_a_new_urls_rule_does_not_judge_a_delivery_that_still_goes_to_the_old_url(site, new_receiver):
    subscription = site.subscribe(new_receiver(302), retry_backoff=["1h"])
    waiting = site.delivery(site.publish(subscription), state="retrying")
    site.change(subscription, webhook_url=new_receiver(302).url, success_statuses=["302"])
    site.delivery(site.publish(subscription), state="delivered")
    site.post(f"{DELIVERIES}/{waiting['id']}/retry")
    assert site.delivery(waiting, attempt_number=2)["error"] == "HTTP 302"


def test_a_410_that_counts_as_success_does_not_disable_the_subscription(site, new_receiver):
    subscription = site.subscribe(new_receiver(410), success_statuses=["410"])
    for _ in range(2):
        site.delivery(site.publish(subscription), state="delivered")
    assert site.get(path_of(subscription))["is_active"]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [([" 2XX", 302, "302"], ["2xx", "302"]), ("2xx, 302", ["2xx", "302"]), (302, ["302"]), (" ", None)],
)
def test_statuses_are_taken_as_people_type_them(site, receiver, typed, stored):
    assert site.subscribe(receiver, success_statuses=typed)["success_statuses"] == stored


def test_a_rule_that_cannot_work_is_refused_with_its_cause(site, receiver):
    path = path_of(site.subscribe(receiver))
    for field, value, cause in [
        ("success_statuses", ["2xx", "20x"], "20x"),
        ("success_statuses", ["101"], "200 to 599"),
        ("success_statuses", [], "at least 1"),
        ("success_when", "errcode == `0`", "body.errcode"),
        ("success_when", 'body.state == "ok"', "single quotes"),
    ]:
        problem = site.call("PATCH", path, {field: value}, expect=422)
        assert (problem["field"], cause in problem["detail"]) == (field, True), problem


def test_the_rule_is_set_in_the_form_and_shown_on_the_page_and_in_the_history(site, console, receiver):
    subscription = site.subscribe(receiver)
    console.goto(f"/console/subscriptions/{subscription['id']}/edit")
    console.get_by_text("Retries, pace and order").click()
    console.get_by_label("Statuses that mean success").fill("2xx, 302")
    console.get_by_label("Condition for success").fill(ERRCODE)
    console.get_by_role("button", name="Save").click()
    expect(console.get_by_text("Success statuses")).to_be_visible()
    expect(console.get_by_text("2xx, 302")).to_be_visible()
    change = site.get(f"{path_of(subscription)}/changes")["data"][0]
    assert set(change["changes"]) == {"success_statuses", "success_when"}


def test_the_portal_tells_the_partner_which_reply_counts(site, receiver, partner_of):
    subscription = site.subscribe(receiver, success_statuses=["200", "302"], success_when=ERRCODE)
    page = partner_of(subscription).read("/verify")
    assert ("200 or 302" in page, ERRCODE in page, "any 2xx" in page) == (True, True, False)


def test_the_rule_is_applied_from_a_file(site, receiver):
    name = unique("rule")
    fields = {"external_id": name, "franchise_id": name, "subscriber_name": name, "events": ["order.paid"]}
    fields |= {"webhook_url": receiver.url, "success_statuses": ["2xx", 302], "success_when": ERRCODE}
    (site.folder / f"{name}.yaml").write_text(yaml.safe_dump({"subscriptions": [fields]}))
    applied = site.run("apply", f"{name}.yaml")
    assert applied.returncode == 0, applied.stderr
    (stored,) = site.get("/internal/webhook-subscriptions", franchise_id=name)["data"]
    assert (stored["success_statuses"], stored["success_when"]) == (["2xx", "302"], ERRCODE)
