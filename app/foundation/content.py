"""The types that mark what only some callers may see. `app.edges.presenting` is the one layer that reveals them."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Generic, Self, TypeVar, get_args

from pydantic import AfterValidator, GetCoreSchemaHandler, PlainSerializer, ValidatorFunctionWrapHandler, WrapValidator
from pydantic_core import CoreSchema, core_schema

Value = TypeVar("Value")

HIDDEN = "[hidden]"
ERASED = "[erased]"
ORIGIN = r"^[^/]*//[^/?#]*"
"""Matches a URL up to its path. PostgreSQL reads this pattern as well."""


class Content(Generic[Value]):
    """Something from an event, a record or a reply, sealed. Printed or serialized as it is, it gives only `blank`."""

    __slots__ = ("about", "blank", "is_audited", "read", "read_for_partner")

    def __init__(
        self,
        read: Callable[[], Value],
        *,
        blank: Value,
        about: str | None,
        is_audited: bool = True,
        read_for_partner: Callable[[], Value] | None = None,
    ) -> None:
        self.read = read
        """Only the presenting layer calls this, and only for a caller who may see the value."""
        self.blank = blank
        """The value that every other caller gets."""
        self.about = about
        """The id that the audit names when the value is read."""
        self.is_audited = is_audited
        """False if there is nothing private to read, as of an example or of an erased event."""
        self.read_for_partner = read_for_partner
        """Returns the part of the value within the grant of the partner it concerns. By default, none is."""

    def __repr__(self) -> str:
        return HIDDEN

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        """A field of the type `Content[X]` takes only sealed values, and is an X in JSON."""
        (value_type,) = get_args(source)
        value_schema = handler.generate_schema(value_type)

        def take_sealed(value: object, _validate: object) -> object:
            if not isinstance(value, cls):
                raise TypeError("Content must be sealed before it is put in a view.")
            return value

        def write(value: object, serialize: core_schema.SerializerFunctionWrapHandler) -> Any:
            return serialize(value.blank if isinstance(value, cls) else value)

        serialization = core_schema.wrap_serializer_function_ser_schema(write, schema=value_schema)
        return core_schema.no_info_wrap_validator_function(take_sealed, value_schema, serialization=serialization)


class PrivateUrl(str):
    """A receiver's URL. Its path or its query often holds a token, so these count as content."""

    __slots__ = ()

    def __new__(cls, url: str) -> Self:
        return url if isinstance(url, cls) else super().__new__(cls, url)

    def __str__(self) -> str:
        return self.without_path()

    def in_full(self) -> str:
        return str.__str__(self)

    def without_path(self) -> str:
        origin = re.match(ORIGIN, self)
        return f"{origin[0] if origin else ''}/{HIDDEN}"


def _write_url(url: str) -> str:
    return url.without_path() if isinstance(url, PrivateUrl) else url


def _keep_url(text: object, validate: ValidatorFunctionWrapHandler) -> Any:
    return text if isinstance(text, PrivateUrl) else validate(text)


TextOrUrl = Annotated[str, WrapValidator(_keep_url), PlainSerializer(_write_url, return_type=str)]
"""A view's field for text that may be a PrivateUrl, and then stays one."""
UrlField = Annotated[str, AfterValidator(PrivateUrl), PlainSerializer(_write_url, return_type=str)]
"""A view's field for a receiver's URL. Unless the presenting layer has revealed it, its path is hidden in JSON."""
