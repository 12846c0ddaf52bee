"""Ordered deliveries: each key's queue, and whose turn it is.

Only the first of a key's unfinished deliveries may be sent. The lane parks any other that it comes across,
and whoever finishes a delivery unparks the next. Both hold the lane's row lock, so neither misses the other.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import text

from app.foundation.database import as_rows, db


def first_in_turn(subscription_id: str, order_key: str) -> str:
    """SQL for the id at the head of a key's queue, given SQL for the subscription and the key."""
    return f"""(
        SELECT head.id FROM webhook_deliveries head
        WHERE head.subscription_id = {subscription_id} AND head.order_key = {order_key}
          AND head.next_attempt_at IS NOT NULL
        ORDER BY head.order_at, head.id LIMIT 1)"""


def unpark_next(keys: str) -> str:
    """SQL that frees the head of each queue in `keys`, a relation of `subscription_id` and `order_key`."""
    return f"""
        UPDATE webhook_deliveries SET is_parked = false
        WHERE is_parked AND id = ANY (ARRAY(SELECT {first_in_turn("k.subscription_id", "k.order_key")} FROM {keys}))"""


_LATEST = text("""
    SELECT k.subscription_id, k.order_key, k.order_stream, last.order_at
    FROM json_to_recordset(:keys) AS k(subscription_id bigint, order_key text, order_stream text, since timestamptz)
    CROSS JOIN LATERAL (
        SELECT d.order_at FROM webhook_deliveries d
        WHERE d.subscription_id = k.subscription_id AND d.order_key = k.order_key
          AND d.next_attempt_at IS NOT NULL AND d.order_at > k.since
          AND (k.order_stream IS NULL OR d.order_stream = k.order_stream)
        ORDER BY d.order_at DESC LIMIT 1) last
""")

Queue = tuple[int, str, str | None]


def last_positions(earliest: dict[Queue, datetime]) -> dict[Queue, datetime]:
    """The last place taken in each (subscription, key, stream), if it is after the time given for it.

    A stream of None means any.
    """
    names = ("subscription_id", "order_key", "order_stream")
    keys = [dict(zip(names, queue, strict=True), since=since) for queue, since in earliest.items()]
    return {(row[0], row[1], row[2]): row[3] for row in db.session.execute(_LATEST, {"keys": as_rows(keys)})}


def assign_positions(deliveries: list[dict[str, Any]]) -> None:
    """Given new ordered deliveries in the order accepted, move each `order_at` behind its stream's last.

    Sorting a key by `order_at` then keeps each stream's order, and between streams takes what happened first.
    """
    queues: list[Queue] = [(d["subscription_id"], d["order_key"], d["order_stream"]) for d in deliveries]
    earliest: dict[Queue, datetime] = {}
    for queue, delivery in zip(queues, deliveries, strict=True):
        earliest.setdefault(queue, delivery["order_at"])
    latest = earliest | last_positions(earliest)
    for queue, delivery in zip(queues, deliveries, strict=True):
        latest[queue] = delivery["order_at"] = max(latest[queue], delivery["order_at"])
