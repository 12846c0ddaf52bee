"""What a partner sends and is shown. A reply names each of its fields, so a new field of the operator's stays out."""

from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, Field, create_model, model_validator

from app.domain.deliveries.queries import AttemptView, DeliveryView
from app.domain.event_types.registry import EventTypeView
from app.domain.grants.grant import ALL_FRANCHISES
from app.domain.subscriptions.choices import PARTNER_FIELDS, check_fields
from app.domain.subscriptions.declaration import Editor
from app.domain.subscriptions.inputs import Retargeting, SettingsInput, input_model
from app.domain.subscriptions.queries import SubscriptionView
from app.domain.subscriptions.snapshot import FIELDS, editable_by
from app.foundation.paging import Page
from app.workflows.replay.requests import ReplayView

Part = TypeVar("Part", bound=BaseModel)

_EDITABLE = editable_by(Editor.PARTNER)
_FRANCHISE = replace(
    _EDITABLE["franchise_id"], default=ALL_FRANCHISES, description='"*" takes all that you may receive.'
)


def _part_of(model: type[BaseModel], *names: str) -> type[BaseModel]:
    fields: dict[str, Any] = {name: (model.model_fields[name].annotation, model.model_fields[name]) for name in names}
    return create_model(f"PartOf{model.__name__}", __config__=model.model_config, **fields)


def narrow(part: type[Part], view: BaseModel) -> Part:
    """Copy from one of the operator's views only the fields that `part` has."""
    return part.model_construct(**{name: getattr(view, name) for name in part.model_fields})


def narrow_page(part: type[Part], page: Page[Any]) -> Page[Part]:
    return Page(data=[narrow(part, view) for view in page.data], next_cursor=page.next_cursor)


class _PartnerInput(SettingsInput):
    @model_validator(mode="before")
    @classmethod
    def _refuse_operators_fields(cls, fields: Any) -> Any:
        """Say that only the operator can set such a field, rather than that it is unknown."""
        if isinstance(fields, dict):
            check_fields({name: None for name in fields if name in FIELDS}, PARTNER_FIELDS)
        return fields


class NewEndpoint(input_model((_EDITABLE | {"franchise_id": _FRANCHISE}).values(), is_change=False), _PartnerInput):  # type: ignore[misc]
    def sent(self) -> dict[str, Any]:
        return {"franchise_id": self.franchise_id, **super().sent()}


class EndpointChange(input_model(_EDITABLE.values(), is_change=True), _PartnerInput, Retargeting):  # type: ignore[misc]
    """Only the fields that are sent change."""


class Endpoint(
    _part_of(  # type: ignore[misc]
        SubscriptionView,
        *("id", *_EDITABLE, "store_id", "protocol", "protocol_options", "payload_format", "batch", "ordered"),
        *("auth_origin", "tls_origin", "certificates", "public_key", "previous_secret_expires_at"),
        *("status", "disabled_reason", "health", "created_at", "updated_at"),
    )
):
    pass


class SavedEndpoint(Endpoint):
    """A secret or key that was just made is shown this once."""

    secret: str = Field(default_factory=str)
    whsec_secret: str = Field(default_factory=str, description="The same `standard` secret, padded and prefixed.")
    token: str = Field(default_factory=str)
    encoding_aes_key: str = Field(default_factory=str)
    warnings: list[str] = Field(description="What was just set and may not be meant.")


class Delivery(
    _part_of(  # type: ignore[misc]
        DeliveryView,
        *("id", "subscription_id", "event_id", "event_type", "webhook_url", "state", "attempt_number"),
        *("error", "error_code", "error_kind"),
        *("accepted_at", "next_attempt_at", "retry_requested_at", "delivered_at", "erased_at"),
    )
):
    pass


class Attempt(
    _part_of(  # type: ignore[misc]
        AttemptView,
        *("attempt_number", "created_at", "duration_ms", "request", "response", "error", "error_code", "error_kind"),
    )
):
    pass


class DeliveryWithAttempts(Delivery):
    attempts: list[Attempt] = Field(description="Empty if you may no longer receive the event.")


class Replay(
    _part_of(  # type: ignore[misc]
        ReplayView,
        # `total` and `scanned` are left out, because they count events that are outside the grant too.
        *("id", "subscription_id", "state", "include", "event_type", "since", "until"),
        *("reopened", "created", "waiting", "delivered", "failed", "created_at", "finished_at"),
    )
):
    pass


_EVENT_TYPE_FIELDS = ("code", "description", "schema_", "example", "is_opt_in", "is_deprecated", "replaced_by")


class EventType(_part_of(EventTypeView, *_EVENT_TYPE_FIELDS)):  # type: ignore[misc]
    pass
