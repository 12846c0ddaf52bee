"""Reading DATABASE_URL and REDIS_URL, once for every library that connects."""

import re
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, DirectoryPath, Field, FilePath, ValidationError

from app.foundation.fields import ONE_WORD, describe_errors

_SEVERAL_HOSTS = re.compile(r"(?P<start>[\w+]+://([^/?]*@)?)(?P<hosts>[^/?@]*,[^/?@]*)(?P<rest>[/?].*)?")
_SENTINEL_URL = re.compile(r"(?P<start>sentinel://([^/?#]*@)?)(?P<hosts>[^/?#]*)(?P<rest>.*)", re.IGNORECASE)
_SENTINEL_PORT = 26379
# These options are ignored. Other clients of the same URL may need them, but Celery cannot use them.
_IGNORED_OPTIONS = (
    *("decode_responses", "encoding", "encoding_errors", "protocol", "max_connections", "timeout"),
    *("connect_timeout", "heartbeat"),
)


def move_hosts_to_query(url: str) -> str:
    """Convert libpq's form for several hosts, `//a:5432,b:5433/db`, to the form that SQLAlchemy reads."""
    found = _SEVERAL_HOSTS.fullmatch(url.strip())
    if not found:
        return url
    try:
        addresses = [urlsplit(f"//{text.strip()}") for text in found["hosts"].split(",") if text.strip()]
        ports = ",".join(str(address.port or "") for address in addresses)
    except ValueError:
        raise ValueError("has a bad host or port; percent-encode any punctuation in its password") from None
    hosts = ",".join(unquote(address.hostname or "") for address in addresses)
    path, _, query = (found["rest"] or "").partition("?")
    return f"{found['start']}{path or '/'}?{urlencode({'host': hosts, 'port': ports})}&{query}"


def _without_cert_prefix(value: str) -> str:
    return value.strip().lower().removeprefix("cert_")


class _RedisOptions(BaseModel):
    """The options of REDIS_URL, under the names that redis-py gives them."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    db: int = Field(default=0, ge=0)
    username: str | None = None
    password: str | None = None
    sentinel_username: str | None = None
    sentinel_password: str | None = None
    client_name: str | None = Field(default=None, pattern=ONE_WORD)
    socket_timeout: float | None = Field(default=None, gt=0)
    socket_connect_timeout: float | None = Field(default=None, gt=0)
    socket_keepalive: bool | None = None
    health_check_interval: int | None = Field(default=None, ge=0)
    retry_on_timeout: bool | None = None
    ssl: bool = False
    ssl_cert_reqs: Annotated[Literal["required", "optional", "none"], BeforeValidator(_without_cert_prefix)] = (
        "required"
    )
    ssl_check_hostname: bool | None = None
    ssl_ca_certs: FilePath | None = None
    ssl_ca_path: DirectoryPath | None = None
    ssl_ca_data: str | None = None
    ssl_certfile: FilePath | None = None
    ssl_keyfile: FilePath | None = None
    ssl_password: str | None = None
    ssl_ciphers: str | None = None
    ssl_min_version: int | None = None


class RedisServer(NamedTuple):
    url: str
    """The URL has the login and the database, but no options."""
    options: dict[str, Any]
    tls: dict[str, Any]
    """The TLS options, which are empty without TLS."""
    sentinels: "Sentinels | None" = None
    """With Sentinels, the host in `url` is a placeholder, and they say where the server is."""


class Sentinels(NamedTuple):
    addresses: list[tuple[str, int]]
    master_name: str
    login: dict[str, str]


def _read_sentinels(host_list: str, path: str) -> tuple[list[tuple[str, int]], str, str]:
    """Return the Sentinels' addresses, the master's name, and the database."""
    master_name, _, database = path.strip("/").partition("/")
    try:
        hosts = [urlsplit(f"//{text.strip()}") for text in re.split("[,;]", host_list) if text.strip()]
        addresses = [(host.hostname or "", host.port or _SENTINEL_PORT) for host in hosts]
    except ValueError:
        addresses = []
    if not addresses or not master_name:
        raise ValueError("must be of the form sentinel://host:port,host:port/master-name")
    return addresses, unquote(master_name), database


def _check_options(given: dict[str, Any]) -> dict[str, Any]:
    try:
        return _RedisOptions(**given).model_dump(mode="json", exclude_none=True)
    except ValidationError as error:
        name, phrase = describe_errors(error)[0]
        problem = str(phrase)
        if name not in _RedisOptions.model_fields:
            problem = f"is no option; use one of {', '.join(_RedisOptions.model_fields)}"
        raise ValueError(f"{name}: {problem}") from None


@cache
def read_redis_url(url: str) -> RedisServer:
    """Celery, Flower and redis-py each read a URL's options in their own way, so none is given them in the URL."""
    # A list of hosts is no part of a standard URL, and `urlsplit` refuses one that holds an IPv6 address.
    sentinel_url = _SENTINEL_URL.fullmatch(url)
    parts = urlsplit(f"{sentinel_url['start']}master{sentinel_url['rest']}" if sentinel_url else url)
    addresses: list[tuple[str, int]] = []
    master_name, database = "", parts.path.strip("/")
    if sentinel_url:
        addresses, master_name, database = _read_sentinels(sentinel_url["hosts"], parts.path)
    in_place = {"db": database, "username": parts.username, "password": parts.password}
    given = {name: unquote(value) for name, value in in_place.items() if value}
    given |= {name.strip().lower(): value for name, value in parse_qsl(parts.query)}
    options = _check_options({name: value for name, value in given.items() if name not in _IGNORED_OPTIONS})

    tls = {name: options.pop(name) for name in list(options) if name.startswith("ssl_")}
    has_tls = options.pop("ssl") or parts.scheme == "rediss" or any(name.startswith("ssl_") for name in given)
    username, password = (quote(options.pop(name, ""), safe="") for name in ("username", "password"))
    login = f"{username}:{password}@" if username or password else ""
    address = parts.netloc.rpartition("@")[2]
    own_login = {
        name: options.pop(f"sentinel_{name}") for name in ("username", "password") if f"sentinel_{name}" in options
    }
    plain_url = f"{'rediss' if has_tls else 'redis'}://{login}{address}/{options.pop('db')}"
    return RedisServer(
        plain_url, options, tls if has_tls else {}, Sentinels(addresses, master_name, own_login) if addresses else None
    )
