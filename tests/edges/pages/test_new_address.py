"""What the forms ask when a subscription gets a new address."""

import pytest
from playwright.sync_api import expect

from tests.edges.pages.visitor import error_beside
from tests.support import chats
from tests.support.partner_api import PartnerClient
from tests.support.site import PARTNERS_HOST, path_of


@pytest.mark.parametrize("area", ["console", "portal"])
def test_a_form_proposes_to_move_the_waiting_deliveries(site, new_receiver, operator, partner_of, area):
    old, new = new_receiver(500), new_receiver(host=PARTNERS_HOST)
    subscription = site.subscribe(old, retry_backoff=["1h"])
    delivery = site.delivery(site.publish(subscription), state="retrying")
    visitor, form = (
        (operator, f"/subscriptions/{subscription['id']}/edit")
        if area == "console"
        else (partner_of(subscription), "/settings")
    )
    assert "Move the waiting deliveries" in visitor.read(form)
    assert "keep the old address" in visitor.post(form, webhook_url=new.url + "/typo", retarget="false").text
    visitor.post(form, contact_email="ops@example.com", retarget="true")
    assert site.delivery(delivery)["webhook_url"] == old.url
    assert "now go to the new address" in visitor.post(form, webhook_url=new.url).text
    assert site.delivery(delivery, state="delivered")["webhook_url"] == new.url


def test_the_portal_asks_again_for_the_headers_and_login_that_another_host_is_not_sent(site, new_receiver, partner_of):
    old, new, partner = new_receiver(host=PARTNERS_HOST), new_receiver(host=PARTNERS_HOST), site.add_partner()
    scope = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    endpoint = site.subscribe(old, headers={"X-Operators": "theirs"}, **scope)
    login = {"headers": {"X-Own": "first"}, "auth": {"type": "basic", "username": "u", "password": "first"}}
    PartnerClient(site, partner).call("PATCH", f"/endpoints/{endpoint['id']}", login)
    portal, form = partner_of(partner), f"/subscriptions/{endpoint['id']}/settings"

    asked = portal.post(form, webhook_url=new.url)
    assert "X-Own" in error_beside(asked, "headers")
    assert "The saved login is not sent" in error_beside(asked, "auth.password")
    assert site.get(path_of(endpoint))["webhook_url"] == old.url

    saved = portal.post(form, webhook_url=new.url, headers="X-Own: second", **{"auth.password": "second"})
    assert "are not sent to this URL: X-Operators" in saved.text
    assert portal.read(form).count("X-Operators") == 1, "Only the warning may name it."
    site.publish(endpoint)
    headers = new.wait()[0].headers
    assert (headers["x-own"], "authorization" in headers, "x-operators" in headers) == ("second", True, False)


def test_the_console_turns_a_webhook_into_a_chat_and_removes_its_signing_secret(site, console, new_receiver):
    service = new_receiver(chats.dingtalk)
    subscription = site.subscribe(service)
    form, save = f"/console/subscriptions/{subscription['id']}/edit", console.get_by_role("button", name="Save")
    console.goto(form)
    console.get_by_label("Webhook URL").fill(chats.pasted_url(service, "dingtalk"))
    console.get_by_label("Protocol", exact=True).select_option("dingtalk")
    expect(console.get_by_label("Chat id")).to_be_hidden()
    expect(console.get_by_label("Secret", exact=True)).to_be_hidden()
    console.get_by_label("Text", exact=True).fill("Paid:\n{data.total}")
    console.get_by_label("Sign secret").fill(chats.SIGN_SECRET)
    save.click()
    expect(console.get_by_role("button", name="Send test event")).to_be_visible()
    expect(console.get_by_role("button", name="Rotate secret")).to_have_count(0)
    site.delivery(site.publish(subscription, {"total": 7}), state="delivered")
    assert chats.text_of(service.requests[0]) == "Paid:\n7"

    page = console.goto(form).text()
    assert (chats.DINGTALK_TOKEN in page, chats.SIGN_SECRET in page) == (False, False)
    console.get_by_label("Sign secret").fill("")
    save.click()
    expect(console.get_by_role("button", name="Send test event")).to_be_visible()
    site.delivery(site.publish(subscription), error_code="chat_security_refused")
