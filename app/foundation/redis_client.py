"""Reaching Redis other than through Celery, and saying why it cannot be reached."""

from typing import Any

from redis import Redis, RedisError

from app.errors import SetupError
from app.foundation.logs import first_line
from app.foundation.server_urls import RedisServer, read_redis_url
from app.foundation.settings import get_settings

_PING_SECONDS = 3
_UNTRUSTED = "CERTIFICATE_VERIFY_FAILED"
_HOW_TO_TRUST = (
    "Name its CA in REDIS_URL, with ?ssl_ca_certs=/path/to/ca.pem, and a host that the certificate is for. "
    "To go without the check, add ?ssl_cert_reqs=none."
)


def redis_server() -> RedisServer:
    return read_redis_url(get_settings().redis_url)


def client_options(seconds: float) -> dict[str, Any]:
    """For redis-py, beside the server's `url`. It waits `seconds`, unless REDIS_URL says otherwise."""
    server = redis_server()
    return {"socket_timeout": seconds, "socket_connect_timeout": seconds} | server.options | server.tls


def describe_failure(error: BaseException) -> str:
    cause = first_line(error)
    return f"{cause} {_HOW_TO_TRUST}" if _UNTRUSTED in cause else cause


def ping() -> None:
    with Redis.from_url(redis_server().url, **client_options(_PING_SECONDS)) as client:
        client.ping()


def check_certificate() -> None:
    """Any other failure may pass, and is waited out."""
    try:
        if redis_server().tls:
            ping()
    except RedisError as error:
        if _UNTRUSTED in str(error):
            raise SetupError(f"Redis is not trusted: {describe_failure(error)}") from None
