"""boto3's clients, cut off from the machine that they run on.

boto3 builds and signs each request, and parses the reply. The request itself goes through our guarded transport. No
client reads AWS's variables or files, asks the metadata service, retries or follows a redirect.
"""

import io
import time
from collections import OrderedDict
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, cast

from gevent.lock import Semaphore
from gevent.threadpool import ThreadPool

from app.foundation.phrases import Phrase
from app.wire.destinations.outcomes import Failed
from app.wire.outbound.client import Client
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.transport import Request

if TYPE_CHECKING:
    import boto3
    from botocore.awsrequest import AWSPreparedRequest, AWSRequest, AWSResponse

_MAX_CLIENTS = 64


@cache
def is_installed() -> bool:
    return find_spec("boto3") is not None


class Service(NamedTuple):
    """Sends to one service share a client, whatever their keys, since a client takes 200 KB and 5 ms to build."""

    name: Literal["s3", "sqs"]
    region: str
    endpoint_url: str | None


@dataclass(frozen=True, slots=True)
class Account:
    service: Service
    access_key_id: str
    secret_access_key: str = field(repr=False)

    @classmethod
    def of(cls, name: Literal["s3", "sqs"], endpoint_url: str | None, options: Mapping[str, Any]) -> Self:
        service = Service(name, options["region"], endpoint_url)
        return cls(service, options["access_key_id"], options["secret_access_key"])


@dataclass(slots=True)
class Call:
    """All requests of one send share one timeout."""

    seconds: float
    started_at: float
    written_at: list[float]
    last_status: int | None = None


class Refused(Exception):
    """The service answered with an error. `said` may quote the request."""

    def __init__(self, status: int, code: str, said: str, region: str | None = None) -> None:
        super().__init__(status, code)
        self.status, self.code, self.said = status, code, said
        self.region = region
        """S3 may say which region the bucket is in."""


_current: ContextVar[tuple[Account, Call]] = ContextVar("current")
"""This tells the hooks of a shared client which greenlet's send they are serving."""
_building = Semaphore()


@cache
def _builder() -> ThreadPool:
    """One thread builds all clients, because a session is not thread-safe."""
    return ThreadPool(1)


@cache
def _session() -> "boto3.Session":
    """Each of botocore's settings has its default, and no provider that could read a variable or a file."""
    import boto3
    import botocore.session
    from botocore.configprovider import ConfigValueStore, ConstantProvider
    from botocore.credentials import CredentialResolver
    from botocore.loaders import Loader
    from botocore.tokens import TokenProviderChain

    core = botocore.session.Session()
    defaults = {name: default for name, (_, _, default, _) in core.SESSION_VARIABLES.items()}
    defaults |= {"config_file": None, "credentials_file": None, "ignore_configured_endpoint_urls": True}
    settings = ConfigValueStore({name: ConstantProvider(value) for name, value in defaults.items()})
    core.register_component("config_store", settings)
    core.register_component("credential_provider", CredentialResolver([]))
    core.register_component("token_provider", TokenProviderChain([]))
    core.register_component("data_loader", Loader([Loader.BUILTIN_DATA_PATH], include_default_search_paths=False))
    return boto3.Session(botocore_session=core)


def _build_client(service: Service) -> Any:
    """The client has no credentials, and so looks for none. `_sign` signs each of its requests."""
    from botocore import UNSIGNED
    from botocore.config import Config

    config = Config(
        signature_version=UNSIGNED,
        proxies={},
        retries={"total_max_attempts": 1},
        # Many stores that speak S3's protocol refuse the newer checksums.
        request_checksum_calculation="when_required",
        s3={"addressing_style": "path" if service.endpoint_url else "auto"},
    )
    return _session().client(
        service.name, service.region, endpoint_url=service.endpoint_url, verify=True, config=config
    )


def _sign(request: "AWSRequest", **_: Any) -> None:
    from botocore.auth import S3SigV4Auth, SigV4Auth
    from botocore.credentials import Credentials

    account = _current.get()[0]
    signer = S3SigV4Auth if account.service.name == "s3" else SigV4Auth
    keys = Credentials(account.access_key_id, account.secret_access_key)
    signer(keys, account.service.name, account.service.region).add_auth(request)


def _stop_at_first_error(response: Any, caught_exception: Exception | None, **_: Any) -> None:
    """This runs before botocore decides on a retry. Whatever `retries` says, S3's client would try another region."""
    if caught_exception:
        raise caught_exception
    reply, parsed = response
    if reply.status_code >= 300 or "Error" in parsed:
        error = parsed.get("Error", {})
        region = error.get("Region") or reply.headers.get("x-amz-bucket-region")
        raise Refused(reply.status_code, str(error.get("Code") or ""), str(error.get("Message") or ""), region)


class Clients:
    """A worker's clients. They hold no connections, and the least recently used are dropped."""

    def __init__(self, http: Client) -> None:
        self._http = http
        self._by_service: OrderedDict[Service, Any] = OrderedDict()

    def call(self, account: Account, operation: str, call: Call, **parameters: Any) -> dict[str, Any]:
        """Make one request. Raises Refused if the service answers with an error, and Failed for any other failure."""
        asked_at = time.monotonic()
        client = self._client_for(account.service)
        call.started_at += time.monotonic() - asked_at  # Building a client is our delay, and not the service's.
        from botocore.parsers import ResponseParserError

        token = _current.set((account, call))
        try:
            return dict(getattr(client, operation)(**parameters))
        except ResponseParserError:
            raise Failed(Failure(ErrorKind.BAD_REPLY, Phrase("reply_not_aws", status=call.last_status))) from None
        finally:
            _current.reset(token)

    def _client_for(self, service: Service) -> Any:
        if service not in self._by_service:
            with _building:
                if service not in self._by_service:
                    self._add_client(service)
        self._by_service.move_to_end(service)
        return self._by_service[service]

    def _add_client(self, service: Service) -> None:
        if not is_installed():
            raise Failed(Failure(ErrorKind.CONNECT, Phrase("aws_not_installed")))
        # Importing boto3 and reading its models would stop the worker's loop for a fifth of a second.
        client = _builder().apply(_build_client, (service,))
        client.meta.events.register_last("request-created", _sign)
        client.meta.events.register("before-send", self._send)
        client.meta.events.register_first(f"needs-retry.{service.name}", _stop_at_first_error)
        self._by_service[service] = client
        if len(self._by_service) > _MAX_CLIENTS:
            self._by_service.popitem(last=False)

    def _send(self, request: "AWSPreparedRequest", **_: Any) -> "AWSResponse":
        from botocore.awsrequest import AWSResponse
        from urllib3 import HTTPResponse

        call = _current.get()[1]
        given: dict[str, Any] = dict(request.headers)
        headers = {name: value.decode() if isinstance(value, bytes) else value for name, value in given.items()}
        headers.pop("Expect", None)  # Our transport sends the body at once.
        body: Any = request.body
        content = body if isinstance(body, bytes) else body.read()
        # Only the operator can choose these destinations, so WEBHOOK_ALLOWED_NETWORKS applies.
        ours = Request(request.method, request.url, headers, content, is_exempt=True)
        spent = time.monotonic() - call.started_at
        reply = self._http.request(ours, seconds=call.seconds, written_at=call.written_at, spent=spent)
        if reply.was_lost_with_kept_connection:
            raise Failed(Failure(ErrorKind.CONNECT, Phrase("aws_connection_closed")))
        if reply.failure:
            raise Failed(reply.failure)
        call.last_status = reply.status
        stream = HTTPResponse(io.BytesIO(reply.body), preload_content=False)
        return AWSResponse(request.url, reply.status or 0, cast(Any, reply.headers), stream)
