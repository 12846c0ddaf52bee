"""What a page says is so, and what people type is understood. In Chromium."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.edges.pages.browsing import (
    badge,
    confirm,
    fill_in_subscription,
    follow,
    open_subscription,
    press,
    said,
    search,
    select_all,
)
from tests.support.site import order, path_of, unique
from tests.support.waiting import wait_for

pytestmark = pytest.mark.kafka


def main(page):
    return page.get_by_role("main")


def test_an_order_is_found_however_it_is_typed_and_wherever_we_hold_it(site, console, receiver):
    subscription, in_data, torn = site.subscribe(receiver), unique("o"), unique("o")
    record = order(subscription)
    site.produce("order.paid", record)
    site.produce("order.paid", f'{{"order_id": "{torn}", "total":'.encode())
    site.publish(subscription, {"order_id": in_data})
    site.wait_for_counts(subscription, delivered=2)
    wait_for(lambda: site.get("/internal/explain", q=torn)["rejected_events"])
    for typed in (record["order_id"].upper(), f"#{record['order_id']}", in_data):
        search(console, typed)
        expect(console.get_by_role("heading", name=typed, exact=True)).to_be_visible()
        expect(badge(console, "delivered")).to_be_visible()
    search(console, torn)
    expect(main(console)).to_contain_text("not JSON")
    search(console, unique("o"))
    expect(main(console)).to_contain_text("We searched our own ids")


def test_the_overview_and_the_reports_agree_after_resends_and_days_are_labelled(new_site, browser, receiver):
    site = new_site("web", "worker", "beat", WEBHOOK_TIMEZONE="Asia/Shanghai")
    subscription = site.subscribe(receiver)
    site.publish_many(site.event_for(subscription) for _ in range(7))
    site.wait_for_counts(subscription, delivered=7)
    site.act(subscription, "replay", {"include": ["delivered"]})
    wait_for(lambda: sum(row["attempt_number"] for row in site.deliveries(subscription)) == 14)
    with closing(browser.new_context(base_url=site.url)) as context:
        page = context.new_page()
        page.goto("/console/?span=month")
        page.get_by_label("Password").fill(site.settings["CONSOLE_PASSWORD"])
        page.keyboard.press("Enter")
        expect(page.locator(".key").first).to_have_text("Delivered 7")
        expect(main(page)).to_contain_text("30 days, UTC")
        follow(page, "Reports")
        expect(page.locator("tfoot td").nth(3)).to_have_text("7")


def test_resuming_counts_what_was_missed_and_offers_to_send_it(site, console, receiver):
    subscription = site.subscribe(receiver)
    open_subscription(console, subscription)
    confirm(console, "Pause")
    expect(said(console)).to_have_text("The subscription is paused.")
    site.publish_many(site.event_for(subscription) for _ in range(3))
    press(console, "Resume")
    expect(console.locator("#missed")).to_contain_text("It missed 3 events")
    press(console, "Send the missed events")
    site.wait_for_counts(subscription, delivered=3)


def test_the_step_offered_for_a_paused_subscriptions_event_delivers_it(site, console, receiver):
    subscription = site.subscribe(receiver, is_active=False)
    search(console, site.publish(subscription))
    confirm(console, "Switch on and send it")
    expect(badge(console, "delivered")).to_be_visible()


def test_a_corrected_header_says_how_many_retries_keep_the_old_one(site, console, new_receiver):
    receiver = new_receiver(lambda request: 200 if request.headers["x-key"] == "right" else 401)
    subscription = site.subscribe(receiver, headers={"X-Key": "wrong"}, retry_backoff=[3600])
    site.publish_many(site.event_for(subscription) for _ in range(2))
    site.wait_for_counts(subscription, retrying=2)
    open_subscription(console, subscription, "/edit")
    console.get_by_text("Payload and headers").click()
    console.get_by_label("Extra headers").fill("X-Key: right")
    press(console, "Save")
    expect(console.get_by_text("Waiting deliveries that keep an old")).to_contain_text(": 2.")
    press(console, "Retarget them")
    site.wait_for_counts(subscription, delivered=2)
    expect(console.get_by_text("Waiting deliveries that keep an old")).to_have_count(0)


def test_a_partner_is_told_why_nothing_comes_and_until_when(site, page, new_receiver):
    subscription = site.subscribe(new_receiver((429, b"", {"Retry-After": "600"})))
    site.delivery(site.publish(subscription), state="retrying")
    page.goto(site.act(subscription, "portal-link", {})["url"])
    expect(main(page)).to_contain_text(re.compile(r"held until .*\d\d:\d\d.*because the receiver asked us to wait"))
    site.change(subscription, is_suspended=True)
    page.reload()
    expect(main(page)).to_contain_text(re.compile("suspended.*until", re.IGNORECASE | re.DOTALL))


def test_the_portals_lists_follow_what_is_done_and_an_mdp_id_is_found(site, page, new_receiver):
    receiver = new_receiver(500)
    subscription = site.subscribe(
        receiver, max_attempts=1, protocol="mdp", protocol_options={"app_key": "a", "encryption": 0}
    )
    delivery = site.delivery(site.publish(subscription), state="dead")
    receiver.answer = 200, b'{"code": 0}'
    page.goto(site.act(subscription, "portal-link", {})["url"])
    press(page, "Replay dead")
    follow(page, "Overview")
    expect(badge(page, "delivered")).to_be_visible()
    site.publish(subscription)
    expect(badge(page, "delivered")).to_have_count(2)

    follow(page, "Deliveries")
    search(page, str(receiver.requests[0].json["eventTriggerId"]))
    page.wait_for_url(f"**/deliveries/{delivery['id']}")


def test_a_renamed_subscriber_has_one_name_and_is_found_by_it(site, console, new_receiver):
    old, new = unique("Old"), unique("New")
    subscription = site.subscribe(new_receiver(500), subscriber_name=old, max_attempts=1)
    delivery = site.delivery(site.publish(subscription), state="dead")
    wait_for(lambda: site.get("/internal/alerts", subscription_id=subscription["id"])["data"])
    site.change(subscription, subscriber_name=new)
    console.goto("/console/deliveries")
    console.get_by_label("Subscription").fill(f" {new.upper()} ")
    press(console, "Filter")
    expect(console.locator("tbody tr")).to_have_count(1)
    about = (f"deliveries/{delivery['id']}", f"events/{delivery['event_id']}")
    for path in ("alerts", "deliveries", "reports?group_by=subscription", *about):
        text = console.goto(f"/console/{path}").text()
        assert (old in text, new in text) == (False, True), path


def test_an_acknowledged_alert_comes_back_only_for_new_trouble(site, console, new_receiver):
    receiver = new_receiver(500)
    subscription = site.subscribe(receiver, max_attempts=1)

    def fail_once_more():
        site.delivery(site.publish(subscription), state="dead")
        console.goto(f"/console/alerts?acknowledged=false&subscription_id={subscription['id']}")
        return console.get_by_role("button", name="Acknowledge").count()

    assert fail_once_more() == 1
    press(console, "Acknowledge")
    expect(said(console)).to_contain_text("acknowledged")
    site.sweep()
    assert fail_once_more() == 0
    receiver.answer = 401
    assert fail_once_more() == 1


def test_a_schedule_is_read_as_typed_and_shown_as_it_results(site, console, receiver):
    subscription = site.subscribe(receiver)
    open_subscription(console, subscription, "/edit")
    console.get_by_text("Retries, pace and order").click()
    console.get_by_label("Waits between attempts").fill("1h 30m, 2h, 5h")
    console.get_by_label("Most attempts").fill("3")
    press(console, "Save")
    expect(said(console)).to_contain_text("only 2 of the 3 waits are used")
    expect(console.locator("dt:text-is('Never used') + dd")).to_contain_text("5")
    assert site.get(path_of(subscription))["retry_backoff"] == [5400, 7200, 18000]


def test_wrong_values_are_refused_in_plain_words(console, receiver):
    fill_in_subscription(console, receiver, "Partner", "f-1, f-2")
    press(console, "Create subscription")
    expect(console.locator("#franchise_id-error")).to_contain_text("create a partner")
    console.goto("/console/new-event-type")
    console.get_by_label("Code").fill("order paid!")
    press(console, "Register")
    expect(console.locator("#code-error")).to_have_text(
        "This must be words joined by dots, colons or slashes, such as order.paid."
    )


def test_a_type_in_use_names_its_subscriptions_and_can_be_switched_off(site, console, receiver):
    code, name = unique("kind") + ".made", unique("Bakery")
    site.post("/internal/event-types", {"code": code})
    subscription = site.subscribe(receiver, events=[code], subscriber_name=name)
    console.goto(f"/console/event-types/{code}")
    confirm(console, "Delete")
    expect(console.get_by_role("alert")).to_contain_text(name)

    console.get_by_label("Switched on").uncheck()
    press(console, "Save")
    expect(said(console)).to_have_text("Saved.")
    refused = site.post("/internal/events", site.event_for(subscription, type=code), expect=422)
    assert site.get(f"/internal/rejected-events/{refused['rejected_event_id']}")["reason"] == "disabled_type"
    assert site.get(path_of(subscription))["events"] == [code]

    site.call("PATCH", f"/internal/event-types/{code}", {"is_active": True})
    site.post(f"/internal/rejected-events/{refused['rejected_event_id']}/reprocess")
    receiver.wait()


def test_a_rejected_record_shows_an_excerpt_and_can_be_dismissed(site, console):
    code = unique("unknown")
    site.post("/internal/events", {"type": code, "data": {"note": "extra cheese"}}, expect=422)
    console.goto(f"/console/rejected?type={code}")
    expect(console.locator("code")).to_contain_text("extra cheese")
    press(console, "Dismiss")
    expect(console.get_by_text("No rejected event matches")).to_be_visible()
    console.goto(f"/console/rejected?type={code}&dismissed=true")
    expect(console.locator("code")).to_contain_text("extra cheese")


def test_a_list_has_its_total_and_a_way_back(site, console, receiver):
    subscription = site.subscribe(receiver)
    site.publish_many(site.event_for(subscription, ordering_key=f"o-{n}") for n in range(120))
    select_all(console, subscription)
    for link, first, shown in (("Older", 69, 50), ("Older", 19, 20), ("Newer", 69, 50), ("Newer", 119, 50)):
        follow(console, link)
        expect(console.locator("tbody tr").first).to_contain_text(f"o-{first}")
        expect(main(console)).to_contain_text(f"Showing {shown} of 120")


def test_a_link_is_copied_with_its_button(site, console, receiver):
    console.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_subscription(console, site.subscribe(receiver), "/links")
    press(console, "Create link")
    press(console, "Copy")
    expect(console.get_by_role("button", name="Copied")).to_be_visible()
    assert console.evaluate("navigator.clipboard.readText()") == console.locator("#link").input_value()


def test_a_live_refresh_keeps_the_scroll_position_and_what_is_open(site, console, new_receiver):
    subscription = site.subscribe(new_receiver(500), retry_backoff=[0.1, 3600], max_attempts=9)
    delivery = site.delivery(site.publish(subscription), attempt_number=2)
    console.set_viewport_size({"width": 800, "height": 400})
    console.goto(f"/console/deliveries/{delivery['id']}")
    console.locator("#attempt-1 summary").click()
    position = console.evaluate("scrollY")
    site.post(f"/internal/webhook-deliveries/{delivery['id']}/retry")
    expect(console.locator("#attempt-3")).to_be_attached()
    expect(console.locator("#attempt-1")).to_have_attribute("open", "")
    assert console.evaluate("scrollY") == position > 0


def test_an_erasure_is_counted_and_confirmed_before_it_is_done(site, console, receiver):
    subscription, key = site.subscribe(receiver), unique("o")
    event_id = site.publish(subscription, {"name": "Private"}, ordering_key=key)
    console.goto("/console/erasures")
    console.get_by_label("Order or key").fill(key)
    press(console, "Count them")
    expect(said(console)).to_contain_text("This matches 1 event and 0 rejected events.")
    assert site.get(f"/internal/events/{event_id}")["data"] == {"name": "Private"}
    press(console, "Erase")
    expect(console.get_by_text("1 event and 0 rejected events erased").first).to_be_visible()
    console.goto(f"/console/events/{event_id}")
    expect(main(console)).to_contain_text("Erased")
    expect(main(console)).not_to_contain_text("Private")
