"""Connections that ask the guard about the very addresses that they connect to."""

import http.client
import socket
import time
from contextvars import ContextVar
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any

import gevent
from urllib3.connection import HTTPConnection, HTTPSConnection

from app.wire.outbound.guard import Guard, resolve


class LookupFailed(Exception):
    pass


@dataclass(slots=True)
class Progress:
    """How far one send has got."""

    guard: Guard
    exempt: bool
    target: str
    deadline: float
    phase: str = "sending the request"
    is_new_connection: bool = False
    written_at: list[float] = field(default_factory=list)


current: ContextVar[Progress] = ContextVar("progress")
_lookups: dict[str, "gevent.Greenlet[Any, list[str] | OSError]"] = {}


def _look_up(host: str) -> list[str] | OSError:
    try:
        return resolve(host)
    except OSError as error:
        return error
    finally:
        del _lookups[host]


def addresses_of(host: str) -> list[str]:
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
    sock = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
    try:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(seconds)
        sock.connect((address, port))
        sock.settimeout(None)
    except BaseException:
        sock.close()
        raise
    return sock


class _Response(http.client.HTTPResponse):
    def _read_status(self) -> tuple[str, int, str]:
        # http.client skips a 100, but would take a 102 or 103 for the final answer.
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, 100 if 102 <= status < 200 else status, reason


class GuardedConnection(HTTPConnection):
    response_class = _Response

    def _new_conn(self) -> socket.socket:
        progress = current.get()
        progress.is_new_connection = True
        progress.phase = "looking up the name"
        addresses = addresses_of(self._dns_host)
        if self.proxy is None:
            addresses = progress.guard.permitted(self.host, addresses, exempt=progress.exempt)
        progress.phase = "connecting"
        while True:
            address, *addresses = addresses
            # An address that swallows packets must leave time for the next.
            share = max(0.01, progress.deadline - time.monotonic()) / 2 if addresses else None
            try:
                sock = _connect(address, self.port, share)
            except OSError:
                if not addresses:
                    raise
            else:
                progress.phase = "negotiating TLS" if isinstance(self, HTTPSConnection) else "sending the request"
                return sock

    def putrequest(self, method: str, url: str, *args: Any, **kwargs: Any) -> None:
        # The libraries would re-encode the query, and a receiver may check it letter for letter.
        super().putrequest(method, current.get().target, *args, **kwargs)

    def getresponse(self) -> Any:
        progress = current.get()
        progress.phase = "waiting for the reply"
        progress.written_at.append(time.monotonic())
        return super().getresponse()


class GuardedTlsConnection(GuardedConnection, HTTPSConnection):
    pass
