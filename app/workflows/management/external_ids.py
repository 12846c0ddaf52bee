"""Finding, creating and changing partners and subscriptions by the operator's own ids.

Callers may race to create the same one. The table's unique index lets one of them win, and the others then change it.
"""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from pydantic import BaseModel
from sqlalchemy import select

from app.domain.access.rights import Actor
from app.domain.partners.inputs import NewPartner, PartnerChange
from app.domain.partners.models import Partner
from app.domain.partners.queries import get_partner
from app.domain.subscriptions.inputs import NewSubscription, SubscriptionChange
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import get_subscription
from app.errors import Conflict, FieldFault, Invalid, NotFound
from app.foundation.database import db
from app.foundation.fields import Model, ProducerId, validate
from app.foundation.ids import Kind
from app.foundation.paging import Input
from app.foundation.phrases import Phrase
from app.workflows.management import partners, subscriptions

Result = TypeVar("Result")
_Table = type[Partner] | type[Subscription]


class Put(NamedTuple, Generic[Result]):
    result: Result
    is_new: bool


class _Path(Input):
    external_id: ProducerId


def _read(typed_id: str) -> str:
    return validate(_Path, {"external_id": typed_id}).external_id


def _find(table: _Table, external_id: str) -> int | None:
    return db.session.scalar(select(table.id).where(table.external_id == external_id, table.deleted_at.is_(None)))


def _require(table: _Table, kind: Kind, typed_id: str) -> int:
    number = _find(table, _read(typed_id))
    if number is None:
        raise kind.missing()
    return number


def get_partner_by_external_id(typed_id: str) -> Partner:
    return get_partner(_require(Partner, Kind.PARTNER, typed_id))


def get_subscription_by_external_id(typed_id: str) -> Subscription:
    return get_subscription(_require(Subscription, Kind.SUBSCRIPTION, typed_id))


def _as_new(model: type[Model], fields: BaseModel, external_id: str) -> Model:
    """`fields` is a valid change, so only the fields that creating requires are left to check."""
    given = fields.model_fields_set & model.model_fields.keys()  # A new subscription has nothing to retarget.
    sent = {name: getattr(fields, name) for name in given} | {"external_id": external_id}
    required = (name for name, field in model.model_fields.items() if field.is_required())
    if faults := [FieldFault(name, Phrase("needed_to_create")) for name in required if name not in sent]:
        raise Invalid(faults[0].phrase, faults[0].field, faults)
    return model.model_construct(set(sent), **sent)


def _read_same_id(typed_id: str, fields: PartnerChange | SubscriptionChange) -> str:
    external_id = _read(typed_id)
    if "external_id" in fields.model_fields_set and fields.external_id != external_id:
        raise Invalid(Phrase("other_external_id"), "external_id")
    return external_id


def _put(table: _Table, external_id: str, create: Callable[[], Result], change: Callable[[int], Result]) -> Put[Result]:
    number = _find(table, external_id)
    while True:
        db.session.commit()
        try:
            return Put(create(), True) if number is None else Put(change(number), False)
        except (Conflict, NotFound):
            db.session.rollback()
            tried, number = number, _find(table, external_id)
            if number == tried:  # Nobody has created or deleted it meanwhile, so the refusal stands.
                raise


def put_partner(typed_id: str, fields: PartnerChange, actor: Actor) -> Put[Partner]:
    external_id = _read_same_id(typed_id, fields)
    return _put(
        Partner,
        external_id,
        lambda: partners.create_partner(_as_new(NewPartner, fields, external_id), actor),
        lambda number: partners.change_partner(number, fields, actor),
    )


def put_subscription(
    typed_id: str, fields: SubscriptionChange, actor: Actor, *, is_integrator: bool
) -> Put[subscriptions.Saved]:
    external_id = _read_same_id(typed_id, fields)
    return _put(
        Subscription,
        external_id,
        lambda: subscriptions.create_subscription(
            _as_new(NewSubscription, fields, external_id), actor, is_integrator=is_integrator
        ),
        lambda number: subscriptions.change_subscription(number, fields, actor, is_integrator=is_integrator),
    )
