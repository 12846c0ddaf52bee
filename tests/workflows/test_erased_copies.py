"""An erasure reaches every copy of a person's content, and leaves everybody else's."""

import json
import re
import secrets
from contextlib import closing
from types import SimpleNamespace

import pytest

from app.wire.outbound.urls import origin_of
from tests.edges.pages.visitor import Visitor
from tests.releases.accounts import ERASED_KEY, SOURCE_TOPIC
from tests.releases.restoring import LATEST, migrate, restored
from tests.support.site import DELIVERIES, number, order, unique
from tests.support.waiting import wait_for
from tests.workflows.test_erasure import ERASURES, erase, event

SOURCES = "/internal/kafka-sources"
REJECTED = "/internal/rejected-events"

pytestmark = pytest.mark.kafka


def now(site):
    """As `since`, it keeps an erasure away from the events of other tests."""
    return site.sql("SELECT clock_timestamp() AS at")[0]["at"].isoformat()


def produce_rejected(site, topic, values, **options):
    """Return the rejected event of each value, in order."""
    starts = [f"{topic}:0:{site.produce(topic, value, **options).offset}:%" for value in values]
    query = "SELECT id FROM webhook_rejected_events WHERE source_position LIKE ANY (%s) ORDER BY id"
    rows = wait_for(lambda: len(found := site.sql(query, [starts])) == len(starts) and found)
    return [f"rej_{row['id']:x}" for row in rows]


def are_erased(site, rejected_ids):
    return [site.get(f"{REJECTED}/{rejected_id}")["erased_at"] is not None for rejected_id in rejected_ids]


@pytest.fixture(scope="module")
def orphans(site):
    """Records that were rejected under a source which reshaped them, and which has since been deleted."""
    topic, code, since = unique("shop"), unique("shop").replace("-", "."), now(site)
    site.create_topics(topic)
    paths = {"type_path": "value.kind", "franchise_path": "value.tenant", "data_path": "{customer: value.buyer}"}
    fields = {"name": topic, "topic_pattern": topic, "start_at": "earliest", **paths}
    source = site.post(SOURCES, fields, expect=201)
    people = {name: SimpleNamespace(id=unique("c"), phone=unique("phone")) for name in ("reprocessed", "open", "kept")}
    values = [{"kind": code, "tenant": topic, "buyer": vars(person).copy()} for person in people.values()]
    for person, rejected_id in zip(people.values(), produce_rejected(site, topic, values), strict=True):
        person.rejected_id = rejected_id
    site.post("/internal/event-types", {"code": code})
    site.post(f"{REJECTED}/{people['reprocessed'].rejected_id}/reprocess")
    site.call("DELETE", f"{SOURCES}/{source['id']}")
    return SimpleNamespace(**people, since=since, topic=topic)


@pytest.mark.parametrize(("who", "events"), [("reprocessed", 1), ("open", 0)])
def test_a_rejected_copy_is_erased_whatever_became_of_its_source(site, orphans, who, events):
    person = getattr(orphans, who)
    choice = {"filter": f"data.customer.id == '{person.id}'", "since": orphans.since}
    for outcome in (erase(site, dry_run=True, **choice), erase(site, **choice)):
        assert (outcome["events_erased"], outcome["rejected_erased"]) == (events, 1)
    assert site.tables_holding(person.phone) == set()
    assert orphans.kept.phone in site.get(f"{REJECTED}/{orphans.kept.rejected_id}")["content"]


def test_a_rejected_copy_goes_with_its_event_even_from_outside_the_period(site):
    code, phone = unique("shop").replace("-", "."), unique("phone")
    refusal = site.post("/internal/events", {"type": code, "data": {"phone": phone}}, expect=422)
    site.post("/internal/event-types", {"code": code})
    since = now(site)
    site.post(f"{REJECTED}/{refusal['rejected_event_id']}/reprocess")
    choice = {"filter": f"data.phone == '{phone}'", "since": since}
    assert [erase(site, dry_run=dry_run, **choice)["rejected_erased"] for dry_run in (True, False)] == [1, 1]
    assert site.tables_holding(phone) == set()


def test_a_rejected_event_that_turns_out_to_repeat_an_erased_one_is_erased(site):
    code, phone = unique("shop").replace("-", "."), unique("phone")
    fields = {"type": code, "source_event_id": unique("e"), "data": {"phone": phone}}
    rejected_id = site.post("/internal/events", fields, expect=422)["rejected_event_id"]
    site.post("/internal/event-types", {"code": code})
    since = now(site)
    site.post("/internal/events", fields)
    erase(site, filter=f"data.phone == '{phone}'", since=since)
    assert site.post(f"{REJECTED}/{rejected_id}/reprocess")["is_repeat"]
    assert site.tables_holding(phone) == set()


def test_a_record_is_matched_inside_any_wrapper_but_not_by_a_value_in_another_field(site):
    since, data = now(site), {"customer": {"id": (customer := unique("c"))}}
    wrapped = [{"after": data}, {"envelope": {"body": json.dumps(data)}}, {"records": [data]}]
    others = [{"courier": {"id": customer}}, {"after": {"customer": {"id": unique("c")}}}]
    rejected = produce_rejected(site, "order.paid", wrapped + others)
    erase(site, filter=f"data.customer.id == '{customer}'", since=since)
    assert are_erased(site, rejected) == [True, True, True, False, False]


def test_within_one_franchise_a_record_of_no_known_franchise_must_name_the_person(site):
    since, franchise, customer = now(site), unique("f"), unique("c")
    of_person = [{"customer": customer, "total": 5}, f'{{"customer":"{customer}",'.encode()]
    others = [
        {"customer": unique("c"), "total": 5},
        b'{"type":"order.paid","total":5,',
        f'{{"franchise_id":"{unique("f")}","customer":"{customer}",'.encode(),
    ]
    rejected = produce_rejected(site, "order.paid", of_person + others)
    for names_nobody in ("type == 'order.paid'", "data.total > `1`", "data.customer != 'c-0000'"):
        assert erase(site, filter=names_nobody, franchise_id=franchise, since=since)["rejected_erased"] == 0
    erase(site, filter=f"type == 'order.paid' && data.customer == '{customer}'", franchise_id=franchise, since=since)
    assert are_erased(site, rejected) == [True, True, False, False, False]


def test_a_preview_of_a_source_withholds_what_was_erased(site):
    scope, since, phone, kept = {"franchise_id": unique("f")}, now(site), unique("phone"), unique("phone")
    record = order(scope, phone=phone)
    offsets = [site.produce("order.refunded", record, key=phone.encode()).offset for _ in ("first", "repeat")]
    offsets.append(site.produce("order.refunded", order(scope, phone=kept)).offset)
    produce_rejected(site, "order.refunded", [f'{{"phone":"{phone}",'.encode()], headers=[("to", phone.encode())])
    erase(site, filter=f"data.phone == '{phone}'", since=since, **scope)
    for paths in ({}, {"id_path": "value.phone", "type_path": "value.phone"}, {"filter": "value.nothing"}):
        preview = site.post(f"{SOURCES}/preview?limit=4", {"topic_pattern": r"order\.refunded", **paths})
        assert (phone in str(preview), kept in str(preview)) == (False, True)
        assert [item["is_erased"] for item in preview["data"]] == [True, False, True, True]


@pytest.mark.parametrize("way", ["filter", "ordering_key", "all"])
def test_a_preview_withholds_an_erased_persons_record_that_was_never_stored(site, way):
    topic, franchise, person = unique("unread"), unique("f"), email()
    site.create_topics(topic)
    value = {"franchise_id": franchise, "order_id": person, "customer": person, "status": "paid"}
    site.produce(topic, value)
    site.produce(topic, value | {"franchise_id": unique("f"), "order_id": "o-1", "customer": "another"})
    choice = {
        "filter": {"filter": f"data.status == 'paid' && data.customer == '{person}'", "since": now(site)},
        "ordering_key": {"ordering_key": person},
        "all": {"all": True, "franchise_id": franchise},
    }[way]

    def withheld():
        preview = site.post(f"{SOURCES}/preview", {"topic_pattern": topic, "filter": "value.nothing"})
        return [item["is_erased"] for item in preview["data"]]

    erase(site, dry_run=True, **choice)
    assert withheld() == [False, False]
    erase(site, **choice)
    site.produce(topic, value)
    assert (withheld(), site.tables_holding(person)) == ([False, False, True], set())


def test_a_record_that_cannot_be_decoded_is_matched_by_a_binary_string_or_a_header(site):
    since, customer = now(site), secrets.token_hex(18)
    frame = b"\x00\x00\x00\x00\x07"
    # Avro writes a length of 36 as "H", so the value does not stand as a whole word. Nor does it before a field's tag.
    avro, protobuf, longer = (
        frame + text.encode() for text in (f"H{customer}\x02", f"\n${customer}B", f"J{customer}7")
    )
    rejected = produce_rejected(site, "order.paid", [avro, protobuf, longer])
    rejected += produce_rejected(site, "order.paid", [frame], headers=[("customer", customer.encode())])
    erase(site, filter=f"data.customer == '{customer}'", since=since)
    assert are_erased(site, rejected) == [True, True, False, True]


def test_the_offsets_of_erased_records_outlast_their_events(site, orphans):
    erase(site, event_ids=[orphans.open.rejected_id])
    site.sql("DELETE FROM webhook_rejected_events WHERE id = %s", [int(orphans.open.rejected_id[4:], 16)])
    preview = str(site.post(f"{SOURCES}/preview", {"topic_pattern": orphans.topic}))
    assert (orphans.open.phone in preview, orphans.kept.phone in preview) == (False, True)


def test_only_the_erased_records_are_left_out_when_a_topic_is_read_again(site):
    topic, since, franchise = unique("shop"), now(site), unique("f")
    site.create_topics(topic)
    phones = [unique("phone") for _ in range(3)]
    values = [{"kind": "order.paid", "tenant": franchise, "phone": phone} for phone in phones]
    values[1]["kind"] = "no.such"
    first, second, third = (site.produce(topic, value).timestamp for value in values)
    # The third record's offset was erased in an earlier topic of this name, whose record had a later time.
    erased = [f"{topic}:0:0:{first}", f"{topic}:0:1:{second}", f"{topic}:0:2:{third + 1}"]
    for position in erased:
        refusal = site.post("/internal/events", {"type": "nosuch", "data": {}}, expect=422)["rejected_event_id"]
        site.sql("UPDATE webhook_rejected_events SET source_position = %s WHERE id = %s", [position, number(refusal)])
        erase(site, event_ids=[refusal], since=since)
        site.sql("DELETE FROM webhook_rejected_events WHERE id = %s", [number(refusal)])
    paths = {"type_path": "value.kind", "franchise_path": "value.tenant"}
    source = site.post(SOURCES, {"name": topic, "topic_pattern": topic, "start_at": "earliest", **paths})
    produce_rejected(site, topic, [{"phone": "another"}])
    site.call("DELETE", f"{SOURCES}/{source['id']}")
    assert [bool(site.tables_holding(phone)) for phone in phones] == [False, False, True]


def test_an_erasure_leaves_only_the_origin_of_a_callbacks_url(site, receiver, new_receiver):
    subscription, person, other = site.subscribe(receiver, max_attempts=1), unique("ada"), new_receiver(500)
    callback = {"subscription_id": subscription["id"], "method": "report.ready", "data": {}}
    kept, erased = (
        site.delivery(site.post("/internal/callbacks", callback | {"notify_url": url}), state="dead")
        for url in (f"{other.url}/kept", f"{other.url}/{person}?to={person}")
    )
    erase(site, event_ids=[erased["event_id"]])
    assert site.tables_holding(person) == set()
    urls = site.sql(
        "SELECT request_url FROM webhook_delivery_attempts WHERE delivery_id IN (%s, %s) ORDER BY delivery_id DESC",
        [number(erased["id"]), number(kept["id"])],
    )
    wanted = [f"{origin_of(other.url)}/[erased]", f"{other.url}/kept"]
    assert [row["request_url"] for row in urls] == wanted
    assert [site.get(f"{DELIVERIES}/{delivery['id']}")["webhook_url"] for delivery in (erased, kept)] == wanted


def test_a_dry_run_shows_the_filter_and_a_sample_and_keeps_neither(site):
    scope, phone = {"franchise_id": unique("f")}, unique("phone")
    ids = site.publish_many(site.event_for(scope, {"phone": phone if n else "other"}) for n in range(8))
    refusal = site.post("/internal/events", {"type": "nosuch", "data": {"phone": phone}, **scope}, expect=422)
    condition = f"data.phone == '{phone}'"
    counted = site.post(ERASURES, {"filter": condition, "dry_run": True, **scope})
    assert (counted["filter"], counted["events_erased"]) == (condition, 7)
    assert [match["id"] for match in counted["sample"]] == [*ids[1:6], refusal["rejected_event_id"]]
    assert all(phone in match["excerpt"] for match in counted["sample"])
    path = f"{ERASURES}/{counted['id']}"
    assert phone not in site.request("GET", path, headers=site.add_key("viewer")["headers"]).text
    erase(site, filter=condition, **scope)
    assert (site.tables_holding(phone), phone in str(site.get(path))) == (set(), False)


# Ordering keys


def email():
    return f"{unique('Ada')}@example.com"


def found_by(site, key):
    answer = site.get("/internal/explain", q=key)
    return [item["id"] for item in answer["events"] + answer["rejected_events"]]


def test_an_erased_key_is_in_no_table_and_a_search_by_it_still_finds_the_history(site, new_receiver):
    subscription, key, order_id = (
        site.subscribe(new_receiver(500), ordered=True, retry_backoff=[3600]),
        email(),
        email(),
    )
    first = site.publish(subscription, {"order_id": order_id}, ordering_key=key, source_event_id=key)
    second = site.publish(subscription, ordering_key=key)
    site.delivery(first, state="retrying")
    (rejected,) = produce_rejected(site, "order.paid", [b"{"], key=key.encode())
    erase(site, ordering_key=key)
    assert site.tables_holding(key) == site.tables_holding(order_id) == set()
    assert found_by(site, key) == found_by(site, key.upper()) == [first, second, rejected]
    assert found_by(site, order_id) == [first]
    assert [row["id"] for row in site.get("/internal/events", ordering_key=key)["data"]] == [second, first]
    assert [row["id"] for row in site.get("/internal/events", source_event_id=key)["data"]] == [first]
    assert [row["id"] for row in site.get(REJECTED, ordering_key=key, dismissed=True)["data"]] == [rejected]


def test_an_erasure_by_key_finds_a_rejected_record_by_its_kafka_key(site):
    key = email()
    rejected = produce_rejected(site, "order.paid", [{"order_id": unique("o")}], key=key.encode())
    erase(site, ordering_key=key)
    assert (are_erased(site, rejected), site.tables_holding(key)) == ([True], set())


def test_a_search_finds_an_erased_key_after_the_secret_key_is_rotated(new_site):
    site, key = new_site("web"), email()
    event_id = site.publish({"franchise_id": "f-1"}, ordering_key=key)
    erase(site, ordering_key=key)
    assert event(site, event_id)["ordering_key"].startswith("erased:")
    old, site.settings["WEBHOOK_SECRET_KEY"] = site.settings["WEBHOOK_SECRET_KEY"], secrets.token_hex(32)
    assert site.run("rekey", WEBHOOK_OLD_SECRET_KEYS=old).returncode == 0
    site.url = None
    site.start("web")
    assert found_by(site, key) == [event_id]


def test_a_viewer_sees_a_key_only_after_searching_for_it(site, receiver):
    subscription, key, viewer = site.subscribe(receiver), email(), site.add_key("viewer")["headers"]
    delivery = site.delivery(event_id := site.publish(subscription, ordering_key=key))
    (rejected,) = produce_rejected(site, "order.paid", [b"{"], key=key.encode())
    by_other_ids = [
        f"/internal/events?franchise_id={subscription['franchise_id']}",
        f"/internal/events/{event_id}",
        f"{DELIVERIES}?event_id={event_id}",
        f"{DELIVERIES}/{delivery['id']}",
        REJECTED,
        f"{REJECTED}/{rejected}",
        *(f"/internal/explain?q={public_id}" for public_id in (event_id, rejected)),
    ]
    by_key = [
        f"/internal/events?ordering_key={key}",
        f"{REJECTED}?ordering_key={key}",
        f"/internal/explain?q={key.lower()}",
    ]

    def showing_it(**options):
        return [path for path in by_other_ids + by_key if key in str(site.call("GET", path, **options))]

    assert showing_it() == by_other_ids + by_key
    assert showing_it(headers=viewer) == by_key


def test_the_console_confirms_an_erasure_with_its_filter_and_a_sample(site):
    scope, customer, phone = {"franchise_id": unique("f")}, unique("c"), unique("phone")
    event_id = site.publish(scope, {"customer": customer, "phone": f"<b>{phone}</b>"})
    with closing(Visitor(f"{site.url}/console")) as admin:
        admin.sign_in(site.settings["CONSOLE_PASSWORD"])
        page = admin.post("/erasures", filter=f"data.customer == '{customer}'", **scope).text
        assert f"<dd>data.customer == &#39;{customer}&#39;</dd>" in page
        if "Still counting" in page:
            count = f"/erasures/{re.search('era_[0-9a-f]+', page)[0]}"
            wait_for(lambda: "Still counting" not in admin.get(count).text)
            page = admin.get(count).text
    assert (event_id in page, f"&lt;b&gt;{phone}" in page) == (True, True)


def test_an_upgrade_finishes_the_erasures_of_the_last_release(servers):
    with restored(servers, LATEST) as site:
        # The release erased a reprocessed event in this way, and left its rejected copy.
        erase_event = "UPDATE webhook_events SET content = 'null', size = 4, erased_at = now()"
        site.sql(f"{erase_event} WHERE source_position LIKE %s", [f"{SOURCE_TOPIC}:%"])
        site.sql("UPDATE webhook_events SET notify_url = 'https://a.example/?to=c-41' WHERE erased_at IS NOT NULL")
        site.sql(
            "UPDATE webhook_attempts SET request_url = 'https://a.example/?to=c-41' WHERE delivery_id IN ("
            "SELECT d.id FROM webhook_history d JOIN webhook_events e ON e.id = event_id WHERE erased_at IS NOT NULL)"
        )
        assert len(site.tables_holding("?to=c-41")) >= 2
        leftovers = ("+15550104242", "c-70@example.com", ERASED_KEY, "?to=c-41")
        assert all(map(site.tables_holding, leftovers))
        migrate(site)
        assert [site.tables_holding(text) for text in leftovers] == [set()] * 4
        assert site.sql("SELECT topic, offsets FROM webhook_erased_records") == [
            {"topic": SOURCE_TOPIC, "offsets": [0]}
        ]
