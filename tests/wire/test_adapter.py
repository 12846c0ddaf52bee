"""The guarded client under a Session of `requests`."""

import gzip
import threading

import pytest
import requests

from app.wire.outbound.adapter import GuardedAdapter, GuardedSession
from tests.wire.raw_server import answering, raw_server


def test_an_ordinary_session_can_mount_the_adapter(client, new_receiver):
    headers = {"Content-Encoding": "gzip", "Content-Type": "application/json; charset=koi8-r"}
    receiver = new_receiver((201, gzip.compress('{"a": "я"}'.encode("koi8-r")), headers))
    with requests.Session() as session:
        session.mount("http://", GuardedAdapter(client, is_exempt=True))
        response = session.post(receiver.url, json=[1], params={"b": "c d"}, auth=("user", "pass"))
    assert (response.status_code, response.json(), response.headers["content-encoding"]) == (201, {"a": "я"}, "gzip")
    (sent,) = receiver.requests
    assert (sent.json, sent.query, sent.headers["authorization"]) == ([1], {"b": "c d"}, "Basic dXNlcjpwYXNz")
    assert sent.handler.headers.get_all("Content-Length") == ["3"]


@pytest.mark.parametrize(("method", "body"), [("GET", b"ok"), ("HEAD", b""), ("DELETE", b"ok")])
def test_the_adapter_sends_any_method(client, method, body):
    with raw_server(answering(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n" + body)) as server:
        assert GuardedSession(client, is_exempt=True).request(method, server.url).content == body
    assert server.heads[0].startswith(f"{method} / ".encode())


def test_a_session_cannot_reach_an_address_that_the_guard_refuses(client, receiver):
    with pytest.raises(requests.ConnectionError, match="not a public address"):
        GuardedSession(client, is_exempt=False).post(receiver.url)
    assert receiver.requests == []


def test_a_timeout_is_raised_as_that_of_requests(client):
    finished = threading.Event()
    with raw_server(lambda peer: finished.wait(30)) as server, pytest.raises(requests.Timeout):
        GuardedSession(client, is_exempt=True).get(server.url, timeout=0.05)
    finished.set()


@pytest.mark.parametrize("location", ["/elsewhere", "http://["])
def test_a_session_follows_no_redirect(client, new_receiver, location):
    receiver = new_receiver((307, b"", {"Location": location}))
    assert GuardedSession(client, is_exempt=True).post(receiver.url).status_code == 307
    assert len(receiver.requests) == 1


def test_a_session_sends_no_login_from_netrc(client, receiver, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login operator password made-up")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    GuardedSession(client, is_exempt=True).post(receiver.url)
    assert "authorization" not in receiver.requests[0].headers
