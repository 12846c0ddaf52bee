"""The limits that keep one partner from using up the server."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
import requests

from tests.conftest import QUICK
from tests.edges.pages.visitor import Visitor
from tests.support.partner_api import PartnerClient
from tests.support.site import PARTNERS_HOST, path_of

LIMIT = 40


@pytest.fixture(scope="module")
def site(servers):
    with closing(servers.new_site(**QUICK | {"PARTNER_RATE_LIMIT": str(LIMIT)})) as site:
        site.start("web")
        yield site


def partner_with_endpoint(site):
    partner = site.add_partner()
    return partner, site.subscribe(f"http://{PARTNERS_HOST}:9/hooks", partner_id=partner["id"], franchise_id="*")


@pytest.fixture
def visitor(site):
    with closing(Visitor(f"{site.url}/portal")) as visitor:
        yield visitor


def begin_a_call(client):
    """Return a connection whose call is being served, and waits for a body that never comes."""
    address = urlsplit(client.site.url)
    connection = socket.create_connection((address.hostname, address.port), timeout=30)
    head = "POST /partner-api/endpoints HTTP/1.1\r\nContent-Length: 2\r\nExpect: 100-continue\r\n"
    connection.sendall(f"{head}Authorization: {client.headers['Authorization']}\r\n\r\n".encode())
    assert connection.recv(100).startswith(b"HTTP/1.1 100")
    return connection


def test_a_key_past_its_limit_is_told_when_to_try_again_and_its_partners_other_key_works(site):
    partner = site.add_partner()
    client = PartnerClient(site, partner)
    *served, refused = (client.request("GET", "/endpoints") for _ in range(LIMIT + 1))
    assert ({response.status_code for response in served}, refused.status_code) == ({200}, 429)
    seconds = int(refused.headers["Retry-After"])
    assert 0 < seconds <= 60
    assert refused.json()["detail"] == f"This key or link may make 40 requests a minute. Try again in {seconds} s."
    PartnerClient(site, partner).get("/endpoints")


@pytest.mark.parametrize(
    ("route", "allowed"),
    [
        ("POST /endpoints/{}/test", 2),
        ("POST /endpoints/{}/replay", 1),
        ("GET /deliveries", 20),
        ("PATCH /endpoints/{}", 4),
    ],
)
def test_more_keys_give_a_partner_no_more_of_what_is_costly(site, route, allowed):
    partner, endpoint = partner_with_endpoint(site)
    for _ in range(allowed):
        PartnerClient(site, partner).call(*route.format(endpoint["id"]).split())
    client = PartnerClient(site, endpoint)
    assert client.call(*route.format(endpoint["id"]).split(), expect=429)["params"]["limit"] == allowed
    client.get("/endpoints")
    neighbour, its_endpoint = partner_with_endpoint(site)
    PartnerClient(site, neighbour).call(*route.format(its_endpoint["id"]).split())


def test_a_partner_is_served_four_requests_at_a_time_and_those_that_wait_are_in_nobodys_way(site, visitor):
    partner = site.add_partner()
    client, neighbour = PartnerClient(site, partner), PartnerClient(site, site.add_partner())
    visitor.enter(site.act(partner, "portal-link", {})["url"])
    with ThreadPoolExecutor(21) as pool, ExitStack() as running:
        for _ in range(4):
            running.enter_context(begin_a_call(client))
        waiting = [pool.submit(client.request, "GET", "/endpoints")]
        waiting += [
            pool.submit(requests.get, visitor.home, cookies=visitor.http.cookies, timeout=60) for _ in range(20)
        ]
        while not any(call.done() for call in waiting):
            site.get(path_of(partner))
        neighbour.get("/endpoints")
        answers = [call.result() for call in waiting]
    assert {(answer.status_code, "4 requests at a time" in answer.text) for answer in answers} == {(429, True)}
    client.get("/endpoints")


def test_missed_events_are_counted_only_so_often_and_the_reminder_stays(site, visitor):
    partner, endpoint = partner_with_endpoint(site)
    visitor.enter(site.act(endpoint, "portal-link", {})["url"])
    site.change(endpoint, is_active=False)
    site.publish({"franchise_id": partner["franchise_ids"][0]})
    site.change(endpoint, is_active=True)
    assert "It missed 1 event" in visitor.read()
    assert "Any events that it missed" in visitor.read()


def test_entering_counts_against_the_links_limit(site):
    url = site.act(site.add_partner(), "portal-link", {})["url"]
    statuses = [requests.get(url, allow_redirects=False, timeout=60).status_code for _ in range(LIMIT + 1)]
    assert statuses == [303] * LIMIT + [429]


def test_a_read_only_keys_refused_calls_count_against_that_key_and_use_up_no_test_events(site):
    partner, endpoint = partner_with_endpoint(site)
    reader, path = PartnerClient(site, partner, read_only=True), f"/endpoints/{endpoint['id']}/test"
    assert [reader.request("POST", path).status_code for _ in range(LIMIT + 1)] == [403] * LIMIT + [429]
    PartnerClient(site, partner).post(path)


def test_a_revoked_link_can_store_only_a_few_drafts(site, visitor):
    partner = site.add_partner()
    visitor.enter(site.act(partner, "portal-link", {})["url"])
    visitor.get("/new")
    site.call("DELETE", f"{path_of(partner)}/portal-link")
    before, form = len(site.sql("SELECT FROM webhook_submissions")), {"csrf_token": visitor.token, "shown": "{}"}
    for _ in range(8):
        assert requests.post(f"{visitor.home}/new", form, cookies=visitor.http.cookies, timeout=60).status_code == 401
    assert len(site.sql("SELECT FROM webhook_submissions")) - before == 5
