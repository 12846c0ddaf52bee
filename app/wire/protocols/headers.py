"""Which headers a subscription may add."""

import re
from collections.abc import Collection

from app.errors import BadValue
from app.foundation.phrases import Phrase

MAX_NAME_LENGTH = 100
MAX_VALUE_LENGTH = 4096

_RESERVED = re.compile(
    r"webhook-(id|timestamp|signature|event-type|attempt)|content-(type|length|encoding)|host|connection"
    r"|transfer-encoding|accept-encoding|keep-alive|te|trailer|upgrade|expect|proxy-.*",
    re.IGNORECASE,
)


def check_name(name: str, also: Collection[str] = ()) -> str:
    """Return the name if a subscription may use it. `also` lists reserved names that the caller allows."""
    if len(name) > MAX_NAME_LENGTH or not re.fullmatch(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+", name):
        raise BadValue(Phrase("bad_header_name", limit=MAX_NAME_LENGTH))
    if _RESERVED.fullmatch(name) and name.lower() not in also:
        raise BadValue(Phrase("reserved_header", name=name))
    return name


def check_value(value: str) -> str:
    if len(value) > MAX_VALUE_LENGTH or not re.fullmatch(r"[\t -~]*", value):
        raise BadValue(Phrase("bad_header_value", limit=MAX_VALUE_LENGTH))
    return value.strip()
