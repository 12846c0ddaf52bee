"""Values as people type them, read the same way in settings, requests and records."""

import hashlib
import re
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, TypeVar
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
)

from app.errors import BadValue, FieldFault, Invalid
from app.foundation.phrases import Phrase
from app.foundation.validation import pattern_of as pattern_of
from app.foundation.validation import phrase_of_detail

Model = TypeVar("Model", bound=BaseModel)

MAX_ID_LENGTH = 255
MAX_WAIT_SECONDS = 30 * 86400
MAX_WAITS = 50

_MAX_ERRORS = 20
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SECONDS_IN = {
    **dict.fromkeys(("ms", "millisecond", "milliseconds"), 0.001),
    **dict.fromkeys(("", "s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
}
_DURATION = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,9})?)([a-z]*)")
_HOST = re.compile(r"""(?:\[(?:[0-9a-f]*:){2}[\w:.%]*\]|[^\s,;"'\[\]])+""", re.IGNORECASE)
_MAILBOX = re.compile(
    r"""
    (?: "[^"<>]*"\s* | [^\s,;"'<>@] [^,;\n"<>@]* )? <[^<>]*>  # An address in angle brackets, with its name.
    | [^\s,;"']+ (?: '[^\s,;"']+ )*  # One by itself, which may hold an apostrophe.
    """,
    re.VERBOSE,
)
_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)")
"""Nearly every record's time has this form, which needs no normalizing."""
_OFFSET_OF_HOURS = re.compile(r"(?<=:\d\d)((?:\.\d+)?[+-]\d\d)$")
_FINE_UNITS = ((10**18, 10**9), (10**15, 10**6))
"""For Unix time in nanoseconds and in microseconds: its lowest value since 2001, and the units in a second."""
_datetime = TypeAdapter(datetime).validate_python


def storable(text: str) -> str:
    """Return `text` with escapes in place of the characters that PostgreSQL cannot store."""
    if text.isprintable():  # This is far cheaper than the search, and runs for each id of each event.
        return text
    return _UNSTORABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def fold_uuid(text: str) -> str:
    return text.lower() if len(text) >= 32 and _UUID.fullmatch(text) else text


def id_from(value: object) -> str | None:
    """Return a producer's id as text, or None if `value` is no id. A long id is shortened, and stays distinct."""
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        return None
    text = storable(str(value).strip())
    if len(text) > MAX_ID_LENGTH:
        text = f"{text[: MAX_ID_LENGTH - 33]}~{hashlib.sha256(text.encode()).hexdigest()[:32]}"
    return text or None


def scope_id(value: object) -> str | None:
    """Return a producer's franchise id or store id, with any UUID in lower case."""
    text = id_from(value)
    return text and fold_uuid(text)


def split_list(value: Any) -> Any:
    """`a, b`, `a;b`, one to a line and `["a", "b"]` all give the same list."""
    if not isinstance(value, str):
        return value
    return [item for item in re.split(r"""[\s,;"']+""", value.strip().strip("[]")) if item]


def split_hosts(value: Any) -> Any:
    """Split as `split_list` does, but `[::1]:9092` keeps its brackets."""
    return _HOST.findall(value) if isinstance(value, str) else value


def split_mailboxes(value: Any) -> Any:
    """Split as `split_list` does, but `Ops Team <ops@example.com>` stays whole."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    is_bracketed = text.startswith("[") and text.endswith("]")
    return _MAILBOX.findall(text[1:-1] if is_bracketed else text)


def read_duration(value: Any) -> Any:
    """Read a number of seconds from `90`, `1.5m`, `2 h` or `1h30m`."""
    if not isinstance(value, str):
        return value
    text = value.replace(" ", "").lower()
    parts = _DURATION.findall(text[:60])
    if not parts or "".join(map("".join, parts)) != text or any(unit not in _SECONDS_IN for _, unit in parts):
        raise BadValue(Phrase("bad_duration", value=value[:40]))
    if len(parts) > 1 and not parts[-1][1]:
        raise BadValue(Phrase("duration_without_unit", value=value))
    return sum(float(number) * _SECONDS_IN[unit] for number, unit in parts)


def _join_if_one_wait(pair: re.Match[str]) -> str:
    """`1h 30m` is one wait, and `30s 2m` is two."""
    first, second = (_SECONDS_IN.get(unit.lower(), 0) for unit in pair.groups())
    return pair[1] if first > second > 0 else pair[0]


def _split_waits(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = re.sub(r"(?<=\d) (?=[A-Za-z])", "", " ".join(value.replace("\n", ",").split()))
    return split_list(re.sub(r"(?<=\d)([A-Za-z]+) (?=[\d.]{1,22}([A-Za-z]+))", _join_if_one_wait, text))


def _whole_if_possible(seconds: float) -> float:
    return int(seconds) if seconds == int(seconds) else seconds


@cache
def zone_names() -> dict[str, str]:
    """Return the time zones' names, keyed by their lower case."""
    return {name.lower(): name for name in available_timezones()}


def _split_zone(text: str, zone: tzinfo) -> tuple[str, tzinfo | None]:
    """Java and JavaScript add the zone's name in brackets (RFC 9557). The zone is null if that name is unknown."""
    text, _, suffix = text.partition("[")
    name = suffix.partition("]")[0].removeprefix("!")
    if not name or "=" in name:
        return text, zone
    known = zone_names().get(name.lower())
    return text, ZoneInfo(known) if known else None


def read_time(value: object, zone: tzinfo) -> datetime:
    """Read a time from RFC 3339, `2026-01-31 09:30`, a date, or Unix time in seconds down to nanoseconds."""
    own_zone: tzinfo | None = zone
    if isinstance(value, str) and not _RFC_3339.fullmatch(value):
        if value.rstrip().endswith("]"):
            value, own_zone = _split_zone(value, zone)
        value = re.sub(r"^(\d{4})[/.](\d\d)[/.](\d\d)", r"\1-\2-\3", value.strip().upper())
        # In a query string, the plus of an offset arrives as a space.
        value = re.sub(r"(?<=:\d\d)(\.\d+)? (?=\d\d:?\d\d$)", r"\1+", value)
        value = re.sub(r" ([+-]\d\d:?\d\d)( [A-Z]{3,5})?$", r"\1", value)  # Go adds the zone's letters.
        value = re.sub(r" ?(UTC|GMT)$", "Z", value)
        if ":" in value and not value.endswith("Z"):
            value = _OFFSET_OF_HOURS.sub(r"\1:00", value)
        if re.fullmatch(r"\d{8}(T.*)?", value):
            value = datetime.fromisoformat(value)
    if isinstance(value, Decimal):
        value = float(value)  # Exact arithmetic on 1e999999999 would never end.
    try:
        if isinstance(value, int | float):
            value = next((value / per_second for least, per_second in _FINE_UNITS if value >= least), value)
        moment = _datetime(value)
        if not moment.tzinfo and own_zone is None:
            raise BadValue(Phrase("unknown_zone"))
        moment = (moment if moment.tzinfo else moment.replace(tzinfo=own_zone)).astimezone(UTC)
    except (ValidationError, OverflowError):
        raise BadValue(Phrase("bad_time")) from None
    if not 1900 <= moment.year <= 9000:
        raise BadValue(Phrase("year_out_of_range"))
    return moment


def _check_text(text: str) -> str:
    if _UNSTORABLE.search(text):
        raise BadValue(Phrase("unstorable_characters"))
    return text


def _trim(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


def _id_as_text(value: Any) -> Any:
    return str(value) if type(value) is int else _trim(value)


def lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def none_if_blank(value: Any) -> Any:
    return None if isinstance(value, str) and not value.strip() else value


def quoting_entry(code: str) -> WrapValidator:
    """For the items of a list that holds no secret. A form has one field for the list, so the error quotes the item."""

    def check(value: Any, validate_item: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate_item(value)
        except ValidationError:
            raise BadValue(Phrase(code, entry=f"{value!r:.60}")) from None

    return WrapValidator(check)


Trimmed = BeforeValidator(_trim)
Storable = AfterValidator(_check_text)
AnyCase = BeforeValidator(lower_case)
BlankIsNone = BeforeValidator(none_if_blank)
CommaSeparated = BeforeValidator(split_list)

Name = Annotated[str, Field(min_length=1, max_length=255), Trimmed, Storable]
ProducerId = Annotated[
    str,
    Field(min_length=1, max_length=MAX_ID_LENGTH),
    BeforeValidator(_id_as_text),
    Storable,
    WithJsonSchema({"type": "string", "minLength": 1, "maxLength": MAX_ID_LENGTH}),
]
ScopeId = Annotated[ProducerId, AfterValidator(fold_uuid)]
"""A franchise or a store."""
Seconds = Annotated[
    float,
    Field(ge=0, le=MAX_WAIT_SECONDS),
    BeforeValidator(read_duration),
    WithJsonSchema({"type": "number", "description": "Seconds. Text such as 2m is read too."}),
]
Waits = Annotated[
    list[Annotated[Seconds, AfterValidator(_whole_if_possible), quoting_entry("bad_wait")]],
    Field(min_length=1, max_length=MAX_WAITS),
    BeforeValidator(_split_waits),
]


ONE_WORD = pattern_of(r"^[!-~]+$", Phrase("not_one_word"))


def describe_errors(error: ValidationError) -> list[FieldFault]:
    """The input is left out, as it may be a secret."""
    return [
        FieldFault(storable(".".join(map(str, item["loc"]))), phrase_of_detail(item))
        for item in error.errors(include_input=False, include_url=False)
    ]


def validate(model: type[Model], values: object) -> Model:
    """Raises Invalid, which names the first field at fault and lists them all."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        cause = error.errors(include_input=False, include_url=False)[0].get("ctx", {}).get("error")
        if isinstance(cause, Invalid):
            raise cause from None
        faults = describe_errors(error)[:_MAX_ERRORS]
        raise Invalid(faults[0].phrase, faults[0].field, faults) from None
