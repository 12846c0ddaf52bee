"""The fields of a Kafka source, and their validation."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, WrapValidator

from app.domain.event_types.codes import Code
from app.domain.sources.routing import BUILT_IN_NAME
from app.domain.sources.type_map import MAX_MAPPED_TYPES, check_entries
from app.errors import BadValue
from app.foundation import expressions, topic_patterns
from app.foundation.fields import BlankIsNone, Name, Storable, Trimmed, lower_case, read_time
from app.foundation.paging import Input
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.wire.records import FORMATS

EARLIEST: Literal["earliest"] = "earliest"
RECORD = expressions.Document("a record", plain_fields=("topic",), nested_fields=("key", "headers", "schema", "value"))


def _check_name(name: str) -> str:
    if name.lower() == BUILT_IN_NAME:
        raise BadValue(Phrase("source_name_reserved"))
    return name


def _read_format(value: Any) -> str:
    """`CloudEvents`, `cloud-events` and `Debezium outbox` are understood too."""
    letters = "".join(filter(str.isalnum, value[:100].lower())) if isinstance(value, str) else None
    for name in FORMATS:
        if name.replace("_", "") == letters:
            return name
    raise BadValue(Phrase("source_format_unknown", formats=", ".join(FORMATS)))


def _check_path(expression: str) -> str:
    return expressions.check_value(expression, RECORD)


def _check_filter(expression: str) -> str:
    return expressions.check_filter(expression, RECORD)


def _read_start(value: Any) -> Any:
    if value is None or lower_case(value) == "":
        return None
    if lower_case(value) == EARLIEST:
        return EARLIEST
    try:
        return read_time(value, get_settings().webhook_timezone)
    except ValueError:
        raise BadValue(Phrase("source_start_unreadable")) from None


SourceName = Annotated[Name, AfterValidator(_check_name)]
TopicPattern = Annotated[
    str,
    Field(min_length=1, max_length=topic_patterns.MAX_LENGTH, examples=[r"prod\.(?P<type>order\..+)"]),
    Trimmed,
    Storable,
    AfterValidator(topic_patterns.check_pattern),
]
FormatName = Annotated[str, BeforeValidator(_read_format), Field(json_schema_extra={"enum": [*FORMATS]})]
_Expression = Annotated[str, Field(max_length=expressions.MAX_LENGTH), Trimmed, Storable]
RecordPath = Annotated[
    Annotated[_Expression, AfterValidator(_check_path)] | None,
    BlankIsNone,
    Field(description="JMESPath over a record's topic, key, headers, value and schema."),
]
RecordFilter = Annotated[Annotated[_Expression, AfterValidator(_check_filter)] | None, BlankIsNone]
TypeMap = Annotated[dict[Name, Code], Field(max_length=MAX_MAPPED_TYPES), WrapValidator(check_entries)]
Start = Annotated[
    datetime | Literal["earliest"] | None,
    BeforeValidator(_read_start),
    WithJsonSchema({"type": ["string", "null"], "examples": [EARLIEST, "2026-01-31T09:30:00Z"]}),
]


class _OptionalFields(Input):
    format: FormatName = "json"
    type_path: RecordPath = None
    data_path: RecordPath = None
    id_path: RecordPath = None
    franchise_path: RecordPath = None
    store_path: RecordPath = None
    ordering_key_path: RecordPath = None
    time_path: RecordPath = None
    type_map: TypeMap = Field(default={}, description="From the type that was found to a registered code.")
    filter: RecordFilter = Field(default=None, description="JMESPath, as the paths are. What does not pass is skipped.")
    require_franchise: bool = True
    start_at: Start = Field(
        default=None, description="For partitions that have not been read. Null is when the source was created."
    )
    is_active: bool = Field(default=True, description="While it is off, its records wait in Kafka.")


EXPRESSION_CHECKS = {name: _check_path for name in _OptionalFields.model_fields if name.endswith("_path")}
"""The check of each field that holds an expression."""
EXPRESSION_CHECKS["filter"] = _check_filter


class NewSource(_OptionalFields):
    name: SourceName
    topic_pattern: TopicPattern


class SourceChange(_OptionalFields):
    """Only the fields that are sent change."""

    name: SourceName = Field(default_factory=str)
    topic_pattern: TopicPattern = Field(default_factory=str)


class SourceDraft(_OptionalFields):
    """A source that is only being previewed, so it needs no name."""

    name: Annotated[Name | None, BlankIsNone] = None
    topic_pattern: TopicPattern
