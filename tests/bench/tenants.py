"""What the operator's backend, a tenant and support staff wait for, among 20,000 partners and among 20."""

import statistics
import time

import requests

from tests.bench.figures import US
from tests.edges.pages.visitor import Visitor
from tests.support.site import PARTNERS, SUBSCRIPTIONS, unique
from tests.support.tenants import add_tenants

FEW, MANY = "20 partners", "20,000 partners"
_REPEATS = 15


class _Tenant:
    """One tenant among the others, with an event. Each method is one thing that somebody waits for."""

    def __init__(self, site, partners):
        self._site, self._partner = site, add_tenants(site, partners)
        self._key = unique("order")
        self._event_id = site.publish({"franchise_id": self._partner["external_id"]}, ordering_key=self._key)
        self._staff = Visitor(f"{site.url}/console")
        self._staff.sign_in(site.settings["CONSOLE_PASSWORD"])
        self._link = self.make_a_link()

    def create_a_tenant(self):
        name = unique("tenant")
        fields = {"name": name, "franchise_ids": [name], "allowed_events": ["*"]}
        partner = self._site.call("PUT", f"{PARTNERS}/external/{name}", fields, expect=201)
        fields = {"partner_id": partner["id"], "franchise_id": "*", "subscriber_name": name, "events": ["*"]}
        self._site.call("PUT", f"{SUBSCRIPTIONS}/external/{name}", fields | {"webhook_url": "http://127.0.0.1:9/"})

    def make_a_link(self):
        return self._site.act(self._partner, "portal-link")["url"]

    def open_the_portal(self):
        with requests.Session() as browser:
            assert self._partner["name"] in browser.get(self._link, timeout=60).text

    def _search(self, path, text, expected):
        assert expected in self._staff.http.get(self._site.url + path, params={"q": text}, timeout=60).text

    def search_for_an_order(self):
        self._search("/console/search", self._key, self._event_id)

    def search_for_a_tenant(self):
        self._search("/console/search", self._partner["external_id"], self._partner["id"])

    def search_the_partners(self):
        self._search("/console/partners", self._partner["name"], self._partner["id"])

    def search_the_subscriptions(self):
        self._search("/console/subscriptions", self._partner["name"], self._partner["name"])

    def explain_an_event(self):
        assert len(self._site.get(f"/internal/events/{self._event_id}/explain")["data"]) == 3


ACTIONS = {f"{name.replace('_', ' ')} ms": action for name, action in vars(_Tenant).items() if name[0] != "_"}


def _milliseconds(action, tenant):
    started_at = time.perf_counter()
    action(tenant)
    return 1000 * (time.perf_counter() - started_at)


def measure(ground, figures, options):
    """The two installations take turns, so that a busy machine slows both alike."""
    database = ground.database_with({})
    with ground.site(database) as small, ground.site(database) as large:
        tenants = {}
        for row, site, partners in ((FEW, small, 20), (MANY, large, options.scaled(20_000))):
            site.start("web")
            tenants[row] = _Tenant(site, partners)
        for _ in range(options.rounds):
            times = {row: {name: [] for name in ACTIONS} for row in tenants}
            for name, action in list(ACTIONS.items()) * _REPEATS:
                for row, tenant in tenants.items():
                    times[row][name].append(_milliseconds(action, tenant))
            for row, measured in times.items():
                figures.add(row, US, {name: statistics.median(values) for name, values in measured.items()})
