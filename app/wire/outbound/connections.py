"""Opening a socket to a receiver. The guard is asked about the very addresses that we connect to."""

import socket
import ssl
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import gevent
import gevent.socket
import gevent.ssl
from urllib3 import make_headers
from urllib3.connection import HTTPSConnection, ProxyConfig
from urllib3.util import parse_url

from app.wire.outbound.guard import Guard, resolve
from app.wire.outbound.trust import OwnTls, load_own, load_trusted
from app.wire.outbound.urls import Origin, locate

LOOKING_UP = "looking up the name"
CONNECTING = "connecting"
TUNNELLING = "asking the proxy for a tunnel"
NEGOTIATING_TLS = "negotiating TLS"
SENDING = "sending the request"
WAITING = "waiting for the reply"

_KEPT_CONTEXTS = 256
_TUNNEL_REFUSAL = "Tunnel connection failed: "  # http.client gives the proxy's status only in these words.


class LookupFailed(Exception):
    pass


class ProxyRefused(Exception):
    """Its text is the proxy's status and reason."""


@dataclass(slots=True)
class Progress:
    """How far one send has got."""

    deadline: float
    written_at: list[float]
    phase: str = SENDING


_lookups: dict[str, "gevent.Greenlet[Any, list[str] | OSError]"] = {}


def _look_up(host: str) -> list[str] | OSError:
    try:
        return resolve(host)
    except OSError as error:
        return error
    finally:
        del _lookups[host]


def _addresses_of(host: str) -> list[str]:
    """Sends to one name share a lookup, so a name that hangs takes one resolver thread and not all."""
    try:
        return [str(ip_address(host))]
    except ValueError:
        pass
    if host not in _lookups:
        _lookups[host] = gevent.spawn(_look_up, host)
    answer = _lookups[host].get()
    if isinstance(answer, OSError):
        raise LookupFailed(f"{host} does not resolve: {answer.strerror}")
    return answer


def _connect(address: str, port: int, seconds: float | None) -> socket.socket:
    sock = gevent.socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
    try:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(seconds)
        sock.connect((address, port))
        sock.settimeout(None)
    except BaseException:
        sock.close()
        raise
    return sock


def _connect_to_any(addresses: list[str], port: int, deadline: float) -> socket.socket:
    for address in addresses[:-1]:
        # An address that swallows packets must leave time for the next.
        share = max(0.01, deadline - time.monotonic()) / 2
        with suppress(OSError):
            return _connect(address, port, share)
    return _connect(addresses[-1], port, None)


class _TlsSetup(HTTPSConnection):
    """urllib3's TLS and proxy tunnel, on a socket that we have connected."""

    connected: socket.socket
    progress: Progress

    def _new_conn(self) -> socket.socket:
        return self.connected

    def _tunnel(self) -> None:
        self.progress.phase = TUNNELLING
        try:
            super()._tunnel()
        except OSError as error:
            if str(error).startswith(_TUNNEL_REFUSAL):
                raise ProxyRefused(str(error).removeprefix(_TUNNEL_REFUSAL)) from None
            raise
        self.progress.phase = NEGOTIATING_TLS


@lru_cache(maxsize=_KEPT_CONTEXTS)
def _own_context(own: OwnTls, ca_file: Path | None) -> ssl.SSLContext:
    context: ssl.SSLContext = gevent.ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if own.trusts_usual_cas:
        load_trusted(context, ca_file)
    load_own(context, own)
    return context


class Connector:
    def __init__(self, guard: Guard, *, ca_file: Path | None, proxy_url: str | None) -> None:
        self._guard = guard
        self._ca_file = ca_file
        self._tls = gevent.ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # One for all: loading the CA bundle takes 20 ms.
        load_trusted(self._tls, ca_file)
        self.proxy = parse_url(proxy_url) if proxy_url else None
        self.proxy_headers: dict[str, str] = {}
        if self.proxy and self.proxy.auth:
            self.proxy_headers = make_headers(proxy_basic_auth=unquote(self.proxy.auth))

    def check_before_proxy(self, origin: Origin, exempt: bool) -> None:
        # Only the proxy may be able to resolve public names, so a failed lookup is left to it.
        with suppress(LookupFailed):
            self._guard.permitted(origin.host, _addresses_of(origin.host), exempt=exempt)

    def connect(self, origin: Origin, exempt: bool, own: OwnTls | None, progress: Progress) -> socket.socket:
        """A socket on which requests for `origin` can be written."""
        self._guard.check_scheme(origin.scheme)
        # Subscriptions with the same certificates share a context, which resumes no sessions.
        context = _own_context(replace(own, subscription_id=0), self._ca_file) if own else self._tls
        peer = locate(self.proxy.url)[0] if self.proxy else origin
        progress.phase = LOOKING_UP
        addresses = _addresses_of(peer.host)
        if not self.proxy:
            addresses = self._guard.permitted(origin.host.rstrip("."), addresses, exempt=exempt)
        progress.phase = CONNECTING
        sock = _connect_to_any(addresses, peer.port, progress.deadline)
        if "https" in (origin.scheme, peer.scheme):
            return self._start_tls(sock, peer, origin, context, progress)
        return sock

    def _start_tls(
        self, sock: socket.socket, peer: Origin, origin: Origin, context: ssl.SSLContext, progress: Progress
    ) -> socket.socket:
        proxy_config = ProxyConfig(self._tls, False, None, None) if self.proxy else None
        setup = _TlsSetup(peer.host, peer.port, ssl_context=context, proxy=self.proxy, proxy_config=proxy_config)
        setup.connected = sock
        setup.progress = progress
        progress.phase = NEGOTIATING_TLS
        try:
            if self.proxy and origin.scheme == "https":
                setup.set_tunnel(origin.host, origin.port, self.proxy_headers, peer.scheme)
            setup.connect()
        except BaseException:
            setup.close()
            sock.close()
            raise
        secured: socket.socket = setup.sock
        return secured
