"""One call settles "why didn't it arrive?"."""

import ssl

import pytest
import trustme

from tests.support.site import SUBSCRIPTIONS, order, unique
from tests.support.waiting import wait_for

pytestmark = pytest.mark.kafka


def explain(site, q):
    return site.get("/internal/explain", q=q)


def verdict_on(site, delivery):
    (event,) = explain(site, delivery["id"])["events"]
    (verdict,) = event["verdicts"]
    return verdict


def test_an_id_that_never_reached_us_comes_with_the_bridges_health(site):
    wait_for(lambda: explain(site, "x")["bridge"]["is_alive"])
    answer = explain(site, unique("o"))
    assert (answer["outcome"], answer["events"], "producer" in answer["next_step"]) == ("not_found", [], True)
    assert answer["bridge"]["lag"] >= 0


def test_a_rejected_record_is_found_by_its_order_even_if_it_could_not_be_parsed(site):
    without_franchise, torn = unique("o"), unique("o")
    site.produce("order.paid", {"order_id": without_franchise})
    site.produce("order.paid", f'{{"order_id":"{torn}","total":'.encode())
    for q, reason, words in ((without_franchise, "no_franchise", "franchise"), (torn, "not_json", "JSON")):
        (found,) = wait_for(lambda: explain(site, q)["rejected_events"])  # noqa: B023
        answer = explain(site, found["id"])
        assert (answer["outcome"], found["reason"], words in answer["summary"]) == ("rejected", reason, True)


def test_each_subscription_is_judged_as_it_stood_then(site, receiver):
    franchise = unique("f")

    def subscribe(name, **fields):
        return site.subscribe(f"{receiver.url}/{name}", franchise_id=franchise, **fields)

    subscriptions = {
        "delivered": subscribe("a"),
        "not_subscribed": subscribe("b", events=["order.ready"]),
        "other_store": subscribe("c", store_id="s-1"),
        "filtered_out": subscribe("d", filter="data.total > `100`"),
        "inactive": subscribe("e", is_active=False),
        "suspended": subscribe("f", is_suspended=True),
        "deleted": subscribe("g"),
        "other_franchise": site.subscribe(f"{receiver.url}/h"),
    }
    site.call("DELETE", f"{SUBSCRIPTIONS}/{subscriptions['deleted']['id']}")
    record = order(subscriptions["delivered"], total=5)
    site.produce("order.paid", record)
    delivery = site.delivery(receiver.wait()[0].headers["webhook-id"], state="delivered")
    subscriptions["created_later"] = subscribe("i")
    matching = {"events": ["*"], "store_id": None, "filter": None, "is_active": True, "is_suspended": False}
    for name in subscriptions.keys() - {"deleted"}:
        site.change(subscriptions[name], franchise_id=franchise, **matching)

    for q in (delivery["event_id"], record["event_id"].upper(), f" {record['order_id']} "):
        (event,) = explain(site, q)["events"]
        verdicts = {verdict["subscription_id"]: verdict for verdict in event["verdicts"]}
        assert {name: verdicts[s["id"]]["verdict"] for name, s in subscriptions.items()} == {
            name: name for name in subscriptions
        }
    assert "s-1" in verdicts[subscriptions["other_store"]["id"]]["detail"]
    (one,) = site.get(f"/internal/events/{event['id']}/explain", subscription_id=subscriptions["inactive"]["id"])[
        "data"
    ]
    assert (one["verdict"], one["action"], "replay" in one["next_step"]) == ("inactive", "replay", True)


@pytest.mark.parametrize(
    ("trouble", "said", "advised"),
    [
        ("refused", "Connection refused", "server is up"),
        ("untrusted", "The certificate", "WEBHOOK_CA_FILE"),
        ("slow", "too slowly", "timeout_ms"),
        ("401", "HTTP 401", "current secret"),
        ("no code", "only code 0", '{"code": 0}'),
    ],
)
def test_a_failure_is_named_with_its_remedy_and_the_next_try(site, new_receiver, trouble, said, advised):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    receiver = new_receiver(401 if trouble == "401" else (200, b"ok"), tls=tls if trouble == "untrusted" else None)
    fields = {"protocol": "mdp", "protocol_options": {"app_key": "a"}} if trouble == "no code" else {}
    if trouble == "slow":
        receiver.answer, fields = receiver.hang, {"timeout_ms": 500}
    elif trouble == "refused":
        receiver.close()
    delivery = site.delivery(site.publish(site.subscribe(receiver, retry_backoff=["1h"], **fields)), state="retrying")
    verdict = verdict_on(site, delivery)
    assert verdict["verdict"] == "retrying"
    assert said in verdict["detail"]
    assert delivery["next_attempt_at"][:19] in verdict["detail"]
    assert advised in verdict["next_step"]


def test_a_delivery_to_an_old_url_shows_both_and_how_to_redirect_it(site, new_receiver):
    old, new = new_receiver(404), new_receiver()
    subscription = site.subscribe(old, retry_backoff=["1h"])
    delivery = site.delivery(site.publish(subscription), state="retrying")
    site.change(subscription, webhook_url=new.url)
    verdict = verdict_on(site, delivery)
    assert (old.url in verdict["detail"], new.url in verdict["detail"], verdict["action"]) == (True, True, "retarget")
    assert f"POST {SUBSCRIPTIONS}/{subscription['id']}/retarget" in verdict["next_step"]


def test_a_delivery_that_waits_its_turn_names_the_one_ahead(site, new_receiver):
    subscription = site.subscribe(new_receiver(500), retry_backoff=["1h"], ordered=True)
    first = site.delivery(site.publish(subscription, ordering_key="k"), state="retrying")
    second = site.delivery(site.publish(subscription, ordering_key="k"))
    assert first["id"] in verdict_on(site, second)["detail"]
