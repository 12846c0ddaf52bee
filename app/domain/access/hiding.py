"""What a caller who may not read content is shown in its place."""

import re
from typing import TypeVar

from app.domain.access.rights import Right, current_caller

Text = TypeVar("Text", str, str | None)

HIDDEN = "[hidden]"
ORIGIN = r"^[^/]*//[^/?#]*"
QUOTING = (
    r"(The transform failed|HTTP 3\d\d|with code|The token server answered HTTP \d+|The proxy refused the request)"
    r"[:, ].+"
)
"""The errors of an attempt that go on to quote an event or a reply. PostgreSQL reads these two patterns as well."""


def sees_content() -> bool:
    return current_caller().may(Right.READ_CONTENT)


def shown_url(url: Text) -> Text:
    """A path or a query often holds a token."""
    if url is None or sees_content():
        return url
    origin = re.match(ORIGIN, url)
    return f"{origin[0] if origin else ''}/{HIDDEN}"


def without_quotes(error: str) -> str:
    return re.sub(QUOTING, rf"\1 {HIDDEN}", error, flags=re.DOTALL)


def shown_error(error: Text) -> Text:
    """For an attempt's error, or a sentence that ends with one."""
    return error if error is None or sees_content() else without_quotes(error)


def shown_quote(text: str) -> str:
    """For words that may quote content anywhere."""
    return text if sees_content() else HIDDEN
