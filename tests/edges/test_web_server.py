"""`hooklane web` beside clients that stall, and under more requests than it can take."""

import http.client
import json
import select
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
import requests

from app.foundation.runtime import allow_open_files
from tests.support.partner_api import PartnerClient
from tests.support.site import SUBSCRIPTIONS

EVENTS = "/internal/events"
EVENT = {"type": "order.paid", "data": 1}
MOST_BYTES = 16 * 1_048_576


@pytest.fixture(scope="module")
def web(servers):
    allow_open_files(4000)
    with closing(servers.new_site(DATABASE_TIMEOUT_SECONDS="120", WEB_BODY_TIMEOUT_SECONDS="60")) as site:
        site.start("web")
        yield site


def head(site, path, length, content_type="application/json"):
    token = site.settings["SERVICE_TOKEN"]
    lines = f"POST {path} HTTP/1.1", "Host: x", f"X-Service-Token: {token}", f"Content-Type: {content_type}"
    return "\r\n".join((*lines, f"Content-Length: {length}", "", "")).encode()


def begin(site, data):
    address = urlsplit(site.url)
    connection = socket.create_connection((address.hostname, address.port), timeout=60)
    connection.sendall(data)
    return connection


def answer_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response


def test_gunicorn_leaves_each_connection_to_our_own_handler(web):
    with begin(web, b"GET /healthz?%s HTTP/1.1\r\nHost: x\r\n\r\n" % (b"a" * 20_000)) as connection:
        assert answer_on(connection).status == 200  # Gunicorn's handler refuses so long a line.


def test_others_are_served_while_a_thousand_clients_stall(web):
    form = "application/x-www-form-urlencoded"
    beginnings = [
        b"POST /internal/eve",
        head(web, EVENTS, 100) + b"{",
        head(web, f"{EVENTS}/batch", MOST_BYTES) + b"{",
        head(web, SUBSCRIPTIONS, 100) + b"{",
        head(web, "/console/sign-in", 100, form) + b"p",
    ]
    with ExitStack() as stalled:
        for beginning in beginnings * 200:
            stalled.enter_context(begin(web, beginning))
        web.post(EVENTS, EVENT, expect=202)
        web.post(f"{EVENTS}/batch", {"events": [EVENT | {"data": "x" * 100_000}]}, expect=202)
        assert web.get(SUBSCRIPTIONS)["data"] == []
        assert web.request("GET", "/console/sign-in").status_code == 200
        assert web.request("GET", "/portal/").status_code == 401


def test_others_are_served_between_the_requests_that_one_client_sends_at_once(web):
    probe, count = b"GET /healthz HTTP/1.1\r\n\r\n", 5000
    with begin(web, probe * count) as eager:
        received = eager.recv(1)
        with begin(web, probe) as other:
            assert answer_on(other).status == 200
        while select.select([eager], [], [], 0)[0]:
            received += eager.recv(MOST_BYTES)
    assert received.count(b"200 OK") < count


def test_a_body_that_does_not_come_in_time_is_answered_408_and_its_connection_closed(new_site):
    site = new_site("web", WEB_BODY_TIMEOUT_SECONDS="0.5")
    with begin(site, head(site, EVENTS, 100) + b"{") as connection:
        response = answer_on(connection)
        assert response.status == 408
        assert "WEB_BODY_TIMEOUT_SECONDS" in json.load(response)["detail"]
        assert connection.recv(1) == b""
    assert "Traceback" not in site.logs()


def test_a_body_that_is_cut_short_is_not_acted_on(web):
    body = json.dumps(EVENT | {"source_event_id": "cut-short"}).encode()
    with begin(web, head(web, EVENTS, len(body) + 1) + body) as connection:
        connection.shutdown(socket.SHUT_WR)
        assert answer_on(connection).status == 400
    assert not web.sql("SELECT FROM webhook_events WHERE source_event_id = 'cut-short'")


@pytest.mark.parametrize("is_chunked", [True, False])
@pytest.mark.parametrize(("size", "status"), [(MOST_BYTES, 202), (MOST_BYTES + 1, 413), (MOST_BYTES + 500_000, 413)])
def test_a_body_past_the_limit_is_answered_413_however_it_is_framed(web, is_chunked, size, status):
    body = json.dumps(EVENT).encode().ljust(size)
    chunks = (body[start : start + 50_000] for start in range(0, size, 50_000))
    response = web.http.post(web.url + EVENTS, data=chunks if is_chunked else body, timeout=60)
    assert response.status_code == status
    assert status == 202 or str(MOST_BYTES) in response.json()["detail"]


def test_the_public_side_cannot_take_the_memory_that_publishers_need(web):
    client = PartnerClient(web, web.add_partner())
    for path, limit in (("/partner-api/endpoints", 1_048_576), ("/partner-api/endpoints/sub_1/pull", 65_536)):
        response = web.http.post(web.url + path, data=b" " * (limit + 1), headers=client.headers, timeout=60)
        assert (response.status_code, response.json()["params"]) == (413, {"limit": limit})
    with ExitStack() as stalled:
        almost_all = head(web, "/portal/lnk_1/sign-out", 1_048_576) + b" " * 1_048_575
        refused, _, _ = select.select([stalled.enter_context(begin(web, almost_all)) for _ in range(9)], [], [], 50)
        refusal = answer_on(refused[0])
        assert (refusal.status, b"Hooklane has" in refusal.read()) == (503, False)
        web.post(f"{EVENTS}/batch", {"events": [EVENT | {"data": "x" * 100_000}] * 11}, expect=202)


def test_large_bodies_that_stall_cannot_fill_the_memory(web):
    almost_all = head(web, EVENTS, MOST_BYTES) + b" " * (MOST_BYTES - 1)
    with ExitStack() as stalled:
        connections = [stalled.enter_context(begin(web, almost_all)) for _ in range(9)]
        refused, _, _ = select.select(connections, [], [], 50)
        assert answer_on(refused[0]).status == 503
        web.post(EVENTS, EVENT, expect=202)


@pytest.mark.parametrize(
    ("path", "body", "clients", "served"),
    [(EVENTS, EVENT, 600, 256), (f"{EVENTS}/batch", {"events": [EVENT]}, 100, 4)],
    ids=["events", "batches"],
)
def test_more_requests_than_we_can_take_are_turned_away_and_the_rest_are_served(web, path, body, clients, served):
    def publish():
        return requests.post(web.url + path, json=body, headers=web.http.headers, timeout=120)

    def count_events():
        return web.sql("SELECT count(*) FROM webhook_events")[0]["count"]

    before = count_events()
    with ThreadPoolExecutor(clients) as pool:
        with web.holding("LOCK webhook_event_digests"):
            answers = as_completed([pool.submit(publish) for _ in range(clients)])
            refusals = [next(answers).result() for _ in range(clients - served)]
            assert {(refusal.status_code, refusal.headers["Retry-After"]) for refusal in refusals} == {(503, "1")}
            assert web.request("GET", "/healthz").ok
            assert web.request("GET", "/readyz").ok
            assert web.request("GET", SUBSCRIPTIONS).ok
        assert [answer.result().status_code for answer in answers] == [202] * served
    assert count_events() == before + served


@pytest.mark.parametrize(
    "body",
    [
        b'\xef\xbb\xbf {"type": "order.paid", "data": 1.10, "source_event_id": "both-ways"}',
        b'{"type": "order.paid"}',
        b'{"type": "order.paid", "data": 1, "colour": 2}',
        b"[]",
        b"{",
        b"\xff",
    ],
)
@pytest.mark.parametrize("token", [None, "wrong"])
def test_the_short_path_answers_as_the_route_does(web, body, token):
    def publish(data):
        headers = {"X-Service-Token": token} if token else {}
        response = web.http.post(web.url + EVENTS, data=data, headers=headers, timeout=60)
        return response.status_code, response.headers["Content-Type"], response.content

    publish(body)  # From now on a good event is a repeat, with one id.
    assert publish(body) == publish(iter([body]))  # A chunked body goes by the route.
