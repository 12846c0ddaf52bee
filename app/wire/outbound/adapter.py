"""A requests adapter with guarded, kept-alive connections, and none of the work that a webhook can do without."""

import ssl
import time
from collections import OrderedDict
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import certifi
import requests
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool, ProxyManager, make_headers
from urllib3.util import parse_url

from app.wire.outbound.connections import GuardedConnection, GuardedTlsConnection
from app.wire.outbound.urls import Origin

_IDLE_SECONDS = 50  # Under the minute after which load balancers commonly drop a connection.


class OutboundRequest(requests.PreparedRequest):
    """A POST that needs no preparing."""

    def __init__(self, origin: Origin, exempt: bool, headers: dict[str, str], body: bytes) -> None:
        self.origin, self.exempt = origin, exempt
        self.method, self.url, self.body = "POST", "/", body
        self.headers = headers  # type: ignore[assignment]


class GuardedAdapter(HTTPAdapter):
    def __init__(self, *, per_origin: int, total: int, ca_file: Path | None, proxy_url: str | None) -> None:
        super().__init__()
        self._per_origin, self._total, self._proxy_url = per_origin, total, proxy_url
        # Exempt and other sends never share a pool: a kept-alive connection is not checked again.
        self._pools: OrderedDict[tuple[Origin, bool], tuple[HTTPConnectionPool, float]] = OrderedDict()
        self._tls = ssl.create_default_context(cafile=certifi.where())
        self._tls.load_default_certs()
        if ca_file:
            self._tls.load_verify_locations(ca_file)

    def _open_pool(self, origin: Origin) -> HTTPConnectionPool:
        pool: HTTPConnectionPool
        if self._proxy_url:
            auth = parse_url(self._proxy_url).auth
            headers = make_headers(proxy_basic_auth=unquote(auth)) if auth else None
            manager = ProxyManager(
                self._proxy_url,
                proxy_headers=headers,
                proxy_ssl_context=self._tls,
                ssl_context=self._tls,
                maxsize=self._per_origin,
            )
            pool = manager.connection_from_url(str(origin))
        elif origin.scheme == "https":
            pool = HTTPSConnectionPool(origin.host, origin.port, maxsize=self._per_origin, ssl_context=self._tls)
        else:
            pool = HTTPConnectionPool(origin.host, origin.port, maxsize=self._per_origin)
        pool.ConnectionCls = GuardedTlsConnection if pool.scheme == "https" else GuardedConnection
        return pool

    def get_connection_with_tls_context(self, request: Any, *args: Any, **kwargs: Any) -> HTTPConnectionPool:
        key = (request.origin, request.exempt)
        known = self._pools.pop(key, None)
        pool = known[0] if known else self._open_pool(request.origin)
        self._pools[key] = (pool, time.monotonic())
        if len(self._pools) > self._total:
            self._close_oldest()
        return pool

    def close_idle(self) -> None:
        """Close the pools not used lately, and then the oldest while too many connections are kept."""
        kept = sum(pool.num_connections for pool, _ in self._pools.values())
        while self._pools:
            pool, used_at = next(iter(self._pools.values()))
            if kept <= 2 * self._total and time.monotonic() - used_at < _IDLE_SECONDS:
                return
            kept -= pool.num_connections
            self._close_oldest()

    def _close_oldest(self) -> None:
        # A connection in use is not in its pool, and is closed when its send ends.
        self._pools.popitem(last=False)[1][0].close()

    def cert_verify(self, *args: Any, **kwargs: Any) -> None:
        """Every pool shares one verifying context; loading the CA bundle for each connection takes 20 ms."""

    def request_url(self, *args: Any, **kwargs: Any) -> str:
        return "/"  # The connection writes the real target.

    def build_response(self, req: Any, resp: Any) -> Any:
        return resp  # urllib3's own: there are no cookies or encodings to work out.
