"""Opt-in and deprecated event types, and what changing or deleting a type is checked against."""

import re
from contextlib import closing

import pytest
import yaml

from tests.edges.pages.visitor import Visitor
from tests.support.site import unique
from tests.support.waiting import wait_for

TYPES = "/internal/event-types"


@pytest.fixture
def group():
    """The start of some codes that no other test has."""
    return unique("kind")


def register(site, code, **fields):
    return site.post(TYPES, {"code": code, **fields})["code"]


def test_only_its_own_code_takes_an_opt_in_type_and_a_grants_pattern_covers_it(site, receiver, group):
    code = register(site, f"{group}.paid.v2", is_opt_in=True)
    partner = site.add_partner(allowed_events=[f"{group}.*"])
    scope = {"franchise_id": partner["franchise_ids"][0]}
    by_pattern = site.subscribe(receiver, events=["*", f"{group}.*"], **scope)
    by_code = site.subscribe(receiver, events=[code.upper()], partner_id=partner["id"], **scope)
    event_id = site.publish(by_code, type=code)
    site.wait_for_counts(by_code, delivered=1)
    (verdict,) = site.get(f"/internal/events/{event_id}/explain", subscription_id=by_pattern["id"])["data"]
    assert (verdict["verdict"], "is opt-in" in verdict["detail"]) == ("not_subscribed", True)
    replay = site.act(by_pattern, "replay", {"include": ["missing"]})
    wait_for(lambda: site.get(f"/internal/replays/{replay['id']}")["finished_at"])
    assert site.counts(by_pattern) == {}


def test_a_deprecated_type_is_delivered_and_marked_and_its_receivers_are_listed(site, receiver, group):
    old, new = register(site, f"{group}.paid"), register(site, f"{group}.paid.v2", is_opt_in=True)
    partner = site.add_partner(allowed_events=[f"{group}.*"])
    own = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    staying = site.subscribe(receiver, events=[f"{group}.*"], **own)
    moved = site.subscribe(receiver, events=[new])
    for refused in ({"replaced_by": old}, {"replaced_by": "no.such"}, {"replaced_by": new, "is_deprecated": False}):
        assert site.call("PATCH", f"{TYPES}/{old}", refused, expect=422)["field"] == "replaced_by"
    changed = site.call("PATCH", f"{TYPES}/{old}", {"replaced_by": new.upper()})
    assert (changed["is_deprecated"], changed["replaced_by"]) == (True, new)
    site.publish(staying, type=old)
    receiver.wait()
    with closing(Visitor(f"{site.url}/console")) as staff, closing(Visitor(f"{site.url}/portal")) as tenant:
        staff.sign_in(site.settings["CONSOLE_PASSWORD"])
        page = staff.read(f"/event-types/{old}")
        assert (staying["id"] in page, moved["id"] in page) == (True, False)
        tenant.enter(site.act(partner, "portal-link")["url"])
        assert f"Use {new} instead." in tenant.read("/events")


def test_the_portal_offers_only_what_can_arrive(site, receiver, group):
    register(site, f"{group}.on.a")
    register(site, f"{group}.off.a", is_active=False)
    register(site, f"{group}.new.a", is_opt_in=True)
    subscription = site.subscribe(receiver, allowed_events=["*", "webhook.*"])
    with closing(Visitor(f"{site.url}/portal")) as tenant:
        tenant.enter(site.act(subscription, "portal-link")["url"])
        offered = set(re.findall(rf'name="events" value="((?:{group}|webhook)[^"]*)"', tenant.read("/settings")))
        assert offered == {f"{group}.on.*", f"{group}.on.a", f"{group}.new.a"}
        assert f"{group}.off.a" not in tenant.read("/events")


def test_a_file_may_name_a_replacement_that_it_registers_later(site, group):
    entries = [{"code": f"{group}.a", "replaced_by": f"{group}.b"}, {"code": f"{group}.b", "is_opt_in": True}]
    applied = site.run("apply", "-", input=yaml.safe_dump({"event_types": entries}))
    assert applied.returncode == 0, applied.stderr
    assert site.get(f"{TYPES}/{group}.a")["replaced_by"] == f"{group}.b"
    site.call("DELETE", f"{TYPES}/{group}.b", expect=204)
    assert site.get(f"{TYPES}/{group}.a")["replaced_by"] is None


@pytest.mark.parametrize("rule", [{"schema": {"required": ["amount"]}}, {"max_content_length": 5}])
def test_a_rule_that_the_types_own_example_does_not_fit_is_refused(site, group, rule):
    path = f"{TYPES}/{register(site, group, example={'total': 1})}"
    refusal = site.call("PATCH", path, rule, expect=422)
    assert (refusal["code"], [refusal["field"]]) == ("example_no_longer_fits", list(rule))
    assert not any(site.get(path)[name] for name in rule)
    site.call("PATCH", path, rule | {"example": {"amount": 1} if "schema" in rule else {}})


def test_deleting_a_type_says_how_many_subscriptions_received_it_by_a_pattern(site, receiver, group):
    code = register(site, f"{group}/sub.Paid")

    def count():
        deleted = site.call("DELETE", f"{TYPES}/{code}")
        return deleted["subscriptions_by_pattern"] if deleted else 0

    of_other_tests = count()
    register(site, code)
    for events in ([f"{group}/*"], [f"{group}/sub.*", "order.*"], [f"{group}/other.*"]):
        site.subscribe(receiver, events=events)
    site.subscribe(receiver, events=["*"], partner_id=site.add_partner()["id"])  # Its grant has only order events.
    assert count() == of_other_tests + 2
