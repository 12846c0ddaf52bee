"""Managing Kafka sources, previewing them, and seeing which topics they read."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.site import unique

SOURCES = "/internal/kafka-sources"
PREVIEW = f"{SOURCES}/preview"


def test_a_source_is_created_changed_listed_and_deleted(site):
    name = unique("Orders")
    made = site.post(SOURCES, {"name": name, "topic_pattern": name, "type_map": {"P": "ORDER.PAID"}}, expect=201)
    own = f"{SOURCES}/{made['id']}"
    defaults = {"format": "json", "filter": None, "require_franchise": True, "is_active": True}
    assert (defaults | {"start_at": made["created_at"], "type_map": {"P": "order.paid"}}).items() <= made.items()
    assert site.get(own) == site.get(SOURCES, limit=1)["data"][0] == made

    for typed, stored in (("earliest",) * 2, ("2026/01/31 09:30", "2026-01-31T09:30:00Z"), (None, made["created_at"])):
        changed = site.call("PATCH", own, {"start_at": typed})
        assert changed == made | {"start_at": stored, "updated_at": changed["updated_at"]}
    refusal = site.call("PATCH", own, {"name": "Other", "type_map": {"P": "order.payed"}}, expect=422)
    assert (refusal["field"], "nearest registered code is order.paid" in refusal["detail"]) == ("type_map", True)
    site.call("PATCH", own, {"type_map": {"P": "webhook.delivery.dead"}}, expect=422)
    site.call("PATCH", own, {"topic_pattern": None}, expect=422)
    assert "must be earliest, or a time" in site.call("PATCH", own, {"start_at": "yesterday"}, expect=422)["detail"]
    assert site.get(own) == changed

    site.post(SOURCES, {"name": name.upper(), "topic_pattern": name}, expect=409)
    site.call("DELETE", own, expect=204)
    for method in ("GET", "PATCH", "DELETE"):
        site.call(method, own, expect=404)
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: site.request("POST", SOURCES, {"name": name, "topic_pattern": name}), range(4))
    assert sorted(answer.status_code for answer in answers) == [201, 409, 409, 409]
