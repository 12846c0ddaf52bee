"""Made-up orders of about 1 KB. They differ from one another as real ones do, so they compress no better."""

import json
import random
import uuid
from datetime import UTC, datetime, timedelta

_dice = random.Random(1)
_FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)
_SECONDS_IN_A_YEAR = 365 * 86_400

_SYLLABLES = [
    consonant + vowel for consonant in "bcdfghjklmnprstvwz" for vowel in ("a", "e", "i", "o", "u", "an", "er")
]
_STREET_KINDS = ("Street", "Road", "Avenue", "Lane", "Square", "Crescent")
_MAIL_HOSTS = ("mail.example", "post.example", "inbox.example", "webmail.example")
_STYLES = ("Spicy", "Smoked", "Grilled", "Crispy", "Vegan", "Classic", "Double", "Garlic", "Truffle", "Teriyaki")
_DISHES = ("pizza", "burger", "ramen", "salad", "wrap", "curry", "dumplings", "tacos", "risotto", "falafel", "wings")
_SIZES = ("small", "medium", "large", "family")
_NOTES = ("", "", "Ring twice", "Leave it at the door", "No onions, please", "Call on arrival", "Extra napkins")


def _new_uuid():
    return str(uuid.UUID(int=_dice.getrandbits(128), version=4))


def _new_name():
    return "".join(_dice.choices(_SYLLABLES, k=_dice.randint(2, 4))).title()


def _new_customer():
    first_name, last_name = _new_name(), _new_name()
    return {
        "id": _new_uuid(),
        "name": f"{first_name} {last_name}",
        "phone": f"+44{_dice.randrange(10**9, 10**10)}",
        "email": f"{first_name}.{last_name}@{_dice.choice(_MAIL_HOSTS)}".lower(),
    }


def _new_address():
    return {
        "street": f"{_dice.randint(1, 250)} {_new_name()} {_dice.choice(_STREET_KINDS)}",
        "city": _new_name(),
        "postcode": str(_dice.randint(10_000, 99_999)),
        "latitude": round(_dice.uniform(50, 58), 6),
        "longitude": round(_dice.uniform(-6, 2), 6),
    }


def _new_item():
    return {
        "sku": f"SKU-{_dice.randint(10_000, 99_999)}",
        "name": f"{_dice.choice(_STYLES)} {_dice.choice(_DISHES)}",
        "size": _dice.choice(_SIZES),
        "quantity": _dice.randint(1, 4),
        "price": _dice.randint(250, 2400) / 100,
    }


def new_order(position, franchise, sent_at=0, order_id=None):
    """The receivers read `number` and `sent_at`. Hooklane takes `order_id` as a Kafka record's ordering key."""
    placed_at = _FIRST_DAY + timedelta(seconds=_dice.uniform(0, _SECONDS_IN_A_YEAR))
    promised_at = placed_at + timedelta(minutes=_dice.randint(15, 90))
    items = [_new_item() for _ in range(_dice.randint(2, 6))]
    return {
        "number": position,
        "sent_at": sent_at,
        "event_id": _new_uuid(),
        "franchise_id": franchise,
        "store_id": f"s-{_dice.randint(1, 400)}",
        "order_id": order_id or _new_uuid(),
        "placed_at": placed_at.isoformat(timespec="milliseconds"),
        "promised_at": promised_at.isoformat(timespec="seconds"),
        "customer": _new_customer(),
        "address": _new_address(),
        "items": items,
        "total": round(sum(item["price"] * item["quantity"] for item in items), 2),
        "payment": {"method": _dice.choice(("card", "cash", "wallet")), "reference": _new_uuid()},
        "note": _dice.choice(_NOTES),
    }


def encode(content):
    return json.dumps(content, separators=(",", ":")).encode()


def new_record(position, franchise, sent_at=0, order_id=None):
    """An order as the value of a Kafka record."""
    return encode(new_order(position, franchise, sent_at, order_id))
