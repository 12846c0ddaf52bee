"""Register the order events, the platform's events, and Hooklane's own alerts."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_ORDERS = {
    "created": "An order was placed.",
    "cooking_started": "The kitchen began an order.",
    "ready": "An order is ready.",
    "paid": "An order was paid.",
    "closed": "An order was closed.",
    "handed_over": "An order was handed over.",
    "in_delivery": "An order is on its way.",
    "delivered": "An order reached its customer.",
    "cancelled": "An order was cancelled.",
    "refunded": "An order was refunded.",
}
_ORDER = '{"event_id":"example","franchise_id":"f-1","store_id":"s-7","order_id":"o-1001","total":1290.50}'
_CHANGES = {"add": "added", "edit": "changed", "delete": "deleted"}
_ALERTS = {
    "delivery.dead": ("Deliveries ran out of attempts.", "delivery_dead"),
    "subscription.disabled": ("Hooklane switched a subscription off.", "subscription_disabled"),
    "event.rejected": ("Events could not be used.", "event_rejected"),
}


def _alert(kind: str) -> str:
    about = {"subscriber_name": "Example", "webhook_url": "https://partner.example/hooks"}
    return json.dumps({"kind": kind, **about, "last_error": "HTTP 500", "count": 1})


_ROWS: list[tuple[str, str, str, int | None, bool]] = [
    *((f"order.{step}", text, _ORDER, None, False) for step, text in _ORDERS.items()),
    *(
        (f"{thing}:{change}", f"{name} was {done}.", '{"id":"1001"}', 255, False)
        for thing, name in (("org", "An organisation"), ("user", "A user"))
        for change, done in _CHANGES.items()
    ),
    *((f"webhook.{code}", text, _alert(kind), None, True) for code, (text, kind) in _ALERTS.items()),
]
_COLUMNS = ("code", "description", "example", "max_content_length", "is_system")
_TYPES = sa.table("webhook_event_types", *map(sa.column, _COLUMNS))


def upgrade() -> None:
    op.bulk_insert(_TYPES, [dict(zip(_COLUMNS, row, strict=True)) for row in _ROWS])


def downgrade() -> None:
    op.execute(_TYPES.delete().where(_TYPES.c.code.in_([row[0] for row in _ROWS])))
