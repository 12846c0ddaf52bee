"""What our worker class assumes of gunicorn's internals. These fail when a new version changes that."""

import os
import socket
from contextlib import ExitStack, closing

import pytest
from gunicorn.config import Config
from gunicorn.glogging import Logger
from gunicorn.workers import ggevent

from app.edges.gunicorn_worker import Worker

REQUEST = b"GET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n"


@pytest.fixture
def worker():
    config = Config()
    config.set("workers", 4)
    config.set("keepalive", 1)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        worker = Worker(0, os.getppid(), [listener], None, 30, config, Logger(config))
        with closing(worker.tmp):
            yield worker


def serve(worker, body, kind):
    """Answer one request with `body`, and return the client's end of the connection."""

    def respond(_environ, start_response):
        start_response("200 OK", [("Content-Length", str(len(body)))])
        return [body]

    worker.wsgi = respond
    client, server = socket.socketpair(type=kind)
    client.sendall(REQUEST)
    worker.handle(worker.sockets[0], server, ("127.0.0.1", 1))
    return client


def test_a_responses_head_and_body_go_in_one_packet(worker):
    with serve(worker, b"the body", socket.SOCK_SEQPACKET) as client:
        packet = client.recv(4096)
    assert packet.startswith(b"HTTP/1.1 200")
    assert packet.endswith(b"the body")


@pytest.mark.timeout(30)
def test_a_client_that_does_not_read_its_response_is_dropped_without_a_traceback(worker, capfd):
    body = bytes(8 * 2**20)
    with serve(worker, body, socket.SOCK_STREAM) as client, client.makefile("rb") as response:
        assert 0 < len(response.read()) < len(body)
    assert "Traceback" not in capfd.readouterr().err


def test_each_of_several_workers_accepts_many_connections_in_one_pass(worker, monkeypatch):
    servers = []

    class Watched(ggevent.StreamServer):
        def start(self):
            servers.append(self)

    monkeypatch.setattr(ggevent, "StreamServer", Watched)
    worker.alive = False
    with ExitStack() as listeners:
        for run in (ggevent.GeventWorker.run, Worker.run):
            worker.sockets = [listeners.enter_context(ggevent.socket.create_server(("127.0.0.1", 0)))]
            run(worker)
    stock, ours = servers
    assert stock.max_accept == 1
    assert ours.max_accept > 1
