"""Random grants, changes, events and partners' actions: no partner sees or receives what was outside its grant."""

import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

from tests.support.partner_api import PartnerClient
from tests.support.site import DELIVERIES, PARTNERS_HOST, SUBSCRIPTIONS, number, unique
from tests.support.waiting import wait_for

TYPES = ["order.paid", "order.ready", "order.closed"]
STORES = ["s-1", "s-2", "s-3"]
PATHS = {"phone": "customer.phone", "cost": "items[].cost", "key": "$ordering_key"}
"""The path that hides each kind of marked value. The transform hides the card."""
STEPS = 90
HIDING = "{data: {mark: data.mark, customer: data.customer, items: data.items}, key: ordering_key}"
# Each pass takes long enough that a change can commit while a batch is being prepared.
SLOW_FILTER = "length(data.ballast[?@ >= `0`] || 'none') >= `0`"
CHANGED_AT = "SELECT updated_at, clock_timestamp() AS seen_at FROM webhook_partners WHERE id = %s"
IS_BUSY = """
    SELECT s.id FROM webhook_subscriptions s JOIN webhook_lanes l ON l.subscription_id = s.id
    WHERE partner_id = ANY (%s) AND (narrowed_at IS NOT NULL OR is_retargeting OR is_on AND (
        EXISTS (SELECT FROM webhook_queue WHERE subscription_id = s.id AND due_at <= clock_timestamp())
        OR EXISTS (SELECT FROM webhook_replays WHERE subscription_id = s.id AND state = 'running')))"""


class Event(NamedTuple):
    mark: str
    franchise: str
    store: str | None
    code: str
    total: int
    is_object: bool

    def as_json(self, ballast=0):
        mark = self.mark
        data = {"mark": f"mark-{mark}", "card": f"card-{mark}", "total": self.total, "ballast": [0] * ballast}
        data |= {"customer": {"phone": f"phone-{mark}"}, "items": [{"cost": f"cost-{mark}"}]}
        scope = {"type": self.code, "franchise_id": self.franchise, "store_id": self.store}
        return scope | {"ordering_key": f"key-{mark}", "data": data if self.is_object else [data]}


class Grant(NamedTuple):
    franchises: list
    types: list
    stores: dict
    least_total: int | None
    hidden: list
    is_suspended: bool = False

    def allows(self, event):
        return (
            event.franchise in self.franchises
            and event.code in self.types
            and event.store in self.stores.get(event.franchise, [event.store])
            and (self.least_total is None or (event.is_object and event.total >= self.least_total))
            and (event.is_object or set(self.hidden) <= {"key"})
        )

    def as_fields(self):
        return {
            "franchise_ids": self.franchises,
            "allowed_events": self.types,
            "stores": self.stores,
            "filter": self.least_total and f"data.total >= `{self.least_total}`",
            "hidden_fields": [PATHS[kind] for kind in self.hidden],
            "is_suspended": self.is_suspended,
        }


class Portal:
    """The partner's actions, by the portal's forms."""

    def __init__(self, visitor, partner):
        self.visitor, self.partner = visitor, partner

    def add(self, fields):
        return self.visitor.post(f"/partners/{self.partner['id']}/new", **fields)

    def act(self, endpoint, action, fields):
        return self.visitor.post(f"/subscriptions/{endpoint['id']}/{action}", **fields, confirmed="yes")

    def retry(self, delivery):
        return self.visitor.post("/subscriptions/{subscription_id}/deliveries/{id}/retry".format(**delivery))

    def read(self, delivery):
        return self.visitor.read("/subscriptions/{subscription_id}/deliveries/{id}".format(**delivery))


API_ROUTES = {
    "settings": ("PATCH", ""),
    "switch": ("PATCH", ""),
    "delete": ("DELETE", ""),
    "retarget": ("POST", "/retarget"),
    "replays": ("POST", "/replay"),
}


class Api(PartnerClient):
    """The same actions, by the partner's API."""

    def add(self, fields):
        return self.request("POST", "/endpoints", fields)

    def act(self, endpoint, action, fields):
        method, path = API_ROUTES[action]
        response = self.request(method, f"/endpoints/{endpoint['id']}{path}", fields)
        assert response.ok or response.status_code in (403, 409), response.text
        return response

    def retry(self, delivery):
        return self.request("POST", f"/deliveries/{delivery['id']}/retry")

    def read(self, delivery):
        return str(self.get(f"/deliveries/{delivery['id']}"))


class Company:
    """A partner, with the test's own account of what it may have. Its receiver echoes every request."""

    def __init__(self, site, chance, franchises, receiver, face_of):
        self.site, self.chance, self.all_franchises, self.receiver = site, chance, franchises, receiver
        self.grant, self.is_hiding = Grant(franchises[:2], TYPES[:2], {}, None, []), False
        self.partner = site.add_partner(**self.grant.as_fields(), max_subscriptions=2)
        self.set_defaults()
        site.subscribe(receiver, partner_id=self.partner["id"], franchise_id="*", retry_backoff=[3600], max_attempts=2)
        self.face, self.status = face_of(self.partner), 200
        receiver.answer = lambda request: (self.status, request.body)
        self.granted_then, self.cards_hidden, self.checked = {}, set(), 0
        self.first_bodies = {}
        """By delivery."""

    def set_defaults(self):
        defaults = {"retry_backoff": [3600], "max_attempts": 2, "transform": HIDING if self.is_hiding else None}
        self.site.change(self.partner, endpoint_defaults=defaults)

    def note(self, event, grant):
        if grant.allows(event) and not grant.is_suspended:
            self.granted_then[event.mark] = event
        if self.is_hiding:
            self.cards_hidden.add(event.mark)

    def check(self, text, grant, first_body=None):
        """With `first_body`, the text may hold no value that the body lacked because the grant hid it."""
        for kind, mark in re.findall(r"(mark|card|phone|cost|key)-(\d+)", text):
            assert mark in self.granted_then, f"{mark} was outside the grant when it was accepted"
            assert grant.allows(self.granted_then[mark]), f"{mark} is outside the grant now"
            assert kind not in grant.hidden, f"the {kind} of {mark} is hidden now"
            assert kind != "card" or mark not in self.cards_hidden, f"a transform hid the card of {mark}"
            if first_body and kind in PATHS and f"mark-{mark}" in first_body:
                assert f"{kind}-{mark}" in first_body, f"the first send hid the {kind} of {mark}"

    def check_received(self, is_resend, grant_of=None):
        """`grant_of` gives the grant to judge a request by, if that is not the current one."""
        for request in self.receiver.requests[self.checked :]:
            body, grant = request.body.decode(), grant_of(request) if grant_of else self.grant
            first_body = self.first_bodies.setdefault(request.headers["webhook-id"], body)
            assert not grant.is_suspended
            self.check(body, grant, first_body if is_resend else None)
            self.checked += 1

    def some(self, choices):
        return self.chance.sample(choices, self.chance.randint(1, len(choices)))

    def endpoints(self):
        return self.site.get(SUBSCRIPTIONS, partner_id=self.partner["id"])["data"]

    def act(self, action, **fields):
        if endpoints := self.endpoints():
            assert self.face.act(self.chance.choice(endpoints), action, fields).status_code < 500

    def some_delivery(self):
        found = self.site.get(DELIVERIES, partner_id=self.partner["id"])["data"]
        return found and self.chance.choice(found)

    def choices(self):
        return {"franchise_id": self.chance.choice(["*", "*", *self.all_franchises]), "events": self.some(TYPES)}

    # What the operator does

    def draw_grant(self):
        chance, franchises = self.chance, self.some(self.all_franchises)
        changes = {
            "franchises": franchises,
            "types": self.some(TYPES),
            "stores": {chance.choice(self.grant.franchises): self.some(STORES)} if chance.random() < 0.7 else {},
            "least_total": chance.choice([None, 2, 4]),
            "hidden": chance.sample(list(PATHS), chance.randint(0, 2)),
        }
        return self.grant._replace(**dict([chance.choice(list(changes.items()))]))

    def set_grant(self, grant):
        self.grant = grant
        self.site.change(self.partner, **grant.as_fields())

    def change_grant(self):
        self.set_grant(self.draw_grant())

    def change_hidden_fields(self):
        self.set_grant(self.grant._replace(hidden=[] if self.grant.hidden else self.some(list(PATHS))))

    def change_suspension(self):
        self.set_grant(self.grant._replace(is_suspended=self.chance.random() < 0.25))

    def change_transforms(self):
        endpoints = self.endpoints()
        self.is_hiding = bool(endpoints) and not self.is_hiding
        self.set_defaults()
        for endpoint in endpoints:
            self.site.change(endpoint, transform=HIDING if self.is_hiding else None)

    # What the partner does

    def change_answer(self):
        self.status = self.chance.choice([200, 500])

    def add(self):
        fields = {"subscriber_name": "Own", "webhook_url": f"{self.receiver.url}/{unique('own')}", **self.choices()}
        assert self.face.add(fields).status_code < 500

    def choose(self):
        self.act("settings", **self.choices())

    def move(self):
        self.act("settings", webhook_url=f"{self.receiver.url}/{unique('moved')}")

    def switch(self):
        self.act("switch", is_active=self.chance.choice(["true", "true", "false"]))

    def delete(self):
        if len(self.endpoints()) > 1:
            self.act("delete")

    def retarget(self):
        self.act("retarget")

    def replay(self):
        self.act("replays", include=["dead", "missing", "delivered"])

    def retry(self):
        if delivery := self.some_delivery():
            assert self.face.retry(delivery).status_code in (200, 202, 403)

    def look(self):
        if delivery := self.some_delivery():
            self.check(self.face.read(delivery), self.grant, self.first_bodies.get(delivery["id"]))


WEIGHTS = {
    "publish": 4,
    "race": 1,
    "change_grant": 3,
    "change_hidden_fields": 3,
    "change_suspension": 1,
    "change_transforms": 2,
    "change_answer": 1,
    "add": 2,
    "choose": 2,
    "move": 1,
    "switch": 1,
    "delete": 1,
    "retarget": 2,
    "replay": 3,
    "retry": 3,
    "look": 4,
}


def draw_events(chance, franchises, step, count):
    scopes = ((chance.choice(franchises), chance.choice([*STORES, None]), chance.choice(TYPES)) for _ in range(count))
    return [
        Event(f"{step}{n:02}", *scope, chance.randint(1, 9), chance.random() < 0.9) for n, scope in enumerate(scopes)
    ]


def race(site, company, others, events, wait_until_idle):
    """Publish the events in small batches while the company's grant changes.

    An event that is accepted once the change is visible must obey it. An earlier one may be sent by either grant.
    """
    old, new = company.grant, company.draw_grant()
    batches = [[event.as_json(ballast=1000) for event in events[start::3]] for start in range(3)]

    def look():
        return site.sql(CHANGED_AT, [number(company.partner["id"])])[0]

    before = look()
    with ThreadPoolExecutor(4) as pool:
        change = pool.submit(company.set_grant, new)
        published = pool.map(site.publish_many, batches)
        wait_for(lambda: change.done() or look()["updated_at"] != before["updated_at"])
        seen_at = look()["seen_at"]
        ids = [number(event_id) for batch in published for event_id in batch]
        change.result()
    wait_until_idle()
    accepted_later = "SELECT ordering_key FROM webhook_events WHERE id = ANY (%s) AND created_at > %s"
    later = {row["ordering_key"] for row in site.sql(accepted_later, [ids, seen_at])}
    hidden_by_both, grants = set(old.hidden) & set(new.hidden), {}
    for event in events:
        either = (old if old.allows(event) else new)._replace(hidden=hidden_by_both)
        grants[event.mark] = new if f"key-{event.mark}" in later else either
        company.note(event, grants[event.mark])
        for other in others:
            other.note(event, other.grant)

    def grant_of(request):
        mark = re.search(r"(?:mark|key)-(\d+)", request.body.decode())
        return grants.get(mark and mark[1], new)

    company.check_received(False, grant_of)


@pytest.mark.parametrize(("face", "seed"), [("portal", 1), ("api", 2)])
def test_no_partner_sees_or_receives_what_was_outside_its_grant(site, new_receiver, partner_of, face, seed):
    def face_of(partner):
        return Api(site, partner) if face == "api" else Portal(partner_of(partner), partner)

    chance, franchises = random.Random(seed), [unique("f") for _ in range(3)]
    companies = [Company(site, chance, franchises, new_receiver(host=PARTNERS_HOST), face_of) for _ in range(2)]
    ids = [number(company.partner["id"]) for company in companies]
    for franchise in franchises:
        site.subscribe("http://127.0.0.1:9/never", franchise_id=franchise, filter=f"!({SLOW_FILTER})")

    def wait_until_idle():
        wait_for(lambda: not site.sql(IS_BUSY, [ids]))

    for step, action in enumerate(chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS), 1):
        acting, *others = chance.sample(companies, len(companies))
        if action == "publish":
            events = draw_events(chance, franchises, step, 12)
            site.publish_many(event.as_json() for event in events)
            for company in companies:
                for event in events:
                    company.note(event, company.grant)
        elif action == "race":
            race(site, acting, others, draw_events(chance, franchises, step, 15), wait_until_idle)
        else:
            getattr(acting, action)()
        wait_until_idle()
        for company in companies:
            company.check_received(is_resend=action in ("retry", "replay"))

    sends = Counter(request.headers["webhook-id"] for company in companies for request in company.receiver.requests)
    assert len(sends) >= 10
    assert max(sends.values()) > 1
