"""What people come to the pages for, from start to end, in Chromium."""

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.edges.pages.browsing import badge, follow, press
from tests.support.site import PARTNERS_HOST, order, unique

pytestmark = pytest.mark.kafka


def test_an_operator_creates_a_subscription_and_its_test_event_arrives(console, receiver):
    follow(console, "Subscriptions")
    follow(console, "New subscription")
    console.get_by_label("Subscriber name").fill("Corner Bakery")
    console.get_by_label("Franchise", exact=True).fill(unique("f"))
    console.get_by_label("Webhook URL").fill("ftp://partner.example")
    press(console, "Create subscription")
    expect(console.get_by_label("Webhook URL")).to_be_focused()
    expect(console.locator("#webhook_url-error")).to_contain_text("http")
    expect(console.locator("#events-error")).to_have_text("Choose at least one.")

    console.get_by_label("order.paid").check()
    console.get_by_label("Webhook URL").fill(receiver.url)
    console.keyboard.press("Enter")
    expect(console.get_by_role("heading", name="The subscription is created")).to_be_visible()
    secret = console.get_by_label("Secret").input_value()
    console.wait_for_url("**/subscriptions/sub_*")
    console.reload()
    expect(console.get_by_role("heading", name="Corner Bakery")).to_be_visible()
    assert secret not in console.content()

    press(console, "Send test event")
    (request,) = receiver.wait()
    assert Webhook(secret).verify(request.body, request.headers)["type"] == "order.paid"
    expect(badge(console, "delivered").first).to_be_visible()
    copy = console.locator("#attempt-1").get_by_role("button", name="Copy exactly as it was sent")
    expect(copy).to_have_attribute("data-text", request.body.decode())


def test_an_operator_who_imports_an_odd_secret_is_warned_and_given_its_whsec_form(console, receiver):
    console.goto("/console/subscriptions/new")
    console.get_by_label("Subscriber name").fill("Corner Bakery")
    console.get_by_label("Franchise", exact=True).fill(unique("f"))
    console.get_by_label("Webhook URL").fill(receiver.url)
    console.get_by_label("order.paid").check()
    console.get_by_label("Secret", exact=True).fill("A" * 43)
    press(console, "Create subscription")
    expect(console.locator(".alert-warning:visible")).to_contain_text("padded")
    expect(console.get_by_label("whsec_ form")).to_have_value(f"whsec_{'A' * 43}=")

    follow(console, "Continue")
    follow(console, "Edit")
    console.get_by_label("Secret", exact=True).fill("B" * 16)
    console.keyboard.press("Enter")
    press(console, "Save all the same")
    expect(console.locator(".alert-warning:visible")).to_contain_text("Saved. The secret has 12 bytes")


def test_an_operator_finds_a_lost_order_by_its_id_and_gets_it_delivered(site, console, new_receiver):
    receiver = new_receiver(503)
    subscription = site.subscribe(receiver, max_attempts=2)
    record = order(subscription)
    site.produce("order.paid", record)
    site.wait_for_counts(subscription, dead=1)

    console.keyboard.press("/")
    console.keyboard.type(record["order_id"])
    console.keyboard.press("Enter")
    expect(console.locator(".timeline li")).to_contain_text(["Accepted", "Attempt 1 failed", "Attempt 2 failed"])
    expect(console.get_by_text("It is a dead letter")).to_be_visible()

    receiver.answer = 200
    press(console, "Retry now")
    expect(badge(console, "delivered")).to_be_visible()
    expect(console.locator(".timeline li")).to_contain_text(["Retried from the console", "Attempt 3 got HTTP 200"])
    assert receiver.requests[-1].data == record


def test_an_operator_registers_a_missing_type_and_its_events_are_reprocessed(site, console, receiver):
    family = unique("tips")
    subscription = site.subscribe(receiver, events=[f"{family}.*"])
    for n in (1, 2):
        site.post("/internal/events", site.event_for(subscription, {"n": n}, type=f"{family}.given"), expect=422)

    follow(console, "Rejected")
    console.get_by_label("Event type").fill(f"{family}.given")
    press(console, "Filter")
    expect(console.get_by_role("link", name="Register and reprocess")).to_have_count(2)
    console.get_by_role("link", name="Register and reprocess").first.click()
    expect(console.get_by_label("Code")).to_have_value(f"{family}.given")
    press(console, "Register")

    expect(console.get_by_role("status")).to_contain_text("Reprocessed 2 events: 2 accepted.")
    expect(console.get_by_text("No rejected event matches")).to_be_visible()
    assert sorted(request.data["n"] for request in receiver.wait(2)) == [1, 2]


def test_a_partner_fixes_a_wrong_url_and_gets_the_waiting_and_the_dead_deliveries(site, page, new_receiver):
    receiver = new_receiver(lambda request: 200 if request.target == "/hooks" else 404, host=PARTNERS_HOST)
    subscription = site.subscribe(receiver.url + "-typo", max_attempts=1)
    site.delivery(site.publish(subscription, {"was": "dead"}), state="dead")
    site.change(subscription, max_attempts=5, retry_backoff=[3600])
    site.delivery(site.publish(subscription, {"was": "waiting"}), state="retrying")

    page.goto(site.act(subscription, "portal-link", {})["url"])
    assert "token" not in page.url
    expect(page.get_by_text("The last error: HTTP 404")).to_be_visible()
    follow(page, "Change URL or events")
    page.get_by_label("Webhook URL").fill(receiver.url)
    press(page, "Save")
    press(page, "Retarget waiting")
    expect(page.get_by_role("status")).to_contain_text("goes to your current URL")
    press(page, "Replay dead")
    expect(page.get_by_text("1 queued")).to_be_visible()

    site.wait_for_counts(subscription, delivered=2)
    assert sorted(r.data["was"] for r in receiver.requests if r.target == "/hooks") == ["dead", "waiting"]
    follow(page, "Deliveries")
    expect(badge(page, "delivered")).to_have_count(2)


def test_an_operator_ends_the_selected_deliveries_after_confirming(site, console, new_receiver):
    subscription = site.subscribe(new_receiver(500), retry_backoff=[3600])
    site.publish_many(site.event_for(subscription) for _ in range(3))
    site.wait_for_counts(subscription, retrying=3)

    console.goto(f"/console/deliveries?subscription_id={subscription['id']}")
    console.get_by_label("State").select_option("retrying")
    press(console, "Filter")
    console.wait_for_url("**state=retrying**")
    expect(console.get_by_role("button", name="End selected")).to_be_disabled()
    console.get_by_label("Select all").check()
    console.get_by_label("Select dlv_").first.uncheck()
    press(console, "End selected")
    expect(console.get_by_role("dialog")).to_be_visible()
    assert site.counts(subscription) == {"retrying": 3}
    console.get_by_role("dialog").get_by_role("button", name="End selected").click()

    expect(console.get_by_role("status")).to_have_text("Ended 2 deliveries.")
    expect(console.get_by_label("State")).to_have_value("retrying")
    assert site.counts(subscription) == {"retrying": 1, "ended": 2}
