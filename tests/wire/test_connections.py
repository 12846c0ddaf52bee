"""What the client writes, which connections it keeps, and whom it trusts."""

import select
import socket
import threading

import gevent
import pytest
import trustme

from app.wire.outbound import pool
from tests.support.receivers import serving
from tests.support.waiting import wait_for
from tests.wire.raw_server import answering, raw_server

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"


class Clock:
    """Stands in for the pool's `time`."""

    now = 0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pool, "time", Clock())
    return pool.time


class Counter:
    """A script that answers every request, and counts connections."""

    def __init__(self):
        self.opened, self.closed = [], []
        self._barrier = threading.Barrier(1)

    def __call__(self, peer):
        self.opened.append(peer)
        try:
            while peer.read_request():
                self._barrier.wait(10)
                peer.write(OK)
        finally:
            self.closed.append(peer)

    def send_together(self, client, url, count):
        """None is answered before all have come, so each needs a connection of its own."""
        self._barrier = threading.Barrier(count)
        sends = [gevent.spawn(client.send, url) for _ in range(count)]
        assert [send.get().status for send in sends] == [200] * count


def test_a_request_accepts_anything_and_keeps_the_order_of_its_headers(client):
    with raw_server(answering(OK)) as server:
        client.send(f"{server.url}/a?b=%7e", headers={"Z%s": "100%", "User-Agent": "Ours", "A": ""})
    assert server.heads[0].decode().split("\r\n") == [
        "POST /a?b=%7e HTTP/1.1",
        f"Host: 127.0.0.1:{server.server_address[1]}",
        *("Accept-Encoding: identity", "Accept: */*"),
        *("Z%s: 100%", "User-Agent: Ours", "A: ", "Content-Length: 2", "", ""),
    ]


def test_a_custom_accept_header_replaces_ours(client):
    with raw_server(answering(OK)) as server:
        client.send(server.url, headers={"accept": "text/plain"})
    assert server.heads[0].lower().count(b"accept:") == 1


@pytest.mark.parametrize(
    ("target", "headers"),
    [("/", {"A": "b\r\nC: d"}), ("/", {"A": "b\n"}), ("/", {"A: b\r\nC": "d"}), ("/ HTTP/1.1\r\nA: b", {})],
)
def test_nothing_is_sent_that_could_add_a_header(client, target, headers):
    with raw_server(answering(OK)) as server, pytest.raises(ValueError, match="Invalid"):
        client.send(server.url + target, headers=headers)
    assert server.heads == []


def test_a_kept_connection_that_closes_as_it_is_used_is_told_from_other_failures(client):
    def script(peer):
        answering(OK)(peer)
        peer.rfile.peek(1)

    with raw_server(script) as server:
        assert client.send(server.url).status == 200
        assert client.send(server.url).was_lost_with_kept_connection


def test_a_new_connection_that_closes_is_not_tried_again(client):
    with raw_server(answering(b"")) as server:
        reply = client.send(server.url)
    assert (reply.failure.kind, reply.was_lost_with_kept_connection, len(server.heads)) == ("connect", False, 1)


def test_a_408_on_an_idle_connection_is_not_taken_for_the_next_answer(client):
    peers = []

    def script(peer):
        peers.append(peer)
        answering(OK)(peer)
        peer.rfile.peek(1)

    with raw_server(script) as server:
        client.send(server.url)
        peers[0].write(b"HTTP/1.1 408 Timeout\r\nContent-Length: 0\r\n\r\n")
        assert client.send(server.url).status == 200


def test_a_send_that_is_not_exempt_cannot_use_the_connection_of_one_that_was(client):
    with raw_server(Counter()) as server:
        assert client.send(server.url).status == 200
        assert client.send(server.url, exempt=False).failure.kind == "blocked_address"


@pytest.mark.parametrize("is_tidied", [True, False])
def test_a_trickle_of_sends_does_not_keep_the_other_connections_of_its_origin_in_use(client, clock, is_tidied):
    counter = Counter()
    with raw_server(counter) as server:
        counter.send_together(client, server.url, 4)
        for second in (30, 60):
            clock.now = second
            counter.send_together(client, server.url, 1)
        if is_tidied:
            client.close_idle()
            wait_for(lambda: len(counter.closed) == 3)
        counter.send_together(client, server.url, 4)
    assert len(counter.opened) == 4 + 3


@pytest.mark.parametrize("limit", ["per_origin", "total"])
def test_connections_past_a_limit_are_not_kept(new_client, limit):
    client, counter = new_client(**{limit: 2}), Counter()
    with raw_server(counter) as server:
        counter.send_together(client, server.url, 5)
        wait_for(lambda: len(counter.closed) == 3)
        counter.send_together(client, server.url, 2)
    assert len(counter.opened) == 5


@pytest.mark.parametrize("trusted", ["root", "issuer", "leaf"])
def test_any_certificate_of_the_chain_may_be_the_trusted_one(new_client, trusted):
    root = trustme.CA()
    issuer = root.create_child_ca()
    leaf = issuer.issue_cert("127.0.0.1")
    client = new_client({"root": root.cert_pem, "issuer": issuer.cert_pem, "leaf": leaf.cert_chain_pems[0]}[trusted])
    with raw_server(answering(OK), serving(leaf)) as server:
        assert client.send(server.url).status == 200


def test_a_trusted_leaf_vouches_for_neither_its_siblings_nor_another_name(new_client, authority):
    leaf = authority.issue_cert("other.test")
    client = new_client(leaf.cert_chain_pems[0])
    for certificate in (leaf, authority.issue_cert("127.0.0.1")):
        with raw_server(answering(OK), serving(certificate)) as server:
            assert client.send(server.url).failure.kind == "tls"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_407_says_that_the_proxy_refused(new_client, scheme):
    def script(peer):
        peer.read_head()
        peer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")

    with raw_server(script) as proxy:
        reply = new_client(proxy_url=proxy.url).send(f"{scheme}://127.0.0.1:{proxy.server_address[1]}/")
    assert reply.failure.kind == "connect"
    assert reply.failure.phrase.in_full() == "The proxy refused the request: HTTP 407 Proxy Authentication Required"


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("reply", [OK, OK.replace(b"\r", b"")], ids=["plain", "odd"])
def test_a_proxy_may_itself_speak_tls(new_client, authority, scheme, reply):
    tls = serving(authority.issue_cert("127.0.0.1"))

    def relay(peer):
        head = peer.read_head()
        with socket.create_connection(server.server_address) as onward:
            if head.startswith(b"CONNECT"):
                peer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                onward.sendall(head + peer.read_body(head))
            ends = {peer.connection: onward, onward: peer.connection}
            while (ready := select.select(ends, [], [], 10)[0]) and (data := ready[0].recv(65_536)):
                ends[ready[0]].sendall(data)

    with raw_server(answering(reply), tls if scheme == "https" else None) as server, raw_server(relay, tls) as proxy:
        assert new_client(proxy_url=proxy.url).send(server.url).status == 200
    assert len(proxy.heads) == 1
