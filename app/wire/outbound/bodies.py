"""Decoding a reply's body by its `Content-Encoding`, and then by the charset of its `Content-Type`."""

import io
import re
from encodings import normalize_encoding
from encodings.aliases import aliases

import urllib3

from app.wire.outbound.replies import MAX_REPLY_BYTES

_MAX_ENCODINGS = 3
_PIECE_BYTES = 4096
_CHARSET_PARAMETER = re.compile(r"""charset\s*=\s*["']?([\w.:-]{1,40})""", re.IGNORECASE | re.ASCII)
# A receiver may name only these. Python has other codecs, such as punycode, that are no charsets and can be very slow.
_CHARSETS = frozenset((*aliases, *aliases.values(), "koi8_u"))


def _decompress(body: bytes, encoding: str) -> bytes:
    """Return at most MAX_REPLY_BYTES. The rest is never decompressed, so a compression bomb costs nothing."""
    response = urllib3.HTTPResponse(io.BytesIO(body), {"Content-Encoding": encoding}, preload_content=False)
    decompressed = b""
    try:
        while len(decompressed) < MAX_REPLY_BYTES and (piece := response.read(_PIECE_BYTES)):
            decompressed += piece
    except urllib3.exceptions.DecodeError:
        # The size limit may have cut the stream short. If nothing could be decoded, the log shows what arrived.
        return decompressed or body
    return decompressed[:MAX_REPLY_BYTES]


def _convert_to_utf8(body: bytes, content_type: str) -> bytes:
    """A body whose charset is missing or unknown is returned unchanged."""
    parameter = _CHARSET_PARAMETER.search(content_type)
    if parameter is None or (name := parameter[1].lower()) == "utf-8":
        return body
    charset = normalize_encoding(name)
    if charset not in _CHARSETS:
        return body
    try:
        return body.decode(charset, "replace").encode(errors="replace")
    except LookupError:  # The name is that of a codec for bytes, such as base64.
        return body


def decode_body(body: bytes, headers: dict[str, str]) -> bytes:
    """Return the body decompressed, and in UTF-8."""
    if not body:
        return body
    by_name = {name.lower(): value for name, value in headers.items()}
    if encodings := by_name.get("content-encoding"):
        # Each layer is decompressed separately, so that the size limit also applies between the layers.
        for encoding in reversed(encodings.split(",")[-_MAX_ENCODINGS:]):
            body = _decompress(body, encoding.strip())
    return _convert_to_utf8(body, by_name.get("content-type", ""))
