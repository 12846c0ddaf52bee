"""The form part for a receiver's authentication, in the browser."""

from playwright.sync_api import expect

from tests.support.gateways import demanding, identity
from tests.support.site import SUBSCRIPTIONS


def test_credentials_are_set_kept_and_removed_and_never_shown_again(site, console, new_receiver, authority):
    receiver, tls = new_receiver(tls=demanding(authority, authority)), identity(authority, "from-the-form")
    subscription = site.subscribe(receiver)
    own = f"/console/subscriptions/{subscription['id']}"
    save = console.get_by_role("button", name="Save")
    part = console.locator("details", has_text="Authentication and certificates")

    console.goto(f"{own}/edit")
    console.get_by_text("Authentication and certificates").click()
    console.get_by_label("The receiver demands").select_option("basic")
    expect(part.get_by_label("Token URL")).to_be_hidden()
    part.get_by_label("User name").fill("pos")
    part.get_by_label("Password").fill("typed-password")
    part.get_by_label("Client certificate").fill(tls["client_certificate"])
    part.get_by_label("Client key").fill("not a key")
    save.click()
    expect(part.get_by_label("Client key")).to_be_focused()
    part.get_by_label("Client key").fill(tls["client_key"])
    save.click()
    expect(console.get_by_text("CN=from-the-form")).to_be_visible()

    for tab in ("", "/history", "/edit"):
        assert console.goto(own + tab).ok
        assert "typed-password" not in console.content()
        assert "-----BEGIN" not in console.content()
    part.get_by_label("User name").fill("till")
    save.click()
    expect(console.get_by_text("Saved.")).to_be_visible()
    site.publish(subscription)
    assert receiver.wait()[0].headers["authorization"] == "Basic dGlsbDp0eXBlZC1wYXNzd29yZA=="

    console.goto(f"{own}/edit")
    console.get_by_label("The receiver demands").select_option("")
    part.get_by_label("Client certificate").clear()
    part.get_by_label("Client key").clear()
    save.click()
    expect(console.get_by_text("Saved.")).to_be_visible()
    saved = site.get(f"{SUBSCRIPTIONS}/{subscription['id']}")
    assert (saved["auth"], saved["tls"]) == (None, None)
