"""A page acts only by the link that opened it, with that link's options."""

import re

import pytest

from tests.edges.pages.visitor import routes_of, value_of
from tests.support.site import number, path_of, unique

pytestmark = pytest.mark.in_process

RETURN_URL = "http://127.0.0.1:9/settings?tab=webhooks"


def expire(site, link):
    site.sql("UPDATE webhook_portal_links SET expires_at = now() WHERE id = %s", [number(link["id"])])


def test_a_link_that_has_ended_says_so_and_the_browsers_other_link_works(site, receiver, partner_of):
    good, other = site.subscribe(receiver), site.subscribe(receiver)
    portal = partner_of(good)
    good_home, link = portal.home, site.act(other, "portal-link", {})
    portal.enter(link["url"])
    expire(site, link)
    ended = portal.get()
    assert (ended.status_code, "This link has ended" in ended.text) == (401, True)
    for url in (f"{good_home}/", portal.url, f"{portal.url}/subscriptions/{good['id']}/"):
        opened = portal.http.get(url)
        assert (opened.status_code, opened.url) == (200, f"{good_home}/")


def test_a_read_only_link_changes_nothing_though_the_browser_holds_a_full_one(site, receiver, partner_of):
    partner = site.add_partner()
    subscription = site.subscribe(receiver, partner_id=partner["id"], franchise_id=partner["franchise_ids"][0])
    site.publish(subscription)
    ids = {"<partner>": partner["id"], "<sub>": subscription["id"], "<id>": site.deliveries(subscription)[0]["id"]}
    portal = partner_of(partner)
    portal.enter(site.act(partner, "portal-link", {"read_only": True})["url"])
    for method, rule in routes_of("portal") - {("POST", "/sign-out"), ("GET", "/enter")}:
        path = re.sub(r"<\w+>", lambda name: ids[name[0]], rule)
        if method == "POST":
            assert portal.post(path).status_code == 403, rule
        elif not rule.endswith(("/new", "/find")):
            assert portal.get(path).ok, rule


def test_a_links_cookie_opens_no_other_link(site, receiver, partner_of):
    ours, theirs = partner_of(site.subscribe(receiver)), partner_of(site.subscribe(receiver), return_url=RETURN_URL)
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in ours.http.cookies)
    assert ours.http.get(theirs.home, headers={"Cookie": cookies}).status_code == 401
    expire(site, theirs.link)
    assert RETURN_URL not in ours.http.get(theirs.home, headers={"Cookie": cookies}, allow_redirects=False).text


def test_entering_again_in_another_tab_keeps_the_first_tabs_forms_good(site, receiver, partner_of):
    portal = partner_of(site.subscribe(receiver))
    first_tabs_token = portal.token
    portal.enter(portal.link["url"])
    assert portal.post("/settings", csrf_token=first_tabs_token, contact_email="ops@example.com").ok


def test_the_audit_names_the_links_user(site, receiver, partner_of):
    user, subscription = f"{unique('user')}@example.com", site.subscribe(receiver)
    partner_of(subscription, user=f" {user} ").post("/switch", is_active="false")
    entries = site.get("/internal/audit", actor_name=user)["data"]
    assert {(entry["actor"], entry["target_id"]) for entry in entries} == {("portal", subscription["id"])}
    assert len(entries) == 2


def test_an_ended_link_leads_to_its_return_url_and_the_next_link_to_what_was_typed(site, receiver, partner_of):
    subscription = site.subscribe(receiver)
    portal = partner_of(subscription, return_url=RETURN_URL)
    expire(site, portal.link)
    for url in (portal.link["url"], f"{portal.home}/deliveries"):
        assert portal.http.get(url, allow_redirects=False).headers["Location"] == RETURN_URL
    refused = portal.post("/settings", shown="{}", contact_email="typed@example.com")
    assert (refused.status_code, refused.headers["Refresh"]) == (401, f"0; url={RETURN_URL}")

    assert "typed@" not in portal.enter(site.act(site.subscribe(receiver), "portal-link", {})["url"]).text
    reopened = portal.enter(site.act(subscription, "portal-link", {})["url"])
    assert value_of(reopened, "contact_email") == "typed@example.com"


def test_a_links_options_are_read_as_typed_or_refused_by_name(site, receiver):
    path = f"{path_of(site.subscribe(receiver))}/portal-link"
    assert site.post(path, {"locale": " zh_CN "})["locale"] == "zh"
    for field, value in (("locale", "tlh"), ("return_url", "javascript:alert(1)"), ("return_url", "/settings")):
        assert field in site.request("POST", path, {field: value}).text
    assert len(site.get(path)["data"]) == 1


def test_an_event_that_went_to_two_endpoints_is_found_with_both_deliveries(site, receiver, partner_of):
    partner = site.add_partner()
    scope = {"franchise_id": partner["franchise_ids"][0]}
    first, second = (site.subscribe(f"{receiver.url}/{n}", partner_id=partner["id"], **scope) for n in (1, 2))
    rival, event = site.subscribe(receiver, **scope), site.publish(scope)
    site.publish(scope)
    ids = [site.deliveries(each)[-1]["id"] for each in (first, second, rival)]
    portal = partner_of(partner)
    for path in ("/find", f"/subscriptions/{first['id']}/find"):
        assert set(re.findall(r"dlv_\w+", portal.read(path, id=event))) == set(ids[:2])
    assert portal.get("/find", id=ids[1]).url.endswith(ids[1])
    assert partner_of(first).get("/find", id=event).url.endswith(ids[0])


def test_the_console_makes_a_link_with_its_options_and_the_pages_follow_its_locale(
    site, receiver, operator, new_visitor
):
    links, portal = f"/subscriptions/{site.subscribe(receiver)['id']}/links", new_visitor("portal")
    made = operator.post(links, expires_in_seconds="1h", user="auditor", locale="ru", read_only="true", return_url="")
    assert all(text in operator.read(links) for text in ("· auditor", "· Read-only"))
    portal.http.headers["Accept-Language"] = "zh"
    assert '<html lang="ru"' in portal.enter(value_of(made, "link")).text
    assert portal.post("/test").status_code == 403
