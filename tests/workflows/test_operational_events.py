"""What Hooklane tells the operator's backend about subscriptions."""

from contextlib import closing

import jsonschema
import pytest

from app.domain.event_types.codes import SYSTEM_CODES
from tests.conftest import QUICK
from tests.support.site import DELIVERIES, path_of, unique
from tests.support.tenants import add_tenants
from tests.support.waiting import wait_for

PREFIX = "webhook.subscription."


@pytest.fixture(scope="module")
def site(servers):
    """It has no beat, so a sweep runs only when a test asks for one."""
    with closing(servers.new_site(**QUICK)) as site:
        site.start("web", "worker")
        yield site


@pytest.fixture
def backend(site, new_receiver):
    receiver = new_receiver()
    subscription = site.subscribe(receiver, franchise_id=None, events=list(SYSTEM_CODES))
    yield receiver
    site.call("DELETE", path_of(subscription))
    site.sweep()


def told(site, backend, subscription, count):
    """The data of the events about the subscription, by their codes, once there are so many. Each fits its schema."""

    def sweep_and_read():
        site.sweep()
        found = [sent.json for sent in backend.requests if sent.data["subscription_id"] == subscription["id"]]
        return len(found) >= count and found

    events = wait_for(sweep_and_read)
    for event in events:
        jsonschema.validate(event["data"], site.get(f"/internal/event-types/{event['type']}")["schema"])
    assert len(events) == count
    return {event["type"].removeprefix(PREFIX): event["data"] for event in events}


def add_endpoint(site, receiver, **fields):
    partner = site.add_partner(external_id=unique("tenant"), metadata={"plan": "pro"})
    own = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    endpoint = site.subscribe(receiver, **own, external_id=unique("endpoint"), metadata={"app": "7"}, **fields)
    identity = {
        f"{kind}_{name}": made[name]
        for kind, made in (("partner", partner), ("subscription", endpoint))
        for name in ("id", "external_id", "metadata")
    }
    return partner, endpoint, identity


def test_every_operational_type_is_opt_in_and_has_a_schema_that_its_example_fits(site):
    types = [found for found in site.get("/internal/event-types", limit=500)["data"] if found["is_system"]]
    assert sorted(found["code"] for found in types if found["is_opt_in"]) == sorted(SYSTEM_CODES)
    for found in types:
        assert {"reason", "partner_metadata"} <= set(found["schema"]["required"])
        jsonschema.validate(found["example"], found["schema"])


def test_each_change_is_told_once_with_the_operators_own_ids(site, backend, receiver):
    partner, endpoint, identity = add_endpoint(site, receiver)
    site.change(endpoint, rate_limit=5)
    site.change(endpoint, rate_limit=5)
    site.call("DELETE", path_of(partner))
    events = told(site, backend, endpoint, 3)
    assert all(identity.items() <= data.items() for data in events.values())
    reasons = {code: data["reason"] for code, data in events.items()}
    assert reasons == {"created": None, "updated": None, "deleted": "partner_deleted"}
    assert (events["updated"]["changed"], events["updated"]["actor"]) == (["rate_limit"], "api")


def test_being_disabled_has_a_reason_and_only_a_success_is_a_recovery(site, backend, new_receiver):
    _, endpoint, identity = add_endpoint(site, new_receiver(410))
    site.publish(endpoint)
    wait_for(lambda: site.get(path_of(endpoint))["status"] == "disabled")
    site.post(f"{DELIVERIES}/{site.deliveries(endpoint)[0]['id']}/end")
    events = told(site, backend, endpoint, 3)
    assert (identity | {"reason": "disabled_as_gone"}).items() <= events["disabled"].items()
    site.change(endpoint, is_active=True, webhook_url=new_receiver().url)
    assert "recovered" not in told(site, backend, endpoint, 4)
    site.publish(endpoint)
    assert identity.items() <= told(site, backend, endpoint, 5)["recovered"].items()


def test_the_delivery_of_an_operational_event_causes_no_other(site, backend, new_receiver, receiver):
    flaky = new_receiver(500)
    listener = site.subscribe(flaky, franchise_id=None, events=[f"{PREFIX}deleted", f"{PREFIX}recovered"])
    site.call("DELETE", path_of(site.subscribe(receiver)))
    site.sweep()
    site.wait_for_counts(listener, dead=1)
    site.sweep()
    site.change(listener, webhook_url=new_receiver().url)
    site.act(listener, "replay", {"include": ["dead"]})
    site.wait_for_counts(listener, delivered=1)
    site.sweep()
    site.call("DELETE", path_of(listener))
    assert told(site, backend, listener, 3).keys() == {"created", "updated", "deleted"}


def test_a_partner_hears_only_of_its_own_subscriptions_and_gets_no_metadata(site, backend, new_receiver, receiver):
    code, curious = f"{PREFIX}updated", new_receiver()
    _, anothers, _ = add_endpoint(site, receiver)
    partner = site.add_partner(franchise_ids=["*"], allowed_events=[code])
    site.change(partner, hidden_fields=[])
    listener = site.subscribe(curious, partner_id=partner["id"], franchise_id="*", events=[code])
    own = site.subscribe(receiver, partner_id=partner["id"])
    for endpoint in (anothers, site.subscribe(receiver), own):
        site.change(endpoint, rate_limit=5)
    told(site, backend, own, 2)
    wait_for(lambda: site.deliveries(listener))
    site.sweep()
    queued, (sent, *_) = site.deliveries(listener), curious.wait()
    site.call("DELETE", path_of(partner))
    assert (len(queued), sent.data["subscription_id"], b"metadata" in sent.body) == (1, own["id"], False)


def test_many_changes_make_no_event_for_nobody_and_are_otherwise_told_at_a_pace(site, receiver):
    def count(table):
        return site.sql(f"SELECT count(*) FROM webhook_{table}")[0]["count"]

    def note_every_version():
        site.sql("INSERT INTO webhook_unannounced_changes SELECT id FROM webhook_subscription_versions")

    add_tenants(site, 170)
    before = count("events") + count("outbox"), count("alerts")
    note_every_version()
    site.sweep()
    assert (count("unannounced_changes"), count("events") + count("outbox"), count("alerts")) == (0, *before)
    site.subscribe(receiver, franchise_id=None, events=[f"{PREFIX}created"])
    site.sql("DELETE FROM webhook_unannounced_changes")
    note_every_version()
    site.sweep()
    assert count("unannounced_changes") == count("subscription_versions") - 500
