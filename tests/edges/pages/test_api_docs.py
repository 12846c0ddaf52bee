"""The APIs' docs, in Chromium."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.in_process


def test_the_docs_open_with_an_introduction_and_send_their_example_as_it_stands(site, page):
    page.goto("/partner-api/docs")
    expect(page.get_by_role("heading", name="Receive a first webhook")).to_be_visible()

    page.set_extra_http_headers({"X-Service-Token": site.settings["SERVICE_TOKEN"]})
    page.goto("/docs#/events/publish_event")
    expect(page.get_by_role("heading", name="Send a first webhook")).to_be_visible()
    with page.expect_response("**/internal/events") as answer:
        page.get_by_role("button", name="Execute", exact=True).click()
    assert answer.value.status == 202
    assert site.get(f"/internal/events/{answer.value.json()['id']}")["ordering_key"] == "o-1001"
