"""The same orders as other producers write them. Each function gives the arguments of a Kafka producer's `send`."""

from datetime import datetime
from decimal import Decimal

from cloudevents.core.bindings.kafka import to_binary_event, to_structured_event
from cloudevents.core.v1.event import CloudEvent

_MONEY = {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}
_TIME = {"type": "long", "logicalType": "timestamp-millis"}


def _record(name, /, *texts, **others):
    types = dict.fromkeys(texts, "string") | others
    return {"type": "record", "name": name, "fields": [{"name": name, "type": type} for name, type in types.items()]}


_ORDER = _record(
    "Order",
    *("event_id", "franchise_id", "store_id", "order_id", "note"),
    number="long",
    sent_at="double",
    placed_at=_TIME,
    promised_at=_TIME,
    customer=_record("Customer", "id", "name", "phone", "email"),
    address=_record("Address", "street", "city", "postcode", latitude="double", longitude="double"),
    items={"type": "array", "items": _record("Item", "sku", "name", "size", quantity="int", price=_MONEY)},
    total=_MONEY,
    payment=_record("Payment", "method", "reference"),
)


def as_cloudevent(order):
    """Binary and structured mode take turns."""
    time = datetime.fromisoformat(order["placed_at"])
    attributes = {"specversion": "1.0", "type": "order.paid", "source": "/shop", "id": order["event_id"], "time": time}
    mode = to_binary_event if order["number"] % 2 else to_structured_event
    message = mode(CloudEvent(attributes, order))
    return {"value": message.value, "headers": list(message.headers.items())}


def avro_writer(registry):
    write = registry.avro(_ORDER)

    def as_avro(order):
        times = {name: datetime.fromisoformat(order[name]) for name in ("placed_at", "promised_at")}
        items = [item | {"price": Decimal(str(item["price"]))} for item in order["items"]]
        return {"value": write(order | times | {"items": items, "total": Decimal(str(order["total"]))})}

    return as_avro
