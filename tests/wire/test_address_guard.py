"""Where a send may go. Whatever could connect is on loopback, where only 127.0.0.1 is allowed."""

import select
import socket
import socketserver
import threading
from contextlib import closing
from datetime import UTC, datetime

import pytest
import trustme

from app.wire.outbound.guard import BlockedAddress, Guard
from app.wire.outbound.urls import locate, normalize_url
from tests.conftest import QUICK
from tests.support.names import Names
from tests.support.receivers import serving
from tests.support.site import SUBSCRIPTIONS


def judge(host):
    """The guard's answer for a literal address, read as the system would read it. Nothing is looked up or sent."""
    name = locate(normalize_url(f"http://{host}/"))[0].host
    found = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)
    return Guard().permitted(name, [row[4][0] for row in found], exempt=True)


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "127.1", "2130706433", "0x7f000001", "0177.0.0.1", "0", "10.1", "172.16.0.1", "192.168.0.1"),
        *("169.254.0.1", "100.64.0.1", "198.18.0.1", "192.0.0.8", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
        *("[::]", "[::1]", "[::ffff:10.0.0.1]", "[::FFFF:7F00:1]", "[::10.0.0.1]", "[64:ff9b::a00:1]"),
        *("[2002:a00:1::]", "[2001::1]", "[fc00::1]", "[fe80::1]", "[fec0::1]", "[ff02::1]", "[2001:db8::1]"),
    ],
)
def test_every_spelling_of_an_internal_address_is_blocked(host):
    with pytest.raises(BlockedAddress):
        judge(host)


@pytest.mark.parametrize(
    "address",
    [
        *("168.63.129.16", "::ffff:168.63.129.16", "64:ff9b::a83f:8110", "161.26.0.10", "166.9.0.1"),
        *("169.254.169.254", "100.100.100.200", "192.0.0.192", "fd00:ec2::254"),
        *("169.254.170.2", "169.254.0.23", "169.254.42.42", "100.125.1.250", "fd20:ce::254", "fd00:c1::a9fe:a9fe"),
    ],
)
def test_the_rule_refuses_the_addresses_of_a_clouds_own_services(address):
    """The rule alone, on text: no socket is involved."""
    with pytest.raises(BlockedAddress):
        Guard().permitted("partner.test", [address], exempt=True)


@pytest.mark.parametrize("host", ["11.0.0.1", "[::ffff:11.0.0.1]", "[64:ff9b::b00:1]", "[2600::1]"])
def test_a_public_address_is_permitted(host):
    assert judge(host)


@pytest.fixture(scope="module")
def guarded(servers, authority, tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    names = Names(folder)
    authority.cert_pem.write_to_path(folder / "ca.pem")
    # Were these proxies used, every send would be refused.
    proxies = dict.fromkeys(("HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"), "http://127.0.0.1:9")
    settings = {"WEBHOOK_CA_FILE": str(folder / "ca.pem"), "WEBHOOK_ALLOWED_NETWORKS": "127.0.0.1/32,127.0.0.3/32"}
    with closing(servers.new_site(**QUICK, **names.settings, **proxies, **settings, no_proxy="", NO_PROXY="")) as site:
        site.names = names
        site.start("web", "worker")
        yield site


@pytest.fixture
def trap():
    """A blocked address that listens. Any connection to it would stay in its queue."""
    with socket.create_server(("127.0.0.2", 0)) as listener:
        yield listener.getsockname()[1]
        assert not select.select([listener], [], [], 0)[0]


def test_a_blocked_address_is_refused_when_it_is_saved(guarded, receiver, trap):
    subscription = guarded.subscribe(receiver)
    for host in ("127.0.0.2", "127.2", "0x7f000002", "2130706434", "[::ffff:127.0.0.2]"):
        url = f"http://{host}:{trap}/"
        problem = guarded.call("PATCH", f"{SUBSCRIPTIONS}/{subscription['id']}", {"webhook_url": url}, expect=422)
        assert problem["field"] == "webhook_url"
        callback = {"subscription_id": subscription["id"], "method": "done", "data": {}, "notify_url": url}
        assert guarded.post("/internal/callbacks", callback, expect=422)["field"] == "notify_url"


def test_a_name_that_turns_internal_after_saving_stops_that_subscriber_alone(guarded, receiver, trap):
    guarded.names.answer("turns.test", "127.0.0.1")
    turned = guarded.subscribe(f"http://turns.test:{trap}/")
    other = guarded.subscribe(receiver, franchise_id=turned["franchise_id"])
    guarded.names.answer("turns.test", "127.0.0.2")
    guarded.publish(turned)

    (attempt,) = guarded.delivery(guarded.deliveries(turned)[0], state="dead")["attempts"]
    assert attempt["error_kind"] == "blocked_address"
    assert any("WARNING" in line and "turns.test" in line for line in guarded.logs().splitlines())
    guarded.wait_for_counts(other, delivered=1)


def test_a_later_address_is_tried_in_the_same_attempt(guarded, receiver):
    guarded.names.answer("many.test", "127.0.0.3", "127.0.0.1")
    subscription = guarded.subscribe(f"http://many.test:{receiver.port}/")
    guarded.delivery(guarded.publish(subscription), state="delivered", attempt_number=1)


def test_a_name_that_does_not_resolve_is_retried_until_it_does(guarded, receiver):
    subscription = guarded.subscribe(f"http://later.test:{receiver.port}/", max_attempts=100)
    delivery = guarded.delivery(guarded.publish(subscription), state="retrying")
    guarded.names.answer("later.test", "127.0.0.1")
    assert guarded.delivery(delivery, state="delivered")["attempts"][0]["error_kind"] == "dns"


def test_only_a_good_certificate_from_a_trusted_authority_is_accepted(guarded, authority, new_receiver):
    past = {"not_before": datetime(2020, 1, 1, tzinfo=UTC), "not_after": datetime(2021, 1, 1, tzinfo=UTC)}
    for cause, certificate in {
        "expired": authority.issue_cert("127.0.0.1", **past),
        "mismatch": authority.issue_cert("other.test"),
        "issuer": trustme.CA().issue_cert("127.0.0.1"),
    }.items():
        subscription = guarded.subscribe(new_receiver(tls=serving(certificate)), max_attempts=1)
        (attempt,) = guarded.delivery(guarded.publish(subscription), state="dead")["attempts"]
        assert attempt["error_kind"] == "tls"
        assert cause in attempt["error"]
    good = guarded.subscribe(new_receiver(tls=serving(authority.issue_cert("127.0.0.1"))))
    guarded.delivery(guarded.publish(good), state="delivered")


class Proxy(socketserver.BaseRequestHandler):
    """Relays to 127.0.0.1, at the port that the request names."""

    def handle(self):
        head = self.request.recv(65_536)
        self.server.heads.append(head.decode())
        method, target = head.decode().split()[:2]
        with socket.create_connection(("127.0.0.1", int(target.rpartition(":")[2].partition("/")[0]))) as onward:
            if method == "CONNECT":
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                onward.sendall(head)
            ends = {self.request: onward, onward: self.request}
            while (ready := select.select(ends, [], [], 30)[0]) and (data := ready[0].recv(65_536)):
                ends[ready[0]].sendall(data)


def test_an_explicit_proxy_carries_http_and_https(new_site, new_receiver, authority, tmp_path):
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    names = Names(tmp_path)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.heads, proxy.daemon_threads = [], True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        url = f"http://user:p%40ss@127.0.0.1:{proxy.server_address[1]}"
        site = new_site("web", "worker", **names.settings, WEBHOOK_PROXY_URL=url, WEBHOOK_CA_FILE=f"{tmp_path}/ca.pem")
        for receiver in (new_receiver(), new_receiver(tls=serving(authority.issue_cert("partner.test")))):
            subscription = site.subscribe(receiver.url.replace("127.0.0.1", "partner.test"))
            site.delivery(site.publish(subscription), state="delivered")
            assert receiver.requests[0].headers["host"] == f"partner.test:{receiver.port}"
        names.answer("partner.test", "127.0.0.2")
        assert site.delivery(site.publish(subscription), state="dead")["attempts"][0]["error_kind"] == "blocked_address"
        proxy.shutdown()
    assert [head.split()[0] for head in proxy.heads] == ["POST", "CONNECT"]
    assert all("Basic dXNlcjpwQHNz" in head for head in proxy.heads)
