"""Asking a proxy for a tunnel."""

import h11
import pytest

from tests.wire.raw_server import raw_server


def refusing(reply):
    def script(peer):
        peer.read_head()
        peer.write(reply)

    return script


def test_a_tunnel_is_asked_for_in_http_1_1_with_a_host(new_client):
    with raw_server(refusing(b"HTTP/1.1 403 No\r\n\r\n")) as proxy:
        authority = f"127.0.0.1:{proxy.server_address[1]}"
        new_client(proxy_url=f"http://user:p%40ss@{authority}").send(f"https://{authority}/", headers={"X-Key": "k"})
    parser = h11.Connection(h11.SERVER)
    parser.receive_data(proxy.heads[0])
    request = parser.next_event()
    assert (request.method, request.target.decode(), request.http_version) == (b"CONNECT", authority, b"1.1")
    assert dict(request.headers) == {
        b"host": authority.encode(),
        b"user-agent": b"Hooklane",
        b"proxy-authorization": b"Basic dXNlcjpwQHNz",
    }


@pytest.mark.parametrize("reply", [b"", b"220 mail\r\n", b"HTTP/1.1 599 Odd\r\n\r\n"])
def test_a_failure_to_get_a_tunnel_names_the_proxy(new_client, reply):
    with raw_server(refusing(reply)) as proxy:
        failed = new_client(proxy_url=proxy.url).send(proxy.url.replace("http", "https"))
    assert failed.failure.kind == "connect"
    assert "proxy" in failed.failure.phrase.in_full()
