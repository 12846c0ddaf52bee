"""OpenID Connect, in Chromium, against oidc-provider-mock."""

from contextlib import ExitStack, closing
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from app.edges.embedded.ports import claim_free_port
from tests.edges.pages.browsing import follow, press
from tests.support.site import unique


class Provider(ExitStack):
    """It signs with a new key each time that it is started."""

    def __init__(self):
        super().__init__()
        self._port = claim_free_port()
        self.url = f"http://localhost:{self._port.number}"

    def start(self):
        self.close()
        self.enter_context(run_server_in_thread(self._port.number, require_nonce=True))

    def add(self, *groups, subject=None, **claims):
        subject = subject or unique("person")
        claims = {"email": f"{subject}@example.com", "groups": groups} | claims
        with requests.Session() as http:
            http.trust_env = False
            http.put(f"{self.url}/users/{subject}", json=claims).raise_for_status()
        return subject


@pytest.fixture(scope="module")
def provider():
    with Provider() as provider, pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # For the provider, which would demand HTTPS.
        provider.start()
        yield provider


@pytest.fixture(scope="module")
def site(servers, provider):
    settings = {
        "CONSOLE_PASSWORD": "",
        "AUTHLIB_INSECURE_TRANSPORT": "",
        "OIDC_ISSUER": provider.url + "/",
        "OIDC_CLIENT_ID": "hooklane",
        "OIDC_CLIENT_SECRET": unique("client-secret"),
        "OIDC_ADMIN_GROUPS": "platform",
        "OIDC_SUPPORT_GROUPS": "help desk, night shift",
        "OIDC_VIEWER_GROUPS": "everyone",
    }
    with closing(servers.new_site(**settings)) as site:
        site.start("web")
        yield site
        assert "Traceback" not in site.logs()
        assert settings["OIDC_CLIENT_SECRET"] not in site.logs()


@pytest.fixture
def new_page(browser, site):
    with ExitStack() as cleanup:

        def open_page():
            context = cleanup.enter_context(closing(browser.new_context(base_url=site.url)))
            context.route("https://**", lambda route: route.abort())  # The provider's page asks a CDN for its styles.
            return context.new_page()

        yield open_page


@pytest.fixture
def page(new_page):
    return new_page()


def sign_in(page, subject, path="/console"):
    page.goto(path)
    follow(page, "Use single sign-on")
    asked = parse_qs(urlsplit(page.url).query)
    page.locator("input[name=sub]").fill(subject)
    press(page, "Authorize")
    return asked


def role_of(site, subject):
    (user,) = (user for user in site.get("/internal/users")["data"] if user["email"].startswith(subject))
    return user["role"]


@pytest.mark.parametrize(
    ("groups", "role"),
    [(["everyone"], "viewer"), (["everyone", "night shift"], "support"), (["platform", "everyone"], "admin")],
)
def test_the_highest_of_someones_groups_gives_their_role(site, provider, page, groups, role):
    subject = provider.add(*groups)
    asked = sign_in(page, subject, "/console/alerts")
    expect(page.get_by_role("heading", name="Alerts", exact=True)).to_be_visible()
    expect(page.get_by_text(f"Signed in as {subject}@example.com")).to_be_visible()
    assert role_of(site, subject) == role
    assert (asked["response_type"], asked["code_challenge_method"]) == (["code"], ["S256"])


def test_someone_who_has_left_every_group_is_refused_and_signed_out_everywhere(site, provider, page, new_page):
    subject = provider.add("help desk")
    sign_in(page, subject)
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    provider.add("sales", subject=subject)
    elsewhere = new_page()
    sign_in(elsewhere, subject)
    expect(elsewhere.get_by_text("is in no group that may use Hooklane")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Sign in to the console")).to_be_visible()
    assert site.get("/internal/audit", actor_name=f"{subject}@example.com")["data"][0]["action"] == "user.refused"


def test_a_login_that_the_provider_refuses_says_so(page):
    page.goto("/console")
    follow(page, "Use single sign-on")
    press(page, "Deny")
    expect(page.get_by_text("The provider refused the sign-in.")).to_be_visible()


def test_an_answer_that_this_browser_did_not_ask_for_signs_nobody_in(page):
    assert page.goto("/console/sso/callback?code=made-up&state=made-up").status == 403
    page.goto("/console")
    expect(page.get_by_role("heading", name="Sign in to the console")).to_be_visible()


def test_an_email_that_the_provider_has_not_verified_takes_over_no_user(site, provider, page):
    local = site.post("/internal/users", {"email": f"{unique('local')}@example.com", "role": "admin"})
    sign_in(page, provider.add("everyone", email=local["email"], email_verified=False))
    expect(page.get_by_text("Another user here has the email")).to_be_visible()


def test_a_provider_that_is_down_signs_nobody_out_and_its_new_key_is_taken_up(provider, page):
    sign_in(page, provider.add("everyone"))
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    provider.close()
    follow(page, "Alerts")
    press(page, "Sign out")
    follow(page, "Use single sign-on")
    expect(page.get_by_text("The sign-in provider does not answer.")).to_be_visible()

    provider.start()
    sign_in(page, provider.add("everyone"))
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
