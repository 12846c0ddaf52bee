"""POSTs one order over and over: `python -m tests.bench.bare_loop client|raw SECONDS URL...`."""

from gevent import monkey

monkey.patch_all()

import socket  # noqa: E402
import sys  # noqa: E402
import time  # noqa: E402
from functools import partial  # noqa: E402

import gevent  # noqa: E402

from app.domain.subscriptions.credentials import new_secret  # noqa: E402
from app.wire.outbound.client import Client  # noqa: E402
from app.wire.outbound.guard import Guard  # noqa: E402
from app.wire.outbound.transport import Request  # noqa: E402
from app.wire.outbound.urls import locate  # noqa: E402
from app.wire.protocols.standard import sign  # noqa: E402

_BODY = b'{"number":0,"sent_at":0,"note":"%s"}' % (b"x" * 1100)


def _with_our_client(client, url, until):
    secret = new_secret()
    while (now := time.time()) < until:
        signature = sign(secret, b"dlv_1.%d." % now + _BODY)
        headers = {"webhook-id": "dlv_1", "webhook-timestamp": str(int(now)), "webhook-signature": signature}
        assert client.request(Request("POST", url, headers, _BODY, True), seconds=5, written_at=[]).status == 200


def _with_a_socket(url, until):
    origin, target = locate(url)
    request = b"POST %s HTTP/1.1\r\nContent-Length: %d\r\n\r\n%s" % (target.encode(), len(_BODY), _BODY)
    with socket.create_connection((origin.host, origin.port)) as connection:
        while time.time() < until:
            connection.sendall(request)
            assert connection.recv(4096).endswith(b"ok")


def main(manner, seconds, *urls):
    client = Client(Guard(["127.0.0.0/8"]), per_origin=16, total=1000, ca_file=None, proxy_url=None)
    loop = _with_a_socket if manner == "raw" else partial(_with_our_client, client)
    until = time.time() + float(seconds)
    gevent.joinall([gevent.spawn(loop, url, until) for url in urls * 8], raise_error=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
