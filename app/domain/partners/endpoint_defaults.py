"""The subscription fields that the operator chooses once, for every endpoint that a partner adds."""

from typing import Any

from pydantic import ValidationError

from app.domain.events.expressions import check_transform
from app.domain.subscriptions.inputs import input_model
from app.domain.subscriptions.snapshot import BLANK, FIELDS
from app.errors import Invalid, phrase_of
from app.foundation.expressions import ExpressionError
from app.foundation.fields import describe_errors
from app.foundation.phrases import Phrase
from app.wire.protocols import PROTOCOLS

DEFAULTABLE_FIELDS = {name: setting for name, setting in FIELDS.items() if setting.is_endpoint_default}


class EndpointDefaults(input_model(DEFAULTABLE_FIELDS.values(), is_change=True)):  # type: ignore[misc]
    """The fields that are copied into each endpoint that the partner adds. They hold no secret."""


def as_stored(defaults: EndpointDefaults) -> dict[str, Any]:
    """Return the fields that were given. Raises Invalid if no endpoint could be made with them."""
    values = {name: value for name, value in defaults.model_dump(exclude_unset=True).items() if value is not None}
    options = _check_options(values.get("protocol", BLANK.protocol), values.pop("protocol_options", {}))
    return values | {"protocol_options": options} if options else values


def check_default_transform(new: dict[str, Any], stored: dict[str, Any]) -> None:
    try:
        if new.get("transform") not in (None, stored.get("transform")):
            check_transform(new["transform"])
    except ExpressionError as error:
        raise Invalid(phrase_of(error), "endpoint_defaults.transform") from None


def _check_options(protocol_name: str, options: dict[str, Any]) -> dict[str, Any]:
    protocol, field = PROTOCOLS[protocol_name], "endpoint_defaults.protocol_options"
    given = {name: value for name, value in options.items() if value is not None}
    if secret := next((name for name in protocol.key_names if name in given), None):
        raise Invalid(Phrase("secret_in_defaults"), f"{field}.{secret}")
    try:
        return protocol.options.model_validate(given).model_dump(include=set(given))
    except ValidationError as error:
        name, message = describe_errors(error)[0]
        raise Invalid(message, f"{field}.{name}") from None
