"""The types that check one value of a subscription. Checks that need other fields or the database are in `revision`."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, EmailStr, Field, TypeAdapter, ValidationError

from app.domain.events.expressions import ExpressionText
from app.errors import BadValue, phrase_of
from app.foundation import expressions
from app.foundation.fields import ONE_WORD, AnyCase, Name, Trimmed, pattern_of, quoting_entry, split_list
from app.foundation.phrases import Phrase
from app.wire.protocols import PROTOCOLS, headers

MAX_EVENT_ENTRIES = 200
MAX_HEADERS = 30


def _check_protocol(name: str) -> str:
    if name not in PROTOCOLS:
        raise BadValue(Phrase("not_one_of", choices=", ".join(sorted(PROTOCOLS))))
    return name


def _check_email(address: str) -> str:
    # A public suffix is appended, because the library refuses .test and .local, which intranets use.
    try:
        TypeAdapter(EmailStr).validate_python(f"{address}.com")
    except ValidationError:
        raise BadValue(Phrase("bad_email")) from None
    return address


def _check_header(position: int, name: str, value: str | None) -> str | None:
    """Return the value to store. An error names the header, but not what may be a pasted `Name: secret`."""
    try:
        headers.check_name(name)
        return value and headers.check_value(value)
    except ValueError as error:
        start = re.split(r"[^\w-]", name, maxsplit=1)[0][:40]
        raise BadValue(
            Phrase(
                "bad_header_at",
                position=position,
                value=start if start == name else f"{start}…",
                cause=phrase_of(error),
            )
        ) from None


def _check_headers(given: dict[str, str | None]) -> dict[str, str | None]:
    checked: dict[str, str | None] = {}
    for position, (typed_name, value) in enumerate(given.items(), 1):
        name = typed_name.strip()
        earlier = [other.lower() for other in checked if checked[other] is not None]
        if value is not None and name.lower() in earlier:
            raise BadValue(Phrase("given_twice", name=name))
        checked[name] = _check_header(position, name, value)
    return checked


def _count_headers(given: Any) -> Any:
    # Pydantic would first check each entry, however many.
    if isinstance(given, dict) and len(given) > MAX_HEADERS:
        raise BadValue(Phrase("too_many_headers", limit=MAX_HEADERS))
    return given


def _whole_if_possible(number: float) -> float:
    return int(number) if number.is_integer() else number


def without_blanks(entries: Any) -> Any:
    entries = split_list(entries)
    return [e for e in entries if not isinstance(e, str) or e.strip()] if isinstance(entries, list) else entries


_Entry = Annotated[Name, quoting_entry("bad_event_entry")]
Entries = Annotated[list[_Entry], Field(min_length=1, max_length=MAX_EVENT_ENTRIES), BeforeValidator(without_blanks)]
Expression = Annotated[ExpressionText, AfterValidator(expressions.check_syntax)]
"""Only the syntax is checked here. `revise` checks the fields that it names, if it differs from the stored one."""
SecretText = Annotated[
    str,
    Field(
        min_length=8,
        max_length=255,
        pattern=pattern_of(r"^[^\x00-\x1f]+$", Phrase("not_one_line")),
    ),
    Trimmed,
]
Headers = Annotated[
    dict[str, str | None],
    Field(max_length=MAX_HEADERS),
    BeforeValidator(_count_headers),
    AfterValidator(_check_headers),
]
Email = Annotated[str, Field(max_length=250, pattern=ONE_WORD), Trimmed, AfterValidator(_check_email)]
ProtocolName = Annotated[
    str, AnyCase, AfterValidator(_check_protocol), Field(json_schema_extra={"enum": [*sorted(PROTOCOLS)]})
]
Rate = Annotated[float, Field(ge=0.001, le=10_000), AfterValidator(_whole_if_possible)]
