"""Pages tell the true outcome of sends, and ask before anything arrives twice. In Chromium, with workers."""

from playwright.sync_api import expect

from tests.edges.pages.browsing import badge, open_subscription, press, said, search
from tests.support.site import unique
from tests.support.waiting import wait_for


def alert(page):
    return page.get_by_role("alert")


def test_what_was_delivered_is_sent_again_only_after_a_question(site, console, receiver):
    subscription = site.subscribe(receiver)
    first, _ = (site.delivery(site.publish(subscription), state="delivered") for _ in range(2))
    portal = site.act(subscription, "portal-link", {})["url"]
    console.goto(portal)
    for area in ("/console", f"/portal/subscriptions/{subscription['id']}"):
        console.goto(f"{area}/deliveries/{first['id']}")
        press(console, "Send again")
        expect(alert(console)).to_contain_text("already delivered")
    open_subscription(console, subscription, "/replays")
    console.get_by_label("Delivered").check()
    press(console, "Start replay")
    expect(alert(console)).to_contain_text("2 events were already delivered")
    assert len(receiver.requests) == 2
    press(console, "Send them")
    wait_for(lambda: len(receiver.requests) == 4)


def test_an_order_shows_its_trouble_first_and_its_true_count(site, console, new_receiver):
    subscription = site.subscribe(new_receiver(lambda request: 500 if b"bad" in request.body else 200), max_attempts=1)
    few, many = unique("o"), unique("o")
    for key, notes in ((few, ["good"] * 5 + ["bad"]), (many, ["bad"] + ["good"] * 59)):
        site.publish_many(site.event_for(subscription, {"note": note}, ordering_key=key) for note in notes)
    site.wait_for_counts(subscription, delivered=64, dead=2)
    for key, count in ((few, 6), (many, 60)):
        search(console, key)
        expect(console.get_by_role("main")).to_contain_text(f"{count} events were accepted.")
        expect(console.get_by_role("main")).to_contain_text("1 of them has not been delivered")
        expect(console.get_by_role("main").locator(".badge").first).to_have_text("dead")


def test_the_status_follows_the_first_send_while_the_page_is_open(site, console, new_receiver):
    subscription = site.subscribe(new_receiver(410))
    console.clock.install()
    open_subscription(console, subscription)
    expect(badge(console, "untried")).to_be_visible()
    site.publish(subscription)
    wait_for(lambda: site.get(f"/internal/webhook-subscriptions/{subscription['id']}")["status"] == "disabled")
    console.clock.fast_forward(5000)
    expect(badge(console, "disabled")).to_be_visible()
    expect(console.get_by_role("button", name="Resume")).to_be_visible()


def test_a_replay_says_what_it_skipped_and_who_can_send_it(site, page, new_receiver):
    scope = {"franchise_id": unique("f")}
    site.publish(scope, {"note": "from before the subscription"})
    subscription = site.subscribe(new_receiver(500), max_attempts=1, transform="data.note", **scope)
    site.act(subscription, "replay", {"include": ["missing"]})
    _, erased = (site.publish(subscription, {"note": "hello"}) for _ in range(2))
    site.wait_for_counts(subscription, dead=3)
    site.post("/internal/erasures", {"event_ids": [erased]})
    site.change(subscription, transform=None, webhook_url=new_receiver().url)
    page.goto(site.act(subscription, "portal-link", {})["url"])
    press(page, "Replay dead")
    expect(page.get_by_role("main")).to_contain_text("sent of each event. Only the operator can send it.")
    expect(page.get_by_role("main")).to_contain_text("its event is older than the subscription")
    expect(page.get_by_role("main")).to_contain_text("1 delivery was skipped, because its content was erased.")


def test_a_new_schema_error_opens_an_alert_which_closes_with_its_cause(site, console):
    code = unique("kind") + ".made"
    schema = {"required": ["total", "store"], "properties": {"total": {"type": "number"}}}
    site.post("/internal/event-types", {"code": code, "schema": schema})

    def open_alerts():
        alerts = site.get("/internal/alerts", kind="event_rejected", acknowledged=False)["data"]
        return [alert["id"] for alert in alerts if code in alert["last_error"]]

    def reject(**data):
        site.post("/internal/events", {"type": code, "data": data}, expect=422)
        return open_alerts()

    (first,) = reject(total="many", store="s-1")
    site.post(f"/internal/alerts/{first}/acknowledge")
    assert reject(total="more", store="s-1") == []
    mixed = [{"type": code, "data": data} for data in ({"total": 5}, {"total": "most", "store": "s-1"})]
    site.request("POST", "/internal/events/batch", {"events": mixed})
    assert open_alerts() != []

    console.goto("/console/rejected?reason=schema_mismatch")
    press(console, "Dismiss them all")
    console.get_by_role("dialog").get_by_role("button", name="Dismiss them all").click()
    expect(said(console)).to_contain_text("Dismissed")
    site.sweep()
    console.goto("/console/alerts?kind=event_rejected")
    expect(console.get_by_text("Its cause is gone").first).to_be_visible()
    assert open_alerts() == []
    assert reject(total=5) != []
