"""A page that refreshes itself acts on what its user chose, and says when it is out of date. In Chromium."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.edges.pages.browsing import badge, press, said, select_all
from tests.support.site import SUBSCRIPTIONS, path_of, unique

pytestmark = pytest.mark.in_process

URL = "http://127.0.0.1:9/hooks"
LONGEST_WAIT_MS = 15_000


def refresh(page):
    """Skip the wait, and return once the page has dealt with the answer. Its clock must have been installed."""
    with page.expect_request_finished(lambda request: "x-live" in request.headers):
        page.clock.fast_forward(LONGEST_WAIT_MS)
    page.evaluate("fetch('/healthz').then(() => null)")


def test_a_refresh_keeps_the_focus_on_the_same_subscribers_button_or_on_none(site, console):
    scope, key = {"franchise_id": unique("f")}, unique("o")
    site.publish(scope, ordering_key=key)
    subscriptions = {
        name: site.subscribe(f"{URL}/{name}", subscriber_name=name, **scope) for name in ("One", "Two", "Three")
    }
    console.clock.install()
    console.goto(f"/console/search?q={key}")
    buttons = console.get_by_role("button", name="Send it now")
    subscriber_of = "(button) => button.form.elements.subscription_id.value"

    gone = buttons.last.evaluate(subscriber_of)
    buttons.last.focus()
    site.call("DELETE", f"{SUBSCRIPTIONS}/{gone}")
    refresh(console)
    expect(buttons).to_have_count(2)
    expect(console.locator("button:focus")).to_have_count(0)

    meant = buttons.last.evaluate(subscriber_of)
    buttons.last.focus()
    buttons.last.evaluate("(button) => button.classList.add('old')")
    refresh(console)
    expect(console.locator(".old")).to_have_count(0)
    console.keyboard.press("Enter")
    expect(said(console)).to_be_visible()
    replayed = [sub["id"] for sub in subscriptions.values() if sub["id"] != gone and has_work(site, sub)]
    assert replayed == [meant]


def has_work(site, subscription):
    return site.deliveries(subscription) or site.get(f"{path_of(subscription)}/replays")["data"]


def test_a_selection_stays_whole_while_rows_arrive(site, console):
    subscription = site.subscribe(URL)
    selected = site.publish_many(site.event_for(subscription) for _ in range(50))
    console.clock.install()
    select_all(console, subscription)
    site.publish_many(site.event_for(subscription) for _ in range(30))
    refresh(console)
    expect(console.locator("[name=ids]:checked")).to_have_count(50)
    expect(console.get_by_text("Selected: 50")).to_be_visible()

    console.locator("[name=ids]").first.uncheck()
    expect(console.get_by_label("Select all")).to_have_js_property("indeterminate", True)
    press(console, "End selected")
    console.get_by_role("dialog").get_by_role("button", name="End selected").click()
    expect(said(console)).to_contain_text("49 deliveries")
    assert {row["event_id"] for row in site.deliveries(subscription, state="ended")} == set(selected[:-1])


def test_a_partners_page_and_the_portals_banner_show_a_switch_that_was_made_elsewhere(site, console):
    partner = site.add_partner()
    subscription = site.subscribe(URL, partner_id=partner["id"], franchise_id="*")
    console.clock.install()
    console.goto(site.act(subscription, "portal-link", {})["url"])
    site.change(subscription, is_active=False)
    refresh(console)
    expect(console.get_by_text("Your subscription is switched off.")).to_be_visible()

    console.goto(f"/console/partners/{partner['id']}")
    expect(badge(console, "suspended")).to_have_count(0)
    site.change(partner, is_suspended=True)
    refresh(console)
    expect(badge(console.locator(".page-heading"), "suspended")).to_be_visible()
    expect(badge(console.get_by_role("table"), "suspended")).to_be_visible()
    expect(console.get_by_role("button", name="Lift suspension")).to_be_visible()


def test_the_overview_is_marked_as_stale_while_the_server_is_away(browser, new_site):
    site = new_site("web")
    with closing(browser.new_context(base_url=site.url)) as context:
        page = context.new_page()
        page.clock.install()
        page.goto("/console")
        page.get_by_label("Password").fill(site.settings["CONSOLE_PASSWORD"])
        with page.expect_navigation():
            page.keyboard.press("Enter")
        notice = page.get_by_text("The server does not answer")

        context.set_offline(True)
        page.clock.fast_forward(LONGEST_WAIT_MS)
        expect(notice).to_be_visible()
        context.set_offline(False)
        refresh(page)
        expect(notice).to_be_hidden()

        page.get_by_role("heading", name="Overview").select_text()  # Selected text holds back a refresh.
        site.close()
        page.clock.fast_forward(LONGEST_WAIT_MS)
        expect(notice).to_be_visible()
        expect(page.locator("[data-live]")).to_have_css("filter", "grayscale(1)")
