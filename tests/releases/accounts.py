"""Adds partners, staff, keys, Kafka sources and erased events to an installation's history."""

from contextlib import closing

from tests.edges.pages.visitor import Visitor
from tests.support.site import PARTNERS, SUBSCRIPTIONS, path_of
from tests.support.waiting import wait_for

SOURCE_TOPIC = "shop-orders"
SOURCE_RECORD = b'{"tenant":"f-source","customer":"c-70","phone":"+15550104242"}'
ERASED_KEY = "erased@example.com"
MONTH_SECONDS = 30 * 86_400


class Accounts:
    """`facts` holds what only the reply to each creation showed."""

    def __init__(self, history):
        self.history, self.site = history, history.site
        self.facts = {"partners": {}, "keys": {}}

    def make(self):
        self._add_partners()
        self._add_staff_and_keys()
        self._read_a_source()
        self._erase()

    def _add_partner(self, name, **fields):
        partner = self.site.add_partner(name=name, franchise_ids=[f"f-{name}"], external_id=name, **fields)
        link = self.site.act(partner, "portal-link", {"expires_in_seconds": MONTH_SECONDS})
        self.facts["partners"][name] = partner | {"portal_token": link["url"].partition("=")[2]}
        return partner, link["url"]

    def _add_in_portal(self, partner, link, name):
        fields = {"subscriber_name": name, "franchise_id": "*", "events": "order.paid"}
        with closing(Visitor(f"{self.site.url}/portal")) as portal:
            portal.enter(link)
            url = f"{self.history.receiver.url}/{name}"
            assert portal.post(f"/partners/{partner['id']}/new", webhook_url=url, **fields).ok

    def _add_partners(self):
        history, site = self.history, self.site
        partner, link = self._add_partner("store", contact_email="store@example.com")
        one_store = history.subscribe("store", partner_id=partner["id"], store_id="s-1")
        self._add_in_portal(partner, link, "every-store")
        site.publish(one_store, {"total": 1})
        site.wait_for_counts(one_store, delivered=1)

        partner, link = self._add_partner("limited")
        limits = {"filter": "data.total > `1`", "transform": "{sum: data.total}", "allowed_events": ["order.paid"]}
        limited = history.subscribe("limited", partner_id=partner["id"], events=["order.paid"], **limits)
        self._add_in_portal(partner, link, "inherited")
        site.publish(limited, {"total": 2, "phone": "+15550100001"})
        site.wait_for_counts(limited, delivered=1)

        partner, _ = self._add_partner("suspended")
        history.subscribe("suspended", partner_id=partner["id"])
        site.change(partner, allowed_events=["order.paid"], is_suspended=True)
        site.call("DELETE", path_of(site.add_partner(name="deleted")))

        login = {"type": "basic", "username": "pos", "password": "a receiver's password"}
        history.deliver(history.subscribe("basic", auth=login, external_id="basic"), 1)
        history.subscribe("misquoted", filter='data.status == "paid"')
        wait_for(lambda: not site.sql("SELECT 1 FROM webhook_queue WHERE state = 'pending'"))

    def _add_staff_and_keys(self):
        site = self.site
        for role in ("admin", "support", "viewer"):
            user = site.post("/internal/users", {"email": f"{role}@example.com", "name": role.title(), "role": role})
            with closing(Visitor(f"{site.url}/console")) as visitor:
                assert visitor.accept(user["invite_url"]).ok
            if role == "support":
                site.call("PATCH", f"/internal/users/{user['id']}", {"is_active": False})
        site.post("/internal/users", {"email": "invited@example.com", "role": "viewer"})
        for name, role in (("publisher", "publisher"), ("viewer", "viewer"), ("revoked", "admin")):
            key = site.add_key(role, name=name)
            self.facts["keys"][name] = key["key"]
        site.call("DELETE", f"/internal/api-keys/{key['id']}")

    def _read_a_source(self):
        """Its record is rejected, and accepted once the source has been corrected."""
        site, subscription = self.site, self.history.subscribe("source")
        site.create_topics(SOURCE_TOPIC)
        paths = {"type_path": "headers.type", "franchise_path": "value.tenant", "start_at": "earliest"}
        source = site.post("/internal/kafka-sources", {"name": "Shop", "topic_pattern": SOURCE_TOPIC, **paths})
        site.produce(SOURCE_TOPIC, SOURCE_RECORD, key=b"c-70@example.com", headers=[("type", b"OrderPaid")])
        (rejected,) = wait_for(lambda: site.get("/internal/rejected-events", reason="unregistered_type")["data"], 60)
        site.call("PATCH", f"/internal/kafka-sources/{source['id']}", {"type_map": {"OrderPaid": "order.paid"}})
        site.post(f"/internal/rejected-events/{rejected['id']}/reprocess")
        site.wait_for_counts(subscription, delivered=1)

    def _erase(self):
        history, site = self.history, self.site
        erased = history.subscribe("erased", lambda request: (500, request.body), max_attempts=1)
        history.deliver(erased, {"customer": "c-41"}, "dead", ordering_key=ERASED_KEY)
        history.deliver(erased, {"customer": "c-42"}, "dead")
        site.post("/internal/events", {"type": "menu.unknown", "data": {"customer": "c-42"}}, expect=422)
        for choice in ({"ordering_key": ERASED_KEY}, {"filter": "data.customer == 'c-42'"}):
            path = f"/internal/erasures/{site.post('/internal/erasures', choice)['id']}"
            wait_for(lambda: site.get(path)["state"] == "done")  # noqa: B023


def account_routes(site):
    lists = (PARTNERS, "/internal/users", "/internal/api-keys", "/internal/kafka-sources", "/internal/erasures")
    for path in lists:
        yield path
        yield from (f"{path}/{item['id']}" for item in site.get(path)["data"])
    for partner in site.get(PARTNERS)["data"]:
        yield from (path_of(partner) + rest for rest in ("/changes", "/portal-link"))
        yield f"{SUBSCRIPTIONS}?partner_id={partner['id']}"
    yield from (f"/internal/audit?action={action}" for action in ("user", "api_key", "partner", "erasure"))
    yield f"/internal/events?ordering_key={ERASED_KEY}"
