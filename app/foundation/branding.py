"""The settings that make the portal a part of the operator's product, read as operators type them."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, FilePath
from pydantic_settings import NoDecode

from app.foundation.fields import split_list

LOGO_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webp": "image/webp",
}
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def _read_origin(text: str) -> str:
    """A wildcard may stand for subdomains, as in a content security policy, and never for every site."""
    parts = urlsplit(text.lower())
    host = r"(\*\.(?=[^.]+\.))?[a-z0-9-]+(\.[a-z0-9-]+)*(:\d{1,5})?"
    if (
        parts.scheme not in _DEFAULT_PORTS
        or not re.fullmatch(host, parts.netloc)
        or parts.path.strip("/")
        or parts.query
    ):
        raise ValueError(f"{text!r} is not an origin, such as https://app.example.com or https://*.example.com")
    return f"{parts.scheme}://{parts.netloc.removesuffix(_DEFAULT_PORTS[parts.scheme])}"


def _read_color(text: str) -> str:
    found = re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", text.lower())
    if found is None:
        raise ValueError("must be a colour in hex, such as #0f766e")
    digits = found[1]
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def _check_logo(path: FilePath) -> FilePath:
    if path.suffix.lower() not in LOGO_TYPES:
        raise ValueError(f"must end in one of {', '.join(LOGO_TYPES)}")
    return path


def _check_name(text: str) -> str:
    """The name is written into templates and markup as it is."""
    if not text.isprintable() or len(text) > 60 or re.search(r'[<>{}%"]', text):
        raise ValueError('must be one line of at most 60 characters, without any of < > { } % "')
    return text


Origins = Annotated[list[Annotated[str, AfterValidator(_read_origin)]], NoDecode, BeforeValidator(split_list)]
Color = Annotated[str, AfterValidator(_read_color)]
LogoFile = Annotated[FilePath, AfterValidator(_check_logo)]
ProductName = Annotated[str, AfterValidator(_check_name)]
