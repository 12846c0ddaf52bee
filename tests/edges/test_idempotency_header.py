"""The header `Idempotency-Key` makes a repeated request to publish harmless."""

import pytest

from tests.support.site import PARTNERS, unique

pytestmark = pytest.mark.in_process
EVENTS = "/internal/events"


def event(**fields):
    return {"type": "order.paid", "data": {}, "franchise_id": "f-idempotent", **fields}


def post(site, path, body, key, expect=None):
    return site.post(path, body, headers={"Idempotency-Key": key}, expect=expect)


def test_two_requests_with_one_key_make_one_event(site):
    key = unique("key")
    first = post(site, EVENTS, event(), key, 202)
    assert post(site, EVENTS, event(), f'"{key}"', 200) == {"id": first["id"], "is_repeat": True}
    assert site.get(f"{EVENTS}/{first['id']}")["source_event_id"] == key
    assert post(site, EVENTS, event(data={"other": 1}), key, 409)["reason"] == "id_conflict"


def test_an_events_own_id_wins_and_a_blank_key_is_no_key(site):
    key = unique("key")
    assert not any(post(site, EVENTS, event(source_event_id=unique("own")), key)["is_repeat"] for _ in range(2))
    assert not any(post(site, EVENTS, event(), '""')["is_repeat"] for _ in range(2))


def test_in_a_batch_the_key_is_joined_with_each_position(site):
    body, key = {"events": [event(), event(), event(source_event_id=unique("own"))]}, unique("k" * 246)
    first, again = (post(site, f"{EVENTS}/batch", body, key)["data"] for _ in range(2))
    assert len({receipt["id"] for receipt in first}) == 3
    assert again == [receipt | {"is_repeat": True} for receipt in first]


def test_a_callback_takes_the_key_too(site):
    body, key = {"subscription_id": site.subscribe("http://127.0.0.1:9/")["id"], "method": "m", "data": {}}, unique("k")
    assert (
        post(site, "/internal/callbacks", body, key, 202)["id"]
        == post(site, "/internal/callbacks", body, key, 200)["id"]
    )


def test_other_routes_ignore_the_key(site):
    body = {"name": "Twice", "franchise_ids": [], "allowed_events": ["*"]}
    assert len({post(site, PARTNERS, body, "same")["id"] for _ in range(2)}) == 2
