"""What a viewer must not learn, and what each role is offered."""

import re

import pytest

from tests.edges.pages.roles import closed_routes, is_allowed
from tests.support.site import DELIVERIES, SUBSCRIPTIONS, order, unique
from tests.support.waiting import wait_for

pytestmark = pytest.mark.kafka


@pytest.fixture
def trouble(site, new_receiver):
    """A marker in content, in replies, in the errors that quote either, and in URLs."""
    marker, code = unique("private"), unique("kind") + ".made"
    receiver = new_receiver((302, marker.encode(), {"Location": f"/{marker}", "X-Echo": marker}))
    partner = site.add_partner()
    franchise = {"franchise_id": partner["franchise_ids"][0]}
    redirected = site.subscribe(f"{receiver.url}/{marker}?token={marker}", max_attempts=1, **franchise)
    transformed = site.subscribe(receiver, transform="abs(data.name)", max_attempts=1, **franchise)
    filtered = site.subscribe(f"{receiver.url}/filtered", filter="abs(data.name) > `1`", **franchise)
    endpoint = site.subscribe(f"{receiver.url}/{marker}", partner_id=partner["id"], max_attempts=1, **franchise)
    record, torn = order(redirected, name=marker), unique("o")
    site.produce("order.paid", record)
    site.produce("order.paid", f'{{"order_id":"{torn}","name":"{marker}",'.encode())
    site.post("/internal/event-types", {"code": code, "schema": {"properties": {"name": {"type": "integer"}}}})
    mismatch = site.event_for(redirected, {"name": marker}, type=code)
    rejected = [site.post("/internal/events", mismatch, expect=422)["rejected_event_id"]]
    rejected += [row["id"] for row in wait_for(lambda: site.get("/internal/explain", q=torn)["rejected_events"])]
    for subscription in (redirected, transformed, endpoint):
        site.wait_for_counts(subscription, dead=1)
        wait_for(lambda: site.get("/internal/alerts", subscription_id=subscription["id"])["data"])  # noqa: B023
    site.change(redirected, webhook_url=f"{receiver.url}/moved/{marker}")
    deliveries = [site.deliveries(subscription)[0] for subscription in (redirected, transformed)]
    rows = (partner, redirected, transformed, filtered, endpoint, *deliveries)
    ids = [*(row["id"] for row in rows), deliveries[0]["event_id"], *rejected]
    return marker, ids, [record["order_id"], torn]


def pages_about(ids, searches):
    """The path and query of everything that can be read about them."""
    for route in closed_routes():
        method, rule = route.split()
        if method != "GET":
            continue
        if "<" in rule:
            yield from ((re.sub("<.*?>", known, rule), {}) for known in ids)
        elif rule.endswith(("/explain", "/search")):
            yield from ((rule, {"q": q}) for q in (*ids, *searches))
        elif "report" in rule:
            yield from ((rule, {"group_by": "subscription", "format": form}) for form in ("json", "csv"))
        else:
            yield rule, {}


def test_a_viewer_learns_no_content_by_any_route_and_support_does(site, new_staff, trouble):
    marker, ids, searches = trouble
    telling = {}
    for role in ("viewer", "support"):
        headers, staff, telling[role] = site.add_key(role)["headers"], new_staff(role), set()
        for path, query in pages_about(ids, searches):
            client = staff.http if path.startswith("/console") else site.http
            answer = client.get(site.url + path, params=query, headers=headers)
            assert answer.status_code < 500, path
            if marker in answer.text:
                telling[role].add(path)
    assert telling["viewer"] == set()
    assert {SUBSCRIPTIONS, DELIVERIES, "/internal/explain", "/internal/alerts", "/console/search"} <= telling["support"]


def test_a_viewer_cannot_guess_at_content_or_a_url_by_searching(site, trouble):
    marker, _, _ = trouble
    for role, is_found in (("viewer", False), ("support", True)):
        asking = {"params": {"q": marker}, "headers": site.add_key(role)["headers"]}
        assert bool(site.call("GET", SUBSCRIPTIONS, **asking)["data"]) == is_found
        assert bool(site.call("GET", "/internal/explain", **asking)["rejected_events"]) == is_found


@pytest.mark.parametrize("role", ["viewer", "support"])
def test_pages_show_only_the_buttons_and_links_that_the_role_may_use(site, new_staff, trouble, role):
    _, ids, searches = trouble
    staff, offered = new_staff(role), set()
    for path, query in pages_about(ids, searches):
        if path.startswith("/console"):
            text = staff.http.get(site.url + path, params=query).text
            forms = re.findall(r'<form[^>]* method="post".*?</form>', text, re.DOTALL)
            offered |= {
                f"POST {url}" for form in forms if "<button" in form for url in re.findall(r'action="([^"?]*)', form)
            }
            offered |= {f"GET {link}" for link in re.findall(r'<a [^>]*href="(/console[^"?#]*)', text)}
    assert [route for route in offered - {"POST /console/sign-out"} if not is_allowed(role, route)] == []
    assert any(route.endswith("/retry") for route in offered) == (role == "support")
