"""Opening a socket to a receiver. The guard checks the very addresses that the socket then connects to."""

import http.client
import socket
import ssl
import time
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from ipaddress import ip_address
from pathlib import Path
from typing import Any, cast
from urllib.parse import unquote

import gevent
import gevent.socket
import gevent.ssl
from urllib3 import make_headers
from urllib3.util import parse_url
from urllib3.util.ssltransport import SSLTransport

from app.foundation.phrases import Phrase, PhrasedError
from app.wire.outbound.guard import Guard, resolve
from app.wire.outbound.progress import Phase, Progress
from app.wire.outbound.replies import ReplyReader
from app.wire.outbound.request_head import encode_connect
from app.wire.outbound.trust import OwnTls, load_own, load_trusted
from app.wire.outbound.urls import Origin, locate

_MAX_CACHED_CONTEXTS = 256


class LookupFailed(PhrasedError):
    pass


class ProxyRefused(PhrasedError):
    def __init__(self, status: int) -> None:
        status_line = f"{status} {http.client.responses.get(status, '')}".strip()
        super().__init__(Phrase("proxy_refused", quote=status_line))


_lookups: dict[str, "gevent.Greenlet[Any, list[str] | OSError]"] = {}


def _look_up(host: str) -> list[str] | OSError:
    try:
        return resolve(host)
    except OSError as error:
        return error
    finally:
        del _lookups[host]


def _addresses_of(host: str) -> list[str]:
    """Sends to one name share a lookup, so a name that hangs takes only one of the resolver's threads."""
    try:
        return [str(ip_address(host))]
    except ValueError:
        pass
    if host not in _lookups:
        _lookups[host] = gevent.spawn(_look_up, host)
    answer = _lookups[host].get()
    if isinstance(answer, OSError):
        raise LookupFailed(Phrase("host_not_found", host=host, cause=answer.strerror))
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
        # An address that drops packets must leave time for the next address.
        share = max(0.01, deadline - time.monotonic()) / 2
        with suppress(OSError):
            return _connect(address, port, share)
    return _connect(addresses[-1], port, None)


def _new_context() -> ssl.SSLContext:
    context: ssl.SSLContext = gevent.ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_alpn_protocols(["http/1.1"])
    return context


@lru_cache(maxsize=_MAX_CACHED_CONTEXTS)
def _own_context(own: OwnTls, ca_file: Path | None) -> ssl.SSLContext:
    context = _new_context()
    if own.trusts_usual_cas:
        load_trusted(context, ca_file)
    load_own(context, own)
    return context


def _start_tls(sock: socket.socket, server: Origin, context: ssl.SSLContext) -> socket.socket:
    secured = context.wrap_socket(sock, server_hostname=server.host.rstrip("."), do_handshake_on_connect=False)
    try:
        secured.do_handshake()
    except BaseException:
        secured.close()
        raise
    return secured


def _start_tls_inside_tls(sock: socket.socket, server: Origin, context: ssl.SSLContext) -> socket.socket:
    """The standard library cannot wrap a socket that already uses TLS, as the socket to an https:// proxy does."""
    return cast(socket.socket, SSLTransport(sock, context, server.host.rstrip(".")))


class Connector:
    def __init__(self, guard: Guard, *, ca_file: Path | None, proxy_url: str | None) -> None:
        self._guard = guard
        self._ca_file = ca_file
        self._usual_context = _new_context()  # Connections share it, because loading the CA bundle takes 20 ms.
        load_trusted(self._usual_context, ca_file)
        self.proxy = locate(proxy_url)[0] if proxy_url else None
        login = parse_url(proxy_url).auth if proxy_url else None
        self.proxy_headers: dict[str, str] = make_headers(proxy_basic_auth=unquote(login)) if login else {}

    def check_before_proxy(self, origin: Origin, is_exempt: bool) -> None:
        # Only the proxy may be able to resolve public names, so a name that does not resolve here is left to it.
        with suppress(LookupFailed):
            self._guard.permitted(origin.host, _addresses_of(origin.host), exempt=is_exempt)

    def connect(self, origin: Origin, is_exempt: bool, own: OwnTls | None, progress: Progress) -> socket.socket:
        """Return a socket on which HTTP requests for `origin` can be written."""
        if self.proxy and origin.scheme == "http":
            self._guard.check_scheme(origin.scheme)
            return self._connect_to_proxy(self.proxy, progress)
        return self.open_stream(origin, is_exempt, own, progress)

    def open_stream(self, origin: Origin, is_exempt: bool, own: OwnTls | None, progress: Progress) -> socket.socket:
        """Return a socket that carries any protocol to `origin`, with TLS if its scheme is https.

        If there is a proxy, the socket is a tunnel through it, and the caller must have called `check_before_proxy`.
        """
        self._guard.check_scheme(origin.scheme)
        # Subscriptions with the same certificates can share a context, because a context resumes no TLS sessions.
        context = _own_context(replace(own, subscription_id=0), self._ca_file) if own else self._usual_context
        if self.proxy:
            sock = self._connect_to_proxy(self.proxy, progress)
        else:
            sock = self._connect_directly(origin, is_exempt, progress)
        try:
            if self.proxy:
                self._open_tunnel(sock, origin, progress)
            if origin.scheme == "http":
                return sock
            progress.phase = Phase.NEGOTIATING_TLS
            if self.proxy and self.proxy.scheme == "https":
                return _start_tls_inside_tls(sock, origin, context)
            return _start_tls(sock, origin, context)
        except BaseException:
            sock.close()
            raise

    def _connect_directly(self, origin: Origin, is_exempt: bool, progress: Progress) -> socket.socket:
        progress.phase = Phase.LOOKING_UP
        addresses = self._guard.permitted(origin.host.rstrip("."), _addresses_of(origin.host), exempt=is_exempt)
        progress.phase = Phase.CONNECTING
        return _connect_to_any(addresses, origin.port, progress.deadline)

    def _connect_to_proxy(self, proxy: Origin, progress: Progress) -> socket.socket:
        progress.phase = Phase.CONNECTING_TO_PROXY
        sock = _connect_to_any(_addresses_of(proxy.host), proxy.port, progress.deadline)
        return _start_tls(sock, proxy, self._usual_context) if proxy.scheme == "https" else sock

    def _open_tunnel(self, sock: socket.socket, origin: Origin, progress: Progress) -> None:
        progress.phase = Phase.TUNNELLING
        sock.sendall(encode_connect(origin.authority(), self.proxy_headers))
        with closing(ReplyReader(sock)) as reader:
            reader.read_head(follows_a_reply=False)
        if not 200 <= reader.status < 300:
            raise ProxyRefused(reader.status)
