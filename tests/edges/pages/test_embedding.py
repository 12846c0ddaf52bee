"""The guide to embedding, run as it stands: the portal in a frame on another site, under the operator's name."""

import re
import threading
from contextlib import closing, contextmanager
from io import StringIO
from types import SimpleNamespace

import pytest
import requests
from dotenv import dotenv_values
from flask import Flask, redirect, request
from playwright.sync_api import expect
from standardwebhooks import Webhook
from werkzeug.local import LocalProxy
from werkzeug.serving import make_server

from app.edges.embedded.sample_host import SampleHost
from tests.conftest import QUICK
from tests.edges.pages.browsing import confirm, follow, press
from tests.edges.pages.test_every_page import AXE, FIND_VIOLATIONS
from tests.support.mail import MailServer
from tests.support.site import PARTNERS_HOST, unique
from tests.support.waiting import wait_for
from tests.test_manual import blocks

GUIDE = "how-to/embedding.md"
HOST, STRANGER = "127.0.0.2", "127.0.0.3"
COOKIE_CONTROLS = (
    "enableThirdPartyCookieRestriction",
    "disableThirdPartyCookieMetadata",
    "disableThirdPartyCookieHeuristics",
)
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><circle cx="12" cy="12" r="12" fill="teal"/></svg>'


@contextmanager
def serving(app, address):
    server = make_server(address, 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield f"http://{address}:{server.server_port}"
    server.shutdown()
    server.server_close()


def user_of_request():
    """The host's sign-in is a name in the query, so that one browser can be two tenants."""
    tenant = request.args["tenant"]
    return SimpleNamespace(tenant_id=tenant, tenant_name=f"Tenant {tenant}", email=f"ops@{tenant}.example")


@pytest.fixture(scope="module")
def site(servers, tmp_path_factory):
    app, logo = Flask(__name__), tmp_path_factory.mktemp("brand") / "logo.svg"
    logo.write_text(LOGO)
    with (
        serving(app, HOST) as host_url,
        serving(app, STRANGER) as strangers_url,
        closing(MailServer()) as mail,
        closing(SampleHost()) as demo,
    ):
        mail.start()
        settings = dotenv_values(stream=StringIO(blocks(GUIDE, "ini")[0])) | {
            "PORTAL_FRAME_ANCESTORS": f"{host_url} {demo.url}",
            "PORTAL_LOGO_FILE": str(logo),
            "ALERT_SMTP_URL": f"smtp://127.0.0.1:{mail.port.number}",
            "LOG_LEVEL": "DEBUG",
        }
        with closing(servers.new_site(**QUICK, **settings)) as site:
            site.start("web", "worker", "beat")
            site.backend = {"app": app, "requests": requests, "request": request, "redirect": redirect}
            site.backend |= {"HOOKLANE_URL": site.url, "HOOKLANE_KEY": site.add_key("integrator")["key"]}
            site.backend["current_user"] = LocalProxy(user_of_request)
            exec(blocks(GUIDE, "python")[0], site.backend)
            page = "<!doctype html>" + blocks(GUIDE, "html")[0].replace("https://hooks.example.com", site.url)
            app.add_url_rule("/<tenant>", "page", lambda tenant: page.replace('/portal"', f'/portal?tenant={tenant}"'))
            site.host_url, site.strangers_url, site.mail = host_url, strangers_url, mail
            demo.start(site.url, site.backend["HOOKLANE_KEY"])
            site.demo_url = demo.url
            yield site


@pytest.fixture
def context(browser):
    with closing(browser.new_context()) as context:
        faults = []
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda sent: "token=" in sent.headers.get("referer", "") and faults.append(sent.url))
        yield context
        assert not faults


def open_tab(site, context, tenant):
    """The tab blocks third-party cookies."""
    page = context.new_page()
    devtools = context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.setCookieControls", dict.fromkeys(COOKIE_CONTROLS, True))
    page.goto(f"{site.host_url}/{tenant}")
    (frame,) = page.main_frame.child_frames
    expect(frame.get_by_role("heading", name=f"Tenant {tenant}")).to_be_visible()
    return page, frame


def fill_in_endpoint(frame, url):
    follow(frame, "Add an endpoint")
    frame.get_by_label("Name", exact=True).fill("Live")
    frame.get_by_label("Webhook URL").fill(url)
    frame.get_by_label("order.paid").check()


def our_labels_in(page):
    return re.findall(
        r"(?i).{0,40}\b(?:franchise|store)s?\b.{0,40}", re.sub(r"(?s)<code>.*?</code>|<[^>]*>", "\n", page)
    )


def end_links(site, tenant):
    site.call("DELETE", f"/internal/partners/{site.get(f'/internal/partners/external/{tenant}')['id']}/portal-link")


def test_two_new_tenants_in_two_tabs_each_reach_a_verified_event(site, context, new_receiver):
    tenants = {unique("t"): new_receiver(host=PARTNERS_HOST) for _ in range(2)}
    frames = {tenant: open_tab(site, context, tenant)[1] for tenant in tenants}
    for tenant, frame in frames.items():
        frame.evaluate("document.cookie = 'plain=1; SameSite=None; Secure'")
        assert frame.evaluate("document.cookie") == "", "Third-party cookies are not blocked."
        fill_in_endpoint(frame, tenants[tenant].url)
    for tenant, frame in frames.items():
        press(frame, "Add endpoint")
        secret = frame.get_by_label("Secret", exact=True).input_value()
        site.backend["publish_payment"](tenant, {"of": tenant})
        (sent,) = tenants[tenant].wait()
        assert Webhook(secret).verify(sent.body, sent.headers)["data"] == {"of": tenant}
        follow(frame, "Continue")
        press(frame, "Send test event")
        expect(frame.get_by_role("status")).to_contain_text("Your receiver accepted the test event.")
    follow(frame, "Overview")
    confirm(frame, "Pause")
    expect(frame.get_by_text("Your subscription is switched off.")).to_be_visible()


def test_the_frame_follows_the_hosts_theme_and_fits_its_content(site, context):
    page, frame = open_tab(site, context, unique("t"))
    expect(frame.locator("html")).to_have_attribute("data-bs-theme", "light")
    page.evaluate("document.documentElement.classList.add('dark'); sendTheme()")
    expect(frame.locator("html")).to_have_attribute("data-bs-theme", "dark")
    heights = []
    for link, path in (("Event catalogue", "events"), ("Deliveries", "deliveries")):
        follow(frame, link)
        frame.wait_for_url(f"**/{path}")
        expect(frame.locator("html")).to_have_attribute("data-bs-theme", "dark")
        wait_for(lambda: frame.evaluate("innerHeight === Math.ceil(document.body.getBoundingClientRect().height)"))
        heights.append(frame.evaluate("innerHeight"))
    assert heights[0] > heights[1]


def test_a_frame_whose_link_ends_comes_back_by_its_return_url_with_what_was_typed(site, context):
    tenant = unique("t")
    _, frame = open_tab(site, context, tenant)
    first_url = frame.url
    end_links(site, tenant)
    frame.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    frame.wait_for_url(lambda url: url != first_url and "/partners/" in url)

    fill_in_endpoint(frame, "https://typed.example/hooks")
    end_links(site, tenant)
    press(frame, "Add endpoint")
    expect(frame.get_by_role("status")).to_contain_text("nothing was saved")
    expect(frame.get_by_label("Webhook URL")).to_have_value("https://typed.example/hooks")


def test_no_other_origin_frames_the_portal_and_the_host_neither_frames_the_console_nor_forges_a_form(site, context):
    tenant, refusals = unique("t"), []
    context.on("console", lambda message: "frame-ancestors" in message.text and refusals.append(message.text))
    stranger = context.new_page()
    stranger.goto(f"{site.strangers_url}/{tenant}")
    wait_for(lambda: stranger.evaluate("true") and refusals)
    assert not stranger.main_frame.child_frames[0].url.startswith(site.url)

    page, frame = open_tab(site, context, tenant)
    forge = """action => {
        const form = Object.assign(document.createElement("form"), { method: "post", action, target: "portal" });
        document.querySelector("iframe").name = "portal";
        document.body.append(Object.assign(document.createElement("iframe"), { name: "portal" }), form);
        form.submit();
    }"""
    with page.expect_response("**/new") as forged:
        page.evaluate(forge, f"{frame.url}new")
    assert forged.value.status == 400  # The cookie was sent, and the form's token was missing.
    page.evaluate("url => document.querySelector('iframe').src = url", f"{site.url}/console/sign-in")
    wait_for(lambda: page.evaluate("true") and any("'none'" in text for text in refusals))


def test_a_links_token_reaches_no_log_and_no_referer_even_when_it_has_ended(site, context):
    partner, page = site.add_partner(), context.new_page()
    link = site.act(partner, "portal-link", {})
    page.goto(link["url"])
    assert "token" not in page.url
    site.call("DELETE", f"/internal/partners/{partner['id']}/portal-link")
    page.goto(link["url"])
    expect(page.get_by_role("heading", name="This link has ended")).to_be_visible()
    assert page.locator(".brand img").evaluate("logo => logo.naturalWidth") > 0
    assert link["url"].partition("token=")[2] not in site.logs()


def test_a_tenant_meets_only_the_operators_name_and_words(site, new_receiver, partner_of):
    partner, contact = site.add_partner(), f"{unique('ops')}@example.com"
    receiver, franchise = new_receiver(410, host=PARTNERS_HOST), partner["franchise_ids"][0]
    subscription = site.subscribe(receiver, partner_id=partner["id"], franchise_id=franchise, contact_email=contact)
    site.publish(subscription)
    (email,) = wait_for(lambda: site.mail.to(contact))
    assert (email["Subject"].split()[0], email["From"]) == ("[Acme]", "Acme <webhooks@localhost>")

    portal, own = partner_of(partner), f"/subscriptions/{subscription['id']}"
    tabs = ("", "settings", "events", "verify", "replays", f"deliveries/{site.deliveries(subscription)[0]['id']}")
    pages = {path: portal.read(path) for path in ("/", "/new", "/deliveries", *(f"{own}/{tab}" for tab in tabs))}
    refused = portal.post(f"{own}/settings", franchise_id="not-granted", headers="webhook-id: mine")
    assert "Workspace" in pages["/new"]
    assert "User-Agent: Acme" in pages[f"{own}/{tabs[-1]}"]
    for path, page in (pages | {"refused": refused.text}).items():
        assert "· Acme</title>" in page
        assert our_labels_in(page) == [], path
    document = site.get("/partner-api/openapi.json")
    assert document["info"]["title"] == "Acme"
    seen = [*pages.values(), refused.text, email, document, receiver.requests[0].headers, portal.http.cookies]
    assert re.findall(r"(?i).{0,40}hooklane.{0,40}", "\n".join(map(str, seen))) == []


def test_the_demos_page_frames_each_tenants_portal_in_its_theme(site, context):
    page = context.new_page()
    page.goto(site.demo_url)
    portal = page.frame_locator("iframe")
    expect(portal.get_by_role("heading", name="Corner Bakery")).to_be_visible()
    follow(page, "Harbour Grill")
    expect(portal.get_by_role("heading", name="Harbour Grill")).to_be_visible()
    page.get_by_label("Dark mode").check()
    expect(portal.locator("html")).to_have_attribute("data-bs-theme", "dark")


def test_the_console_has_the_operators_labels_and_our_name(site, receiver, operator):
    partner = site.add_partner()
    subscription = site.subscribe(
        receiver, partner_id=partner["id"], franchise_id=partner["franchise_ids"][0], store_id="s-1"
    )
    site.publish(subscription, ordering_key=subscription["id"] + "-order")
    owned = [
        f"{path}{tab}"
        for path in (f"partners/{partner['id']}", f"subscriptions/{subscription['id']}")
        for tab in ("", "/edit", "/history")
    ]
    lists = ("subscriptions", "partners", "events", "reports", "erasures", "kafka-sources/new")
    pages = {path: operator.read(f"/{path}") for path in (*owned, *lists, f"search?q={subscription['id']}-order")}
    assert {path: found for path, page in pages.items() if (found := our_labels_in(page))} == {}
    assert all(text in pages["subscriptions"] for text in ("Workspace", "Project", "· Hooklane</title>"))


def test_text_stays_readable_in_any_colour_and_the_apis_docs_have_the_brand(site, context):
    page, teal = context.new_page(), "rgb(15, 118, 110)"
    page.goto(site.act(site.add_partner(), "portal-link", {})["url"])
    expect(page.get_by_role("link", name="Add an endpoint")).to_have_css("background-color", teal)
    page.evaluate(AXE)
    for theme, colour in (("light", "#ffff00"), ("light", "#777777"), ("dark", "#000080")):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        expect(page.locator("html")).to_have_attribute("data-bs-theme", theme)
        page.evaluate("colour => document.documentElement.style.setProperty('--brand', colour)", colour)
        assert page.evaluate(FIND_VIOLATIONS) == []

    with page.expect_response("**/brand/logo") as logo:
        page.goto(f"{site.url}/partner-api/docs")
    assert logo.value.ok
    expect(page.locator("body")).to_have_css("border-top-color", teal)
