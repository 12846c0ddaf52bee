"""The guarded client as a transport adapter of `requests`, for occasional calls to an address that a user gave.

Deliveries call the client directly, because preparing a request in a Session costs more CPU than sending it. A send
takes 90 µs of CPU with the client, 170 with geventhttpclient, 350 with urllib3 and 440 with requests' stock adapter
(one run on loopback, with 16 greenlets and a body of 1.1 KB).
"""

import io
from typing import Any

import requests
from requests.adapters import BaseAdapter
from requests.structures import CaseInsensitiveDict

from app.wire.outbound.client import Client, Reply
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.transport import Request
from app.wire.outbound.trust import OwnTls

DEFAULT_TIMEOUT_SECONDS = 30


class RequestFailed(requests.ConnectionError):
    """No reply arrived, and `failure` says why."""

    def __init__(self, failure: Failure, request: requests.PreparedRequest) -> None:
        super().__init__(failure.phrase, request=request)
        self.failure = failure


class RequestTimedOut(RequestFailed, requests.Timeout):
    pass


def _body_of(prepared: requests.PreparedRequest) -> bytes:
    body = prepared.body or b""
    if not isinstance(body, str | bytes):
        raise TypeError("The guarded adapter cannot stream a request's body.")
    return body.encode() if isinstance(body, str) else body


def _headers_of(prepared: requests.PreparedRequest) -> dict[str, str]:
    return {
        name: value if isinstance(value, str) else value.decode("latin-1")
        for name, value in prepared.headers.items()
        if name.lower() != "content-length"  # The transport adds this header.
    }


def _total_seconds(timeout: float | tuple[float | None, float | None] | None) -> float:
    parts = timeout if isinstance(timeout, tuple) else (timeout,)
    return sum(DEFAULT_TIMEOUT_SECONDS if part is None else part for part in parts)


def _as_response(reply: Reply, prepared: requests.PreparedRequest) -> requests.Response:
    response = requests.Response()
    response.status_code = reply.status or 0
    response.headers = CaseInsensitiveDict(reply.headers)
    response.raw = io.BytesIO(reply.body)
    response.encoding = "utf-8"
    response.url = prepared.url or ""
    response.request = prepared
    return response


class GuardedAdapter(BaseAdapter):
    """Sends each request through the address guard, and reads at most 64 KiB of its reply."""

    def __init__(self, client: Client, *, is_exempt: bool, tls: OwnTls | None = None) -> None:
        super().__init__()
        self._client = client
        self._is_exempt = is_exempt
        self._tls = tls

    def send(
        self,
        request: requests.PreparedRequest,
        stream: bool = False,
        timeout: Any = None,
        verify: Any = True,
        cert: Any = None,
        proxies: Any = None,
    ) -> requests.Response:
        """`timeout` is one deadline for the whole request. The client's certificates and proxy apply in any case."""
        method, url, seconds = request.method or "GET", request.url or "", _total_seconds(timeout)
        outgoing = Request(method, url, _headers_of(request), _body_of(request), self._is_exempt, self._tls)
        # An occasional call gains little from a kept connection, which the server may be closing just then.
        outgoing.needs_new_connection = True
        outgoing.headers.setdefault("Connection", "close")
        reply = self._client.request(outgoing, seconds=seconds, written_at=[])
        if reply.failure:
            error_type = RequestTimedOut if reply.failure.kind is ErrorKind.TIMEOUT else RequestFailed
            raise error_type(reply.failure, request)
        return _as_response(reply, request)

    def close(self) -> None:
        """The connections belong to the client, which outlives its adapters."""


class GuardedSession(requests.Session):
    """A Session that has only the guarded adapter, reads nothing from the environment, and follows no redirect."""

    def __init__(self, client: Client, *, is_exempt: bool, tls: OwnTls | None = None) -> None:
        super().__init__()
        self.trust_env = False  # Otherwise a login in the machine's .netrc would be sent to a partner's server.
        self.headers.clear()
        adapter = GuardedAdapter(client, is_exempt=is_exempt, tls=tls)
        self.mount("http://", adapter)
        self.mount("https://", adapter)

    def get_redirect_target(self, resp: requests.Response) -> None:
        return None
