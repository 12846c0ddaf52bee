"""Finding partners and subscriptions by what people call them."""

from typing import NamedTuple

from sqlalchemy import func, or_, select

from app.domain.partners.models import SEARCHED_IN_PARTNERS, Partner
from app.domain.subscriptions.models import SEARCHED_IN_SUBSCRIPTIONS, Subscription
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.text_search import may_hold


class Named(NamedTuple):
    id: str
    name: str
    external_id: str | None


def _find(kind: Kind, text: str, limit: int, *, is_whole: bool) -> list[Named]:
    table = Partner if kind == Kind.PARTNER else Subscription
    name = Partner.name if kind == Kind.PARTNER else Subscription.subscriber_name
    indexed = SEARCHED_IN_PARTNERS if kind == Kind.PARTNER else SEARCHED_IN_SUBSCRIPTIONS
    is_exact = [func.lower(column) == func.lower(text) for column in (name, table.external_id)]
    is_part = [column.icontains(text, autoescape=True) for column in (name, table.external_id)]
    statement = (
        select(table.id, name, table.external_id)
        .where(table.deleted_at.is_(None), or_(*(is_exact if is_whole else is_part)))
        .where(may_hold(text, table.id, indexed))
        .order_by(or_(*is_exact).is_not(True), ~name.istartswith(text, autoescape=True), name, table.id)
    )
    rows = db.session.execute(statement.limit(limit))
    return [Named(kind.show(number), called, external_id) for number, called, external_id in rows]


def find_by_part(kind: Kind, text: str, limit: int) -> list[Named]:
    """Find those whose name or external id holds `text`, in any case. The closest come first."""
    return _find(kind, text, limit, is_whole=False)


def find_by_whole(kind: Kind, text: str, limit: int) -> list[Named]:
    """Find those whose name or external id is `text`, in any case."""
    return _find(kind, text, limit, is_whole=True)
