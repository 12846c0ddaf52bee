"""PUBLIC_URL with a path, in Chromium, through a proxy that ends TLS."""

import html
import re
import threading
from contextlib import closing
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import expect

from tests.conftest import QUICK
from tests.edges.pages.test_journeys import badge, follow, press
from tests.support.mail import MailServer
from tests.support.receivers import serving
from tests.support.reverse_proxy import ReverseProxy
from tests.support.waiting import wait_for

PREFIX = "/tools/hooks"
FETCH = "async url => { const answer = await fetch(url); return [answer.status, await answer.text()] }"


@pytest.fixture(scope="module")
def site(servers, authority):
    with closing(ReverseProxy(serving(authority.issue_cert("127.0.0.1")))) as proxy, closing(MailServer()) as mail:
        mail.start()
        settings = {
            "PUBLIC_URL": f"{proxy.url}{PREFIX}/",
            "FLOWER_URL": f"{proxy.url}{PREFIX}/flower",
            "TRUSTED_PROXIES": "1",
            "ALERT_SMTP_URL": f"smtp://127.0.0.1:{mail.port.number}",
            "ALERT_EMAIL_TO": "ops@example.com",
        }
        with closing(servers.new_site(**QUICK, **settings)) as site:
            web, flower, *_ = site.start("web", "flower", "worker", "beat")
            proxy.upstreams = {PREFIX: web.url, f"{PREFIX}/flower": flower.url}
            site.proxy, site.mail, site.public = proxy, mail, proxy.url + PREFIX
            yield site


@pytest.fixture(params=["stripped", "kept"])
def page(request, browser, site):
    """Fails the test if anything is asked for outside the prefix, or is not found."""
    site.proxy.strips_prefix = request.param == "stripped"
    flower_login = {"username": "admin", "password": site.settings["CONSOLE_PASSWORD"]}
    with closing(browser.new_context(ignore_https_errors=True, http_credentials=flower_login)) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith((f"{site.public}/", "data:")) or faults.append(sent.url))
        page.on("response", lambda answer: answer.status in (400, 404, 500) and faults.append(answer.url))
        yield page
        assert not faults


def fetch_every_kind_of_page(page, public, area):
    """Follows the links from this page on, and checks where each address on them leads. Returns how many kinds."""
    waiting, kinds = [page.url], set()
    while waiting:
        url = waiting.pop()
        kind = re.sub(r"/[^/]*[_.:][^/]*", "/*", urlsplit(url).path)
        if kind in kinds:
            continue
        kinds.add(kind)
        status, text = page.evaluate(FETCH, url)
        assert status == 200, url
        for attribute, value in re.findall(r'\s([\w:-]*(?:href|src|action|reload-as))="([^"]*)"', text):
            address = urljoin(url, html.unescape(value))
            assert address.startswith(f"{public}/"), (url, value)
            if attribute == "href" and address.startswith(f"{public}/{area}"):
                waiting.append(address)
    return len(kinds)


def assert_cookie_is_kept_to(page, *paths):
    assert {(cookie["path"], cookie["secure"]) for cookie in page.context.cookies()} == {(path, True) for path in paths}


def test_an_operator_follows_an_email_into_the_console_and_on_to_the_docs_and_flower(site, page, new_receiver):
    subscription = site.subscribe(new_receiver(500), max_attempts=1)
    delivery = site.delivery(site.publish(subscription), state="dead")
    (email,) = wait_for(lambda: site.mail.to("ops@example.com", subscription["id"]))
    page.goto(email.get_content().split()[-1])
    expect(page.get_by_label("Password")).to_be_visible()

    page.goto(f"{site.public}/console/deliveries/{delivery['id']}")
    page.get_by_label("Password").fill(site.settings["CONSOLE_PASSWORD"])
    page.keyboard.press("Enter")
    expect(badge(page, "dead").first).to_be_visible()
    assert_cookie_is_kept_to(page, f"{PREFIX}/console")
    press(page, "Retry now")
    expect(page).to_have_url(f"{site.public}/console/deliveries/{delivery['id']}")
    site.delivery(delivery, attempt_number=2)
    assert fetch_every_kind_of_page(page, site.public, "console") >= 15

    follow(page, "API docs")
    page.get_by_text("The process is up.").click()
    with page.expect_response(f"{site.public}/healthz") as tried:
        press(page, "Execute")
    assert tried.value.ok

    page.goto(f"{site.public}/console")
    follow(page, "Flower")
    expect(page.get_by_role("link", name="hooklane-")).to_be_visible()

    page.goto(f"{site.public}/console")
    press(page, "Sign out")
    expect(page).to_have_url(f"{site.public}/console/sign-in")


def test_a_partner_enters_by_a_link_and_uses_the_portal(site, page, receiver):
    subscription = site.subscribe(receiver, timeout_ms=60_000)
    link = site.act(subscription, "portal-link")
    home = f"{site.public}/portal/{link['id']}/subscriptions/{subscription['id']}/"
    page.goto(link["url"])
    expect(page).to_have_url(home)
    assert_cookie_is_kept_to(page, f"{PREFIX}/portal", f"{PREFIX}/portal/{link['id']}")
    is_shown = threading.Event()
    receiver.answer = lambda _: is_shown.wait(60) and 200
    press(page, "Send test event")
    expect(badge(page, "pending").first).to_be_visible()
    is_shown.set()
    expect(badge(page, "delivered").first).to_be_visible()  # Only the script's own fetch can bring this.
    assert fetch_every_kind_of_page(page, site.public, "portal") >= 7

    page.goto(f"{site.public}/portal")
    press(page, "Rotate secret")
    page.locator("#confirm-yes").click()
    expect(page.get_by_role("heading", name="The secret is rotated")).to_be_visible()
    expect(page).to_have_url(home)


def prefix_of_sign_in(site, url, path, headers):
    answer = site.http.get(url + path, headers=headers, allow_redirects=False)
    return answer.headers["Location"].partition("/console/sign-in")[0]


@pytest.mark.parametrize(
    ("header", "path", "prefix"),
    [
        (None, "/console", ""),
        (None, f"{PREFIX}/console", PREFIX),
        ("other/", "/console", "/other"),
        ("/a, /b", "/console", "/a/b"),
        ("/console", "/console/events", "/console"),
        ("/console", "/console/console/events", "/console"),
        ("//elsewhere.test", "/console", "/elsewhere.test"),
        ("/\\elsewhere.test", "/console", ""),
    ],
)
def test_a_redirect_keeps_the_prefix_that_the_request_came_by(site, header, path, prefix):
    assert prefix_of_sign_in(site, site.url, path, {"X-Forwarded-Prefix": header}) == prefix


def test_the_api_needs_its_token_under_the_prefix_too(site):
    path = f"{PREFIX}/internal/events"
    assert site.request("GET", path).status_code == 200
    assert site.request("GET", path, headers={"X-Service-Token": None}).status_code == 401


def test_without_a_trusted_proxy_only_the_prefix_of_public_url_is_believed(site):
    (web,) = site.start("web", TRUSTED_PROXIES="0")
    for headers, prefix in (
        ({"X-Forwarded-Prefix": "/other"}, ""),
        ({"X-Forwarded-Prefix": PREFIX}, PREFIX),
        ({"Host": urlsplit(site.public).netloc}, PREFIX),
    ):
        assert prefix_of_sign_in(site, web.url, "/console", headers) == prefix
