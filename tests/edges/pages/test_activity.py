"""Charts, counts and periods lead to the deliveries that they stand for. In Chromium."""

from datetime import timedelta

from playwright.sync_api import expect

from tests.edges.pages.browsing import follow, open_subscription, press
from tests.support.backlogs import add_partitions
from tests.support.site import number


def backdate(site, delivery, age):
    site.sql(
        """UPDATE webhook_events SET created_at = created_at - %(age)s WHERE id = %(event)s;
        UPDATE webhook_history SET accepted_at = accepted_at - %(age)s WHERE id = %(delivery)s;
        UPDATE webhook_attempts SET accepted_at = accepted_at - %(age)s WHERE delivery_id = %(delivery)s""",
        {"age": age, "event": number(delivery["event_id"]), "delivery": number(delivery["id"])},
    )


def rows(page):
    return page.locator("tbody tr")


def test_an_endpoint_and_its_partner_have_a_chart_and_an_error_rate_that_lead_to_the_deliveries(
    site, console, new_receiver
):
    receiver, partner = new_receiver(lambda request: request.data["status"]), site.add_partner()
    flaky, steady = (
        site.subscribe(receiver, partner_id=partner["id"], franchise_id=franchise, max_attempts=1)
        for franchise in partner["franchise_ids"]
    )
    site.publish_many(site.event_for(flaky, {"status": status}) for status in (200, 200, 200, 500))
    site.publish(steady, {"status": 200})
    site.wait_for_counts(flaky, delivered=3, dead=1)
    site.wait_for_counts(steady, delivered=1)
    console.goto(site.act(partner, "portal-link", {})["url"])

    for page, rate, delivered in (
        (f"/console/subscriptions/{flaky['id']}", "25%", 3),
        (f"/console/partners/{partner['id']}?days=30", "20%", 4),
        (f"/portal/subscriptions/{flaky['id']}/", "25%", 3),
        (f"/portal/partners/{partner['id']}/", "20%", 4),
    ):
        console.goto(page)
        expect(console.locator("#error-rate")).to_have_text(rate)
        console.locator(".plot .is-bad rect").click()
        expect(rows(console).locator(".badge")).to_have_text(["dead"])
        console.goto(page)
        follow(console, f"Delivered {delivered}")
        expect(rows(console).locator(".badge")).to_have_text(["delivered"] * delivered)

    console.goto(f"/console/reports?subscription_id={flaky['id']}&group_by=event_type")
    follow(console, "3")
    expect(rows(console).locator(".badge")).to_have_text(["delivered"] * 3)


def test_a_quick_period_and_a_replay_since_the_failures_began_leave_out_an_earlier_outage(site, console, new_receiver):
    receiver = new_receiver(lambda request: request.data["status"])
    subscription = site.subscribe(receiver, max_attempts=1)
    add_partitions(site.settings["DATABASE_URL"], "4 days")
    for name, days_ago, status in (
        ("earlier outage", 4, 500),
        ("recovered", 3, 200),
        ("first failure", 2, 500),
        ("got through", 2, 200),
        ("last failure", 0, 500),
    ):
        sent = site.delivery(site.publish(subscription, {"status": status}, ordering_key=name), attempt_number=1)
        backdate(site, sent, timedelta(days=days_ago))

    console.goto(f"/console/deliveries?subscription_id={subscription['id']}")
    follow(console, "24 hours")
    expect(rows(console)).to_have_count(1)
    expect(console.get_by_role("link", name="24 hours")).to_have_attribute("aria-current", "true")

    receiver.answer = lambda _: 200
    open_subscription(console, subscription, "/replays")
    follow(console, "Since the failures began")
    press(console, "Start replay")
    site.wait_for_counts(subscription, delivered=4, dead=1)
    assert [row["ordering_key"] for row in site.deliveries(subscription, state="dead")] == ["earlier outage"]
