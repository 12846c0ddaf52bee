"""The search box finds an id however it is typed, and says only what it knows. In Chromium, with no worker."""

import pytest
from playwright.sync_api import expect

from tests.edges.pages.browsing import search
from tests.support.site import unique

pytestmark = pytest.mark.in_process

URL = "http://127.0.0.1:9/hooks"


def answer_to(page, text):
    search(page, text)
    expect(page.get_by_role("heading", level=1)).to_contain_text(text.strip("\u200b"))
    return page.get_by_role("main")


def reject(site, **fields):
    return site.post("/internal/events", {"type": "not.registered", "data": {}} | fields, expect=422)


def test_every_kind_of_id_is_found_in_any_case_and_with_invisible_characters(site, console):
    key, own_id, in_data, paid = unique("Заказ"), unique("Rej-AbC"), unique("Счёт"), unique("Pay-AbC")
    reject(site, ordering_key=key, source_event_id=own_id, data={"order_id": in_data})
    event_id = site.publish(site.subscribe(URL), source_event_id=paid)
    for typed in (key.lower(), own_id.lower(), in_data.lower(), f"\u200b{key}"):
        expect(answer_to(console, typed)).to_contain_text("It reached Hooklane, and was rejected")
    for typed in (paid.lower(), f"{event_id}\u200b", paid.upper()):
        expect(answer_to(console, typed)).to_contain_text("Accepted.")


def test_a_record_that_only_mentions_a_number_is_not_taken_for_its_order(site, console):
    reject(site, data={"order_id": unique("o"), "total": 731001})
    answer = answer_to(console, "731001")
    expect(answer).to_contain_text("only mentions")
    expect(answer).not_to_contain_text("It reached Hooklane")
    assert site.get("/internal/explain", q="731001")["outcome"] == "not_found"
