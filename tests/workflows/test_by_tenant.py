"""Reports, lists and erasures for one tenant."""

from tests.support.site import unique
from tests.support.waiting import wait_for

ERASURES = "/internal/erasures"


def test_a_report_adds_up_each_partners_subscriptions(site, new_receiver):
    partner = site.add_partner(name="=Acme", external_id=unique("tenant"))
    for franchise in partner["franchise_ids"]:
        subscription = site.subscribe(new_receiver(), partner_id=partner["id"], franchise_id=franchise)
        site.publish(subscription)
        site.wait_for_counts(subscription, delivered=1)
    site.publish(site.subscribe(new_receiver()))
    rows = {row["partner_id"]: row for row in site.get("/internal/reports/deliveries", group_by="partner")["data"]}
    expected = {"partner_name": "=Acme", "partner_external_id": partner["external_id"], "total": 2, "delivered": 2}
    assert expected.items() <= rows[partner["id"]].items()
    assert rows[None]["total"] >= 1
    as_csv = site.request("GET", "/internal/reports/deliveries?group_by=partner&format=csv").text
    assert f'"{partner["id"]}","\'=Acme","{partner["external_id"]}",2,' in as_csv


def test_events_are_listed_by_store(site):
    tenant = {"franchise_id": unique("f")}
    wanted, _ = (site.publish(tenant, store_id=store) for store in ("s-1", "s-2"))
    assert [event["id"] for event in site.get("/internal/events", **tenant, store_id=" s-1")["data"]] == [wanted]


def test_erasing_a_tenant_takes_all_of_its_events_and_no_others(site):
    leaving, staying = ({"franchise_id": unique("f")} for _ in range(2))
    secret, kept = unique("secret"), unique("kept")
    for tenant, text in ((leaving, secret), (staying, kept)):
        site.publish(tenant, {"name": text}, source_event_id="same")
        site.post("/internal/events", site.event_for(tenant, {"other": text}, source_event_id="same"), expect=409)
    for refused in (
        leaving,
        {"all": True},
        {"all": True, "franchise_id": "*"},
        leaving | {"all": True, "filter": "id"},
    ):
        site.post(ERASURES, refused, expect=422)
    path = f"{ERASURES}/{site.post(ERASURES, leaving | {'all': True})['id']}"
    done = wait_for(lambda: (erasure := site.get(path))["state"] == "done" and erasure)
    assert (done["events_erased"], done["rejected_erased"]) == (1, 1)
    assert site.tables_holding(secret) == set()
    assert site.tables_holding(kept) >= {"webhook_events", "webhook_rejected_events"}
