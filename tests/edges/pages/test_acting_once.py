"""An action happens once, and only when it was asked for. In Chromium."""

from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.edges.pages.browsing import (
    confirm,
    fill_in_subscription,
    follow,
    open_subscription,
    press,
    said,
    select_all,
)
from tests.support.site import SUBSCRIPTIONS, path_of, unique


def press_twice(page, name):
    """As a double click does: the browser drops the first answer, and shows the second."""
    send_twice = """(button) => {
        fetch(button.form.action, {method: "POST", body: new FormData(button.form), redirect: "manual"});
        button.click();
    }"""
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).evaluate(send_twice)


def dead_letters(site, receiver, *types):
    subscription = site.subscribe(receiver, max_attempts=1)
    site.publish_many(site.event_for(subscription, type=code) for code in types)
    site.wait_for_counts(subscription, dead=len(types))
    return subscription


def test_a_double_click_creates_one_subscription_and_shows_its_secret(site, console, receiver):
    name = unique("Twice")
    fill_in_subscription(console, receiver, name, unique("f"))
    press_twice(console, "Create subscription")
    secret = console.get_by_label("Secret").input_value()
    (subscription,) = site.get(SUBSCRIPTIONS, q=name)["data"]
    site.publish(subscription)
    (request,) = receiver.wait()
    assert Webhook(secret).verify(request.body, request.headers)
    assert site.tables_holding(secret.removeprefix("whsec_")) == set()


def test_a_double_click_makes_one_link_one_retry_and_one_replay(site, console, new_receiver):
    subscription = dead_letters(site, new_receiver(500), "order.paid")
    open_subscription(console, subscription, "/links")
    press_twice(console, "Create link")
    expect(console.get_by_role("button", name="Copy")).to_be_visible()
    assert len(site.get(f"{path_of(subscription)}/portal-link")["data"]) == 1

    select_all(console, subscription)
    press_twice(console, "Retry selected")
    expect(said(console)).to_have_text("Queued one more attempt of 1 delivery.")
    assert len(site.delivery(site.deliveries(subscription)[0], attempt_number=2)["actions"]) == 1

    open_subscription(console, subscription, "/replays?include=dead")
    press_twice(console, "Start replay")
    assert len(site.get(f"{path_of(subscription)}/replays")["data"]) == 1


def test_enter_in_the_previews_field_previews_an_example_of_the_franchise_and_store(site, console, receiver):
    subscription = site.subscribe(receiver, store_id="s-9")
    open_subscription(console, subscription, "/edit")
    console.get_by_text("Payload and headers").click()
    console.get_by_label("Filter", exact=True).fill("store_id == 's-9'")
    console.get_by_label("Try both on an event").press("Enter")
    expect(console.locator("#preview")).to_contain_text("The filter lets it through.")
    expect(console.locator("#preview")).to_contain_text(f'"franchise_id": "{subscription["franchise_id"]}"')
    assert site.get(path_of(subscription))["filter"] is None


def test_the_second_of_two_editors_is_told_and_loses_nothing(site, console, receiver):
    subscription = site.subscribe(receiver)
    open_subscription(console, subscription, "/edit")
    site.change(subscription, subscriber_name="Theirs", store_id="s-1")
    console.get_by_label("Subscriber name").fill("Mine")
    console.get_by_label("Contact email").fill("mine@example.com")
    press(console, "Save")
    expect(console.locator("#subscriber_name-error")).to_contain_text('Someone else changed this to "Theirs"')
    expect(console.get_by_label("Contact email")).to_have_value("mine@example.com")
    assert site.get(path_of(subscription))["subscriber_name"] == "Theirs"

    press(console, "Save")
    expect(said(console)).to_have_text("Saved.")
    saved = site.get(path_of(subscription))
    assert (saved["subscriber_name"], saved["contact_email"], saved["store_id"]) == ("Mine", "mine@example.com", "s-1")


def test_what_was_typed_outlives_the_sign_in(site, console, receiver):
    name = unique("Typed")
    fill_in_subscription(console, receiver, name, unique("f"))
    site.sql("UPDATE webhook_sessions SET expires_at = now()")
    press(console, "Create subscription")
    console.get_by_label("Password").fill(site.settings["CONSOLE_PASSWORD"])
    console.keyboard.press("Enter")
    expect(said(console)).to_contain_text("nothing was saved")
    expect(console.get_by_label("Subscriber name")).to_have_value(name)
    assert not site.get(SUBSCRIPTIONS, q=name)["data"]
    press(console, "Create subscription")
    expect(console.get_by_role("heading", name="The subscription is created")).to_be_visible()


def test_retrying_what_was_delivered_asks_first_and_ending_counts_truly(site, console, new_receiver):
    receiver = new_receiver(lambda request: request.data["status"])
    subscription = site.subscribe(receiver, retry_backoff=[3600])
    site.publish_many(site.event_for(subscription, {"status": status}) for status in (200, 200, 500))
    site.wait_for_counts(subscription, delivered=2, retrying=1)
    select_all(console, subscription)
    press(console, "Retry selected")
    expect(console.get_by_role("alert")).to_contain_text("2 of the 3 selected were already delivered")
    follow(console, "Cancel")

    console.get_by_label("Select all").check()
    confirm(console, "End selected")
    expect(said(console)).to_contain_text("Ended 1 delivery. Skipped 2 deliveries.")
    assert len(receiver.requests) == 3

    console.get_by_label("Select all").check()
    press(console, "Retry selected")
    press(console, "Retry all the same")
    assert len(receiver.wait(6)) == 6


def test_replay_all_keeps_the_filter_and_tells_queued_delivered_and_failed_apart(site, console, new_receiver):
    receiver = new_receiver(500)
    subscription = dead_letters(site, receiver, "order.paid", "order.paid", "order.ready")
    statuses = iter((200, 500))
    receiver.answer = lambda _: next(statuses)
    select_all(console, subscription, state="dead", event_type="order.paid")
    follow(console, "Replay all these dead deliveries")
    press(console, "Start replay")
    expect(console.get_by_text("2 queued")).to_contain_text("1 delivered, 1 failed, 0 waiting")
    expect(console.locator("[data-live] .badge").last).to_have_text("failed")
    assert [request.json["type"] for request in receiver.requests[3:]] == ["order.paid"] * 2


def test_missed_events_are_counted_before_they_are_sent(site, console, receiver):
    scope = {"franchise_id": unique("f")}
    site.publish_many(site.event_for(scope) for _ in range(2))
    subscription = site.subscribe(receiver, **scope)
    open_subscription(console, subscription, "/replays?include=missing")
    press(console, "Start replay")
    expect(console.get_by_role("alert")).to_contain_text("This sends 2 events that this subscription never had.")
    expect(console.get_by_role("alert")).to_contain_text("2 of them came before it was created.")
    assert site.get(f"{path_of(subscription)}/replays")["data"] == []
    press(console, "Send them")
    site.wait_for_counts(subscription, delivered=2)


def test_a_second_rotation_warns_and_a_new_protocol_shows_its_credentials(site, console, receiver):
    subscription = site.subscribe(receiver)
    open_subscription(console, subscription)
    confirm(console, "Rotate secret")
    follow(console, "Continue")
    press(console, "Rotate secret")
    expect(console.get_by_role("alert")).to_contain_text("Rotating again stops it at once")
    assert len(site.get(f"{path_of(subscription)}/changes")["data"]) == 2

    open_subscription(console, subscription, "/edit")
    console.get_by_label("Protocol", exact=True).select_option("mdp")
    console.get_by_label("App key").fill("app-1")
    press(console, "Save")
    expect(console.locator("main label")).to_have_text(["Token", "Encoding aes key"])

    open_subscription(console, subscription, "/edit")
    console.get_by_label("Protocol", exact=True).select_option("standard")
    press(console, "Save")
    secret = console.get_by_label("Secret").input_value()
    site.publish(subscription)
    (request,) = receiver.wait()
    assert Webhook(secret).verify(request.body, request.headers)
