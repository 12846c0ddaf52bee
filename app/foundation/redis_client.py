"""Reaching Redis other than through Celery, and saying why it cannot be reached."""

from typing import Any

from redis import Redis, RedisError, Sentinel
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from app.errors import SetupError
from app.foundation.logs import first_line
from app.foundation.server_urls import RedisServer, Sentinels, read_redis_url
from app.foundation.settings import get_settings

_PING_SECONDS = 3
_SENTINEL_SECONDS = 1
_UNTRUSTED = "CERTIFICATE_VERIFY_FAILED"
_HOW_TO_TRUST = (
    "Name its CA in REDIS_URL, with ?ssl_ca_certs=/path/to/ca.pem, and a host that the certificate is for. "
    "To go without the check, add ?ssl_cert_reqs=none."
)


def redis_server() -> RedisServer:
    return read_redis_url(get_settings().redis_url)


def _options_for_sentinels(sentinels: Sentinels) -> dict[str, Any]:
    tls = redis_server().tls
    waits = {"socket_timeout": _SENTINEL_SECONDS, "socket_connect_timeout": _SENTINEL_SECONDS}
    return waits | {"retry": Retry(NoBackoff(), 0), "ssl": bool(tls)} | sentinels.login | tls


def for_celery() -> tuple[str, dict[str, Any]]:
    """Return the broker's URL and the transport's options."""
    server = redis_server()
    if server.sentinels is None:
        return server.url, server.options
    start, _, database = server.url.partition("://")[2].rpartition("master")
    hosts = (f"[{host}]:{port}" if ":" in host else f"{host}:{port}" for host, port in server.sentinels.addresses)
    options = {"master_name": server.sentinels.master_name, "sentinel_kwargs": _options_for_sentinels(server.sentinels)}
    return ";".join(f"sentinel://{start}{host}{database}" for host in hosts), server.options | options


def open_client(seconds: float) -> Redis:
    """Return a client whose timeouts are `seconds`, unless REDIS_URL says otherwise."""
    server = redis_server()
    options = {"socket_timeout": seconds, "socket_connect_timeout": seconds} | server.options | server.tls
    if server.sentinels is None:
        return Redis.from_url(server.url, **options)
    in_url = {name: value for name, value in parse_url(server.url).items() if name in ("username", "password", "db")}  # type: ignore[no-untyped-call]
    finder: Any = Sentinel(server.sentinels.addresses, sentinel_kwargs=_options_for_sentinels(server.sentinels))
    client: Redis = finder.master_for(server.sentinels.master_name, ssl=bool(server.tls), **in_url, **options)
    return client


def describe_failure(error: BaseException) -> str:
    cause = first_line(error)
    return f"{cause} {_HOW_TO_TRUST}" if _UNTRUSTED in cause else cause


def ping() -> None:
    with open_client(_PING_SECONDS) as client:
        client.ping()


def check_certificate() -> None:
    """Raise SetupError if Redis's certificate is not trusted. Other failures may be temporary, and are ignored."""
    try:
        if redis_server().tls:
            ping()
    except RedisError as error:
        if _UNTRUSTED in str(error):
            raise SetupError(f"Redis is not trusted: {describe_failure(error)}") from None
