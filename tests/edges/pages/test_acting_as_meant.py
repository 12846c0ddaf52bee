"""A form or a button does what was meant, or says why not. In Chromium, with no worker."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.edges.pages.browsing import confirm, fill_in_subscription, follow, open_subscription, press, said
from tests.support.site import PARTNERS_HOST, path_of, unique

pytestmark = pytest.mark.in_process

URL = "http://127.0.0.1:9/hooks"


def alert(page):
    return page.get_by_role("alert")


def test_a_date_without_a_time_is_not_dropped(site, console):
    name = unique("key")
    console.goto("/console/api-keys")
    console.get_by_label("Name", exact=True).fill(name)
    console.get_by_label("Expires").focus()
    console.keyboard.type("01312040")
    press(console, "Make key")
    expect(console.get_by_label("Expires")).to_be_focused()
    assert name not in [key["name"] for key in site.get("/internal/api-keys")["data"]]


def test_dismissing_all_takes_only_what_the_list_showed(site, console):
    code = unique("unknown")

    def reject(franchise):
        site.post("/internal/events", {"type": code, "franchise_id": franchise, "data": {}}, expect=422)

    for franchise in ("f-1", "f-1", "f-2"):
        reject(franchise)
    console.goto(f"/console/rejected?reason=unregistered_type&type={code}&franchise_id=f-1")
    reject("f-1")
    press(console, "Dismiss them all")
    expect(console.get_by_role("dialog")).to_contain_text("2 rejected events")
    console.get_by_role("dialog").get_by_role("button", name="Dismiss them all").click()
    expect(said(console)).to_have_text("Dismissed 2 events.")
    assert [row["franchise_id"] for row in site.get("/internal/rejected-events", type=code)["data"]] == ["f-1", "f-2"]


def test_a_change_that_cuts_a_receiver_off_is_saved_only_after_a_warning(site, console):
    subscription, partner = site.subscribe(URL), site.add_partner()
    open_subscription(console, subscription, "/edit")
    console.get_by_label("Secret", exact=True).fill("whsec_" + "A" * 32)
    press(console, "Save")
    expect(alert(console)).to_contain_text("refuse every request")
    assert site.get(path_of(subscription))["updated_at"] == subscription["updated_at"]
    press(console, "Save all the same")
    expect(said(console)).to_contain_text("Saved.")
    assert "secret" in site.get(f"{path_of(subscription)}/changes")["data"][0]["changes"]

    console.goto(f"/console/partners/{partner['id']}/edit")
    console.get_by_label("Franchises").fill("")
    press(console, "Save")
    expect(alert(console)).to_contain_text("receives nothing")
    follow(console, "Cancel")
    expect(console.get_by_label("Franchises")).to_be_visible()
    assert site.get(path_of(partner))["franchise_ids"] == partner["franchise_ids"]


def test_a_value_that_would_match_nothing_is_understood_or_questioned(site, console, receiver):
    for franchise, pattern, warning in (("f-2*", "", "f-2*"), ("f-1 f-2", "", "f-1 f-2"), ("f-1", "ordr.*", "order.*")):
        fill_in_subscription(console, receiver, "Partner", franchise)
        console.get_by_label("Other patterns").fill(pattern)
        press(console, "Create subscription")
        expect(alert(console)).to_contain_text(warning)

    subscription = site.subscribe(URL, store_id="s-1", retry_backoff=[5400, 0.5])
    open_subscription(console, subscription, "/edit")
    console.get_by_label("Store", exact=True).fill(" * ")
    console.get_by_text("Retries, pace and order").click()
    waits = console.get_by_label("Waits between attempts")
    expect(waits).to_have_value("1h 30m, 500ms")
    waits.fill("10s, 1,5h")
    press(console, "Save")
    expect(console.locator("#retry_backoff-error")).to_contain_text("1.5h")
    waits.fill("10s,1.5h")
    press(console, "Save")
    expect(console.locator("dt:text-is('Waits') + dd")).to_contain_text("10s, 1h 30m")
    assert site.get(path_of(subscription))["store_id"] is None

    console.goto(site.act(site.add_partner(franchise_ids=["*"]), "portal-link", {})["url"])
    console.goto(f"{console.url.rstrip('/')}/new")
    console.get_by_label("Franchise", exact=True).fill("f-2*")
    press(console, "Add endpoint")
    expect(alert(console)).to_contain_text("no wildcard")


@pytest.mark.parametrize("area", ["console", "portal"])
def test_the_second_of_two_people_who_change_one_header_is_told(site, console, area):
    partner = site.add_partner()
    url = f"http://{PARTNERS_HOST}:9/hooks"
    subscription = site.subscribe(url, partner_id=partner["id"], franchise_id="*")
    if area == "portal":
        console.goto(site.act(partner, "portal-link", {})["url"])
    form = f"/{area}/subscriptions/{subscription['id']}/{'edit' if area == 'console' else 'settings'}"

    def save_header(page, value):
        page.evaluate("document.querySelectorAll('form details').forEach((details) => (details.open = true))")
        page.get_by_label("Extra headers").fill(f"X-Key: {value}")
        press(page, "Save")

    console.goto(form)
    save_header(console, "first")
    console.goto(form)
    with closing(console.context.new_page()) as other:
        other.goto(form)
        save_header(other, "theirs")
        expect(said(other)).to_contain_text("Saved.")
    save_header(console, "mine")
    expect(console.locator("#headers-error")).to_contain_text("Someone else changed this")
    press(console, "Save")
    expect(said(console)).to_contain_text("Saved.")


def test_the_second_of_two_people_who_change_the_secret_is_told(site, console):
    subscription = site.subscribe(URL)
    open_subscription(console, subscription, "/edit")
    site.act(subscription, "rotate-secret", {})
    console.get_by_label("Secret", exact=True).fill("whsec_" + "B" * 32)
    press(console, "Save")
    expect(console.locator("#secret-error")).to_contain_text("Someone else changed this")


def test_a_refusal_names_its_cause_and_the_way_on(site, console):
    paused = site.subscribe(URL, is_active=False)
    twin = site.subscribe(URL, franchise_id=paused["franchise_id"])
    open_subscription(console, paused)
    press(console, "Resume")
    expect(alert(console)).to_contain_text("pause or delete the other")
    follow(console, "Go back")
    expect(console.get_by_role("button", name="Resume")).to_be_visible()

    delivery = site.delivery(site.publish(twin))
    console.goto(f"/console/deliveries/{delivery['id']}")
    site.call("DELETE", path_of(twin))
    press(console, "Retry now")
    expect(alert(console)).to_contain_text("Create a new subscription")
    follow(console, "Go back")
    expect(console.get_by_role("heading", name="Attempts")).to_be_visible()
    expect(console.get_by_role("button", name="Retry now")).to_have_count(0)


def test_a_hidden_field_does_not_block_a_form_and_each_error_is_listed_by_its_label(console, receiver):
    fill_in_subscription(console, receiver, "Partner", unique("f"))
    console.get_by_label("Secret", exact=True).fill("short")
    press(console, "Create subscription")
    expect(alert(console)).to_contain_text("Secret: This must have at least 8 characters.")
    console.get_by_label("Protocol", exact=True).select_option("mdp")
    console.get_by_label("App key").fill("1001")
    press(console, "Create subscription")
    expect(console.get_by_role("heading", name="The subscription is created")).to_be_visible()


def test_a_deactivated_user_is_not_given_an_invitation(site, console):
    user = site.post("/internal/users", {"email": f"{unique('gone')}@example.com", "role": "viewer"})
    console.goto("/console/staff")
    site.call("PATCH", f"/internal/users/{user['id']}", {"is_active": False})
    console.get_by_role("group", name=user["email"]).get_by_role("button", name="New invitation").click()
    expect(alert(console)).to_contain_text("Activate")


def test_a_report_without_a_first_day_downloads_the_days_that_it_shows(console):
    console.goto("/console/reports")
    console.get_by_label("First day").fill("")
    press(console, "Show")
    console.goto(console.get_by_role("link", name="Download CSV").get_attribute("href").replace("format=csv", ""))
    expect(console.get_by_label("First day")).to_have_value("")


def test_missed_events_are_remembered_until_they_are_sent_or_dismissed(site, console):
    subscription = site.subscribe(URL)
    open_subscription(console, subscription)
    for missed in (1, 0):
        confirm(console, "Pause")
        expect(said(console)).to_contain_text("paused")
        site.publish_many(site.event_for(subscription) for _ in range(missed))
        press(console, "Resume")
        expect(said(console)).to_contain_text("The subscription is on")
    expect(console.get_by_role("main")).not_to_contain_text("No missed event")
    console.goto(site.act(subscription, "portal-link", {})["url"])
    expect(console.locator("#missed")).to_contain_text("It missed 1 event")
    open_subscription(console, subscription)
    expect(console.locator("#missed")).to_contain_text("It missed 1 event")
    confirm(console, "Dismiss")
    expect(said(console)).to_contain_text("will not be sent")
    expect(console.locator("#missed")).to_have_count(0)
