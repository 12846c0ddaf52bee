"""Content is stored smaller, and comes back byte for byte."""

import base64
import json
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from app.domain.events.content import pack, unpack

ids = st.none() | st.text("ab\x01\x02\x03é", max_size=12)
ORDER = {"event_id": "076f3787-b9d1", "franchise_id": "f-1", "items": [{"sku": "A-1", "quantity": 2}], "total": 1.5}
OF_ORDER = SimpleNamespace(source_event_id=ORDER["event_id"], franchise_id="f-1", ordering_key=None)


@given(ids, ids, ids, st.data())
def test_any_content_comes_back_whatever_ids_it_holds(source_event_id, franchise_id, ordering_key, draws):
    event = SimpleNamespace(source_event_id=source_event_id, franchise_id=franchise_id, ordering_key=ordering_key)
    own = [text.encode() for text in vars(event).values() if text]
    pieces = st.sampled_from([*own, b"a" * 40, b'{"order_id":"']) | st.binary(max_size=3)
    data = b"".join(draws.draw(st.lists(pieces)))
    content = pack(data, event)
    assert len(content) <= len(data)
    assert unpack(content, len(data), event) == data


def test_what_this_format_has_stored_stays_readable():
    stored = base64.b64decode("AAAdAQBQAWYtMUEyMS41fQgAbzBiWF7IafdhHUDOPXF0gPtA7uCYQQ==")
    data = json.dumps(ORDER, separators=(",", ":")).encode()
    assert len(stored) < len(data) / 2
    assert unpack(stored, len(data), OF_ORDER) == data
