"""A form that is sent after its sign-in has ended does nothing, says so, and loses no typing. In Chromium."""

import pytest
from playwright.sync_api import expect

from tests.edges.pages.browsing import confirm, fill_in_subscription, open_subscription, press, said
from tests.support.site import SUBSCRIPTIONS, path_of, unique

pytestmark = pytest.mark.in_process

URL = "http://127.0.0.1:9/hooks"


def sign_in(page, site):
    page.get_by_label("Password").fill(site.settings["CONSOLE_PASSWORD"])
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_an_action_after_the_sign_in_ran_out_is_said_not_to_be_done(site, console):
    subscription = site.subscribe(URL)
    open_subscription(console, subscription)
    site.sql("UPDATE webhook_sessions SET expires_at = now()")
    confirm(console, "Pause")
    expect(console.get_by_role("main")).to_contain_text("nothing was done")
    sign_in(console, site)
    expect(said(console)).to_contain_text("nothing was done")
    assert console.url.endswith(subscription["id"])
    assert site.get(path_of(subscription))["is_active"]


def test_a_new_sign_in_in_another_tab_keeps_the_typing_and_tells_of_the_action(site, console, receiver):
    name, subscription = unique("Typed"), site.subscribe(URL)
    fill_in_subscription(console, receiver, name, unique("f"))
    acting, other = console.context.new_page(), console.context.new_page()
    open_subscription(acting, subscription)
    other.goto("/console")
    press(other, "Sign out")
    sign_in(other, site)

    confirm(acting, "Pause")
    expect(said(acting)).to_contain_text("nothing was done")
    assert acting.url.endswith(subscription["id"])
    assert site.get(path_of(subscription))["is_active"]

    press(console, "Create subscription")
    expect(said(console)).to_contain_text("nothing was saved")
    expect(console.get_by_label("Subscriber name")).to_have_value(name)
    assert not site.get(SUBSCRIPTIONS, q=name)["data"]
    press(console, "Create subscription")
    expect(console.get_by_role("heading", name="The subscription is created")).to_be_visible()


def test_a_form_that_this_browser_was_never_given_is_not_kept(site, operator, new_visitor):
    stranger = new_visitor("console")
    stranger.sign_in(site.settings["CONSOLE_PASSWORD"])
    operator.post("/sign-out")
    operator.sign_in(site.settings["CONSOLE_PASSWORD"])
    assert operator.post("/partners/new", csrf_token=stranger.token, shown="{}", name="Planted").status_code == 400
    assert "Planted" not in operator.read("/partners/new")
