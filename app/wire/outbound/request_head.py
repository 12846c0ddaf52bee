"""The bytes of a request that come before its body."""

import re
from functools import lru_cache

USER_AGENT = "Hooklane"

_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_TARGET = re.compile(r"[!-~]+")
_DEFAULT_HEADERS = {"Accept-Encoding": "identity", "Accept": "*/*", "User-Agent": USER_AGENT}


def user_agent_for(product: str | None) -> str:
    """Return the operator's product as a header's value, which can hold only ASCII."""
    if product is None:
        return USER_AGENT
    return product if product.isascii() else "Webhooks"


@lru_cache(maxsize=1024)
def _template(names: tuple[str, ...]) -> str:
    """Return the header lines with `%s` for each value. The cache saves checking the same names on every send."""
    for name in names:
        if not _NAME.fullmatch(name):
            raise ValueError(f"Invalid header name {name!r}")
    given = {name.lower() for name in names}
    defaults = [f"{name}: {value}\r\n" for name, value in _DEFAULT_HEADERS.items() if name.lower() not in given]
    lines = [name.replace("%", "%%") + ": %s\r\n" for name in names]
    return "".join(defaults + lines)


def encode_head(method: str, target: str, host: str, headers: dict[str, str]) -> bytes:
    """Raise ValueError for anything that could end a line early, and so add a header or a request."""
    if not method.isalpha() or not _TARGET.fullmatch(target):
        raise ValueError("Invalid request line")
    values = tuple(headers.values())
    all_values = "".join(values)
    if "\r" in all_values or "\n" in all_values or "\0" in all_values:
        raise ValueError("Invalid header value")
    lines = _template(tuple(headers)) % values
    return f"{method} {target} HTTP/1.1\r\nHost: {host}\r\n{lines}\r\n".encode("latin-1")


def encode_connect(authority: str, proxy_headers: dict[str, str]) -> bytes:
    """Return the request for a tunnel. Some proxies, such as Envoy, refuse one in HTTP/1.0 or without `Host`."""
    headers = {"Host": authority, "User-Agent": USER_AGENT, **proxy_headers}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"CONNECT {authority} HTTP/1.1\r\n{lines}\r\n".encode("latin-1")
