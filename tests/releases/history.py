"""Drives an installation through a little of everything, and leaves work of every kind waiting."""

from datetime import UTC, datetime

from tests.releases.accounts import MONTH_SECONDS, Accounts
from tests.support.site import DELIVERIES, SUBSCRIPTIONS, number
from tests.support.waiting import wait_for

TOPIC = "stock.counted"
RECORD = b'{"event_id":"k-1","franchise_id":"f-standard","store_id":"s-7","order_id":"o-1","z":1.10,"a":"\\u0000"}'
EVENT = {"type": "order.paid", "franchise_id": "f-standard", "source_event_id": "h-1", "data": {"shop": "Пекарня 🥐"}}
SUCCESS = (200, b'{"code":0}', {"X-Receiver": "test"})
_KEEPS_FAILING = {"retry_backoff": [3], "max_attempts": 100}
_REFUSE_A_DELIVERY = "ALTER TABLE webhook_queue ADD CONSTRAINT refused CHECK (event_id <> %s)"


class History:
    """Each subscription has a name, which is also the end of its URL. `subscriptions` holds them with their secrets."""

    def __init__(self, site, receiver):
        self.site, self.receiver, self.subscriptions, self.answers = site, receiver, {}, {}
        self.accounts = Accounts(self)
        receiver.answer = self._answer

    def _answer(self, request):
        answer = self.answers.get(name_of(request), SUCCESS)
        return answer(request) if callable(answer) else answer

    def subscribe(self, name, answer=SUCCESS, **fields):
        self.answers[name] = answer
        fields = {"subscriber_name": name, "franchise_id": f"f-{name}"} | fields
        self.subscriptions[name] = self.site.subscribe(f"{self.receiver.url}/{name}", **fields)
        return self.subscriptions[name]

    def deliver(self, subscription, data, state="delivered", **fields):
        return self.site.delivery(self.site.publish(subscription, data, **fields), state=state)

    def make(self):
        _, *workers = self.site.start("web", "worker", "beat", "bridge")
        self.site.post("/internal/event-types", {"code": TOPIC, "schema": {"type": "object"}, "example": {"left": 3}})
        self._remove_a_delivery_and_keep_its_event()
        replayed = self._miss_events()
        self._send_by_each_protocol()
        self._fail_in_each_way()
        self._reject_events()
        self.accounts.make()
        self._start_retrying()
        wait_for(lambda: not self.site.sql("SELECT 1 FROM webhook_alerts WHERE announced_at IS NULL"))
        self._stop_during_a_replay(replayed, workers)
        self._leave_work_waiting()
        # From here on, no answer changes by itself.
        wait_for(lambda: not any(part["is_alive"] for part in self.site.get("/internal/status")["parts"].values()), 60)
        assert not self.site.sql("SELECT 1 FROM webhook_deliveries WHERE next_attempt_at > now()")

    def _remove_a_delivery_and_keep_its_event(self):
        cleaned = self.subscribe("cleaned")
        keeper = self.subscribe("keeper", 503, franchise_id=cleaned["franchise_id"], **_KEEPS_FAILING)
        self.site.publish(cleaned, {"kept": True})
        self.site.wait_for_counts(cleaned, delivered=1)
        self.site.wait_for_counts(keeper, retrying=1)
        self.site.run("cleanup", WEBHOOK_ATTEMPTS_RETENTION_DAYS="0.0000001")
        assert self.site.counts(cleaned) == {}

    def _miss_events(self):
        """More than a replay takes in one batch. Only a few, at both ends, are of the type that it wants."""
        types = ["order.paid"] * 2 + ["order.closed"] * 248 + ["order.paid"] * 2
        self.last_missed = self.site.publish_many(
            {"type": code, "data": n, "franchise_id": "f-replayed"} for n, code in enumerate(types)
        )[-1]
        return self.subscribe("replayed", events=["order.paid"])

    def _send_by_each_protocol(self):
        site = self.site
        standard = self.subscribe("standard", events=["order.*", TOPIC], headers={"Authorization": "Bearer example"})
        site.delivery(site.post("/internal/events", EVENT)["id"], state="delivered")
        site.produce(TOPIC, RECORD)
        site.wait_for_counts(standard, delivered=2)
        self.deliver(standard, "a string", ordering_key="o-2", occurred_at="2026-01-01T00:00:00Z")
        site.delivery(site.act(standard, "test"), state="delivered")
        site.change(standard, subscriber_name="北京店", contact_email="partner@example.com")
        self.portal_link = site.act(standard, "portal-link", {"expires_in_seconds": MONTH_SECONDS})["url"].partition(
            "="
        )[2]
        self.deliver(self.subscribe("hmac", protocol="hmac", payload_format="raw"), {"total": 12.5})
        self.deliver(self.subscribe("ed25519", protocol_options={"signing": "ed25519"}), [1, 2])
        self.deliver(
            self.subscribe("transform", filter="data.total > `1`", transform="{sum: data.total}"), {"total": 2}
        )
        site.publish(self.subscriptions["transform"], {"total": 0})
        mdp = self.subscribe(
            "mdp", protocol="mdp", protocol_options={"app_key": "a"}, franchise_id=None, events=["org:*"]
        )
        text = site.post("/inner/eventTrigger/save", {"eventCode": "org:add", "eventContent": "plain text, 不是 JSON"})
        site.delivery(text["data"], state="delivered")
        callback = {"subscription_id": mdp["id"], "method": "report.ready", "data": {"rows": 3}, "version": "2.0"}
        callback["notify_url"] = f"{mdp['webhook_url']}?notified=1"
        site.delivery(site.post("/internal/callbacks", callback), state="delivered")

    def _fail_in_each_way(self):
        site = self.site
        dead = self.subscribe("dead", (500, b"Out of order \xff"), max_attempts=2, retry_backoff=[0.1])
        self.deliver(dead, "stays dead", "dead")
        self.retried = [self.deliver(dead, "retried by hand", "dead"), site.deliveries(self.subscriptions["hmac"])[0]]
        self.deliver(self.subscribe("timeout", self.receiver.hang, timeout_ms=100, max_attempts=1), 1, "dead")
        self.deliver(self.subscribe("bad-transform", transform="abs(data)"), "not a number", "dead")
        ended = self.subscribe("ended", 500, retry_backoff=["1h"])
        site.post(f"{DELIVERIES}/{self.deliver(ended, 1, 'retrying')['id']}/end")
        deleted = self.subscribe("deleted", 500, retry_backoff=["1h"])
        self.deliver(deleted, 1, "retrying")
        site.call("DELETE", f"{SUBSCRIPTIONS}/{deleted['id']}")
        gone = self.subscribe("gone", 410, max_attempts=1)
        self.deliver(gone, 1, "dead")
        (alert,) = wait_for(lambda: site.get("/internal/alerts", kind="subscription_disabled")["data"])
        site.post(f"/internal/alerts/{alert['id']}/acknowledge")
        revived = self.subscribe("revived", 500, max_attempts=1)
        delivery, self.answers["revived"] = self.deliver(revived, 1, "dead"), SUCCESS
        site.act(revived, "replay", {})
        site.delivery(delivery, state="delivered")

    def _reject_events(self):
        site = self.site
        site.post("/internal/events", EVENT | {"data": "other"}, expect=409)
        site.post("/internal/events", {"type": TOPIC, "data": 1}, expect=422)
        unknown = site.post("/internal/events", {"type": "menu.changed", "data": {}}, expect=422)
        site.post("/internal/event-types", {"code": "menu.changed"})
        site.post(f"/internal/rejected-events/{unknown['rejected_event_id']}/reprocess")
        site.produce(TOPIC, b"\xff not JSON")
        wait_for(lambda: site.get("/internal/rejected-events", reason="not_json")["data"])

    def _start_retrying(self):
        ordered = self.subscribe("ordered", 500, ordered=True, **_KEEPS_FAILING)
        for n in range(4):
            for key in "ab":
                self.site.publish(ordered, n, ordering_key=key)
        self.site.wait_for_counts(ordered, retrying=2, pending=6)
        self.deliver(self.subscribe("rotated", 500, **_KEEPS_FAILING), 1, "retrying")
        self.deliver(self.subscribe("moved", 500, **_KEEPS_FAILING), 1, "retrying")
        self.deliver(self.subscribe("retargeted", 500, retry_backoff=["1h"]), 1, "retrying")

    def _stop_during_a_replay(self, subscription, processes):
        self.site.sql(_REFUSE_A_DELIVERY, [number(self.last_missed)])
        self.site.act(subscription, "replay", {})
        self.site.wait_for_counts(subscription, delivered=2)
        for process in processes:
            process.kill()
        self.site.sql("ALTER TABLE webhook_queue DROP CONSTRAINT refused")

    def _leave_work_waiting(self):
        site, subscriptions = self.site, self.subscriptions
        rotated = subscriptions["rotated"]
        rotated["previous_secret"] = rotated["secret"]
        rotated["secret"] = site.act(rotated, "rotate-secret", {"overlap_seconds": MONTH_SECONDS})["secret"]
        for name in ("moved", "retargeted"):
            site.change(subscriptions[name], webhook_url=f"{subscriptions[name]['webhook_url']}?new=1")
        site.act(subscriptions["retargeted"], "retarget")
        for delivery in self.retried:
            site.post(f"{DELIVERIES}/{delivery['id']}/retry")
        for name in ("standard", "hmac", "transform"):
            site.publish(subscriptions[name], {"total": 7})
        site.post("/inner/eventTrigger/save", {"eventCode": "org:edit", "eventContent": "waiting text"})
        paused = self.subscribe("paused")
        site.publish(paused, 1)
        site.change(paused, is_active=False)
        self.subscribe("outbox")
        publish = "SELECT webhook_publish('order.paid', %s, 'f-outbox') AS id"
        self.outbox = [site.sql(publish, [data])[0]["id"] for data in ('{"n":1}', "not JSON")]
        self.ended_at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def name_of(request):
    """The subscription that a request was sent for."""
    return request.target.partition("?")[0].rpartition("/")[2]
