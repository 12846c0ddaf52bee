"""The operator's backend names partners and subscriptions by its own ids, and keeps its own notes on them."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote

import pytest
import requests

from app.domain.subscriptions.metadata import _read_pairs, as_typed
from tests.edges.pages.visitor import Visitor
from tests.support.site import PARTNERS, SUBSCRIPTIONS, path_of, unique

pytestmark = pytest.mark.in_process
KINDS = pytest.mark.parametrize("base", [PARTNERS, SUBSCRIPTIONS])


def body_for(base):
    if base == PARTNERS:
        return {"name": "Acme", "franchise_ids": [unique("f")], "allowed_events": ["order.*"]}
    return {
        "subscriber_name": "Acme",
        "franchise_id": unique("f"),
        "webhook_url": "http://127.0.0.1:9/",
        "events": ["*"],
    }


@KINDS
def test_put_creates_and_then_changes_only_what_is_sent(site, base):
    external_id = f"gid://shop/{unique('租户 1')}/changes"
    path = f"{base}/external/{quote(external_id, safe='')}"
    site.call("GET", path, expect=404)
    assert site.call("PUT", path, {"contact_email": "a@example.com"}, expect=422)["code"] == "needed_to_create"
    made = site.call("PUT", path, body_for(base) | {"metadata": {"plan": "pro", " seats ": 5}}, expect=201)
    changed = site.call("PUT", path, {"contact_email": "a@example.com"}, expect=200)
    assert (changed["id"], changed["external_id"]) == (made["id"], external_id)
    assert "secret" not in changed
    assert site.get(path)["metadata"] == {"plan": "pro", "seats": "5"}
    assert site.call("PUT", path, {"external_id": "another"}, expect=422)["field"] == "external_id"
    site.call("DELETE", path_of(made))
    assert site.call("PUT", path, body_for(base), expect=201)["id"] != made["id"]


@KINDS
def test_of_many_callers_at_once_one_creates_and_none_fails(site, base):
    url, body = f"{site.url}{base}/external/{unique('tenant')}", body_for(base)
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: requests.put(url, json=body, headers=site.http.headers), range(8)))
    assert sorted(reply.status_code for reply in replies) == [200] * 7 + [201]
    assert len({reply.json()["id"] for reply in replies}) == 1
    assert len(site.get(f"{path_of(replies[0].json())}/changes")["data"]) == 1


def test_put_still_refuses_a_url_that_another_subscription_has(site):
    body = body_for(SUBSCRIPTIONS)
    site.post(SUBSCRIPTIONS, body)
    assert site.call("PUT", f"{SUBSCRIPTIONS}/external/{unique('x')}", body, expect=409)["field"] == "webhook_url"


@KINDS
def test_metadata_is_replaced_whole_and_kept_within_its_limits(site, base):
    made = site.post(base, body_for(base) | {"metadata": {"a": "1"}})
    for bad in ({str(n): "" for n in range(21)}, {"a": "x" * 501}, {"": "x"}, {"a": {}}, {"a": "\0"}, "no colon", [1]):
        assert site.call("PATCH", path_of(made), {"metadata": bad}, expect=422)["field"].startswith("metadata")
    assert site.change(made, metadata="b: 2:3")["metadata"] == {"b": "2:3"}
    latest = site.get(f"{path_of(made)}/changes")["data"][0]
    assert latest["changes"] == {"metadata": {"old": {"a": "1"}, "new": {"b": "2:3"}}}
    assert site.change(made, metadata=None)["metadata"] == {}


@pytest.mark.parametrize("pairs", [{}, {"a": "b: c"}, {"crm:id": "1"}, {"a": "two\nlines"}, {"{": " x"}])
def test_a_form_gives_back_the_metadata_that_it_shows(pairs):
    assert _read_pairs(as_typed(pairs)) == pairs


def test_a_partners_locale_is_one_of_our_languages(site):
    partner = site.add_partner()
    assert (partner["locale"], site.change(partner, locale=" zh-CN")["locale"]) == ("en", "zh")
    assert site.call("PATCH", path_of(partner), {"locale": "fr"}, expect=422)["field"] == "locale"


def test_the_console_edits_and_shows_metadata_and_no_page_or_reply_gives_it_to_the_partner(site):
    private = unique("private")
    partner = site.add_partner(metadata={"note": private})
    own = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    subscription = site.subscribe("http://127.0.0.1:9/", **own, metadata={"note": private})
    with closing(Visitor(f"{site.url}/console")) as staff, closing(Visitor(f"{site.url}/portal")) as tenant:
        staff.sign_in(site.settings["CONSOLE_PASSWORD"])
        for made, page in (
            (partner, f"/partners/{partner['id']}"),
            (subscription, f"/subscriptions/{subscription['id']}"),
        ):
            assert f"note: {private}" in staff.read(f"{page}/edit")
            assert "plan: pro" in staff.post(f"{page}/edit", metadata=f"note: {private}\r\n plan : pro").text
            assert site.get(path_of(made))["metadata"] == {"note": private, "plan": "pro"}
        tenant.enter(site.act(partner, "portal-link")["url"])
        pages = tenant.read("/") + tenant.read(f"/subscriptions/{subscription['id']}/")
        linked = set(re.findall(r'href="(/portal/[^"#?]*/(?:partners|subscriptions)/[^"#?]*)"', pages))
        assert len(linked) > 5
        assert private not in pages + "".join(tenant.http.get(site.url + path).text for path in linked)
    key = {
        "headers": {
            "X-Service-Token": None,
            "Authorization": f"Bearer {site.act(partner, 'keys', {'name': 'k'})['key']}",
        }
    }
    endpoint = f"/partner-api/endpoints/{subscription['id']}"
    assert "metadata" not in site.call("GET", endpoint, **key)
    assert not site.request("PATCH", endpoint, {"metadata": {}}, **key).ok
