"""Packing an event's content for storage. It is compressed with Zstandard, unless that would make it no smaller."""

import threading
from typing import Protocol

import zstandard

# An event is too short to compress well by itself, so the compressor is given a dictionary of common words.
# Stored content cannot be read without exactly these words, so they must never change.
_NAMES = """
    account address amount apartment brand building card category channel city client code comment company country
    coupon courier currency customer data delivery description discount email fee floor id ingredients items kind
    label language lat latitude line lng locale location lon longitude loyalty menu merchant message metadata method
    modifiers name note notes number options order payload payment phone pickup points position postcode price product
    provider qty quantity reason reference region restaurant shipping size sku source state status store street
    subtotal tags tax time timestamp tip title total type unit url user value variant version weight zip
    billing_address card_last4 country_code created_at customer_id customer_name delivery_address delivery_fee
    delivery_time discount_amount event_id event_type external_id first_name franchise_id item_id last_name line_items
    occurred_at order_id order_number order_type paid_at payment_id payment_method phone_number placed_at postal_code
    product_id promo_code shipping_address store_id tax_amount tax_rate total_amount total_price transaction_id
    unit_price updated_at user_id
"""
_VALUES = """
    cancelled card cash completed confirmed created delivered delivery large medium mobile online paid pending pickup
    ready refunded small EUR GBP USD
"""


def _dictionary() -> zstandard.ZstdCompressionDict:
    names = _NAMES.split()
    camel_case = [name[0] + name.title().replace("_", "")[1:] for name in names if "_" in name]
    words = [f'","{name}":"' for name in (*camel_case, *names)] + [f'":"{value}","' for value in _VALUES.split()]
    words += [
        '":true,"',
        '":false,"',
        '":null,"',
        '","items":[{"sku":"',
        '"}],"total":',
        '@gmail.com","',
        '{"event_id":"',
    ]
    return zstandard.ZstdCompressionDict("".join(words).encode(), zstandard.DICT_TYPE_RAWCONTENT)


_MIN_ID_LENGTH = 8
_codec_lock = threading.Lock()
"""Neither the compressor nor the decompressor may serve two threads at once."""
_PARAMETERS = zstandard.ZstdCompressionParameters(
    compression_level=3, min_match=4, format=zstandard.FORMAT_ZSTD1_MAGICLESS, write_content_size=False
)
_compressor = zstandard.ZstdCompressor(dict_data=_dictionary(), compression_params=_PARAMETERS)
_decompressor = zstandard.ZstdDecompressor(_dictionary(), format=zstandard.FORMAT_ZSTD1_MAGICLESS)


class HasIds(Protocol):
    @property
    def source_event_id(self) -> str | None: ...
    @property
    def franchise_id(self) -> str | None: ...
    @property
    def ordering_key(self) -> str | None: ...


def _placeholders(event: HasIds) -> list[tuple[bytes, bytes]]:
    """Pair each id with the control character that replaces it. Ids do not compress, and the row already has them."""
    ids = {b"\x01": event.source_event_id, b"\x02": event.franchise_id, b"\x03": event.ordering_key}
    return [(placeholder, text.encode()) for placeholder, text in ids.items() if text and len(text) >= _MIN_ID_LENGTH]


def pack(data: bytes, event: HasIds) -> bytes:
    shortened, placeholders = data, _placeholders(event)
    if not any(placeholder in data for placeholder, _ in placeholders):
        for placeholder, text in placeholders:
            shortened = shortened.replace(text, placeholder)
    with _codec_lock:
        packed = _compressor.compress(shortened)
    return packed if len(packed) < len(data) else data


def unpack(content: bytes | memoryview, size: int, event: HasIds) -> bytes:
    """`size` is the length before packing."""
    if len(content) == size:
        return bytes(content)
    with _codec_lock:
        data = _decompressor.decompress(content, max_output_size=size)
    if len(data) < size:
        for placeholder, text in reversed(_placeholders(event)):
            data = data.replace(placeholder, text)
    return data
