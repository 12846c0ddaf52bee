"""Managing subscriptions through the API."""

import base64
import json
import re

import pytest
import redis

from tests.support.site import DELIVERIES, SUBSCRIPTIONS, unique
from tests.support.waiting import wait_for


def test_a_secret_is_shown_once_and_is_nowhere_else_in_the_clear(site, new_receiver):
    header, echoed = unique("Bearer token"), []
    receiver = new_receiver(lambda request: (500, json.dumps([request.headers, echoed]).encode()))
    with redis.Redis.from_url(site.settings["REDIS_URL"], socket_timeout=30).monitor() as monitor:
        subscription = site.subscribe(receiver, headers={"Authorization": header})
        echoed.append(subscription["secret"])
        delivery = site.delivery(site.publish(subscription), state="dead")
        commands = []
        redis.Redis.from_url(site.settings["REDIS_URL"]).echo(subscription["id"] + " ends")
        while not commands or subscription["id"] + " ends" not in commands[-1]:
            commands.append(monitor.next_command()["command"])
    assert re.fullmatch("[A-Za-z0-9]{32}", subscription["secret"])
    assert receiver.requests[0].headers["authorization"] == header

    path = f"{SUBSCRIPTIONS}/{subscription['id']}"
    replies = [
        delivery,
        site.get(path),
        site.get(SUBSCRIPTIONS),
        site.get(f"{path}/changes"),
        site.change(subscription, ordered=True),
    ]
    bodies = [base64.b64decode(body).decode() for body in re.findall(r'"body": "([\w+/=]+)"', "".join(commands))]
    assert any(subscription["id"] in body for body in bodies)
    tables = [row["tablename"] for row in site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]
    for secret in (subscription["secret"], header.split()[1]):
        assert secret not in json.dumps([replies, commands, bodies]) + site.logs()
        for table in tables:
            query = f"SELECT 1 FROM {table} t WHERE strpos(t::text, %s) + strpos(t::text, %s) > 0"
            assert site.sql(query, [secret, secret.encode().hex()]) == []


def test_a_change_touches_only_what_is_sent_and_is_audited(site, receiver):
    subscription = site.subscribe(
        receiver, headers={"X-Kept": "kept", "X-Masked": "masked", "X-Gone": "gone"}, max_concurrency=3
    )
    changed = site.change(
        subscription, subscriber_name="New", headers={"x-masked": "********", "X-Gone": None, "X-New": "new"}
    )
    assert (changed["max_concurrency"], changed["events"], "secret" in changed) == (3, ["order.*"], False)
    assert changed["headers"] == dict.fromkeys(("X-Kept", "X-Masked", "X-New"), "********")
    site.publish(subscription)
    custom = {name: value for name, value in receiver.wait()[0].headers.items() if name.startswith("x-")}
    assert custom == {"x-kept": "kept", "x-masked": "masked", "x-new": "new"}
    latest, first = site.get(f"{SUBSCRIPTIONS}/{subscription['id']}/changes")["data"]
    assert (first["action"], latest["actor"], set(latest["changes"])) == (
        "created",
        "api",
        {"subscriber_name", "headers"},
    )
    assert latest["changes"]["subscriber_name"] == {"old": "Partner", "new": "New"}


def test_lists_are_newest_first_in_pages_and_filtered(site, receiver):
    subscription = site.subscribe(receiver)
    early = site.publish_many(site.event_for(subscription) for _ in range(5))
    late = site.publish(subscription, type="order.ready")
    seen, cursor = [], ""
    while cursor is not None:
        page = site.get(DELIVERIES, subscription_id=subscription["id"], limit=2, cursor=cursor)
        seen, cursor = seen + [row["event_id"] for row in page["data"]], page["next_cursor"]
    assert seen == [late, *reversed(early)]
    moment = site.get(f"/internal/events/{late}")["created_at"]
    assert [row["event_id"] for row in site.deliveries(subscription, since=moment)] == [late]
    assert (
        len(site.deliveries(subscription, until=moment))
        == len(site.deliveries(subscription, event_type="Order.Paid"))
        == 5
    )
    assert site.deliveries(subscription, state="dead") == []
    assert site.call("GET", DELIVERIES, params={"limit": 501}, expect=422)["field"] == "limit"


@pytest.mark.parametrize(("switch", "off", "on"), [("is_active", False, True), ("is_suspended", True, False)])
def test_while_a_switch_is_off_nothing_is_created_and_what_exists_waits(site, new_receiver, switch, off, on):
    receiver = new_receiver(500)
    subscription = site.subscribe(receiver, retry_backoff=["1h"])
    delivery = site.delivery(site.publish(subscription), state="retrying")
    site.change(subscription, **{switch: off})
    site.post(f"{DELIVERIES}/{delivery['id']}/retry", expect=202)
    site.publish(subscription)
    site.act(subscription, "test", expect=409)
    site.let_workers_catch_up()
    assert (len(receiver.requests), site.counts(subscription)) == (1, {"retrying": 1})
    receiver.answer = 200
    site.change(subscription, **{switch: on})
    site.wait_for_counts(subscription, delivered=1)


def test_a_delivery_keeps_its_url_until_a_retry_or_a_retarget_moves_it(site, new_receiver):
    old, new = new_receiver(500), new_receiver()
    subscription = site.subscribe(old, retry_backoff=["1h"], max_attempts=9)
    first, second, third = (site.delivery(site.publish(subscription), state="retrying") for _ in range(3))
    site.change(subscription, webhook_url=new.url)
    site.delivery(site.publish(subscription), state="delivered")
    site.post(f"{DELIVERIES}/{first['id']}/retry")
    assert site.delivery(first, attempt_number=2)["webhook_url"] == old.url
    assert site.get(f"{SUBSCRIPTIONS}/{subscription['id']}")["health"]["failure_streak"] == 0
    site.post(f"{DELIVERIES}/{second['id']}/retry", {"use_current_config": True})
    urls = [attempt["request"]["url"] for attempt in site.delivery(second, state="delivered")["attempts"]]
    assert (urls, site.delivery(third)["webhook_url"]) == ([old.url, new.url], old.url)
    site.act(subscription, "retarget", expect=202)
    site.wait_for_counts(subscription, delivered=4)
    assert (len(old.requests), len(new.requests)) == (4, 4)


def test_deleting_ends_what_is_unsent_and_keeps_the_history(site, new_receiver):
    subscription = site.subscribe(new_receiver(500), retry_backoff=["1h"])
    delivery = site.delivery(site.publish(subscription), state="retrying")
    site.call("DELETE", f"{SUBSCRIPTIONS}/{subscription['id']}", expect=204)
    ended = site.delivery(delivery, state="ended")
    assert (ended["exec_status"], ended["next_attempt_at"], len(ended["attempts"])) == (4, None, 1)
    site.post(f"{DELIVERIES}/{delivery['id']}/retry", expect=409)


def test_a_test_event_is_the_types_example_and_reaches_one_subscription_alone(site, new_receiver):
    code, receiver = unique("menu.changed"), new_receiver()
    site.post("/internal/event-types", data=f'{{"code":"{code}","example":{{"z":1.10,"a":2}}}}')
    subscription = site.subscribe(receiver, events=[code])
    other = site.subscribe(new_receiver(), events=[code], franchise_id=subscription["franchise_id"])
    delivery = site.act(subscription, "test", expect=202)
    assert receiver.wait()[0].body.endswith(b'"data":{"z":1.10,"a":2}}')
    replay = site.act(other, "replay", {"include": ["missing"]})
    wait_for(lambda: site.get(f"/internal/replays/{replay['id']}")["state"] == "done")
    assert site.deliveries(other) == []
    assert len(site.get(f"/internal/events/{delivery['event_id']}/explain")["data"]) == 1
