"""Pages use the words of their forms, and never an internal name or a library's message."""

import re

import pytest
from playwright.sync_api import expect

from app.foundation.phrases import read_catalogue
from tests.edges.pages.browsing import open_subscription, press
from tests.support.site import PARTNERS_HOST, unique

pytestmark = pytest.mark.in_process

INTERNAL_NAME = re.compile(r"\w+_\w+|\btls\.")
NAMES_OF_OTHER_SYSTEMS = {"access_token", "data_base64", "ce_type", "whsec_", "to_number"}
NEVER_ON_A_PAGE = {"partner_given_twice", "unknown_partner", "unknown_partner_like"}
SAID_WHILE_SETTING_UP_SIGN_ON = {"sso_no_groups", "sso_scope_refused"}


def test_no_phrase_has_an_internal_name_in_its_words_for_a_page():
    found = {}
    for code, entry in read_catalogue().items():
        words = entry.get("form", entry.get("page", entry["text"])) + " " + entry.get("partner", "")
        if names := set(INTERNAL_NAME.findall(re.sub(r"\{.*?\}", "", words))) - NAMES_OF_OTHER_SYSTEMS:
            found[code] = names
    exempt = NEVER_ON_A_PAGE | SAID_WHILE_SETTING_UP_SIGN_ON
    assert {code: names for code, names in found.items() if code not in exempt} == {}


def test_a_history_an_explanation_and_a_parsers_error_are_in_the_forms_words(site, console):
    main = console.get_by_role("main")
    subscription = site.subscribe("http://127.0.0.1:9/hooks", store_id="s-1", retry_backoff=[10, 5400])
    open_subscription(console, subscription, "/history")
    expect(main).to_contain_text("Waits between attempts: 10s, 1h 30m")
    expect(main).not_to_contain_text("header_prefix")

    console.goto(f"/console/events/{site.publish(subscription, store_id='s-2')}")
    expect(main).to_contain_text("edit the subscription's field “Store”")

    open_subscription(console, subscription, "/edit")
    console.get_by_text("Payload and headers").click()
    console.get_by_label("Filter", exact=True).fill("data.total > 100")
    press(console, "Save")
    expect(console.locator("#filter-error")).to_contain_text("cannot be read from character 14 on")

    console.goto("/console/new-event-type")
    console.get_by_label("Code", exact=True).fill(unique("kind"))
    console.get_by_label("Schema", exact=True).fill('{\n"type": object}')
    press(console, "Register")
    expect(console.locator("#schema-error")).to_contain_text("cannot be read from line 2, character 9 on")


def test_the_client_secrets_help_says_when_it_must_be_typed_again(site, page):
    partner, url = site.add_partner(), f"http://{PARTNERS_HOST}:9"
    auth = {"type": "oauth2", "token_url": f"{url}/token", "client_id": "id", "client_secret": "secret"}
    subscription = site.subscribe(f"{url}/hooks", partner_id=partner["id"], franchise_id="*", auth=auth)
    page.goto(site.act(partner, "portal-link", {})["url"])
    page.goto(f"/portal/subscriptions/{subscription['id']}/settings")
    expect(page.locator("[id='auth.client_secret-help']")).to_contain_text("To change anything else")
    expect(page.locator("[id='auth.password-help']")).to_have_count(0)
    page.get_by_label("Scope").fill("orders")
    press(page, "Save")
    expect(page.locator("[id='auth.client_secret-error']")).to_contain_text("must be given again")
