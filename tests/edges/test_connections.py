"""One connection to the web server, as h11 reads its responses, and what our worker class assumes of gunicorn."""

import json
import os
import socket
import threading
from contextlib import ExitStack, closing

import h11
import pytest
from flask import Flask, request
from gunicorn.config import Config
from gunicorn.glogging import Logger
from gunicorn.workers import ggevent

from app.edges.server.connections import serve_connection
from app.edges.server.processes import Worker

GET = b"GET /echo HTTP/1.1\r\nHost: x\r\n\r\n"
CHUNKED = b"Transfer-Encoding: chunked\r\n"
OFFER_OF_HTTP_2 = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAEAAEAA\r\n"

application = Flask(__name__)
application.add_url_rule("/ignore", "ignore", lambda: ("", 204), methods=["POST"])
application.add_url_rule("/large", "large", lambda: bytes(32 * 2**20))
application.add_url_rule("/stream", "stream", lambda: iter(["one", "two"]))


@application.route("/echo", methods=["GET", "POST"])
@application.route("/echo/<name>")
def echo(name=None):
    seen = {"body": request.get_data(as_text=True), "name": name, "query": request.args, "scheme": request.scheme}
    return seen | {"headers": dict(request.headers)}


def post(headers, body=b"", path=b"/echo"):
    return b"POST %s HTTP/1.1\r\nHost: x\r\n%s\r\n%s" % (path, headers, body)


class Client:
    def __init__(self, address="127.0.0.1", max_silence_seconds=20, is_stopping=False):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.socket = socket.create_connection(listener.getsockname(), timeout=20)
            arguments = application, listener.accept()[0], address, max_silence_seconds, lambda: is_stopping
        self.server = threading.Thread(target=serve_connection, args=arguments, daemon=True)
        self.server.start()
        self._unread = b""

    def ask(self, data=b"", method="GET"):
        """Send these bytes, and return the next response's status, headers and body."""
        self.socket.sendall(data)
        reader, body = h11.Connection(h11.CLIENT), b""
        reader.send(h11.Request(method=method, target="/", headers=[("Host", "x")]))
        if self._unread:
            reader.receive_data(self._unread)
        while not isinstance(event := reader.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                reader.receive_data(self.socket.recv(65_536))
            elif isinstance(event, h11.Data):
                body += event.data
            else:
                head = event
        self._unread = reader.trailing_data[0]
        return head.status_code, dict(head.headers), body

    def echo(self, data=b""):
        status, _, body = self.ask(data)
        assert status == 200
        return json.loads(body)

    def is_closed(self):
        return not self._unread and self.socket.recv(1) == b""


@pytest.fixture
def connect():
    with ExitStack() as sockets:

        def connect(**options):
            client = Client(**options)
            sockets.enter_context(client.socket)
            return client

        yield connect


@pytest.mark.parametrize("offer", [b"", OFFER_OF_HTTP_2], ids=["plain", "as Java sends it"])
@pytest.mark.parametrize(
    ("framing", "body"),
    [(b"Content-Length: 5\r\n", b"hello"), (CHUNKED, b"2\r\nhe\r\n3;x=y\r\nllo\r\n0\r\nTrailer: 1\r\n\r\n")],
    ids=["counted", "chunked"],
)
def test_a_body_arrives_whole_even_byte_by_byte_and_the_connection_is_kept(connect, offer, framing, body):
    client = connect()
    client.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for byte in post(offer + framing, body):
        client.socket.sendall(bytes([byte]))
    assert client.echo()["body"] == "hello"
    assert client.echo(post(offer + framing, body))["body"] == "hello"


def test_requests_that_are_sent_at_once_are_answered_in_order(connect):
    client = connect()
    client.socket.sendall(b"\r\n".join(post(b"Content-Length: 1\r\n", b"%d" % number) for number in range(5)))
    assert [client.echo()["body"] for _ in range(5)] == list("01234")


def test_a_request_right_behind_a_chunked_one_is_not_mixed_into_it(connect):
    client = connect()
    assert client.echo(post(CHUNKED, b"1\r\na\r\n0\r\n\r\n") + post(b"Content-Length: 1\r\n", b"b"))["body"] == "a"
    assert client.is_closed()


def test_a_body_that_was_not_read_is_never_taken_for_a_request(connect):
    client = connect()
    status, headers, _ = client.ask(post(b"Content-Length: %d\r\n" % len(GET), GET, b"/ignore"))
    assert (status, headers[b"connection"]) == (204, b"close")
    assert client.is_closed()


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (post(b"Content-Length: 5\r\n" + CHUNKED, b"0\r\n\r\n"), 400),
        (post(b"Content-Length: 1\r\nContent-Length: 2\r\n", b"ab"), 400),
        (post(b"Content-Length: -1\r\n"), 400),
        (post(b"Content-Length : 1\r\n", b"a"), 400),
        (post(b"Transfer-Encoding: gzip\r\n", b"a"), 400),
        (post(b"A: b\nContent-Length: 1\r\n", b"a"), 400),
        (b"\x16\x03\x01\r\n\r\n", 400),
        (post(b"A: b\r\n" * 100), 431),
        (b"GET /" + b"a" * 200_000, 431),
        (b"\r\n" * 100_000, 431),
        (post(b"Content-Length: %s1\r\n" % (b"0" * 5000), b"a"), 400),
        (post(OFFER_OF_HTTP_2 + b"Transfer-Encoding: identity\r\n", b"0\r\n\r\n"), 400),
    ],
    ids=range(12),
)
def test_an_ambiguous_or_oversized_head_is_refused_and_ends_the_connection(connect, data, status):
    client = connect()
    assert client.ask(data + GET)[0] == status
    assert client.is_closed()


def test_a_url_is_understood_quoted_or_as_curl_sends_it(connect):
    client = connect()
    for word in ("заказ", "%D0%B7%D0%B0%D0%BA%D0%B0%D0%B7"):
        for origin in ("", "http://x"):
            seen = client.echo(f"GET {origin}/echo/{word}?q={word}+5 HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            assert (seen["name"], seen["query"]) == ("заказ", {"q": "заказ 5"})


def test_a_header_cannot_pass_for_a_proxys_own(connect):
    headers = b"X-Forwarded-For: 1\r\nX_Forwarded_For: 2\r\nX-Forwarded-For: 3 \r\nX-Forwarded-Proto: https\r\n"
    seen = connect().echo(post(headers))
    assert (seen["headers"]["X-Forwarded-For"], seen["scheme"]) == ("1,3", "https")
    assert connect(address="192.0.2.1").echo(post(headers))["scheme"] == "http"


def test_a_client_that_waits_for_leave_gets_it_only_if_its_body_is_wanted(connect):
    client, waiting = connect(), b"Expect: 100-continue\r\nContent-Length: 2\r\n"
    client.socket.sendall(post(waiting))
    assert client.socket.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    assert client.echo(b"ok")["body"] == "ok"
    client.socket.sendall(post(waiting, path=b"/ignore"))
    assert client.socket.recv(12) == b"HTTP/1.1 204"


def test_every_kind_of_response_is_framed_so_that_the_next_can_follow(connect):
    client = connect()
    assert client.ask(GET.replace(b"GET", b"HEAD"), "HEAD")[::2] == (200, b"")
    assert client.ask(post(b"", path=b"/ignore"))[::2] == (204, b"")
    assert client.ask(GET.replace(b"echo", b"stream"))[::2] == (200, b"onetwo")
    assert b"date" in client.ask(GET)[1]


@pytest.mark.parametrize(
    ("data", "is_stopping"),
    [(GET, True), (GET.replace(b"1.1", b"1.0"), False), (post(b"Connection: Close\r\n"), False)],
    ids=["the server stops", "HTTP 1.0", "the client asks"],
)
def test_a_last_response_says_so(connect, data, is_stopping):
    client = connect(is_stopping=is_stopping)
    assert client.ask(data)[1][b"connection"] == b"close"
    assert client.is_closed()


@pytest.mark.parametrize("data", [GET[:-2], GET.replace(b"echo", b"large")], ids=["sending", "reading"])
def test_a_client_that_stalls_is_dropped(connect, data):
    client = connect(max_silence_seconds=0.1)
    client.socket.sendall(data)
    client.server.join(20)
    assert not client.server.is_alive()


def test_each_of_several_workers_accepts_many_connections_in_one_pass(monkeypatch):
    servers, config = [], Config()
    config.set("workers", 4)

    class Watched(ggevent.StreamServer):
        def start(self):
            servers.append(self)

    monkeypatch.setattr(ggevent, "StreamServer", Watched)
    worker = Worker(0, os.getppid(), [], None, 30, config, Logger(config))
    worker.alive = False
    with closing(worker.tmp), ExitStack() as listeners:
        for run in (ggevent.GeventWorker.run, Worker.run):
            worker.sockets = [listeners.enter_context(ggevent.socket.create_server(("127.0.0.1", 0)))]
            run(worker)
    stock, ours = servers
    assert stock.max_accept == 1
    assert ours.max_accept > 1
