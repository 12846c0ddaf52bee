"""A reply's body in UTF-8, whichever charset it came in."""

import codecs
import re
from collections.abc import Mapping

import webencodings

_BEYOND_PLAIN_TEXT = re.compile(rb"[^\t-\r -~]")
_IN_HEADER = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_IN_MARKUP = re.compile(r"""<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_MARKUP_HEAD_BYTES = 1024


def _declared_charset(body: bytes, headers: Mapping[str, str]) -> webencodings.Encoding | None:
    """Only the charsets of the web count. Python's own list also has codecs such as punycode."""
    content_type = next((value for name, value in headers.items() if name.lower() == "content-type"), "")
    found = _IN_HEADER.search(content_type) or _IN_MARKUP.search(body[:_MARKUP_HEAD_BYTES].decode("latin-1"))
    return webencodings.lookup(found[1]) if found else None


def _is_utf8(body: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(body)  # The limit may have cut the last character.
    except UnicodeError:
        return False
    return True


def as_utf8(body: bytes, headers: Mapping[str, str]) -> bytes:
    """A body that declares no charset, or one that we do not know, is left as it is."""
    if not _BEYOND_PLAIN_TEXT.search(body):
        return body
    charset = _declared_charset(body, headers)
    if charset is None or charset.name == "utf-8":
        return body
    text: str = webencodings.decode(body, charset)[0]
    # Many servers put their default charset on UTF-8. One of single bytes would read that without a complaint.
    is_doubtful = len(text) == len(body) or "\N{REPLACEMENT CHARACTER}" in text
    return body if is_doubtful and _is_utf8(body) else text.encode()
