"""Parsing URLs. Checking a URL and sending to it use the same parser, so that they cannot disagree about its host.

requests and urllib3 are large, so they are imported when the first URL is parsed. Some processes parse none.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from app.errors import BadValue
from app.foundation.phrases import Phrase

MAX_URL_LENGTH = 2048

_PARTS = re.compile(r"(https?)://([^/?#]*)([^#]*)(#.*)?", re.IGNORECASE | re.DOTALL)
_HOST = re.compile(r"\[[0-9a-f:.]+\]|([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority()}"

    def authority(self) -> str:
        return f"{self._bracketed_host()}:{self.port}"

    def host_header(self) -> str:
        host = self._bracketed_host().rstrip(".")
        return host if self.port == _DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"

    def _bracketed_host(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host


def _split(url: str) -> tuple[str, str, str]:
    found = _PARTS.fullmatch(url)
    if found is None:
        raise BadValue(Phrase("bad_scheme"))
    return found[1].lower(), found[2], found[3]


def split_login(text: str) -> tuple[str, tuple[str, str] | None]:
    """Return the URL without its `user:password@`, and the decoded user name and password."""
    found = _PARTS.fullmatch(text.strip())
    if found is None or "@" not in found[2]:
        return text, None
    login, _, host = found[2].rpartition("@")
    if "\\" in login:  # Browsers read a backslash as a slash, and would see another host.
        raise BadValue(Phrase("backslash_in_url"))
    username, _, password = login.partition(":")
    try:
        return f"{found[1]}://{host}{found[3]}", (
            unquote(username, errors="strict"),
            unquote(password, errors="strict"),
        )
    except UnicodeError:
        raise BadValue(Phrase("credentials_not_utf8")) from None


def normalize_url(text: str) -> str:
    """Return the URL to store. Its path and query stay as typed, except for characters that HTTP cannot carry."""
    from requests import PreparedRequest, RequestException
    from urllib3.util import parse_url

    text = text.strip()
    if len(text) > MAX_URL_LENGTH:
        raise BadValue(Phrase("too_many_characters", limit=MAX_URL_LENGTH))
    if not text.isprintable():
        raise BadValue(Phrase("control_characters"))
    scheme, authority, target = _split(text)
    if "@" in authority:
        raise BadValue(Phrase("credentials_in_url"))
    prepared = PreparedRequest()
    try:
        prepared.prepare_url(f"{scheme}://{authority}", None)
        parsed = parse_url(prepared.url or "")
    except (RequestException, ValueError):
        raise BadValue(Phrase("bad_host")) from None
    host = (parsed.host or "").lower()
    if "\\" in authority or len(host) > 253 or not _HOST.fullmatch(host) or re.search(r":0+$", authority):
        raise BadValue(Phrase("bad_host"))
    port = f":{parsed.port}" if parsed.port else ""
    url = f"{scheme}://{host}{port}" + quote(target, safe="%/?:@!$&'()*+,;=[]|^{}")
    if len(url) > MAX_URL_LENGTH:
        raise BadValue(Phrase("encoded_url_too_long", limit=MAX_URL_LENGTH))
    return url


@lru_cache(maxsize=4096)
def _origin(scheme: str, authority: str) -> Origin:
    from urllib3.util import parse_url

    parsed = parse_url(f"{scheme}://{authority}")
    return Origin(scheme, (parsed.host or "").strip("[]"), parsed.port or _DEFAULT_PORTS[scheme])


@lru_cache(maxsize=4096)
def locate(url: str) -> tuple[Origin, str]:
    """Return the origin and the request target of a stored URL."""
    scheme, authority, target = _split(url)
    return _origin(scheme, authority), target if target.startswith("/") else f"/{target}"


def origin_of(url: str) -> str:
    return str(locate(url)[0])


def with_query(url: str, query: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{query}" if query else url
