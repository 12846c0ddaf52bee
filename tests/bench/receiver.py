"""Receivers that cost next to nothing, in a process of their own, on many loopback addresses.

The path is `/<manner>/<name>`. The manner says how to answer:

- a number: 200, after so many milliseconds. Only these requests are timed;
- `untimed`: 200 at once;
- `fail`: 503 at once;
- `hang`: never.
"""

import asyncio
import multiprocessing
import re
import resource
import ssl
import time
from typing import NamedTuple

import trustme

from app.edges.embedded.ports import claim_free_port

HOSTS = [f"127.0.0.{number}" for number in range(1, 201)]
_REPLY = b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 2\r\n\r\nok"
_REFUSAL = b"HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n"
_UNTIMED_REPLIES = {b"untimed": _REPLY, b"fail": _REFUSAL, b"hang": b""}
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
_MEMBER_START = b'{"id":"dlv_'
_NUMBER, _SENT_AT = re.compile(rb'"number": ?(\d+)'), re.compile(rb'"sent_at": ?([\d.]+)')


class Tally(NamedTuple):
    distinct: int
    repeated: int
    first_at: float
    last_at: float
    untimed: int
    """Requests in any of the manners that are not timed."""
    out_of_order: int
    """Arrivals with a lower number than the one before."""


class _Book:
    def __init__(self):
        self.reset()

    def reset(self):
        self._seen, self._latencies, self._first_at, self._last_at, self._last = set(), [], 0.0, 0.0, None
        self.untimed = self._out_of_order = self._last_number = 0

    def note(self, path, head, body):
        self._last_at, self._last = time.time(), (head, body)
        self._first_at = self._first_at or self._last_at
        for event in body.split(_MEMBER_START)[1:] if body.startswith(b'{"deliveries"') else (body,):
            self._note_event(path, event)

    def _note_event(self, path, body):
        number = int(_NUMBER.search(body)[1])
        self._seen.add(hash((path, number)))
        self._out_of_order += number < self._last_number
        self._last_number = number
        self._latencies.append(self._last_at - float(_SENT_AT.search(body)[1]))

    def tally(self):
        repeated = len(self._latencies) - len(self._seen)
        return Tally(len(self._seen), repeated, self._first_at, self._last_at, self.untimed, self._out_of_order)

    def latencies(self):
        return self._latencies

    def last_request(self):
        head, body = self._last
        return dict(line.split(": ", 1) for line in head.decode().split("\r\n")[1:]), body


class _Connection(asyncio.Protocol):
    def __init__(self, book):
        self._book, self._buffer = book, b""

    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        self._buffer += data
        while (end := self._buffer.find(b"\r\n\r\n")) >= 0:
            head = self._buffer[:end]
            length = _LENGTH.search(head)
            whole = end + 4 + (int(length[1]) if length else 0)
            if len(self._buffer) < whole:
                return
            body, self._buffer = self._buffer[end + 4 : whole], self._buffer[whole:]
            self._answer(head, body)

    def _answer(self, head, body):
        method, path, _ = head.split(b" ", 2)
        manner = path.split(b"/")[1] if method == b"POST" else b"0"
        if manner in _UNTIMED_REPLIES:
            self._book.untimed += 1
            self._transport.write(_UNTIMED_REPLIES[manner])
            return
        if method == b"POST":
            self._book.note(path, head, body)
        if manner == b"0":
            self._transport.write(_REPLY)
        else:
            asyncio.get_running_loop().call_later(int(manner) / 1000, self._transport.write, _REPLY)


async def _serve(pipe, ports, folder):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 16_384), most_files))
    loop, book = asyncio.get_running_loop(), _Book()
    for host in HOSTS:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(folder / f"{host}.pem")
        for scheme, context in (("http", None), ("https", tls)):
            await loop.create_server(lambda: _Connection(book), host, ports[scheme], ssl=context, backlog=2048)
    loop.add_reader(pipe, lambda: pipe.send(getattr(book, pipe.recv())()))
    await asyncio.Event().wait()


def _run(*arguments):
    asyncio.run(_serve(*arguments))


class Receivers:
    def __init__(self, folder):
        authority = trustme.CA()
        self.ca_file = folder / "ca.pem"
        authority.cert_pem.write_to_path(self.ca_file)
        for host in HOSTS:
            authority.issue_cert(host).private_key_and_cert_chain_pem.write_to_path(folder / f"{host}.pem")
        claims = {scheme: claim_free_port(HOSTS[0]) for scheme in ("http", "https")}
        self._ports = {scheme: claim.number for scheme, claim in claims.items()}
        processes = multiprocessing.get_context("spawn")
        self._pipe, other_end = processes.Pipe()
        self._process = processes.Process(target=_run, args=(other_end, self._ports, folder), daemon=True)
        self._process.start()
        other_end.close()
        self.pid = self._process.pid
        self.ask("reset")
        for claim in claims.values():
            claim.release()

    def url(self, name, host=0, manner=0, scheme="http"):
        return f"{scheme}://{HOSTS[host % len(HOSTS)]}:{self._ports[scheme]}/{manner}/{name}"

    def franchises(self, count, each=1, prefix="f", **answer):
        """So many franchises, with the URLs of each one's subscriptions, spread over the hosts."""
        return {
            f"{prefix}-{franchise}": [self.url(n, n, **answer) for n in range(franchise * each, (franchise + 1) * each)]
            for franchise in range(count)
        }

    def ask(self, question):
        """Calls that method of the book."""
        self._pipe.send(question)
        return self._pipe.recv()

    def close(self):
        self._process.kill()
        self._process.join()
