"""The registry, and every way in but Kafka."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import psycopg2
import pytest
import sqlalchemy
from sqlalchemy.orm import Session

import app
from app.errors import Problem
from tests.support.site import SUBSCRIPTIONS, run_sql, unique
from tests.support.waiting import wait_for

TYPES, EVENTS, REJECTED = "/internal/event-types", "/internal/events", "/internal/rejected-events"


@pytest.fixture
def session(site):
    engine = sqlalchemy.create_engine(site.settings["DATABASE_URL"].replace("postgresql:", "postgresql+psycopg2:"))
    with Session(engine) as session:
        yield session
    engine.dispose()


@pytest.fixture
def platform(site, receiver):
    """A subscription to the events that have no franchise."""
    subscription = site.subscribe(receiver, franchise_id=None, events=["org:*"])
    yield subscription
    site.call("DELETE", f"{SUBSCRIPTIONS}/{subscription['id']}")


def test_an_event_type_is_managed_at_run_time_and_its_schema_enforced(site, receiver):
    code = unique("stock:low")
    site.post(TYPES, {"code": code, "schema": {"type": "object", "required": ["sku"]}}, expect=201)
    site.post(TYPES, {"code": code.upper()}, expect=409)
    subscription = site.subscribe(receiver, events=[code])
    refusal = site.post(EVENTS, site.event_for(subscription, {"n": 1}, type=code), expect=422)
    assert (refusal["field"], refusal["reason"], "sku" in refusal["detail"]) == ("data", "schema_mismatch", True)
    site.post(f"{REJECTED}/{refusal['rejected_event_id']}/reprocess", expect=422)
    assert site.call("PATCH", f"{TYPES}/{code}", {"example": {"n": 1}}, expect=422)["field"] == "example"

    assert site.call("PATCH", f"{TYPES}/{code}", {"schema": None, "description": "Low"})["schema"] is None
    site.post(f"{REJECTED}/{refusal['rejected_event_id']}/reprocess", expect=202)
    assert receiver.wait()[0].data == {"n": 1}
    site.call("DELETE", f"{TYPES}/{code}", expect=409)
    site.change(subscription, events=["*"])
    site.call("DELETE", f"{TYPES}/{code}", expect=200)
    site.call("GET", f"{TYPES}/{code}", expect=404)


def test_a_remote_ref_is_refused_and_never_fetched(site):
    with socket.create_server(("127.0.0.1", 0)) as server:
        schema = {"$ref": f"http://127.0.0.1:{server.getsockname()[1]}/schema.json"}
        assert site.post(TYPES, {"code": unique("a.b"), "schema": schema}, expect=422)["field"] == "schema"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_an_unregistered_code_is_refused_with_the_nearest_and_kept_until_it_is_registered(site, receiver):
    assert "order.paid" in site.post(EVENTS, {"type": "order.payed", "data": {}}, expect=422)["detail"]
    code, subscription = unique("gift.sent"), site.subscribe(receiver, events=["*"], ordered=True)
    for n in range(3):
        site.post(EVENTS, site.event_for(subscription, n, type=code, ordering_key="k"), expect=422)
    assert [row["reason"] for row in site.get(REJECTED, type=code)["data"]] == ["unregistered_type"] * 3
    site.post(TYPES, {"code": code})
    assert site.post(f"{REJECTED}/reprocess", {"reason": "unregistered_type"})["accepted"] == 3
    assert [request.data for request in receiver.wait(3)] == [0, 1, 2]
    assert (site.get(REJECTED, type=code)["data"], len(site.get(REJECTED, type=code, reprocessed=True)["data"])) == (
        [],
        3,
    )


def test_the_same_event_at_the_same_moment_is_one_event(site, receiver):
    subscription = site.subscribe(receiver)
    event = site.event_for(subscription, source_event_id=7)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: site.request("POST", EVENTS, event), range(8)))
    assert sorted(answer.status_code for answer in answers) == [200] * 7 + [202]
    assert len({answer.json()["id"] for answer in answers}) == 1
    assert site.post(EVENTS, event | {"data": 1}, expect=409)["reason"] == "id_conflict"
    site.wait_for_counts(subscription, delivered=1)


def test_a_batch_is_all_or_none_and_keeps_each_events_bytes(site, receiver):
    subscription = site.subscribe(receiver)
    good = site.event_for(subscription)
    refusal = site.post(f"{EVENTS}/batch", {"events": [good, good | {"type": "nosuch"}]}, expect=422)
    assert (refusal["field"], site.deliveries(subscription)) == ("events.1.type", [])
    content = '{ "z":1.10,\n"a":"\\u00e9" }'
    (receipt,) = site.post(f"{EVENTS}/batch", data=json.dumps({"events": [good]}).replace("{}", content))["data"]
    assert receiver.wait()[0].body.endswith(f'"data":{content}}}'.encode())
    assert content in site.request("GET", f"{EVENTS}/{receipt['id']}").text


def test_the_mdp_trigger_takes_any_text_up_to_its_types_limit_in_characters(site, receiver, platform):
    def trigger(content, **options):
        body = {"eventCode": "org:edit", "eventContent": content, "triggerAt": "2026-01-31 09:30:00"}
        return site.post("/inner/eventTrigger/save", body, **options)

    assert trigger("北" * 255)["code"] == 0
    refusal = trigger("北" * 256, expect=413)
    assert (refusal["code"], "eventContent" in refusal["msg"], "255" in refusal["msg"]) == (413, True, True)
    site.call("PATCH", f"{TYPES}/org:edit", {"max_content_length": 256})
    trigger("北" * 256)
    site.post(EVENTS, {"type": "org:add", "data": "京" * 255}, expect=202)
    site.post(EVENTS, {"type": "org:add", "data": {}, "franchise_id": unique("f")}, expect=202)
    site.wait_for_counts(platform, delivered=3)
    sent = {request.data: request.json for request in receiver.requests}
    assert set(sent) == {"北" * 255, "北" * 256, "京" * 255}
    assert (sent["北" * 255]["timestamp"], sent["北" * 255]["franchise_id"]) == ("2026-01-31T09:30:00.000Z", None)


def test_python_publishes_after_the_commit_and_never_after_a_rollback(site, receiver, session):
    subscription = site.subscribe(receiver)
    franchise = subscription["franchise_id"]
    app.publish(session, "order.paid", {"n": "rolled back"}, franchise_id=franchise)
    app.callback(session, subscription["id"], "order.get", {"n": "rolled back"})
    session.rollback()

    event_id = app.publish(session, "order.paid", {"n": "kept"}, franchise_id=franchise)
    savepoint = session.begin_nested()
    app.publish(session, "order.paid", {"n": "undone"}, franchise_id=franchise)
    savepoint.rollback()
    with pytest.raises(Problem, match=r"nearest registered code is user:edit"):
        app.publish(session, "user.edit", {})
    app.callback(session, subscription["id"], "order.get", {"n": "called back"})
    site.let_workers_catch_up()
    assert site.deliveries(subscription) == []
    session.commit()
    site.wait_for_counts(subscription, delivered=2)
    sent = {request.data["n"]: request.json for request in receiver.requests}
    assert (set(sent), sent["kept"]["id"]) == ({"kept", "called back"}, event_id)


def test_sql_publishes_without_kafka_or_a_sweep_from_a_role_that_can_read_nothing(new_site, receiver):
    site = new_site("web", "worker", KAFKA_BOOTSTRAP_SERVERS="")
    site.subscribe(receiver, franchise_id="f-1")
    site.call("PATCH", f"{TYPES}/order.ready", {"schema": {"type": "object"}})
    role = unique("shop").replace("-", "_")
    site.sql(f"CREATE ROLE {role}; GRANT EXECUTE ON FUNCTION webhook_publish TO {role}")

    def as_publisher(statement):
        return run_sql(site.settings["DATABASE_URL"], f"SET ROLE {role}; {statement}")

    as_publisher("BEGIN; SELECT webhook_publish('order.paid', '0', 'f-1'); ROLLBACK")
    as_publisher("SELECT webhook_publish('order.ready', '[]', 'f-1')")
    (row,) = as_publisher("""SELECT webhook_publish('order.paid', '{"z":1.10}', 'f-1', ordering_key => 'o-1') AS id""")
    site.delivery(row["id"], state="delivered")
    (request,) = receiver.requests
    assert request.body.endswith(b'"ordering_key":"o-1","data":{"z":1.10}}')
    assert wait_for(lambda: site.get(REJECTED)["data"])[0]["reason"] == "schema_mismatch"
    with pytest.raises(psycopg2.DataError, match=r"nearest registered code is order\.paid"):
        as_publisher("SELECT webhook_publish('order.payed', '{}')")
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        as_publisher("SELECT * FROM webhook_subscriptions")


def test_a_callback_goes_to_its_own_url_without_the_stored_headers(site, new_receiver):
    usual, other = new_receiver(), new_receiver()
    subscription = site.subscribe(usual, events=["org:add"], headers={"X-Key": "private"})
    callback = {"subscription_id": subscription["id"], "method": "report.ready", "data": {}, "source_event_id": "c-1"}
    delivery = site.post("/internal/callbacks", callback | {"notify_url": other.url}, expect=202)
    assert site.post("/internal/callbacks", callback, expect=200)["id"] == delivery["id"]
    (request,) = other.wait()
    assert (request.json["type"], "x-key" in request.headers, usual.requests) == ("report.ready", False, [])
    assert site.delivery(delivery, state="delivered")["webhook_url"] == other.url


def test_the_narrower_tokens_open_only_their_own_routes(site):
    def status(token, method, path, body=None):
        return site.request(method, path, body, headers={"X-Service-Token": site.settings[token]}).status_code

    event = {"type": "order.paid", "data": {}, "franchise_id": unique("f")}
    assert status("PUBLISH_TOKEN", "POST", EVENTS, event) == 202
    assert status("PUBLISH_TOKEN", "POST", f"{EVENTS}/batch", {"events": [event]}) == 202
    assert status("METRICS_TOKEN", "GET", "/metrics") == 200
    closed = [("GET", EVENTS), ("GET", SUBSCRIPTIONS), ("POST", TYPES), ("POST", "/admin/eventPush/end")]
    assert {status(token, *route) for token in ("PUBLISH_TOKEN", "METRICS_TOKEN") for route in closed} == {401}
    assert (status("PUBLISH_TOKEN", "GET", "/metrics"), status("METRICS_TOKEN", "POST", EVENTS, event)) == (401, 401)
