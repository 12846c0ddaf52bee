"""Random grants, changes, events and portal actions: no partner sees or receives what was outside its grant."""

import random
import re
from collections import Counter

import pytest

from tests.support.site import DELIVERIES, PARTNERS_HOST, SUBSCRIPTIONS, number, unique
from tests.support.waiting import wait_for

TYPES = ["order.paid", "order.ready", "order.closed"]
STEPS = 150
HIDING = "{data: {mark: data.mark}}"
IS_BUSY = """
    SELECT s.id FROM webhook_subscriptions s JOIN webhook_lanes l ON l.subscription_id = s.id
    WHERE partner_id = ANY (%s) AND (narrowed_at IS NOT NULL OR is_retargeting OR is_on AND (
        EXISTS (SELECT FROM webhook_queue WHERE subscription_id = s.id AND due_at <= clock_timestamp())
        OR EXISTS (SELECT FROM webhook_replays WHERE subscription_id = s.id AND state = 'running')))"""


class Company:
    """A partner, with the test's own account of what it may have."""

    def __init__(self, site, chance, franchises, receiver, partner_of):
        self.site, self.chance, self.all_franchises, self.receiver = site, chance, franchises, receiver
        self.franchises, self.types, self.is_suspended, self.is_hiding = franchises[:2], TYPES[:2], False, False
        self.partner = site.add_partner(franchise_ids=self.franchises, allowed_events=self.types, max_subscriptions=2)
        site.subscribe(receiver, partner_id=self.partner["id"], franchise_id="*", retry_backoff=[3600], max_attempts=2)
        self.portal = partner_of(self.partner)
        self.granted_then, self.hidden_then, self.checked = {}, set(), 0

    def may_have(self, franchise, code):
        return franchise in self.franchises and code in self.types

    def note(self, mark, franchise, code):
        if self.may_have(franchise, code) and not self.is_suspended:
            self.granted_then[mark] = franchise, code
        if self.is_hiding:
            self.hidden_then.add(mark)

    def check(self, text):
        for kind, mark in re.findall(r"(mark|card)-(\d+)", text):
            assert mark in self.granted_then, f"{mark} was outside the grant when it was accepted"
            assert self.may_have(*self.granted_then[mark]), f"{mark} is outside the grant now"
            assert kind == "mark" or mark not in self.hidden_then, f"a transform hid the card of {mark}"

    def check_received(self):
        for request in self.receiver.requests[self.checked :]:
            assert not self.is_suspended
            self.check(request.body.decode())
            self.checked += 1

    def some(self, choices):
        return self.chance.sample(choices, self.chance.randint(1, len(choices)))

    def endpoints(self):
        return self.site.get(SUBSCRIPTIONS, partner_id=self.partner["id"])["data"]

    def post_to_endpoint(self, path, **fields):
        if endpoints := self.endpoints():
            assert (
                self.portal.post(f"/subscriptions/{self.chance.choice(endpoints)['id']}{path}", **fields).status_code
                < 500
            )

    def delivery_page(self):
        found = self.site.get(DELIVERIES, partner_id=self.partner["id"])["data"]
        return found and "/subscriptions/{subscription_id}/deliveries/{id}".format(**self.chance.choice(found))

    def choices(self):
        return {"franchise_id": self.chance.choice(["*", "*", *self.all_franchises]), "events": self.some(TYPES)}

    # What the operator does

    def change_grant(self):
        self.franchises, self.types = self.some(self.all_franchises), self.some(TYPES)
        self.site.change(self.partner, franchise_ids=self.franchises, allowed_events=self.types)

    def change_suspension(self):
        self.is_suspended = self.chance.random() < 0.25
        self.site.change(self.partner, is_suspended=self.is_suspended)

    def change_transforms(self):
        endpoints = self.endpoints()
        self.is_hiding = bool(endpoints) and not self.is_hiding
        for endpoint in endpoints:
            self.site.change(endpoint, transform=HIDING if self.is_hiding else None)

    # What the partner does

    def change_answer(self):
        self.receiver.answer = self.chance.choice([200, 500])

    def add(self):
        fields = {"subscriber_name": "Own", "webhook_url": f"{self.receiver.url}/{unique('own')}", **self.choices()}
        if self.portal.post(f"/partners/{self.partner['id']}/new", **fields).ok:
            self.site.change(self.endpoints()[0], retry_backoff=[3600], max_attempts=2)

    def choose(self):
        self.post_to_endpoint("/settings", **self.choices())

    def move(self):
        self.post_to_endpoint("/settings", webhook_url=f"{self.receiver.url}/{unique('moved')}")

    def switch(self):
        self.post_to_endpoint("/switch", is_active=self.chance.choice(["true", "true", "false"]))

    def delete(self):
        if len(self.endpoints()) > 1 or self.is_hiding:
            self.post_to_endpoint("/delete")

    def retarget(self):
        self.post_to_endpoint("/retarget")

    def replay(self):
        self.post_to_endpoint("/replays", include=["dead", "missing", "delivered"], confirmed="yes")

    def retry(self):
        if page := self.delivery_page():
            assert self.portal.post(f"{page}/retry").status_code in (200, 403)

    def look(self):
        if page := self.delivery_page():
            self.check(self.portal.read(page))


WEIGHTS = {
    "publish": 6,
    "change_grant": 3,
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
    "look": 2,
}


@pytest.mark.parametrize("seed", [1, 2])
def test_no_partner_sees_or_receives_what_was_outside_its_grant(site, new_receiver, partner_of, seed):
    chance, franchises = random.Random(seed), [unique("f") for _ in range(3)]
    companies = [Company(site, chance, franchises, new_receiver(host=PARTNERS_HOST), partner_of) for _ in range(2)]
    ids = [number(company.partner["id"]) for company in companies]
    for step, action in enumerate(chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS)):
        if action == "publish":
            for mark in (f"{step}{n}" for n in range(3)):
                franchise, code = chance.choice(franchises), chance.choice(TYPES)
                site.publish({"franchise_id": franchise}, {"mark": f"mark-{mark}", "card": f"card-{mark}"}, type=code)
                for company in companies:
                    company.note(mark, franchise, code)
        else:
            getattr(chance.choice(companies), action)()
        wait_for(lambda: not site.sql(IS_BUSY, [ids]))
        for company in companies:
            company.check_received()

    sends = Counter(request.headers["webhook-id"] for company in companies for request in company.receiver.requests)
    assert len(sends) >= 10
    assert max(sends.values()) > 1
