"""The requests that create or change a subscription, built from the fields that `Snapshot` declares."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field, create_model, model_validator

from app.domain.subscriptions.auth_inputs import move_login_to_auth
from app.domain.subscriptions.declaration import Editor, Setting
from app.domain.subscriptions.snapshot import BLANK, editable_by
from app.domain.subscriptions.values import SecretText
from app.foundation.fields import BlankIsNone, Seconds
from app.foundation.paging import Input


class SettingsInput(Input):
    @model_validator(mode="before")
    @classmethod
    def _move_login_to_auth(cls, fields: Any) -> Any:
        return move_login_to_auth(fields)

    def sent(self) -> dict[str, Any]:
        """Return only the fields that the user gave."""
        return {name: getattr(self, name) for name in self.model_fields_set}


def _input_field(setting: Setting, is_change: bool) -> Any:
    notes = {"description": setting.description, "examples": setting.examples}
    options: dict[str, Any] = {name: note for name, note in notes.items() if note}
    if not setting.is_required:
        options["default"] = setting.default
    elif is_change:
        options["default_factory"] = lambda: getattr(BLANK, setting.name)
    return setting.accepts, Field(repr=not setting.is_secret, **options)


def input_model(settings: Iterable[Setting], *, is_change: bool) -> type[SettingsInput]:
    """Build a model that accepts these fields and no others. A change requires none of them."""
    optional_first = sorted(settings, key=lambda setting: setting.is_required)
    fields = {setting.name: _input_field(setting, is_change) for setting in optional_first}
    return create_model("Settings", __base__=SettingsInput, **fields)


_EDITABLE = editable_by(Editor.OPERATOR).values()


class NewSubscription(input_model(_EDITABLE, is_change=False)):  # type: ignore[misc]
    pass


class Retargeting(SettingsInput):
    retarget: bool = Field(
        default=False, description="Also move the waiting deliveries, which otherwise keep the URL that they had."
    )

    def sent(self) -> dict[str, Any]:
        return {name: value for name, value in super().sent().items() if name != "retarget"}


class SettingsChange(input_model(_EDITABLE, is_change=True)):  # type: ignore[misc]
    """A change as a file states it, which holds settings and no action."""


class SubscriptionChange(SettingsChange, Retargeting):
    """Only the fields that are sent change."""


class Rotation(Input):
    overlap_seconds: Seconds = Field(default=86_400, description="How long the old secret signs as well.")
    secret: Annotated[SecretText | None, BlankIsNone] = Field(default=None, repr=False)
