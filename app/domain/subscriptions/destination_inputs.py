"""The inputs for a subscription's `destination` and `batch`."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, WithJsonSchema

from app.errors import BadValue, Invalid
from app.foundation.fields import BlankIsNone
from app.foundation.languages import translatable
from app.foundation.paging import Input
from app.foundation.phrases import Phrase
from app.wire.destinations import DESTINATIONS
from app.wire.destinations.base import Destination

_MAX_MEMBERS = 50
_TYPE_NAMES = ", ".join(sorted(DESTINATIONS))


def _read_destination(given: Any) -> Any:
    """Only the type is checked here. `revise` checks the options, together with the stored ones."""
    members = {"type": given} if isinstance(given, str) else given
    if not isinstance(members, dict) or len(members) > _MAX_MEMBERS:
        raise BadValue(Phrase("bad_destination", choices=_TYPE_NAMES))
    if "type" not in members:
        return members
    name = str(members["type"]).strip().lower()
    if name not in DESTINATIONS:
        raise Invalid(Phrase("not_one_of", choices=_TYPE_NAMES), "destination.type")
    return members | {"type": name}


def _schema_of(kind: Destination) -> dict[str, Any]:
    schema = kind.options.model_json_schema()
    return {
        "title": kind.title,
        "type": "object",
        "properties": {"type": {"type": "string", "const": kind.name}, **schema["properties"]},
        "required": ["type", *(name for name in schema.get("required", ()) if name not in kind.secret_names)],
    }


ShownDestination = Annotated[dict[str, Any], WithJsonSchema({"oneOf": [*map(_schema_of, DESTINATIONS.values())]})]
DestinationInput = Annotated[ShownDestination, BeforeValidator(_read_destination)]


class BatchLimits(Input):
    max_events: int = Field(default=100, ge=1, le=1000, title=translatable("Most events"))
    max_bytes: int = Field(default=2**20, ge=256, le=16 * 2**20, title=translatable("Most bytes"))
    max_wait_seconds: Annotated[float, AfterValidator(lambda wait: int(wait) if wait.is_integer() else wait)] = Field(
        default=1,
        ge=0,
        le=300,
        title=translatable("Longest wait, in seconds"),
        description=translatable("How long an event may wait for its batch to fill."),
    )


def _as_stored(batch: BaseModel | None) -> dict[str, Any] | None:
    return None if batch is None else dict(batch)


BatchInput = Annotated[BatchLimits | None, BlankIsNone, AfterValidator(_as_stored)]
