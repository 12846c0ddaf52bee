"""An HTTP publisher that costs next to nothing: one event in each request, over kept connections."""

import asyncio
import re
import time
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.bench.orders import encode

_CONNECTIONS = 32
_MOST_SECONDS_FOR_AN_EVENT = 90
_BUSY_STATUSES = (429, 503)
_PAUSE_WHEN_BUSY_SECONDS = 0.05
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)


class Api(NamedTuple):
    """How to publish to one dispatcher."""

    url: str
    headers: dict
    request_for: Callable
    """From an order to a path and a JSON body."""


class Publisher:
    """Its requests are made ready beforehand, so that this work is not measured."""

    def __init__(self, api, orders, rate=None):
        self._address, self._rate = urlsplit(api.url), rate
        headers = {"Host": self._address.netloc, "Content-Type": "application/json", **api.headers}
        self._headers = "".join(f"{name}: {value}\r\n" for name, value in headers.items()).encode()
        requests = [(path.encode(), encode(body)) for path, body in map(api.request_for, orders)]
        self._unsent = enumerate(requests)
        self.started_at, self.refusals = None, 0

    def run(self):
        """Returns once every event is accepted. Without a rate, they go as fast as they are answered."""
        asyncio.run(self._run())

    async def _run(self):
        self.started_at = time.time()
        await asyncio.gather(*(self._use_one_connection() for _ in range(_CONNECTIONS)))

    async def _use_one_connection(self):
        reader, writer = await asyncio.open_connection(self._address.hostname, self._address.port)
        try:
            for position, (path, body) in self._unsent:
                if self._rate:
                    await asyncio.sleep(self.started_at + position / self._rate - time.time())
                async with asyncio.timeout(_MOST_SECONDS_FOR_AN_EVENT):
                    await self._publish(reader, writer, path, body)
        finally:
            writer.close()

    async def _publish(self, reader, writer, path, body):
        """A dispatcher that says it is busy is asked again, and that time counts in the event's wait."""
        body = body.replace(b'"sent_at":0', b'"sent_at":%.6f' % time.time(), 1)
        request = b"POST %s HTTP/1.1\r\n%sContent-Length: %d\r\n\r\n%s" % (path, self._headers, len(body), body)
        while True:
            writer.write(request)
            status, content = await _read_answer(reader)
            if status not in _BUSY_STATUSES:
                break
            self.refusals += 1
            await asyncio.sleep(_PAUSE_WHEN_BUSY_SECONDS)
        assert 200 <= status < 300, f"the API answered {status}: {content[:500]}"


async def _read_answer(reader):
    head = await reader.readuntil(b"\r\n\r\n")
    status = int(head.split(b" ", 2)[1])
    if length := _LENGTH.search(head):
        return status, await reader.readexactly(int(length[1]))
    last_chunk = b"\r\n0\r\n\r\n"
    return status, await reader.readuntil(last_chunk)
