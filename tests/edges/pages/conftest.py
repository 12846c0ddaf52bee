"""Chromium, and plain HTTP visitors, signed in to the shared site."""

from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect, sync_playwright

from app.errors import SetupError
from tests.edges.pages.visitor import Visitor
from tests.support.chromium import provide_chromium
from tests.support.site import unique

CHROMIUM = pytest.StashKey[str | SetupError]()
expect.set_options(timeout=20_000)


def pytest_collection_finish(session):
    """Here, so that no test's time limit counts the download. If it fails, so do the tests that need a browser."""
    is_needed = any("browser" in item.fixturenames for item in session.items)
    if is_needed and not session.config.option.collectonly:
        try:
            session.config.stash[CHROMIUM] = provide_chromium()
        except SetupError as error:
            session.config.stash[CHROMIUM] = error


@pytest.fixture(scope="package")
def browser(pytestconfig):
    chromium = pytestconfig.stash[CHROMIUM]
    if isinstance(chromium, SetupError):
        raise chromium
    # Not for the whole run: Playwright keeps an event loop running in this thread.
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=chromium)) as browser:
        yield browser


@pytest.fixture
def page(browser, site):
    """Fails the test on a script's error, a breach of the content security policy, or a request to another host."""
    with closing(browser.new_context(base_url=site.url)) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith((site.url, "data:")) or faults.append(sent.url))
        yield page
        assert not faults


@pytest.fixture
def console(page, site):
    page.goto("/console")
    page.get_by_label("Password").fill(site.settings["CONSOLE_PASSWORD"])
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    return page


@pytest.fixture
def new_visitor(site):
    with ExitStack() as cleanup:
        yield lambda area, url=None: cleanup.enter_context(closing(Visitor(f"{url or site.url}/{area}")))


@pytest.fixture
def operator(site, new_visitor):
    visitor = new_visitor("console")
    assert visitor.sign_in(site.settings["CONSOLE_PASSWORD"]).ok
    return visitor


@pytest.fixture
def new_staff(site, new_visitor):
    """Someone who has been invited with this role, and is signed in."""

    def invite(role):
        visitor = new_visitor("console")
        visitor.user = site.post("/internal/users", {"email": f"{unique(role)}@example.com", "role": role})
        assert visitor.accept(visitor.user["invite_url"]).ok
        return visitor

    return invite


@pytest.fixture
def partner_of(site, new_visitor):
    def enter(subscription, **link):
        visitor = new_visitor("portal")
        visitor.link = site.act(subscription, "portal-link", link)
        assert visitor.enter(visitor.link["url"]).ok
        return visitor

    return enter
