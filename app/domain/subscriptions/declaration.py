"""The terms in which `Fields` declares a subscription's fields."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from typing import Annotated, Any, get_args, get_origin

import msgspec

from app.foundation.languages import translatable

REQUIRED: Any = msgspec.NODEFAULT


class Editor(IntEnum):
    """Who changes a field. Each editor may also change the fields of the editors listed above it."""

    SUBSCRIBER = 1
    """The holder of a portal link to one subscription."""
    PARTNER = 2
    OPERATOR = 3
    HOOKLANE = 4
    """Users can read the field, and cannot set it."""


class FormSection(StrEnum):
    """The titles of the collapsible sections in the console's form, in order."""

    SENDING = translatable("Retries, pace and order")
    PAYLOAD = translatable("Payload and headers")


@dataclass(frozen=True, eq=False)
class Control:
    """How the console's form asks for a field. A boolean is a switch, and any other field is a line of text."""

    section: FormSection
    label: str
    help: str | None = None
    placeholder: str | None = None
    keyboard: str | None = None
    """The HTML `inputmode`."""
    choices: Mapping[str, str] | None = None
    """Makes the control a menu, with a label for each value."""
    is_code: bool = False
    """Makes the control a text area."""


@dataclass(frozen=True, eq=False)
class Setting:
    """Marks an attribute of `Fields` as a field that users see."""

    accepts: Any = None
    """The Pydantic type that checks what a user sends. By default it is the attribute's type."""
    editor: Editor = Editor.OPERATOR
    is_secret: bool = False
    """The value holds a secret, so `revision` must store it in `Credentials`. It is never copied into the snapshot."""
    is_kept_by_delivery: bool = False
    """A delivery is sent with the value that the field had when the delivery was created."""
    is_endpoint_default: bool = False
    """The operator may choose the value for every endpoint that a partner adds."""
    is_for_webhooks: bool = False
    """No other type of destination takes the field."""
    description: str | None = None
    """The OpenAPI document shows this for requests, and `reply_description` for replies."""
    reply_description: str | None = None
    examples: list[Any] | None = None
    control: Control | None = None
    """Without a control, the form's template must place the field itself."""
    fact: str | None = None
    """The label under which the subscription's page in the console lists the value."""
    name: str = ""
    """The name that users know. By default it is the attribute's name."""
    default: Any = REQUIRED
    """The value if a request leaves the field out. By default it is the attribute's default."""
    shown_as: Any = None
    """The type in the API's replies. By default it is the attribute's type."""

    @property
    def is_required(self) -> bool:
        return self.default is REQUIRED


def read_settings(struct: type[msgspec.Struct]) -> dict[str, Setting]:
    """Return the struct's settings by name, each completed from its attribute."""
    settings = {}
    for attribute in msgspec.structs.fields(struct):
        if get_origin(attribute.type) is not Annotated:
            continue
        stored_type, *marks = get_args(attribute.type)
        default = attribute.default if attribute.default_factory is msgspec.NODEFAULT else attribute.default_factory()
        for mark in marks:
            if isinstance(mark, Setting):
                name = mark.name or attribute.name
                settings[name] = replace(
                    mark,
                    name=name,
                    accepts=mark.accepts or stored_type,
                    shown_as=mark.shown_as or stored_type,
                    default=default if mark.is_required else mark.default,
                )
    return settings
